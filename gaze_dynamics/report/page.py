"""Builds a recording's summary and report.html, a single file with no network use or scripts."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gaze_dynamics.core.records import Record
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.report import charts
from gaze_dynamics.report.panel import MAX_ROWS
from gaze_dynamics.report.panels import PANELS
from gaze_dynamics.report.style import MOVEMENT_COLOURS, STATE_COLOURS, ZONE_COLOURS
from gaze_dynamics.report.templates import templates
from gaze_dynamics.report.timeline import Timeline

REPORT_FILE = "report.html"
Mark = tuple[int, str]  # the stamp and label of a maneuver that is known to have happened


class Report:
    """Passes each record to the panels that read it. `timed` is false for stills."""

    def __init__(self, timed: bool = True, config: Config | None = None) -> None:
        config = config or Config()
        self.timeline = Timeline()
        self.panels = {kind: kind(self.timeline, config, timed) for kind in PANELS}
        self._takers: dict[type[Record], list[Callable[[Any], None]]] = defaultdict(list)
        for panel in self.panels.values():
            if not panel.takes:
                raise TypeError(f"{type(panel).__name__}.start puts no record type in `takes`")
            for record, take in panel.takes.items():
                self._takers[record].append(take)
        self.records = frozenset(self._takers)  # the types that it shows

    def add(self, record: Record) -> None:
        for take in self._takers.get(type(record), ()):
            take(record)

    def summary(self) -> dict[str, Any]:
        """Return every panel's figures. Call it once, after the last record."""
        summary: dict[str, Any] = {"duration_s": seconds(self.timeline.length)}
        for panel in self.panels.values():
            summary |= panel.summary()
        return summary

    def render(self, summary: Mapping[str, Any], marks: Sequence[Mark] = ()) -> str:
        """Return the page's HTML. `summary` is this report's summary plus the run's facts."""
        environment, timeline = templates(), self.timeline
        environment.filters.update(
            clock=charts.clock_time,
            seconds=seconds,
            x=lambda position: charts.x_of(timeline, position),
        )
        return environment.get_template("page.html").render(
            summary=summary,
            panels=self.panels.values(),
            template_of=lambda panel: environment.from_string(panel.template),
            timeline=timeline,
            width=charts.WIDTH,
            ticks=charts.ticks(timeline),
            max_rows=MAX_ROWS,
            marks=[(at, label) for t, label in marks if (at := timeline.find(t)) is not None],
            zone_colours={zone.label: colour for zone, colour in ZONE_COLOURS.items()},
            movement_colours={kind.label: colour for kind, colour in MOVEMENT_COLOURS.items()},
            state_colours=STATE_COLOURS,
        )
