"""Fitting a maneuver model to drives made in left-hand-drive cars."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.isotonic import isotonic_regression

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.dynamics.alarms import FIRST_SCORED_S, HORIZON_S, Forecast, lowest_threshold
from gaze_dynamics.dynamics.behaviours import Behaviours
from gaze_dynamics.dynamics.drives import WindowedDrive, latest_at
from gaze_dynamics.dynamics.features import RECENT, Features, feature_name
from gaze_dynamics.dynamics.model import ManeuverModel
from gaze_dynamics.dynamics.predictor import PredictorParameters
from gaze_dynamics.dynamics.sides import mirror_label, side_of
from gaze_dynamics.dynamics.speed import SpeedEffect

LANE_CHANGES = ("keep", "left", "right")
FALSE_ALARMS_PER_HOUR = 20.0
FOLDS = 3
WARNING_S = 3.0  # the trees learn to raise a maneuver this long before it
BEHAVIOUR_LEAD_S = 1.0  # a behaviour's windows end this long before its maneuver
SPEEDS = (0.0, 20 / 3.6, 40 / 3.6)  # m/s; where the effect of speed is fitted

# The paper's three ways to describe a window.
Descriptor = Literal["accumulation", "duration", "duration+frequency"]
# Scores (rows, labels) from flattened dynamics, and a way to learn such scores from drives.
Scorer = Callable[[Floats], Floats]
Learner = Callable[[Sequence[WindowedDrive]], Scorer]

# Where a driver on the left looks to check each side. Pooling lets a shoulder check count
# although the training data has none.
_CHECKS = {
    "left": (Zone.LEFT, Zone.LEFT_SHOULDER),
    "right": (Zone.RIGHT, Zone.RIGHT_SHOULDER, Zone.REARVIEW),
}
_ELSEWHERE = (
    (Zone.FRONT,),
    (Zone.LEFT_WINDSHIELD,),
    (Zone.RIGHT_WINDSHIELD,),
    (Zone.SPEEDOMETER,),
    (Zone.CENTER_STACK,),
    (Zone.LAP, Zone.OTHER),
    (Zone.EYES_CLOSED,),
)
# Each history, and whether it rises (1) or falls (-1) with a check. The trees see checks only, so
# no other look can alarm.
_HISTORIES = dict.fromkeys(RECENT, 1) | {"since_seen": -1}
TREE_FEATURES = tuple(feature_name(h, zones) for zones in _CHECKS.values() for h in _HISTORIES)


def fit_model(
    drives: Sequence[WindowedDrive],
    labels: Sequence[str] = LANE_CHANGES,
    descriptor: Descriptor = "accumulation",
    false_per_hour: float = FALSE_ALARMS_PER_HOUR,
) -> ManeuverModel:
    """The first label is ordinary driving; the others are labels of the drives' events."""
    forecasts = out_of_fold(drives, tree_learner(labels))
    threshold = lowest_threshold(forecasts, labels, false_per_hour)
    return ManeuverModel(
        labels=tuple(labels),
        features=TREE_FEATURES,
        trees=fit_trees(drives, labels),
        fitness_features=fitness_features(descriptor),
        behaviours=fit_behaviours(drives, labels, descriptor, checked_only=True),
        threshold=threshold,
        drive_side="left",
        speed_effect=fit_speed_effect(drives, forecasts, labels, threshold, false_per_hour),
    )


def forecast(drive: WindowedDrive, scorer: Scorer) -> Forecast:
    """At every GazeDynamics, and withheld where the live stage withholds it."""
    scores = np.where(_forecastable(drive)[:, None], scorer(drive.flat), np.nan)
    return Forecast(drive.times, scores, drive.events)


def with_speed(forecast: Forecast, drive: WindowedDrive, effect: SpeedEffect | None) -> Forecast:
    if effect is None:
        return forecast
    return forecast._replace(scores=effect.apply(forecast.scores, drive.speeds))


