"""Labelled patches of eyes: photographs, infrared crops, and pictures that show no eye."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.eyes.network import COLUMNS, ROWS
from training.eyes.lids import lid_gap
from training.eyes.patches import PATCH_COLUMNS, PATCH_ROWS

_GAZE_STRETCH = 1.25
_INFRARED_SIDE = 66  # at which its eyes are about as wide as a patch's


class Eyes(NamedTuple):
    """A row for each eye. Angles are azimuth and elevation in the view. NaN is not known."""

    patch: Pixels
    state: NDArray[np.int64]
    gap: Floats
    head: Floats
    gaze: Floats
    lids: Floats

    def where(self, chosen: NDArray[np.bool_]) -> "Eyes":
        return Eyes(*(column[chosen] for column in self))


def unmeasured(patch: Pixels, state: NDArray[np.int64]) -> Eyes:
    gap = np.where(state == EyeState.CLOSED, 0.0, np.nan)
    angles = np.full((len(patch), 2), np.nan)
    return Eyes(patch, state, gap, angles, angles, np.full((len(patch), 2, 9, 2), np.nan))


def photographed_eyes(studied: dict[str, NDArray]) -> Eyes:
    """Those eyes of `study_photographs` on whose state the mesh and the teacher agree."""
    patch, lids, head, gaze = (
        studied[name].reshape(-1, *studied[name].shape[2:])
        for name in ("patch", "lids", "head", "gaze")
    )
    least_shut, most_shut, visible, sunglasses = studied["taught"].repeat(2, axis=0).T
    gap, turn = lid_gap(lids), np.degrees(head[:, 0])
    clear = (sunglasses < 0.3) & (visible > 0.85) & (turn > -42)
    # A narrow eye is open only in a sharp picture: blurred, it is the same as a line of lashes.
    sharp = _sharpness(patch)
    narrowest = np.where(sharp > np.median(sharp), 0.1, 0.15)
    is_open = ((most_shut < 0.4) & (gap > narrowest)) | ((most_shut < 0.6) & (gap > 0.2))
    is_closed = ((least_shut > 0.72) & (gap < 0.09)) | ((least_shut > 0.82) & (gap < 0.14))
    hidden = (sunglasses > 0.85) | (turn < -62)
    state = np.select(
        [hidden, clear & is_open, clear & is_closed],
        [EyeState.UNKNOWN, EyeState.OPEN, EyeState.CLOSED],
        -1,
    )
    gap = np.select([state == EyeState.OPEN, state == EyeState.CLOSED], [gap, 0.0], np.nan)
    trusted = (state == EyeState.OPEN) & (studied["gaze_doubt"].repeat(2) < np.radians(14))
    trusted &= sharp > np.quantile(sharp, 0.3)
    gaze = np.where(trusted[:, None], _stretched(gaze, head, trusted), np.nan)
    return Eyes(patch, state, gap, head, gaze, lids).where(state >= 0)


def _stretched(gaze: Floats, head: Floats, trusted: NDArray[np.bool_]) -> Floats:
    """On rendered heads, the teacher's azimuth errs toward the head, and its elevation toward the
    camera. Most people who face a camera look into it, which gives the elevation's zero.
    """
    facing = trusted & (abs(head[:, 1]) < np.radians(5))
    azimuth = head[:, 0] + _GAZE_STRETCH * (gaze[:, 0] - head[:, 0])
    return np.column_stack((azimuth, _GAZE_STRETCH * (gaze[:, 1] - np.median(gaze[facing, 1]))))


def _sharpness(patches: Pixels) -> Floats:
    """Fine detail over coarse, around the eye."""
    ratios = []
    for patch in patches[:, 24:48, 25:65].astype(np.float32):
        fine, coarse = cv2.blur(patch, (3, 3)), cv2.blur(patch, (11, 11))
        ratios.append((patch - fine).std() / ((fine - coarse).std() + 0.5))
    return np.array(ratios)


def infrared_eyes(folder: Path) -> Eyes:
    """Every other crop of MRL Eye, since neighbours are nearly the same."""
    paths = sorted(folder.rglob("s*.png"), key=lambda path: path.name)[::2]
    across, down = (PATCH_COLUMNS - _INFRARED_SIDE) // 2, (PATCH_ROWS - _INFRARED_SIDE) // 2
    patches = []
    for path in paths:
        crop = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        crop = cv2.resize(crop, (_INFRARED_SIDE,) * 2, interpolation=cv2.INTER_AREA)
        patches.append(cv2.copyMakeBorder(crop, down, down, across, across, cv2.BORDER_REFLECT))
    is_open = np.array([path.name.split("_")[4] == "1" for path in paths])
    return unmeasured(np.array(patches), np.where(is_open, EyeState.OPEN, EyeState.CLOSED))


def clutter(photographs: Path, count: int = 6000) -> Pixels:
    """Views of cheeks, mouths, hair and backgrounds, from above and below the eyes."""
    rng, views = np.random.default_rng(0), []
    for path in sorted(photographs.glob("*.jpg"))[:count]:
        image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        width = rng.integers(30, 90)
        height, left = width * ROWS // COLUMNS, rng.integers(len(image) - width)
        top = 0 if height < 40 else rng.integers(110, len(image) - height)
        part = image[top : top + height, left : left + width]
        views.append(cv2.resize(part, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA))
    return np.array(views)
