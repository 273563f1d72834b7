"""How well attention separates the seconds before crashes from ordinary driving, in 100-Car."""

from math import nan
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.scorers.attention_replay import replay
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stamps import TICK
from gaze_dynamics.state.parameters import StateParameters

SYNCS = 60  # of 0.1 s: the length of a baseline, so that neither class has more history
SCORES = "mean_buffer", "lowest_buffer", "off_road_share"
_ZONES = {
    "forward": Zone.FRONT,
    "left_forward": Zone.LEFT_WINDSHIELD,
    "right_forward": Zone.RIGHT_WINDSHIELD,
    "rearview_mirror": Zone.REARVIEW,
    "left_mirror": Zone.LEFT,
    "left_window": Zone.LEFT,
    "right_mirror": Zone.RIGHT,
    "right_window": Zone.RIGHT,
    "instrument_cluster": Zone.SPEEDOMETER,
    "center_stack": Zone.CENTER_STACK,
    "cell_phone": Zone.LAP,
    "interior_object": Zone.OTHER,
    "passenger": Zone.OTHER,
    "eyes_closed": Zone.EYES_CLOSED,
}


def score_epochs(folder: Path, parameters: StateParameters, syncs_after: int = 0) -> Any:
    """A row for each epoch that is coded throughout: its `severity`, and each score.

    An event's epoch ends `syncs_after` its start. A higher score is less attentive.
    """
    events = pd.read_csv(folder / "events.csv", index_col="id")
    rows = []
    for (kind, number), glances in pd.read_csv(folder / "glances.csv").groupby(["kind", "id"]):
        coded = {
            sync: _ZONES.get(glance.zone)
            for glance in glances.itertuples()
            for sync in range(glance.begin_sync, glance.end_sync + 1)
        }
        if kind == "baseline":
            first, severity = min(coded), "Baseline"
        elif number in events.index:
            first = events["start_sync"][number] + syncs_after - SYNCS
            severity = events["severity"][number]
        else:
            continue
        zones = [zone for sync in range(first, first + SYNCS) if (zone := coded.get(sync))]
        if len(zones) == SYNCS:
            rows.append((severity, *_scores(zones, parameters)))
    return pd.DataFrame(rows, columns=["severity", *SCORES])


def separation(epochs: Any, severities: tuple[str, ...]) -> dict[str, float]:
    """Each score's area under the ROC curve, for these severities against the baselines."""
    chosen = epochs[epochs["severity"].isin(("Baseline", *severities))]
    is_event = chosen["severity"] != "Baseline"
    return {score: float(roc_auc_score(is_event, chosen[score])) for score in SCORES}


def _scores(zones: list[Zone], parameters: StateParameters) -> tuple[float, float, float]:
    # The last zone is repeated so that its time passes, and the tick at its end falls due.
    samples = [(sync / 10, zone, nan) for sync, zone in enumerate([*zones, zones[-1], zones[-1]])]
    by_tick = {s.stamp // TICK: s.attention_buffer for s in replay(samples, parameters)}
    drained = parameters.buffer_s - np.array([by_tick[sync + 1] for sync in range(SYNCS)])
    off_road = np.mean([zone not in ROAD_ZONES for zone in zones])
    return float(drained.mean()), float(drained.max()), float(off_road)