def fold_scorers(drives: Sequence[WindowedDrive], learn: Learner) -> dict[str, Scorer]:
    """For each driver, a model that has not seen them."""
    drivers = sorted({drive.driver for drive in drives})
    if len(drivers) < 2:
        raise InputError("setting the alarm threshold takes drives by at least two drivers")
    scorers: dict[str, Scorer] = {}
    for fold in range(min(FOLDS, len(drivers))):
        held_out = drivers[fold::FOLDS]
        scorer = learn([drive for drive in drives if drive.driver not in held_out])
        scorers |= dict.fromkeys(held_out, scorer)
    return scorers


def out_of_fold(drives: Sequence[WindowedDrive], learn: Learner) -> list[Forecast]:
    """Each drive's forecast by a model that has not seen its driver."""
    scorers = fold_scorers(drives, learn)
    return [forecast(drive, scorers[drive.driver]) for drive in drives]


def fit_speed_effect(
    drives: Sequence[WindowedDrive],
    forecasts: Sequence[Forecast],
    labels: Sequence[str],
    threshold: float,
    false_per_hour: float,
) -> SpeedEffect | None:
    """How much commoner each speed is before a maneuver than in ordinary driving.

    It never falls with speed, and is scaled so that `forecasts`, the drives' own from out of
    fold, meet the budget at the threshold that was set without it.
    """
    ordinary = np.concatenate([d.speeds[_ordinary_rows(d, labels)] for d in drives])
    before = np.concatenate([d.speeds[_warning_rows(d, x)] for d in drives for x in labels[1:]])
    if np.isnan(ordinary).all() or np.isnan(before).all():
        return None
    usual = _speed_shares(ordinary)
    ratios = isotonic_regression(_speed_shares(before) / usual, sample_weight=usual)
    unscaled = SpeedEffect(SPEEDS, tuple(ratios))
    sharpened = [with_speed(f, d, unscaled) for f, d in zip(forecasts, drives, strict=True)]
    needed = lowest_threshold(sharpened, labels, false_per_hour)
    if max(threshold, needed) < 1:
        ratios *= threshold / (1 - threshold) * (1 - needed) / needed
    return SpeedEffect(SPEEDS, tuple(ratios.round(4).tolist()))


def tree_learner(labels: Sequence[str]) -> Learner:
    def learn(drives: Sequence[WindowedDrive]) -> Scorer:
        trees, features = fit_trees(drives, labels), Features(TREE_FEATURES)
        return lambda flat: trees.probabilities(features(flat))

    return learn


