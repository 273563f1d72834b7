"""Front, and the calibration file that stores it.

Front is the direction in which this driver's head and gaze point when they watch the road. Zones
are placed relative to it.
"""

from math import degrees, radians
from typing import Literal, NamedTuple

from gaze_dynamics.core.angles import GEOMETRY, Angles, MethodName, method_name, method_named
from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records import GazeMethod


class Direction(Parameters):
    """A direction as files store it, in degrees. `of` takes radians, and `angles` gives them."""

    azimuth_deg: float = parameter(..., "Positive to the left", unit="deg", low=-180, high=180)
    elevation_deg: float = parameter(..., "Positive up", unit="deg", low=-90, high=90)

    @classmethod
    def of(cls, angles: Angles) -> "Direction":
        azimuth, elevation = (round(degrees(angle), 3) for angle in angles)
        return cls(azimuth_deg=azimuth, elevation_deg=elevation)

    @property
    def angles(self) -> Angles:
        return radians(self.azimuth_deg), radians(self.elevation_deg)


class Calibration(Parameters):
    """Where the driver's head and gaze point when they watch the road."""

    format_version: Literal[1, 2] = parameter(
        1, "2 is written. A Front of version 1 is provisional until it has been checked"
    )
    confirmed: bool = parameter(
        False, "Whether this is known to be the road, not just the usual gaze direction"
    )
    head: Direction = parameter(..., "Front for the head")
    gaze: Direction | None = parameter(None, "Front for the gaze; unset if the eyes were hidden")
    gaze_method: MethodName | None = parameter(
        None, "What measured `gaze`. Unset is `geometry` in version 1, and else a true direction"
    )
    frame: str | None = parameter(
        None,
        "Frame of the angles: `cabin` with mounts, else `toward_` and a camera; unset is the first",
    )
    mounts: dict[str, Mount] = parameter({}, "The mounts that were configured when it was made")

    @property
    def is_outdated(self) -> bool:
        """Whether this is format version 1, which was made without the eye network."""
        return self.format_version == 1


class Front(NamedTuple):
    """Azimuth and elevation, in radians, of a look at the road ahead.

    The head and the gaze each have their own, because their measurements have different biases.
    """

    head: Angles
    gaze: Angles | None
    method: GazeMethod | None = None  # the method that measured `gaze`; None if it has no bias

    @classmethod
    def of(cls, calibration: Calibration) -> "Front":
        if calibration.gaze is None:
            return cls(calibration.head.angles, None)
        method = method_named(calibration.gaze_method)
        if method is None and calibration.is_outdated:
            method = GEOMETRY
        return cls(calibration.head.angles, calibration.gaze.angles, method)

    def stored(self, confirmed: bool, frame: str = "") -> Calibration:
        """Return this Front as a calibration file holds it. `frame` names its angles' frame."""
        return Calibration(
            format_version=2,
            confirmed=confirmed,
            head=Direction.of(self.head),
            gaze=self.gaze and Direction.of(self.gaze),
            gaze_method=method_name(self.method),
            frame=frame or None,
        )
