"""A one-against-one RBF support vector machine as arrays, with its features' scaling to 0-1."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.classifiers import Classifier


@dataclass(frozen=True, eq=False)
class Svm(Classifier):
    """Pairs of classes run (0, 1), (0, 2) ... (1, 2) ...; a positive margin favours the first.

    Arrays that do not fit together raise ValueError.
    """

    PREFIX = "svm."

    low: Floats  # (features,), scaled to 0
    span: Floats  # (features,); low + span is scaled to 1
    vectors: Floats  # (vectors, features), scaled
    weights: Floats  # (vectors, pairs)
    intercepts: Floats  # (pairs,)
    gamma: Floats  # (1,)

    def __post_init__(self) -> None:
        count, pairs = len(self.vectors), self.classes * (self.classes - 1) // 2
        row = (self.features,)
        shapes = [row, row, (count, *row), (count, pairs), (pairs,), (1,)]
        self._check_arrays(shapes)
        if (self.span <= 0).any() or self.gamma[0] <= 0:
            raise ValueError("the SVM's spans and gamma must be positive")

    @classmethod
    def fit(cls, rows: Floats, classes: NDArray[np.intp]) -> "Svm":
        """With C = 1 and the usual gamma; the paper gives neither. Classes weigh equally."""
        from sklearn.svm import SVC

        low, span = rows.min(axis=0), np.ptp(rows, axis=0)
        span = np.where(span > 0, span, 1)
        scaled = (rows - low) / span
        gamma = 1 / (rows.shape[1] * (scaled.var() or 1))
        fitted = SVC(gamma=gamma, class_weight="balanced").fit(scaled, classes)
        owner = np.repeat(np.arange(len(fitted.classes_)), fitted.n_support_)
        dual = fitted.dual_coef_
        weights = [
            dual[second - 1] * (owner == first) + dual[first] * (owner == second)
            for first, second in combinations(range(len(fitted.classes_)), 2)
        ]
        sign = -1 if len(weights) == 1 else 1  # scikit-learn turns a single pair round
        return cls(
            low,
            span,
            fitted.support_vectors_,
            sign * np.column_stack(weights),
            sign * fitted.intercept_,
            np.array([gamma]),
        )

    @property
    def features(self) -> int:
        return self.low.size

    @property
    def classes(self) -> int:
        return int(np.sqrt(2 * self.intercepts.size)) + 1

    def probabilities(self, row: Floats) -> Floats:
        """The softmax of the votes, whose ties the margins break. They are not calibrated."""
        distances = np.square(self.vectors - (row - self.low) / self.span).sum(axis=1)
        margins = np.zeros((self.classes, self.classes))
        margins[np.triu_indices(self.classes, 1)] = (
            np.exp(-self.gamma * distances) @ self.weights + self.intercepts
        )
        margins = margins - margins.T
        total = margins.sum(axis=1)
        votes = (margins > 0).sum(axis=1) + total / (3 * (np.abs(total) + 1))
        shares = np.exp(2 * (votes - votes.max()))
        return np.asarray(shares / shares.sum())
