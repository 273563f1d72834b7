"""Train the shipped lane-change model and print its card. Arguments: DATA FILE"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from benchmarks.datasets.dreyeve import CREDIT, read_dreyeve
from benchmarks.scorers.maneuver_dreyeve import filmed, fit_lane_changes, windowed
from gaze_dynamics.dynamics.training import FALSE_ALARMS_PER_HOUR
from gaze_dynamics.dynamics.windower.stage import WindowerParameters
from gaze_dynamics.io.maneuver_model import save_maneuver_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds dreyeve")
    parser.add_argument("out", type=Path)
    parser.add_argument("--overwrite", action="store_true")
    arguments = parser.parse_args()
    if arguments.out.exists() and not arguments.overwrite:
        parser.error(f"{arguments.out} exists; --overwrite replaces it")
    drives = list(read_dreyeve(arguments.data / "dreyeve"))
    card = {
        "name": "Lane changes from glances",
        "data": CREDIT,
        "drives": len(drives),
        "drivers": len({drive.driver for drive in drives}),
        "windower": WindowerParameters().model_dump(),
        "method": (
            "Gaze probabilities: monotonic boosted trees on mirror and shoulder checks. With "
            "speed: a fitted factor on the odds, or deeper trees that also see the gaze's azimuth "
            "on the road and the steering, where those are known. Each is set out of fold for "
            f"{FALSE_ALARMS_PER_HOUR:g} false alarms an hour, and calibrated to a lane change "
            "within 5 s. Zones from a camera have a second set of all these, trained with "
            "simulated errors. "
            "Fitness: Mahalanobis distance of gaze accumulation (Martin et al.)."
        ),
        "command": "python -m training.maneuver DATA FILE",
        "held_out": "See docs/accuracy.md, or run benchmarks/accuracy/maneuver.py.",
        "limits": (
            "Trained and scored on an eye tracker's zones and angles, with the GPS course standing "
            "in for steering. A camera's errors are only simulated. Side looks at junctions alarm "
            "too. Most lane changes without a check are missed. Research software, certified to no "
            "standard."
        ),
    }
    (model,) = fit_lane_changes(windowed(drives) + filmed(drives), [FALSE_ALARMS_PER_HOUR])
    save_maneuver_model(arguments.out, replace(model, card=card))
    print(json.dumps(card, indent=2))


if __name__ == "__main__":
    main()
