"""Train the shipped task model and print its card. Arguments: DATA FILE"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from benchmarks.datasets.task_sets import CREDIT, LABELS, read_desk, read_drives
from benchmarks.scorers.task import (
    LONG_S,
    SHORT_S,
    accuracy,
    as_shipped,
    confusion,
    detected,
    held_out_models,
    pieces,
    training_pieces,
)
from gaze_dynamics.core.records.eyes import NO_TASK
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.eyes.task.model import Method
from gaze_dynamics.eyes.task.training import describe, fit_task_model
from gaze_dynamics.io.event_model import load_event_model
from gaze_dynamics.io.files import refuse_to_replace
from gaze_dynamics.io.models.task import save_task_model
from gaze_dynamics.jobs.evaluate.task.answers import answers, sureness

_METHODS = {
    "patterns": "Scanpath patterns in no unit and at no rate, and a small neural network.",
    "paper": (
        "90 features and an RBF SVM (Braunagel et al.). They are in the trackers' own units, "
        "so this model tells none by the device, and suits no other."
    ),
}


def train_task(
    data: Path | str, out: Path | str, *, method: Method = "patterns", overwrite: bool = False
) -> dict[str, Any]:
    """`data` holds desktop_activity and dreyeve. Writes the model to `out`; returns its card."""
    data, out = Path(data), Path(out)
    if not overwrite:
        refuse_to_replace(out)
    recordings = as_shipped([*read_desk(data / "desktop_activity"), *read_drives(data / "dreyeve")])
    named = [recording for recording in recordings if recording.label in LABELS]
    stage = EyeEventStage(EventParameters(), load_event_model())
    examples = describe(detected(training_pieces(recordings), stage), method, SHORT_S, LONG_S)
    model = fit_task_model(examples, LABELS)
    models, held_out = held_out_models(examples, LABELS), {}
    for length in (SHORT_S, LONG_S):
        found = answers(models, detected(pieces(named, length), stage))
        held_out[f"{length:g} s"] = {
            "tasks": round(accuracy(a for a in found if a.truth != NO_TASK), 3),
            NO_TASK: round(accuracy(a for a in found if a.truth == NO_TASK), 3),
            "reported_of_tasks": sureness([a for a in found if a.truth != NO_TASK]),
            "answers": confusion(found),
        }
    card = {
        "name": "Secondary task from eye movements",
        "data": CREDIT,
        "people": len(models),
        "method": _METHODS[method],
        "command": "python -m training.task DATA FILE",
        "held_out": held_out,
        "limits": (
            "Reading, watching and browsing come from desk recordings at a large monitor, not "
            "from a car. None is manual driving, recorded with another tracker; a passive driver "
            "was not recorded. An activity that was not recorded may get one of these labels. "
            "Both trackers were head-worn; others were only simulated. Research software, "
            "certified to no standard."
        ),
    }
    save_task_model(out, replace(model, card=card))
    return card


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds desktop_activity and dreyeve")
    parser.add_argument("out", type=Path)
    parser.add_argument("--method", choices=get_args(Method), default="patterns")
    parser.add_argument("--overwrite", action="store_true")
    print(json.dumps(train_task(**vars(parser.parse_args())), indent=2))


if __name__ == "__main__":
    main()
