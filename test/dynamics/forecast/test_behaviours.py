import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.dynamics.forecast.behaviours import RIDGE, Behaviours


def test_fitness_is_the_papers_formula():
    rng = np.random.default_rng(0)
    examples = [rng.random((50, 4)) @ rng.random((4, 4)) for _ in range(5)]
    h = examples[0][0]
    expected = []
    for rows in examples:
        offset, covariance = h - rows.mean(axis=0), np.cov(rows.T) + RIDGE * np.eye(4)
        expected.append(np.exp(-0.5 * offset @ np.linalg.inv(covariance) @ offset))
    behaviours = Behaviours.fit(examples)
    assert behaviours.fitness(h) == approx(expected)
    assert behaviours.fitness(examples[0])[0] == approx(expected)


def test_singular_covariances_still_tell_behaviours_apart():
    shares = np.array([[0.9, 0.1, 0], [0.7, 0.3, 0]])  # they sum to 1, and one zone is never seen
    behaviours = Behaviours.fit([shares, np.array([[0.0, 0, 1]])])
    assert behaviours.fitness(np.array([0.8, 0.2, 0])) == approx([1, 0])
    assert behaviours.fitness(np.array([0.0, 0, 1])) == approx([0, 1])
    assert 0.5 < behaviours.fitness(np.array([0.8, 0.19, 0.01]))[0] < 1


def test_nan_is_refused():
    with pytest.raises(ValueError, match="not a number"):
        Behaviours(np.full((2, 1), np.nan), np.ones((2, 1, 1)))
