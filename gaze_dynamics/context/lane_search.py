"""Finding a lane in one image, with no earlier one to go by."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from gaze_dynamics.context.lane_camera import RoadCamera
from gaze_dynamics.context.lane_model import LEFT, RIGHT, LaneModel
from gaze_dynamics.context.lane_paint import Stripes

MIN_ROWS = 5  # of stripes, for a marking to count as seen
_MIN_LANE_ROWS = 40
_MIN_PURITY = 0.5  # of the strokes on the lane, the share that is its markings
_SEEDS = 32
_TRIES = 4
_DISTINCT = 8.0  # pixels between vanishing points
_BIN = 0.05  # camera heights
_REACH = 6.0
_APART = 0.35  # nearer lines are one marking


def find_lane(stripes: Stripes, camera: RoadCamera) -> LaneModel | None:
    strokes = stripes.where(np.isfinite(stripes.slope))
    best, most = None, 0.0
    for column, horizon in _vanishing_points(strokes, camera):
        lane = _lane_toward(strokes, column, horizon, camera)
        if lane and camera.could_see(lane) and (rows := _support(lane, strokes)) > most:
            best, most = lane, rows
    return best


def find_lines(lane: LaneModel, along: Stripes) -> list[tuple[float, float]]:
    """The place and the number of rows of each line parallel to the lane, from the left."""
    place, _ = lane.places(along)
    near = np.abs(place) < _REACH
    bins = np.rint((place[near] + _REACH) / _BIN).astype(np.intp)
    rows = np.convolve(
        np.bincount(bins, along.alone[near], minlength=5), (0.5, 0.9, 1, 0.9, 0.5), "same"
    )
    lines, apart = [], round(_APART / _BIN)
    while rows[peak := int(rows.argmax())] >= MIN_ROWS:
        lines.append((peak * _BIN - _REACH, float(rows[peak])))
        rows[max(peak - apart, 0) : peak + apart + 1] = 0
    return sorted(lines)


def _vanishing_points(strokes: Stripes, camera: RoadCamera) -> Iterator[tuple[float, float]]:
    """Where two long strokes meet, first those that most others point to."""
    _, first, member = np.unique(strokes.stroke, return_index=True, return_inverse=True)
    rows, slope = strokes.rows[first], strokes.slope[first]
    x, y, width = (np.bincount(member, v) / rows for v in (strokes.x, strokes.y, strokes.width))
    worth = np.bincount(member, strokes.alone)
    # Trunks and poles are many and upright; at most one marking is.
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
    for _ in range(_TRIES):
        if not score.any():
            return
        best = score.argmax()
        yield float(column[best]), float(horizon[best])
        score[np.hypot(column - column[best], horizon - horizon[best]) < _DISTINCT] = 0


def _lane_toward(
    strokes: Stripes, column: float, horizon: float, camera: RoadCamera
) -> LaneModel | None:
    rough = LaneModel(column, horizon, -1.0, 1.0)
    along = rough.along_road(strokes, slack=1.5)
    narrowest, widest = camera.lane_widths()
    lines = find_lines(rough, along)
    around = [
        (left_rows * right_rows, left, right)
        for (left, left_rows), (right, right_rows) in combinations(lines, 2)
        if left <= 0 < right
        and narrowest < right - left < widest
        # Two lanes are not one.
        and not any(
            left + narrowest / 2 < place < right - narrowest / 2
            and rows > 0.3 * min(left_rows, right_rows)
            for place, rows in lines
        )
    ]
    if not around:
        return None
    _, left, right = max(around)
    guess = LaneModel(column, horizon, left, right)
    guess.correct(along, (3.0, 2.0))
    # Now that the bend is roughly known, the far strokes line up too.
    guess.correct(guess.along_road(strokes), (2.0, 1.5, 1.0))
    return guess


def _support(lane: LaneModel, strokes: Stripes) -> float:
    """The product of its markings' rows of paint, or 0 if this does not look like a lane."""
    along = lane.along_road(strokes)
    rows = [float(along.alone[lane.on_marking(along, side)].sum()) for side in (LEFT, RIGHT)]
    place, _ = lane.places(strokes)
    margin = 0.1 * lane.width
    inside = (place > lane.state[LEFT] - margin) & (place < lane.state[RIGHT] + margin)
    clutter = np.count_nonzero(inside & (strokes.y > lane.top))
    enough = min(rows) >= MIN_ROWS and sum(rows) >= max(_MIN_LANE_ROWS, _MIN_PURITY * clutter)
    return rows[0] * rows[1] if enough else 0.0
