"""A study's gaze zones, frame by frame."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gaze_dynamics.core.records import Zone
from gaze_dynamics.evaluation.study.accumulation import ZoneTrack, accumulation_errors
from gaze_dynamics.jobs.evaluate.findings import PREDICTIONS, Findings, Lacking, Rows, Time
from gaze_dynamics.jobs.evaluate.scores import classification

_NAMES = [zone.label for zone in Zone]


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
