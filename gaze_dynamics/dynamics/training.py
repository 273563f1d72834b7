"""Fitting a maneuver model to drives made in left-hand-drive cars."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import Forecast, lowest_threshold, tally
from gaze_dynamics.dynamics.forecast.behaviours import Behaviours
from gaze_dynamics.dynamics.forecast.boosting import (
    CHECKS,
    ELSEWHERE,
    REFINEMENTS,
    fit_refinement,
    fit_speed_effect,
    fit_trees,
    tree_features,
)
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive
from gaze_dynamics.dynamics.forecast.examples import Rows, lead_rows, quiet_rows, require
from gaze_dynamics.dynamics.forecast.features import Features, feature_name
from gaze_dynamics.dynamics.forecast.folds import Learner, Scorer, foldable, out_of_fold
from gaze_dynamics.dynamics.forecast.model import (
    Calibration,
    ManeuverModel,
    Refinement,
    calibrated,
    combined,
    reweighted,
)
from gaze_dynamics.dynamics.forecast.reliability import fit_calibration
from gaze_dynamics.dynamics.forecast.sides import side_of

LANE_CHANGES = ("keep", "left", "right")
FALSE_ALARMS_PER_HOUR = 20.0
BEST_FIT = 0.5  # the paper's score for a maneuver that fits as well as ordinary driving

# The paper's three ways to describe a window.
Descriptor = Literal["accumulation", "duration", "duration+frequency"]


def fit_model(
    drives: Sequence[WindowedDrive],
    labels: Sequence[str] = LANE_CHANGES,
    descriptor: Descriptor = "accumulation",
    false_per_hour: float = FALSE_ALARMS_PER_HOUR,
) -> ManeuverModel:
    """Fit a model. The first label is ordinary driving; the others label the drives' events."""
    return fit_models(drives, labels, descriptor, [false_per_hour])[0]


def fit_models(
    drives: Sequence[WindowedDrive],
    labels: Sequence[str],
    descriptor: Descriptor,
    budgets: Sequence[float],
) -> list[ManeuverModel]:
    """Fit one model for each budget of false alarms per hour. The trees are fitted only once.

    The forecasts from checks, with and without speed, share a threshold and a calibration, and each
    refinement has its own. All of these are set on out-of-fold forecasts. A refinement is kept only
    if its out-of-fold recall is higher than that of checks and speed.
    """
    trees, pieces = fit_trees(drives, labels), foldable(drives, labels)
    behaviours = fit_behaviours(drives, labels, descriptor, checked_only=True)
    checks = out_of_fold(pieces, tree_learner(labels))
    effect = fit_speed_effect(drives, labels)
    plain = [
        each._replace(scores=effect.apply(each.scores, piece.speeds)) if effect else each
        for each, piece in zip(checks, pieces, strict=True)
    ]
    candidates = list(_refinements(drives, pieces, labels))
    models = []
    for budget in budgets:
        threshold = lowest_threshold(checks, labels, budget)
        needed, recall = _within_budget(plain, labels, budget)
        odds = _odds_between(needed, threshold)
        weights = np.array([1] + [odds] * len(labels[1:]))
        with_speed = [each._replace(scores=reweighted(each.scores, weights)) for each in plain]
        kept = []
        for refinement, unseen in candidates:
            floored = list(map(_floored, unseen, with_speed))
            own, got = _within_budget(floored, labels, budget)
            if got > recall:
                curve = fit_calibration(floored, labels)
                kept.append(replace(refinement, threshold=_chance(curve, own), calibration=curve))
        calibration = fit_calibration(checks + with_speed, labels)
        models.append(
            ManeuverModel(
                labels=tuple(labels),
                features=tree_features(labels),
                trees=trees,
                fitness_features=fitness_features(descriptor),
                behaviours=behaviours,
                threshold=_chance(calibration, threshold),
                drive_side="left",
                speed_effect=effect and effect.times(odds),
                refinements=tuple(kept),
                calibration=calibration,
            )
        )
    return models


def scorer_of(model: ManeuverModel) -> Scorer:
    """Return a scorer that gives the live stage's `probabilities` for a whole drive at once.

    It assumes default settings, and no turn signal, lane or surroundings. Its steps are
    those of the model, which `ManeuverPredictor.step` applies to one moment at a time.
    """

    def score(drive: WindowedDrive) -> Floats:
        own = model.suited_to(drive.from_camera)
        scores = own.trees.probabilities(Features(own.features)(drive.flat))
        if own.speed_effect:
            scores = own.speed_effect.apply(scores, drive.speeds)
        chances = calibrated(scores, own.calibration)
        for refinement, rows, inputs in _refined_rows(own, drive):
            chances[rows] = refinement.probabilities(inputs, scores[rows])
        return chances

    return score


