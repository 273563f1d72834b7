"""Finds stripes that could be paint: narrow, and brighter or yellower than the road beside them."""

from functools import reduce
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels

# Lengths are pixels of the working image, whose area is fixed (see `camera.Lens`).
_WIDEST = np.ones((1, 41), np.uint8)
_AROUND = np.ones((1, 9), np.uint8)
_BESIDE = np.array(((-20, -30), (20, 30)))  # where the road is sampled, clear of the widest paint
MIN_CONTRAST = 0.15  # a share of the road's brightness, so that shade and dusk change nothing
_NOISE_FLOOR = 4  # grey levels
_CLEAR = 1.8  # times the least contrast; tyre tracks and seams stay below it
_MAX_STEP = 0.3  # of the brightness; how much one surface differs across a painted line
_MAX_SLOPE = 5.0  # columns per row
_STROKE_ROWS = 24  # a bend is straight over this many
_MIN_STROKE_ROWS = 3
_MAX_WOBBLE = 0.6
_CELL = 8
_CROWD = 25.0  # this many nearby stripes, besides one marking's own, halve a stripe's weight

Indices = NDArray[np.intp]


class Stripes(NamedTuple):
    """One entry for each stripe in each row. A stroke is a straight run of them down the image."""

    x: Floats
    y: Floats
    width: Floats
    stroke: Indices
    slope: Floats  # the stroke's, in columns per row; NaN if it is too short or crooked
    rows: Indices  # the stroke's length
    worth: Floats  # weight: 1 if clear and on bare road; less if faint or in clutter like foliage
    is_border: NDArray[np.bool_]  # whether the ground differs on its two sides, as at a kerb

    def where(self, chosen: NDArray[np.bool_]) -> "Stripes":
        (indices,) = chosen.nonzero()
        return Stripes._make([column[indices] for column in self])


def find_stripes(image: Pixels, top: int = 0) -> Stripes:
    """Return the stripes in the working image from row `top` down."""
    channels = _channels(image[top:])
    grounds, reliefs = zip(*map(_relief, channels), strict=True)
    road, relief = grounds[0], reduce(cv2.max, reliefs)
    # Half the local peak gives a stripe the same width at any contrast.
    half_peak = cv2.convertScaleAbs(cv2.dilate(relief, _AROUND), alpha=0.5)
    least = cv2.convertScaleAbs(road, alpha=MIN_CONTRAST, beta=_NOISE_FLOOR)
    paint = relief > cv2.max(half_peak, least)
    paint[:, [0, -1]] = False
    flat = paint.ravel()
    edges = np.flatnonzero(flat[1:] != flat[:-1])
    y, before = np.divmod(edges[::2], paint.shape[1])
    width = (edges[1::2] - edges[::2]).astype(float)
    x = before + (width + 1) / 2
    stroke = _strokes(x, y, width, paint.shape[1])
    slope, rows = _directions(x, y, width, stroke)
    (straight,) = np.isfinite(slope).nonzero()
    middle = y[straight], x[straight].astype(np.intp)
    beside = np.array([_beside(channel, *middle) for channel in channels], np.float32)
    # Bare road between two seams of tar is brighter than both its sides too, so a stripe must also
    # stand out from the road further off, on its darker side.
    own = np.array([channel[middle] for channel in channels])
    above = (own - beside.max(axis=2).min(axis=1)).max(axis=0)
    clear = np.zeros(len(x))
    clear[straight] = np.minimum(relief[middle], above) / (_CLEAR * least[middle])
    worth = clear.clip(0, 1) ** 2 * _alone(x, y, paint.shape)
    left, right = beside[:, 0, 0], beside[:, 1, 0]
    brighter = np.maximum(left[0], right[0]) + _NOISE_FLOOR
    is_border = np.zeros(len(x), bool)
    is_border[straight] = np.abs(left - right).sum(axis=0) > _MAX_STEP * brighter
    return Stripes(x, y + float(top), width, stroke, slope, rows, worth, is_border)


def _channels(image: Pixels) -> list[NDArray[Any]]:
    """Brightness and, if there is colour, yellowness."""
    if image.ndim == 2:
        return [image]
    blue, green, red = cv2.split(image)
    bright = cv2.addWeighted(red, 0.5, green, 0.5, 0)  # yellow is as bright as white in these
    return [bright, cv2.subtract(bright, blue)]


def _beside(channel: NDArray[Any], y: Indices, x: Indices) -> NDArray[Any]:
    """The ground beside the stripes, indexed by side, by distance and by stripe."""
    columns = channel.shape[1]
    return np.asarray(channel.take(y * columns + (x + _BESIDE[:, :, None]).clip(0, columns - 1)))


def _relief(channel: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Split a channel into its background and its narrow peaks (a top-hat transform)."""
    smooth = cv2.GaussianBlur(channel, (3, 1), 0)
    ground = cv2.morphologyEx(smooth, cv2.MORPH_OPEN, _WIDEST)
    return ground, cv2.subtract(smooth, ground)


def _alone(x: Floats, y: Indices, shape: tuple[int, ...]) -> Floats:
    """Return a weight for each stripe, which falls from 1 as more stripes surround it."""
    rows, columns = (size // _CELL + 1 for size in shape)
    cell = y // _CELL * columns + x.astype(np.intp) // _CELL
    counts = np.bincount(cell, minlength=rows * columns).reshape(rows, columns).astype(np.float32)
    near = cv2.boxFilter(counts, -1, (5, 3), normalize=False).ravel()[cell]
    return np.asarray(1 / (1 + (np.maximum(near - 3 * _CELL, 0) / _CROWD) ** 2))


def _strokes(x: Floats, y: Indices, width: Floats, columns: int) -> Indices:
    """Link mutually nearest stripes in adjacent rows, and return each one's stroke.

    A stroke is identified by the index of its first stripe.
    """
    own = np.arange(len(x))
    row = 2.0 * columns
    place = y * row + x
    between = (place[1:] + place[:-1]) / 2
    above, below = np.searchsorted(between, place - row), np.searchsorted(between, place + row)
    linked = (below[above] == own) & (np.abs(place[above] + row - place) <= _MAX_SLOPE)
    linked &= np.abs(width - width[above]) <= 2 + 0.25 * np.minimum(width, width[above])
    chain = _first(np.where(linked, above, own))
    return _first(np.where((y - y[chain]) % _STROKE_ROWS > 0, above, own))


def _first(parent: Indices) -> Indices:
    while ((grandparent := parent[parent]) != parent).any():
        parent = grandparent
    return parent


def _directions(x: Floats, y: Indices, width: Floats, stroke: Indices) -> tuple[Floats, Indices]:
    rows = np.bincount(stroke)[stroke]

    def mean(values: NDArray[Any]) -> Floats:
        return np.asarray(np.bincount(stroke, values)[stroke] / rows)

    across, down = x - mean(x), y - mean(y)
    slope = mean(across * down) / np.maximum(mean(down * down), 1e-9)
    wobble = np.sqrt(mean((across - slope * down) ** 2))
    straight = (rows >= _MIN_STROKE_ROWS) & (wobble < _MAX_WOBBLE + 0.08 * mean(width))
    return np.where(straight, slope, np.nan), rows
