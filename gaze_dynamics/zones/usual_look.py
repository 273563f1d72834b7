"""Estimates where a driver usually looks, as the mode of a histogram of directions."""

from collections import defaultdict
from collections.abc import Iterable
from math import exp, log, radians

import numpy as np

from gaze_dynamics.core.angles import Angles, gaze_angles, head_angles
from gaze_dynamics.core.records import EyeState, Face, GazeMethod, Tracking
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.zones.calibration import Calibration, Front

_BIN = radians(2)
_AZIMUTHS = np.arange(-60, 61) * _BIN
_ELEVATIONS = np.arange(-35, 36) * _BIN
_SPREAD = radians(5)  # of the looks at the road
_NEAR = radians(12)
_BLUR_AZIMUTH, _BLUR_ELEVATION = (
    np.exp(-0.5 * (np.subtract.outer(axis, axis) / _SPREAD) ** 2).round(6)
    for axis in (_AZIMUTHS, _ELEVATIONS)
)

_LONGEST_FRAME_S = 0.2  # the most time credited to one frame, so that gaps do not count
_MIN_GAZE_SHARE = 0.2  # eyes seen more rarely than this were probably seen by mistake


class DominantDirection:
    """The direction in which most time is spent: the mode of a time-weighted histogram.

    Unlike a mean, the mode is not pulled by glances away. Angles are in radians.
    """

    def __init__(self) -> None:
        self._seconds = np.zeros((len(_AZIMUTHS), len(_ELEVATIONS)))
        self.observed_s = 0.0

    @property
    def held_s(self) -> float:
        """The time observed and not yet forgotten."""
        return float(self._seconds.sum())

    def add(self, angles: Angles, duration_s: float) -> None:
        """Count time spent at an azimuth and elevation, in radians, if the histogram covers it."""
        row = round(angles[0] / _BIN) + len(_AZIMUTHS) // 2
        column = round(angles[1] / _BIN) + len(_ELEVATIONS) // 2
        if 0 <= row < len(_AZIMUTHS) and 0 <= column < len(_ELEVATIONS):
            self._seconds[row, column] += duration_s
            self.observed_s += duration_s

    def forget(self, time_constants: float) -> None:
        """Fade the histogram by a factor of e for each time constant that has passed."""
        self._seconds *= exp(-time_constants)
        self._seconds[self._seconds < 1e-9] = 0  # denormal numbers are slow

    def mode(self) -> Angles | None:
        """Return the dominant azimuth and elevation in radians, or None without any looks."""
        used = self._seconds > 0
        rows, columns = np.flatnonzero(used.any(1)), np.flatnonzero(used.any(0))
        if not rows.size:
            return None
        seconds = self._seconds[rows][:, columns]
        across, up = _BLUR_AZIMUTH[rows][:, rows], _BLUR_ELEVATION[columns][:, columns]
        # Not `@`: it would wake BLAS threads, which then spin for far longer than this takes.
        density = np.einsum("ij,jk->ik", np.einsum("ij,jk->ik", across, seconds), up)
        row, column = divmod(int(density.argmax()), len(columns))
        # One mean-shift step from the best bin gives a direction between bins.
        weights = seconds * across[row, :, None] * up[column] / density[row, column]
        return float(weights.sum(1) @ _AZIMUTHS[rows]), float(weights.sum(0) @ _ELEVATIONS[columns])

    def share_near(self, angles: Angles, rather_than: Angles | None = None) -> float:
        """The share of time within 12 degrees of `angles`, without looks nearer `rather_than`."""
        rows, columns = np.ix_(
            abs(_AZIMUTHS - angles[0]) <= _NEAR, abs(_ELEVATIONS - angles[1]) <= _NEAR
        )
        seconds = self._seconds[rows, columns]
        if rather_than:
            own, other = (
                np.hypot(_AZIMUTHS[rows] - azimuth, _ELEVATIONS[columns] - elevation)
                for azimuth, elevation in (angles, rather_than)
            )
            seconds = seconds[own < other]
        return float(seconds.sum()) / self.held_s


def frame_duration_s(previous: int | None, stamp: int) -> float:
    """Return the seconds since the previous stamp, limited so that a gap adds little weight."""
    return 0.0 if previous is None else min(max(seconds(stamp - previous), 0.0), _LONGEST_FRAME_S)


class UsualLook:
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
        """Scale the histograms down, so that they weigh no more than `to_s` seconds of looks."""
        if self.head.held_s > to_s:
            self.forget(log(self.head.held_s / to_s))

    def front(self) -> Front | None:
        """Return the usual look as a Front. It has no gaze if the eyes were seldom seen."""
        head = self.head.mode()
        eyes_seen = self.gaze.observed_s >= _MIN_GAZE_SHARE * self.head.observed_s
        gaze = self.gaze.mode() if eyes_seen else None
        return head and Front(head, gaze, self._method if gaze else None)


def estimate_front(faces: Iterable[Face]) -> Calibration | None:
    """A provisional Front from a whole recording; None if it shows no usable face."""
    looks: dict[str, UsualLook] = defaultdict(UsualLook)
    previous = None
    for face in faces:
        looks[face.frame_id].add(face, frame_duration_s(previous, face.stamp))
        previous = face.stamp
    frame = max(looks, key=lambda frame: looks[frame].head.observed_s, default="")
    front = looks[frame].front()
    return front and front.stored(confirmed=False, frame=frame)
