"""Whether maneuvers follow as often as a forecast says, and the calibration that makes them."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.alarms import HORIZON_S, Forecast
from gaze_dynamics.dynamics.calibration import Calibration
from gaze_dynamics.dynamics.examples import within

EDGES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8)  # between the bins; most forecasts are small
_BOUNDS = (0.2, 3.0), (-10.0, 10.0), (0.01, 0.99)


def outcomes(forecasts: Sequence[Forecast], labels: Sequence[str]) -> tuple[Floats, Floats]:
    """Each score given to a maneuver, and 1 where that maneuver followed within HORIZON_S."""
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
    """For each bin that holds any: how many forecasts, their mean, and the share that came true."""
    scores, followed = outcomes(forecasts, labels)
    bins = np.digitize(scores, EDGES)
    members = [bins == each for each in np.unique(bins)]
    return {
        "forecasts": [int(own.sum()) for own in members],
        "said": [round(float(scores[own].mean()), 4) for own in members],
        "followed": [round(float(followed[own].mean()), 4) for own in members],
    }


def fit_calibration(forecasts: Sequence[Forecast], labels: Sequence[str]) -> Calibration:
    """The likeliest curve. The forecasts must come from out of fold."""
    scores, followed = outcomes(forecasts, labels)
    levels, members = np.unique(scores.clip(1e-4, 1 - 1e-4).round(4), return_inverse=True)
    hits, misses = np.bincount(members, followed), np.bincount(members, 1 - followed)

    def surprise(values: Floats) -> float:
        chances = Calibration(*values).chance(levels)
        return -float(hits @ np.log(chances) + misses @ np.log1p(-chances))

    return Calibration(*minimize(surprise, (1.0, 0.0, 0.5), bounds=_BOUNDS).x.tolist())
