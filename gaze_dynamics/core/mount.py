"""A camera's mount: the direction from the driver's head to the camera.

It is either configured, or learned from another camera.
"""

from math import asin, atan2, degrees, hypot, radians, remainder

import numpy as np

from gaze_dynamics.core.geometry import direction, direction_angles, rotation, rotation_angles
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records.base import Floats

CABIN_FRAME = "cabin"


def camera_frame(camera: str) -> str:
    """Name the frame of a camera without a mount, which is assumed to be straight ahead."""
    return f"toward_{camera}"


class Mount(Parameters):
    """The direction from the driver's head to a camera that is aimed at it.

    For a camera aimed elsewhere, give its reversed optical axis and a `camera_info` file.
    """

    azimuth_deg: float = parameter(
        ...,
        "Angle from the direction of travel, positive to the left",
        unit="deg",
        low=-180,
        high=180,
    )
    elevation_deg: float = parameter(
        ..., "Positive if the camera is above the eyes", unit="deg", low=-89, high=89
    )
    roll_deg: float = parameter(
        0.0,
        "Positive when the camera's top leans to the driver's right; 90 or -90 on its side, "
        "180 upside down",
        unit="deg",
        low=-180,
        high=180,
    )

    @classmethod
    def of(cls, to_cabin: Floats) -> "Mount":
        """Return the mount of a 3x3 camera-to-cabin rotation, rounded to 0.1 degrees."""
        azimuth, elevation, roll = (round(degrees(a), 1) for a in rotation_angles(to_cabin))
        return cls(azimuth_deg=azimuth, elevation_deg=min(max(elevation, -89), 89), roll_deg=roll)

    @property
    def turns(self) -> int:
        """The anticlockwise quarter turns that bring this camera's pictures nearest to upright."""
        return round(self.roll_deg / 90) % 4

    def turned(self, turns: int) -> "Mount":
        """This mount with the camera rolled further by quarter turns."""
        roll = remainder(self.roll_deg + 90 * turns, 360)
        return self.model_copy(update={"roll_deg": round(roll, 9)}) if turns else self

    def upright(self) -> "Mount":
        """The mount for a face stage's angles, which are those of the upright picture."""
        return self.turned(-self.turns)

    def aimed(self, seen: tuple[float, float], ahead: tuple[float, float]) -> "Mount":
        """Return the mount, with this roll, that maps a face stage's angles `seen` to `ahead`."""
        level = rotation(0, 0, radians(self.upright().roll_deg)) @ direction(*seen)
        x, _, z = level.tolist()
        elevation = asin(np.clip(direction(*ahead)[2] / hypot(x, z), -1, 1)) - atan2(z, x)
        azimuth = ahead[0] - direction_angles(rotation(0, elevation) @ level)[0]
        return Mount.of(rotation(azimuth, elevation)).model_copy(update={"roll_deg": self.roll_deg})

    def as_setting(self) -> str:
        """Return the mount as a line of YAML for a camera's block in the settings file."""
        roll = f", roll_deg: {self.roll_deg:g}" if self.roll_deg else ""
        azimuth, elevation = self.azimuth_deg + 0.0, self.elevation_deg + 0.0  # never -0
        angles = f"azimuth_deg: {azimuth:g}, elevation_deg: {elevation:g}"
        return f"mount: {{{angles}{roll}}}"

    def to_cabin(self) -> Floats:
        """Return the 3x3 rotation from the camera's frame to the cabin frame."""
        return rotation(*map(radians, (self.azimuth_deg, self.elevation_deg, self.roll_deg)))


STRAIGHT_AHEAD = Mount(azimuth_deg=0, elevation_deg=0)


class LearnedMount:
    """Learns a camera's rotation to the cabin frame from pairs of simultaneous head poses."""

    PAIRS_NEEDED = 10

    def __init__(self) -> None:
        self._sum = np.zeros((3, 3))
        self._pairs = 0

    def add(self, in_cabin: Floats, in_camera: Floats, weight: float) -> None:
        """Add one head pose, as its 3x3 rotations in the cabin frame and in the camera's frame."""
        self._sum += weight * in_cabin @ in_camera.T
        self._pairs += 1

    def to_cabin(self) -> Floats | None:
        """Return the weighted mean rotation (3x3), or None until there are enough pairs."""
        if self._pairs < self.PAIRS_NEEDED:
            return None
        left, _, right = np.linalg.svd(self._sum)
        left[:, 2] *= np.linalg.det(left @ right)  # a rotation, never a reflection
        nearest: Floats = left @ right
        return nearest
