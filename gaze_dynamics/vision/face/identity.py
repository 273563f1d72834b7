"""Who the tracked face is: a new driver (`Identity`), or a lone passenger (`PassengerCheck`)."""

from collections import deque
from math import dist, radians
from typing import NamedTuple

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Face
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.vision.face.finder import Sighting
from gaze_dynamics.vision.face.looks import edges, own_part
from gaze_dynamics.vision.face.parameters import CommonFace
from gaze_dynamics.vision.face.seat import Place

_MOST_TURN, _MOST_MOUTH, _SAME_POSE = radians(45), 0.2, radians(20)
_SAME_PERSON = 0.48  # the correlation of either half of the face
_CLEAR = 0.5  # that of both halves with the look before, which noise does not reach
_UNLIKE_LOOKS = 6
_KEPT_LOOKS, _FIRST_LOOKS = 60, 8
_SOON, _SELDOM = 3 * SECOND // 10, 3 * SECOND
_BREAK, _DOUBT_LASTS = SECOND, 20 * SECOND

# The further a face is from the middle, the less of a turn it takes.
_TURNED, _TURNED_FAR_OUT, _FAR_OUT = radians(15), radians(5), 0.2  # the last is of the width
_DOOR_SIDE_DEG = 10.0
# By how long one way of sitting has outlasted the other.
_GLANCE_S, _SUSPECT_LEAD_S, _MOST_LEAD_S, _DRIVER_LEAD_S = 4.0, 8.0, 12.0, 10.0
_LONGEST_STEP_S = 0.5


class _Look(NamedTuple):
    pose: tuple[float, float]
    halves: Floats
    clear: bool


class Identity:
    """Numbers the drivers by comparing their faces.

    Unless it is told of a new driver, the number can change only after a break in the track. If the
    evidence is unclear, the driver is taken to be the same.
    """

    def __init__(self, common: CommonFace) -> None:
        self.number = 0
        self._common = common
        self._looks: deque[_Look] = deque(maxlen=_KEPT_LOOKS)
        self._unlike: list[_Look] = []
        self._last: Floats | None = None
        self._seen = self._looked = 0
        self._left = 0.0
        self._broken: int | None = None

    def doubt(self, stamp: int) -> None:
        """Note a break in the track or a cut in the picture, after which the driver may be new."""
        if self._looks:
            self._broken, self._unlike = stamp, []

    def start_driver(self) -> None:
        """Take it as known that the next face is a new driver's."""
        self._looks.clear()
        self._last, self._broken, self._unlike = None, None, []
        self.number += bool(self.number)

    def changes(self, pixels: Pixels, face: Face, *, eyes_seen: bool) -> bool:
        """Take a face with landmarks, and return whether it shows that the driver has changed."""
        stamp, self.number = face.stamp, self.number or 1
        left, _, width, _ = face.box.tolist()
        if abs(stamp - self._seen) > _BREAK or abs(left - self._left) > width:
            self.doubt(stamp)
        elif self._broken is not None and stamp - self._broken > _DOUBT_LASTS:
            self._broken = None
        self._seen, self._left = stamp, left
        eager = self._broken is not None or len(self._looks) < _FIRST_LOOKS
        if abs(stamp - self._looked) < (_SOON if eager else _SELDOM):
            return False
        if not (eyes_seen and is_plain(face)):
            return False
        halves = own_part(edges(pixels, face.landmarks), self._common)
        clear = self._last is not None and _likeness(halves, self._last).mean() > _CLEAR
        look = _Look((face.head_azimuth, face.head_elevation), halves, clear)
        self._looked, self._last = stamp, halves
        if self._broken is None:
            self._looks.append(look)
            return False
        return self._is_new(look)

    def _is_new(self, look: _Look) -> bool:
        if any(_likeness(known.halves, look.halves).max() > _SAME_PERSON for known in self._looks):
            self._broken, self._unlike = None if look.clear else self._broken, []
        elif look.clear and any(
            known.clear and dist(known.pose, look.pose) < _SAME_POSE for known in self._looks
        ):
            self._unlike.append(look)
        if len(self._unlike) < _UNLIKE_LOOKS:
            return False
        self._looks = deque(self._unlike, _KEPT_LOOKS)
        self.number, self._broken, self._unlike = self.number + 1, None, []
        return True


def is_plain(face: Face) -> bool:
    """Whether the pose and the mouth leave a face fit to compare."""
    return abs(face.head_azimuth) < _MOST_TURN and face.mouth_opening < _MOST_MOUTH


def _likeness(a: Floats, b: Floats) -> Floats:
    likeness: Floats = (a * b).sum(axis=1)
    return likeness


class PassengerCheck:
    """Tells a passenger who is alone in the picture from a driver, by position and head turn.

    A passenger who watches the road is in the passenger's half of the picture, and turned further
    that way. A camera on the driver's door side sees the driver like that too, so the check is off
    there. It also ends for good once a face has sat like a driver for long enough.
    """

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
        """Take one sighting, and return whether the face seems to be a passenger's.

        `width` is that of the upright picture in pixels, and `stamp` is in nanoseconds.
        """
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
        # A driver who was first seen during a glance is accepted as soon as they look ahead.
        self._refused = self._suspect and (as_passenger or self._lead_s < -_GLANCE_S)
        self._place, self._stamp = face.place, stamp
        self._settled = self._lead_s >= _DRIVER_LEAD_S
        return self._refused
