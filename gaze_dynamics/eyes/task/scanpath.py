"""Features of the sequence of saccades and fixations in a clean trace.

Saccades are found here, as steps, so that a model outlives a change of the event detector.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.features import BY_AXIS, EVEN, ODD_X, ODD_Y, TINY, Feature
from gaze_dynamics.eyes.task.trace import RATE, quantiles, reach

# Letters: small and large, each horizontal or vertical, first unsigned and then signed.
_LETTERS = np.array([EVEN] * 4 + [ODD_X] * 2 + [ODD_Y] * 2)
_PLACES = np.array([ODD_X, EVEN, ODD_Y, EVEN])
_TURN_COSINES = np.array([-0.9, -0.5, 0.5, 0.9])
_ALONG_A_LINE = 0.62  # cosine to the horizontal
_REVISIT_LAGS = np.arange(2, 21)  # fixations
_SHORTEST_DRIFT = 7  # samples


class _Scanpath(NamedTuple):
    """n saccades between n + 1 fixations."""

    bounds: NDArray[np.intp]  # of the fixations, in samples
    durations: Floats
    centres: Floats  # (2, n + 1)
    sizes: Floats
    directions: Floats  # (2, n), of length 1


def scanpath_features(trace: Floats) -> Iterator[Feature]:
    """Once for every step that stands out from the noise, and once for the large ones."""
    sums = np.concatenate([np.zeros((2, 1)), trace.cumsum(axis=1)], axis=1)
    steps = np.hypot(*(sums[:, 4:] - 2 * sums[:, 2:-2] + sums[:, :-4])) / 2
    steps = steps.round(5)  # equal steps stay equal in any unit
    middle = steps[2:-2]
    peak = (middle > np.maximum(steps[:-4], steps[1:-3])) & (
        middle >= np.maximum(steps[3:-1], steps[4:])
    )
    unit = float(reach(trace).max())
    noise = quantiles(steps, 0.5)[0]
    for name, least in (("all", max(0.35 * unit, 2.5 * noise)), ("large", 1.2 * unit)):
        landings = np.flatnonzero(peak & (middle > least)) + 4
        bounds = np.concatenate([[0], landings, [trace.shape[1]]])
        lengths = np.diff(bounds)
        jumps = trace[:, landings + 1] - trace[:, landings - 2]
        sizes = np.hypot(*jumps) + TINY
        centres = np.diff(sums[:, bounds]) / lengths
        path = _Scanpath(bounds, lengths / RATE, centres / unit, sizes / unit, jumps / sizes)
        for group in (_pace(path), _turns(path), _words(path), _places(path), _drift(path, trace)):
            for feature, values, parity in group:
                yield Feature(f"{name}.{feature}", values, parity)


def _pace(path: _Scanpath) -> Iterator[Feature]:
    durations = path.durations
    total = durations.sum()
    yield Feature("rate", np.log(len(durations) / total))
    yield Feature("duration", np.log(quantiles(durations, 0.1, 0.25, 0.5, 0.75, 0.9, 1)))
    yield Feature("duration_spread", np.log(durations).std())
    yield Feature("time_in_long", (durations > np.array([[0.4], [0.8], [1.6]])) @ durations / total)
    yield Feature("amplitude", np.log(quantiles(path.sizes, 0.25, 0.5, 0.75, 0.9) + 0.1))


def _turns(path: _Scanpath) -> Iterator[Feature]:
    count, directions = len(path.durations), path.directions
    angles = np.arctan2(directions[1], directions[0])
    harmonics = np.exp(np.array([[2j], [4j], [8j]]) * angles).sum(axis=1) / count
    yield Feature("on_an_axis", np.abs(harmonics[:2]))
    yield Feature("on_our_axes", harmonics.real)
    for lag in (1, 2):
        cosines = (directions[:, lag:] * directions[:, :-lag]).sum(axis=0)
        turns = np.bincount(np.searchsorted(_TURN_COSINES, cosines), minlength=5)
        yield Feature(f"turn{lag}", turns / count)
        change = np.abs(np.log(path.sizes[lag:] / path.sizes[:-lag]))
        yield Feature(f"size_change{lag}", change.sum() / count)


def _words(path: _Scanpath) -> Iterator[Feature]:
    """A saccade is shared among the letters, so that no answer hangs on a sector's edge."""
    count, directions = len(path.durations), path.directions
    large = 1 / (1 + (quantiles(path.sizes, 0.65) / path.sizes) ** 4)
    kinds = np.concatenate([directions**2, directions * np.abs(directions)])
    letters = (kinds[:, None] * np.array([1 - large, large])).reshape(len(_LETTERS), count - 1)
    yield Feature("letters", letters.sum(axis=1) / count, _LETTERS)
    pairs = letters[:, :-1] @ letters[:, 1:].T / count
    yield Feature("letter_pairs", pairs, _LETTERS[:, None] ^ _LETTERS)
    dwell = np.log(path.durations)
    dwell -= dwell.sum() / count
    yield Feature("dwell_before", letters @ dwell[:-1] / count, _LETTERS)
    yield Feature("dwell_after", letters @ dwell[1:] / count, _LETTERS)

    along = runs = np.array([directions[0], -directions[0]]) > _ALONG_A_LINE
    for length in range(2, 6):
        runs = runs[:, 1:] & runs[:, :-1]
        swept = runs[:, :-1] * (along[::-1] * large)[:, length:]  # then a return sweep
        for name, found in (("run", runs), ("line", swept)):
            right, left = np.sqrt(found.sum(axis=1) / count)
            yield Feature(f"{name}{length}", (right + left, right - left), (EVEN, ODD_X))


