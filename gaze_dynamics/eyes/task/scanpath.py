"""Features of the sequence of saccades and fixations in a clean trace.

Saccades are detected here, as steps in the trace, so that a task model stays valid when the event
detector changes. Each group's kernel appends the values that the table above it names.
"""

from math import atan2, cos, hypot, log, sin, sqrt, tanh
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.trace import (
    BY_AXIS,
    EVEN,
    ODD_X,
    ODD_Y,
    RATE,
    TINY,
    Feature,
    reach,
    under,
)

# Letters: small and large, each horizontal or vertical, first unsigned and then signed.
_LETTERS = np.array([EVEN] * 4 + [ODD_X] * 2 + [ODD_Y] * 2)
_PLACES = np.array([ODD_X, EVEN, ODD_Y, EVEN])
_TURN_COSINES = (-0.9, -0.5, 0.5, 0.9)
_ALONG_A_LINE = 0.62  # cosine to the horizontal
_LONGEST_REVISIT = 20  # fixations
_SHORTEST_DRIFT = 7  # samples


class _Scanpath(NamedTuple):
    """n saccades between n + 1 fixations."""

    bounds: NDArray[np.int64]  # of the fixations, in samples
    durations: Floats
    centres: Floats  # (2, n + 1)
    sizes: Floats
    directions: Floats  # (2, n), of length 1


def scanpath_features(trace: Floats) -> Floats:
    """Return the SCANPATH features: for all saccades above the noise, then for large ones only."""
    sums = np.concatenate([np.zeros((2, 1)), trace.cumsum(axis=1)], axis=1)
    steps = np.hypot(*(sums[:, 4:] - 2 * sums[:, 2:-2] + sums[:, :-4])) / 2
    steps = steps.round(5)  # equal steps stay equal in any unit
    unit, noise = float(reach(trace).max()), np.sort(steps)[round((len(steps) - 1) / 2)]
    least = max(0.35 * unit, 2.5 * float(noise)), 1.2 * unit
    return np.concatenate([_describe(trace, sums, steps, size, unit) for size in least])


@compiled
def _describe(trace: Floats, sums: Floats, steps: Floats, least: float, unit: float) -> Floats:
    path, values = _scanpath(trace, sums, steps, least, unit), [0.0]
    values.clear()  # the first element only told numba the list's type
    _pace(path, values)
    _turns(path, values)
    large = _largeness(path.sizes)
    _words(path, large, values)
    _lines(path, large, values)
    _places(path, values)
    _drift(path, trace, values)
    return np.array(values)


@compiled
def _scanpath(trace: Floats, sums: Floats, steps: Floats, least: float, unit: float) -> _Scanpath:
    bounds = [0]
    for n in range(2, len(steps) - 2):
        before, after = max(steps[n - 2], steps[n - 1], least), max(steps[n + 1], steps[n + 2])
        if before < steps[n] >= after:
            bounds.append(n + 2)
    bounds.append(trace.shape[1])
    count = len(bounds) - 1
    durations, centres = np.empty(count), np.empty((2, count))
    sizes, directions = np.empty(count - 1), np.empty((2, count - 1))
    for n in range(count):
        start, end = bounds[n], bounds[n + 1]
        durations[n] = (end - start) / RATE
        for axis in range(2):
            centres[axis, n] = (sums[axis, end] - sums[axis, start]) / (end - start) / unit
        if n < count - 1:
            x, y = trace[0, end + 1] - trace[0, end - 2], trace[1, end + 1] - trace[1, end - 2]
            size = hypot(x, y) + TINY
            sizes[n], directions[0, n], directions[1, n] = size / unit, x / size, y / size
    return _Scanpath(np.array(bounds), durations, centres, sizes, directions)


_PACE = (
    Feature("rate"),
    Feature("duration", 6),
    Feature("duration_spread"),
    Feature("time_in_long", 3),
    Feature("amplitude", 4),
)


