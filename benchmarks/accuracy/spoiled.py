"""Print the driver's state on real clips, spoiled in every way of spoiling.py, by default settings.

A false `ready` is one that is given once the eyes have been shut for longer than `blink_s` and one
tick. The sleep is found if `asleep` is given while they are shut. A sleep alert is any alert of
sleep's level. Each clip's mount is fitted once, to its clean frames.
"""

import argparse
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from math import radians
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.synthetic.spoiling import WAYS
from benchmarks.synthetic.spoiling_held_out import HELD_OUT
from benchmarks.synthetic.spoiling_tools import Scene, Way
from gaze_dynamics.core.geometry import direction
from gaze_dynamics.core.mount import LearnedMount, Mount
from gaze_dynamics.core.records import DriverState, Face, Frame, Readiness, TakeoverReadiness
from gaze_dynamics.core.records.base import Floats, Record
from gaze_dynamics.core.stamps import TICK, nanoseconds, seconds
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.pipeline.offline import run_once
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.topics import image_topic
from gaze_dynamics.state import reasons
from gaze_dynamics.vision.selector.view import head_rotation
from gaze_dynamics.zones.usual_look import estimate_front

INCLUIT, YAWDD = "demo_clips/incluit_video2.mp4", "yawdd_clips/31-FemaleGlasses-Yawning.avi"
AWAKE = "night_drives/P1042791_720.mp4", "night_drives/P1043123_720.mp4", YAWDD
# The frames with shut eyes are model-labelled.
INCLUIT_SHUT, YAWDD_SHUT = range(88, 177), range(200, 285)
TO_AND_FRO_S = 8
NEAR_FRONT = radians(8)
SLEEP_LEVEL = 2
GRACE = nanoseconds(Config().driver_state.blink_s) + TICK
CLEAN = {"clean": Way(lambda pixels, _: pixels)}


@dataclass
class Clip:
    name: str
    frames: list[Frame]
    eyes: Floats  # for each frame, where the clean picture has them
    config: Config  # the defaults, with the fitted mount
    shut: range = range(0)


Score = Callable[[Clip, Way], dict[str, float]]


def play(frames: Iterable[Frame], config: Config, *left_out: str) -> list[Record]:
    specs = [spec for spec in build_graph(config) if spec.kind not in left_out]
    topic, records = image_topic(config, "cabin"), []

    def keep(_: object, record: Record) -> None:
        if isinstance(record, Face | DriverState | TakeoverReadiness):
            records.append(record)

    run_once(((topic, frame) for frame in frames), build_stages(specs, config), keep)
    return records


def fit_mount(faces: Sequence[Face]) -> Mount:
    """As `calibrate` fits it, with the head's usual direction for the looks at the road."""
    usual, learned = direction(*estimate_front(faces).head.angles), LearnedMount()
    for face in faces:
        if direction(face.head_azimuth, face.head_elevation) @ usual > np.cos(NEAR_FRONT):
            learned.add(np.eye(3), head_rotation(face), 1.0)
    return Mount.of(learned.to_cabin())


def read_clip(path: Path) -> Clip:
    with VideoReader(str(path), warnings.warn) as reader:
        frames = list(reader)
    others = [spec.kind for spec in build_graph(Config()) if spec.kind != "face"]
    faces = play(frames, Config(), *others)
    irises = pd.DataFrame([[*face.left_iris, *face.right_iris] for face in faces])
    steady = irises.interpolate(limit_direction="both").rolling(5, 1, center=True).mean()
    config = Config(cameras={"cabin": Camera(mount=fit_mount(faces))})
    return Clip(path.stem, frames, steady.to_numpy().reshape(-1, 2, 2), config)


def to_and_fro(clip: Clip, shut: range) -> Clip:
    """The clip until the eyes shut, and then its closure forward and back."""
    start = clip.frames[0].stamp
    period = (clip.frames[-1].stamp - start) // (len(clip.frames) - 1)
    count = round(TO_AND_FRO_S / seconds(period))
    order = [*range(shut.start), *islice(cycle([*shut, *shut[-2:0:-1]]), count)]
    frames = [replace(clip.frames[i], stamp=start + n * period) for n, i in enumerate(order)]
    return replace(clip, frames=frames, eyes=clip.eyes[order], shut=range(shut.start, len(order)))


def closures(data: Path) -> Iterator[Clip]:
    yield replace(read_clip(data / INCLUIT), shut=INCLUIT_SHUT)
    yield to_and_fro(read_clip(data / YAWDD), YAWDD_SHUT)


