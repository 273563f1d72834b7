"""Fits the forecast's boosted trees and its speed effect.

Each maneuver has its own booster, which may also learn from mirror images of the maneuver to the
other side. A check is a short look at a mirror or over a shoulder; see `features.Checks`.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.isotonic import isotonic_regression

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive
from gaze_dynamics.dynamics.forecast.examples import Rows, ordinary_rows, require, warning_rows
from gaze_dynamics.dynamics.forecast.features import CHECKED, RECENT, Features, feature_name
from gaze_dynamics.dynamics.forecast.model import Refinement, SpeedEffect
from gaze_dynamics.dynamics.forecast.sides import mirror_label, side_of
from gaze_dynamics.dynamics.trends import BANDS, TrendFeatures, mirror_image

WARNING_S = 3.0  # moments up to this long before a maneuver are its positive examples
REFINED_WARNING_S = 2.0  # gaze on the road and steering show a maneuver later than a check does

# Where a driver on the left looks to check each side. Pooling lets a shoulder check count
# although the training data has none.
CHECKS = {
    "left": (Zone.LEFT, Zone.LEFT_SHOULDER),
    "right": (Zone.RIGHT, Zone.RIGHT_SHOULDER, Zone.REARVIEW),
}
ELSEWHERE = (
    (Zone.FRONT,),
    (Zone.LEFT_WINDSHIELD,),
    (Zone.RIGHT_WINDSHIELD,),
    (Zone.SPEEDOMETER,),
    (Zone.CENTER_STACK,),
    (Zone.LAP, Zone.OTHER),
    (Zone.EYES_CLOSED,),
)
# Each glance history, and whether it rises (1) or falls (-1) with a check. The trees for a lane
# change see only these, so that a stare or a look elsewhere cannot raise an alarm.
_HISTORIES = dict.fromkeys(CHECKED, 1) | {"since_checked": -1}
TREE_FEATURES = tuple(feature_name(h, zones) for zones in CHECKS.values() for h in _HISTORIES)
# For other maneuvers, such as turns, long looks to the side are evidence too.
_OTHER_LOOKS = tuple(
    feature_name(h, zones)
    for zones in (*CHECKS.values(), *ELSEWHERE)
    for h in (*RECENT, "since_seen")
)
_REARVIEW = tuple(feature_name(history, [Zone.REARVIEW]) for history in _HISTORIES)
# A camera confuses a mirror with the windshield beside it, so its trees see the looks at both.
_WINDSHIELDS = {"left": Zone.LEFT_WINDSHIELD, "right": Zone.RIGHT_WINDSHIELD}
_BESIDE_CHECKS = tuple(
    name
    for side, zone in _WINDSHIELDS.items()
    for name in (
        *(feature_name(history, [zone]) for history in RECENT),
        feature_name("frequency", [*CHECKS[side], zone]),
    )
)

_ALWAYS = ("mirror_image", "speed_now", *(f"speed_now-speed_{s}s" for s in (1.5, 4, 15)))
_TRENDS = {
    "azimuth": (
        *(f"{band}_{s}s" for band in BANDS if band != "centre" for s in (1.5, 4)),
        *(f"offset_{s}s" for s in (0.5, 1.5, 4, 15)),
        *(f"offset_{a}s-offset_{b}s" for a, b in ((0.5, 1.5), (0.5, 4), (1.5, 15))),
    ),
    "steering": (
        *(f"turn_{s}s" for s in (0.5, 1.5, 4, 15)),
        *("turning_1.5s", "turning_4s", "turn_0.5s-turn_1.5s", "turn_0.5s-turn_4s"),
    ),
}
# The cues of each refinement, in the order in which they are preferred.
REFINEMENTS = (("azimuth", "steering"), ("azimuth",), ("steering",))
_DEEPER = {"max_iter": 100, "max_depth": 4, "min_samples_leaf": 40, "max_bins": 63}
# A camera's zones are noisy, so these use larger leaves, more regularisation and more trees.
_FOR_CAMERA = _DEEPER | {
    "max_iter": 120,
    "max_depth": 5,
    "learning_rate": 0.08,
    "min_samples_leaf": 100,
    "l2_regularization": 100,
    "max_features": 0.2,
}

# Returns the trees' input at some rows of a drive, mirrored left to right if the flag is set.
_Reader = Callable[[WindowedDrive, Rows, bool], Floats]

SPEEDS = (0.0, 20 / 3.6, 40 / 3.6)  # m/s; where the effect of speed is fitted


def booster(**changes: Any) -> HistGradientBoostingClassifier:
    """Return an unfitted booster with the project's default settings, overridden by `changes`."""
    settings = {
        "learning_rate": 0.06,
        "max_iter": 80,
        "max_depth": 2,
        "min_samples_leaf": 60,
        "l2_regularization": 10,
        "max_features": 0.3,
        "early_stopping": False,
        "random_state": 0,
    }
    return HistGradientBoostingClassifier(**settings | changes)


def tree_features(labels: Sequence[str]) -> tuple[str, ...]:
    """Name the inputs of `fit_trees`. Maneuvers other than lane changes need more zones."""
    return TREE_FEATURES if set(labels[1:]) <= set(CHECKS) else TREE_FEATURES + _OTHER_LOOKS


