"""Scoring pupil detection on labelled stills, and on eye videos with a recorded track."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaze_dynamics.core.records import EyeState, Frame, Pupil
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.io.media.images import read_still
from gaze_dynamics.vision.pupil.stage import PupilStage

# What was looked at during development. Neighbouring numbers show the same eye, hence blocks.
DEVELOPMENT_STILLS = (range(100, 150), range(300, 350), range(500, 550))
DEVELOPMENT_VIDEO = "s1_r4"
_SHORTEST_BLINK = 3  # frames


@dataclass(frozen=True)
class Still:
    frame: Frame
    centre: tuple[float, float]
    held_out: bool


def read_stills(folder: Path) -> Iterator[Still]:
    for row in pd.read_csv(folder / "labels.csv").itertuples():
        number = int(Path(row.image).stem.removeprefix("eye"))
        frame = Frame(stamp=0, pixels=read_still(folder / "images" / row.image))
        held_out = not any(number in block for block in DEVELOPMENT_STILLS)
        yield Still(frame, (row.cx, row.cy), held_out)


def centres(pupils: Sequence[Pupil]) -> Floats:
    return np.array([(pupil.x, pupil.y) for pupil in pupils]).reshape(-1, 2)


def still_errors(stage: PupilStage, stills: Sequence[Still]) -> Floats:
    """In pixels. NaN, for no pupil, is within no limit and so counts as a miss."""
    found = centres([stage.still(still.frame) for still in stills])
    return _lengths(found - [still.centre for still in stills])


@dataclass(frozen=True)
class TrackScore:
    """Against another detector's track, whose frames an expert labelled F, S, P or N (noise)."""

    distances: Floats  # from the recorded centre, in F, S and P frames
    fixation_steps: Floats  # from one F frame to the next
    saccade_gains: Floats  # our step along the recorded one over its length, in large S steps
    blinks_seen: NDArray[np.bool_]  # for each longer recorded gap, whether we saw the eye shut
    gap_states: NDArray[np.int_]  # our EyeState in the frames of those gaps
    shut_while_seen: NDArray[np.bool_]  # for each F, S and P frame


def score_track(pupils: Sequence[Pupil], recorded: pd.DataFrame) -> TrackScore:
    """`recorded` has a row for each pupil, with x_px, y_px, valid and label."""
    ours, theirs = centres(pupils), recorded[["x_px", "y_px"]].to_numpy()
    states = np.array([int(pupil.eye) for pupil in pupils])
    labels, valid = recorded["label"].to_numpy(), recorded["valid"].to_numpy() == 1
    seen = valid & (labels != "N")
    our_steps, their_steps = np.diff(ours, axis=0), np.diff(theirs, axis=0)
    large = (labels[1:] == "S") & seen[:-1] & (_lengths(their_steps) >= 5)
    along = (our_steps * their_steps).sum(axis=1)[large]
    bounds = np.flatnonzero(np.diff(~valid, prepend=False, append=False)).reshape(-1, 2)
    gaps = [states[start:end] for start, end in bounds if end - start >= _SHORTEST_BLINK]
    return TrackScore(
        _lengths(ours - theirs)[seen],
        _lengths(our_steps)[(labels[1:] == "F") & (labels[:-1] == "F")],
        along / _lengths(their_steps)[large] ** 2,
        np.array([EyeState.CLOSED in gap for gap in gaps], bool),
        np.array([state for gap in gaps for state in gap], int),
        states[seen] == EyeState.CLOSED,
    )


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=1))
