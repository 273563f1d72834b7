"""A recording whose samples have labels, to learn from or to score against."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.core.stamps import SECOND

Labels = NDArray[np.int8]  # values of Movement; BLINK is any unusable sample, UNKNOWN is not scored


@dataclass(frozen=True)
class LabelledGaze:
    name: str
    person: str
    gaze: GazeSample
    labels: Labels


def stamps_of(gaze: GazeSample) -> NDArray[np.int64]:
    return gaze.stamp + np.rint(gaze.offsets.astype(float) * SECOND).astype(np.int64)


def pick(gaze: GazeSample, index: slice | NDArray[np.intp]) -> GazeSample:
    """A block of some of the samples, at least one."""
    offsets = gaze.offsets[index].astype(float)
    stamps = np.rint(offsets * SECOND)
    return replace(
        gaze,
        stamp=gaze.stamp + int(stamps[-1]),
        offsets=(stamps - stamps[-1]) / SECOND,
        azimuth=gaze.azimuth[index],
        elevation=gaze.elevation[index],
        eye_opening=gaze.eye_opening[index],
        confidence=gaze.confidence[index],
    )
