"""Handles a head that is turned so far from the camera that the networks are unreliable."""

from math import copysign, exp, nan, radians

from gaze_dynamics.core.records import Face
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.vision.face.finder import SURE_LOGIT, Sighting
from gaze_dynamics.vision.face.occupant import Patch

_WIDE = radians(50)  # from the camera
_PLAINLY_WIDE = radians(55)  # landmarks that have lost a profile seldom read more
_BEYOND_USUAL = radians(12)  # from a mirror, the road itself may be a wide turn
_GAZE_SATURATES = radians(50)
_GAZE_SLACK = radians(5)
_PAST_PROFILE = radians(110)  # nominal, where neither network finds a face on that side
_BACK = radians(40)
_LAG_S = 0.15  # a turn is projected about this far ahead
_USUAL_S = 30.0
_LEAST_LOGIT = 2.0
_REACH, _SAME_HEAD = 0.3, 0.45  # a distance in face sizes, and a correlation
_TURNS_IN, _SAME_HEAD_TURNING = SECOND // 4, 0.3  # a fast turn changes its looks in each frame
_SETTLES_IN, _LONGEST = SECOND, 60 * SECOND


def drop_saturated_gaze(face: Face) -> None:
    """In a wide turn, set a gaze that points back toward the camera to NaN.

    An eye seen from the side reads that way wherever it looks. For a camera at a mirror, the error
    would point at the road.
    """
    side = copysign(1, face.head_azimuth)
    turn = side * face.head_azimuth
    if turn > _GAZE_SATURATES and side * face.gaze_azimuth < turn - _GAZE_SLACK:
        face.gaze_azimuth = face.gaze_elevation = face.gaze_error = nan


class Turn:
    """Keeps a head that was lost in a wide turn on that side, for as long as it stays in place.

    Past profile, the landmarks settle on the ear or the cheek and read as a face that has turned
    back. They are recognised by log odds that are low for this driver.
    """

    def __init__(self) -> None:
        self._side = 0.0  # 1 in a wide turn to the person's left, -1 to the right
        self._usual_azimuth = self._usual_logit = self._lagging = self._observed_s = 0.0
        self._stamp = 0
        self._last: Sighting | None = None
        self._head: Patch | None = None
        self._lost = 0

    @property
    def least_logit(self) -> float:
        """The log odds required of this driver's face. It adapts: some faces always score low."""
        if not self._observed_s:
            return SURE_LOGIT
        return min(max(self._usual_logit / 2, _LEAST_LOGIT), SURE_LOGIT)

    def needs_detection(self, face: Sighting) -> bool:
        """Whether these landmarks seem to leave a wide turn, which the detector must confirm."""
        return bool(self._side) and self._side * face.pose.azimuth < _BACK

    def judge(self, pixels: Pixels, face: Sighting | None, stamp: int) -> Sighting | None:
        """What to report, given what the networks found in the driver's seat."""
        if face and face.landmarks is not None:
            if not self._side or face.logit >= self.least_logit or self._is_back(face):
                self._measure(face, stamp)
                return face
            if self._is_still_wide(face):
                self._last = face
                return face
        elif face and (face.sure or (not self._side and self._was_turning(face, stamp))):
            self._side, self._last, self._head = copysign(1, face.pose.azimuth), face, None
            return face
        held = self._hold(pixels, stamp) if self._side else None
        if held and (face is None or self.needs_detection(face)):
            return held._replace(pose=held.pose._replace(azimuth=self._side * _PAST_PROFILE))
        return held

    def _is_still_wide(self, face: Sighting) -> bool:
        """Confidence always drops in a wide turn, so keep landmarks that never lost the face."""
        never_lost = self._head is None and self._last and self._last.landmarks is not None
        return bool(never_lost) and self._side * face.pose.azimuth >= _PLAINLY_WIDE

    def _is_back(self, face: Sighting) -> bool:
        return face.sure and self.needs_detection(face)

    def _was_turning(self, profile: Sighting, stamp: int) -> bool:
        """Whether the head was already turning toward this low-confidence profile."""
        if self._last is None:
            return True
        side = copysign(1, profile.pose.azimuth)
        turned = side * (self._last.pose.azimuth - self._usual_azimuth)
        return turned > _BEYOND_USUAL and stamp - self._stamp < SECOND

    def _measure(self, face: Sighting, stamp: int) -> None:
        azimuth, elapsed_s = face.pose.azimuth, max(seconds(stamp - self._stamp), 0.001)
        if self._last is None or self._last.landmarks is None or elapsed_s > 1:
            self._lagging, elapsed_s = azimuth, min(elapsed_s, 0.1)
        self._stamp, self._last, self._head = stamp, face, None
        if face.sure or face.logit >= self.least_logit:
            self._observed_s = min(self._observed_s + elapsed_s, _USUAL_S)
            share = elapsed_s / self._observed_s
            self._usual_azimuth += share * (azimuth - self._usual_azimuth)
            self._usual_logit += share * (face.logit - self._usual_logit)
        self._lagging = azimuth + (self._lagging - azimuth) * exp(-elapsed_s / _LAG_S)
        side = copysign(1, azimuth)
        ahead = max(side * azimuth, side * (2 * azimuth - self._lagging))
        wide = max(_WIDE, side * self._usual_azimuth + _BEYOND_USUAL)
        self._side = side if ahead >= wide and side * azimuth >= _BACK else 0.0

    def _hold(self, pixels: Pixels, stamp: int) -> Sighting | None:
        if self._last is None:
            return None
        if self._head is None:
            self._head, self._lost = Patch(pixels, self._last.place), stamp
        match = self._head.find(pixels, self._head.place, _REACH)
        in_seat = match.place.overlaps(self._last.place)
        least = _SAME_HEAD_TURNING if stamp - self._lost < _TURNS_IN else _SAME_HEAD
        if match.likeness < least or not in_seat or stamp - self._lost > _LONGEST:
            self._side, self._head = 0.0, None
            return None
        if stamp - self._lost < _SETTLES_IN:  # the head is still turning
            self._head = Patch(pixels, match.place)
        return Sighting.in_profile(match.place, self._side, sure=False)
