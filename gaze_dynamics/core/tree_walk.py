"""The compiled inference of `TreeEnsemble`, kept apart so that importing `trees` needs no numba."""

from math import exp, isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats


@compiled
def walk(
    rows: Floats, splits: NDArray[Any], values: Floats, roots: NDArray[np.uint32], boosted: bool
) -> Floats:
    """Return probabilities (rows, classes). The caller must have checked every index."""
    shares = np.zeros((len(rows), values.shape[1]))
    reached = np.empty_like(roots)
    for row in range(len(rows)):
        features, total = rows[row], shares[row]
        reached[:] = roots
        moved = True
        while moved:  # one level of all trees at a time, to avoid unpredictable branches
            moved = False
            for tree, node in enumerate(reached):
                split = splits[node]
                value = features[split.feature]
                right = (value > split.threshold) | (isnan(value) & split.missing_right)
                reached[tree] = child = split.children[np.uint32(right)]
                moved |= child != node
        for column in range(len(total)):
            for node in reached:
                total[column] += values[node, column]
        if boosted:
            largest = total.max()
            for column, logit in enumerate(total):
                total[column] = exp(logit - largest)
        total /= total.sum()
    return shares
