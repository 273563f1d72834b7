"""Synthetic heads, whose gaze and lids are known exactly, cut into patches by the real mesh."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.vision.face.eyes.network import eye_views
from training.eyes.patches import cut_patch
from training.eyes.photographs import new_finder, sight
from training.eyes.sources import Eyes
from training.heads.kit import load_kit
from training.heads.portrait import portrait

_MOST_MISPLACED = 7  # pixels of a view; further off, the mesh has not found the eye


def study_renders(facekit: Path, count: int, first: int = 0) -> dict[str, NDArray]:
    """Arrays with a row for each eye."""
    kit, finder, rows = load_kit(facekit), new_finder(), []
    for seed in trange(first, first + count, desc="renders", mininterval=30):
        image, labels = portrait(kit, seed)
        if not (face := sight(finder, image, 0.9)):
            continue
        for eye, view in enumerate(eye_views(face.landmarks)):
            miss = np.linalg.norm(labels.corners[eye].mean(0) - (view.x, view.y)) / view.step
            rows.append(
                {
                    "patch": cut_patch(image, view),
                    "placed": miss < _MOST_MISPLACED,
                    "hidden": labels.hidden[eye],
                    "gap": labels.gap[eye],
                    "head": view.to_view(*face.pose[:2]),
                    "gaze": view.to_view(labels.view.gaze_azimuth, labels.view.gaze_elevation),
                }
            )
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def rendered_eyes(studied: dict[str, NDArray]) -> Eyes:
    """Eyes that are neither plainly open nor plainly shut are left out."""
    gap, hidden = studied["gap"], studied["hidden"]
    state = np.select(
        [hidden, gap > 0.09, gap < 0.025], [EyeState.UNKNOWN, EyeState.OPEN, EyeState.CLOSED], -1
    )
    gaze = np.where((state == EyeState.OPEN)[:, None], studied["gaze"], np.nan)
    lids = np.full((len(gap), 2, 9, 2), np.nan)
    eyes = Eyes(studied["patch"], state, np.where(hidden, np.nan, gap), studied["head"], gaze, lids)
    return eyes.where((state >= 0) & studied["placed"])
