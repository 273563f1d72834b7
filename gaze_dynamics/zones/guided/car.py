"""Fits a car's mounts, Front, layout and forest to looks at named zones.

`fit_car` is the entry point, for live sessions and recordings alike.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from statistics import median

import numpy as np

from gaze_dynamics.core.angles import gaze_angles, head_angles
from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.mount import CABIN_FRAME, LearnedMount, Mount
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Face, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.vision.selector.stage import PerspectiveSelector, SelectorParameters
from gaze_dynamics.vision.selector.view import View, head_rotation
from gaze_dynamics.zones.calibration import Front
from gaze_dynamics.zones.forest import Method, ZoneForest, fit_forest, zone_features
from gaze_dynamics.zones.guided.checks import (
    UnsafeCalibrationError,
    agreeing_on_front,
    as_prompted,
    usable,
)
from gaze_dynamics.zones.guided.regions import fit_regions
from gaze_dynamics.zones.guided.stares import Stare, median_of, steady
from gaze_dynamics.zones.layout import CabinLayout, Region, ZoneMap
from gaze_dynamics.zones.look import look_of
from gaze_dynamics.zones.stage import ZoneClassifier, ZoneParameters

_MOST_FOLDS = 3
_MOST_FRAMES = 150  # of one look; neighbouring frames add little
Confusion = dict[Zone, Counter[Zone]]  # frames, by the zone looked at and the zone answered

_CONFUSED = 0.2  # of a zone's held-out frames
_UNSAFE = 0.5


def find_mounts(stares: Sequence[Stare], parameters: SelectorParameters) -> dict[str, Mount]:
    """The mounts under which a head that faces the road is upright and points straight ahead.

    A camera that sees the face only when it turns is aligned with one that sees it then too.
    """
    learned: dict[str, LearnedMount] = defaultdict(LearnedMount)
    for stare in (stare for stare in stares if stare.zone == Zone.FRONT):
        views = stare.views()
        for camera, faces in stare.tracked().items():
            for face in views.get(camera) or steady(faces, head_angles):
                sight = rotation(face.sight_azimuth, face.sight_elevation)
                learned[camera].add(np.eye(3), sight @ head_rotation(face), 1.0)
    faces = [face for stare in stares for face in stare.faces]
    turns = {face.camera: None for face in faces} | {
        camera: mount.to_cabin() for camera, mount in learned.items()
    }
    mounts = {camera: None if turn is None else Mount.of(turn) for camera, turn in turns.items()}
    selector = PerspectiveSelector(mounts, parameters, CABIN_FRAME)
    if None in mounts.values():
        for face in faces:
            selector.step(face)
    return selector.mounts()


def in_cabin(stare: Stare, mounts: Mapping[str, Mount], parameters: SelectorParameters) -> Stare:
    """The stare's steady frames in the cabin frame, from each camera the selector might use."""
    views = {camera: faces for camera, faces in stare.views().items() if camera in mounts}
    quality = {camera: median(face.quality for face in faces) for camera, faces in views.items()}
    placed = Stare(stare.zone)
    for camera, faces in views.items():
        if quality[camera] >= max(quality.values()) - parameters.margin:
            view = View(mounts[camera], CABIN_FRAME)
            placed.faces += [view.face for face in faces if view.take(face, may_stand_in=False)]
    return placed


@dataclass(frozen=True)
class Cabin:
    """The fitted Front, layout and forest of one car."""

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
    """Fits a `Cabin` to stares that are already in the cabin frame."""

    usual: Mapping[Zone, Region]  # the layout to start from, for this drive side
    drive_side: DriveSide
    parameters: ZoneParameters
    method: Method = "blend"

    def centre(self, faces: Iterable[Face], front: Front) -> Floats:
        """The median azimuth and elevation of the faces' looks, in degrees from Front."""
        looks = (look_of(face, front, self.parameters) for face in faces)
        centre: Floats = np.degrees(np.median([look.angles for look in looks if look], axis=0))
        return centre

    def fit(self, stares: Sequence[Stare]) -> Cabin:
        """Fit Front, the regions and the forest. At least one stare must be at `front`."""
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
        """Cross-validate by whole looks. A zone that was looked at only once has no row."""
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
    """Return the median head and gaze directions of the stares at `front`."""
    faces = [face for stare in stares if stare.zone == Zone.FRONT for face in stare.faces]
    return Front(median_of(faces, head_angles), median_of(faces, gaze_angles), faces[0].gaze_method)


def _thinned(stare: Stare) -> list[Face]:
    return stare.faces[:: 1 + len(stare.faces) // _MOST_FRAMES]


@dataclass(frozen=True)
class Car:
    """The result of a guided calibration, with how often it confuses each pair of zones."""

    mounts: dict[str, Mount]
    cabin: Cabin
    stares: list[Stare]  # those fitted, in the cabin frame
    confusion: Confusion

    def confused(self) -> list[tuple[Zone, Zone, float]]:
        """Zones that are often confused, as (zone looked at, zone answered, share); worst first."""
        shares = (
            (zone, answer, frames / answers.total())
            for zone, answers in self.confusion.items()
            for answer, frames in answers.items()
            if answer != zone
        )
        return sorted((item for item in shares if item[2] >= _CONFUSED), key=lambda item: -item[2])


def fit_car(
    stares: Sequence[Stare], fitter: CabinFitter, selector: SelectorParameters, warn: Warn
) -> Car:
    """Calibrate a car from stares that hold the face stages' records, in the cameras' frames.

    Looks that cannot be used are left out with a warning. Raises `UnsafeCalibrationError` if the
    result could not be trusted.
    """
    seen = usable(stares, warn)
    fronts = [stare for stare in seen if stare.zone == Zone.FRONT]
    mounts = find_mounts(fronts, selector)
    agreeing = agreeing_on_front([in_cabin(stare, mounts, selector) for stare in fronts], warn)
    seen = [*compress(fronts, agreeing), *(stare for stare in seen if stare.zone != Zone.FRONT)]
    mounts = find_mounts(seen, selector)
    placed = [in_cabin(stare, mounts, selector) for stare in seen]
    # Check again: a look may have been seen only by a camera whose mount was not found.
    placed = usable(placed, warn)
    front = front_of(placed)
    centres = [fitter.centre(stare.faces, front) for stare in placed]
    placed = as_prompted(placed, centres, fitter.usual, warn)
    car = Car(mounts, fitter.fit(placed), placed, fitter.held_out(placed))
    for zone, answer, share in car.confused():
        if answer == Zone.FRONT and zone not in ROAD_ZONES and share > _UNSAFE:
            raise UnsafeCalibrationError(
                f"{share:.0%} of the looks at `{zone.label}` would pass for the road; "
                "move the camera to where it sees the eyes better"
            )
    return car
