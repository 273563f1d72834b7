"""Which columns of a table hold gaze, and how to read them."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, StringConstraints

from gaze_dynamics.core.parameters import Parameters, parameter


def _texts(values: Any) -> list[str]:
    """YAML hands over `true` and `1` as they are, and a single value without its list."""
    return [str(value) for value in (values if isinstance(values, list | tuple) else [values])]


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Values = Annotated[tuple[str, ...], BeforeValidator(_texts)]


class Columns(Parameters):
    """A table of gaze that is in no known format."""

    time: Name = parameter("t", "Column of times: numbers, or hh:mm:ss.mmm")
    time_unit: Literal["s", "ms", "us", "ns"] = parameter("s", "Unit of times that are numbers")
    rate_hz: float | None = parameter(
        None, "Rows per second, in place of a column of times", unit="Hz", low=1, high=10_000
    )
    x: Name = parameter("x", "Column of the horizontal gaze")
    y: Name = parameter("y", "Column of the vertical gaze")
    unit: Literal["unknown", "deg", "rad"] = parameter(
        "unknown", "Unit of x and y; unknown is any one unit for both, such as pixels"
    )
    x_points: Literal["right", "left"] = parameter("right", "Where the driver looks as x grows")
    y_points: Literal["up", "down"] = parameter("up", "Where the driver looks as y grows")
    missing_value: float | None = parameter(None, "What x and y both hold when there is no gaze")
    other_sensors: bool = parameter(
        False, "Rows with empty x and y are other sensors' rows, not samples without gaze"
    )
    valid: Name | None = parameter(None, "Column that says whether a sample has gaze")
    valid_values: Values = parameter(
        ("1", "true", "valid", "yes"), "Values of that column that mean valid gaze"
    )
    blink: Name | None = parameter(None, "Column that marks blinks")
    blink_values: Values = parameter(
        (), "Values that mark a blink; by default anything but an empty cell, 0, false or no"
    )
    confidence: Name | None = parameter(None, "Column of the tracker's confidence, 0 to 1")
    min_confidence: float = parameter(
        0.0, "A sample below this confidence, or at 0, has no gaze", low=0, high=1
    )
    eye_opening: Name | None = parameter(None, "Column of the eye's opening: 0 shut, 1 as usual")
