"""Print its figures of docs/accuracy.md. Arguments: DATA"""

import argparse
import time
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.datasets.task_sets import DESK_LABELS, LABELS, Activity, read_desk, read_drives
from benchmarks.datasets.tracker_gaze import tracker_gaze
from benchmarks.scorers.task import (
    LONG_S,
    SHORT_S,
    accuracy,
    accuracy_by_person,
    agreement,
    as_shipped,
    confusion,
    detected,
    held_out_models,
    pieces,
    training_pieces,
)
from benchmarks.scorers.task_devices import (
    as_recorded_like,
    device_probe,
    noisier,
    resampled,
    rescaled,
)
from benchmarks.scorers.task_trackers import TRACKERS, with_faults
from gaze_dynamics.core.angles import gaze_angles
from gaze_dynamics.core.records import GazeSource, GazeUnit
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK, VISUAL_TASK
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.eyes.task.model import TaskModel
from gaze_dynamics.eyes.task.training import describe
from gaze_dynamics.io.event_model import load_event_model
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.models.face import load_face_weights
from gaze_dynamics.io.models.task import load_task_model
from gaze_dynamics.jobs.evaluate.task.answers import Answer, answers, sureness
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.vision.face.stage import FaceStage

SETS = {"six classes": tuple(DESK_LABELS.values()), "three classes": LABELS[1:]}
CHANGES = {
    "times 1000, shifted": rescaled(1000, 1000, 5000),
    "times 0.001, shifted": rescaled(0.001, 0.001, 0.01),
    "x mirrored": rescaled(-1, 1),
    "y down": rescaled(1, -1),
    "x times 16/9": rescaled(16 / 9, 1),
    "y times 16/9": rescaled(1, 16 / 9),
    **{f"at {rate} Hz": resampled(rate) for rate in (20, 25, 60, 200)},
    "at 30 Hz, 5 ms of jitter, a tenth dropped": resampled(30, 0.005, 0.1),
    "noise of a tenth of the reach": noisier(0.1),
}


def event_stage(method: str = "network") -> EyeEventStage:
    return EyeEventStage(EventParameters(method=method), load_event_model())


def summary(found: Sequence[Answer]) -> str:
    people = accuracy_by_person(found).values()
    refused = sum(answer.label == UNKNOWN_TASK for answer in found)
    return (
        f"{accuracy(found):.1%} of {len(found)} "
        f"(people {min(people):.0%} to {max(people):.0%}; {refused} refused)"
    )


def both(found: Sequence[Answer]) -> str:
    tasks = summary([answer for answer in found if answer.truth != NO_TASK])
    return f"tasks {tasks}, none {summary([a for a in found if a.truth == NO_TASK])}"


def reported(found: Sequence[Answer]) -> str:
    tasks = [answer for answer in found if answer.truth != NO_TASK]
    missed = sum(answer.reported == NO_TASK for answer in tasks)
    drives = Counter(answer.reported for answer in found if answer.truth == NO_TASK)
    return f"  tasks: {sureness(tasks)}, {missed} reported as none\n  drives: {dict(drives)}"


def paper(data: Path) -> None:
    for detector, published in product(("network", "mixture"), (False, True)):
        recordings = list(read_desk(data / "desktop_activity", published))
        for length in (SHORT_S, LONG_S, 120):
            windows = list(detected(pieces(recordings, length), event_stage(detector)))
            examples = describe(windows, "paper", length, length)
            for name, labels in SETS.items():
                chosen = (window for window in windows if window.label in labels)
                found = answers(held_out_models(examples, labels), chosen)
                print(f"paper, {detector}, {7 + published} people, {name}, {length:g} s:", end=" ")
                print(summary(found))


def desk(data: Path) -> None:
    stage = event_stage()
    for published in (False, True):
        recordings = list(read_desk(data / "desktop_activity", published))
        examples = describe(detected(training_pieces(recordings), stage))
        for name, labels in SETS.items():
            models = held_out_models(examples, labels)
            chosen = [recording for recording in recordings if recording.label in labels]
            for length in (SHORT_S, 20, LONG_S):
                found = answers(models, detected(pieces(chosen, length), stage))
                print(f"patterns, {7 + published} people, {name}, {length:g} s: {summary(found)}")


