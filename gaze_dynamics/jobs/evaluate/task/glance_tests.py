"""The NHTSA visual-manual test over a study: each task, across its drivers."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gaze_dynamics.core.records import GazeZone, Glance, Zone
from gaze_dynamics.core.records.eyes import NO_TASK
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.dynamics.windower.measures import FAIL, PASS, UNKNOWN
from gaze_dynamics.dynamics.windower.stage import Windower
from gaze_dynamics.io.study import StudyRecording
from gaze_dynamics.jobs.evaluate.findings import Lacking, Rows, Time
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.jobs.studies.labels import Labelled
from gaze_dynamics.jobs.studies.zones import estimated_zones
from gaze_dynamics.report.panels.glances import TaskGlances

MUST_PASS, OF_DRIVERS = 21, 24
_CRITERIA = ("mean", "long_glances", "total")
_MEASURES = ("count", "mean_s", "longest_s", "over_2s", "total_s")


class GradedSpan(NamedTuple):
    recording: str
    driver: str
    found: Mapping[str, Any]  # `TaskGlances.summary`


def nhtsa_by_task(spans: Sequence[GradedSpan]) -> dict[str, Any]:
    """Each task's verdict. Only a driver's first attempt counts, as the guidelines test one."""
    if not spans:
        raise Lacking(
            "This takes gaze zones, from a cabin camera or a zone log, in a recording with an "
            "annotated task; the study has none."
        )
    firsts: dict[str, dict[str, Mapping[str, str]]] = defaultdict(dict)
    for _, driver, found in spans:
        firsts[found["task"]].setdefault(driver, found["nhtsa"])
    return {task: _accepted(list(tests.values())) for task, tests in firsts.items()}


def span_table(spans: Sequence[GradedSpan]) -> Rows:
    """Return a row for each labelled task: its glances off the road, and NHTSA's verdicts."""
    columns = ["recording", "driver", "task", "start", "end", "unknown_share"]
    columns += [f"off_road_{name}" for name in _MEASURES] + [*_CRITERIA, "verdict"]
    rows = (
        (
            recording,
            driver,
            found["task"],
            *(Time(nanoseconds(found[edge])) for edge in ("start", "end")),
            found["unknown_share"],
            *(found["off_road"][name] for name in _MEASURES),
            *found["nhtsa"].values(),
        )
        for recording, driver, found in spans
    )
    return Rows(columns, rows)


def _accepted(tests: Sequence[Mapping[str, str]]) -> dict[str, Any]:
    counts = {name: Counter(test[name] for test in tests) for name in _CRITERIA}

    def enough(*verdicts: str) -> bool:
        fewest = min(sum(each[verdict] for verdict in verdicts) for each in counts.values())
        return fewest * OF_DRIVERS >= MUST_PASS * len(tests)

    return {
        "drivers": len(tests),
        "criteria": {name: {v: n[v] for v in (PASS, FAIL, UNKNOWN)} for name, n in counts.items()},
        "verdict": PASS if enough(PASS) else UNKNOWN if enough(PASS, UNKNOWN) else FAIL,
    }


def graded_spans(item: Labelled) -> Iterator[GradedSpan]:
    """Yield the glance measures of each annotated task; nothing if the recording has no zones."""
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
