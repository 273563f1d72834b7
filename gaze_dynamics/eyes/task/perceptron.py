"""A network of one hidden layer that gives the same answer when either axis is mirrored.

A mirror only negates some features, so it judges all four mirror images and takes their mean.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.classifiers import Classifier

_HIDDEN, _PASSES, _DECAY = 64, 12, 0.2
_DROPPED = 0.4  # of the features in each draw, since a new tracker may spoil any of them
_FEWEST_DRAWS = 2000  # in a pass, so that a small study gets enough steps
_FARTHEST = 4  # standard deviations that a feature may count for
# For each mirror image, the sign of features that are even, odd in x and odd in y.
_SIGNS = np.array([[1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]], np.float32)


@dataclass(frozen=True, eq=False)
class Perceptron(Classifier):
    """Arrays that do not fit together raise ValueError."""

    PREFIX = "perceptron."

    centre: Floats  # (features,)
    spread: Floats  # (features,)
    mirrors: Floats  # (4, features), the signs
    hidden: Floats  # (features, units)
    hidden_bias: Floats  # (units,)
    output: Floats  # (units, classes)
    output_bias: Floats  # (classes,)
    sharpness: Floats  # (1,), a factor on the scores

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
        """Classes count from 0, all occur, and weigh equally."""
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
        """Logits, of one row or of many."""
        images = _scaled(rows, self.centre, self.spread)[..., None, :] * self.mirrors
        units = np.maximum(images @ self.hidden + self.hidden_bias, 0).mean(axis=-2)
        return np.asarray(units @ self.output + self.output_bias, float)

    def probabilities(self, row: Floats) -> Floats:
        scores = self.scores(row) * self.sharpness
        shares = np.exp(scores - scores.max())
        return np.asarray(shares / shares.sum())


def _scaled(rows: Floats, centre: Floats, spread: Floats) -> Floats:
    return np.asarray(np.clip((rows - centre) / spread, -_FARTHEST, _FARTHEST), np.float32)
