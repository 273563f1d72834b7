"""The building blocks of the evaluation's page, and the sections that all kinds share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gaze_dynamics.jobs.evaluate import figures
from gaze_dynamics.jobs.evaluate.figures import Line

Summary = Mapping[str, Any]
_SERIES_COLOURS = ("#22a06b", "#3b82f6", "#f08c1c", "#8b3fd9", "#e0479e", "#14b8c4", "#a08a6c")


class Table(NamedTuple):
    """A cell is text, a count, a number, None, or an estimate with its interval."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass
class Section:
    title: str
    note: str
    images: Sequence[str] = ()
    tables: Sequence[Table] = ()
    folded: bool = False


def series_colour(index: int) -> str:
    return _SERIES_COLOURS[index % len(_SERIES_COLOURS)]


def label_table(scores: Summary, *extra: str) -> Table:
    names = ("cases", "recall", "precision", "f1", *extra)
    rows = [[label, *(each[name] for name in names)] for label, each in scores["labels"].items()]
    return Table(["Label", *map(str.capitalize, names)], rows)


def comparison(heading: str, scores: Mapping[str, Summary]) -> Table:
    rows = [[name, s["cases"], s["accuracy"], s["balanced_accuracy"]] for name, s in scores.items()]
    return Table([heading, "Cases", "Accuracy", "Balanced accuracy"], rows)


def by_driver(scores: Summary) -> Section:
    note = "A driver's balanced accuracy is over the labels that they have."
    return Section("By driver", note, tables=[comparison("Driver", scores["by_driver"])])


def confusions(scores: Mapping[str, Summary]) -> str:
    return figures.confusions({name: each["confusion"] for name, each in scores.items()})


def sweep_line(label: str, index: int, points: Mapping[float, Summary]) -> Line:
    """A line with its confidence band, from the estimate at each window length."""
    value, low, high = ([p[key] for p in points.values()] for key in ("value", "low", "high"))
    return Line(label, series_colour(index), list(points), value, (low, high), "o-")
