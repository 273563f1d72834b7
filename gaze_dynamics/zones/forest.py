"""The random forest on head pose, gaze surrogate and eye descriptor.

After Martin, Vora, Yuen and Trivedi, "Dynamics of Driver's Gaze" (2018), section III-A, with
vertical gaze, the combined gaze direction and the eyes' opening as further features.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan, radians
from operator import attrgetter
from typing import Literal

import numpy as np

from gaze_dynamics.core.angles import gaze_angles, measured_by
from gaze_dynamics.core.eyeball import combined_gaze
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import EyeState, Face, GazeMethod, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.core.trees import TreeEnsemble

_ANGLES = (
    "gaze_azimuth",
    "gaze_elevation",
    "head_azimuth",
    "head_elevation",
    "head_roll",
    "eye_azimuth",
    "eye_elevation",
)
_DESCRIPTOR = tuple(f"eye_descriptor_{n}" for n in range(EYE_DESCRIPTOR_SIZE))
FEATURES = (*_ANGLES, *_DESCRIPTOR, "eye_opening")  # add at the end: a stored model uses a prefix
Method = Literal["blend", "paper"]
METHODS: dict[Method, str] = {
    "blend": "Random forest and extremely randomised trees on head pose, gaze and eye cues",
    "paper": "Random forest on head pose, gaze and eye cues",
}
_angles_of = attrgetter(*_ANGLES)
# The forest answers only near the gaze directions that it was shown for some zone.
_MARGIN = radians(8)
_PERCENTILES = 2, 98
_BELOW_THE_ROAD = Zone.SPEEDOMETER, Zone.CENTER_STACK, Zone.LAP


def zone_features(face: Face) -> Floats | None:
    """The face's values for `FEATURES`, in that order. None unless the eyes are open."""
    if gaze_angles(face) is None:
        return None
    opening = 1.0 if isnan(face.eye_opening) else face.eye_opening
    features = np.concatenate((_angles_of(face), face.eye_descriptor, [opening]), dtype=np.float32)
    return features if np.isfinite(features).all() else None


def with_geometric_gaze(features: Floats) -> Floats:
    """Copy rows of features, recomputing the gaze from their head pose and eye angles."""
    rows = features.copy()
    for row in rows:
        row[:2] = combined_gaze(*row[2 : len(_ANGLES)].tolist())
    return rows


@dataclass(frozen=True)
class ZoneForest:
    """A fitted forest, and the range of gaze directions that its training samples cover."""

    trees: TreeEnsemble
    zones: tuple[Zone, ...]
    coverage: Floats  # (zones, lowest and highest, gaze azimuth and elevation)
    frame: str  # of the samples
    drive_side: DriveSide | None = None  # None if the model file does not say
    gaze_method: GazeMethod | None = None  # of the training samples; None uses any gaze as it is

    def vote(self, face: Face) -> Zone:
        """The trees' own answer, as in the paper. Closed eyes come from the eye state alone."""
        if face.eyes == EyeState.CLOSED:
            return Zone.EYES_CLOSED
        features = self._features(face) if face.frame_id == self.frame else None
        if features is None:
            return Zone.UNKNOWN
        return self.zones[self.trees.probabilities(features).argmax()]

    def improve(self, face: Face, from_layout: Floats) -> Floats:
        """The forest's probabilities by `Zone`, or `from_layout` outside its training samples."""
        features = self._features(face)
        if features is None:
            return from_layout
        gaze = features[:2]
        within = (self.coverage[:, 0] <= gaze) & (gaze <= self.coverage[:, 1])
        near = within[:, 0] & within[:, 1]
        if not near.any():
            return from_layout
        votes = self.trees.probabilities(features)
        best = votes.argmax()
        # A look down, at a zone that nobody labelled, or with the eyes alone must not pass for the
        # road merely because that is the nearest sample.
        placed = from_layout.argmax()
        contradicted = placed in _BELOW_THE_ROAD or placed not in self.zones or not near[best]
        if self.zones[best] == Zone.FRONT and contradicted:
            return from_layout
        probabilities = np.zeros(len(Zone), np.float32)
        probabilities[list(self.zones)] = votes
        return probabilities

    def _features(self, face: Face) -> Floats | None:
        return zone_features(measured_by(face, self.gaze_method))


def fit_forest(
    features: Floats,
    labels: Sequence[Zone],
    frame: str,
    method: Method = "blend",
    gaze_method: GazeMethod | None = None,
) -> ZoneForest:
    """Fit a forest to `features`, of shape (samples, features), and their zones.

    `blend` adds extremely randomised trees, whose borders lie more evenly between the zones.
    """
    # Slow to import, and only needed here.
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

    shared = {"max_depth": 16, "min_samples_leaf": 3, "class_weight": "balanced", "random_state": 0}
    classes = np.array(labels)
    # Few of the features are angles, and most are descriptor bins, so a split must consider many
    # features to find an angle. In the blend the extra trees do that, and the random forest
    # considers few, which makes its trees more varied.
    seen = 0.3 if method == "paper" else "sqrt"
    fitted = RandomForestClassifier(100, max_features=seen, **shared).fit(features, classes)
    if method == "blend":
        extra = ExtraTreesClassifier(100, max_features=0.3, **shared).fit(features, classes)
        fitted.estimators_ += extra.estimators_
    zones = tuple(Zone(int(zone)) for zone in fitted.classes_)
    gazes = (features[np.equal(labels, zone), :2] for zone in zones)
    coverage = np.array([np.percentile(gaze, _PERCENTILES, axis=0) for gaze in gazes])
    coverage += [[-_MARGIN], [_MARGIN]]
    return ZoneForest(
        TreeEnsemble.from_sklearn(fitted), zones, coverage, frame, gaze_method=gaze_method
    )
