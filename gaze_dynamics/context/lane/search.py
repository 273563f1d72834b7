"""Finds a lane in a single image, without help from earlier frames."""

from collections.abc import Iterator
from itertools import combinations
from math import exp, log
from typing import NamedTuple

import numpy as np

from gaze_dynamics.context.lane.camera import RoadCamera
from gaze_dynamics.context.lane.model import LEFT, RIGHT, LaneModel
from gaze_dynamics.context.lane.paint import Stripes

_MIN_ROWS = 8  # of stripes, for a marking to count as seen
_MIN_LANE_ROWS = 24  # for both together, beyond the rows of any other strokes on the lane
_MIN_PROPORTION = 0.1  # allows paint from 5 to 27 cm wide on a lane of 3.6 m
_MAX_TAPER_ERROR = 0.14  # of a stripe's width
_MIN_NEARNESS = 0.2  # a dash lies within five times the distance of the nearest paint
_SOME_CLUTTER = 40  # rows
_MAX_STRIPES = 15_000  # trees give a third of this; more is noise, and slow to search
_SEEDS = 32
_TRIES = 4
_DISTINCT = 8.0  # pixels between vanishing points
_BIN = 0.05  # camera heights
_REACH = 6.0
_APART = 0.35  # nearer lines are one marking
_BLUR = 0.5, 0.9, 1.0, 0.9, 0.5
_SPECK = 0.05  # of its depth; a shorter stroke is a glint, as on a bonnet
_PAINT_SHARES = 0.10 / 3.6, 0.15 / 3.6  # of a lane's width, as in America and in Europe
_SURELY_ONE_LANE = 3.2  # camera heights; in a wider lane, thin paint suggests two lanes


class Line(NamedTuple):
    place: float
    rows: float
    width: float  # of its paint, in camera heights


def find_lane(stripes: Stripes, camera: RoadCamera) -> LaneModel | None:
    """Try a few vanishing points, and return the lane with the most support, or None."""
    strokes = stripes.where(np.isfinite(stripes.slope))
    if len(strokes.x) > _MAX_STRIPES:
        return None
    best, most = None, 0.0
    for column, horizon in _vanishing_points(strokes, camera):
        if found := _lane_toward(strokes, column, horizon, camera):
            lane, proportion = found
            if camera.could_see(lane) and (score := proportion * _support(lane, strokes)) > most:
                best, most = lane, score
    return best


def find_lines(lane: LaneModel, along: Stripes) -> list[Line]:
    """Return the painted lines that are parallel to the lane, from left to right."""
    place, depth = lane.places(along)
    near = (np.abs(place) < _REACH) & (along.rows > _SPECK * depth)
    bins = np.rint((place[near] + _REACH) / _BIN).astype(np.intp)
    rows, widths, depths = (
        np.convolve(np.bincount(bins, (along.worth * v)[near], len(_BLUR)), _BLUR, "same")
        for v in (1.0, along.width - 0.5, depth)
    )
    lines, apart = [], round(_APART / _BIN)
    while rows[peak := int(rows.argmax())] >= _MIN_ROWS:
        lines.append(Line(peak * _BIN - _REACH, rows[peak], widths[peak] / depths[peak]))
        rows[max(peak - apart, 0) : peak + apart + 1] = 0
    return sorted(lines)


def _is_divided(left: Line, right: Line, lines: list[Line]) -> bool:
    """Whether a divider lies between these lines. A painted arrow is too wide to count as one."""
    width = right.place - left.place
    thinnest = min(0.3 * _PAINT_SHARES[1] * width, 0.6 * min(left.width, right.width))
    return any(
        0.35 < (line.place - left.place) / width < 0.65
        and thinnest < line.width < 0.75 * _PAINT_SHARES[1] * width
        for line in lines
    )


