"""Fitting and scoring the drowsiness level, on reaction tests after sleep loss."""

from collections.abc import Iterable, Sequence
from math import exp, nan

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.datasets.sleep_loss import RATE_HZ, ReactionTest
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.tables.zone_log import LoggedLids, logged_zone
from gaze_dynamics.state.drowsiness import Closure, SlowBlinks
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import sample_of

SLOW_S, QUICK_S = 0.5, 0.4  # a minute's mean reaction; those between are not scored
_OFFSET = 0.5  # gives a count of 0 a logarithm
Fit = dict[str, float]  # values of DrowsinessParameters


def logged_zones(openings: Sequence[float]) -> list[Zone]:
    """Those of a zone log that says `front` throughout."""
    return LoggedLids().with_closures([Zone.FRONT] * len(openings), openings)


def peak_counts(tests: Iterable[ReactionTest]) -> pd.DataFrame:
    """A row for each rested or impaired test, with its highest count of slow blinks."""
    rows = [
        (test.subject, test.impaired, _peak_count(test.openings.tolist()))
        for test in tests
        if test.rested or test.impaired
    ]
    return pd.DataFrame(rows, columns=["subject", "impaired", "count"])


def fit_level(peaks: pd.DataFrame) -> Fit:
    """Drowsy is the peak at which a test is as likely to be impaired as rested."""
    logarithms = np.log(peaks[["count"]].to_numpy() + _OFFSET)
    model = LogisticRegression().fit(logarithms, peaks["impaired"])
    even = -model.intercept_.item() / model.coef_.item()
    return {"drowsy_blinks": round(exp(even) - _OFFSET, 2)}


def held_out_fits(peaks: pd.DataFrame, subjects: Iterable[int]) -> dict[int, Fit]:
    return {subject: fit_level(peaks[peaks["subject"] != subject]) for subject in subjects}


def score_states(results: Sequence[tuple[ReactionTest, pd.DataFrame]]) -> dict[str, str]:
    """Each test comes with its state.csv."""
    scores = {}
    for group in ("impaired", "rested"):
        seen = [set(states["drowsiness"]) for test, states in results if getattr(test, group)]
        for word in ("drowsy", "microsleep"):
            scores[f"{word}, {group}"] = f"{sum(word in words for words in seen)} of {len(seen)}"
    minutes = [
        (reaction_s >= SLOW_S, level)
        for test, states in results
        for minute, level in states.groupby(states["t"] // 60)["drowsiness_level"].mean().items()
        if (reaction_s := test.reactions_s.get(minute, nan)) >= SLOW_S or reaction_s < QUICK_S
    ]
    slow, levels = zip(*minutes, strict=True)
    scores["AUC"] = f"{roc_auc_score(slow, levels):.3f} ({sum(slow)} slow of {len(slow)} minutes)"
    return scores


def _peak_count(openings: Sequence[float]) -> float:
    parameters, step = StateParameters(), SECOND // RATE_HZ
    closure, blinks, peak = Closure(parameters), SlowBlinks(parameters), 0.0
    samples = {zone: sample_of(logged_zone(0, zone)) for zone in (Zone.FRONT, Zone.EYES_CLOSED)}
    for zone, opening in zip(logged_zones(openings), openings, strict=True):
        closure.advance(samples[zone], step, False, opening)
        blinks.advance(samples[zone], step, opening, closure, False)
        peak = max(peak, blinks.count)
    return peak
