"""Front, the layout and the forest of one car, from looks in the cabin frame."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gaze_dynamics.core.angles import gaze_angles, head_angles
from gaze_dynamics.core.mount import CABIN_FRAME
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Face, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.zones.calibration import Front
from gaze_dynamics.zones.forest import Method, ZoneForest, fit_forest, zone_features
from gaze_dynamics.zones.guided.regions import fit_regions
from gaze_dynamics.zones.guided.stares import Stare, median_of
from gaze_dynamics.zones.layout import CabinLayout, Region, ZoneMap
from gaze_dynamics.zones.look import look_of
from gaze_dynamics.zones.stage import ZoneClassifier, ZoneParameters

_MOST_FOLDS = 3
_MOST_FRAMES = 150  # of one look; neighbouring frames add little
Confusion = dict[Zone, Counter[Zone]]  # frames, by the zone looked at and the zone answered


@dataclass(frozen=True)
class Cabin:
    front: Front
    layout: CabinLayout
    forest: ZoneForest

    def classifier(self, parameters: ZoneParameters) -> ZoneClassifier:
        return ZoneClassifier(
            ZoneMap(self.layout, self.layout.drive_side),
            parameters,
            mounted=True,
            calibration=self.front.stored(True, CABIN_FRAME),
            forest=self.forest,
        )


@dataclass(frozen=True)
class CabinFitter:
    usual: Mapping[Zone, Region]  # the layout to start from, for this drive side
    drive_side: DriveSide
    parameters: ZoneParameters
    method: Method = "blend"

    def centre(self, faces: Iterable[Face], front: Front) -> Floats:
        """Where they look, in degrees from Front."""
        looks = (look_of(face, front, self.parameters) for face in faces)
        centre: Floats = np.degrees(np.median([look.angles for look in looks if look], axis=0))
        return centre

    def fit(self, stares: Sequence[Stare]) -> Cabin:
        front = front_of(stares)
        faces: dict[Zone, list[Face]] = defaultdict(list)
        for stare in stares:
            faces[stare.zone] += _thinned(stare)
        centres = {zone: self.centre(faces[zone], front) for zone in faces}
        regions = {zone.label: region for zone, region in fit_regions(self.usual, centres).items()}
        layout = CabinLayout.model_validate({"drive_side": self.drive_side, "zones": regions})
        features = np.array([zone_features(face) for zone in faces for face in faces[zone]])
        labels = [zone for zone in faces for _ in faces[zone]]
        forest = fit_forest(features, labels, CABIN_FRAME, self.method, front.method)
        return Cabin(front, layout, forest)

    def held_out(self, stares: Sequence[Stare]) -> Confusion:
        """Each look, read by a fit without it. A zone that was looked at once has no row."""
        looks = Counter(stare.zone for stare in stares)
        earlier: Counter[Zone] = Counter()
        folds: list[int | None] = []
        for stare in stares:
            folds.append(earlier[stare.zone] % _MOST_FOLDS if looks[stare.zone] > 1 else None)
            earlier[stare.zone] += 1
        confusion: Confusion = defaultdict(Counter)
        for fold in set(folds) - {None}:
            rest = [stare for stare, own in zip(stares, folds, strict=True) if own != fold]
            classifier = self.fit(rest).classifier(self.parameters)
            for stare in (stare for stare, own in zip(stares, folds, strict=True) if own == fold):
                confusion[stare.zone].update(classifier.classify(f).zone for f in _thinned(stare))
        return dict(sorted(confusion.items()))


def front_of(stares: Sequence[Stare]) -> Front:
    faces = [face for stare in stares if stare.zone == Zone.FRONT for face in stare.faces]
    return Front(median_of(faces, head_angles), median_of(faces, gaze_angles), faces[0].gaze_method)


def _thinned(stare: Stare) -> list[Face]:
    return stare.faces[:: 1 + len(stare.faces) // _MOST_FRAMES]
