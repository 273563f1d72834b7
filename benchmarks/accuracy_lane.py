"""Print the lane stage's accuracy and cost, with default settings, on the public sets under DATA."""

import argparse
import time
from itertools import islice
from pathlib import Path

import numpy as np

from gaze_dynamics.context.lane import LaneStage
from gaze_dynamics.context.lane_parameters import LaneParameters
from gaze_dynamics.core.records import Frame, Marking, Side
from gaze_dynamics.evaluation.lane import (
    VARIANTS,
    Shear,
    follow,
    has_markings,
    score_crossing,
    touches,
)
from gaze_dynamics.io.stills import read_still
from gaze_dynamics.io.video import VideoReader

DASHED_SOLID = Marking.DASHED, Marking.SOLID
# Model-labelled, by looking at each. The other eleven are solid on the left, dashed on the right.
DASHED_SOLID_STILLS = {"solidWhiteCurve", "solidWhiteRight", "straight_lines2"}
# Where the clip's markings meet, and the height at which its lane is 3.6 m wide.
CLIP_SHEAR = Shear(horizon=305.0, camera_height_m=1.22)


def show_markings(clip: list[Frame], stills: dict[str, Frame]) -> None:
    for name, variant in VARIANTS.items():
        stage, states, spent = LaneStage(LaneParameters()), [], 0.0
        for frame in map(variant.of, clip):
            began = time.process_time()
            states += stage.step(frame)
            spent += time.process_time() - began
        right = np.mean([has_markings(state, variant.markings(DASHED_SOLID)) for state in states])
        missed = []
        for stem, still in stills.items():
            label = DASHED_SOLID if stem in DASHED_SOLID_STILLS else DASHED_SOLID[::-1]
            state = stage.still(variant.of(still))
            if not has_markings(state, variant.markings(label)):
                missed.append(f"{stem} ({state.left_marking.label}, {state.right_marking.label})")
        print(
            f"{name:28} clip {right:6.1%}, touches {len(touches(states))},",
            f"{1000 * spent / len(clip):.2f} ms a frame;",
            f"stills {len(stills) - len(missed)}/{len(stills)}",
            *missed,
        )


def show_crossings(clip: list[Frame]) -> None:
    for speed in (0.3, 0.6, 1.0, 1.5, 2.0, -0.3, -0.6, -1.0, -1.5, -2.0):
        for start_s in (1.0, 2.5):
            crossing = score_crossing(clip, CLIP_SHEAR, speed, start_s)
            last = crossing.last
            print(
                f"warped {speed:+.1f} m/s from {start_s} s:",
                f"touches {[side.label for side in crossing.sides]},",
                f"error {crossing.error_s:+.3f} s, lane in {crossing.known:.0%};",
                f"ends {last.left_marking.label}, {last.right_marking.label}",
            )


def show_cabins(data: Path) -> None:
    found = count = spent = 0.0
    for folder in ("night_drives", "yawdd_clips", "demo_clips"):
        for path in sorted(p for p in data.glob(f"{folder}/*") if p.suffix in (".mp4", ".avi")):
            with VideoReader(path) as video:
                frames = list(islice(video, 150))
            began = time.process_time()
            states = follow(frames)
            spent += time.process_time() - began
            found += sum(state.touching != Side.UNKNOWN for state in states)
            count += len(states)
    if count:
        print(f"cabin video: a lane in {found:.0f} of {count:.0f} frames,", end=" ")
        print(f"{1000 * spent / count:.2f} ms a frame")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    with VideoReader(data / "road/solidWhiteRight.mp4") as video:
        clip = list(video)
    paths = sorted(data.glob("road/frames_*/*.jpg"))
    show_markings(clip, {path.stem: Frame(stamp=0, pixels=read_still(path)) for path in paths})
    show_crossings(clip)
    show_cabins(data)


if __name__ == "__main__":
    main()
