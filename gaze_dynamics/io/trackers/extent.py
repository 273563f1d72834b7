"""Whether a file's gaze is in shares of the field of view, as most trackers give it."""

import numpy as np

from gaze_dynamics.core.records import GazeSample, GazeUnit

_LEAST_SHARE = 0.25  # dirty gaze lies mostly outside the field
_STANDS_OUT = 2


class Extent:
    def __init__(self) -> None:
        self._samples = self._inside = self._left_of_it = 0

    def add(self, gaze: GazeSample) -> None:
        if gaze.unit is GazeUnit.UNKNOWN:
            x = -gaze.azimuth[np.abs(gaze.elevation) <= 1]  # y may point either way
            self._inside += int(((x >= 0) & (x <= 1)).sum())
            self._left_of_it += int(((x >= -1) & (x < 0)).sum())
            self._samples += int(np.isfinite(gaze.azimuth).sum())

    @property
    def normalised(self) -> bool:
        """Gaze in an unnamed unit that is centred on zero lies on both sides of it."""
        return self._inside > max(_LEAST_SHARE * self._samples, _STANDS_OUT * self._left_of_it)