def _vanishing_points(strokes: Stripes, camera: RoadCamera) -> Iterator[tuple[float, float]]:
    """Yield candidate (column, row) points where two long strokes meet, best supported first."""
    _, first, member = np.unique(strokes.stroke, return_index=True, return_inverse=True)
    rows, slope = strokes.rows[first], strokes.slope[first]
    x, y, width = (np.bincount(member, v) / rows for v in (strokes.x, strokes.y, strokes.width))
    worth = np.bincount(member, strokes.worth)
    # Favour slanted strokes: trunks and poles are upright, but at most one marking is.
    seeds = np.argsort(-worth * np.minimum(0.3 + np.abs(slope), 1.5), kind="stable")[:_SEEDS]
    pairs = [pair for pair in combinations(seeds, 2) if abs(slope[pair[0]] - slope[pair[1]]) > 0.7]
    a, b = np.array(pairs, np.intp).reshape(-1, 2).T
    intercept = x - slope * y
    horizon = (intercept[b] - intercept[a]) / (slope[a] - slope[b])
    column = intercept[a] + slope[a] * horizon
    possible = camera.could_vanish_at(column, horizon) & (horizon < np.minimum(y[a], y[b]) - 8)
    column, horizon = column[possible], horizon[possible]
    depth = np.maximum(y - horizon[:, None], 1.0)
    place = (x - column[:, None]) / depth
    agree = (np.abs(place - slope) < 0.1 + 0.08 * np.abs(place) + 0.6 / rows) & (depth > 12)
    votes = worth * (agree & (width > 0.02 * depth) & (width < 0.33 * depth + 3))
    # One long line agrees with every point along it, so both sides must vote.
    split = (slope[a] + slope[b])[possible, None] / 2
    score = (votes * (place < split)).sum(axis=1) * (votes * (place >= split)).sum(axis=1)
    # Penalise clutter. Foliage gives chance votes to any point above it, whereas a real road ahead
    # is bare.
    clutter = (rows * (~agree & (depth > 12) & (np.abs(place) < 1.5))).sum(axis=1)
    score = score / (_SOME_CLUTTER + clutter) ** 2
    for _ in range(_TRIES):
        if not score.any():
            return
        best = score.argmax()
        yield float(column[best]), float(horizon[best])
        score[np.hypot(column - column[best], horizon - horizon[best]) < _DISTINCT] = 0


def _lane_toward(
    strokes: Stripes, column: float, horizon: float, camera: RoadCamera
) -> tuple[LaneModel, float] | None:
    """The likeliest pair of lines around the camera, and how well its paint suits its width."""
    rough = LaneModel(column, horizon, -1.0, 1.0)
    along = rough.along_road(strokes, slack=1.5)
    narrowest, widest = camera.lane_widths()
    lines = find_lines(rough, along)
    around = [
        (left, right)
        for left, right in combinations(lines, 2)
        if left.place <= 0 < right.place
        and narrowest < right.place - left.place < widest
        and _proportion(left, right) > _MIN_PROPORTION
        and not _is_divided(left, right, lines)
    ]
    if not around:
        return None
    left, right = max(around, key=lambda pair: pair[0].rows * pair[1].rows * _proportion(*pair))
    lane = LaneModel(column, horizon, left.place, right.place)
    lane.correct(along, (3.0, 2.0))
    # Now that the bend is roughly known, the far strokes line up too.
    lane.correct(lane.along_road(strokes, slack=1.5), (2.5, 1.5, 1.0))
    return lane, _proportion(left, right)


def _proportion(left: Line, right: Line) -> float:
    """1 if the thinner marking has a usual share of the lane's width, else less."""
    width = right.place - left.place
    share = min(left.width, right.width) / width
    usual = np.clip(share, *_PAINT_SHARES) if width < _SURELY_ONE_LANE else _PAINT_SHARES[1]
    return exp(-((log(share / usual) / 0.4) ** 2))


def _support(lane: LaneModel, strokes: Stripes) -> float:
    """The product of its markings' rows of paint, or 0 if this does not look like a lane."""
    rows, clutter = lane.evidence(strokes)
    # A marking straight ahead is upright in the image, like a pole, so it needs more rows. So does
    # a marking under a tyre, which is common in chance pairs of lines. In both cases the lane as a
    # whole needs more rows too.
    aside = np.abs(lane.state[[LEFT, RIGHT]])
    least = _MIN_ROWS * np.maximum(4 - 6 * aside, 7 - 15 * aside / lane.width).clip(1, 4)
    enough = (least <= rows).all() and sum(rows) >= max(_MIN_LANE_ROWS, 2 * least.max()) + clutter
    return rows[0] * rows[1] if enough and _is_paint(lane, lane.along_road(strokes)) else 0.0


def _is_paint(lane: LaneModel, along: Stripes) -> bool:
    """Whether both markings taper with distance, and are more than a speck near the horizon."""
    depths, errors = [], []
    for side in (LEFT, RIGHT):
        marking = along.where(lane.on_marking(along, side))
        _, depth = lane.places(marking)
        expected = np.median(marking.width / depth) * depth
        depths.append(depth.max())
        errors.append(np.abs(marking.width - expected) / (1 + expected))
    return bool(np.median(np.concatenate(errors)) < _MAX_TAPER_ERROR) and (
        min(depths) > _MIN_NEARNESS * max(depths)
    )
