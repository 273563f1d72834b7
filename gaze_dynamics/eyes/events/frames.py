"""Groups gaze samples into frames, and computes the features that the network reads.

There are at most 73 frames a second, whatever the tracker's rate. Every length is measured in units
of the signal's own noise, and every direction relative to another, so the features do not change
when the gaze is scaled, shifted, rotated or mirrored. Points are complex numbers.
"""

from math import exp, log, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.eyes.events.samples import HIDDEN, LONGEST_STEP, SEEN, SILENT, Table, new_state

Features = NDArray[np.float32]

SHORTEST_FRAME = 13_700_000  # ns; holds one sample at 60 Hz, and is no multiple of a common period
SLOTS = 4  # parts of a frame, which place a saccade's edges more finely
LOOK_AHEAD = 170_000_000  # leaves room for one late frame within 200 ms
FRAME = np.dtype(
    [
        ("count", "i8"),  # of samples
        ("first", "i8"),  # the first one's stamp
        ("start", "i8"),  # the stamp of the sample before that
        ("end", "i8"),  # the last sample's stamp
        # Waiting frames whose first sample is at or before this must be labelled now.
        ("due", "i8"),
        ("speed", "f8"),
        ("oddness", "f8"),  # how poorly earlier steps predict this one, in units of the noise
        ("stride", "f8"),  # its step, as a share of the gaze's recent range
    ]
)

# Time constants of the lines fitted to the recent path, with its jumps removed. The last fit
# restarts at each jump.
_FIT_S = (0.08, 0.25, 0.8, 2.0)
_TRAIL_S = (0.06, 0.25, 1.0)  # time constants of the path's moving averages, jumps included
_NOISE_S, _AVERAGING_S = 3.0, 4.0
_JUMP, _JUMP_AFTER_JUMP, _LARGEST_STEP = 3.5, 2.0, 3000.0  # in units of the noise
FEATURES = (
    *(f"slot_{slot}" for slot in range(SLOTS)),
    *("step", "still", "bend", "two_steps", "turn", "second_turn", "smooth", "surprise", "detour"),
    *(f"fit_{s}_{name}" for s in _FIT_S for name in ("speed", "share", "step_along", "along_next")),
    *(f"trail_{s}_{name}" for s in _TRAIL_S for name in ("lead", "step_along", "fit_along")),
    *("run_time", "run_length", "spread", "jump_size", "noise_change", "still_share"),
    *("duration", "samples", "age", "hidden", "unseen", "joined"),
    *("has_confidence", "mean_doubt", "greatest_doubt"),
)

_FIT = np.dtype(
    [(name, "f8") for name in ("weight", "age", "tt", "pp")]
    + [(name, "c16") for name in ("lead", "tp", "velocity")]
)
_STATE = np.dtype(
    [(name, "i8") for name in ("started", "open", "end", "duration", "joined")]
    + [(name, "f8") for name in ("noise", "noise_count", "oddness", "smooth", "age", "run_s")]
    + [(name, "f8") for name in ("spread", "jump_size", "jump_count", "still_share")]
    + [(name, "c16") for name in ("point", "last_step", "older_step")]
)


class Framer:
    """Turns a stream of samples into frames, each with a row of FEATURES."""

    def __init__(self, capacity: int) -> None:
        """`capacity` is the largest number of samples in one call to `extend`."""
        self._state = new_state(_STATE)
        self._fits = np.zeros(len(_FIT_S), _FIT)
        self._trails = np.zeros(len(_TRAIL_S), np.complex128)
        self._frames = np.empty(capacity, FRAME)
        self._features = np.empty((capacity, len(FEATURES)), np.float32)

    def extend(self, samples: Table, fresh: int) -> tuple[Table, Features]:
        """Return the frames that `samples[fresh:]` complete, and their features.

        The results are views that are valid until the next call. `samples[:fresh]` must still hold
        the samples of the unfinished frame.
        """
        frames, features = self._frames, self._features
        count = _extend(self._state, self._fits, self._trails, samples, fresh, frames, features)
        return frames[:count], features[:count]


