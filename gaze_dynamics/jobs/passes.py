"""Runs the graph in two passes, for a recording from which Front must first be estimated.

Front is the direction of the driver's gaze when they watch the road ahead.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, cast

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.records import Face, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.io.models.calibration import write_calibration
from gaze_dynamics.io.results.spool import Spool
from gaze_dynamics.jobs.results.writer import CALIBRATION_FILE, Results
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import downstream
from gaze_dynamics.pipeline.offline import Stages, run_once
from gaze_dynamics.pipeline.router import Fed, Sink
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE, build_zone_classifier
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.zones.usual_look import estimate_front

_NO_LANDMARKS = Face(stamp=0).landmarks


def warn_of_problems(stages: Iterable[Stage], warn: Warn) -> None:
    for stage in stages:
        for problem in stage.problems():
            warn(problem)


def run_twice(
    records: Iterable[Fed],
    stages: Stages,
    config: Config,
    results: Results,
    bag: Sink,
    viewers: Sequence[Sink],
    bar: Callable[..., Any],
) -> None:
    """Track the whole recording, take Front from it, then run the stages that need Front."""
    later = {spec: stages[spec] for spec in downstream(list(stages), [DRIVER_FACE])}
    first = {spec: stage for spec, stage in stages.items() if spec not in later}
    wanted = {topic.name for spec in later for topic in spec.inputs}
    made_later = {topic.name for spec in later for topic in spec.outputs}

    def park(topic: Topic, record: Record) -> None:
        results(topic, record)
        bag(topic, record)
        if viewers and isinstance(record, Face) and not record.selected:
            spool.add((topic, record))
        elif topic.name in wanted:
            light = replace(record, landmarks=_NO_LANDMARKS) if isinstance(record, Face) else record
            spool.add((topic, light))

    def resume(topic: Topic, record: Record) -> None:
        if topic.name in made_later:
            results(topic, record)
            bag(topic, record)

    with Spool[Fed](results.folder.path) as spool:
        run_once(records, first, park)
        front = estimate_front(cast(Face, face) for topic, face in spool if topic == DRIVER_FACE)
        if front:
            write_calibration(results.folder.claim(CALIBRATION_FILE), front)
        else:
            results.warn("the driver was not seen for long enough to estimate Front")
        later |= {s: build_zone_classifier(config, front) for s in later if GAZE_ZONE in s.outputs}
        with bar(spool, desc="zones") as parked:
            run_once(parked, later, resume, *viewers)
