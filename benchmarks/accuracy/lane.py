"""Print the lane stage's accuracy and cost, at default settings, on the public sets under DATA."""

import argparse
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.scorers.lane import (
    CLIP_MARKINGS,
    CLIP_SHEAR,
    VARIANTS,
    Markings,
    follow,
    has_markings,
    known_share,
    read_hard_roads,
    read_road_clip,
    read_road_stills,
    rolled,
    score_crossing,
    touches,
)
from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.context.lane.stage import LaneStage
from gaze_dynamics.core.records import Frame, LaneState, Side
from gaze_dynamics.io.media.images import is_still, read_still
from gaze_dynamics.io.media.video import VideoReader


def timed(frames: Iterable[Frame]) -> tuple[list[LaneState], float]:
    """With the CPU seconds of all threads, spent in the stage alone."""
    stage, states, spent = LaneStage(LaneParameters()), [], 0.0
    for frame in frames:
        began = time.process_time()
        states += stage.step(frame)
        spent += time.process_time() - began
    return states, spent


def show_markings(clip: list[Frame], stills: dict[str, tuple[Frame, Markings]]) -> None:
    for name, variant in VARIANTS.items():
        states, spent = timed(map(variant.of, clip))
        right = np.mean([has_markings(state, variant.markings(CLIP_MARKINGS)) for state in states])
        missed = []
        for stem, (still, label) in stills.items():
            state = LaneStage(LaneParameters()).still(variant.of(still))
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


def show_hard_roads(folder: Path) -> None:
    """Also from later starts, because what is learned of the mount depends on the start."""
    for name, road in read_hard_roads(folder).items():
        with VideoReader(road.path) as video:
            frames = list(video)
        states = follow(frames)
        later = [follow(frames[len(frames) * quarter // 4 :]) for quarter in (1, 2)]
        print(
            f"{name:8}{'clear' if road.clear else '':6}lane in {known_share(states):4.0%},",
            f"crossings {[side.label for side in road.crossings]},",
            f"touches {[state.touching.label for state in touches(states)]};",
            f"from a quarter and half way in {[len(touches(run)) for run in later]}",
        )


def show_roll(folder: Path) -> None:
    """How far the offset moves in the second half of each clear clip, when it is turned by 5°."""
    for name, road in read_hard_roads(folder).items():
        if not road.clear:
            continue
        with VideoReader(road.path) as video:
            frames = list(video)
        level, *turned = (
            np.array([state.offset for state in follow(map(rolled(angle).of, frames))])
            for angle in (0, -5, 5)
        )
        moved = (np.abs(offsets - level)[len(frames) // 2 :] for offsets in turned)
        shifts = (f"{np.nanmedian(m):.2f} m" if np.isfinite(m).any() else "no lane" for m in moved)
        print(f"{name:8}rolled each way: the offset moves by", *shifts)


def show_cabins(data: Path) -> None:
    found = count = spent = 0.0
    for folder in ("night_drives", "yawdd_clips", "demo_clips"):
        for path in sorted(p for p in data.glob(f"{folder}/*") if p.suffix in (".mp4", ".avi")):
            with VideoReader(path) as video:
                states, cost_s = timed(video)
            spent += cost_s
            found += sum(state.touching != Side.UNKNOWN for state in states)
            count += len(states)
    if count:
        print(f"cabin video: a lane in {found:.0f} of {count:.0f} frames,", end=" ")
        print(f"{1000 * spent / count:.2f} ms a frame")


def show_portraits(data: Path) -> None:
    stage = LaneStage(LaneParameters())
    paths = [path for name in ("bioid", "pointing04") for path in data.glob(f"{name}/**/*")]
    states = [stage.still(Frame(stamp=0, pixels=read_still(p))) for p in paths if is_still(p)]
    found = sum(state.touching != Side.UNKNOWN for state in states)
    print(f"portraits: a lane in {found} of {len(states)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    clip = read_road_clip(data / "road")
    show_markings(clip, read_road_stills(data / "road"))
    show_crossings(clip)
    show_hard_roads(data / "hard_roads")
    show_roll(data / "hard_roads")
    show_cabins(data)
    show_portraits(data)


if __name__ == "__main__":
    main()
