"""Our features: scanpath patterns, in no unit and at no rate."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.features import ODD_X, ODD_Y, Feature
from gaze_dynamics.eyes.task.motion import motion_features
from gaze_dynamics.eyes.task.scanpath import scanpath_features
from gaze_dynamics.eyes.task.trace import RATE, bridged, despiked, reach

_LEAST_ASPECT = 0.05  # of the axes' reaches, so that a dead axis does not blow up the other


class Layout(NamedTuple):
    names: tuple[str, ...]
    parities: NDArray[np.int8]
    kept: NDArray[np.bool_]  # values that are odd in both axes tell only of the tracker's roll


def pattern_features(trace: Floats) -> Floats:
    """In the order of `layout()`. At least a second of the trace must have been seen."""
    values = np.concatenate([np.ravel(feature.values) for feature in _features(trace)])
    return values[layout().kept]


@cache
def layout() -> Layout:
    names, parities = [], []
    for name, values, parity in _features(np.zeros((2, RATE))):
        names += [f"{name}:{index}" for index in range(np.size(values))]
        parities.append(np.broadcast_to(np.ravel(parity), np.size(values)))
    joined = np.concatenate(parities).astype(np.int8)
    kept = joined != ODD_X ^ ODD_Y
    return Layout(tuple(np.array(names)[kept].tolist()), joined[kept], kept)


def _features(trace: Floats) -> list[Feature]:
    clean = despiked(bridged(trace))
    clean -= np.median(clean, axis=1, keepdims=True)
    reaches = reach(clean)
    clean /= np.sqrt(reaches.max() * max(reaches.min(), _LEAST_ASPECT * reaches.max()))
    return [*motion_features(clean), *scanpath_features(clean)]
