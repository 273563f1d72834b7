"""Gaze behaviour models: the unnormalised Gaussians of Martin et al., section III-C."""

from collections.abc import Sequence

import numpy as np

from gaze_dynamics.core.records.base import Floats

# Added to every variance, since a zone that a behaviour never visits has none.
RIDGE = 1e-3


class Behaviours:
    """A mean (labels, features) and a covariance (labels, features, features) per behaviour."""

    def __init__(self, means: Floats, covariances: Floats) -> None:
        if means.ndim != 2 or covariances.shape != (*means.shape, means.shape[1]):
            raise ValueError("the behaviours' means and covariances differ in shape")
        if not (np.isfinite(means).all() and np.isfinite(covariances).all()):
            raise ValueError("the behaviours contain a value that is not a number")
        self.means = means
        self.covariances = covariances
        variances, axes = np.linalg.eigh(covariances.astype(np.float64))
        whitening = axes / np.sqrt(np.maximum(variances, 0) + RIDGE)[:, None, :]
        # All behaviours side by side, so that one product serves them all.
        self._whitening = np.concatenate(list(whitening), axis=1)
        self._centres = np.einsum("bi,bij->bj", means, whitening).ravel()
        self._per_behaviour = np.repeat(np.eye(len(means)), means.shape[1], axis=0)

    @classmethod
    def fit(cls, examples: Sequence[Floats]) -> "Behaviours":
        """Fit one matrix (windows, features) per behaviour. A single window is enough."""
        means = np.array([rows.mean(axis=0, dtype=np.float64) for rows in examples])
        centred = [rows - mean for rows, mean in zip(examples, means, strict=True)]
        return cls(means, np.array([c.T @ c / max(len(c) - 1, 1) for c in centred]))

    def squared_distances(self, features: Floats) -> Floats:
        """Return the squared Mahalanobis distance to each behaviour, as (..., labels)."""
        whitened = features @ self._whitening - self._centres
        distances: Floats = (whitened * whitened) @ self._per_behaviour
        return distances

    def margins(self, features: Floats) -> Floats:
        """Return scores in (0, 1), above 0.5 where a behaviour fits better than the first one."""
        distances = self.squared_distances(features)
        margins: Floats = 0.5 + np.arctan((distances[..., :1] - distances) / 20) / np.pi
        return margins

    def probabilities(self, features: Floats) -> Floats:
        """Return the fitness normalised to sum to 1, computed so that it cannot underflow."""
        distances = self.squared_distances(features)
        fitness = np.exp(0.5 * (distances.min(axis=-1, keepdims=True) - distances))
        shares: Floats = fitness / fitness.sum(axis=-1, keepdims=True)
        return shares

    def fitness(self, features: Floats) -> Floats:
        """Return each behaviour's fitness, which is 1 at its mean and falls toward 0."""
        fitness: Floats = np.exp(-0.5 * self.squared_distances(features))
        return fitness