def fit_trees(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> TreeEnsemble:
    """One booster per maneuver against ordinary driving.

    A maneuver also learns from its mirror image, and more checking of its side never lowers it.
    """
    features = Features(TREE_FEATURES)
    ordinary = np.concatenate([features(d.flat[_ordinary_rows(d, labels)]) for d in drives])
    before = {
        label: np.concatenate([features(d.flat[_warning_rows(d, label)]) for d in drives])
        for label in labels[1:]
    }
    _require(labels[0], ordinary)
    boosters = []
    for label, positive in before.items():
        negative = ordinary
        if side_of(label) and mirror_label(label) in before:
            positive = np.concatenate([positive, _swap_sides(before[mirror_label(label)])])
            negative = np.concatenate([negative, _swap_sides(negative)])
        _require(label, positive)
        targets = np.repeat([0, 1], [len(negative), len(positive)])
        boosters.append(_booster(side_of(label)).fit(np.concatenate([negative, positive]), targets))
    return TreeEnsemble.from_boosters(boosters)


def fitness_features(descriptor: Descriptor) -> tuple[str, ...]:
    pools = (*_CHECKS.values(), *_ELSEWHERE)
    return tuple(feature_name(part, zones) for part in descriptor.split("+") for zones in pools)


def fit_behaviours(
    drives: Sequence[WindowedDrive],
    labels: Sequence[str],
    descriptor: Descriptor,
    checked_only: bool,
) -> Behaviours:
    """With `checked_only`, a maneuver to one side learns from windows with a check of that side.

    Without it, where many maneuvers show no check, staring ahead fits them better than a check.
    """
    windows = [np.concatenate([d.flat[_quiet_rows(d)] for d in drives])]
    for label in labels[1:]:
        flat = np.concatenate([d.flat[_lead_rows(d, label)] for d in drives])
        if checked_only and side_of(label):
            share = Features([feature_name("accumulation", _CHECKS[side_of(label)])])(flat)[:, 0]
            flat = flat[share > 0] if share.any() else flat
        windows.append(flat)
    for label, flat in zip(labels, windows, strict=True):
        _require(label, flat)
    return Behaviours.fit(list(map(Features(fitness_features(descriptor)), windows)))


def _booster(side: str) -> HistGradientBoostingClassifier:
    signs = [0 if not side else 1 if checked == side else -1 for checked in _CHECKS]
    return HistGradientBoostingClassifier(
        learning_rate=0.06,
        max_iter=80,
        max_depth=2,
        min_samples_leaf=60,
        l2_regularization=10,
        max_features=0.3,
        monotonic_cst=[sign * rise for sign in signs for rise in _HISTORIES.values()],
        early_stopping=False,
        random_state=0,
    )


def _speed_shares(speeds: Floats) -> Floats:
    """Each speed is shared between its neighbours in SPEEDS; one is added to every count."""
    known = speeds[np.isfinite(speeds)]
    counts = np.array([np.interp(known, SPEEDS, only).sum() + 1 for only in np.eye(len(SPEEDS))])
    shares: Floats = counts / counts.sum()
    return shares


def _swap_sides(features: Floats) -> Floats:
    return np.roll(features, len(_HISTORIES), axis=1)


def _require(label: str, examples: Floats) -> None:
    if not len(examples):
        raise InputError(f"too few examples of {label!r}: several drivers must show it")


def _forecastable(drive: WindowedDrive) -> NDArray[np.bool_]:
    return drive.known >= PredictorParameters().min_known


def _warning_rows(drive: WindowedDrive, label: str) -> NDArray[np.intp]:
    spans = [(e.moment - WARNING_S, e.moment) for e in drive.events if e.label == label]
    return np.flatnonzero(_within(drive.times, spans) & _forecastable(drive))[::2]


def _ordinary_rows(drive: WindowedDrive, labels: Sequence[str]) -> NDArray[np.intp]:
    """Where any alarm would be false. Neighbouring rows are nearly the same, so few are kept."""
    spans = [(e.moment - HORIZON_S, e.end) for e in drive.events if e.label in labels]
    return np.flatnonzero(~_within(drive.times, spans) & _forecastable(drive))[::5]


def _lead_rows(drive: WindowedDrive, label: str) -> NDArray[np.intp]:
    moments = [e.moment for e in drive.events if e.label == label and e.moment >= FIRST_SCORED_S]
    return latest_at(drive.times, np.array(moments) - BEHAVIOUR_LEAD_S)


def _quiet_rows(drive: WindowedDrive) -> NDArray[np.intp]:
    """Windows side by side that stay clear of every maneuver, forecast or not."""
    ends = np.arange(drive.times[0] + HORIZON_S, drive.times[-1], HORIZON_S)
    spans = [(event.start - HORIZON_S, event.end + 2 * HORIZON_S) for event in drive.events]
    return latest_at(drive.times, ends[~_within(ends, spans)])


def _within(times: Floats, spans: Sequence[tuple[float, float]]) -> NDArray[np.bool_]:
    inside = np.zeros(len(times), bool)
    for start, end in spans:
        inside[times.searchsorted(start) : times.searchsorted(end, side="right")] = True
    return inside
