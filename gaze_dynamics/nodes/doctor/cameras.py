"""Checks the cameras that our camera node would open."""

import errno
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.media.video import is_live
from gaze_dynamics.jobs.doctor.content import describe, sampled_frames
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, warning
from gaze_dynamics.jobs.doctor.observation import Observation, check_rate
from gaze_dynamics.nodes.camera.capture import Capture
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.topics import Topic, image_topic

_POLL_S = 0.05
_NO_CAMERA = "this device gives no video. Many cameras have a second for metadata: take the first"
_DEVICE_FIXES = {
    errno.ENOENT: "plug it in and correct `source`. Names in /dev/v4l/by-id outlast a restart",
    errno.EACCES: "run `sudo usermod -aG video $USER` and log in again",
    errno.EPERM: "let this container or service use the device",
    errno.EBUSY: "stop the program that `fuser -v DEVICE` names, or read its `topic` instead",
    errno.ENOSPC: "the USB bus is full: use another port, `input_format: mjpeg` or a smaller size",
    errno.ENODEV: _NO_CAMERA,
    errno.ENOTTY: _NO_CAMERA,
}
_MODES = "set `video_size`, `frame_rate_hz` and `input_format` from `v4l2-ctl --list-formats-ext`"


class _Watch:
    def __init__(self, config: Config, name: str) -> None:
        self.seen = Observation(image_topic(config, name))
        # Played once, a short file would read as a camera that has died.
        video = config.videos[name].model_copy(update={"loop": True})
        self.capture = Capture(video, time.time_ns, self._take)

    def _take(self) -> None:
        if frame := self.capture.take():
            self.seen.add(frame, time.time_ns())


def check_cameras(
    config: Config, names: Sequence[str], duration_s: float, patience_s: float
) -> tuple[dict[Topic, Observation], list[Finding]]:
    """Watch the named cameras, and return what each one delivered and the findings.

    They are opened together, as in real use: cameras that work alone may not fit on one USB bus.
    """
    watches, findings = {}, []
    for name in names:
        if config.videos[name].source:
            try:
                watches[name] = _Watch(config, name)
            except InputError as error:
                findings.append(fault(f"camera {name}", str(error), "correct its `source`"))
    with ExitStack() as stack:
        for watch in watches.values():
            watch.capture.start()
            stack.callback(watch.capture.stop)
        _wait(list(watches.values()), duration_s, patience_s)
        ended = time.time_ns()
        problems = {name: watch.capture.problem for name, watch in watches.items()}
    for name, watch in watches.items():
        findings += _judge(name, watch, problems[name], config, ended)
    return {watch.seen.topic: watch.seen for watch in watches.values()}, findings


def fix_for(source: str, problem: str) -> str:
    """Suggest a fix, chosen by the operating system's error text at the end of `problem`."""
    if "://" in source:
        return "check the address, the password and the network; `ffplay` must be able to play it"
    known = (fix for number, fix in _DEVICE_FIXES.items() if problem.endswith(os.strerror(number)))
    return next(known, f"check its cable, and {_MODES}")


def _wait(watches: Sequence[_Watch], duration_s: float, patience_s: float) -> None:
    deadline = time.monotonic() + patience_s
    while time.monotonic() < deadline and not all(
        watch.seen.count or watch.capture.problem for watch in watches
    ):
        time.sleep(_POLL_S)
    if any(watch.seen.count for watch in watches):
        time.sleep(duration_s)


def _judge(name: str, watch: _Watch, problem: str, config: Config, ended: int) -> Iterator[Finding]:
    subject, video, capture = f"camera {name}", config.videos[name], watch.capture
    frames = sampled_frames(watch.seen)
    if problem or not frames:
        problem = problem or f"{capture.name}: gives no frames"
        yield fault(subject, problem, fix_for(str(video.source), problem))
        return
    yield ok(subject, f"{capture.name} gives {describe(watch.seen)}")
    yield from check_rate(subject, watch.seen, config, ended)
    if is_live(str(video.source)) and capture.openings > 1:
        yield warning(subject, "it failed, and was opened again", fix_for(str(video.source), ""))
    height, width = frames[-1].pixels.shape[:2]
    if video.video_size not in (None, f"{width}x{height}"):
        yield warning(subject, f"not the {video.video_size} that was asked for", _MODES)
