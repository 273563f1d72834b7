"""Hand-labelled drives spoiled as a cabin camera would spoil them. The errors are synthetic."""

from collections.abc import Collection
from dataclasses import replace
from math import exp, radians, sqrt

import numpy as np
from scipy.signal import lfilter

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.dynamics.drives import Drive
from gaze_dynamics.evaluation.zones import Recording, dmd_face, median_front
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages import build_zone_classifier

AZIMUTH_ERROR = radians(3.6)  # the size of the face stage's error on stills
AZIMUTH_ERROR_S = 0.5  # how long an error lasts


def zone_confusion(recordings: Collection[Recording]) -> Floats:
    """Shares (true zone, answer) of the untrained classifier. A zone not shown stays itself."""
    counts = np.zeros((len(Zone), len(Zone)))
    for zones, rows in recordings:
        classifier = build_zone_classifier(Config(), median_front(zones, rows))
        for zone, row in zip(zones, rows, strict=True):
            counts[zone, classifier.classify(dmd_face(row)).probabilities.argmax()] += 1
    counts += np.diag(~counts.any(axis=1))
    shares: Floats = counts / counts.sum(axis=1, keepdims=True)
    return shares


def confused(drive: Drive, confusion: Floats, lasting_s: float, rng: np.random.Generator) -> Drive:
    """An answer is drawn when the zone changes, and again after each `lasting_s` in it."""
    changed = np.r_[True, drive.zones[1:] != drive.zones[:-1]]
    entered = drive.stamps[changed][changed.cumsum() - 1]
    piece = (drive.stamps - entered) // max(nanoseconds(lasting_s), 1)
    drawn = changed | np.r_[True, piece[1:] != piece[:-1]]
    cumulative = confusion.cumsum(axis=1)[drive.zones[drawn]]
    answers = (cumulative > rng.random((len(cumulative), 1))).argmax(axis=1)
    return replace(drive, zones=answers.astype(np.uint8)[drawn.cumsum() - 1])


def with_azimuth_error(drive: Drive, rng: np.random.Generator) -> Drive:
    kept = exp(-seconds(int(np.median(np.diff(drive.stamps)))) / AZIMUTH_ERROR_S)
    fresh = rng.normal(0, AZIMUTH_ERROR * sqrt(1 - kept**2), len(drive.stamps))
    return replace(drive, azimuths=drive.filled(drive.azimuths) + lfilter([1], [1, -kept], fresh))