@compiled
def slot_of(stamp: Any, start: Any, end: Any) -> Any:
    """Return which of a frame's SLOTS a stamp lies in. It takes numbers or arrays."""
    return (SLOTS * (stamp - start) - 1) // (end - start)


@compiled
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@compiled
def _length(a: complex) -> float:
    return sqrt(_dot(a, a))


@compiled
def _level(length: float) -> float:
    return 0.5 * log(1 + min(length, 1e6))


@compiled
def _along(a: complex, b: complex) -> float:
    """The cosine between two vectors, fading out where either is far below the noise."""
    return _dot(a, b) / sqrt((_dot(a, a) + 0.01) * (_dot(b, b) + 0.01))


@compiled
def _learn_noise(state: Table, step: complex, elapsed: float) -> float:
    """Update the noise estimate, and return the logarithm of its change.

    The estimate tracks a low quantile of the nonzero differences between consecutive steps.
    """
    s = state[0]
    bend = _length(step - s.last_step)
    if bend <= 1e-3 * _length(step) + 1e-100:
        return 0.0
    s.noise_count += 1
    if not s.noise:
        s.noise = bend
        return 0.0
    error = min(max(log(bend / s.noise), -2.0), 0.7 + 3 / s.noise_count)
    change = error * max(1.5 / (s.noise_count + 1), elapsed / _NOISE_S)
    s.noise *= exp(change)
    return float(change)


@compiled
def _fit_lines(fits: Table, step: complex, elapsed: float, smooth: float) -> None:
    """Least squares with forgetting. A jump starts a new piece, which shares the old slope."""
    for k in range(len(_FIT_S)):
        fit = fits[k]
        kept = _FIT_S[k] / (_FIT_S[k] + elapsed)
        weight = fit.weight * kept * smooth
        if k == len(_FIT_S) - 1:
            kept *= smooth
        age, lead, share = fit.age + elapsed, fit.lead + step, weight / (weight + 1)
        fit.tt = kept * fit.tt + share * age * age
        fit.tp = kept * fit.tp + share * age * lead
        fit.pp = kept * fit.pp + share * _dot(lead, lead)
        fit.weight, fit.age, fit.lead = weight + 1, share * age, share * lead
        fit.velocity = fit.tp * (1 / (fit.tt + 0.3 * elapsed * elapsed))


@compiled
def _describe_motion(
    state: Table,
    fits: Table,
    trails: NDArray[np.complex128],
    step: complex,
    elapsed: float,
    whole: bool,
    row: Features,
) -> None:
    """Fill the features from `step` to `still_share`, except `detour`."""
    s = state[0]
    change = _learn_noise(state, step, elapsed) if whole and s.joined else 0.0
    unit = 1 / s.noise if s.noise else 0.0
    step *= 1 / max(_length(step) * unit / _LARGEST_STEP, 1.0)
    d, last, older = step * unit, s.last_step * unit, s.older_step * unit
    length, bend = _length(d), _length(d - last)
    surprise = _length(d - fits[0].velocity * (elapsed * unit))
    s.oddness = min(length, surprise, max(bend, _length(d - older)))
    ratio = (s.oddness / (_JUMP_AFTER_JUMP + s.smooth * (_JUMP - _JUMP_AFTER_JUMP))) ** 2
    smooth = 1 / (1 + ratio * ratio * ratio) if whole else 0.0
    still = 1.0 if whole and length < 1e-3 else 0.0
    row[4], row[5], row[6], row[7] = _level(length), still, _level(bend), _level(_length(d + last))
    row[8], row[9], row[10], row[11] = _along(d, last), _along(d, older), smooth, _level(surprise)

    _fit_lines(fits, step, elapsed, smooth)
    at, tenth = 13, 0.1 * unit
    for k in range(len(_FIT_S)):
        fit = fits[k]
        velocity = fit.velocity * tenth
        row[at] = _level(_length(velocity))
        row[at + 1] = _dot(fit.velocity, fit.tp) * unit * unit / (fit.pp * unit * unit + 0.05)
        row[at + 2] = _along(d, velocity)
        row[at + 3] = _along(velocity, fits[(k + 1) % len(_FIT_S)].velocity * tenth)
        at += 4
    run_velocity = fits[-1].velocity * tenth
    for k in range(len(_TRAIL_S)):
        trails[k] = (trails[k] + step) * (_TRAIL_S[k] / (_TRAIL_S[k] + elapsed))
        lead = trails[k] * unit
        row[at] = _level(_length(lead))
        row[at + 1], row[at + 2] = _along(d, lead), _along(run_velocity, lead)
        at += 3

    s.age += elapsed
    s.run_s = min((s.run_s + elapsed) * smooth, _FIT_S[-1])
    pace = elapsed / min(s.age, _AVERAGING_S)
    s.spread += pace * (_length(trails[-1]) - s.spread)
    s.still_share += pace * (still - s.still_share)
    if whole and smooth < 0.5:
        s.jump_count = min(s.jump_count + 1, 30.0)
        s.jump_size += (sqrt(_length(step)) - s.jump_size) / s.jump_count
    row[at], row[at + 1] = _level(20 * s.run_s), _level(10 * s.run_s * _length(run_velocity))
    row[at + 2], row[at + 3] = _level(s.spread * unit), _level(s.jump_size**2 * unit)
    row[at + 4], row[at + 5] = 3 * change, s.still_share
    s.older_step, s.last_step, s.smooth, s.joined = s.last_step, step, smooth, whole


