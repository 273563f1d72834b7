"""A linear discriminant that gives the same answer when either axis is mirrored.

Each class is four Gaussians, its mirror images, which share a covariance. Features that a mirror
negates are taken as independent of the others, so the four collapse into a cosh for each axis.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.features import EVEN, ODD_X, ODD_Y

_PREFIX = "discriminant."
_SHRINKAGE = 0.3  # of the covariance toward a sphere
_FARTHEST = 4  # standard deviations that a feature may count for


@dataclass(frozen=True, eq=False)
class Discriminant:
    """Arrays that do not fit together raise ValueError."""

    centre: Floats  # (features,)
    spread: Floats  # (features,)
    weights: Floats  # (3, features, classes): of the even features, the odd in x, the odd in y
    bias: Floats  # (classes,)
    sharpness: Floats  # (1,), a factor on the scores

    def __post_init__(self) -> None:
        row = (self.features,)
        shapes = [row, row, (3, *row, self.classes), (self.classes,), (1,)]
        for (name, array), shape in zip(self.arrays().items(), shapes, strict=True):
            if array.dtype.kind != "f" or array.shape != shape or not np.isfinite(array).all():
                raise ValueError(f"`{name}` has the wrong type or shape, or is not finite")
        if (self.spread <= 0).any() or self.sharpness[0] <= 0:
            raise ValueError("the discriminant's spreads and sharpness must be positive")

    @classmethod
    def fit(
        cls, rows: Floats, classes: NDArray[np.intp], parities: NDArray[np.int8]
    ) -> "Discriminant":
        """Classes count from 0, all occur, and weigh equally."""
        centre = rows.mean(axis=0) * (parities == EVEN)
        spread = np.sqrt(np.square(rows - centre).mean(axis=0)) + 1e-6
        scaled = np.clip((rows - centre) / spread, -_FARTHEST, _FARTHEST)
        counts = np.bincount(classes)
        means = np.array([scaled[classes == c].mean(axis=0) for c in range(len(counts))])
        rest = (scaled - means[classes]) / np.sqrt(counts[classes] * len(counts))[:, None]
        covariance = rest.T @ rest * (parities[:, None] == parities)
        sphere = np.eye(len(centre)) * (covariance.diagonal().mean() + 1e-6)
        weights = np.linalg.solve((1 - _SHRINKAGE) * covariance + _SHRINKAGE * sphere, means.T)
        groups = parities == np.array([[EVEN], [ODD_X], [ODD_Y]])
        bias = -(means.T * weights).sum(axis=0) / 2
        return cls(centre, spread, groups[:, :, None] * weights, bias, np.ones(1))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Discriminant":
        return cls(*(arrays[_PREFIX + field.name] for field in fields(cls)))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {_PREFIX + field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def features(self) -> int:
        return self.centre.size

    @property
    def classes(self) -> int:
        return self.bias.size

    def scores(self, rows: Floats) -> Floats:
        """Log likelihoods, but for a constant, of one row or of many."""
        scaled = np.clip((rows - self.centre) / self.spread, -_FARTHEST, _FARTHEST)
        even, x, y = scaled @ self.weights
        total: Floats = self.bias + even + np.logaddexp(x, -x) + np.logaddexp(y, -y)
        return total

    def probabilities(self, row: Floats) -> Floats:
        scores = self.scores(row) * self.sharpness
        shares = np.exp(scores - scores.max())
        return np.asarray(shares / shares.sum())
