"""Perspective selection: of several cameras, follow the one that sees the head best.

After Martin, Vora, Yuen and Trivedi, "Dynamics of Driver's Gaze" (2018), section III-A.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import exp, isfinite, remainder, tau

from gaze_dynamics.core.mount import STRAIGHT_AHEAD, Mount, camera_frame
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records import Face, Tracking
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import JUMP, SECOND, Order, StampOrder, nanoseconds, seconds
from gaze_dynamics.core.timing import GAP_INTERVALS
from gaze_dynamics.vision.selector.view import View

_ANGLES = ("head_azimuth", "head_elevation", "head_roll", "gaze_azimuth", "gaze_elevation")
_STAND_IN_AFTER = SECOND


class SelectorParameters(Parameters):
    margin: float = parameter(
        0.15, "Lead in quality that another camera needs to take over", low=0, high=1
    )
    dwell_s: float = parameter(
        0.5, "Least time on a camera that still tracks", unit="s", low=0, high=10
    )
    lookahead_s: float = parameter(
        0.2, "How far ahead a head turn is projected", unit="s", low=0, high=2
    )
    handover_s: float = parameter(
        0.3, "Time constant with which two cameras' disagreement fades", unit="s", low=0.01, high=5
    )
    timeout_s: float = parameter(
        0.15, "Silence after which a camera counts as dead", unit="s", low=0.02, high=1
    )


class PerspectiveSelector(Stage):
    """Takes each camera's `Face` and gives one stream of them in the cabin frame.

    `frame` is that frame's name; without mounts it is one camera's `camera_frame`. The mount of any
    other camera that has none is learned from the cameras in use. Until then, that camera is only a
    fallback for when they see nobody.
    """

    def __init__(
        self, mounts: Mapping[str, Mount | None], parameters: SelectorParameters, frame: str
    ) -> None:
        self._parameters = parameters
        self._views = {
            name: View(STRAIGHT_AHEAD if camera_frame(name) == frame else mount, frame)
            for name, mount in mounts.items()
        }
        self._placed_at: int | None = None  # of the last pose in `frame`
        self._selected: View | None = None
        self._selected_at = 0
        self._now = 0
        self._order = StampOrder()
        self._last: Face | None = None
        self._offsets: dict[str, float] = {}
        self._occupant = 0
        self._occupants: dict[str, tuple[int, int]] = {}  # a camera's number, and ours at the time

    def step(self, record: Face) -> Sequence[Face]:
        view = self._views.get(record.camera)
        if view is None:
            return ()
        may_stand_in = (
            self._placed_at is None or abs(record.stamp - self._placed_at) > _STAND_IN_AFTER
        )
        if not view.take(record, may_stand_in):
            return ()
        if view.is_placed and not record.frozen:
            self._placed_at = record.stamp
        selected = self._selected
        if abs(record.stamp - self._now) <= JUMP:
            self._now = max(self._now, record.stamp)
        elif selected is None or view is selected or not self._is_alive(selected):
            self._restart(record.stamp)
        else:
            return ()  # on another clock than the camera in use, as while a bag loops
        view.heard = self._now
        if self._selected and view is not self._selected:
            view.align(record, self._selected)
        chosen = self._choose(view)
        self._note_occupant(record, in_use=view is chosen)
        return self._emit(chosen)

    def tick(self, now: int) -> Sequence[Face]:
        self._now = max(self._now, now)
        return ()

    def mounts(self) -> dict[str, Mount]:
        """The mounts that were configured, and those learned so far."""
        turns = {name: view.to_cabin for name, view in self._views.items()}
        return {name: Mount.of(turn) for name, turn in turns.items() if turn is not None}

    def _note_occupant(self, face: Face, *, in_use: bool) -> None:
        """Each camera numbers drivers separately. Count a new one once, from the camera in use."""
        theirs, ours = self._occupants.get(face.camera, (0, 0))
        if face.occupant in (0, theirs):
            return
        if not self._occupant:
            self._occupant = face.occupant
        elif in_use and face.occupant > theirs and ours == self._occupant:
            self._occupant += 1
        self._occupants[face.camera] = face.occupant, self._occupant

    def _since_life(self, face: Face) -> float:
        """Seconds since the last sign of life in any camera that still sees the driver."""
        others = [view.face for view in self._views.values() if self._is_alive(view)]
        ages = [
            other.since_life + max(seconds(face.stamp - other.stamp), 0.0)
            for other in others
            if other.tracking != Tracking.UNKNOWN
            and not other.frozen
            and isfinite(other.since_life)
        ]
        return min([face.since_life, *ages])

    def _restart(self, stamp: int) -> None:
        self._now = stamp
        self._selected = self._last = None
        for view in self._views.values():
            view.heard = None

    def _is_alive(self, view: View) -> bool:
        timeout = max(nanoseconds(self._parameters.timeout_s), GAP_INTERVALS * view.period)
        return view.heard is not None and self._now - view.heard <= min(timeout, JUMP)

    def _choose(self, arrived: View) -> View:
        parameters, current = self._parameters, self._selected
        alive = [view for view in self._views.values() if view is arrived or self._is_alive(view)]
        best = max(alive, key=lambda view: (view.grade, view.score(parameters.lookahead_s)))
        if current in alive and current and best.grade == current.grade:
            settled = self._now - self._selected_at >= nanoseconds(parameters.dwell_s)
            lead = best.score(parameters.lookahead_s) - current.score(parameters.lookahead_s)
            if not settled or lead <= parameters.margin or best.face.tracking == Tracking.UNKNOWN:
                return current
        if best is not current:
            self._hand_over(best)
        return best

    def _hand_over(self, view: View) -> None:
        """Switch cameras. Their disagreement becomes a fading offset, so the pose does not jump."""
        self._selected, self._selected_at, self._offsets = view, self._now, {}
        same_moment = self._last and view.seen_at(self._last.stamp)
        if self._last and same_moment and same_moment.frame_id == self._last.frame_id:
            for name in _ANGLES:
                offset = getattr(self._last, name) - getattr(same_moment, name)
                if isfinite(offset):
                    self._offsets[name] = remainder(offset, tau)

    def _emit(self, view: View) -> Sequence[Face]:
        if self._order.check(view.face.stamp) is Order.LATE:
            return ()
        face = replace(
            view.face,
            selected=True,
            occupant=self._occupant,
            since_life=self._since_life(view.face),
        )
        since = max(0.0, seconds(face.stamp - self._selected_at))
        remaining = exp(-since / self._parameters.handover_s)
        for name, offset in self._offsets.items():
            setattr(face, name, remainder(getattr(face, name) + remaining * offset, tau))
        self._last = face
        return (face,)
