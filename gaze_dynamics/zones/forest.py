"""The random forest on head pose, gaze surrogate and eye descriptor.

After Martin, Vora, Yuen and Trivedi, "Dynamics of Driver's Gaze" (2018), section III-A, with
vertical gaze and the combined gaze direction as further features.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import radians
from operator import attrgetter

import numpy as np

from gaze_dynamics.core.records import Face, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.zones.habit import gaze_angles

_ANGLES = (
    "gaze_azimuth",
    "gaze_elevation",
    "head_azimuth",
    "head_elevation",
    "head_roll",
    "eye_azimuth",
    "eye_elevation",
)
FEATURES = (*_ANGLES, *(f"eye_descriptor_{n}" for n in range(EYE_DESCRIPTOR_SIZE)))
_angles_of = attrgetter(*_ANGLES)
# The forest answers only near the gaze directions that it was shown for some zone.
_MARGIN = radians(8)
_PERCENTILES = 2, 98


def zone_features(face: Face) -> Floats | None:
    """None unless the eyes are open."""
    if gaze_angles(face) is None:
        return None
    features = np.concatenate((_angles_of(face), face.eye_descriptor), dtype=np.float32)
    return features if np.isfinite(features).all() else None


@dataclass(frozen=True)
class ZoneForest:
    trees: TreeEnsemble
    zones: tuple[Zone, ...]
    coverage: Floats  # (zones, lowest and highest, gaze azimuth and elevation)
    frame: str  # of the samples

    def improve(self, face: Face, from_layout: Floats) -> Floats:
        """The forest's probabilities, or the layout's where the samples say nothing."""
        features = zone_features(face)
        if features is None:
            return from_layout
        gaze = features[:2]
        if not ((self.coverage[:, 0] <= gaze) & (gaze <= self.coverage[:, 1])).all(axis=1).any():
            return from_layout
        probabilities = np.zeros(len(Zone), np.float32)
        probabilities[list(self.zones)] = self.trees.probabilities(features)
        # A zone that nobody labelled must not pass for the road, merely because that is nearest.
        unlearned = from_layout.argmax() not in self.zones
        return from_layout if unlearned and probabilities.argmax() == Zone.FRONT else probabilities


def fit_forest(features: Floats, labels: Sequence[Zone], frame: str) -> ZoneForest:
    from sklearn.ensemble import RandomForestClassifier  # slow to import, and only needed here

    # The angles are few among the descriptor's bins, so each split must see many features.
    fitted = RandomForestClassifier(
        100,
        max_depth=16,
        min_samples_leaf=3,
        max_features=0.3,
        class_weight="balanced",
        random_state=0,
    ).fit(features, np.array(labels))
    zones = tuple(Zone(int(zone)) for zone in fitted.classes_)
    gazes = (features[np.equal(labels, zone), :2] for zone in zones)
    coverage = np.array([np.percentile(gaze, _PERCENTILES, axis=0) for gaze in gazes])
    coverage += [[-_MARGIN], [_MARGIN]]
    return ZoneForest(TreeEnsemble.from_sklearn(fitted), zones, coverage, frame)
