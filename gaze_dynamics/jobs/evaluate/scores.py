"""The confusion matrix of any classifier, and the scores that follow from it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.evaluation.study.intervals import estimate, number, ratio

Case = tuple[str, str, str]  # driver, truth, answer


def classification(
    cases: Iterable[Case] | Mapping[Case, int], order: Sequence[str]
) -> dict[str, Any]:
    """Of one case or more. `order` sorts the labels; those that it lacks come last."""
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
