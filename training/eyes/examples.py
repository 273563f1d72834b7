"""Training examples: a labelled eye, framed afresh and damaged."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from tqdm import trange

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.eyes.network import COLUMNS, ROWS, EyeView
from training.eyes.damage import Damage
from training.eyes.lids import lowered
from training.eyes.patches import DETAIL, PATCH_COLUMNS, PATCH_ROWS
from training.eyes.sources import Eyes

_LEAST_OPEN_GAP = 0.12  # of a lid that was lowered; narrower ones are left to the network
_NOWHERE = (np.nan, np.nan)


class Source(NamedTuple):
    eyes: Eyes
    share: float  # of the examples
    gaze_weight: float = 0.0
    lid: tuple[float, float] | None = None  # lower it by a share of the gap in this range


class Examples(NamedTuple):
    view: Pixels
    state: Floats  # the probability of each `EyeState`
    gap: Floats
    head: Floats
    gaze: Floats
    gaze_weight: Floats


def make_examples(sources: Sequence[Source], clutter: Pixels, count: int) -> Examples:
    rng = np.random.default_rng(0)
    shares = np.array([source.share for source in sources])
    chosen = rng.choice(len(sources), count, p=shares / shares.sum())
    examples = Examples(
        np.empty((count, ROWS, COLUMNS), np.uint8),
        *(np.empty((count, *shape), np.float32) for shape in ((3,), (), (2,), (2,), ())),
    )
    for index in trange(count, desc="examples", mininterval=60):
        other = clutter[rng.integers(len(clutter))].astype(np.float32)
        example = _example(sources[chosen[index]], other, rng)
        for column, value in zip(examples, example, strict=True):
            column[index] = value
    return examples


def _example(source: Source, clutter: Floats, rng: np.random.Generator) -> tuple:
    row = rng.integers(len(source.eyes.state))
    patch, state, gap, head, gaze, lids = (column[row] for column in source.eyes)
    patch = patch.astype(np.float32)
    if source.lid:
        share = rng.uniform(*source.lid)
        if share < 1:
            share = min(share, 1 - _LEAST_OPEN_GAP / gap)
        patch, gap, gaze = lowered(patch, lids, share, rng), gap * (1 - share), _NOWHERE
        state = EyeState.CLOSED if share == 1 else state

    # Eyes that teach the gaze are more often left as a good camera and a sure mesh give them.
    gentle = rng.random() < (0.45 if np.isfinite(gaze[0]) else 0.12)
    view, frame = _reframed(patch, rng, gentle, may_mirror=np.isnan(head[0]))
    if rng.random() < 0.025:
        view, state, gap, gaze = clutter, EyeState.UNKNOWN, np.nan, _NOWHERE
    picture, clarity = Damage(view, clutter, rng).apply(0.25 if gentle else 1.0)
    probabilities = np.zeros(3)
    probabilities[state] = clarity
    probabilities[EyeState.UNKNOWN] += 1 - clarity
    return (
        picture,
        probabilities,
        gap if clarity > 0.5 else np.nan,
        frame.to_view(*head),
        frame.to_view(*gaze),
        source.gaze_weight * clarity * (1.0 if gentle else 0.5),
    )


def _reframed(
    patch: Floats, rng: np.random.Generator, gentle: bool, may_mirror: bool
) -> tuple[Floats, EyeView]:
    """The mesh misplaces an eye, most of all upward onto a rim or a brow."""
    spread = 0.6 if gentle else 1.0 if rng.random() < 0.75 else 2.0
    x, y, zoom, angle = spread * rng.standard_normal(4) * (1.8, 2.0, 0.07, 0.06)
    side = -1 if may_mirror and rng.random() < 0.5 else 1
    centre = (PATCH_COLUMNS - 1) / 2 + x, (PATCH_ROWS - 1) / 2 + y
    frame = EyeView(*centre, DETAIL * np.exp(zoom), angle, side)
    to_patch = frame.to_image()
    if may_mirror:  # a crop with no known pose can pass for one from a turned head
        narrowing = rng.uniform(1, 1.35)
        to_patch[:, 2] -= (narrowing - 1) * to_patch[:, 0] * (COLUMNS - 1) / 2
        to_patch[:, 0] *= narrowing
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(patch, to_patch, (COLUMNS, ROWS), None, flags, cv2.BORDER_REFLECT), frame
