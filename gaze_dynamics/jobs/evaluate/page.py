"""The evaluation's report.html: one file that needs no network and runs no script."""

from pathlib import Path

from gaze_dynamics.jobs.evaluate.events import report as events
from gaze_dynamics.jobs.evaluate.maneuver import report as maneuver
from gaze_dynamics.jobs.evaluate.sections import Summary
from gaze_dynamics.jobs.evaluate.task import report as task
from gaze_dynamics.jobs.evaluate.zones import report as zones
from gaze_dynamics.report.templates import templates

_KINDS = {
    "zones": ("Gaze zones", zones.sections),
    "maneuver": ("Maneuvers", maneuver.sections),
    "events": ("Eye events", events.sections),
    "task": ("Secondary tasks", task.sections),
}


def render_evaluation(summary: Summary) -> str:
    subject, sections = _KINDS[summary["kind"]]
    template = templates(Path(__file__).parent).get_template("evaluation.html")
    return template.render(summary=summary, subject=subject, sections=sections(summary))
