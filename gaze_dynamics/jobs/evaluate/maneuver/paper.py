"""The figures of Martin et al., and a sweep of the window length, which they leave open."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

import numpy as np

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.core.timing import SLOWEST
from gaze_dynamics.dynamics.forecast.drives import Drive, latest_at
from gaze_dynamics.dynamics.forecast.features import feature_name
from gaze_dynamics.dynamics.training import Descriptor, fitness_features
from gaze_dynamics.jobs.evaluate.findings import Lacking, Rows
from gaze_dynamics.jobs.evaluate.maneuver.behaviours import (
    JUDGED_AT_S,
    Fitted,
    Judged,
    fitness_around,
    held_out_behaviours,
    judged,
    recall_curves,
)
from gaze_dynamics.jobs.evaluate.maneuver.windows import Sample, Sampling, Trial
from gaze_dynamics.jobs.evaluate.scores import Estimate, classification, estimate
from gaze_dynamics.jobs.studies.nine_zones import NINE_ZONES

Models = Mapping[str, Mapping[str, Fitted]]  # by descriptor, then by the driver left out

SPAN_S = 10
MOST_PATHS = 24  # the most scanpaths drawn for one kind of maneuver
_RATE = 30


def fit_descriptors(samples: Sequence[Sample], labels: Sequence[str], nine_zones: bool) -> Models:
    """Fit the model of Martin et al. (2018) for each descriptor, with each driver held out.

    With `nine_zones`, the features cover only the paper's nine gaze zones.
    """

    def names(descriptor: Descriptor) -> Sequence[str]:
        if not nine_zones:
            return fitness_features(descriptor)
        return [feature_name(part, [zone]) for part in descriptor.split("+") for zone in NINE_ZONES]

    return {
        each: held_out_behaviours(samples, labels, names(each)) for each in get_args(Descriptor)
    }


def descriptor_figures(
    samples: Sequence[Sample], models: Models, sampling: Sampling
) -> dict[str, Any]:
    """For each descriptor, return the recall at each time offset and the overall scores."""
    labels, offsets = sampling.labels, sampling.offsets_s
    return {
        descriptor: {
            "recall": recall_curves(samples, held_out, labels, offsets),
            "scores": classification(
                ((j.driver, j.truth, j.answer) for j in judged(samples, held_out, offsets)), labels
            ),
        }
        for descriptor, held_out in models.items()
    }


def window_table(samples: Sequence[Sample], models: Models, sampling: Sampling) -> Rows:
    """Return a row for each descriptor and judged window, with its true and its given label."""
    rows = (
        (descriptor, *row)
        for descriptor, held_out in models.items()
        for row in judged(samples, held_out, sampling.offsets_s)
    )
    return Rows(("descriptor", *Judged._fields), rows)


def fitness_figures(samples: Sequence[Sample], models: Mapping[str, Fitted]) -> dict[str, Any]:
    if not any(sample.events for sample in samples):
        raise Lacking("The study has no maneuver of the model's labels.")
    own = {d: fitness_around([s for s in samples if s.driver == d], models) for d in models}
    by_driver = {driver: found for driver, found in own.items() if found}
    return {"all": fitness_around(samples, models), "by_driver": by_driver}


def can_sweep(trials: Sequence[Trial], sampling: Sampling, length_s: float) -> bool:
    """Whether at least two drivers have lane keeping that lasts `length_s`."""
    longer = replace(sampling, keeping_s=max(length_s, sampling.keeping_s))
    return len({trial.drive.driver for trial in trials if len(longer.keeping_ends(trial))}) > 1


def sweep(
    trials: Sequence[Trial], sampling: Sampling, lengths_s: Sequence[float], nine_zones: bool
) -> dict[str, list[dict[str, Any]]]:
    """For each descriptor, the scores at each window length, all taken at the same moments."""
    if len(lengths_s) < 2:
        raise Lacking(
            "A sweep takes two lengths of window, and lane keeping that lasts as long as each; "
            "label longer stretches, or choose lengths with `--window`."
        )
    found: dict[str, list[dict[str, Any]]] = {}
    offsets, keeping_s = np.array([JUDGED_AT_S]), max(*lengths_s, sampling.keeping_s)
    for length_s in lengths_s:
        windower = sampling.windower.model_copy(update={"window_s": length_s})
        each = replace(sampling, windower=windower, offsets_s=offsets, keeping_s=keeping_s)
        samples = list(map(each.sample, trials))
        for descriptor, models in fit_descriptors(samples, each.labels, nine_zones).items():
            scores = _over_maneuvers(list(judged(samples, models, offsets)), each.labels)
            found.setdefault(descriptor, []).append({"window_s": length_s} | scores)
    return found


def _over_maneuvers(rows: Sequence[Judged], labels: Sequence[str]) -> dict[str, Estimate]:
    """Recall, precision and F1, each averaged over the maneuvers."""
    drivers = sorted({row.driver for row in rows})
    counts = np.zeros((len(drivers), 3, len(labels) - 1))  # hits, true and answered
    for row in rows:
        true, answered = (np.equal(labels[1:], label) for label in (row.truth, row.answer))
        counts[drivers.index(row.driver)] += [true & answered, true, answered]

    def mean(hits: Floats, cases: Floats) -> float:
        return float(np.mean(hits / cases))

    return {
        "recall": estimate(counts, lambda n: mean(n[0], n[1])),
        "precision": estimate(counts, lambda n: mean(n[0], n[2])),
        "f1": estimate(counts, lambda n: mean(2 * n[0], n[1] + n[2])),
    }


def scanpaths(drives: Sequence[Drive], labels: Sequence[str]) -> dict[str, Any]:
    """Scanpaths around SyncF, as in figure 3 of Martin et al.

    They are sampled evenly from each kind of maneuver, regardless of any model's answer.
    """
    found = {}
    for label in labels[1:]:
        cases = [(d, e.moment) for d in drives for e in d.events if e.label == label]
        cases.sort(key=lambda case: case[0].driver)
        picked = np.linspace(0, len(cases) - 1, min(len(cases), MOST_PATHS)).round().astype(int)
        if cases:
            found[label] = {"maneuvers": len(cases), "paths": [_path(*cases[i]) for i in picked]}
    return {"span_s": SPAN_S, "labels": found}


def _path(drive: Drive, moment: float) -> dict[str, Any]:
    offsets = np.arange(-SPAN_S * _RATE, SPAN_S * _RATE + 1) / _RATE
    stamps = ((moment + offsets[1:]) * SECOND).round().astype(np.int64)
    rows = latest_at(drive.stamps, stamps)
    age = stamps - drive.stamps[rows]
    zones = np.where((age >= 0) & (age <= SLOWEST), drive.zones[rows], Zone.UNKNOWN)
    edges = [0, *(np.flatnonzero(zones[1:] != zones[:-1]) + 1), len(zones)]
    times = offsets.round(3).tolist()
    runs = [(times[a], times[b], Zone(int(zones[a])).label) for a, b in pairwise(edges)]
    return {"driver": drive.driver, "runs": runs}