@compiled
def _pace(path: _Scanpath, values: list[float]) -> None:
    durations, sizes, total = np.sort(path.durations), np.sort(path.sizes), path.durations.sum()
    values.append(log(len(durations) / total))
    for share in (0.1, 0.25, 0.5, 0.75, 0.9, 1.0):
        values.append(log(_quantile(durations, share)))
    dwell = _dwell(durations)
    values.append(sqrt(_sum_of_products(dwell, dwell, 0) / len(dwell)))
    for long in (0.4, 0.8, 1.6):
        in_long = 0.0
        for duration in durations:
            in_long += duration * (duration > long)
        values.append(in_long / total)
    for share in (0.25, 0.5, 0.75, 0.9):
        values.append(log(_quantile(sizes, share) + 0.1))


_TURNS = (
    Feature("on_an_axis", 2),
    Feature("on_our_axes", 3),
    *(each for lag in (1, 2) for each in (Feature(f"turn{lag}", 5), Feature(f"size_change{lag}"))),
)


@compiled
def _turns(path: _Scanpath, values: list[float]) -> None:
    count, sizes, (x, y) = len(path.durations), path.sizes, (path.directions[0], path.directions[1])
    harmonics = np.zeros((3, 2))
    for n in range(len(sizes)):
        angle = atan2(y[n], x[n])
        for order in range(3):
            angle *= 2
            harmonics[order, 0] += cos(angle) / count
            harmonics[order, 1] += sin(angle) / count
    for order in range(2):
        values.append(hypot(harmonics[order, 0], harmonics[order, 1]))
    for order in range(3):
        values.append(harmonics[order, 0])
    for lag in (1, 2):
        turns, change = np.zeros(5), 0.0
        for n in range(lag, len(sizes)):
            cosine, kind = x[n] * x[n - lag] + y[n] * y[n - lag], 0
            for edge in _TURN_COSINES:
                kind += cosine > edge
            turns[kind] += 1
            change += abs(log(sizes[n] / sizes[n - lag]))
        for found in turns:
            values.append(found / count)
        values.append(change / count)


_WORDS = (
    Feature("letters", 8, _LETTERS),
    Feature("letter_pairs", 64, _LETTERS[:, None] ^ _LETTERS),
    Feature("dwell_before", 8, _LETTERS),
    Feature("dwell_after", 8, _LETTERS),
)


@compiled
def _words(path: _Scanpath, large: Floats, values: list[float]) -> None:
    """Append features of saccades coded as letters by their direction and size.

    Each saccade is shared among the letters, so that no feature jumps at a sector's edge.
    """
    count, letters = len(path.durations), np.empty((len(_LETTERS), len(large)))
    for n in range(len(large)):
        x, y = path.directions[0, n], path.directions[1, n]
        for row, kind in enumerate((x * x, y * y, x * abs(x), y * abs(y))):
            letters[2 * row, n], letters[2 * row + 1, n] = kind * (1 - large[n]), kind * large[n]
    for row in range(len(letters)):
        values.append(letters[row].sum() / count)
    _pairs(letters, count, values)
    dwell = _dwell(path.durations)
    for lag in range(2):
        for row in range(len(letters)):
            values.append(_sum_of_products(letters[row], dwell, lag) / count)


_LINES = tuple(
    Feature(f"{name}{length}", 2, (EVEN, ODD_X))
    for length in range(2, 6)
    for name in ("run", "line")
)


@compiled
def _lines(path: _Scanpath, large: Floats, values: list[float]) -> None:
    """Runs of saccades along a line, and those closed by a return sweep."""
    count, x = len(path.durations), path.directions[0]
    for length in range(2, 6):
        found = np.zeros((2, 2))  # runs and lines, to the right and to the left
        for side, sign in enumerate((1, -1)):
            streak = 0
            for n in range(len(x)):
                if streak >= length and sign * x[n] < -_ALONG_A_LINE:
                    found[1, side] += large[n]
                streak = streak + 1 if sign * x[n] > _ALONG_A_LINE else 0
                found[0, side] += streak >= length
        for kind in range(2):
            right, left = sqrt(found[kind, 0] / count), sqrt(found[kind, 1] / count)
            values.append(right + left)
            values.append(right - left)


