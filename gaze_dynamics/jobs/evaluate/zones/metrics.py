"""Scores a study's gaze zones, frame by frame and as gaze accumulation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.evaluate.findings import PREDICTIONS, Findings, Lacking, Rows, Time
from gaze_dynamics.jobs.evaluate.scores import classification
from gaze_dynamics.jobs.studies.nine_zones import Zones

WINDOW_S, STEP_S = 5, 1
# The share of a window's frames that need labels; annotators skip the moves between zones.
LEAST_LABELLED = 0.8
_LONGEST_STEP = SECOND // 2
_LEAST_WINDOWS = 5

_NAMES = [zone.label for zone in Zone]


class ZoneTrack(NamedTuple):
    """A recording's frames. The truth is unknown where there is no label."""

    driver: str
    recording: str
    stamps: NDArray[np.int64]
    truth: Zones
    estimate: Zones


def accumulation_errors(tracks: Iterable[ZoneTrack]) -> dict[str, Any]:
    """Compare estimated with true gaze accumulation, by equations 1 and 2 of Martin et al.

    Returns each zone's percentiles, over the windows to which the equation applies.
    """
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


def score_zones(tracks: Sequence[ZoneTrack]) -> Findings:
    rows = Rows(("recording", "driver", "t", "truth", "answer"), _frames(tracks))
    findings = Findings({"scores": zone_scores(tracks)}, tables={PREDICTIONS: rows})
    findings.attempt("accumulation", accumulation_errors, tracks)
    return findings


def zone_scores(tracks: Sequence[ZoneTrack]) -> dict[str, Any]:
    if not any(track.truth.any() for track in tracks):
        raise Lacking("no label of a scored zone covers a frame; check `clock` and `time_offset_s`")
    cases = ((driver, truth, answer) for _, driver, _, truth, answer in _frames(tracks))
    return classification(cases, _NAMES[1:])


def _frames(tracks: Sequence[ZoneTrack]) -> Iterator[tuple[str, str, Time, str, str]]:
    for track in tracks:
        frames = np.column_stack([track.stamps, track.truth, track.estimate])
        for stamp, truth, answer in frames[track.truth != Zone.UNKNOWN].tolist():
            yield track.recording, track.driver, Time(stamp), _NAMES[truth], _NAMES[answer]
