"""A small synthetic study. It is no evidence of accuracy."""

import json
from itertools import pairwise

import numpy as np

from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.io.study import read_study
from gaze_dynamics.jobs.results.writer import Results
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.jobs.studies.provenance import made_from
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.pipeline.offline import run_once
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from support.drivers import looking
from support.task_signals import driving, reading

KINDS = ("zones", "maneuver", "task", "events")
MOUNTED = {"cameras": {"cabin": {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}}}
ANGLES = {"front": (0, 0), "left": (50, -8), "right": (-65, -8), "center_stack": (-33, -5)}
DRIVE_S, TASK_S = 180, 40
MOMENTS = range(20, DRIVE_S - 10, 28)  # of the maneuvers, which go left and right in turn


def write_study(folder, kinds=KINDS, drivers=3, maneuvers=("left", "right"), start_s=0.0):
    """Returns the manifest. Each driver has a drive, for zones and maneuvers, and a gaze log.

    With `zones`, the drive is stored results made from synthetic faces; else it is a zone log.
    The gaze log is TASK_S of `none`, then as much of `reading`. Stamps begin at `start_s`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    recordings = []
    for seed in range(drivers):
        names = []
        if {"zones", "maneuver"} & set(kinds):
            names.append(_write_drive(folder, seed, kinds, maneuvers, start_s))
        if {"task", "events"} & set(kinds):
            names.append(_write_gaze(folder, seed, kinds, start_s))
        recordings += [{"inputs": f"{name}.csv", "driver": f"D{seed}"} for name in names]
    defaults = {"annotations": "{name}_labels.csv", "settings": MOUNTED}
    manifest = folder / "study.yaml"
    manifest.write_text(json.dumps({"defaults": defaults, "recordings": recordings}))
    for recording in read_study(manifest).recordings:
        if "zones" in kinds and recording.name.startswith("drive"):
            _store_faces(recording)
    return manifest


def changed(manifest, **defaults):
    """The study, with these defaults written into its manifest."""
    content = json.loads(manifest.read_text())
    content["defaults"] |= defaults
    manifest.write_text(json.dumps(content))
    return read_study(manifest)


def write_rows(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


def _write_drive(folder, seed, kinds, maneuvers, start_s):
    random, name = np.random.default_rng(seed), f"drive{seed}"
    zones, labels = np.full(DRIVE_S * 10, "front", object), []
    for number, moment in enumerate(MOMENTS):
        check = moment * 10 - random.integers(22, 30)
        zones[check : check + random.integers(9, 14)] = ("left", "right")[number % 2]
        zones[moment * 10 + 70 : moment * 10 + 82] = "center_stack"
        if "maneuver" in kinds:
            labels.append((moment - 1.5, moment + 1.5, maneuvers[number % 2], "maneuver"))
            labels.append((moment + 11, moment + 16, "keep", "maneuver"))
    edges = [0, *np.flatnonzero(zones[1:] != zones[:-1]) + 1, len(zones)]
    labels += [(a / 10, b / 10, zones[a], "zone") for a, b in pairwise(edges)]
    rows = ((f"{start_s + n / 10:.1f}", zone) for n, zone in enumerate(zones))
    write_rows(folder / f"{name}.csv", "t,zone", rows)
    write_rows(folder / f"{name}_labels.csv", "start,end,label,tier", labels)
    return name


def _write_gaze(folder, seed, kinds, start_s):
    name, times = f"gaze{seed}", np.arange(TASK_S * 60) / 60
    points = np.hstack([driving(times, seed), reading(times, seed)])
    times = np.r_[times, times + TASK_S]
    write_rows(folder / f"{name}.csv", "t,x_deg,y_deg", np.c_[times + start_s, points.T].round(4))
    labels = [(0, TASK_S, "none", "task"), (TASK_S, 2 * TASK_S, "reading", "task")]
    labels *= "task" in kinds
    if "events" in kinds:
        fast = np.r_[False, np.hypot(*np.diff(points)) > 0.4]
        edges = [0, *np.flatnonzero(np.diff(fast)) + 1, len(fast)]
        labels += [
            (
                *np.round([(a - 0.5) / 60, (b - 0.5) / 60], 4),
                ("fixation", "saccade")[int(fast[a])],
                "event",
            )
            for a, b in pairwise(edges)
        ]
    write_rows(folder / f"{name}_labels.csv", "start,end,label,tier", labels)
    return name


def _store_faces(recording):
    """What `analyze` would have stored, had the zone log been a video."""
    config, random = settings_of(recording), np.random.default_rng(int(recording.driver[1:]))
    faces = []
    for line in recording.inputs[0].read_text().splitlines()[1:]:
        t, zone = line.split(",")
        descriptor = random.random(EYE_DESCRIPTOR_SIZE, np.float32)
        cues = {"eye_azimuth": 0.0, "eye_elevation": 0.0, "eye_descriptor": descriptor}
        faces.append(looking(float(t), *random.normal(ANGLES[zone], 2), selected=True, **cues))
    specs = [spec for spec in build_graph(config) if spec.kind == "zone_classifier"]
    with Results(recording.results, config=config) as results:
        results.facts["made_from"] = made_from(recording.inputs, config, recording.role)
        results.describe(config)
        run_once(((DRIVER_FACE, face) for face in faces), build_stages(specs, config), results)
