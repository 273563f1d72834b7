"""Confidence intervals that take the driver, and not the frame, as the unit of sampling."""

from collections.abc import Callable
from math import inf, isfinite

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import t as student

from gaze_dynamics.core.records.base import Floats

Estimate = dict[str, float | None]  # value, low and high
CONFIDENCE = 0.95


def number(value: float) -> float | None:
    """As JSON can hold it."""
    return round(float(value), 4) if isfinite(value) else None


def estimate(
    by_driver: ArrayLike,
    statistic: Callable[[Floats], float],
    limits: tuple[float, float] = (0, 1),
) -> Estimate:
    """`statistic` of the drivers' summed counts, with the jackknife's interval over drivers.

    Student's t widens it for the handful of drivers that studies have, where a bootstrap would be
    too narrow. Drivers without counts are left out. There is no interval from fewer than two,
    or from drivers who all score the same, which would claim certainty.
    """
    counts = np.asarray(by_driver, float)
    total, present = counts.sum(axis=0), [own for own in counts if own.any()]
    n, margin = len(present), np.nan
    with np.errstate(all="ignore"):
        value = statistic(total)
        if n > 1:
            error = np.sqrt((n - 1) * np.var([statistic(total - own) for own in present]))
            margin = student.ppf((1 + CONFIDENCE) / 2, n - 1) * error if error > 1e-12 else np.nan
    low, high = np.clip([value - margin, value + margin], *limits)
    return {"value": number(value), "low": number(low), "high": number(high)}


def ratio(parts: ArrayLike, wholes: ArrayLike, highest: float = 1) -> Estimate:
    """From each driver's numerator and denominator."""
    return estimate(np.column_stack([parts, wholes]), lambda sums: sums[0] / sums[1], (0, highest))


def rate(parts: ArrayLike, wholes: ArrayLike) -> Estimate:
    return ratio(parts, wholes, inf)
