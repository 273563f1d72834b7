"""Print how well the face stage tells open eyes from shut ones, with default settings."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import cv2
import pandas as pd

from benchmarks.accuracy import run_parts
from benchmarks.accuracy.face import new_stage
from gaze_dynamics.core.records import EyeState, Frame, Tracking
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.io.media.video import VideoReader

SLACK_S = 0.1
# FairFace's crops end at the face's edge, and a face detector needs to see some way around it.
FAIRFACE_BORDER = 56
Span = tuple[float, float]


def closed_runs(clip: Path) -> list[Span]:
    """The times of the first and the last frame of each run of closed eyes."""
    stage = new_stage()
    with VideoReader(str(clip), lambda _: None) as frames:  # every clip drops frames
        faces = [face for frame in frames for face in stage.step(frame)]
    runs = (list(run) for eyes, run in groupby(faces, lambda f: f.eyes) if eyes is EyeState.CLOSED)
    start = faces[0].stamp
    return [(seconds(run[0].stamp - start), seconds(run[-1].stamp - start)) for run in runs]


def count_matches(runs: Sequence[Span], blinks: Sequence[Span]) -> int:
    """One to one, by any overlap. Both are in order of time, so the first free run is the best."""
    free = list(runs)
    for start, end in blinks:
        overlapping = [run for run in free if run[0] <= end + SLACK_S and run[1] >= start - SLACK_S]
        if overlapping:
            free.remove(overlapping[0])
    return len(runs) - len(free)


def zju_blinks(data: Path) -> None:
    labels, rows = pd.read_csv(data / "zju_blinks/labels.csv").sort_values("start_s"), []
    for clip in sorted((data / "zju_blinks/clips").glob("*.mp4")):
        blinks = labels.loc[labels["clip"] == clip.stem, ["start_s", "end_s"]].to_numpy().tolist()
        runs = closed_runs(clip)
        rows.append((clip.stem[-3:], len(blinks), len(runs), count_matches(runs, blinks)))
    views = pd.DataFrame(rows, columns=["view", "blinks", "runs", "matched"]).groupby("view").sum()
    blinks, runs, matched = views.sum()
    print(f"ZJU: F1 {2 * matched / (blinks + runs):.3f}; {matched} of {blinks} blinks, {runs} runs")
    print("  recall:", *(f"{v.Index} {v.matched / v.blinks:.3f}" for v in views.itertuples()))


def read_stills(labels: Path, folder: Path, border: int = 0) -> pd.DataFrame:
    """The labels, with what the stage says of each picture by itself."""
    table, stage, answers = pd.read_csv(labels), new_stage(), []
    for name in table.file:
        image = cv2.imread(str(folder / name))
        if image is None:
            raise SystemExit(f"{folder / name}: not a readable image")
        image = cv2.copyMakeBorder(image, *[border] * 4, cv2.BORDER_CONSTANT, value=(128,) * 3)
        face = stage.still(Frame(stamp=0, pixels=image))
        answers.append((face.eyes.label, face.tracking is Tracking.MESH))
    return table.join(pd.DataFrame(answers, columns=["eyes", "mesh"]))


def show(name: str, stills: pd.DataFrame) -> None:
    """Shares of all the pictures: one in which no face is found is unknown."""
    shares = (f"{eyes.label} {(stills.eyes == eyes.label).mean():.1%}" for eyes in EyeState)
    print(f"{name} ({len(stills)}, {stills.mesh.mean():.1%} with a mesh):", ", ".join(shares))


def infrared_cabin(data: Path) -> None:
    folder = data / "by_reference/infrared_cabin"
    stills = read_stills(folder.with_suffix(".csv"), folder)
    show("Infrared, open eyes", stills.query("shut == 0"))
    show("Infrared, shut eyes", stills.query("shut == 1"))


def road_drivers(data: Path) -> None:
    folder = data / "by_reference/road_drivers"
    stills = read_stills(folder.with_suffix(".csv"), folder)
    show("Road, no glasses", stills.query("glasses == 0"))
    show("Road, glare on glasses", stills.query("glasses == 1"))


def fairface(data: Path) -> None:
    folder = data / "fairface"
    stills = read_stills(folder / "fairface_label_val.csv", folder / "fair_face", FAIRFACE_BORDER)
    for column in ("race", "gender"):
        for group, members in stills.groupby(column):
            show(f"FairFace, {group}", members)
        closed = (stills.eyes == EyeState.CLOSED.label).groupby(stills[column]).mean()
        print(f"  read closed, widest gap by {column}: {100 * (closed.max() - closed.min()):.1f}")


def main() -> None:
    run_parts(__doc__, (zju_blinks, infrared_cabin, road_drivers, fairface))


if __name__ == "__main__":
    main()
