"""CPU time per frame against MediaPipe FaceMesh and Holistic, on the same frames in turn."""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.speed.peer import peer_process
from gaze_dynamics import Monitor
from gaze_dynamics.core.records import Face, Frame, Record, Tracking
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.models.face import load_face_weights
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.pipeline.offline import OfflineRunner
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.topics import Topic, image_topic
from gaze_dynamics.vision.face.finder import FaceFinder
from gaze_dynamics.vision.face.tracker import DriverTracker

BLOCK = 100
# Takes a block of frames; gives the CPU seconds that it took, and how many had a face.
Contender = Callable[[Sequence[Frame]], tuple[float, int]]


@contextmanager
def mediapipe(python: Path, solution: str) -> Iterator[Contender]:
    with peer_process(python, "mediapipe_worker.py", "mediapipe", "0.10.21", solution) as ask:

        def run(frames: Sequence[Frame]) -> tuple[float, int]:
            spent, found = ask(frames).split()
            return float(spent), int(found)

        yield run


def timed(step: Callable[[Frame], bool], frames: Sequence[Frame]) -> tuple[float, int]:
    start = time.process_time()
    found = sum(map(step, frames))
    return time.process_time() - start, found


def to_pose(config: Config, shape: Sequence[int]) -> Contender:
    """Landmarks, irises and pose, with the detector's periodic look at the other seats."""
    cv2.setNumThreads(1)  # as the commands and nodes do, and the peer
    finder = FaceFinder(load_face_weights(), config.face)
    tracker = DriverTracker(finder, config.face, shape, config.drive_side, None)
    return partial(timed, lambda frame: tracker.track(frame.pixels, frame.stamp) is not None)


def to_forecast(config: Config, without: str = "") -> Contender:
    """Every stage of the default graph, but for the one named."""
    faces: list[Record] = []

    def sink(topic: Topic, record: Record) -> None:
        if topic is DRIVER_FACE:
            faces.append(record)

    specs = [spec for spec in build_graph(config) if spec.kind != without]
    runner = OfflineRunner(build_stages(specs, config), sink)
    images = image_topic(config, "cabin")

    def step(frame: Frame) -> bool:
        faces.clear()
        runner.push(images, frame)
        return any(isinstance(f, Face) and f.tracking is not Tracking.UNKNOWN for f in faces)

    return partial(timed, step)


def through_monitor(config: Config) -> Contender:
    """The same graph behind the Python interface."""
    monitor = Monitor(config)

    def step(frame: Frame) -> bool:
        now = monitor.process(frame.pixels, seconds(frame.stamp))
        return now.face.tracking is not Tracking.UNKNOWN

    return partial(timed, step)


def race(clip: Path, python: Path) -> None:
    config = Config()
    with (
        mediapipe(python, "FaceMesh") as mesh,
        mediapipe(python, "Holistic") as holistic,
        VideoReader(str(clip), warnings.warn) as reader,
    ):
        frames = iter(reader)
        warm_up = list(islice(frames, 10))
        height, width = shape = warm_up[0].pixels.shape[:2]
        contenders = {
            "FaceMesh": mesh,
            "Holistic": holistic,
            "to pose": to_pose(config, shape),
            "without body": to_forecast(config, "body"),
            "to forecast": to_forecast(config),
            "Monitor": through_monitor(config),
        }
        for contender in contenders.values():
            contender(warm_up)
        count, totals = 0, np.zeros((len(contenders), 2))
        while block := list(islice(frames, BLOCK)):
            count += len(block)
            totals += [contender(block) for contender in contenders.values()]
    print(f"{clip.name}, {width}x{height}, {count} frames; leads over FaceMesh and Holistic")
    for name, (spent, found) in zip(contenders, totals, strict=True):
        leads = "  ".join(f"{peer / spent:5.2f}x" for peer in totals[:2, 0])
        speed = f"{1e3 * spent / count:5.2f} ms  {leads}"
        print(f"  {name:12} {speed}  face in {found / count:.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="an interpreter that has mediapipe==0.10.21")
    parser.add_argument("clips", type=Path, nargs="+", metavar="clip", help="a colour face video")
    arguments = parser.parse_args()
    for clip in arguments.clips:
        race(clip, arguments.python)


if __name__ == "__main__":
    main()
