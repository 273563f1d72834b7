"""The behaviour models of Martin et al. (section IV-C), with one driver left out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import Forecast
from gaze_dynamics.dynamics.forecast.behaviours import Behaviours
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive
from gaze_dynamics.dynamics.forecast.features import Features
from gaze_dynamics.jobs.evaluate.findings import UNKNOWN, Lacking, require_drivers
from gaze_dynamics.jobs.evaluate.maneuver.windows import Sample, windows_at
from gaze_dynamics.jobs.evaluate.scores import number, ratio

JUDGED_AT_S = -1.0  # the paper's main result is for one second before the maneuver


class Fitted(NamedTuple):
    """The maneuver model of Martin et al. (2018), with the features that it was fitted on."""

    labels: Sequence[str]
    features: Features
    behaviours: Behaviours

    def distances(self, flat: Floats) -> Floats:
        return self.behaviours.squared_distances(self.features(flat))

    def answers(self, flat: Floats) -> NDArray[np.str_]:
        """The best-fitting label of each window, or `UNKNOWN`.

        It compares distances, because far from every behaviour all fitness values round to 0.
        """
        distances = self.distances(flat)
        best = np.where(np.isnan(distances).any(axis=-1), -1, distances.argmin(axis=-1))
        return np.array([*self.labels, UNKNOWN])[best]

    def forecast(self, drive: WindowedDrive) -> Forecast:
        """Scores of 1 for the best fit, and 0 for the others."""
        answers = self.answers(windows_at(drive, drive.times).flat)[:, None]
        scores = np.where(answers == UNKNOWN, np.nan, answers == np.array(self.labels))
        return Forecast(drive.times, scores, drive.events)


class Judged(NamedTuple):
    recording: str
    driver: str
    t: float  # the window's end
    truth: str
    answer: str


def held_out_behaviours(
    samples: Sequence[Sample], labels: Sequence[str], names: Sequence[str]
) -> dict[str, Fitted]:
    """For each driver, the models fitted to the others."""
    drivers = sorted({sample.driver for sample in samples})
    require_drivers(drivers)
    features, fitted = Features(names), {}
    for driver in drivers:
        others = [sample for sample in samples if sample.driver != driver]
        examples = []
        for label in labels:
            flat = np.concatenate([_examples(sample, label, labels[0]) for sample in others])
            examples.append(features(flat[~np.isnan(flat).any(axis=1)]))
            if not len(examples[-1]):
                raise Lacking(
                    f"Without {driver}, no window is left to learn `{label}` from; "
                    "two drivers or more must show every label, each in known zones."
                )
        fitted[driver] = Fitted(labels, features, Behaviours.fit(examples))
    return fitted


def judged(
    samples: Sequence[Sample], models: Mapping[str, Fitted], offsets: Floats
) -> Iterator[Judged]:
    """Classify each maneuver's window at `JUDGED_AT_S`, and each window of ordinary driving."""
    column = np.abs(offsets - JUDGED_AT_S).argmin()
    for sample in samples:
        model = models[sample.driver]
        ends = [*(event.moment + JUDGED_AT_S for event in sample.events), *sample.keeping_ends]
        truths = [e.label for e in sample.events] + [model.labels[0]] * len(sample.keeping_ends)
        flat = np.concatenate([sample.around.flat[:, column], sample.keeping.flat])
        recorded = np.concatenate([sample.around.recorded[:, column], sample.keeping.recorded])
        answers = model.answers(flat).tolist()
        for row in np.flatnonzero(recorded).tolist():
            yield Judged(sample.recording, sample.driver, ends[row], truths[row], answers[row])


def recall_curves(
    samples: Sequence[Sample], models: Mapping[str, Fitted], labels: Sequence[str], offsets: Floats
) -> dict[str, dict[str, list[float | None]]]:
    """Each maneuver's recall at each offset up to SyncF, the annotated moment of the maneuver."""
    before, drivers = offsets <= 0, list(models)
    hits, cases = np.zeros((2, len(labels), before.sum(), len(drivers)))
    for sample in samples:
        answers = models[sample.driver].answers(sample.around.flat[:, before])
        for event, own, recorded in zip(
            sample.events, answers, sample.around.recorded, strict=True
        ):
            where = labels.index(event.label), slice(None), drivers.index(sample.driver)
            hits[where] += own == event.label
            cases[where] += recorded[before]
    curves = {}
    for label, own_hits, own_cases in list(zip(labels, hits, cases, strict=True))[1:]:
        points = list(map(ratio, own_hits, own_cases))
        curves[label] = {key: [point[key] for point in points] for key in points[0]}
    return curves


def fitness_around(samples: Sequence[Sample], models: Mapping[str, Fitted]) -> dict[str, Any]:
    """For each kind of maneuver, each model's mean fitness and its deviation, at each offset."""
    fitness: dict[str, list[Floats]] = {}
    for sample in samples:
        model = models[sample.driver]
        for event, flat in zip(sample.events, sample.around.flat, strict=True):
            fitness.setdefault(event.label, []).append(
                model.behaviours.fitness(model.features(flat))
            )
    labels = next(iter(models.values())).labels
    found = {}
    for label in (label for label in labels if label in fitness):
        values = np.ma.masked_invalid(fitness[label])
        mean, deviation = values.mean(axis=0).filled(np.nan), values.std(axis=0).filled(np.nan)
        found[label] = {
            "maneuvers": len(values),
            "models": {
                name: {"mean": list(map(number, means)), "deviation": list(map(number, deviations))}
                for name, means, deviations in zip(labels, mean.T, deviation.T, strict=True)
            },
        }
    return found


def _examples(sample: Sample, label: str, keeping: str) -> Floats:
    if label == keeping:
        return sample.taught_keeping
    return sample.taught.compress([event.label == label for event in sample.events], axis=0)
