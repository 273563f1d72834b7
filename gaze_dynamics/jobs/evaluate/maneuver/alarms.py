"""Scores alarms in continuous driving, which Martin et al. do not measure."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.core.timing import SLOWEST
from gaze_dynamics.dynamics.forecast.alarms import (
    FIRST_SCORED_S,
    HORIZON_S,
    Forecast,
    Tally,
    alarming,
    tally,
)
from gaze_dynamics.dynamics.forecast.reliability import reliability
from gaze_dynamics.jobs.evaluate.findings import Rows
from gaze_dynamics.jobs.evaluate.scores import number, rate, ratio

_OFFSETS_S = np.linspace(-HORIZON_S, 0, 51).round(1).tolist()


class Driven(NamedTuple):
    """One model's forecast of one drive."""

    recording: str
    driver: str
    forecast: Forecast
    threshold: Floats | float  # one for each time step, or a single value


def alarm_figures(drives: Sequence[Driven], labels: Sequence[str]) -> dict[str, Any]:
    """Recall, precision, false alarms and lead time: pooled, by maneuver and by driver."""
    drivers = sorted({drive.driver for drive in drives})
    by_label = {label: dict.fromkeys(drivers, Tally()) for label in labels[1:]}
    by_driver = dict.fromkeys(drivers, Tally())
    for drive in drives:
        by_driver[drive.driver] += tally([drive.forecast], labels, drive.threshold)
        for label, counts in _each_label(drive, labels):
            by_label[label][drive.driver] += counts
    pooled = sum(by_driver.values(), Tally())
    return _rates([*by_driver.values()]) | {
        "hours": round(pooled.hours, 3),
        "labels": {label: _rates([*own.values()]) for label, own in by_label.items()},
        "by_driver": {driver: _rates([own]) for driver, own in by_driver.items()},
        "thresholds": {drive.driver: number(float(np.median(drive.threshold))) for drive in drives},
        "reliability": reliability([drive.forecast for drive in drives], labels),
        "alarmed_by": {
            "offsets_s": _OFFSETS_S,
            "share": [number(pooled.recall(-offset)) for offset in _OFFSETS_S],
        },
    }


def forecast_share(drives: Sequence[Driven]) -> float:
    """The share of the time for which the model gave a forecast."""
    answered = whole = 0.0
    for times, scores, _ in (drive.forecast for drive in drives):
        steps = np.diff(times)
        answered += steps[(steps <= seconds(SLOWEST)) & np.isfinite(scores[1:, -1])].sum()
        whole += steps.sum()
    return answered / whole


def forecast_table(drives: Sequence[Driven], labels: Sequence[str]) -> Rows:
    """One row for each forecast. `truth` is the maneuver for which an alarm would be correct."""

    def rows() -> Iterator[Sequence[Any]]:
        for recording, driver, (times, scores, events), threshold in drives:
            truth = np.zeros(len(times), int)
            for event in (event for event in events if event.label in labels):
                coming = (times >= event.moment - HORIZON_S) & (times <= event.end)
                truth[coming] = labels.index(event.label)
            limits = np.broadcast_to(threshold, len(times))
            columns = times, truth, alarming(scores, threshold), limits, scores
            for t, true, alarm, limit, own in zip(*(c.tolist() for c in columns), strict=True):
                yield recording, driver, t, labels[true], labels[alarm], limit, *own[1:]

    scores = (f"score_{label}" for label in labels[1:])
    return Rows(("recording", "driver", "t", "truth", "answer", "threshold", *scores), rows())


def lead_table(models: Mapping[str, Sequence[Driven]], labels: Sequence[str]) -> Rows:
    """One row for each maneuver and model, with the alarm's lead time; empty if it was missed."""

    def rows() -> Iterator[Sequence[Any]]:
        for name, drive in ((name, d) for name, drives in models.items() for d in drives):
            for label, counts in _each_label(drive, labels):
                moments = [e.moment for e in drive.forecast.events if e.label == label]
                scored = [moment for moment in moments if moment >= FIRST_SCORED_S]
                for moment, lead in zip(scored, counts.leads, strict=True):
                    yield name, drive.recording, drive.driver, label, moment, lead

    return Rows(("model", "recording", "driver", "label", "t", "lead_s"), rows())


def _each_label(drive: Driven, labels: Sequence[str]) -> Iterator[tuple[str, Tally]]:
    raised = alarming(drive.forecast.scores, drive.threshold)
    for column, label in enumerate(labels[1:], 1):
        alone = drive.forecast._replace(scores=1.0 * (raised[:, None] == [0, column]))
        yield label, tally([alone], (labels[0], label), 1)


def _rates(by_driver: Sequence[Tally]) -> dict[str, Any]:
    leads = [np.array(own.leads) for own in by_driver]
    maneuvers, caught = [len(own) for own in leads], [np.sum(own >= 0) for own in leads]
    true, false = np.array([(own.true_alarms, own.false_alarms) for own in by_driver]).T
    return {
        "maneuvers": sum(maneuvers),
        "recall": ratio(caught, maneuvers),
        "recall_1s_early": ratio([np.sum(own >= 1) for own in leads], maneuvers),
        "precision": ratio(true, true + false),
        "false_alarms_per_hour": rate(false, [own.hours for own in by_driver]),
        "mean_lead_s": ratio([np.nansum(own) for own in leads], caught, HORIZON_S),
    }
