"""The sections on maneuvers."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gaze_dynamics.jobs.evaluate import figures
from gaze_dynamics.jobs.evaluate.figures import Line
from gaze_dynamics.jobs.evaluate.sections import (
    Section,
    Summary,
    Table,
    confusions,
    series_colour,
    sweep_line,
)
from gaze_dynamics.report.style import maneuver_colour

_RATES = {
    "maneuvers": "Maneuvers",
    "recall": "Recall",
    "recall_1s_early": "1 s early",
    "precision": "Precision",
    "false_alarms_per_hour": "False alarms an hour",
    "mean_lead_s": "Mean lead (s)",
}
_SCORES = {"recall": "Recall", "precision": "Precision", "f1": "F1"}
_FROM_SYNC = "Seconds from SyncF"
_MOST_PANELS = 24
_USUAL_COLOURS = 5  # with more labels, `maneuver_colour` would repeat one


def sections(summary: Summary) -> Iterator[Section]:
    parts: tuple[tuple[str, str, Callable[[str, Summary], Iterator[Section]]], ...] = (
        ("alarms", "Alarms in continuous driving", _alarms),
        ("scanpaths", "Scanpaths around SyncF", _scanpaths),
        ("descriptors", "The paper's model with each descriptor", _descriptors),
        ("fitness", "Fitness around SyncF", _fitness),
        ("sweep", "Length of the window", _sweep),
    )
    for name, title, draw in parts:
        lack = summary["lacks"].get(name)
        yield from [Section(title, lack)] if lack else draw(title, summary)


def _alarms(title: str, summary: Summary) -> Iterator[Section]:
    models = summary["alarms"]
    name, first = next(iter(models.items()))
    yield Section(
        title,
        f"Over {first['hours']:.2f} h. A maneuver is recalled by an alarm with its label in the "
        "5 s before SyncF, and its lead is that of the first such alarm. An alarm outside those "
        "5 s and the maneuver itself is false, so every maneuver must be annotated. An alarm that "
        "stays on counts again every 5 s.",
        [figures.lines({"": list(_warned(models))}, _FROM_SYNC, "Share alarmed by then")],
        [_rates("Model", models)],
    )
    tables = [_rates("Maneuver", first["labels"]), _rates("Driver", first["by_driver"])]
    yield Section("By maneuver and by driver", f"{name}.", tables=tables)
    if first["reliability"]["said"]:
        yield _reliability(name, first["reliability"])


def _reliability(name: str, bins: Summary) -> Section:
    drawn = [
        Line("Ideal", "grey", (0, 1), (0, 1), style=":"),
        Line(name, series_colour(0), bins["said"], bins["followed"], style="o-"),
    ]
    rows = [list(row) for row in zip(*bins.values(), strict=True)]
    return Section(
        "Reliability",
        "How often a maneuver followed within 5 s, against the probability that it was given. "
        "Neighbouring forecasts are nearly the same, so a bin with few of them says little.",
        [figures.lines({"": drawn}, "Probability given", "Share that followed")],
        [Table(["Forecasts", "Mean probability", "Share that followed"], rows)],
    )


def _warned(models: Summary) -> Iterator[Line]:
    for index, (name, model) in enumerate(models.items()):
        label = f"{name}: {model['false_alarms_per_hour']['value']:.0f} false/h"
        yield Line(label, series_colour(index), *model["alarmed_by"].values())


def _rates(heading: str, rows: Summary) -> Table:
    cells = [[name, *(row[key] for key in _RATES)] for name, row in rows.items()]
    return Table([heading, *_RATES.values()], cells)


def _scanpaths(title: str, summary: Summary) -> Iterator[Section]:
    panels = {
        f"{label} ({len(found['paths'])} of {found['maneuvers']})": found["paths"]
        for label, found in summary["scanpaths"]["labels"].items()
    }
    yield Section(
        title,
        "As figure 3 of Martin et al., in estimated zones. SyncF is the annotated moment of the "
        "maneuver: for a lane change, when the tyre meets the marking. Each row is one maneuver, "
        "named by its driver and picked evenly from all.",
        [figures.scanpaths(panels, summary["scanpaths"]["span_s"])],
    )


def _descriptors(title: str, summary: Summary) -> Iterator[Section]:
    found, before = summary["descriptors"], [s for s in summary["offsets_s"] if s <= 0]
    panels = {
        name: [
            Line(label, _colour(summary, label), before, c["value"], (c["low"], c["high"]))
            for label, c in each["recall"].items()
        ]
        for name, each in found.items()
    }
    yield Section(
        title,
        "As figure 6 of Martin et al.: how often the right behaviour fits best, in the window that "
        "ends at each time. The bands are the intervals.",
        [figures.lines(panels, _FROM_SYNC, "Recall")],
    )
    scores = {name: each["scores"] for name, each in found.items()}
    rows = [
        [name, label, own["cases"], *(own[key] for key in _SCORES)]
        for name, each in scores.items()
        for label, own in each["labels"].items()
    ]
    yield Section(
        "One second before SyncF",
        "With the windows of ordinary driving beside the maneuvers. Recall can be raised by more "
        "false alarms, which precision shows; it depends on how many such windows there are.",
        [confusions(scores)],
        [Table(["Descriptor", "Label", "Cases", *_SCORES.values()], rows)],
    )


def _fitness(title: str, summary: Summary) -> Iterator[Section]:
    def draw(groups: Sequence[tuple[str, Summary]]) -> str:
        panels = {
            f"{prefix}{label} ({found['maneuvers']})": list(_fitness_lines(summary, found))
            for prefix, group in groups
            for label, found in group.items()
        }
        return figures.lines(dict([*panels.items()][:_MOST_PANELS]), _FROM_SYNC, "Fitness")

    fitness = summary["fitness"]
    note = (
        "As figure 7 of Martin et al. Each panel is one kind of maneuver, with how many there are; "
        "each line is a behaviour model's mean fitness, with one standard deviation shaded."
    )
    yield Section(title, note, [draw([("", fitness["all"])])])
    if len(fitness["by_driver"]) > 1:
        drivers = [(f"{driver}: ", group) for driver, group in fitness["by_driver"].items()]
        note = f"Up to {_MOST_PANELS} panels; summary.json has every driver."
        yield Section("Fitness by driver", note, [draw(drivers)], folded=True)


def _fitness_lines(summary: Summary, found: Summary) -> Iterator[Line]:
    for label, model in found["models"].items():
        mean, deviation = np.array([model["mean"], model["deviation"]], float)
        band = (mean - deviation).tolist(), (mean + deviation).tolist()
        yield Line(label, _colour(summary, label), summary["offsets_s"], model["mean"], band)


def _sweep(title: str, summary: Summary) -> Iterator[Section]:
    panels = {
        heading: [
            sweep_line(name, index, {point["window_s"]: point[key] for point in points})
            for index, (name, points) in enumerate(summary["sweep"].items())
        ]
        for key, heading in _SCORES.items()
    }
    yield Section(
        title,
        "The paper's model one second before SyncF, refitted for each length and scored on the "
        "same moments, averaged over the maneuvers. Pick a length here and its score is no longer "
        "held out.",
        [figures.lines(panels, "Window (s)", "Score")],
    )


def _colour(summary: Summary, label: str) -> str:
    labels = summary["labels"]
    if len(labels) > _USUAL_COLOURS:
        return figures.distinct_colour(labels.index(label), len(labels))
    return maneuver_colour(label, labels.index(label))
