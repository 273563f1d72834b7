"""Classification scores, with confidence intervals over drivers.

The intervals take the driver, not the frame, as the unit of sampling.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf, isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import t as student

from gaze_dynamics.core.records.base import Floats

Estimate = dict[str, float | None]  # value, low and high
CONFIDENCE = 0.95

Case = tuple[str, str, str]  # driver, truth, answer


def number(value: float) -> float | None:
    """Round for JSON. NaN and infinity become None."""
    return round(float(value), 4) if isfinite(value) else None


def estimate(
    by_driver: ArrayLike,
    statistic: Callable[[Floats], float],
    limits: tuple[float, float] = (0, 1),
) -> Estimate:
    """Return `statistic` of the drivers' summed counts, with a jackknife confidence interval.

    The first axis of `by_driver` is the driver. The interval uses Student's t, because studies have
    few drivers and a bootstrap would be too narrow. Drivers without counts are left out. There is
    no interval if fewer than two remain, or if all score the same, as a width of zero would claim
    certainty.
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
    """Estimate a pooled ratio from each driver's numerator and denominator."""
    return estimate(np.column_stack([parts, wholes]), lambda sums: sums[0] / sums[1], (0, highest))


def rate(parts: ArrayLike, wholes: ArrayLike) -> Estimate:
    return ratio(parts, wholes, inf)


def classification(
    cases: Iterable[Case] | Mapping[Case, int], order: Sequence[str]
) -> dict[str, Any]:
    """Accuracy, per-label scores and the confusion matrix of one or more cases.

    `order` sorts the labels, and any that it omits come last.
    """
    counted: Counter[Case] = Counter(cases)
    drivers, truths, answers = (set(column) for column in zip(*counted, strict=True))
    ordered = dict.fromkeys([*order, *sorted(truths | answers)])
    rows = [label for label in ordered if label in truths]
    columns = rows + [label for label in ordered if label in answers - truths]
    place = {driver: index for index, driver in enumerate(sorted(drivers))}
    counts = np.zeros((len(place), len(rows), len(columns)))
    for (driver, truth, answer), count in counted.items():
        counts[place[driver], rows.index(truth), columns.index(answer)] = count
    return {
        "cases": counted.total(),
        "accuracy": estimate(counts, _accuracy),
        "balanced_accuracy": estimate(counts, _balanced_accuracy),
        "labels": {label: _one_label(counts, index) for index, label in enumerate(rows)},
        "by_driver": {
            driver: {
                "cases": int(own.sum()),
                "accuracy": number(_accuracy(own)),
                "balanced_accuracy": number(_balanced_accuracy(own)),
            }
            for driver, own in zip(place, counts, strict=True)
        },
        "confusion": {
            "truths": rows,
            "answers": columns,
            "counts": counts.sum(axis=0).astype(int).tolist(),
        },
    }


def _one_label(counts: Floats, index: int) -> dict[str, Any]:
    hits, true = counts[:, index, index], counts[:, index].sum(axis=1)
    answered = counts[:, :, index].sum(axis=1)
    return {
        "cases": int(true.sum()),
        "recall": ratio(hits, true),
        "precision": ratio(hits, answered),
        "f1": ratio(2 * hits, true + answered),
    }


def _accuracy(matrix: Floats) -> float:
    return float(matrix.trace() / matrix.sum())


def _balanced_accuracy(matrix: Floats) -> float:
    """The mean recall of the labels that occur."""
    true = matrix.sum(axis=1)
    return float(np.mean(matrix.diagonal()[true > 0] / true[true > 0]))