def fit_trees(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> TreeEnsemble:
    """Fit trees that use only the gaze zones.

    They are monotonic: more checking of a maneuver's side never lowers its score.
    """
    checks = Features(TREE_FEATURES)
    others = {mirrored: Features(_OTHER_LOOKS, mirrored) for mirrored in (False, True)}

    def read_checks(drive: WindowedDrive, rows: Rows, mirrored: bool) -> Floats:
        return _swap_sides(checks(drive.flat[rows]), mirrored)

    def read_all(drive: WindowedDrive, rows: Rows, mirrored: bool) -> Floats:
        return np.hstack([read_checks(drive, rows, mirrored), others[mirrored](drive.flat[rows])])

    # A camera misreads the mirrors of one side far more often than those of the other.
    sides_alike = not any(drive.from_camera for drive in drives)
    boosters = []
    for label in labels[1:]:
        read = read_checks if label in CHECKS else read_all
        inputs, targets = _examples(drives, labels, label, read, WARNING_S, sides_alike)
        boosters.append(booster(monotonic_cst=_rises(label, inputs)).fit(inputs, targets))
    return TreeEnsemble.from_boosters(boosters)


def trends_of(cues: Sequence[str]) -> tuple[str, ...]:
    """Name the trends that a refinement with these cues reads."""
    return (*_ALWAYS, *(name for cue in cues for name in _TRENDS[cue]))


def fit_refinement(
    drives: Sequence[WindowedDrive], labels: Sequence[str], cues: Sequence[str]
) -> Refinement:
    """Fit trees that also read trends, on the moments at which speed and all `cues` are known.

    They are monotonic: more checking of a maneuver's side never lowers its score.
    """
    from_camera = any(drive.from_camera for drive in drives)
    extra = _BESIDE_CHECKS if from_camera else ()
    checks, rearview, beside = map(Features, (TREE_FEATURES, _REARVIEW, extra))
    picked = TrendFeatures(trends_of(cues))

    def read(drive: WindowedDrive, rows: Rows, mirrored: bool) -> Floats:
        flat, trends = drive.flat[rows[::2]], drive.trends[rows[::2]]
        trends = picked(mirror_image(trends) if mirrored else trends)
        checked, near = (_swap_sides(sided(flat), mirrored) for sided in (checks, beside))
        inputs = np.hstack([checked, rearview(flat), near, trends])
        complete: Floats = inputs[np.isfinite(trends).all(axis=1)]
        return complete

    boosters = []
    for label in labels[1:]:
        inputs, targets = _examples(drives, labels, label, read, REFINED_WARNING_S)
        rises = _rises(label, inputs, other_side=0)
        deeper = booster(**(_FOR_CAMERA if from_camera else _DEEPER), monotonic_cst=rises)
        boosters.append(deeper.fit(inputs, targets))
    trees = TreeEnsemble.from_boosters(boosters)
    return Refinement(tuple(cues), TREE_FEATURES + _REARVIEW + extra, trends_of(cues), trees)


def _examples(
    drives: Sequence[WindowedDrive],
    labels: Sequence[str],
    label: str,
    read: _Reader,
    warning_s: float,
    mirror_too: bool = True,
) -> tuple[Floats, Floats]:
    """Inputs and targets for telling `label` from ordinary driving."""
    views = [(label, False)]
    if mirror_too and side_of(label) and mirror_label(label) in labels[1:]:
        views.append((mirror_label(label), True))
    negative = np.concatenate(
        [read(d, ordinary_rows(d, labels), mirrored) for _, mirrored in views for d in drives]
    )
    positive = np.concatenate(
        [
            read(d, warning_rows(d, seen, warning_s), mirrored)
            for seen, mirrored in views
            for d in drives
        ]
    )
    require(labels[0], negative)
    require(label, positive)
    return np.concatenate([negative, positive]), np.repeat([0, 1], [len(negative), len(positive)])


def _rises(label: str, inputs: Floats, other_side: int = -1) -> list[int]:
    """Return each input's monotonic constraint: increasing (1), decreasing (-1) or none (0)."""
    side = side_of(label)
    signs = [0 if not side else 1 if checked == side else other_side for checked in CHECKS]
    rises = [sign * rise for sign in signs for rise in _HISTORIES.values()]
    return rises + [0] * (inputs.shape[1] - len(rises))


def _swap_sides(features: Floats, swap: bool) -> Floats:
    """If `swap` is set, exchange the first half of the columns (left) with the second (right)."""
    return np.roll(features, swap * features.shape[1] // 2, axis=1)


def fit_speed_effect(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> SpeedEffect | None:
    """Fit how the vehicle's speed changes the odds of a maneuver; None without speed data.

    The factor at each of SPEEDS is how much more common that speed is before a maneuver than in
    ordinary driving. Isotonic regression keeps it from falling as the speed rises.
    """
    ordinary = np.concatenate([d.speeds[ordinary_rows(d, labels)] for d in drives])
    before = np.concatenate(
        [d.speeds[warning_rows(d, label, WARNING_S)] for d in drives for label in labels[1:]]
    )
    if np.isnan(ordinary).all() or np.isnan(before).all():
        return None
    usual = _speed_shares(ordinary)
    ratios = isotonic_regression(_speed_shares(before) / usual, sample_weight=usual)
    return SpeedEffect(SPEEDS, tuple(ratios.tolist()))


def _speed_shares(speeds: Floats) -> Floats:
    """Return a histogram over SPEEDS, with linear binning and add-one smoothing."""
    known = speeds[np.isfinite(speeds)]
    counts = np.array([np.interp(known, SPEEDS, only).sum() + 1 for only in np.eye(len(SPEEDS))])
    shares: Floats = counts / counts.sum()
    return shares
