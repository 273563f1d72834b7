"""The task model's two classifiers: a small neural network, and the paper's SVM.

Both are fitted with scikit-learn and run with NumPy alone. Their fields are the arrays of a model
file.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats

Kind = TypeVar("Kind", bound="Classifier")

_HIDDEN, _PASSES, _DECAY = 64, 12, 0.2
_DROPPED = 0.4  # input dropout, since a new tracker may spoil any of the features
_FEWEST_DRAWS = 2000  # in a pass, so that a small study gets enough steps
_FARTHEST = 4  # features are clipped to this many standard deviations
# For each mirror image, the sign of features that are even, odd in x and odd in y.
_SIGNS = np.array([[1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]], np.float32)


@dataclass(frozen=True, eq=False)
class Classifier:
    PREFIX: ClassVar[str]  # of its arrays' names

    @classmethod
    def from_arrays(cls: type[Kind], arrays: Mapping[str, NDArray[Any]]) -> Kind:
        return cls(*(arrays[cls.PREFIX + field.name] for field in fields(cls)))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {self.PREFIX + field.name: getattr(self, field.name) for field in fields(self)}

    def _check_arrays(self, shapes: Sequence[tuple[int, ...]]) -> None:
        for (name, array), shape in zip(self.arrays().items(), shapes, strict=True):
            if array.dtype.kind != "f" or array.shape != shape or not np.isfinite(array).all():
                raise ValueError(f"`{name}` has the wrong type or shape, or is not finite")


@dataclass(frozen=True, eq=False)
class Perceptron(Classifier):
    """A network with one hidden layer, whose answer does not change when an axis is mirrored.

    Mirroring only negates some features, so it averages over all four mirror images. Inconsistent
    arrays raise ValueError.
    """

    PREFIX = "perceptron."

    centre: Floats  # (features,)
    spread: Floats  # (features,)
    mirrors: Floats  # (4, features), the signs
    hidden: Floats  # (features, units)
    hidden_bias: Floats  # (units,)
    output: Floats  # (units, classes)
    output_bias: Floats  # (classes,)
    sharpness: Floats  # (1,), a factor on the logits: the inverse of the temperature

    def __post_init__(self) -> None:
        row, units, classes = (self.features,), (self.hidden_bias.size,), (self.classes,)
        shapes = [row, row, (4, *row), row + units, units, units + classes, classes, (1,)]
        self._check_arrays(shapes)
        if (self.spread <= 0).any() or self.sharpness[0] <= 0:
            raise ValueError("the perceptron's spreads and sharpness must be positive")

    @classmethod
    def fit(
        cls, rows: Floats, classes: NDArray[np.intp], parities: NDArray[np.int8]
    ) -> "Perceptron":
        """Fit to `rows` (examples, features), with every class weighted equally.

        Classes are numbered from 0, and each must occur. `parities` says which features change sign
        in a mirror; see `trace.Feature`.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        mirrors = _SIGNS.take(parities, axis=1)
        centre = rows.mean(axis=0) * mirrors.mean(axis=0)
        spread = np.sqrt(np.square(rows - centre).mean(axis=0)) + 1e-6
        members = [np.flatnonzero(classes == c) for c in range(classes.max() + 1)]
        each = max(2 * len(rows), _FEWEST_DRAWS) // len(members)
        random = np.random.default_rng(0)
        drawn = np.concatenate([np.resize(random.permutation(m), each) for m in members])
        images = _scaled(rows, centre, spread)[drawn] * random.choice(mirrors, len(drawn))
        images *= (random.random(images.shape, np.float32) > _DROPPED) / np.float32(1 - _DROPPED)
        network = MLPClassifier((_HIDDEN,), alpha=_DECAY, max_iter=_PASSES, random_state=0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # it is meant to stop early
            network.fit(images, classes[drawn])
        (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
        if len(members) == 2:  # scikit-learn keeps only the second class's score
            output, output_bias = np.pad(output, ((0, 0), (1, 0))), np.pad(output_bias, (1, 0))
        return cls(centre, spread, mirrors, hidden, hidden_bias, output, output_bias, np.ones(1))

    @property
    def features(self) -> int:
        return self.centre.size

    @property
    def classes(self) -> int:
        return self.output_bias.size

    def scores(self, rows: Floats) -> Floats:
        """Return the logits (..., classes) of one row or of many."""
        images = _scaled(rows, self.centre, self.spread)[..., None, :] * self.mirrors
        units = np.maximum(images @ self.hidden + self.hidden_bias, 0).mean(axis=-2)
        return np.asarray(units @ self.output + self.output_bias, float)

    def probabilities(self, row: Floats) -> Floats:
        scores = self.scores(row) * self.sharpness
        shares = np.exp(scores - scores.max())
        return np.asarray(shares / shares.sum())


def _scaled(rows: Floats, centre: Floats, spread: Floats) -> Floats:
    return np.asarray(np.clip((rows - centre) / spread, -_FARTHEST, _FARTHEST), np.float32)


@dataclass(frozen=True, eq=False)
class Svm(Classifier):
    """A one-against-one RBF support vector machine, whose features are scaled from 0 to 1.

    The pairs of classes run (0, 1), (0, 2) ... (1, 2) ..., and a positive margin favours the first
    of a pair. Inconsistent arrays raise ValueError.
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
        """Fit with balanced classes, C = 1 and the usual gamma. The paper gives neither value."""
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
        sign = -1 if len(weights) == 1 else 1  # scikit-learn flips the sign for two classes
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
        """Return the softmax of the votes, with ties broken by margin. It is not calibrated."""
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
