"""Learns, confirms and adapts Front, the direction of a look at the road, while the car runs."""

from collections.abc import Mapping
from math import radians

from gaze_dynamics.core.angles import GEOMETRY, Angles, gaze_angles, head_angles, measured_by
from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.records import Action, Face, FrontStatus, Tracking
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.zones.calibration import Calibration, Front
from gaze_dynamics.zones.mount_check import MountCheck
from gaze_dynamics.zones.parameters import FrontParameters
from gaze_dynamics.zones.usual_look import UsualLook, frame_duration_s

_STRAIGHT_AHEAD = Front((0.0, 0.0), (0.0, 0.0))
_REVIEW_S = 0.25
_MAX_UNCONFIRMED_PROGRESS = 0.99


class FrontTracker:
    """Maintains Front and its status: unknown, provisional, confirmed or disputed.

    The "reference" is a Front that comes from a camera mount, a stored calibration or manual
    driving. Only manual driving adapts Front away from it, and only within bounds. Without a
    reference, Front is wherever the driver usually looks. `check` detects a reference that is too
    far off to adapt, as with a wrong mount or a knocked camera. If `adapt` is off, the reference is
    fixed.

    A version 1 calibration was measured with the geometric gaze, so it is compared with that gaze.
    Once it has passed its check, the looks that agree with it are used to relearn Front for the eye
    network's gaze.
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
        self._reference = _STRAIGHT_AHEAD if mounted else None
        self._reference_is_road = mounted
        if stored and (stored.confirmed or not mounted):
            self._reference = Front.of(stored)
            self._reference_is_road = stored.confirmed
        self.is_fixed = self._reference is not None and not parameters.adapt
        self._unchecked = bool(stored and stored.confirmed and stored.is_outdated)
        self._previous: int | None = None
        self._last_seen: int | None = None
        self._learned = False
        self._usual = UsualLook()
        self._mounts = mounts or {}
        self.check = MountCheck(parameters, self._mounts)
        self._given_up: Front | None = None  # the road as it was known before `LEARN_FRONT`
        self.front: Front | None = None
        self.has_moved = False  # a Front that was known to be the road has been given up
        self._start_driver()

    @property
    def status(self) -> FrontStatus:
        status = FrontStatus.CONFIRMED if self.is_fixed else self.check.status
        if self._confirmed or status is FrontStatus.DISPUTED:
            return status
        return FrontStatus.PROVISIONAL if self.front else FrontStatus.UNKNOWN

    @property
    def progress(self) -> float:
        """From 0 to 1: how much of the manual driving needed to confirm Front has been seen."""
        if self.status is FrontStatus.CONFIRMED:
            return 1.0
        driven = self._driving.head.observed_s / self._parameters.confirm_s
        return min(driven, _MAX_UNCONFIRMED_PROGRESS)

    def learned(self) -> Calibration | None:
        """The calibration that driving has confirmed in this run, or None.

        It holds the reference, not the adapted Front. Otherwise the bounds on adaptation would
        drift from run to run.
        """
        return self._reference.stored(confirmed=True) if self._learned and self._reference else None

    def restart_clock(self) -> None:
        self._previous = self._last_seen = None

    def obey(self, action: Action) -> None:
        """A new driver keeps the reference, which belongs to the car. `LEARN_FRONT` drops it."""
        if action == Action.LEARN_FRONT and not self.is_fixed:
            self._drop_reference()
        elif action != Action.NEW_DRIVER:
            return
        self.front, self._usual = None, UsualLook()
        self._start_driver()
        self.check.start_driver()

    def _drop_reference(self) -> None:
        """Go on as if there were no mount and no calibration. Nothing is `learned` meanwhile."""
        if self._reference_is_road and not self.has_moved:
            self._given_up, self.has_moved = self._reference, True
        self._reference = None
        self._mounted = self._reference_is_road = self._unchecked = self._learned = False
        self.check = MountCheck(self._parameters, self._mounts)

    def observe(self, face: Face, driving: bool) -> None:
        """`driving` says that the car is known to move under manual control."""
        if self.is_fixed and not self._reference_is_road:
            return
        duration_s = frame_duration_s(self._previous, face.stamp)
        self._previous = face.stamp
        if face.tracking == Tracking.UNKNOWN or (face.frozen and (driving or self._reference)):
            return  # a frozen picture must confirm nothing
        absent_s = 0.0 if self._last_seen is None else seconds(face.stamp - self._last_seen)
        self._last_seen = face.stamp
        if absent_s >= self._parameters.driver_change_s:
            self._start_driver()
            self.check.start_driver()
        if driving and not self.is_fixed:
            self._driving.add(face, duration_s)
        if not self._confirmed:
            self._usual.add(
                measured_by(face, self._reference and self._reference.method), duration_s
            )
        if self._is_relearning_sample(face):
            self._relearned.add(face, duration_s)
        self._unreviewed_s += duration_s
        if self._unreviewed_s >= _REVIEW_S:
            self.check.add(face, self._unreviewed_s, driving, self.front)
            self._review(driving and not self.is_fixed)

    def _start_driver(self) -> None:
        self._driving, self._relearned = UsualLook(), UsualLook()
        self._unreviewed_s = 0.0
        self._confirmed = (
            self._reference_is_road and (self._mounted or self.is_fixed) and not self._unchecked
        )
        if self._reference:
            self.front, self._usual = self._reference, UsualLook()
        else:  # keep some history: it may be the same driver, returning from the footwell
            self._usual.weaken(self._parameters.confirm_s)

    def _review(self, driving: bool) -> None:
        time_constants = self._unreviewed_s / self._parameters.memory_s
        self._unreviewed_s = 0.0
        if not self._confirmed:
            self._usual.forget(time_constants)
            self._follow_usual_look()
        if driving:
            self._driving.forget(time_constants)
            self._follow_driving()
        self._unchecked &= not self._confirmed
        if self.front and (renewed := self._renewed_reference()):
            self.front = renewed._replace(head=self.front.head)
        if driving and self._confirmed and self._reference and self.check.overrule(self._reference):
            # The mount was replaced. If there is none, driving will find a new reference.
            self._start_driver()
        if self._reference_is_road and self.front:
            self.check.review(self.front)

    def _follow_usual_look(self) -> None:
        parameters = self._parameters
        if self._reference is None:
            if self._usual.head.observed_s >= parameters.settle_s:
                self.front = self._usual.front()
        elif self._reference_is_road and (usual := self._steady(self._usual, parameters.recheck_s)):
            self._confirmed = _bounded(usual, self._reference, parameters) == usual

    def _follow_driving(self) -> None:
        road = self._steady(self._driving, self._parameters.confirm_s)
        if road is None:
            return
        if self._mounted and not self._confirmed:
            # A version 1 calibration failed its check, so fall back on the mount.
            self._reference, self._confirmed = _STRAIGHT_AHEAD, True
        elif not self._confirmed or self._reference is None:
            self.has_moved |= self._reference_is_road
            if self._given_up and _bounded(road, self._given_up, self._parameters) == road:
                self.has_moved, self._given_up = False, None
            self.check.trust()
            self._reference = road
            self._reference_is_road = self._confirmed = self._learned = True
        elif road.gaze and not self._reference.gaze:  # the sunglasses came off
            self._reference, self._learned = road._replace(head=self._reference.head), True
        elif renewed := self._renewed_reference():
            self._reference, self._learned = renewed, True
        self.front = _bounded(road, self._reference, self._parameters)
        if not road.gaze or self._reference.method not in (None, road.method):
            self.front = self._reference._replace(head=self.front.head)

    def _is_relearning_sample(self, face: Face) -> bool:
        """Whether the network measured a look that a geometric reference places on the road."""
        reference = self._reference
        if self.is_fixed or reference is None or reference.method != GEOMETRY:
            return False
        if (
            face.gaze_method == GEOMETRY
            or self._relearned.head.observed_s > self._parameters.confirm_s
        ):
            return False
        head, gaze = head_angles(face), gaze_angles(measured_by(face, GEOMETRY))
        if head is None or gaze is None:
            return False
        return _bounded(Front(head, gaze), reference, self._parameters) == Front(head, gaze)

    def _renewed_reference(self) -> Front | None:
        """A geometric reference with its gaze relearned for the network, once that is known."""
        reference = self._reference
        if reference is None or reference.method != GEOMETRY or self._unchecked:
            return None
        relearned = self._steady(self._relearned, self._parameters.recheck_s)
        return relearned and relearned._replace(head=reference.head)

    def _steady(self, history: UsualLook, needed_s: float) -> Front | None:
        front = history.front() if history.head.observed_s >= needed_s else None
        held = front and history.head.share_near(front.head) >= self._parameters.min_share
        return front if held else None


def _bounded(front: Front, reference: Front, parameters: FrontParameters) -> Front:
    """`front`, clamped to the allowed shift from `reference`."""
    sideways = radians(parameters.max_azimuth_shift_deg)
    vertical = radians(parameters.max_elevation_shift_deg)

    def pull(angles: Angles, centre: Angles) -> Angles:
        return (
            min(max(angles[0], centre[0] - sideways), centre[0] + sideways),
            min(max(angles[1], centre[1] - vertical), centre[1] + vertical),
        )

    gaze = pull(front.gaze, reference.gaze) if front.gaze and reference.gaze else front.gaze
    return front._replace(head=pull(front.head, reference.head), gaze=gaze)
