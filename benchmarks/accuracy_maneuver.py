"""Print its figures of docs/accuracy.md. Usage: accuracy_maneuver.py DATA"""

import argparse
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from accuracy_cabin import Run

from gaze_dynamics.core.records import Maneuver, Zone
from gaze_dynamics.dynamics.alarms import Forecast, Tally, tally
from gaze_dynamics.dynamics.reliability import reliability
from gaze_dynamics.dynamics.training import LANE_CHANGES
from gaze_dynamics.evaluation.brain4cars import paper_scores, tree_scores
from gaze_dynamics.evaluation.maneuver import leave_one_out, mirror_rule
from gaze_dynamics.evaluation.maneuver_camera import confused, through_a_camera, with_azimuth_error
from gaze_dynamics.evaluation.maneuver_dreyeve import (
    HeldOutModels,
    Row,
    table,
    ticked,
    windowed,
)
from gaze_dynamics.evaluation.maneuver_noise import replayed, steady_answers, zone_confusion
from gaze_dynamics.evaluation.maneuver_paper import mirror_sample_rows, paper_rows, single_windows
from gaze_dynamics.evaluation.zones import HELD_OUT_PEOPLE, read_dmd
from gaze_dynamics.io.datasets.brain4cars import read_brain4cars
from gaze_dynamics.io.datasets.dreyeve import read_dreyeve


def show(name: str, rows: Iterable[Row]) -> None:
    for setting, found in table(rows).items():
        recalls, rates = (
            [driver[key] for driver in found["by_driver"].values()]
            for key in ("recall", "false_alarms_per_hour")
        )
        print(
            f"{name}, {setting}: recall {found['recall']:.3f} ({found['recall_1s_early']:.3f} 1 s "
            f"early) at {found['false_alarms_per_hour']}/h; drivers {min(recalls):.2f} to "
            f"{max(recalls):.2f} at {min(rates):.0f} to {max(rates):.0f}/h",
            flush=True,
        )


def show_scores(name: str, scores: Mapping[str, float]) -> None:
    print(f"{name}: " + ", ".join(f"{key} {value:.3f}" for key, value in scores.items()))


def brain4cars(data: Path) -> None:
    clips = read_brain4cars(data / "brain4cars")
    for lead_s in (1, 2):
        name = f"Brain4Cars, {lead_s} s ahead"
        show_scores(f"{name}, the paper's model", paper_scores(clips, lead_s))
        show_scores(f"{name}, trees", tree_scores(clips, lead_s, lane_context=False))
        show_scores(f"{name}, trees with lanes", tree_scores(clips, lead_s, lane_context=True))


def baselines(data: Path) -> None:
    labelled = list(read_dreyeve(data / "dreyeve", fill=False))
    show("Mirror rule", mirror_sample_rows(windowed(labelled, window_s=0.4)))
    drives = windowed(labelled)
    show("The paper's model, fitted at the midpoint", paper_rows(drives, 0))
    show("The paper's model, fitted 1 s early", paper_rows(drives, 1))
    for before in ("moment", "start"):
        for lead_s in (1, 2):
            name = f"The paper's model, single windows {lead_s} s before the {before}"
            show_scores(name, single_windows(drives, before, lead_s))


def shipped(data: Path) -> None:
    drives, rng = list(read_dreyeve(data / "dreyeve")), np.random.default_rng(0)
    whole, rule = windowed(drives), mirror_rule(LANE_CHANGES)
    own_drives = [(driver, own) for driver, _, own in leave_one_out(whole)]
    ruled = [("glances", d, tally(ticked(own, rule), LANE_CHANGES, 1)) for d, own in own_drives]
    show("Mirror rule", ruled)
    models = HeldOutModels(whole)
    show("Zones, speed, azimuth, steering", models.rows(whole))
    print("  Reliability:", reliability(models.forecasts(whole), LANE_CHANGES), flush=True)
    for name, missing in {
        "Zones, speed, azimuth": ("steering",),
        "Zones, speed, steering": ("azimuths",),
        "Zones, speed": ("steering", "azimuths"),
        "Zones": ("steering", "azimuths", "speeds"),
    }.items():
        without: dict[str, Any] = dict.fromkeys(missing)
        show(name, models.rows(windowed(replace(drive, **without) for drive in drives)))
    confusion = zone_confusion(read_dmd(data / "dmd_zones", HELD_OUT_PEOPLE))
    answers = steady_answers(read_dmd(data / "dmd_zones", HELD_OUT_PEOPLE))
    for zone in (Zone.FRONT, Zone.LEFT, Zone.RIGHT, Zone.REARVIEW):
        shares = {other.label: confusion[zone, other] for other in Zone if confusion[zone, other]}
        show_scores(f"Our classifier's answers for {zone.label}", shares)
    for name, spoiled in {
        "Azimuth with a camera's error": (with_azimuth_error(d, rng) for d in drives),
        "Zones confused in each sample": (confused(d, confusion, 0, rng) for d in drives),
        "Zones confused for a glance": (confused(d, confusion, 1, rng) for d in drives),
        "Junction looks as mirror zones": read_dreyeve(data / "dreyeve", side_windows=True),
        "Errors after the zone filter, replayed": (replayed(d, answers, rng) for d in drives),
        "Errors of the rendered cabin and a real clip": (through_a_camera(d, rng) for d in drives),
    }.items():
        reading = windowed(spoiled)
        show(name, models.rows(reading))
        show(name, models.reset_rows(reading))
        print("  Reliability:", reliability(models.forecasts(reading), LANE_CHANGES), flush=True)


def cabin_clips(data: Path) -> None:
    """They show no lane change, so every alarm is false."""
    total = Tally()
    for clip in sorted([*data.glob("night_drives/*.mp4"), *data.glob("yawdd_clips/*.avi")]):
        run = Run(clip)
        times = np.array([run.time(each) for each in run.records[Maneuver]])
        alarms = [[each.alarm == x for x in LANE_CHANGES] for each in run.records[Maneuver]]
        total += tally([Forecast(times, np.array(alarms, float), ())], LANE_CHANGES, 1)
    print(f"Cabin clips: {total.false_alarms} alarms in {total.hours * 3600:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds the data sets")
    data = parser.parse_args().data
    for part in (shipped, cabin_clips, baselines, brain4cars):
        part(data)


if __name__ == "__main__":
    main()
