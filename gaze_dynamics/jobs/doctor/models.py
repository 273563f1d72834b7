"""Checks the files that the settings name, by building each stage as its node would."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.io.messages.camera_info import read_camera_info
from gaze_dynamics.io.models.calibration import read_calibration
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, skipped, warning
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.rig import outdated_files

_FIX = "correct that file, or the setting that names it"


def check_models(config: Config, has_weights: bool) -> tuple[dict[NodeSpec, Stage], list[Finding]]:
    """Return the stages that could be built, and the findings."""
    stages, findings, errors = {}, [], []
    for spec in build_graph(config):
        if spec.kind in ("face", "body") and not has_weights:  # building it would download them
            why = f"it needs the weights, so no {spec.kind} is looked for"
            findings.append(skipped(spec.name, why))
            continue
        try:
            stages[spec] = build_stage(spec, config)
        except InputError as error:
            errors.append(str(error))
    # Several stages read the same calibration and layout.
    findings += [fault("models", error, _FIX) for error in dict.fromkeys(errors)]
    if not errors:
        findings += [ok("models", f"{len(stages)} stages load"), *_check_front(config)]
    return stages, [*findings, *_check_lenses(config)]


def _check_lenses(config: Config) -> Iterator[Finding]:
    for name, video in config.videos.items():
        try:
            path = video.camera_info
            if path and not read_camera_info(path, video.topic).intrinsics():
                text = f"{path}: holds no focal length, and is not used"
                yield warning(f"camera {name}", text, "calibrate it with ROS's camera_calibration")
        except InputError as error:
            yield fault(f"camera {name}", str(error), _FIX)


def _check_front(config: Config) -> Iterator[Finding]:
    path = config.calibration
    for note in outdated_files(config):
        yield warning("Front", note, "`gaze-dynamics calibrate` renews all of a car's files")
    if config.mounts:
        yield ok("Front", f"given by the mount of {', '.join(config.mounts)}")
    elif path and path.exists() and read_calibration(path).confirmed:
        yield ok("Front", f"confirmed in {path}")
    else:
        yield warning(
            "Front",
            "provisional, so the driver is not ready until `vehicle/state` shows manual driving",
            "run `gaze-dynamics calibrate`, or give a camera's `mount`",
        )
    if path and config.zone_classifier.adapt:
        try:
            TemporaryFile(dir=next(filter(Path.exists, path.absolute().parents))).close()
        except OSError as error:
            text = f"{path}: {error.strerror}, so what is learned on the road is lost at each start"
            yield warning("Front", text, "move `calibration` to a folder that this user can write")
