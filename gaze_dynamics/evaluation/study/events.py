"""A study's eye events, sample by sample. Nothing is fitted, so every driver is held out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from gaze_dynamics.core.records import Movement
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.evaluation.study.intervals import estimate
from gaze_dynamics.eyes.events.labelled import LabelledGaze, Labels
from gaze_dynamics.jobs.evaluate.events.metrics import GAPS, SCORED, crosstab, kappa
from gaze_dynamics.jobs.evaluate.findings import PREDICTIONS, Findings, Rows, Time
from gaze_dynamics.jobs.evaluate.scores import Case, classification

_CLASSES = ["gap" if movement in GAPS else movement.label for movement in Movement]


def score_events(
    recordings: Sequence[LabelledGaze], found: Mapping[str, Sequence[Labels]]
) -> Findings:
    """`found` holds each detector's labels of every recording."""
    detectors = {method: _scores(recordings, labels) for method, labels in found.items()}
    rows = Rows(("recording", "driver", "t", "truth", *found), _samples(recordings, found))
    return Findings({"detectors": detectors}, tables={PREDICTIONS: rows})


def _scores(recordings: Sequence[LabelledGaze], found: Sequence[Labels]) -> dict[str, Any]:
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros((len(Movement), len(Movement))))
    for recording, labels in zip(recordings, found, strict=True):
        labelled = recording.labels != Movement.UNKNOWN
        counts[recording.person] += crosstab(recording.labels[labelled], labels[labelled])
    cases: Counter[Case] = Counter()
    for driver, own in counts.items():
        for truth, answer in np.argwhere(own):
            cases[driver, _CLASSES[truth], _CLASSES[answer]] += int(own[truth, answer])
    scores = classification(cases, _CLASSES[1:])
    kappas = {
        movement.label: estimate(list(counts.values()), partial(kappa, movement=movement), (-1, 1))
        for movement in SCORED
    }
    for label, each in scores["labels"].items():
        each["kappa"] = kappas.get(label)
    return scores


def _samples(
    recordings: Sequence[LabelledGaze], found: Mapping[str, Sequence[Labels]]
) -> Iterator[Sequence[Any]]:
    names = [movement.label for movement in Movement]
    for recording, *answers in zip(recordings, *found.values(), strict=True):
        rows = np.column_stack([recording.gaze.stamps(), recording.labels, *answers])
        for stamp, *labels in rows[recording.labels != Movement.UNKNOWN].tolist():
            yield recording.name, recording.person, Time(stamp), *(names[n] for n in labels)
