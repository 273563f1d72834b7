"""Print its figures of docs/accuracy.md. Arguments: DATA [--plot FILE]"""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from benchmarks.accuracy.cabin import Run
from benchmarks.datasets.brain4cars import read_brain4cars
from benchmarks.datasets.dreyeve import read_dreyeve
from benchmarks.scorers.brain4cars import paper_scores, tree_scores
from benchmarks.scorers.maneuver_camera import confused, through_a_camera, with_azimuth_error
from benchmarks.scorers.maneuver_dreyeve import HeldOutModels, Row, filmed, table, ticked, windowed
from benchmarks.scorers.maneuver_noise import replayed, steady_answers, zone_confusion
from benchmarks.scorers.maneuver_paper import mirror_sample_rows, paper_rows, single_windows
from benchmarks.scorers.zones import HELD_OUT_PEOPLE, read_dmd
from gaze_dynamics.core.records import Maneuver, Zone
from gaze_dynamics.dynamics.forecast.alarms import Forecast, Tally, tally
from gaze_dynamics.dynamics.forecast.drives import Drive, WindowedDrive
from gaze_dynamics.dynamics.forecast.reliability import reliability
from gaze_dynamics.dynamics.training import LANE_CHANGES
from gaze_dynamics.jobs.evaluate.maneuver.forecasts import leave_one_out, mirror_rule

DRAWS = 2  # of the errors that are plotted
Bins = Mapping[str, Sequence[float]]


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


def show_held_out(name: str, models: HeldOutModels, drives: Sequence[WindowedDrive]) -> Bins:
    show(name, models.rows(drives))
    bins = reliability(models.forecasts(drives), LANE_CHANGES)
    print("  Reliability:", bins, flush=True)
    return bins


def zones_alone(drives: Sequence[WindowedDrive]) -> list[WindowedDrive]:
    return [replace(d, speeds=np.nan * d.speeds, trends=np.nan * d.trends) for d in drives]


def taken_as(drives: Sequence[WindowedDrive], from_camera: bool) -> list[WindowedDrive]:
    return [replace(drive, from_camera=from_camera) for drive in drives]


def shipped(data: Path) -> dict[str, Sequence[Bins]]:
    """Returns the reliability on each kind of zones: with all inputs, and from zones alone."""
    drives = list(read_dreyeve(data / "dreyeve"))
    whole, rule = windowed(drives), mirror_rule(LANE_CHANGES)
    own_drives = [(driver, own) for driver, _, own in leave_one_out(whole)]
    ruled = [("glances", d, tally(ticked(own, rule), LANE_CHANGES, 1)) for d, own in own_drives]
    show("Mirror rule", ruled)
    models = HeldOutModels(whole + filmed(drives))
    exact = [
        show_held_out("Zones, speed, azimuth, steering", models, whole),
        show_held_out("Zones", models, zones_alone(whole)),
    ]
    for name, missing in {
        "Zones, speed, azimuth": ("steering",),
        "Zones, speed, steering": ("azimuths",),
        "Zones, speed": ("steering", "azimuths"),
    }.items():
        without: dict[str, Any] = dict.fromkeys(missing)
        show_held_out(name, models, windowed(replace(drive, **without) for drive in drives))
    junctions = windowed(read_dreyeve(data / "dreyeve", side_windows=True))
    for name, reading in {"No error": whole, "Junction looks as mirror zones": junctions}.items():
        show_both_parts(name, models, reading)
    return {"Exact zones": exact, **with_errors(data, models, drives)}


def show_both_parts(
    name: str, models: HeldOutModels, drives: Sequence[WindowedDrive]
) -> list[Bins]:
    show(f"{name}, trees for exact zones", models.rows(taken_as(drives, from_camera=False)))
    drives = taken_as(drives, from_camera=True)
    return [
        show_held_out(f"{name}, trees for cameras", models, drives),
        show_held_out(f"{name}, trees for cameras, zones alone", models, zones_alone(drives)),
    ]


def with_errors(
    data: Path, models: HeldOutModels, drives: Sequence[Drive]
) -> dict[str, Sequence[Bins]]:
    people, rng = read_dmd(data / "dmd_zones", HELD_OUT_PEOPLE), np.random.default_rng(0)
    confusion, answers = zone_confusion(people), steady_answers(people)
    for zone in (Zone.FRONT, Zone.LEFT, Zone.RIGHT, Zone.REARVIEW):
        shares = {other.label: confusion[zone, other] for other in Zone if confusion[zone, other]}
        show_scores(f"Our classifier's answers for {zone.label}", shares)
    drawn = [*drives] * DRAWS
    plotted = {
        "Simulated errors": (through_a_camera(drive, rng) for drive in drawn),
        "Replayed errors": (replayed(drive, answers, rng) for drive in drawn),
    }
    found = {name: show_both_parts(name, models, windowed(each)) for name, each in plotted.items()}
    for name, spoiled in {
        "Azimuth with a camera's error": (with_azimuth_error(d, rng) for d in drives),
        "Zones confused in each sample": (confused(d, confusion, 0, rng) for d in drives),
        "Zones confused for a glance": (confused(d, confusion, 1, rng) for d in drives),
    }.items():
        show_both_parts(name, models, windowed(spoiled))
    return dict(found)


def plot(found: Mapping[str, Sequence[Bins]], path: Path) -> None:
    figure = Figure(figsize=(9, 3.3), layout="constrained")
    ends = np.array([0, 0.5])
    for axes, (title, curves) in zip(figure.subplots(1, len(found)), found.items(), strict=True):
        axes.fill_between(ends, ends - 0.05, ends + 0.05, color="0.9", label="Within .05")
        for label, marker, bins in zip(("All inputs", "Zones alone"), "os", curves, strict=True):
            axes.plot(bins["said"], bins["followed"], marker=marker, markersize=4, label=label)
        axes.set(title=title, xlim=ends, ylim=ends, xlabel="Probability given")
    figure.axes[0].set_ylabel("Share followed by the lane change")
    figure.axes[0].legend(frameon=False)
    figure.savefig(path, dpi=100)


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
    parser.add_argument("--plot", type=Path, help="picture to draw the reliability in")
    arguments = parser.parse_args()
    found = shipped(arguments.data)
    if arguments.plot:
        plot(found, arguments.plot)
    for part in (cabin_clips, baselines, brain4cars):
        part(arguments.data)


if __name__ == "__main__":
    main()
