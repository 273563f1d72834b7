"""Eye events scored sample by sample against labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import hypot
from typing import Any

import numpy as np

from gaze_dynamics.core.records import EyeEvent, GazeSample, Movement
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.eyes.events.labelled import LabelledGaze, Labels
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.jobs.evaluate.findings import PREDICTIONS, Findings, Rows, Time
from gaze_dynamics.jobs.evaluate.scores import Case, classification, estimate

# The test subjects of each public data set. Neither the shipped weights nor the thresholds were
# fitted on them.
HELD_OUT = {
    "lund2013": (
        *("TH20", "TH34", "TL22", "TL24", "TL28", "TL30", "UH25", "UH27"),
        *("UH29", "UH33", "UH47", "UL23", "UL27", "UL39", "UL43", "UL47"),
    ),
    "ibdt": ("s3", "s4", "s5", "s6"),
    "hmr": ("u03", "u06", "u09"),
    "errand": ("P04", "P08", "P15", "P19", "P22", "P26", "P30", "P33", "P36", "P40"),
}
SCORED = Movement.FIXATION, Movement.SACCADE, Movement.PURSUIT
GAPS = Movement.BLINK, Movement.CLOSURE, Movement.LOSS

_CLASSES = ["gap" if movement in GAPS else movement.label for movement in Movement]


def detect(stage: EyeEventStage, gaze: GazeSample) -> list[EyeEvent]:
    return stage.step(gaze) + stage.finish()


def labels_of(events: Sequence[EyeEvent], gaze: GazeSample) -> Labels:
    """For each gaze sample, the `Movement` of the event that covers it."""
    index = np.searchsorted([event.stamp for event in events], gaze.stamps(), "right")
    return np.array([*(event.event for event in events), Movement.UNKNOWN], np.int8)[index]


def compare(stage: EyeEventStage, recordings: Iterable[LabelledGaze]) -> tuple[Labels, Labels]:
    """The true labels and the stage's, concatenated. Each recording is detected separately."""
    pairs = [(r.labels, labels_of(detect(stage, r.gaze), r.gaze)) for r in recordings]
    given, found = zip(*pairs, strict=True)
    return np.concatenate(given), np.concatenate(found)


def kappas(given: Labels, found: Labels) -> tuple[float, ...]:
    """Cohen's kappa of fixation, saccade and pursuit, each against the rest.

    Only samples whose true label is one of these three count. A class that neither side uses gives
    NaN.
    """
    counts = crosstab(given, found)
    return tuple(kappa(counts, movement) for movement in SCORED)


def crosstab(given: Labels, found: Labels) -> Floats:
    """The confusion matrix by `Movement`, with true labels as rows and detected ones as columns."""
    size = len(Movement)
    pairs = given.astype(np.intp) * size + found
    return np.bincount(pairs, minlength=size**2).reshape(size, size).astype(float)


def kappa(counts: Floats, movement: Movement) -> float:
    """One of `kappas`, from a `crosstab`."""
    scored = counts[list(SCORED)]
    total, given, found = scored.sum(), counts[movement].sum(), scored[:, movement].sum()
    chance = given * (total - found) + found * (total - given)
    differing = given + found - 2 * counts[movement, movement]
    return float(1 - total * differing / chance) if chance else np.nan


def wildness(event: EyeEvent, field: float) -> str | None:
    """Say why the event is physically implausible, or return None if it is plausible.

    `field` is the width of the tracker's field of view, in the event's unit.
    """
    duration = seconds(event.stamp - event.start)
    if duration <= 0:
        return "no duration"
    if event.event == Movement.BLINK and not 0.08 <= duration <= 0.42:
        return "blink outside 0.08 to 0.42 s"
    if event.event in GAPS:
        return None
    change = hypot(event.azimuth_change, event.elevation_change)
    extent = hypot(np.ptp(event.azimuth), np.ptp(event.elevation))
    if not (change <= 1.5 * field and extent <= 1.5 * field):
        return "longer than the field's diagonal"
    if event.event == Movement.SACCADE and duration > 0.3:
        return "saccade over 0.3 s"
    if event.event == Movement.FIXATION and extent > field / 2:
        return "fixation over half the field"
    return None


def blink_f1(given: Labels, found: Labels, counted: Sequence[Movement]) -> float:
    """The F1 score of blinks over all samples. Any of the `counted` events counts as a blink."""
    a, b = given == Movement.BLINK, np.isin(found, counted)
    return float(2 * np.sum(a & b) / (a.sum() + b.sum()))


def score_events(
    recordings: Sequence[LabelledGaze], found: Mapping[str, Sequence[Labels]]
) -> Findings:
    """Score a study's eye events. `found` maps each detector to its labels for every recording."""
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
