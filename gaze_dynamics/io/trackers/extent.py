"""Whether a file's gaze is in shares of the field of view, as most trackers give it."""

import numpy as np

from gaze_dynamics.core.records import GazeSample, GazeUnit

_EDGES = np.arange(-2, 3)
_LEAST_SHARE = 0.25
_STANDS_OUT = 1.5


class Extent:
    """Counts the samples in each unit square near the origin."""

    def __init__(self) -> None:
        self._squares = np.zeros((len(_EDGES) - 1,) * 2)
        self._samples = 0

    def add(self, gaze: GazeSample) -> None:
        if gaze.unit is GazeUnit.UNKNOWN:
            self._squares += np.histogram2d(-gaze.azimuth, gaze.elevation, (_EDGES, _EDGES))[0]
            self._samples += int(np.isfinite(gaze.azimuth).sum())

    @property
    def normalised(self) -> bool:
        """The square from 0 to 1, with y either way up, is by far the fullest. Gaze in an unnamed
        unit that is centred on zero fills four squares alike."""
        inside, runner_up = self._squares[2, 1:3].max(), np.sort(self._squares, axis=None)[-2]
        return bool(inside > max(_LEAST_SHARE * self._samples, _STANDS_OUT * runner_up))