def shipped(data: Path) -> None:
    stage = event_stage()
    everything = as_shipped([*read_desk(data / "desktop_activity"), *read_drives(data / "dreyeve")])
    recordings = [recording for recording in everything if recording.label in LABELS]
    models = held_out_models(describe(detected(training_pieces(everything), stage)), LABELS)

    def answer(windows: Iterable[Activity]) -> list[Answer]:
        return answers(models, detected(windows, stage))

    for length in (SHORT_S, 20, LONG_S):
        found = answer(pieces(recordings, length))
        print(f"shipped, {length:g} s: {both(found)}\n  {confusion(found)}")
        print(reported(found))
    others = answer(pieces((r for r in everything if r.label == VISUAL_TASK), LONG_S))
    print(f"playing, searching and writing: {Counter(a.reported for a in others)}")

    windows = list(pieces(recordings, LONG_S))
    for name, faults in TRACKERS.items():
        gazes = (with_faults(window.gaze, faults, seed) for seed, window in enumerate(windows))
        changed = answer(w._replace(gaze=gaze) for w, gaze in zip(windows, gazes, strict=True))
        print(f"synthetic tracker, {name}: {both(changed)}\n{reported(changed)}")
    for name, change in CHANGES.items():
        changed = answer(window._replace(gaze=change(window.gaze)) for window in windows)
        print(f"{name}: {agreement(found, changed):.1%} agree; {both(changed)}")
    equalised([w for w, a in zip(windows, found, strict=True) if a.label != UNKNOWN_TASK], models)
    speed(windows[::5], models[windows[0].person])


def equalised(windows: Sequence[Activity], models: dict[str, TaskModel]) -> None:
    stage, random = event_stage(), np.random.default_rng(0)
    found = answers(models, detected(windows, stage))
    print(f"as recorded: {both(found)}; device probe {device_probe(windows):.1%}")
    for name, donors in {
        "the desk's faults": [window for window in windows if window.label != NO_TASK],
        "the drives' faults": [window for window in windows if window.label == NO_TASK],
    }.items():
        alike = [
            window._replace(gaze=as_recorded_like(donors[donor].gaze, window.gaze))
            for window, donor in zip(
                windows, random.integers(len(donors), size=len(windows)), strict=True
            )
        ]
        changed = answers(models, detected(alike, stage))
        print(f"all with {name}: {agreement(found, changed):.1%} agree; {both(changed)};", end=" ")
        print(f"device probe {device_probe(alike):.1%}")


def speed(windows: Sequence[Activity], model: TaskModel) -> None:
    events = [window.events for window in detected(windows, event_stage())]
    start = time.process_time()
    for window in events:
        model.probabilities(window)
    print(f"{1000 * (time.process_time() - start) / len(events):.1f} ms of CPU an answer")


def cabin(data: Path) -> None:
    model = load_task_model()
    for clip in sorted([*data.glob("night_drives/*.mp4"), *data.glob("yawdd_clips/*.avi")]):
        stage = FaceStage(load_face_weights(), Config().face, camera=clip.stem)
        with VideoReader(str(clip), warnings.warn) as frames:
            faces = [face for frame in frames for face in stage.step(frame)]
        times = np.array([seconds(face.stamp) for face in faces])
        points = np.transpose([gaze_angles(face) or (np.nan, np.nan) for face in faces])
        gaze = replace(tracker_gaze(times, *points), source=GazeSource.CABIN, unit=GazeUnit.RADIAN)
        windows = pieces([Activity("", NO_TASK, gaze)], SHORT_S, 2)
        found = answers({"": model}, detected(windows, event_stage()))
        steps = np.degrees(np.hypot(*np.diff(points)))
        noise = f"median step {np.nanmedian(steps):.1f} deg" if (steps > 0).any() else "no gaze"
        print(f"{clip.name}: {noise}; {confusion(found)[NO_TASK]}")


def other_reader(folder: Path) -> None:
    pages = []
    for path in sorted(folder.glob("data/*.csv")):
        milliseconds, *points = np.loadtxt(path, skiprows=1, usecols=(0, 1, 2), unpack=True)
        seen = np.where(points[0] > -30_000, points, np.nan)
        pages.append(Activity("", "reading", tracker_gaze(milliseconds / 1000, *seen)))
    found = answers({"": load_task_model()}, detected(pieces(pages, SHORT_S), event_stage()))
    print(f"another reader and tracker, {SHORT_S:g} s: {summary(found)}")


def main() -> None:
    parts = {part.__name__: part for part in (paper, desk, shipped, cabin)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds the data sets")
    parser.add_argument("--part", choices=parts, action="append", help="all, if none is named")
    parser.add_argument("--reader", type=Path, help="a clone of pymovements-toy-dataset")
    arguments = parser.parse_args()
    if arguments.reader:
        other_reader(arguments.reader)
    for name in arguments.part or parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
