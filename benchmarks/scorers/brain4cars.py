"""Our kind of forecast on Brain4Cars: boosted trees on recency-weighted histories, one per side.

The data has head pose and no gaze, so the histories are the pose's. One day is left out at a time.
"""

from typing import Any

import numpy as np

from benchmarks.datasets.brain4cars import RATE_HZ, Clips
from benchmarks.scorers.maneuver_paper import side_scores
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.dynamics import TIME_CONSTANTS
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.dynamics.forecast.behaviours import Behaviours
from gaze_dynamics.dynamics.forecast.boosting import booster

_ma: Any = np.ma  # masked arrays skip untracked frames; their functions have no types
NO_LANE_ODDS = 0.05
_TRAINING_LEADS_S = (0.0, 0.5, 1.0, 1.5)  # as the live trees learn from every moment before
_SETTLING = 8  # frames that the tracker takes to find the face
_LAST_S = 1.5
_YAW = 1
_YAW_BANDS = (0.06, 0.15, 0.35)  # radians from the clip's own centre
_PAPER_EDGES = (-0.5, -0.15, 0.15, 0.45, 0.65, 0.9)  # radians of yaw, as the camera sees it


def paper_scores(clips: Clips, lead_s: float) -> dict[str, float]:
    """The paper's model on the share of time in seven bands of yaw, and untracked."""
    yaw = _until(clips, lead_s)[..., _YAW]
    zones = np.where(np.isnan(yaw), len(_PAPER_EDGES) + 1, np.digitize(yaw, _PAPER_EDGES))
    shares = np.eye(len(_PAPER_EDGES) + 2)[zones].mean(axis=1)
    answers = np.zeros_like(clips.truth)
    for day in np.unique(clips.days):
        own = clips.days == day
        behaviours = Behaviours.fit([shares[~own & (clips.truth == label)] for label in range(3)])
        answers[own] = behaviours.squared_distances(shares[own]).argmin(axis=1)
    return side_scores(clips.truth, answers)


def tree_scores(clips: Clips, lead_s: float, lane_context: bool) -> dict[str, float]:
    """Lane context is given to the trees, and a missing lane lowers its side's odds."""

    def inputs(lead: float) -> Floats:
        histories = head_histories(_until(clips, lead))
        return np.hstack([histories, clips.lanes]) if lane_context else histories

    examples, scored = np.stack([inputs(lead) for lead in _TRAINING_LEADS_S]), inputs(lead_s)
    scores = np.zeros((len(scored), 3))
    for day in np.unique(clips.days):
        own = clips.days == day
        seen = np.concatenate(examples[:, ~own])
        truth = np.tile(clips.truth[~own], len(examples))
        scores[own] = _fit(seen, truth).probabilities(scored[own])
    if lane_context:
        scores[:, 1:] *= np.where(clips.lanes[:, :2], 1, NO_LANE_ODDS)
    return side_scores(clips.truth, scores.argmax(axis=1))


def head_histories(poses: Floats) -> Floats:
    """One row per clip, of the frames given and nothing else."""
    pose = _ma.masked_invalid(poses[:, _SETTLING:])
    centre = _ma.median(pose, axis=1)
    offset, yaw = pose - centre[:, None], pose[..., [_YAW]]
    beyond = [
        (sign * offset[..., [_YAW]] > b).filled(False) for b in _YAW_BANDS for sign in (1, -1)
    ]
    motion = abs(pose - np.roll(pose, 3, axis=1))
    signals = _ma.concatenate([_ma.getmaskarray(yaw), yaw, offset, motion, *beyond], axis=2)
    ages = np.arange(pose.shape[1], 3, -1) / RATE_HZ - 3 / RATE_HZ
    columns = [centre[:, [_YAW]], (offset * offset[..., [_YAW]]).mean(axis=1)]
    for constant in TIME_CONSTANTS[:3]:
        columns.append(_ma.average(signals[:, 3:], axis=1, weights=np.exp(-ages / constant)))
    for frames in (round(_LAST_S * RATE_HZ), pose.shape[1]):
        part = _ma.concatenate([yaw, offset], axis=2)[:, -frames:]
        low, high = part.min(axis=1), part.max(axis=1)
        columns += [low, high, low + high, part.std(axis=1)]
    histories: Floats = _ma.concatenate(columns, axis=1).filled(0)
    return histories


def _until(clips: Clips, lead_s: float) -> Floats:
    return clips.poses[:, : clips.poses.shape[1] - round(lead_s * RATE_HZ)]


def _fit(inputs: Floats, truth: Floats) -> TreeEnsemble:
    boosters = []
    for side in (1, 2):
        rows = np.isin(truth, (0, side))
        trees = booster(max_iter=100, max_depth=4, min_samples_leaf=20, max_bins=63)
        boosters.append(trees.fit(inputs[rows], truth[rows]))
    return TreeEnsemble.from_boosters(boosters)