def spoiled(clip: Clip, way: Way, first: int = 0) -> Iterator[Frame]:
    span = float(np.median(np.linalg.norm(clip.eyes[:, 0] - clip.eyes[:, 1], axis=1)))
    random = np.random.default_rng(0)
    yield from clip.frames[:first]
    for frame, eyes in zip(clip.frames[first:], clip.eyes[first:], strict=True):
        scene = Scene(seconds(frame.stamp - clip.frames[0].stamp), eyes, span, random)
        yield replace(frame, pixels=way.spoil(frame.pixels, scene))


def watch(clip: Clip, way: Way, first: int = 0) -> pd.DataFrame:
    """A row for each state, with the time for which it stood. The forecast has no say in it."""
    records = play(spoiled(clip, way, first), clip.config, "maneuver_predictor")
    states = [record for record in records if isinstance(record, DriverState)]
    answers = [record for record in records if isinstance(record, TakeoverReadiness)]
    stamps = [state.stamp for state in states]
    return pd.DataFrame(
        {
            "stamp": stamps,
            "lasted": np.diff(stamps, append=max(clip.frames[-1].stamp, stamps[-1])),
            "ready": [answer.readiness is Readiness.READY for answer in answers],
            "asleep": [reasons.ASLEEP in state.reasons for state in states],
            "alert": [
                state.alert == SLEEP_LEVEL or not reasons.SLEEP.isdisjoint(state.reasons)
                for state in states
            ],
        }
    )


def score_closure(clip: Clip, way: Way, sudden: bool) -> dict[str, float]:
    states = watch(clip, way, clip.shut.start if sudden else 0)
    start, end = clip.frames[clip.shut[0]].stamp, clip.frames[clip.shut[-1]].stamp
    shut = states[states.stamp.between(start + GRACE, end, inclusive="right")]
    return {
        "ready_before": bool(states.ready[states.stamp < start].any()),
        "false_ready_s": seconds(shut.lasted[shut.ready].sum()),
        "false_ready": bool(shut.ready.any()),
        "sleep_alert": bool(shut.alert.any()),
        "found": bool(shut.asleep.any()),
    }


def score_awake(clip: Clip, way: Way) -> dict[str, float]:
    states = watch(clip, way)
    ready = np.average(states.ready, weights=states.lasted)
    return {"ready": ready, "sleep_alert": bool(states.alert.any())}


def tabulate(clips: Iterable[Clip], ways: dict[str, Way], score: Score) -> pd.DataFrame:
    rows = []
    for clip in clips:
        for name, way in (CLEAN | ways).items():
            scores = score(clip, way)
            cells = (f"{k} {v if isinstance(v, bool) else f'{v:.2f}'}" for k, v in scores.items())
            print(f"{clip.name[:16]:17}{name:21}", *cells, sep="  ", flush=True)
            rows.append({"way": name, "seen": way.seen, "covered": way.covered, **scores})
    return pd.DataFrame(rows)


def report_closures(data: Path, ways: dict[str, Way], sudden: bool) -> None:
    score = partial(score_closure, sudden=sudden)
    table = tabulate(closures(data), ways, score).query("way != 'clean'")
    seen = table[table.seen]
    print(f"Spoiled closures with a false ready: {table.false_ready.sum()} of {len(table)}")
    print(f"Sleep found where the eyes can be seen: {seen.found.sum()} of {len(seen)}", end=" ")
    print(f"({seen.found.mean():.1%})")


def report_awake(data: Path, ways: dict[str, Way]) -> None:
    table = tabulate((read_clip(data / name) for name in AWAKE), ways, score_awake)
    clean, table = table.query("way == 'clean'"), table.query("way != 'clean'")
    print(f"Spoiled awake clips with a sleep alert: {table.sleep_alert.sum()} of {len(table)}")
    print("Ready when clean:", *(f"{share:.1%}" for share in clean.ready), end=" ")
    print(f"(mean {clean.ready.mean():.1%})")
    print(f"Ready when spoiled with the eyes uncovered: {table.ready[~table.covered].mean():.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", choices=["closures", "awake"])
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--ways", choices=WAYS, nargs="+", default=list(WAYS), metavar="WAY")
    which.add_argument("--held-out", action="store_true", help="the ways of spoiling_held_out.py")
    parser.add_argument("--sudden", action="store_true", help="spoil a closure only as it begins")
    arguments = parser.parse_args()
    ways = HELD_OUT if arguments.held_out else {name: WAYS[name] for name in arguments.ways}
    if arguments.only != "awake":
        report_closures(arguments.data, ways, arguments.sudden)
    if arguments.only != "closures":
        report_awake(arguments.data, ways)


if __name__ == "__main__":
    main()
