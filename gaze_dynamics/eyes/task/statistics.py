"""The 90 features of Braunagel et al., after Bulling et al. (IEEE TPAMI 33(4), 2011).

Neither paper's exact list was available. The four groups are theirs; the layout is ours.
Amplitudes are in the tracker's units, so a model on these features suits one tracker only.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import EyeEvent, Movement
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import seconds

_DWELLS = Movement.FIXATION, Movement.PURSUIT  # Bulling et al. have no class for pursuit
_SMALL_LETTERS, _LARGE_LETTERS = 8, 16
_WORD_LENGTHS = (1, 2, 3, 4)
_AXES, _SIGNS, _SIZES = ("x", "y"), ("any", "positive", "negative"), ("any", "small", "large")


def _names(*parts: Sequence[object]) -> list[str]:
    return [":".join(map(str, name)) for name in product(*parts)]


NAMES = (
    *_names(["saccade"], _AXES, _SIGNS, _SIZES, ["mean", "variance", "rate"]),
    *_names(["saccade"], _AXES, _SIGNS, ["maximum"]),
    *_names(["amplitude", "fixation_spread", "fixation_duration"], ["mean", "variance"]),
    *_names(["blink_duration"], ["mean", "variance"]),
    *_names(["fixation", "blink"], ["rate"]),
    *_names(["words"], _WORD_LENGTHS, ["distinct", "maximum", "range", "variance", "mean"]),
)


def event_statistics(events: Sequence[EyeEvent]) -> Floats:
    """Return the features in the order of NAMES. A statistic of an empty set is 0."""
    span = seconds(events[-1].stamp - events[0].start)
    saccades = np.array(
        [(-e.azimuth_change, e.elevation_change) for e in events if e.event == Movement.SACCADE]
    ).reshape(-1, 2)
    saccades = saccades[np.isfinite(saccades).all(axis=1)]
    fixations = [e for e in events if e.event in _DWELLS and len(e.azimuth) == len(e.elevation) > 0]
    blinks = [e for e in events if e.event == Movement.BLINK]
    amplitudes = np.hypot(*saccades.T)
    large = amplitudes > _moments(amplitudes)[0]  # no fixed limit suits every unit

    values: list[float] = []
    signed = [(np.abs(d), keep) for d in saccades.T for keep in (np.isfinite(d), d > 0, d < 0)]
    for (size, keep), of_size in product(signed, (True, ~large, large)):
        chosen = size[keep & of_size]
        values += [*_moments(chosen), len(chosen) / span]
    values += [size[keep].max(initial=0) for size, keep in signed]
    values += _moments(amplitudes)
    values += _moments(_spreads(fixations))
    for group in (fixations, blinks):
        values += _moments(np.array([seconds(e.stamp - e.start) for e in group]))
    values += [len(fixations) / span, len(blinks) / span]
    letters = _letters(saccades, large)
    for length in _WORD_LENGTHS:
        values += _wordbook(letters, length)
    return np.array(values)


def _moments(values: Floats | NDArray[np.intp]) -> list[float]:
    return [float(values.mean()), float(values.var())] if len(values) else [0.0, 0.0]


def _spreads(fixations: Sequence[EyeEvent]) -> Floats:
    """The standard deviation of x plus that of y, in each fixation."""
    if not fixations:
        return np.empty(0)
    counts = np.array([len(e.azimuth) for e in fixations])
    starts = np.cumsum(counts) - counts
    points = np.concatenate([(e.azimuth, e.elevation) for e in fixations], axis=1, dtype=float)
    points -= np.repeat(np.add.reduceat(points, starts, axis=1) / counts, counts, axis=1)
    spreads: Floats = np.sqrt(np.add.reduceat(points**2, starts, axis=1) / counts).sum(axis=0)
    return spreads[np.isfinite(spreads)]


def _letters(saccades: Floats, large: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Eight directions for small saccades, and sixteen for large ones."""
    turns = np.arctan2(saccades[:, 1], saccades[:, 0]) / (2 * np.pi)
    sectors = np.where(large, _LARGE_LETTERS, _SMALL_LETTERS)
    return np.asarray(np.round(turns * sectors) % sectors + large * _SMALL_LETTERS, np.intp)


def _wordbook(letters: NDArray[np.intp], length: int) -> list[float]:
    if len(letters) < length:
        return [0.0] * 5
    words = np.convolve(letters, (_SMALL_LETTERS + _LARGE_LETTERS) ** np.arange(length), "valid")
    counts = np.unique(words, return_counts=True)[1]
    mean, variance = _moments(counts)
    return [len(counts), float(counts.max()), float(np.ptp(counts)), variance, mean]
