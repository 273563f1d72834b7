"""Equations 1 and 2 of Martin et al.: estimated against true gaze accumulation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.evaluate.findings import Lacking
from gaze_dynamics.jobs.evaluate.nine_zones import Zones

WINDOW_S, STEP_S = 5, 1
LEAST_LABELLED = 0.8  # of a window's frames; annotators leave out the moves between zones
_LONGEST_STEP = SECOND // 2
_LEAST_WINDOWS = 5


class ZoneTrack(NamedTuple):
    """A recording's frames. The truth is unknown where there is no label."""

    driver: str
    recording: str
    stamps: NDArray[np.int64]
    truth: Zones
    estimate: Zones


def accumulation_errors(tracks: Iterable[ZoneTrack]) -> dict[str, Any]:
    """Each zone's distributions, as percentiles, over the windows in which the equation applies."""
    pairs = np.array([pair for track in tracks for pair in _windows(track)])
    if len(pairs) < _LEAST_WINDOWS:
        raise Lacking(
            f"This takes zone labels on at least {LEAST_LABELLED:.0%} of the frames of "
            f"{_LEAST_WINDOWS} windows of {WINDOW_S} s, and the study has {len(pairs)} such "
            "windows; label some stretches of 20 s frame by frame."
        )
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for zone in list(Zone)[1:]:
        true, estimated = pairs[:, :, zone].T
        if true.any():
            found["ratio"][zone.label] = _spread(estimated[true > 0] / true[true > 0])
        if (true.any() or estimated.any()) and not true.all():
            found["false_share"][zone.label] = _spread(estimated[true == 0])
    return {"windows": len(pairs), "ratio": found["ratio"], "false_share": found["false_share"]}


def _windows(track: ZoneTrack) -> Iterator[tuple[Floats, Floats]]:
    """True and estimated accumulation over the labelled frames of each unbroken window."""
    stamps, labelled = track.stamps, track.truth != Zone.UNKNOWN
    if not labelled.any():
        return
    first = stamps[labelled][0]
    steps = np.unique((stamps[labelled] - first) // (STEP_S * SECOND))
    for start in (first + steps * STEP_S * SECOND).tolist():
        end = start + WINDOW_S * SECOND
        frames = slice(*stamps.searchsorted([start, end]))
        known = labelled[frames]
        longest_step = np.diff(stamps[frames], prepend=start, append=end).max()
        if longest_step <= _LONGEST_STEP and known.mean() >= LEAST_LABELLED:
            yield _shares(track.truth[frames][known]), _shares(track.estimate[frames][known])


def _shares(zones: Zones) -> Floats:
    return np.bincount(zones, minlength=len(Zone)) / len(zones)


def _spread(values: Floats) -> dict[str, Any]:
    return {
        "windows": len(values),
        "mean": round(float(values.mean()), 4),
        "percentiles": np.percentile(values, range(101)).round(4).tolist(),
    }
