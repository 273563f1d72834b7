"""Time and peak memory of every command but the live ones, on an input and on ten times as much.

The command line is timed from start to exit. Python is the same job called in a process that has
done it once already, so it shows the work without the imports and the loading of kernels.
"""

import argparse
import importlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from types import ModuleType
from typing import Any, NamedTuple

from benchmarks.speed.cost import PROGRAM, Cost, apart, cost_of, own_peak_mib

TIMES = 10
# Gives the job's arguments, from the `recordings` module, the data, a folder and a size.
Maker = Callable[[Any, Path, Path, int], dict[str, Any]]


class Feature(NamedTuple):
    command: str
    size: int
    unit: str
    make: Maker


def _clip(name: str, **options: object) -> Maker:
    return lambda r, data, to, s: {"inputs": r.video(data / getattr(r, name), to, s), **options}


def _car(recordings: ModuleType, data: Path, path: Path) -> dict[str, Any]:
    return {"inputs": path, "vehicle": "rav4", "dbc": data / recordings.DBC}


def _export(tracker: str) -> Feature:
    return Feature(
        "analyze", 60, "s", lambda r, _, to, s: {"inputs": r.tracker_export(tracker, to, s)}
    )


def _study(command: str, **first: str) -> Feature:
    """One study of each size serves them all."""

    def make(recordings: ModuleType, _: Path, folder: Path, size: int) -> dict[str, Any]:
        shared = folder.parent / f"study_of_{size}"
        made = next(shared.glob("*/study.yaml"), None)
        return {**first, "study": made or recordings.study(shared, size)}

    return Feature(command, 3, "drives", make)


def _fleet(recordings: ModuleType, data: Path, folder: Path, size: int) -> dict[str, Any]:
    clip = recordings.video(data / recordings.CABIN_CLIP, folder, 4)
    copies = [folder / f"{number}.mp4" for number in range(size)]
    for copy in copies:
        os.link(clip, copy)
    return {"inputs": copies}


FEATURES = {
    "analyze video": Feature("analyze", 6, "s", _clip("CABIN_CLIP")),
    "analyze --video": Feature("analyze", 2, "s", _clip("CABIN_CLIP", video=True)),
    "analyze stills": Feature(
        "analyze", 40, "stills", lambda r, data, to, n: {"inputs": r.stills(data, to, n)}
    ),
    "analyze --as eye": Feature("analyze", 6, "s", _clip("EYE_CLIP", role="eye")),
    "analyze --as road": Feature("analyze", 4, "s", _clip("ROAD_CLIP", role="road")),
    "analyze bag": Feature(
        "analyze", 2, "s", lambda r, data, to, s: _car(r, data, r.bag(data, to, s))
    ),
    "analyze CAN log": Feature(
        "analyze", 60, "s", lambda r, data, to, s: _car(r, data, r.can_log(data, to, s))
    ),
    **{
        f"analyze {tracker}": _export(tracker)
        for tracker in ("Pupil Neon", "Pupil Core", "Tobii Pro Lab", "Tobii Glasses 2")
    },
    "analyze gaze log": Feature(
        "analyze", 120, "s", lambda r, data, to, s: {"inputs": r.gaze_log(data / "dreyeve", to, s)}
    ),
    "analyze zone log": Feature(
        "analyze", 120, "s", lambda r, data, to, s: {"inputs": r.zone_log(data / "dreyeve", to, s)}
    ),
    "mine": Feature(
        "mine", 4, "s", lambda r, data, to, s: {"source": r.video(data / r.ROAD_CLIP, to, s)}
    ),
    "calibrate": Feature(
        "calibrate",
        25,
        "frames a look",
        lambda r, data, to, n: dict(zip(("inputs", "labels"), r.looks(data, to, n), strict=True)),
    ),
    **{f"train {kind}": _study(f"train {kind}") for kind in ("zones", "maneuver", "task")},
    "train takeover": Feature(
        "train takeover", 200, "rows", lambda r, _, to, n: {"table": r.takeovers(to, n)}
    ),
    **{
        f"evaluate {kind}": _study("evaluate", kind=kind)
        for kind in ("zones", "maneuver", "events", "task")
    },
    "batch": Feature("batch", 2, "clips of 4 s", _fleet),
}
_POSITIONAL = ("kind", "inputs", "source", "study", "table")


def made(name: str, data: Path, scratch: Path, size: int) -> dict[str, Any]:
    from benchmarks.speed import recordings

    return FEATURES[name].make(recordings, data, Path(mkdtemp(dir=scratch)), size)


def through_command_line(command: str, arguments: dict[str, Any], scratch: Path) -> Cost:
    words: list[object] = [*command.split(), "--out", _new_output(scratch)]
    for key, value in arguments.items():
        if key not in _POSITIONAL:
            words.append("--as" if key == "role" else f"--{key}")
        if value is not True:
            words += value if isinstance(value, list) else [value]
    return cost_of(PROGRAM, *words)


def through_python(command: str, calls: list[dict[str, Any]], scratch: Path) -> list[Cost]:
    """Memory is the peak so far, and that of batch's workers is left out."""
    name = command.replace(" ", "_")
    job = getattr(importlib.import_module(f"gaze_dynamics.jobs.{name}"), name)
    costs = []
    for arguments in calls:
        first = [value for key, value in arguments.items() if key in _POSITIONAL]
        options = {key: value for key, value in arguments.items() if key not in _POSITIONAL}
        started, used = time.monotonic(), sum(os.times()[:4])
        job(*first, out=_new_output(scratch), **options)
        costs.append(Cost(time.monotonic() - started, sum(os.times()[:4]) - used, own_peak_mib()))
    return costs


def _new_output(scratch: Path) -> Path:
    return Path(mkdtemp(dir=scratch), "out")


def measure(name: str, data: Path, scratch: Path, times: int) -> None:
    command, size, unit, _ = FEATURES[name]
    sizes = size, times * size
    small, large = (apart(made, name, data, scratch, each) for each in sizes)
    _, *called = apart(through_python, command, [small, small, large], scratch)
    for each, arguments, call in zip(sizes, (small, large), called, strict=True):
        whole = through_command_line(command, arguments, scratch)
        print(f"{name:24}{each:5} {unit:14}{whole}  |{call}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public data sets")
    parser.add_argument("only", nargs="*", help="words in the features to time; all if none")
    parser.add_argument("--times", type=int, default=TIMES, help="the size of the larger input")
    arguments = parser.parse_args()
    print(f"{'':44}{'command line':31}  | Python")
    print(f"{'--help':44}{cost_of(PROGRAM, '--help')}", flush=True)
    with TemporaryDirectory() as scratch:
        for name in FEATURES:
            if not arguments.only or any(word in name for word in arguments.only):
                measure(name, arguments.data.absolute(), Path(scratch), arguments.times)


if __name__ == "__main__":
    main()
