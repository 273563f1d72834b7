"""Samples per CPU second against remodnav, on the same recordings in turn.

Arguments: DATA, in an environment that also has remodnav 1.1.2
"""

import argparse
import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from remodnav import EyegazeClassifier

from benchmarks.datasets.event_sets import read_lund
from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.io.event_model import load_event_model
from gaze_dynamics.jobs.evaluate.events.metrics import detect

ROUNDS = 5


def remodnav(gaze: GazeSample) -> Callable[[], object]:
    """With its defaults. It fails on a gap in the first or last 0.1 s, so those are filled."""
    rate = round(1 / np.median(np.diff(gaze.offsets)))
    table = pd.DataFrame({"x": np.degrees(gaze.azimuth), "y": np.degrees(gaze.elevation)})
    ends = np.r_[: rate // 10, -rate // 10 : 0]
    table.iloc[ends] = table.bfill().ffill().iloc[ends]
    samples, classifier = table.to_records(index=False), EyegazeClassifier(1.0, rate)
    return lambda: classifier(classifier.preproc(samples))


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds lund2013")
    folder = parser.parse_args().data / "lund2013"
    logging.disable()
    stages = {
        method: EyeEventStage(EventParameters(method=method), load_event_model())
        for method in ("network", "mixture")
    }
    recordings = [recording.gaze for recording in read_lund(folder)]
    spent = {name: np.zeros(ROUNDS) for name in ("remodnav", *stages)}
    for turn in range(ROUNDS):
        for gaze in recordings:
            spent["remodnav"][turn] += timed(remodnav(gaze))
            for method, stage in stages.items():
                spent[method][turn] += timed(partial(detect, stage, gaze))
    count = sum(len(gaze.offsets) for gaze in recordings)
    for name, times in spent.items():
        ratios = spent["remodnav"] / times
        print(
            f"{name}: {count / np.median(times) / 1e6:.2f} M samples/s, {np.median(ratios):.1f}x "
            f"({ratios.min():.1f} to {ratios.max():.1f})"
        )
    slow = [recording.gaze for recording in read_lund(folder, "25hz")]
    singles = [gaze.pick(slice(i, i + 1)) for gaze in slow for i in range(len(gaze.offsets))]
    for method, stage in stages.items():
        total = timed(partial(list, map(stage.step, singles)))
        print(f"{method}, one sample a call at 25 Hz: {total / len(singles) * 1e6:.0f} us")


if __name__ == "__main__":
    main()
