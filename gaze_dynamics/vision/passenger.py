"""Telling a passenger who is alone in the picture from a driver, by how they sit.

Someone who looks at the road from the passenger's seat is in that half of the picture, turned
further that way. A camera on the driver's door side sees a driver so too, and cannot use this.
"""

from math import radians

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.vision.face.finder import Sighting
from gaze_dynamics.vision.face.seat import Place

# The further a face is from the middle, the less of a turn it takes.
_TURNED, _TURNED_FAR_OUT, _FAR_OUT = radians(15), radians(5), 0.2  # the last is of the width
_DOOR_SIDE_DEG = 10.0
# By how long one way of sitting has outlasted the other.
_GLANCE_S, _SUSPECT_LEAD_S, _MOST_LEAD_S, _DRIVER_LEAD_S = 4.0, 8.0, 12.0, 10.0
_LONGEST_STEP_S = 0.5


class PassengerCheck:
    """Once a face has sat as a driver does for long enough, no later one is questioned."""

    def __init__(self, drive_side: DriveSide, mount_azimuth_deg: float, *, needed: bool) -> None:
        self._to_driver = 1 if drive_side == "left" else -1
        self._settled = not needed or self._to_driver * mount_azimuth_deg > _DOOR_SIDE_DEG
        self._place: Place | None = None
        self._stamp, self._lead_s = 0, 0.0
        self._suspect = self._refused = False

    @property
    def problem(self) -> str:
        advice = "If it is the driver's, give the camera's mount or a seat_region"
        return f"the only face sits as a passenger does. {advice}" if self._refused else ""

    def refuses(self, face: Sighting, width: int, stamp: int) -> bool:
        if self._settled:
            return False
        out = min(self._to_driver * (0.5 - face.place.x / width) / _FAR_OUT, 1.0)
        turned = _TURNED + out * (_TURNED_FAR_OUT - _TURNED)
        as_passenger = out > 0 and self._to_driver * face.pose.azimuth < -turned
        step_s = min(max(seconds(stamp - self._stamp), 0.0), _LONGEST_STEP_S)
        if self._place is None or not self._place.overlaps(face.place):
            self._suspect, self._lead_s = as_passenger, 0.0
        else:
            self._lead_s = max(self._lead_s + (-step_s if as_passenger else step_s), -_MOST_LEAD_S)
            self._suspect = self._lead_s <= (_GLANCE_S if self._suspect else -_SUSPECT_LEAD_S)
        # A driver who was first seen in a glance is given as soon as they look ahead.
        self._refused = self._suspect and (as_passenger or self._lead_s < -_GLANCE_S)
        self._place, self._stamp = face.place, stamp
        self._settled = self._lead_s >= _DRIVER_LEAD_S
        return self._refused
