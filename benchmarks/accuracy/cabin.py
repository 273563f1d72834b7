"""Print the figures of real cabin clips through the whole graph. Arguments: DATA"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from gaze_dynamics.core.records import (
    Body,
    DriverState,
    Face,
    Frame,
    GazeZone,
    Readiness,
    TakeoverReadiness,
    Zone,
)
from gaze_dynamics.core.stamps import TICK, seconds
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.offline import run_once
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.state import reasons
from gaze_dynamics.zones.usual_look import estimate_front

RESTING_S = 0.7  # the acted clips open on the resting pose
SLEEP = {*reasons.SLEEP, reasons.EYES_LOWERED_LONG}
SIDES = {
    "look_left": {Zone.LEFT, Zone.LEFT_SHOULDER},
    "look_right": {Zone.RIGHT, Zone.RIGHT_SHOULDER},
}
# Model-labelled: in the acted clips, every passenger's face is left of this share of the width,
# or under this share of the driver's first size.
PASSENGER_EDGE, PASSENGER_SIZE = 0.5, 0.6
YAWDD_46 = "yawdd_clips/46-MaleGlasses-Yawning.avi"
# Model-labelled, in seconds. The clip also opens, and nearly ends, on a look to the window.
WINDOW_LOOKS = (2.3, 4.4), (7.5, 8.6), (14.7, 16.0)
ROAD_LOOKS = (4.6, 5.5), (9.0, 14.4)


class Run:
    """A clip's records by type. Front comes from its first `front_s`, confirmed and frozen."""

    def __init__(self, clip: Path, front_s: float = np.inf) -> None:
        self._fed: list = []

        def keep(topic, record) -> None:
            if isinstance(record, Frame):
                self.width = record.pixels.shape[1]
            elif topic == DRIVER_FACE or isinstance(record, Body):
                self._fed.append((topic, record))

        with open_recording([clip], Config()) as recording:
            self._config = config = recording.config
            graph = downstream(build_graph(config), recording.topics)
            self._later = later = downstream(graph, [DRIVER_FACE])
            run_once(recording, build_stages([s for s in graph if s not in later], config), keep)
        driver: list[Face] = [face for topic, face in self._fed if topic == DRIVER_FACE]
        self.faces, self._start = driver, driver[0].stamp
        front = estimate_front(face for face in driver if self.time(face) <= front_s)
        self._front = front and front.model_copy(update={"confirmed": True})
        self.records = self.replay()

    def replay(self, with_body: bool = True) -> dict[type, list]:
        """Run the stages that follow the faces."""
        records: dict[type, list] = defaultdict(list)
        stages = build_stages(self._later, self._config)
        stages[self._later[0]] = build_zone_classifier(self._config, self._front)
        fed = [item for item in self._fed if with_body or item[0] == DRIVER_FACE]
        run_once(fed, stages, lambda _, record: records[type(record)].append(record))
        return records

    def time(self, record) -> float:
        return seconds(record.stamp - self._start)

    def share(self, zones: set[Zone], start: float, end: float) -> float:
        during = [z for z in self.records[GazeZone] if start <= self.time(z) <= end]
        return float(np.mean([z.zone in zones for z in during]))

    def sleep_alerts(self) -> list[float]:
        """When each began."""
        states = self.records[DriverState]
        asleep = [False] + [s.alert > 0 and not SLEEP.isdisjoint(s.reasons) for s in states]
        return [self.time(s) for k, s in enumerate(states) if asleep[k + 1] and not asleep[k]]

    def ready_share(self) -> float:
        ticks = [r for r in self.records[TakeoverReadiness] if not r.stamp % TICK]
        return float(np.mean([r.readiness is Readiness.READY for r in ticks]))

    def passenger_frames(self) -> int:
        boxes = np.array([face.box for face in self.faces if np.isfinite(face.box).all()])
        centres, sizes = (boxes[:, 0] + boxes[:, 2] / 2) / self.width, boxes[:, 2:].max(axis=1)
        return int(np.sum((centres < PASSENGER_EDGE) | (sizes < PASSENGER_SIZE * sizes[0])))

    def highest_alert(self) -> str:
        states = self.records[DriverState]
        level = max(state.alert for state in states)
        why = sorted({r for state in states if state.alert == level for r in state.reasons})
        return f"{level} ({', '.join(why)})" if level else "0"


def acted_cabin(data: Path) -> None:
    for clip in pd.read_csv(data / "by_reference/acted_cabin.csv").itertuples():
        run = Run(data / "by_reference/acted_cabin" / clip.file, RESTING_S)
        sleeps = ", ".join(f"{start:.1f} s" for start in run.sleep_alerts()) or "none"
        tracked = np.mean([np.isfinite(face.head_azimuth) for face in run.faces])
        print(
            f"{clip.file}, {clip.event}: sleep alerts {sleeps}; ready {run.ready_share():.0%}; "
            f"tracked {tracked:.0%}; frames on a passenger {run.passenger_frames()}; "
            f"highest alert {run.highest_alert()}",
            flush=True,
        )
        if side := SIDES.get(clip.event):
            print(f"  read as that side: {run.share(side, clip.start_s, clip.end_s):.0%}")


def window_looks(data: Path) -> None:
    run = Run(data / YAWDD_46)
    for name, looks in (("window", WINDOW_LOOKS), ("road", ROAD_LOOKS)):
        for look in looks:
            left, front = run.share(SIDES["look_left"], *look), run.share({Zone.FRONT}, *look)
            print(f"YawDD 46, {name}, {look[0]} to {look[1]} s: left {left:.0%}, front {front:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    arguments = parser.parse_args()
    acted_cabin(arguments.data)
    window_looks(arguments.data)
