"""A recording whose samples have labels, to learn from or to score against."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import GazeSample

Labels = NDArray[np.int8]  # values of Movement; BLINK is any unusable sample, UNKNOWN is not scored


@dataclass(frozen=True)
class LabelledGaze:
    name: str
    person: str
    gaze: GazeSample
    labels: Labels
