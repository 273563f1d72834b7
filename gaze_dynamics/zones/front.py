"""Learning, confirming and adapting Front while the car runs."""

from collections.abc import Mapping
from math import radians

from gaze_dynamics.core.angles import GEOMETRY, Angles, gaze_angles, head_angles, measured_by
from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.records import Face, FrontStatus, Tracking
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.zones.calibration import Calibration, Front
from gaze_dynamics.zones.habit import Habit, frame_duration_s
from gaze_dynamics.zones.mount_check import MountCheck
from gaze_dynamics.zones.parameters import FrontParameters

_STRAIGHT_AHEAD = Front((0.0, 0.0), (0.0, 0.0))
_REVIEW_S = 0.25
_MAX_UNCONFIRMED_PROGRESS = 0.99


class FrontTracker:
    """Keeps Front and says how far it can be trusted.

    An anchor is a Front from a mount, a stored calibration or manual driving. Only manual driving
    moves Front from it. With no anchor, Front is wherever the driver usually looks. `check`
    says when an anchor is too far off for that, as under a wrong mount or after a knock.

    An anchor from before the eye network is compared with the geometry's gaze, which made it. Once
    it has been checked, the looks that agree with it give the network's Front.
    """

    def __init__(
        self,
        parameters: FrontParameters,
        mounted: bool,
        stored: Calibration | None,
        mounts: Mapping[str, Mount] | None = None,
    ) -> None:
        self._parameters = parameters
        self._mounted = mounted
        self._anchor = _STRAIGHT_AHEAD if mounted else None
        self._anchor_is_road = mounted
        if stored and (stored.confirmed or not mounted):
            self._anchor = Front.of(stored)
            self._anchor_is_road = stored.confirmed
        self._frozen = self._anchor is not None and not parameters.adapt
        self._unchecked = bool(stored and stored.confirmed and stored.is_outdated)
        self._previous: int | None = None
        self._last_seen: int | None = None
        self._learned = False
        self._usual = Habit()
        self.check = MountCheck(parameters, mounts or {})
        self.front: Front | None = None
        self.has_moved = False  # driving has replaced a Front that was known to be the road
        self._meet_driver()

    @property
    def status(self) -> FrontStatus:
        status = FrontStatus.CONFIRMED if self._frozen else self.check.status
        if self._confirmed or status is FrontStatus.DISPUTED:
            return status
        return FrontStatus.PROVISIONAL if self.front else FrontStatus.UNKNOWN

    @property
    def progress(self) -> float:
        if self.status is FrontStatus.CONFIRMED:
            return 1.0
        driven = self._driving.head.observed_s / self._parameters.confirm_s
        return min(driven, _MAX_UNCONFIRMED_PROGRESS)

    def learned(self) -> Calibration | None:
        """What driving has confirmed, if that is worth storing.

        This is the anchor, not the adapted Front, or the bounds would creep from run to run.
        """
        return self._anchor.stored(confirmed=True) if self._learned and self._anchor else None

    def restart_clock(self) -> None:
        self._previous = self._last_seen = None

    def observe(self, face: Face, driving: bool) -> None:
        """`driving` says that the car is known to move under manual control."""
        if self._frozen and not self._anchor_is_road:
            return
        duration_s = frame_duration_s(self._previous, face.stamp)
        self._previous = face.stamp
        if face.tracking == Tracking.UNKNOWN or (face.frozen and (driving or self._anchor)):
            return  # a frozen picture must confirm nothing
        absent_s = 0.0 if self._last_seen is None else seconds(face.stamp - self._last_seen)
        self._last_seen = face.stamp
        if absent_s >= self._parameters.driver_change_s:
            self._meet_driver()
            self.check.meet_driver()
        if driving and not self._frozen:
            self._driving.add(face, duration_s)
        if not self._confirmed:
            self._usual.add(measured_by(face, self._anchor and self._anchor.method), duration_s)
        if self._teaches_afresh(face):
            self._afresh.add(face, duration_s)
        self._unreviewed_s += duration_s
        if self._unreviewed_s >= _REVIEW_S:
            self.check.add(face, self._unreviewed_s, driving, self.front)
            self._review(driving and not self._frozen)

    def _meet_driver(self) -> None:
        self._driving, self._afresh = Habit(), Habit()
        self._unreviewed_s = 0.0
        self._confirmed = (
            self._anchor_is_road and (self._mounted or self._frozen) and not self._unchecked
        )
        if self._anchor:
            self.front, self._usual = self._anchor, Habit()
        else:  # it may be the same driver, coming up from the footwell with their eyes down
            self._usual.weaken(self._parameters.confirm_s)

    def _review(self, driving: bool) -> None:
        time_constants = self._unreviewed_s / self._parameters.memory_s
        self._unreviewed_s = 0.0
        if not self._confirmed:
            self._usual.forget(time_constants)
            self._follow_habit()
        if driving:
            self._driving.forget(time_constants)
            self._follow_driving()
        self._unchecked &= not self._confirmed
        if self.front and (renewed := self._renewed_anchor()):
            self.front = renewed._replace(head=self.front.head)
        if driving and self._confirmed and self._anchor and self.check.overrule(self._anchor):
            self._meet_driver()  # with a new mount; without mounts, driving finds a new anchor
        if self._anchor_is_road and self.front:
            self.check.review(self.front)

    def _follow_habit(self) -> None:
        parameters = self._parameters
        if self._anchor is None:
            if self._usual.head.observed_s >= parameters.settle_s:
                self.front = self._usual.front()
        elif self._anchor_is_road and (usual := self._steady(self._usual, parameters.recheck_s)):
            self._confirmed = _bounded(usual, self._anchor, parameters) == usual

    def _follow_driving(self) -> None:
        road = self._steady(self._driving, self._parameters.confirm_s)
        if road is None:
            return
        if self._mounted and not self._confirmed:
            # A Front from before the eye network failed its check, so the mount takes its place.
            self._anchor, self._confirmed = _STRAIGHT_AHEAD, True
        elif not self._confirmed or self._anchor is None:
            self.has_moved |= self._anchor_is_road
            self.check.trust()
            self._anchor = road
            self._anchor_is_road = self._confirmed = self._learned = True
        elif road.gaze and not self._anchor.gaze:  # the sunglasses came off
            self._anchor, self._learned = road._replace(head=self._anchor.head), True
        elif renewed := self._renewed_anchor():
            self._anchor, self._learned = renewed, True
        self.front = _bounded(road, self._anchor, self._parameters)
        if not road.gaze or self._anchor.method not in (None, road.method):
            self.front = self._anchor._replace(head=self.front.head)

    def _teaches_afresh(self, face: Face) -> bool:
        """Whether the network measured a look that the geometry's anchor takes for the road."""
        anchor = self._anchor
        if self._frozen or anchor is None or anchor.method != GEOMETRY:
            return False
        if (
            face.gaze_method == GEOMETRY
            or self._afresh.head.observed_s > self._parameters.confirm_s
        ):
            return False
        head, gaze = head_angles(face), gaze_angles(measured_by(face, GEOMETRY))
        if head is None or gaze is None:
            return False
        return _bounded(Front(head, gaze), anchor, self._parameters) == Front(head, gaze)

    def _renewed_anchor(self) -> Front | None:
        """The geometry's anchor with the network's Front for the gaze, once that is known."""
        anchor = self._anchor
        if anchor is None or anchor.method != GEOMETRY or self._unchecked:
            return None
        afresh = self._steady(self._afresh, self._parameters.recheck_s)
        return afresh and afresh._replace(head=anchor.head)

    def _steady(self, habit: Habit, needed_s: float) -> Front | None:
        front = habit.front() if habit.head.observed_s >= needed_s else None
        held = front and habit.head.share_near(front.head) >= self._parameters.min_share
        return front if held else None


def _bounded(front: Front, anchor: Front, parameters: FrontParameters) -> Front:
    """`front`, pulled within the allowed shift of `anchor`."""
    sideways = radians(parameters.max_azimuth_shift_deg)
    vertical = radians(parameters.max_elevation_shift_deg)

    def pull(angles: Angles, centre: Angles) -> Angles:
        return (
            min(max(angles[0], centre[0] - sideways), centre[0] + sideways),
            min(max(angles[1], centre[1] - vertical), centre[1] + vertical),
        )

    gaze = pull(front.gaze, anchor.gaze) if front.gaze and anchor.gaze else front.gaze
    return front._replace(head=pull(front.head, anchor.head), gaze=gaze)
