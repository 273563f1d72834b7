"""Where a driver usually looks."""

from collections import defaultdict
from collections.abc import Iterable
from math import log

from gaze_dynamics.core.angles import gaze_angles, head_angles
from gaze_dynamics.core.records import EyeState, Face, GazeMethod, Tracking
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.zones.calibration import Calibration, Front
from gaze_dynamics.zones.dominant import DominantDirection

_LONGEST_FRAME_S = 0.2  # a face after a gap does not speak for the gap
_MIN_GAZE_SHARE = 0.2  # eyes seen more rarely than this were probably seen by mistake


def frame_duration_s(previous: int | None, stamp: int) -> float:
    return 0.0 if previous is None else min(max(seconds(stamp - previous), 0.0), _LONGEST_FRAME_S)


class Habit:
    """The dominant head and gaze directions of the faces added. Only good poses count."""

    def __init__(self) -> None:
        self.head = DominantDirection()
        self.gaze = DominantDirection()
        self._method: GazeMethod | None = None

    def add(self, face: Face, duration_s: float) -> None:
        head = head_angles(face)
        looking = face.eyes != EyeState.CLOSED and not face.eyes_lowered
        if head and face.tracking == Tracking.MESH and looking:
            self.head.add(head, duration_s)
            if gaze := gaze_angles(face):
                if face.gaze_method != self._method:  # each method has a bias of its own
                    self.gaze, self._method = DominantDirection(), face.gaze_method
                self.gaze.add(gaze, duration_s)

    def forget(self, time_constants: float) -> None:
        self.head.forget(time_constants)
        self.gaze.forget(time_constants)

    def weaken(self, to_s: float) -> None:
        """Let it count for no more than this much new evidence."""
        if self.head.held_s > to_s:
            self.forget(log(self.head.held_s / to_s))

    def front(self) -> Front | None:
        head = self.head.mode()
        eyes_seen = self.gaze.observed_s >= _MIN_GAZE_SHARE * self.head.observed_s
        gaze = self.gaze.mode() if eyes_seen else None
        return head and Front(head, gaze, self._method if gaze else None)


def estimate_front(faces: Iterable[Face]) -> Calibration | None:
    """A provisional Front from a whole recording; None if it shows no usable face."""
    habits: dict[str, Habit] = defaultdict(Habit)
    previous = None
    for face in faces:
        habits[face.frame_id].add(face, frame_duration_s(previous, face.stamp))
        previous = face.stamp
    frame = max(habits, key=lambda frame: habits[frame].head.observed_s, default="")
    front = habits[frame].front()
    return front and front.stored(confirmed=False, frame=frame)