@compiled
def _extend(
    state: Table,
    fits: Table,
    trails: NDArray[np.complex128],
    samples: Table,
    fresh: int,
    frames: Table,
    features: Features,
) -> int:
    s = state[0]
    slots = np.empty(SLOTS, np.complex128)
    count = 0
    for i in range(fresh, len(samples)):
        end, silent = samples[i].stamp, samples[i].kind == SILENT
        if not s.started:
            s.started, s.end, s.duration, s.point = 1, end - SHORTEST_FRAME, 0, np.nan
        s.open += 1
        if end - s.end < SHORTEST_FRAME and not silent:
            continue
        first = samples[i + 1 - s.open].stamp
        start = max(s.end, first - LONGEST_STEP)
        duration = end - start
        slots.fill(0)
        step, before, path = 0j, 0.0, 0.0
        hidden = unseen = joined = rated = doubt = greatest_doubt = 0.0
        for j in range(i + 1 - s.open, i + 1):
            sample = samples[j]
            point = complex(sample.x, sample.y) if sample.kind == SEEN else complex(np.nan)
            move, s.point = point - s.point, point
            now = SLOTS * (sample.stamp - start) / duration
            if not np.isnan(move.real):  # no step spans a gap
                step, path, joined = step + move, path + _length(move), joined + 1
                velocity = move * (1 / (now - before))
                for k in range(int(before), min(int(now) + 1, SLOTS)):
                    slots[k] += velocity * (min(now, k + 1) - max(before, k))
            before = now
            hidden += sample.kind == HIDDEN
            unseen += sample.kind > HIDDEN
            if 0 <= sample.confidence <= 1:
                rated, doubt = 1.0, doubt + 1 - sample.confidence
                greatest_doubt = max(greatest_doubt, 1 - sample.confidence)

        row, elapsed = features[count], duration / SECOND
        _describe_motion(state, fits, trails, step, elapsed, joined == s.open, row)
        unit = 1 / s.noise if s.noise else 0.0
        for k in range(SLOTS):
            row[k] = _level(SLOTS * _length(slots[k]) * unit)
        row[12] = _level(max(path - _length(step), 0.0) * unit)
        row[-9], row[-8], row[-7] = log(30 * elapsed), 1 / s.open, 1 / (1 + 2 * s.age)
        row[-6], row[-5], row[-4] = hidden / s.open, unseen / s.open, joined / s.open
        row[-3], row[-2], row[-1] = rated, 2 * doubt / s.open, 2 * greatest_doubt

        frame = frames[count]
        frame.count, frame.first = s.open, first
        frame.start, frame.end, frame.stride = start, end, _length(step) / (s.spread + 1e-100)
        frame.speed, frame.oddness = _length(step) / elapsed, s.oddness
        frame.due = end if silent else end + min(duration, s.duration) - LOOK_AHEAD
        s.end, s.duration, s.open = end, duration, 0
        count += 1
    return count
