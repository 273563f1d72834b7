"""Synthetic streams of faces, with the noise of a tracked gaze and the lids of a blink."""

from collections.abc import Sequence
from itertools import groupby
from math import exp, radians, sqrt

import numpy as np

from gaze_dynamics.core.angles import Angles
from gaze_dynamics.core.records import EyeState, Face, Tracking, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.zones.look import LookParameters
from gaze_dynamics.zones.stage import ZoneClassifier

Looks = Sequence[tuple[Angles, float]]  # degrees from Front, and for how many seconds
SACCADE_S = 0.06
_JITTER_DEG, _WANDER_DEG, _WANDER_S = 1.5, 2.0, 0.5
_LID_FALL_S, _LID_RISE_S, _SHUT_BELOW = 0.1, 0.3, 0.35
_SAG_DEG = 35  # how far too low the gaze would read under fully lowered lids
_MEASURED = LookParameters()


def noisy_faces(
    looks: Looks, rate: float, seed: int, blinks: Sequence[tuple[float, float]] = ()
) -> list[Face]:
    """The gaze jitters and wanders. A blink is the start and end of fully shut lids."""
    random = np.random.default_rng(seed)
    ends = np.cumsum([duration for _, duration in looks])
    times = np.arange(random.random() / rate, ends[-1], 1 / rate)
    corners = np.column_stack(((0, *(ends[:-1] + SACCADE_S / 2)), ends - SACCADE_S / 2)).ravel()
    targets = np.repeat([angles for angles, _ in looks], 2, axis=0)
    true = np.column_stack([np.interp(times, corners, axis) for axis in targets.T])
    opening = np.ones(len(times))
    for start, end in blinks:
        lids = start - _LID_FALL_S, start, end, end + _LID_RISE_S
        opening = np.minimum(opening, np.interp(times, lids, (1, 0, 0, 1)))
    gaze = true + random.normal(0, _JITTER_DEG, true.shape) + _wander(len(times), rate, random)
    gaze[:, 1] -= _SAG_DEG * (1 - opening)
    opening += random.normal(0, 0.02, len(times))
    return list(map(_face, times.tolist(), true.tolist(), gaze.tolist(), opening.tolist()))


def _wander(count: int, rate: float, random: np.random.Generator) -> Floats:
    kept, steps = exp(-1 / (rate * _WANDER_S)), random.normal(0, _WANDER_DEG, (count, 2))
    for index in range(1, count):
        steps[index] = kept * steps[index - 1] + sqrt(1 - kept**2) * steps[index]
    return steps


def _face(t: float, true: Angles, gaze: Angles, opening: float) -> Face:
    face = Face(stamp=nanoseconds(t), frame_id="cabin", tracking=Tracking.MESH)
    face.head_azimuth = radians(true[0]) * _MEASURED.head_azimuth_share
    face.head_elevation = radians(true[1]) * _MEASURED.head_elevation_share
    face.eyes, face.eye_opening = EyeState.CLOSED, max(opening, 0.0)
    if opening >= _SHUT_BELOW:
        face.eyes, face.gaze_azimuth = EyeState.OPEN, radians(gaze[0])
        face.gaze_elevation = radians(gaze[1]) * _MEASURED.gaze_elevation_share
    return face


def zone_runs(classifier: ZoneClassifier, faces: Sequence[Face]) -> list[tuple[Zone, float]]:
    """Each run of one zone, with the time of its first frame in seconds."""
    zones = [record for face in faces for record in classifier.step(face)[:1]]
    return [(zone, next(run).stamp / 1e9) for zone, run in groupby(zones, lambda z: z.zone)]
