"""Print its figures of docs/accuracy.md. Arguments: DATA"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.scorers import surroundings
from benchmarks.scorers.surroundings import LaneResult
from gaze_dynamics.core.records import Occupancy, Sector


def verdict(lane: LaneResult) -> str:
    if lane.agrees:
        return "right" if lane.label else f"open, seen to {lane.view:.0f} m"
    if lane.measured < lane.labelled:
        low, high = lane.heights.min(), lane.heights.max()
        return f"unlabelled and nearer: returns {low:.1f} to {high:.1f} m high"
    return "MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds lidar")
    sweeps = list(surroundings.read_sweeps(parser.parse_args().data / "lidar"))
    led, agreeing = [], []
    for sweep in sweeps:
        print(sweep.name)
        for lane in surroundings.compare_lanes(sweep):
            gaps = f"box {lane.labelled:5.2f} m, measured {lane.measured:5.2f} m"
            print(f"  {lane.sector.label:12} {lane.label:11} {gaps}: {verdict(lane)}")
            agreeing.append(lane.agrees)
            if lane.sector is Sector.AHEAD and np.isfinite(lane.labelled):
                led.append(sweep)
    print(f"{sum(agreeing)} of {len(agreeing)} lanes agree with the boxes")

    errors = np.abs([surroundings.closing_errors(s, v) for s in led for v in (-2, 0, 2, 5, 10, 20)])
    given = errors[np.isfinite(errors)]
    print(
        f"Synthetic, closing speed: given in {given.size} of {errors.size} sweeps, "
        f"largest error {given.max():.2f} m/s"
    )
    answers = list(surroundings.passing(sweeps[-1], "truck", np.arange(0, -35, -0.5)))
    for inside, answer in ((True, Occupancy.OCCUPIED), (False, Occupancy.FREE)):
        seen = [occupancy for truth, occupancy in answers if truth is inside]
        print(f"Synthetic, blind spot {answer.label}: {seen.count(answer)} of {len(seen)} right")


if __name__ == "__main__":
    main()
