"""report.html: one file that needs no network and runs no script."""

from collections.abc import Mapping, Sequence
from typing import Any

from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.report import charts, gaze_charts
from gaze_dynamics.report.scanpath import RECENT_S
from gaze_dynamics.report.style import (
    MOVEMENT_COLOURS,
    STATE_COLOURS,
    ZONE_COLOURS,
    maneuver_colour,
    task_colour,
)
from gaze_dynamics.report.tally import MAX_DRAWN_ALARMS, Tally
from gaze_dynamics.report.templates import templates

REPORT_FILE = "report.html"
Mark = tuple[int, str]  # the stamp and label of a maneuver that is known to have happened


def render_page(summary: Mapping[str, Any], tally: Tally, marks: Sequence[Mark]) -> str:
    environment = templates()
    timeline = tally.timeline
    environment.filters.update(
        clock=charts.clock_time,
        seconds=seconds,
        x=lambda position: charts.x_of(timeline, position),
    )
    return environment.get_template("page.html").render(
        summary=summary,
        timeline=timeline,
        width=charts.WIDTH,
        forecast_height=charts.FORECAST_HEIGHT,
        lanes=charts.lanes(timeline),
        curves=charts.curves(timeline),
        ticks=charts.ticks(timeline),
        tracks={
            name: track
            for name, track in tally.states.tracks.items()
            if timeline.has_zones or track.held.keys() - {"unknown", "none"}
        },
        movement_lanes=charts.movement_lanes(timeline),
        trace_height=gaze_charts.TRACE_HEIGHT,
        overview=gaze_charts.overview(timeline),
        close_up=gaze_charts.close_up(tally.events.close_up),
        scatter=gaze_charts.scatter(tally.events.saccades),
        scatter_radius=gaze_charts.SCATTER_RADIUS,
        movement_colours={movement.label: colour for movement, colour in MOVEMENT_COLOURS.items()},
        task_runs=tally.tasks.track.runs,
        task_colours={
            label: task_colour(label, index) for index, label in enumerate(tally.tasks.track.labels)
        },
        alerts=tally.states.alerts,
        state_colours=STATE_COLOURS,
        alarms=tally.alarms,
        drawn_alarms=MAX_DRAWN_ALARMS,
        recent_s=RECENT_S,
        marks=[(at, label) for stamp, label in marks if (at := timeline.find(stamp)) is not None],
        zone_colours={zone.label: colour for zone, colour in ZONE_COLOURS.items()},
        label_colours={
            label: maneuver_colour(label, index) for index, label in enumerate(timeline.labels)
        },
    )
