"""The trained zone model, and `calibrate`, on the Driver Monitoring Dataset. Nothing is kept."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, permutations

import numpy as np

from benchmarks.scorers.zones import Recording, dmd_face, median_front
from gaze_dynamics.core.mount import CABIN_FRAME
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.rig import load_layout
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.vision.selector.view import View
from gaze_dynamics.zones.forest import FEATURES, Method, fit_forest, zone_features
from gaze_dynamics.zones.guided.car import CabinFitter, Confusion, fit_car
from gaze_dynamics.zones.guided.checks import UnsafeCalibrationError
from gaze_dynamics.zones.guided.stares import Stare

People = Mapping[int, Sequence[Recording]]
_TRAINING_STEP = 5
_FRAME = SECOND // 10
_DESCRIPTOR = [name.startswith("eye_descriptor") for name in FEATURES]


@dataclass
class Calibrations:
    """Each is made from one recording, and scored on the same person's other day."""

    made: int = 0
    refusals: list[str] = field(default_factory=list)
    calibrated: Confusion = field(default_factory=lambda: defaultdict(Counter))
    front_only: Confusion = field(default_factory=lambda: defaultdict(Counter))


def recalls_of(confusion: Confusion) -> dict[Zone, float]:
    return {zone: answers[zone] / answers.total() for zone, answers in sorted(confusion.items())}


def one_person_out(
    people: People, method: Method = "blend", descriptor: bool = True
) -> tuple[Confusion, Confusion]:
    """The answers of the trees, and of the whole classifier, which may answer any zone."""
    features, labels = {}, {}
    for person, recordings in people.items():
        faces = (dmd_face(row) for _, rows in recordings for row in rows)
        features[person] = np.array([zone_features(face) for face in faces])
        features[person][:, _DESCRIPTOR] *= descriptor
        labels[person] = [zone for zones, _ in recordings for zone in zones]
    trees: Confusion = defaultdict(Counter)
    whole: Confusion = defaultdict(Counter)
    for person, recordings in people.items():
        others = [other for other in people if other != person]
        forest = fit_forest(
            np.concatenate([features[other] for other in others])[::_TRAINING_STEP],
            [zone for other in others for zone in labels[other]][::_TRAINING_STEP],
            CABIN_FRAME,
            method,
        )
        answers = forest.trees.probabilities(features[person]).argmax(axis=1)
        for zone, answer in zip(labels[person], answers, strict=True):
            trees[zone][forest.zones[answer]] += 1
        for zones, rows in recordings:
            classifier = build_zone_classifier(Config(), median_front(zones, rows), forest)
            for zone, row in zip(zones, rows, strict=True):
                whole[zone][classifier.classify(dmd_face(row)).zone] += 1
    return trees, whole


def calibrate_across_days(people: People) -> Calibrations:
    config, result = Config(), Calibrations()
    fitter = CabinFitter(load_layout().zones, "left", config.zone_classifier)
    for first, second in (pair for days in people.values() for pair in permutations(days, 2)):
        try:
            car = fit_car(list(_stares(first)), fitter, config.perspective_selector, lambda _: None)
        except UnsafeCalibrationError as refusal:
            result.refusals.append(str(refusal))
            continue
        result.made += 1
        (mount,) = car.mounts.values()
        view, front = View(mount, CABIN_FRAME), car.cabin.front.stored(True, CABIN_FRAME)
        calibrated = car.cabin.classifier(config.zone_classifier)
        front_only = build_zone_classifier(config, front)
        for stare in _stares(second):
            for face in stare.faces:
                view.take(face, may_stand_in=False)
                result.calibrated[stare.zone][calibrated.classify(view.face).zone] += 1
                result.front_only[stare.zone][front_only.classify(view.face).zone] += 1
    return result


def _stares(recording: Recording) -> Iterator[Stare]:
    zones, rows = recording
    for zone, indices in groupby(range(len(zones)), zones.__getitem__):
        yield Stare(zone, [replace(dmd_face(rows[n]), stamp=n * _FRAME) for n in indices])
