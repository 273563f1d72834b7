"""A data set's gaze columns as one block of samples."""

import numpy as np

from gaze_dynamics.core.records import GazeSample, GazeSource, GazeUnit
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, nanoseconds


def tracker_gaze(
    times: Floats,
    x: Floats,
    y: Floats,
    unit: GazeUnit = GazeUnit.UNKNOWN,
    confidence: Floats | None = None,
) -> GazeSample:
    """`times` are seconds; x is to the right and y up."""
    times = np.asarray(times, float)
    unknown = np.full(len(times), np.nan)
    return GazeSample(
        stamp=SECOND + nanoseconds(times[-1]),
        source=GazeSource.TRACKER,
        unit=unit,
        offsets=times - times[-1],
        azimuth=-np.asarray(x, float),
        elevation=np.asarray(y, float),
        eye_opening=unknown,
        confidence=unknown if confidence is None else np.asarray(confidence, float),
    )