_PLACE_FEATURES = (
    Feature("place_pairs", 16, _PLACES[:, None] ^ _PLACES),
    Feature("revisits_soon", 3),
    Feature("revisits"),
)


@compiled
def _places(path: _Scanpath, values: list[float]) -> None:
    count, x, y = len(path.durations), path.centres[0], path.centres[1]
    # As in SubsMatch, places are ranks; two polynomials of the rank stand in for its bins.
    places, rounded = np.empty((len(_PLACES), count)), np.empty(count)
    for axis in range(2):
        for n in range(count):
            rounded[n] = np.rint(path.centres[axis, n] * 1e5)
        for n in range(count):
            rank = 0
            for other in range(count):
                rank += int(rounded[other] < rounded[n]) - int(rounded[other] > rounded[n])
            places[2 * axis, n] = rank / count
            places[2 * axis + 1, n] = 1.5 * (rank / count) ** 2 - 0.5
    _pairs(places, count, values)
    near, revisits = _quantile(np.sort(path.sizes), 0.5) / 2, np.zeros(4)
    for n in range(count):
        again = False
        for lag in range(2, min(n, _LONGEST_REVISIT) + 1):
            if (x[n] - x[n - lag]) ** 2 + (y[n] - y[n - lag]) ** 2 < near**2:
                again = True
                if lag < 5:
                    revisits[lag - 2] += 1
        revisits[3] += again
    for found in revisits:
        values.append(found / count)


_DRIFT = Feature("drift", 4), Feature("drift_direction", 2, BY_AXIS), Feature("drift_onward", 2)


@compiled
def _drift(path: _Scanpath, trace: Floats, values: list[float]) -> None:
    """Slow movement between saccades: after a scrolling page, an actor, or the head."""
    count, bounds, ways = len(path.durations), path.bounds, np.zeros((2, 2))
    for axis in range(2):
        speeds, long = np.empty(count), 0
        for n in range(count):
            if bounds[n + 1] - bounds[n] >= _SHORTEST_DRIFT:
                moved = trace[axis, bounds[n + 1] - 2] - trace[axis, bounds[n] + 1]
                speed = moved / path.durations[n]
                speeds[long], long = abs(speed), long + 1
                ways[0, axis] += tanh(speed)
                ways[1, axis] += tanh(speed) * path.directions[axis, n - 1] if n else 0.0
        speeds = np.sort(speeds[:long])
        for share in (0.5, 0.85):
            values.append(log(_quantile(speeds, share) + 0.05))
    for way in ways.ravel():
        values.append(way / count)


_GROUPS = (*_PACE, *_TURNS, *_WORDS, *_LINES, *_PLACE_FEATURES, *_DRIFT)
SCANPATH = (*under("all", _GROUPS), *under("large", _GROUPS))


@compiled
def _largeness(sizes: Floats) -> Floats:
    middling, large = _quantile(np.sort(sizes), 0.65), np.empty(len(sizes))
    for n in range(len(sizes)):
        large[n] = 1 / (1 + (middling / sizes[n]) ** 4)
    return large


@compiled
def _dwell(durations: Floats) -> Floats:
    """Return the logarithms of the durations, minus their mean."""
    dwell = np.log(durations)
    return dwell - dwell.sum() / len(dwell)  # type: ignore[no-any-return]


@compiled
def _pairs(rows: Floats, count: int, values: list[float]) -> None:
    """Append the mean product of each row with each row one step later."""
    for first in range(len(rows)):
        for second in range(len(rows)):
            values.append(_sum_of_products(rows[first], rows[second], 1) / count)


@compiled
def _sum_of_products(early: Floats, late: Floats, lag: int) -> float:
    total = 0.0
    for n in range(min(len(early), len(late) - lag)):
        total += early[n] * late[n + lag]
    return total


@compiled
def _quantile(ordered: Floats, share: float) -> float:
    """Return a quantile of sorted values by nearest rank, or 0 if there are none."""
    return ordered[round(share * (len(ordered) - 1))] if len(ordered) else 0.0
