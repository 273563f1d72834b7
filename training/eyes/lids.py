"""Lowering the upper lid in a photograph, since few photographs show shut eyes.

Lids that are lowered only part of the way stay open, so the warp's traces tell nothing.
"""

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from training.eyes.patches import PATCH_COLUMNS, PATCH_ROWS

_Y, _X = np.mgrid[:PATCH_ROWS, :PATCH_COLUMNS].astype(np.float32)
_TRUE_WIDTH = 34.5  # of an eye, in a patch's pixels


def lid_gap(lids: Floats) -> Floats:
    """The mesh's gap at the middle of the lids, over the eye's width."""
    return (lids[..., 1, 3:6, 1] - lids[..., 0, 3:6, 1]).mean(-1) / _TRUE_WIDTH


def lowered(patch: Floats, lids: Floats, share: float, rng: np.random.Generator) -> Floats:
    """The upper lid comes down by `share` of the gap; 1 shuts the eye."""
    upper, lower = (np.interp(_X[0], np.sort(lid[:, 0]), lid[:, 1]) for lid in lids)
    first, last = lids[0, :, 0].min(), lids[0, :, 0].max()
    along = np.clip((_X[0] - first + 2) / (last - first + 4), 0, 1)
    arch = np.sqrt(4 * along * (1 - along))
    upper = upper - arch
    if share == 1:
        lower = lower + rng.uniform(0.5, 1.8) * arch
    edge = upper + share * np.maximum(lower - upper, 0)

    # The lashes come down as they are, and the skin above them stretches.
    lashes, skin = rng.uniform(1.5, 3.5), rng.uniform(3, 8)
    top = upper - lashes - skin
    moved = np.clip((_Y - top) / (edge - lashes - top), 0, 1)
    source = (_Y - moved * (edge - upper)).astype(np.float32)
    lid = cv2.remap(patch, _X, source, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    # An unfolded lid is lit like the skin under the eye, and not like the crease it came from.
    row, column = int(min(lower.max() + 5, PATCH_ROWS - 5)), PATCH_COLUMNS // 2
    cheek = patch[row : row + 5, column - 8 : column + 8].mean() * rng.uniform(0.7, 1.1)
    unfolded = np.sqrt(4 * moved * (1 - moved)) * arch * share * rng.uniform(0, 0.9)
    lid += unfolded * (cheek - lid)
    result = patch + np.clip(edge - _Y + 0.5, 0, 1) * (lid - patch)

    if rng.random() < 0.7 * share:
        length = rng.uniform(1, 7 if share == 1 else 2.5) * arch + 0.3
        hairs = 1 - rng.uniform(0, 0.7) * rng.random(PATCH_COLUMNS)
        fringe = np.clip(_Y - edge + 2, 0, 1) * np.clip(
            1.5 * (1 - (_Y - edge) / length / hairs), 0, 1
        )
        if share == 1 and rng.random() < 0.35:  # thick lashes, or liner, make a wide dark band
            fringe = np.maximum(
                fringe, np.clip(rng.uniform(1, 3.5) * arch - abs(_Y - edge + 1), 0, 1)
            )
        fringe = cv2.GaussianBlur(fringe * np.minimum(2 * arch, 1), (0, 0), rng.uniform(0.5, 2))
        result *= 1 - rng.uniform(0.2, 0.9) * fringe

    # In a yawn, or seen from below, the lower lid rises and the line of the lashes is straight
    # or arched.
    sag = np.maximum(edge - np.interp(_X[0], (first, last), lids[0, ::8, 1]), 0)
    lift = rng.uniform(0, 1.8) * (rng.random() < 0.6) * sag * np.exp(-(((_Y - edge) / 14) ** 2))
    result, source = result.astype(np.float32), (_Y + lift).astype(np.float32)
    return cv2.remap(result, _X, source, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
