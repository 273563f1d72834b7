"""Single frames of the Driver Monitoring Dataset (DMD), and the untrained classifier on them.

The table holds MediaPipe's head pose, iris offsets and blink score, and no images.
"""

import csv
import gzip
from collections import defaultdict
from collections.abc import Collection, Sequence
from math import cos, radians, sin
from pathlib import Path

import numpy as np

from gaze_dynamics.core.eyeball import (
    combined_gaze,
    horizontal_surrogate,
    vertical_surrogate,
)
from gaze_dynamics.core.mount import CABIN_FRAME
from gaze_dynamics.core.records import EyeState, Face, Tracking, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.zones.calibration import Calibration, Front

# The layout and the look parameters were checked against the first group, so it is not scored.
CHECKED_PEOPLE = frozenset({1, 5, 6})
HELD_OUT_PEOPLE = frozenset({7, 9, 10, 13, 14})
DMD_ZONES = (
    Zone.FRONT,
    Zone.LEFT,
    Zone.RIGHT,
    Zone.REARVIEW,
    Zone.SPEEDOMETER,
    Zone.CENTER_STACK,
    Zone.RIGHT_WINDSHIELD,
)
_COLUMNS = (
    "head_azimuth_deg",
    "head_elevation_deg",
    "head_roll_deg",
    "left_iris_u",
    "right_iris_u",
    "left_blink",
    "right_blink",
    "left_iris_v",
    "right_iris_v",
)
# An eye's shape, over half its width, for rebuilding the lid height that the table lacks.
_OPEN_LID, _SHUT_LID, _OPEN_GAP, _LID_OVER_IRIS = 0.34, -0.2, 0.6, 0.2
_SHUT_BLINK_SCORE = 0.7
Recording = tuple[list[Zone], Floats]


def read_dmd(folder: Path, people: Collection[int]) -> list[Recording]:
    recordings = defaultdict(list)
    with gzip.open(folder / "features.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            if int(row["person"]) in people:
                recordings[row["person"], row["recording"]].append(row)
    return [
        (
            [Zone[row["zone"].upper()] for row in rows],
            np.array([[float(row[column]) for column in _COLUMNS] for row in rows]),
        )
        for rows in recordings.values()
    ]


def zone_recalls(
    recordings: Collection[Recording],
    config: Config,
    eyes: EyeState = EyeState.OPEN,
    answers: Sequence[Zone] = DMD_ZONES,
) -> dict[Zone, float]:
    """Their mean is the balanced accuracy. The likeliest zone among `answers` is scored."""
    hits = defaultdict(list)
    for zones, rows in recordings:
        classifier = build_zone_classifier(config, median_front(zones, rows))
        for zone, row in zip(zones, rows, strict=True):
            probabilities = classifier.classify(dmd_face(row, eyes)).probabilities
            hits[zone].append(max(answers, key=probabilities.__getitem__) == zone)
    return {zone: float(np.mean(hits[zone])) for zone in sorted(hits)}


def median_front(zones: Sequence[Zone], rows: Floats) -> Calibration:
    ahead = dmd_face(np.median(rows[np.equal(zones, Zone.FRONT)], axis=0))
    head, gaze = (
        (ahead.head_azimuth, ahead.head_elevation),
        (ahead.gaze_azimuth, ahead.gaze_elevation),
    )
    return Front(head, gaze).stored(True, CABIN_FRAME)


def dmd_face(row: Floats, eyes: EyeState = EyeState.OPEN) -> Face:
    """Each eye's own measures stand in for the eye descriptor, which needs pixels."""
    azimuth, elevation, roll = map(radians, row[:3])
    offset, blink, iris_v = row[3:].reshape(3, 2).mean(axis=1).tolist()
    lid = _lid_height(offset, blink, iris_v, azimuth, roll)
    eye = horizontal_surrogate(offset, azimuth), vertical_surrogate(lid, elevation)
    face = Face(stamp=0, frame_id=CABIN_FRAME, tracking=Tracking.MESH, eyes=eyes)
    face.head_azimuth, face.head_elevation, face.head_roll = azimuth, elevation, roll
    face.gaze_azimuth, face.gaze_elevation = combined_gaze(azimuth, elevation, roll, *eye)
    face.eye_azimuth, face.eye_elevation = eye
    face.eye_opening = max(1 - blink / _SHUT_BLINK_SCORE, 0.0)
    face.eye_descriptor = np.zeros(EYE_DESCRIPTOR_SIZE, np.float32)
    face.eye_descriptor[: len(row) - 3] = row[3:]
    return face


def _lid_height(iris_u: float, blink: float, iris_v: float, azimuth: float, roll: float) -> float:
    """The lid height that our face stage would measure.

    It is the mean of two estimates: from how shut the eye is, and from the iris it follows.
    The table's offsets run along the image's axes, and ours along the line between the corners.
    """
    lowered = (_OPEN_LID - _SHUT_LID) * min(blink / _SHUT_BLINK_SCORE, 1.0)
    iris_height = -iris_v * (_OPEN_GAP - lowered) / 2 - iris_u * cos(azimuth) * sin(roll)
    return (_OPEN_LID - lowered + iris_height + _LID_OVER_IRIS) / 2
