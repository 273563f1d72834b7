"""The result of an evaluation: its figures, its tables, and why any figure is missing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gaze_dynamics.core.errors import InputError

Protocol = Literal["default", "paper"]
UNKNOWN = "unknown"  # what a model answers when it cannot; always scored as wrong
PREDICTIONS, MANEUVERS, WINDOWS, GLANCE_TESTS = TABLE_FILES = (
    "predictions.csv",
    "maneuver_leads.csv",
    "windows.csv",
    "glance_tests.csv",
)


class Lacking(InputError):
    """The study lacks the data for a figure.

    The message is a sentence that says what is missing.
    """


class Time(int):
    """Marks a table cell as a stamp, in nanoseconds on the recording's clock."""


class Rows(NamedTuple):
    """A table. Cells are text, numbers or `Time`; `rows` is read once."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


@dataclass
class Findings:
    """What an evaluation found: its figures, its tables, and why any figure is missing."""

    figures: dict[str, Any] = field(default_factory=dict)  # the numbers behind the report
    lacks: dict[str, str] = field(default_factory=dict)  # the reason for each missing figure
    tables: dict[str, Rows] = field(default_factory=dict)  # by file name

    def attempt(self, name: str, make: Callable[..., Any], *arguments: Any) -> None:
        """Store `make(*arguments)` as the figure `name`, or the reason if it raises `Lacking`."""
        try:
            self.figures[name] = make(*arguments)
        except Lacking as reason:
            self.lacks[name] = str(reason)


def require_drivers(drivers: Collection[str]) -> None:
    if len(set(drivers)) < 2:
        raise Lacking(
            "Leaving a driver out takes labels from two drivers or more, and the study has one; "
            "`--model shipped` or `--model FILE` scores a model as it is."
        )
