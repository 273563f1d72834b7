"""One definition per parameter, which drives checking, ROS parameters and the docs' tables."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

DriveSide = Literal["left", "right"]


class Parameters(BaseModel):
    """A group of parameters. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def parameter(
    default: Any,
    description: str,
    *,
    unit: str = "",
    low: float | None = None,
    high: float | None = None,
    source: str = "",
) -> Any:
    """Define a parameter; `...` as the default makes it required. The range is inclusive."""
    return Field(
        default,
        description=description,
        ge=low,
        le=high,
        json_schema_extra={"unit": unit, "source": source},
    )
