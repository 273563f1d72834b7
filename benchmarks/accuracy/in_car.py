"""Print its figures of docs/accuracy.md. Arguments: DATA"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.datasets.dreyeve import read_dreyeve
from benchmarks.datasets.task_sets import read_desk, read_drives
from gaze_dynamics.core.records import (
    EyeEvent,
    GazeSample,
    Readiness,
    SecondaryTask,
    TakeoverReadiness,
    Zone,
)
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.eyes.task.control_glances import find_control_glances, way_to_road
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.recording.gaze_source import between_ticks
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.offline import run_once
from gaze_dynamics.pipeline.rig import load_zone_map
from gaze_dynamics.pipeline.stages.eye_events import gaze_topic
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE

CONFIG = Config(eye_tracker={})
GAZE = gaze_topic(CONFIG)
WAY = way_to_road(load_zone_map(CONFIG), CONFIG.task_classifier)
WINDOW = 120 * SECOND


def play(fed: list, kinds: tuple[str, ...]) -> list:
    graph = downstream(build_graph(CONFIG), {topic for topic, _ in fed})
    records = []
    stages = build_stages([spec for spec in graph if spec.kind in kinds], CONFIG)
    run_once(fed, stages, lambda _, record: records.append(record))
    return records


def patterns(gaze: GazeSample) -> list[bool]:
    events = [r for r in play([(GAZE, gaze)], ("eye_events",)) if isinstance(r, EyeEvent)]
    windows = (
        [event for event in events if start < event.stamp <= start + WINDOW]
        for start in range(events[0].start, events[-1].stamp - WINDOW + 1, WINDOW)
    )
    return [bool(find_control_glances(w, WAY, CONFIG.task_classifier).glances) for w in windows]


def with_control_glances(gaze: GazeSample, seed: int) -> GazeSample:
    """Every 5 to 15 s, a look of 0.4 to 1.5 s that lies one screen width away, toward the road."""
    random, times = np.random.default_rng(seed), gaze.offsets - gaze.offsets[0]
    shift = np.zeros((2, len(times)))
    for start in np.cumsum(random.uniform(5, 15, 100)):
        end = start + random.uniform(0.4, 1.5)
        share = np.interp(times, [start, start + 0.1, end, end + 0.1], [0, 1, 1, 0])
        shift += np.outer(np.array(WAY) / np.hypot(*WAY) + random.normal(0, 0.05, 2), share)
    return replace(gaze, azimuth=gaze.azimuth + shift[0], elevation=gaze.elevation + shift[1])


def control_glances(data: Path) -> None:
    desk = list(read_desk(data / "desktop_activity"))
    films = [activity.gaze for activity in desk if activity.label == "watching"]
    sets = {
        "desk work": (activity.gaze for activity in desk),
        "driving": (activity.gaze for activity in read_drives(data / "dreyeve")),
        "films with synthetic control glances": map(with_control_glances, films, range(99)),
    }
    for name, recordings in sets.items():
        found = [verdict for gaze in recordings for verdict in patterns(gaze)]
        print(f"Control glances in {name}: {sum(found)} of {len(found)} windows")


def driving(data: Path, with_gaze: bool) -> None:
    counts, started = Counter(), time.process_time()
    folder = data / "dreyeve"
    for drive, activity in zip(read_dreyeve(folder), read_drives(folder), strict=True):
        stamps = activity.gaze.stamps()
        zones = map(logged_zone, stamps.tolist(), map(Zone, drive.zones.tolist()))
        fed = [(GAZE_ZONE, zone) for zone in zones]
        if with_gaze:
            fed += [(GAZE, block) for block in between_ticks(activity.gaze)]
        fed.sort(key=lambda item: item[1].stamp)
        for record in play(fed, ("eye_events", "windower", "task_classifier", "driver_state")):
            if isinstance(record, SecondaryTask):
                counts.update(answers=1, **{record.task: 1})
            elif isinstance(record, TakeoverReadiness) and not record.stamp % TICK:
                only_task = all("task" in r or "control" in r for r in record.reasons)
                counts["ticks"] += 1
                counts["held"] += record.readiness is Readiness.NOT_READY and only_task
    ticks, held, answers = (counts.pop(name) for name in ("ticks", "held", "answers"))
    shares = ", ".join(f"{task} {count / answers:.2%}" for task, count in counts.most_common())
    print(f"Driving, {'zones and gaze' if with_gaze else 'zones alone'}: {shares}")
    print(f"  not ready for a task alone: {held / ticks:.2%} of the time")
    print(f"  {time.process_time() - started:.0f} s of CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["glances", "zones", "gaze"])
    arguments = parser.parse_args()
    if arguments.only in (None, "glances"):
        control_glances(arguments.data)
    for name in ("zones", "gaze"):
        if arguments.only in (None, name):
            driving(arguments.data, with_gaze=name == "gaze")
