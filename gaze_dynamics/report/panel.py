"""The base class of the report's panels. Each panel is one file in `panels/`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from gaze_dynamics.core.records import Record
from gaze_dynamics.core.records.base import Choice
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.report.timeline import Timeline

MAX_ROWS = 50  # of any list on the page
Figure = tuple[str, object]  # a label and its value


class Panel:
    """Summarises some types of record, for summary.json and one part of report.html.

    Its memory use must not grow with the recording. Its Jinja `template` can use the panel as
    `panel`, the whole `summary`, the shared `timeline`, and the macros of page.html. `timed` is
    false for stills, which have no time axis.
    """

    template: ClassVar[str]

    def __init__(self, timeline: Timeline, config: Config, timed: bool) -> None:
        self.timeline, self.config, self.timed = timeline, config, timed
        self.takes: dict[type[Record], Callable[[Any], None]] = {}
        self.start()

    def start(self) -> None:
        """Initialise the panel, and map each record type that it reads to a method in `takes`."""

    def summary(self) -> dict[str, Any]:
        """The panel's entries in summary.json. Called once, after the last record."""
        return {}

    def figures(self, summary: Mapping[str, Any]) -> Iterable[Figure]:
        """The panel's headline figures, for the top of the page."""
        return ()


def shares_of(amounts: Mapping[Any, int], choices: type[Choice]) -> dict[str, float]:
    """Each choice's share of the total, by its label; empty if there is nothing."""
    total = sum(amounts.values())
    return {c.label: round(amounts.get(c, 0) / total, 4) for c in choices} if total else {}
