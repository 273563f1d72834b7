"""Scanpaths around SyncF, as in figure 3 of Martin et al."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.core.timing import SLOWEST
from gaze_dynamics.dynamics.forecast.drives import Drive, latest_at

SPAN_S = 10
MOST_PATHS = 24  # of one maneuver
_RATE = 30


def scanpaths(drives: Sequence[Drive], labels: Sequence[str]) -> dict[str, Any]:
    """An even pick of each maneuver, whatever a model made of them."""
    found = {}
    for label in labels[1:]:
        cases = [(d, e.moment) for d in drives for e in d.events if e.label == label]
        cases.sort(key=lambda case: case[0].driver)
        picked = np.linspace(0, len(cases) - 1, min(len(cases), MOST_PATHS)).round().astype(int)
        if cases:
            found[label] = {"maneuvers": len(cases), "paths": [_path(*cases[i]) for i in picked]}
    return {"span_s": SPAN_S, "labels": found}


def _path(drive: Drive, moment: float) -> dict[str, Any]:
    offsets = np.arange(-SPAN_S * _RATE, SPAN_S * _RATE + 1) / _RATE
    stamps = ((moment + offsets[1:]) * SECOND).round().astype(np.int64)
    rows = latest_at(drive.stamps, stamps)
    age = stamps - drive.stamps[rows]
    zones = np.where((age >= 0) & (age <= SLOWEST), drive.zones[rows], Zone.UNKNOWN)
    edges = [0, *(np.flatnonzero(zones[1:] != zones[:-1]) + 1), len(zones)]
    times = offsets.round(3).tolist()
    runs = [(times[a], times[b], Zone(int(zones[a])).label) for a, b in pairwise(edges)]
    return {"driver": drive.driver, "runs": runs}
