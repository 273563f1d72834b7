"""The ways through the graph: once, twice when Front must be estimated, or still by still."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Face, Frame, Intrinsics, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.io.calibration_file import write_calibration
from gaze_dynamics.io.spool import Spool
from gaze_dynamics.jobs.inputs.sources import Fed
from gaze_dynamics.jobs.outputs.results import CALIBRATION_FILE, Results
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import (
    DRIVER_FACE,
    GAZE_ZONE,
    NodeSpec,
    Topic,
    downstream,
    face_topic,
)
from gaze_dynamics.pipeline.offline import OfflineRunner, Sink
from gaze_dynamics.pipeline.stages import build_stages, front_is_given
from gaze_dynamics.zones.classifier import ZoneClassifier
from gaze_dynamics.zones.habit import estimate_front

if TYPE_CHECKING:
    from gaze_dynamics.context.lane.stage import LaneStage
    from gaze_dynamics.vision.face_stage import FaceStage
    from gaze_dynamics.vision.pupil.stage import PupilStage

Stages = Mapping[NodeSpec, Stage]
_NO_LANDMARKS = Face(stamp=0).landmarks


def run_once(records: Iterable[Fed], stages: Stages, *sinks: Sink) -> None:
    def sink(topic: Topic, record: Record) -> None:
        for each in sinks:
            each(topic, record)

    runner = OfflineRunner(stages, sink)
    for topic, record in records:
        runner.push(topic, record)
    runner.finish()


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
        later |= build_stages([s for s in later if s.kind == "zone_classifier"], config, front)
        with bar(spool, desc="zones") as parked:
            run_once(parked, later, resume, *viewers)


def run_lone_stills(records: Iterable[Fed], stages: Stages, results: Results) -> None:
    """Pictures of the road or of an eye, of which only their first stage can say anything."""
    spec, stage = next(iter(stages.items()))
    finder = cast("LaneStage | PupilStage", stage)
    for topic, record in records:
        if isinstance(record, Frame):
            results(topic, record)
            output = spec.outputs[0]
            try:
                found: Record = finder.still(record)
            except InputError as error:
                results.warn(f"{record.frame_id}: {error}")
                found = output.record(stamp=record.stamp)
            results(output, found)
        elif topic in spec.inputs:
            stage.step(record)


def run_stills(records: Iterable[Fed], stages: Stages, config: Config, results: Results) -> None:
    """Each picture by itself: no stage may remember the one before."""
    by_kind = {spec.kind: stage for spec, stage in stages.items()}
    tracker = cast("FaceStage", by_kind["face"])
    classifier = cast(ZoneClassifier, by_kind["zone_classifier"])
    if not front_is_given(config):
        results.warn("no zones: stills need a camera mount or a calibration to know Front")
    for topic, record in records:
        if not isinstance(record, Frame):
            tracker.step(cast(Intrinsics, record))
            continue
        results(topic, record)
        face = tracker.still(record)
        results(face_topic(face.camera), face)
        for in_cabin in deepcopy(by_kind["perspective_selector"]).step(face):
            results(DRIVER_FACE, in_cabin)
            if front_is_given(config):
                results(GAZE_ZONE, classifier.classify(cast(Face, in_cabin)))
