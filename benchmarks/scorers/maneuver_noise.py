"""Hand-labelled drives spoiled as a cabin camera would spoil them. The errors are synthetic."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from benchmarks.scorers.zones import Recording, dmd_face, median_front
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.dynamics.forecast.drives import Drive, latest_at
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.zones.steady import SteadyParameters, ZoneFilter

ANSWER_INTERVAL = nanoseconds(0.1)  # between the rows of DMD
SETTLING_ROWS = 2  # these first rows of a look still show the one before: a delay, and no error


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


def steady_answers(
    recordings: Collection[Recording], settling: int = SETTLING_ROWS
) -> dict[Zone, NDArray[np.uint8]]:
    """For each true zone, the untrained classifier's answers in turn, after the zone filter."""
    answers = defaultdict(list)
    for zones, rows in recordings:
        classifier = build_zone_classifier(Config(), median_front(zones, rows))
        steadier = ZoneFilter(SteadyParameters())
        for index, (zone, row) in enumerate(zip(zones, rows, strict=True)):
            face = replace(dmd_face(row), stamp=index * ANSWER_INTERVAL)
            answer = steadier.steady(classifier.classify(face), face).zone
            if all(earlier == zone for earlier in zones[max(index - settling, 0) : index]):
                answers[zone].append(answer)
    return {zone: np.array(own, np.uint8) for zone, own in answers.items()}


def replayed(
    drive: Drive, answers: Mapping[Zone, NDArray[np.uint8]], rng: np.random.Generator
) -> Drive:
    """Each glance gets a random stretch of its zone's answers, so errors last as they did.

    The answers come as late as the zone filter makes them.
    """
    changed = np.r_[True, drive.zones[1:] != drive.zones[:-1]]
    glance, zones = changed.cumsum() - 1, drive.zones.copy()
    steps = (drive.stamps - drive.stamps[changed][glance]) // ANSWER_INTERVAL
    places = rng.integers(2**31, size=changed.sum())[glance] + steps
    for zone, own in answers.items():
        zones[drive.zones == zone] = own.take(places[drive.zones == zone] % len(own))
    delay = nanoseconds(SteadyParameters().switch_delay_s)
    late = zones[latest_at(drive.stamps, drive.stamps - delay)]
    return replace(drive, zones=late, from_camera=True)
