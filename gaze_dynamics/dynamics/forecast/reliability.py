"""Measures how often maneuvers follow a forecast of each size, and fits the calibration."""

from collections.abc import Sequence

import numpy as np
from sklearn.isotonic import isotonic_regression

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import HORIZON_S, Forecast
from gaze_dynamics.dynamics.forecast.examples import within
from gaze_dynamics.dynamics.forecast.model import Polyline

EDGES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8)  # bin edges; most forecasts are small
# The groups of scores halve in size toward each end. The top group is still large enough to hold
# many maneuvers, and it sets the highest probability, because the few scores at the very top are
# too little evidence for a higher one.
_TOP_SHARES = np.array([7 / 8, 3 / 4, *0.5 ** np.arange(1, 8)])
_LEAST = 0.005  # no maneuver is ruled out, so that a turn signal can still raise it


def outcomes(forecasts: Sequence[Forecast], labels: Sequence[str]) -> tuple[Floats, Floats]:
    """Return two flat arrays: every maneuver score, and 1 where it came true within HORIZON_S."""
    scores = np.concatenate([forecast.scores[:, 1:].T.ravel() for forecast in forecasts])
    followed = np.concatenate(
        [
            within(times, [(e.moment - HORIZON_S, e.moment) for e in events if e.label == label])
            for times, _, events in forecasts
            for label in labels[1:]
        ]
    )
    answered = np.isfinite(scores)
    return scores[answered], followed[answered].astype(float)


def reliability(forecasts: Sequence[Forecast], labels: Sequence[str]) -> dict[str, list[float]]:
    """Return a reliability diagram: each bin's count, mean forecast and share that came true."""
    scores, followed = outcomes(forecasts, labels)
    bins = np.digitize(scores, EDGES)
    members = [bins == each for each in np.unique(bins)]
    return {
        "forecasts": [int(own.sum()) for own in members],
        "said": [round(float(scores[own].mean()), 4) for own in members],
        "followed": [round(float(followed[own].mean()), 4) for own in members],
    }


def fit_calibration(forecasts: Sequence[Forecast], labels: Sequence[str]) -> Polyline:
    """Fit an isotonic calibration with one point per group of scores.

    The forecasts must be out of fold: made by models that were not fitted to those drives.
    """
    scores, followed = outcomes(forecasts, labels)
    groups = np.digitize(scores, np.quantile(scores, 1 - _TOP_SHARES))
    _, members, counts = np.unique(groups, return_inverse=True, return_counts=True)
    said, came = (np.bincount(members, each) / counts for each in (scores, followed))
    chances = isotonic_regression(came, sample_weight=counts, y_min=_LEAST, y_max=1)
    return Polyline(tuple(np.sort(said).tolist()), tuple(chances.tolist()))
