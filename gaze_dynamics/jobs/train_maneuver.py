"""Train the lane-change model on DR(eye)VE, as the shipped one was."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from gaze_dynamics.dynamics.drives import WindowedDrive, run_windower
from gaze_dynamics.dynamics.training import FALSE_ALARMS_PER_HOUR, fit_model
from gaze_dynamics.dynamics.windower import WindowerParameters
from gaze_dynamics.evaluation.maneuver import evaluate_lane_changes
from gaze_dynamics.io.atomic import refuse_to_replace
from gaze_dynamics.io.dreyeve import CREDIT, read_dreyeve
from gaze_dynamics.io.maneuver_model import save_maneuver_model


def train_maneuver(
    folder: Path | str, out: Path | str, *, overwrite: bool = False
) -> dict[str, Any]:
    """Write the model to `out`, and return its card, whose `held_out` holds the figures."""
    folder, out = Path(folder), Path(out)
    if not overwrite:
        refuse_to_replace(out)
    drives = _windowed(folder, side_windows=False)
    model = fit_model(drives)
    variants = {"junction looks as mirror zones": _windowed(folder, side_windows=True)}
    card = {
        "name": "Lane changes from glances",
        "data": CREDIT,
        "drives": len(drives),
        "drivers": len({drive.driver for drive in drives}),
        "windower": WindowerParameters().model_dump(),
        "method": (
            "Probabilities: monotonic boosted trees on mirror and shoulder checks, alarming at a "
            f"threshold set out of fold for {FALSE_ALARMS_PER_HOUR:g} false alarms an hour. "
            "Speed: a fitted factor on the odds, which never falls as speed rises. "
            "Fitness: Mahalanobis distance of gaze accumulation (Martin et al.)."
        ),
        "command": "gaze-dynamics train maneuver DATA --out FILE",
        "held_out": evaluate_lane_changes(drives, variants),
        "limits": (
            "Trained and scored on eye-tracker zones, not a camera's. Side looks at junctions "
            "alarm too, though less with speed known. A lane change without a check is missed. "
            "Research software, certified to no standard."
        ),
    }
    save_maneuver_model(out, replace(model, card=card))
    return card


def _windowed(folder: Path, side_windows: bool) -> list[WindowedDrive]:
    drives = read_dreyeve(folder, side_windows)
    return [run_windower(drive, WindowerParameters()) for drive in drives]
