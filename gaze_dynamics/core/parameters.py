"""One definition per parameter, which drives validation, ROS parameters and the docs' tables."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

DriveSide = Annotated[Literal["left", "right"], BeforeValidator(lambda side: str(side).lower())]


class Parameters(BaseModel):
    """A group of parameters. An unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_block(cls, content: Any) -> Any:
        """YAML reads a block whose lines are all commented out as null."""
        return {} if content is None else content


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
