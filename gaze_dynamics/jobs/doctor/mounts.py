"""Whether a driver who watches the road is seen to do so."""

from collections.abc import Iterator, Sequence
from typing import cast

from gaze_dynamics.core.records import Face
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, skipped
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier

_FIX = "watch the road while `doctor` runs; if you did, correct `mount` or run `calibrate`"


def check_mount(camera: str, faces: Sequence[Face], config: Config) -> Iterator[Finding]:
    """Each camera has stages of its own, or only the one that the selector prefers is judged."""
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
        yield skipped(subject, "its mount, as no driver was seen watching the road")
