"""Brain4Cars head pose before lane changes (Jain et al., ICCV 2015). It is for scoring only."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.base import Floats

RATE_HZ = 30
_COLUMNS = {"straight": 0, "lane_change_left": 1, "lane_change_right": 2}


class Clips(NamedTuple):
    """Each clip ends at its maneuver."""

    truth: NDArray[np.intp]  # keep, left or right
    days: NDArray[Any]  # the data names no drivers
    poses: Floats  # (clips, frames, pitch yaw roll) in radians; NaN when untracked
    lanes: Floats  # (clips, 3): a lane to the left, one to the right, an intersection near


def read_brain4cars(folder: Path) -> Clips:
    """Leaves out turns, untracked clips, and short ones, whose padding gives the label away."""
    try:
        table = pd.read_csv(folder / "clips.csv")
        with np.load(folder / "head.npz") as head:
            poses = head["euler"]
        kept = table.query("label in @_COLUMNS and full_length == 1 and tracked_frames > 0")
        lanes = [kept["lane"] < kept["lanes"], kept["lane"] > 1, kept["near_intersection"]]
        truth = kept["label"].map(_COLUMNS).to_numpy()
        return Clips(truth, kept["day"].to_numpy(), poses[kept["clip"]], np.array(lanes, float).T)
    except (OSError, ValueError, LookupError, NameError) as error:
        raise InputError(f"{folder}: not the Brain4Cars tables: {error}") from error
