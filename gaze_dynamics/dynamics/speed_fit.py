"""Fitting the effect of the vehicle's speed on the odds of a maneuver."""

from collections.abc import Sequence

import numpy as np
from sklearn.isotonic import isotonic_regression

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.boosting import WARNING_S
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive
from gaze_dynamics.dynamics.forecast.examples import ordinary_rows, warning_rows
from gaze_dynamics.dynamics.speed import SpeedEffect

SPEEDS = (0.0, 20 / 3.6, 40 / 3.6)  # m/s; where the effect of speed is fitted


def fit_speed_effect(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> SpeedEffect | None:
    """How much commoner each speed is before a maneuver than otherwise. It never falls."""
    ordinary = np.concatenate([d.speeds[ordinary_rows(d, labels)] for d in drives])
    before = np.concatenate(
        [d.speeds[warning_rows(d, label, WARNING_S)] for d in drives for label in labels[1:]]
    )
    if np.isnan(ordinary).all() or np.isnan(before).all():
        return None
    usual = _speed_shares(ordinary)
    ratios = isotonic_regression(_speed_shares(before) / usual, sample_weight=usual)
    return SpeedEffect(SPEEDS, tuple(ratios.tolist()))


def _speed_shares(speeds: Floats) -> Floats:
    """Each speed is shared between its neighbours in SPEEDS; one is added to every count."""
    known = speeds[np.isfinite(speeds)]
    counts = np.array([np.interp(known, SPEEDS, only).sum() + 1 for only in np.eye(len(SPEEDS))])
    shares: Floats = counts / counts.sum()
    return shares
