"""Checks that the sensors send what their stages need: live pictures, a face, signals, a road."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import cast

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.freeze import FreezeDetector
from gaze_dynamics.core.lens import LensCalibration
from gaze_dynamics.core.records import Face, Frame, Intrinsics, Tracking
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.io.messages.camera_info import model_on, read_camera_info
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, skipped, warning
from gaze_dynamics.jobs.doctor.observation import Observation
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.pipeline.topics import Topic, image_topic, intrinsics_topic

_FIX = "watch the road while `doctor` runs; if you did, correct `mount` or run `calibrate`"

_ON_A_PROBLEM = {
    # Only a warning: a rare CAN frame may not come in a few seconds.
    "vehicle": (warning, "with the ignition on, check that `dbc` and `vehicle` suit this car"),
    "surroundings": (fault, "give the sensor's true mount, and clear its view"),
}


def check_mount(camera: str, faces: Sequence[Face], config: Config) -> Iterator[Finding]:
    """Check that this camera's faces are classified as looking ahead, as the driver should be.

    Each camera gets its own stages, since a shared selector would pass on only the camera it
    prefers.
    """
    spec = next(spec for spec in build_graph(config) if spec.kind == "perspective_selector")
    selector, classifier = build_stage(spec, config), build_zone_classifier(config)
    for face in faces:
        for placed in selector.step(face):
            classifier.step(cast(Face, placed))
    subject, problems = f"camera {camera}", classifier.problems()
    yield from (fault(subject, text.removeprefix(f"{subject}: "), _FIX) for text in problems)
    if classifier.front.check.fits:
        yield ok(subject, "Front agrees with the usual gaze")
    elif camera in config.mounts and not problems:
        yield skipped(subject, "mount not checked: no driver was seen watching the road")


def sampled_frames(seen: Observation | None) -> list[Frame]:
    return [record for record in seen.records if isinstance(record, Frame)] if seen else []


def describe(seen: Observation) -> str:
    if not (frames := sampled_frames(seen)):
        return f"{seen.rate_hz:.1f} Hz"
    height, width, *colours = frames[-1].pixels.shape
    return f"{width}x{height} {'colour' if colours else 'grey'} at {seen.rate_hz:.1f} Hz"


def check_content(
    config: Config, stages: Mapping[NodeSpec, Stage], heard: Mapping[Topic, Observation]
) -> Iterator[Finding]:
    """Check that the stages can use what the sensors sent, by stepping them with `heard`."""
    faces = {spec.camera: stage for spec, stage in stages.items() if spec.kind == "face"}
    for name in config.videos:
        if frames := sampled_frames(heard.get(image_topic(config, name))):
            subject, stage = f"camera {name}", faces.get(name)
            if lens := _lens_of(name, config, heard):
                findings = list(_check_lens(subject, lens, frames[-1], name in config.mounts))
                yield from findings
                if stage and not findings:
                    stage.step(lens)
            yield from _check_pictures(subject, frames, config, stage)
    for spec, stage in stages.items():
        inputs = [heard[topic] for topic in spec.inputs if topic in heard]
        if spec.kind in _ON_A_PROBLEM and any(seen.topic.sensor for seen in inputs):
            for seen in sorted(inputs, key=lambda seen: seen.topic.sensor):  # transforms first
                for record in seen.records:
                    stage.step(record)
            problems, (report, fix) = stage.problems(), _ON_A_PROBLEM[spec.kind]
            yield from (report(spec.name, text, fix) for text in problems)
            if not problems:
                yield ok(spec.name, "its stage can use the data that arrived")


def _lens_of(name: str, config: Config, heard: Mapping[Topic, Observation]) -> Intrinsics | None:
    video, image = config.videos[name], image_topic(config, name)
    lens = None
    if video.camera_info:
        with suppress(InputError):  # `check_models` has already reported this
            lens = read_camera_info(video.camera_info, video.topic).intrinsics()
    elif (seen := heard.get(intrinsics_topic(image))) and seen.records:
        lens = cast(Intrinsics, seen.records[-1])
    return lens and model_on(image.name, lens)


def _check_lens(subject: str, lens: Intrinsics, frame: Frame, mounted: bool) -> Iterator[Finding]:
    calibration = LensCalibration(mounted)
    calibration.take(lens)
    try:
        calibration.of(frame.pixels)
    except InputError as error:
        yield fault(subject, str(error), "correct or remove its `camera_info`")
    if calibration.problem:
        yield warning(
            subject, calibration.problem, "give a calibration that suits it as `camera_info`"
        )


def _check_pictures(
    subject: str, frames: list[Frame], config: Config, face_stage: Stage | None
) -> Iterator[Finding]:
    freeze = FreezeDetector(config.face.frozen_after_s)
    if [freeze.is_frozen(frame.pixels, frame.stamp) for frame in frames][-1]:
        fix = "uncover it and light the scene, or restart the camera and its driver"
        yield fault(subject, "the picture is frozen or blank", fix)
    if face_stage is None:
        return
    faces = [face for frame in frames for face in face_stage.step(frame) if isinstance(face, Face)]
    for problem in face_stage.problems():
        text = problem.removeprefix(f"{subject}: ")
        yield warning(subject, text, "`gaze-dynamics calibrate` measures the whole mount")
    found = sum(face.tracking != Tracking.UNKNOWN for face in faces)
    text = f"a driver's face is in {found} of {len(frames)} sampled frames"
    if 2 * found > len(frames):
        yield ok(subject, text)
        with suppress(InputError):  # `check_models` has already reported this
            yield from check_mount(faces[0].camera, faces, config)
    else:  # only a warning, as the seat may be empty
        fix = "sit in the seat, aim the camera at your face, and check its `seat_region`"
        yield warning(subject, text, fix)
