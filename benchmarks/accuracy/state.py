"""Print its figures of docs/accuracy.md. Arguments: DATA"""

import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy import run_parts
from benchmarks.scorers.attention_100car import score_epochs, separation
from benchmarks.scorers.attention_dreyeve import read_drives, score_drive
from benchmarks.scorers.takeover import held_out_bounds
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import TickGrid, nanoseconds
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.stage import DriverMonitor
from gaze_dynamics.state.takeover_fit import Measured, fit_takeovers

CLIPS = "demo_clips/incluit_video2.mp4", "yawdd_clips/31-FemaleGlasses-Yawning.avi"


def dreyeve(data: Path) -> None:
    drivers: dict[str, Counter[str]] = defaultdict(Counter)
    for driver, drive in read_drives(data / "dreyeve"):
        drivers[driver] += score_drive(drive, StateParameters())
    for name, counts in (*sorted(drivers.items()), ("all", sum(drivers.values(), Counter()))):
        hours, caught, glances = counts["seconds"] / 3600, counts["caught"], counts["glances"]
        print(
            f"DR(eye)VE, {name}: {counts['alerts']} distraction alerts in {hours:.2f} h "
            f"({counts['alerts'] / hours:.2f} an hour), {counts['all_alerts']} of any kind; "
            f"{caught} of {glances} injected glances start an alert ({caught / glances:.1%}), "
            f"and {counts['alerting'] - caught} more fall within one"
        )


def hundred_car(data: Path) -> None:
    for after_s in (0, 1):
        epochs = score_epochs(data / "100car", StateParameters(), 10 * after_s)
        counts = epochs["severity"].value_counts().to_dict()
        print(f"100-Car, 6 s that end {after_s} s into the event: {counts}")
        for severities in (("Crash",), ("Crash", "Near-Crash")):
            areas = (f"{name} {auc:.3f}" for name, auc in separation(epochs, severities).items())
            print(f"  AUC, {' and '.join(severities)}: {', '.join(areas)}")


def clips(data: Path) -> None:
    shown = ["attention", "drowsiness", "alert"]
    for clip in CLIPS:
        with tempfile.TemporaryDirectory() as folder:
            analyze(data / clip, Path(folder, "out"), progress=False)
            states = pd.read_csv(Path(folder, "out", "state.csv"))
        changes = states[states[shown].ne(states[shown].shift()).any(axis=1)]
        print(f"{clip}:\n{changes[['t', *shown, 'reasons']].to_string(index=False)}")


def bound(_: Path) -> None:
    random, trials = np.random.default_rng(0), 20_000
    draws = {
        "log-normal": lambda size: random.lognormal(1.0, 0.5, size),
        "gamma": lambda size: random.gamma(3.0, 1.0, size),
        "one in ten 8 s slower": lambda size: (
            random.lognormal(0.8, 0.25, size) + 8 * (random.random(size) < 0.1)
        ),
    }
    for name, draw in draws.items():
        shares = []
        for count in (10, 20, 100):
            samples = draw((trials, count + 1)).tolist()
            held = np.mean(
                [new <= fit_takeovers([*map(Measured, old)]).time.bound_s for new, *old in samples]
            )
            shares.append(f"{held:.1%} from {count} rows")
        print(f"Synthetic takeovers within the bound, {name}: {', '.join(shares)}")


def leeds(data: Path) -> None:
    table = held_out_bounds(data / "takeovers")
    for budget, rows in (*table.groupby("time_budget_s"), ("all", table)):
        print(
            f"Leeds, time budget {budget}: {rows['covered'].sum()} of {len(rows)} takeovers "
            f"({rows['covered'].mean():.1%}) by {rows['driver'].nunique()} drivers are within "
            f"the other drivers' bound, of {rows['bound_s'].mean():.2f} s on average"
        )
    print(f"The slowest took {table['takeover_s'].max():.2f} s")


def speed(data: Path) -> None:
    _, drive = next(read_drives(data / "dreyeve"))
    rows = zip(drive["t"], drive["zone"], strict=True)
    zones = [logged_zone(nanoseconds(t), Zone(zone)) for t, zone in rows]
    monitor, ticks, start = DriverMonitor(StateParameters()), TickGrid(), time.process_time()
    for zone in zones:
        for now in ticks.before(zone.stamp):
            monitor.tick(now)
        monitor.step(zone)
    each = (time.process_time() - start) / len(zones)
    print(f"{each * 1e6:.1f} microseconds of CPU for each 60 Hz sample, ticks included")


def main() -> None:
    run_parts(
        __doc__,
        (dreyeve, hundred_car, clips, bound, leeds, speed),
        "holds dreyeve, 100car, demo_clips, yawdd_clips, takeovers",
    )


if __name__ == "__main__":
    main()
