"""CPU time per frame against pupil-detectors, on the same grey frames in turn."""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy.pupil import new_stage
from benchmarks.scorers.pupil import read_stills
from benchmarks.speed.peer import peer_process
from gaze_dynamics.core.records import Frame
from gaze_dynamics.io.media.video import VideoReader

BLOCK = 50
Contender = Callable[[Sequence[Frame]], float]  # gives the CPU seconds that a block took


@contextmanager
def pupil_detectors(python: Path) -> Iterator[Contender]:
    with peer_process(python, "pupil_worker.py", "pupil-detectors", "2.0.2") as ask:
        yield lambda frames: float(ask(frames))


def timed(step: Callable[[Frame], object], frames: Sequence[Frame]) -> float:
    start = time.process_time()
    for frame in frames:
        step(frame)
    return time.process_time() - start


def grey(frame: Frame) -> Frame:
    if frame.pixels.ndim == 2:
        return frame
    return replace(frame, pixels=cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2GRAY))


def race(name: str, frames: Sequence[Frame], python: Path, video: bool) -> None:
    """In a video, both sides keep their history. pupil-detectors always does."""
    with pupil_detectors(python) as peer:
        contenders = {"pupil-detectors": peer}
        for method in ("network", "paper"):
            stage = new_stage(method)
            contenders[method] = partial(timed, stage.step if video else stage.still)
        blocks = [frames[start : start + BLOCK] for start in range(0, len(frames), BLOCK)]
        totals = np.sum([[run(block) for run in contenders.values()] for block in blocks], axis=0)
    figures = (
        f"{contender} {1e3 * spent / len(frames):.2f} ms ({totals[0] / spent:.1f}x)"
        for contender, spent in zip(contenders, totals, strict=True)
    )
    print(f"{name:10} {len(frames):5} frames  " + "  ".join(figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="an interpreter that has pupil-detectors==2.0.2")
    parser.add_argument("data", type=Path, help="a folder that holds ir_pupil and ibdt")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    stills = [grey(still.frame) for still in read_stills(arguments.data / "ir_pupil")]
    race("ir_pupil", stills, arguments.python, video=False)
    for path in sorted((arguments.data / "ibdt/eye_video").glob("*.avi")):
        with VideoReader(str(path), warnings.warn) as reader:
            race(path.stem, [grey(frame) for frame in reader], arguments.python, video=True)


if __name__ == "__main__":
    main()
