"""Print the figures of the body stage. Arguments: DATA [--only NAME...]"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pandas as pd

from benchmarks.accuracy import run_parts
from benchmarks.accuracy.cabin import RESTING_S, Run
from gaze_dynamics import Monitor
from gaze_dynamics.core.records import (
    Body,
    DriverState,
    Frame,
    Posture,
    Readiness,
    TakeoverReadiness,
    Tracking,
)
from gaze_dynamics.core.records.body import HAND_AT_HEAD
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND, TICK, seconds
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.state import reasons

ONSET_S = 0.7  # of each call, which is not scored
LABEL_ERROR_S = 0.5
CABIN_CLIPS = "night_drives/*.mp4", "yawdd_clips/*.avi"
STILLS = "by_reference/infrared_cabin/*.jpg", "by_reference/road_drivers/*.jpg"
_NOISE = np.random.default_rng(0)
SPOILED: dict[str, Callable[[Pixels], Pixels]] = {
    "mirrored": lambda bgr: cv2.flip(bgr, 1),
    "half size": lambda bgr: cv2.resize(bgr, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    "upside down": lambda bgr: cv2.rotate(bgr, cv2.ROTATE_180),
    "grey": lambda bgr: cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY),
    "dim": lambda bgr: bgr // 4 + _NOISE.integers(0, 10, bgr.shape, np.uint8),
}


class Call(NamedTuple):
    ready: float  # share of the call after its onset
    ready_without: float  # the same without the body stage
    named_after_s: float
    ticks_changed: int  # before and after the call, by the body stage


def score_call(run: Run, start: float, end: float) -> Call:
    def ready(records: dict[type, list]) -> pd.Series:
        ticks = (r for r in records[TakeoverReadiness] if not r.stamp % TICK)
        return pd.Series({run.time(r): r.readiness is Readiness.READY for r in ticks})

    ours, without = ready(run.records), ready(run.replay(with_body=False))
    outside = (ours.index < start - LABEL_ERROR_S) | (ours.index > end + LABEL_ERROR_S)
    named = (s for s in run.records[DriverState] if reasons.HAND_AT_HEAD in s.reasons)
    return Call(
        float(ours.loc[start + ONSET_S : end].mean()),
        float(without.loc[start + ONSET_S : end].mean()),
        min(map(run.time, named), default=np.inf) - start,
        int((ours != without)[outside].sum()),
    )


def hand_times(run: Run) -> list[float]:
    return [run.time(body) for body in run.records[Body] if body.hand in HAND_AT_HEAD]


def first_alert(run: Run, records: dict[type, list]) -> float:
    return min((run.time(s) for s in records[DriverState] if s.alert), default=np.inf)


def postures(run: Run) -> list[Posture]:
    return [posture for posture, _ in groupby(body.posture for body in run.records[Body])]


def _acted(data: Path) -> Iterator[tuple[Path, str, float, float]]:
    for clip in pd.read_csv(data / "by_reference/acted_cabin.csv").itertuples():
        yield data / "by_reference/acted_cabin" / clip.file, clip.event, clip.start_s, clip.end_s


def _files(data: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(data.glob(pattern))]


def acted(data: Path) -> None:
    for path, event, start, end in _acted(data):
        run = Run(path, RESTING_S)
        print(f"{path.name}, {event}: {len(hand_times(run))} answers with a hand", flush=True)
        if event == "phone":
            print(f"  {score_call(run, start, end)}")
        if event == "duck":
            ours, without = (first_alert(run, r) - start for r in (run.records, run.replay(False)))
            seen = ", ".join(posture.label for posture in postures(run))
            print(f"  {seen}; alert after {ours:.1f} s, and {without:.1f} s without the stage")


def no_hands(data: Path) -> None:
    for path in _files(data, (*CABIN_CLIPS, "demo_clips/*.mp4")):
        run = Run(path)
        times = [round(t, 1) for t in hand_times(run)]
        print(f"{path.name}: {len(run.records[Body])} answers; a hand at {times}", flush=True)


def spoiled_calls(data: Path) -> None:
    for path, event, start, end in _acted(data):
        for name, spoil in SPOILED.items() if event == "phone" else ():
            monitor = Monitor({"drive_side": "right" if name == "mirrored" else "left"})
            with VideoReader(str(path)) as reader:
                zones = [monitor.process(spoil(f.pixels), seconds(f.stamp)).zone for f in reader]
            hands = pd.Series({seconds(z.stamp): z.hand in HAND_AT_HEAD for z in zones})
            during = hands.loc[start + ONSET_S : end].mean()
            outside = hands.sum() - hands.loc[start - LABEL_ERROR_S : end + LABEL_ERROR_S].sum()
            print(f"{path.name}, {name}: {during:.0%} of the call; {outside} frames outside it")


def stills(data: Path) -> None:
    """Each still is a drive of its own, long enough for every place to be searched."""
    config = Config()
    specs = [spec for spec in build_graph(config) if spec.kind in ("face", "body")]
    faces, bodies = build_stages(specs, config).values()
    start = 10**5 * SECOND
    for pattern in STILLS:
        found, with_hand = 0, []
        for path in _files(data, [pattern]):
            pixels, answers = cv2.imread(str(path)), []
            face = faces.still(Frame(stamp=0, pixels=pixels))
            start -= 10 * SECOND  # the jump back clears the stage
            for face.stamp in range(start, start + SECOND, SECOND // 4):
                bodies.step(Frame(stamp=face.stamp, pixels=pixels))
                answers += bodies.step(face)
            found += face.tracking != Tracking.UNKNOWN
            with_hand += [path.name] * any(body.hand in HAND_AT_HEAD for body in answers)
        print(f"{pattern}: {found} faces; a hand in {with_hand}", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, (acted, no_hands, spoiled_calls, stills))
