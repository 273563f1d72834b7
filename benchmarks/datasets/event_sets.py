"""Public gaze recordings with a label per sample, as tables in a data folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchmarks.datasets.table import read_table
from benchmarks.datasets.tracker_gaze import tracker_gaze
from gaze_dynamics.core.records import GazeUnit, Movement
from gaze_dynamics.eyes.events.labelled import LabelledGaze

# Post-saccadic oscillations and undefined samples stay unknown.
_LABELS = {
    "F": Movement.FIXATION,
    "S": Movement.SACCADE,
    "P": Movement.PURSUIT,
    "B": Movement.BLINK,
    "N": Movement.BLINK,
}
_HMR_RATE = 200
LUND_RATES = "native", "60hz", "25hz"


def read_lund(folder: Path, rate: str = "native") -> list[LabelledGaze]:
    """`rate` is one of LUND_RATES. The labels are those of the coder MN."""
    return [
        LabelledGaze(
            name,
            name.split("_")[0],
            tracker_gaze(
                rows.t_s, np.radians(rows.x_deg), -np.radians(rows.y_deg), GazeUnit.RADIAN
            ),
            _labels(rows.label_mn),
        )
        for name, rows in _recordings(
            folder / f"gaze_{rate}.csv.gz", ["recording"], ["t_s", "x_deg", "y_deg"], "label_mn"
        )
    ]


def read_ibdt(folder: Path) -> list[LabelledGaze]:
    return [
        LabelledGaze(
            name,
            name.split("_")[0],
            tracker_gaze(rows.t_s, rows.x_px, -rows.y_px),
            _labels(rows.label),
        )
        for name, rows in _recordings(
            folder / "pupil_track.csv.gz", ["recording"], ["t_s", "x_px", "y_px"], "label"
        )
    ]


def read_hmr(folder: Path) -> list[LabelledGaze]:
    return [
        LabelledGaze(
            name,
            name,
            tracker_gaze(
                np.arange(len(rows)) / _HMR_RATE, rows.x, rows.y, confidence=rows.confidence
            ),
            _labels(rows.label),
        )
        for name, rows in _recordings(
            folder / "pupil_track.csv.gz", ["recording"], ["x", "y", "confidence"], "label"
        )
    ]


def read_errand(folder: Path) -> list[LabelledGaze]:
    """Its labels come from the tracker's software; BLINK stands for lost tracking too."""
    return [
        LabelledGaze(
            name,
            name.split("_")[0],
            tracker_gaze(rows.t_ms / 1000, rows.x, rows.y),
            _labels(rows.tracker_event),
        )
        for name, rows in _recordings(
            folder / "gaze.csv.gz", ["subject", "activity"], ["t_ms", "x", "y"], "tracker_event"
        )
    ]


def _recordings(
    path: Path, keys: Sequence[str], numbers: Sequence[str], label: str
) -> Iterator[tuple[str, pd.DataFrame]]:
    columns = dict.fromkeys((*keys, label), str) | dict.fromkeys(numbers, float)
    groups = read_table(path, **columns).groupby(list(keys), sort=False)
    return (("_".join(key), rows) for key, rows in groups)


def _labels(letters: pd.Series) -> NDArray[np.int8]:
    return np.array([_LABELS.get(letter, Movement.UNKNOWN) for letter in letters], np.int8)
