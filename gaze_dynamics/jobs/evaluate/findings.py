"""What an evaluation hands back."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gaze_dynamics.core.errors import InputError

Protocol = Literal["default", "paper"]
UNKNOWN = "unknown"  # the answer of a model that gives none; always a miss
PREDICTIONS, MANEUVERS, WINDOWS, GLANCE_TESTS = TABLE_FILES = (
    "predictions.csv",
    "maneuver_leads.csv",
    "windows.csv",
    "glance_tests.csv",
)


class Lacking(InputError):
    """The study cannot support a figure. The message is a sentence that says what it lacks."""


class Time(int):
    """A cell that is a stamp on the recording's clock."""


class Rows(NamedTuple):
    """A table. Cells are text, numbers or `Time`; `rows` is read once."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


@dataclass
class Findings:
    figures: dict[str, Any] = field(default_factory=dict)  # the numbers behind the report
    lacks: dict[str, str] = field(default_factory=dict)  # why a figure is not among them
    tables: dict[str, Rows] = field(default_factory=dict)  # by file name

    def attempt(self, name: str, make: Callable[..., Any], *arguments: Any) -> None:
        """Keep a figure, or the reason why there is none."""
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