def thresholds_of(model: ManeuverModel, drive: WindowedDrive) -> Floats:
    """Return the probability at which the live stage would alarm, for each row."""
    own = model.suited_to(drive.from_camera)
    thresholds = np.full(len(drive.times), own.threshold)
    for refinement, rows, _ in _refined_rows(own, drive):
        thresholds[rows] = refinement.threshold
    return thresholds


def _refined_rows(
    model: ManeuverModel, drive: WindowedDrive
) -> Iterator[tuple[Refinement, Rows, Floats]]:
    """Yield each refinement, the rows for which it is the first usable one, and its input."""
    waiting = np.arange(len(drive.times))
    for refinement in model.refinements:
        inputs = refinement.reader()(drive.flat[waiting], drive.trends[waiting])
        known = np.isfinite(inputs).all(axis=1)
        yield refinement, waiting[known], inputs[known]
        waiting = waiting[~known]


def tree_learner(labels: Sequence[str]) -> Learner:
    """Return a learner of the trees that use only zones, which underlie `gaze_probabilities`."""

    def learn(drives: Sequence[WindowedDrive]) -> Scorer:
        trees, features = fit_trees(drives, labels), Features(tree_features(labels))
        return lambda drive: trees.probabilities(features(drive.flat))

    return learn


def fitness_features(descriptor: Descriptor) -> tuple[str, ...]:
    pools = (*CHECKS.values(), *ELSEWHERE)
    return tuple(feature_name(part, zones) for part in descriptor.split("+") for zones in pools)


def fit_behaviours(
    drives: Sequence[WindowedDrive],
    labels: Sequence[str],
    descriptor: Descriptor,
    checked_only: bool,
) -> Behaviours:
    """Fit the Gaussian behaviour of each label.

    With `checked_only`, a maneuver to one side is fitted only to windows with a check of that side,
    if there are any. Otherwise, in data where many maneuvers have no check, staring ahead would fit
    the maneuver better than a check does.
    """
    windows = [np.concatenate([d.flat[quiet_rows(d)] for d in drives])]
    for label in labels[1:]:
        flat = np.concatenate([d.flat[lead_rows(d, label)] for d in drives])
        if checked_only and side_of(label):
            share = Features([feature_name("accumulation", CHECKS[side_of(label)])])(flat)[:, 0]
            flat = flat[share > 0] if share.any() else flat
        windows.append(flat)
    for label, flat in zip(labels, windows, strict=True):
        require(label, flat)
    return Behaviours.fit(list(map(Features(fitness_features(descriptor)), windows)))


def _refinements(
    drives: Sequence[WindowedDrive], pieces: Sequence[WindowedDrive], labels: Sequence[str]
) -> Iterator[tuple[Refinement, list[Forecast]]]:
    """Yield each refinement that the drives have inputs for, with its out-of-fold forecasts."""
    for cues in REFINEMENTS:

        def learn(seen: Sequence[WindowedDrive], cues: Sequence[str] = cues) -> Scorer:
            refinement = fit_refinement(seen, labels, cues)
            return lambda drive: _refined(refinement, drive)

        try:
            forecasts = out_of_fold(pieces, learn)
        except InputError:  # too few examples come with these cues
            continue
        yield fit_refinement(drives, labels, cues), forecasts


def _refined(refinement: Refinement, drive: WindowedDrive) -> Floats:
    """Return the scores of the refinement's trees alone, with NaN where an input is missing."""
    inputs = refinement.reader()(drive.flat, drive.trends)
    complete = np.isfinite(inputs).all(axis=1)
    scores = np.full((len(inputs), refinement.trees.classes), np.nan)
    scores[complete] = refinement.trees.probabilities(inputs[complete])
    return scores


def _floored(refined: Forecast, from_checks: Forecast) -> Forecast:
    return refined._replace(scores=combined(refined.scores, from_checks.scores, 1.0))


def _within_budget(
    forecasts: Sequence[Forecast], labels: Sequence[str], budget: float
) -> tuple[float, float]:
    """Return the threshold that meets the budget of false alarms, and a recall.

    Recall at one threshold is too noisy for choosing between models, so this is the mean recall at
    one, two and three times the budget.
    """
    answered = float(np.concatenate([np.isfinite(f.scores[:, 0]) for f in forecasts]).mean())
    thresholds = [lowest_threshold(forecasts, labels, n * budget * answered) for n in (1, 2, 3)]
    recalls = [tally(forecasts, labels, each).recall() for each in thresholds]
    return thresholds[0], float(np.mean(recalls))


def _odds_between(score: float, wanted: float) -> float:
    """The factor on the odds that takes `score` to `wanted`."""
    return 1.0 if max(score, wanted) == 1 else wanted / (1 - wanted) * (1 - score) / score


def _chance(calibration: Calibration, score: float) -> float:
    return float(calibration.chance(np.array(score)))