def _places(path: _Scanpath) -> Iterator[Feature]:
    count, centres = len(path.durations), path.centres
    # As in SubsMatch, places are ranks; two polynomials of the rank stand in for its bins.
    ranks = np.array([_ranks(axis) for axis in centres.round(5)]) / count
    places = np.stack([ranks, 1.5 * ranks**2 - 0.5], axis=1).reshape(len(_PLACES), count)
    pairs = places[:, :-1] @ places[:, 1:].T / count
    yield Feature("place_pairs", pairs, _PLACES[:, None] ^ _PLACES)
    earlier = np.arange(count) - _REVISIT_LAGS[:, None]
    distances = np.hypot(*(centres[:, None] - centres[:, np.maximum(earlier, 0)]))
    again = (earlier >= 0) & (distances < quantiles(path.sizes, 0.5) / 2)
    yield Feature("revisits_soon", again[:3].sum(axis=1) / count)
    yield Feature("revisits", again.any(axis=0).sum() / count)


def _ranks(values: Floats) -> NDArray[np.intp]:
    """How many values lie below each, less how many lie above."""
    ordered = np.sort(values)
    return ordered.searchsorted(values) + ordered.searchsorted(values, "right") - len(values)


def _drift(path: _Scanpath, trace: Floats) -> Iterator[Feature]:
    """Slow movement between saccades: after a scrolling page, an actor, or the head."""
    count, bounds = len(path.durations), path.bounds
    long = np.diff(bounds) >= _SHORTEST_DRIFT
    speeds = (trace[:, bounds[1:][long] - 2] - trace[:, bounds[:-1][long] + 1]) / path.durations[
        long
    ]
    arrivals = np.concatenate([np.zeros((2, 1)), path.directions], axis=1)[:, long]
    yield Feature("drift", np.log(quantiles(np.abs(speeds), 0.5, 0.85) + 0.05))
    yield Feature("drift_direction", np.tanh(speeds).sum(axis=1) / count, BY_AXIS)
    yield Feature("drift_onward", (np.tanh(speeds) * arrivals).sum(axis=1) / count)
