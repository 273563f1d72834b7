"""The glance measures of a recording's annotated tasks."""

from bisect import bisect_right
from collections.abc import Iterator

from gaze_dynamics.core.records import GazeZone, Glance, Zone
from gaze_dynamics.core.records.eyes import NO_TASK
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.dynamics.windower.stage import Windower
from gaze_dynamics.io.study import StudyRecording
from gaze_dynamics.jobs.evaluate.task.glance_tests import GradedSpan
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.jobs.studies.labels import Labelled
from gaze_dynamics.jobs.studies.zones import estimated_zones
from gaze_dynamics.report.panels.glances import TaskGlances


def graded_spans(item: Labelled) -> Iterator[GradedSpan]:
    """None for a recording without zones."""
    recording, tasks = item.recording, [span for span in item.spans if span.label != NO_TASK]
    glances = _glances(recording) if tasks else []
    for span in tasks if glances else ():
        task = TaskGlances(span.label, span.start, span.end)
        first = bisect_right(glances, span.start, key=lambda glance: glance.stamp)
        last = bisect_right(glances, span.end, key=lambda glance: glance.stamp)
        for glance in glances[first : last + 1]:
            task.add(glance.zone, glance.stamp - nanoseconds(glance.duration), glance.stamp)
        yield GradedSpan(recording.name, recording.driver, task.summary())


def _glances(recording: StudyRecording) -> list[Glance]:
    windower = Windower(settings_of(recording).windower)
    rows = estimated_zones(recording)[["stamp", "zone"]].tolist()
    records = (r for stamp, z in rows for r in windower.step(GazeZone(stamp=stamp, zone=Zone(z))))
    glances = [record for record in records if isinstance(record, Glance)]
    return glances + [record for record in windower.finish() if isinstance(record, Glance)]
