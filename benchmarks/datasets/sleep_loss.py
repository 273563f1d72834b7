"""The lids and reaction times of people who lost a night's sleep."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.datasets.table import read_table
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.base import Floats

CREDIT = (
    'Massoz, Verly and Van Droogenbroeck, "Multi-Timescale Drowsiness Characterization Based on a '
    "Video of a Driver's Face\", Sensors 18(9):2801, 2018; github.com/QMassoz/mts-drowsiness. "
    "The repository states no terms."
)
RATE_HZ = 30
_MINUTE_S = 60
_MANY_LAPSES = 20


class ReactionTest(NamedTuple):
    name: str
    subject: int
    rested: bool
    impaired: bool  # it has 20 or more lapses
    openings: Floats  # at RATE_HZ, as a zone log's `eye_opening`
    reactions_s: dict[int, float]  # for each minute from 0, the harmonic mean


def read_sleep_loss(folder: Path) -> list[ReactionTest]:
    labels = read_table(folder / "labels.csv", test_id=str, subject=int, test=int, lapses=int)
    reactions = read_table(folder / "reactions.csv", test_id=str, t=float, reaction_s=float)
    minutes = (reactions["t"] // _MINUTE_S).astype(int)
    means = 1 / (1 / reactions["reaction_s"]).groupby([reactions["test_id"], minutes]).mean()
    try:
        with np.load(folder / "eyelids.npz") as gaps:
            return [
                ReactionTest(
                    name,
                    subject,
                    test == 1,
                    lapses >= _MANY_LAPSES,
                    _openings(gaps[name]),
                    means[name].to_dict(),
                )
                for name, subject, test, lapses in labels.itertuples(index=False)
            ]
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"{folder}: not the sleep loss data: {error}") from error


def _openings(gaps: Floats) -> Floats:
    """No rested baseline is known, so the usual gap is taken from the first minute."""
    gap = gaps.astype(float).mean(axis=1)
    openings: Floats = np.clip(gap / np.percentile(gap[: _MINUTE_S * RATE_HZ], 75), 0, 1)
    return openings
