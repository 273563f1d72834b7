"""The default detector: a small recurrent network that labels frames after a short look-ahead."""

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.eyes.events.frames import (
    FRAME,
    LOOK_AHEAD,
    SHORTEST_FRAME,
    SLOTS,
    Framer,
    slot_of,
)
from gaze_dynamics.eyes.events.model import EventModel, Matrix
from gaze_dynamics.eyes.events.samples import (
    FIXATION,
    HIDDEN,
    PURSUIT,
    SACCADE,
    SEEN,
    Table,
    new_state,
)

OUTPUTS = (*(f"saccade_{slot}" for slot in range(SLOTS)), "pursuit", "artefact")
SOON = 2  # frames after the one judged, by when a saccade has shown its shape
_RING = LOOK_AHEAD // SHORTEST_FRAME + 4  # more than the frames that can be waiting
# The thresholds, in log odds, for a saccade and for a pursuit. The second is low because people
# label slow pursuits more readily than the network does.
_SACCADE_ODDS, _PURSUIT_ODDS = 0.5, -0.55
# The thresholds for an artefact: in general, for a sample that looks like a saccade, and for such a
# sample within _WARY of a tracker without confidence values losing the eye.
_ARTEFACT_ODDS, _LEAP_ODDS, _WARY_ODDS, _WARY = 0.5, -1.0, -3.0, 3 * SECOND
# A step this many times the noise is a saccade whatever the network says, because signals that are
# far cleaner than its training data mislead it.
_PLAIN_JUMP = 100.0
_ONSET = 2.0  # a step under this many times the speed of nearly all later ones is a pursuit's onset
# Hysteresis for high sample rates, applied for _REST after a saccade sample. It keeps a brief dip
# in the odds from splitting a saccade, and the wobble after one from starting another.
_HYSTERESIS, _REST = 1.0, SECOND // 50
# Between saccades, the label switches between fixation and pursuit only if the evidence has
# exceeded this for the one and then for the other.
_SURE = 0.4
_LEAST_RUN = SECOND // 10
_LONG_AGO = -(2**62)  # stamps may be negative
_STATE = np.dtype(
    [(name, "i8") for name in ("read", "judged", "kind", "since", "saccade", "wary_until")]
    + [("lean", "f8"), ("least_stride", "f8")]
)


class NetworkLabeller:
    """A `Labeller` that runs the network, looking at most LOOK_AHEAD into the future."""

    def __init__(self, model: EventModel, least_stride: float, capacity: int) -> None:
        self._layers = model.aligned_layers
        self._framer = Framer(capacity)
        self._state = new_state(
            _STATE, kind=FIXATION, least_stride=least_stride, since=_LONG_AGO, wary_until=_LONG_AGO
        )
        self._waiting = np.zeros(_RING, FRAME)
        self._memories = np.zeros((_RING, len(model.layers.from_memory) - 1), np.float32)

    def label(self, samples: Table, fresh: int) -> int:
        frames, features = self._framer.extend(samples, fresh)
        memory = self._state, self._waiting, self._memories
        return _label(*memory, samples, frames, features, *self._layers)


@compiled
def _dense(layer: Matrix, values: Matrix, out: Matrix) -> None:
    """Compute a dense layer. Four inputs per pass let it vectorise without reordering sums."""
    inputs = len(values)
    for j in range(len(out)):
        out[j] = layer[inputs, j]
    for i in range(0, inputs - 3, 4):
        a, b, c, d = values[i], values[i + 1], values[i + 2], values[i + 3]
        wa, wb, wc, wd = layer[i], layer[i + 1], layer[i + 2], layer[i + 3]
        for j in range(len(out)):
            out[j] += (a * wa[j] + b * wb[j]) + (c * wc[j] + d * wd[j])
    for i in range(inputs - inputs % 4, inputs):
        a, wa = values[i], layer[i]
        for j in range(len(out)):
            out[j] += a * wa[j]


@compiled
def _rectify(values: Matrix) -> None:
    for j in range(len(values)):
        values[j] = max(values[j], np.float32(0))


@compiled
def _tanh(value: np.float32) -> np.float32:
    """Approximate tanh to 1e-4 by Lambert's continued fraction, which vectorises."""
    f = np.float32
    x = min(max(value, f(-4.97)), f(4.97))
    q = x * x
    above = x * (f(135135) + q * (f(17325) + q * (f(378) + q)))
    return f(above / (f(135135) + q * (f(62370) + q * (f(3150) + q * f(28)))))


@compiled
def _remember(given: Matrix, recalled: Matrix, before: Matrix, after: Matrix) -> None:
    """One step of a gated recurrent unit (Cho et al., 2014)."""
    size, half = len(before), np.float32(0.5)
    for j in range(2 * size):
        given[j] = half + half * _tanh(half * (given[j] + recalled[j]))
    update, new, old = given[size:], given[2 * size :], recalled[2 * size :]
    for j in range(size):
        candidate = _tanh(new[j] + given[j] * old[j])
        after[j] = candidate + update[j] * (before[j] - candidate)


@compiled
def _least_saccade_odds(state: Table, frames: Table, index: int) -> float:
    """Return the frame's saccade threshold. It is infinite where a rule overrides the network."""
    s, frame = state[0], frames[index]
    following, alike = s.read - s.judged - 1, 0
    for later in range(s.judged + 1, s.read):
        alike += frame.speed < _ONSET * frames[later % _RING].speed
    if frame.stride < s.least_stride or alike >= max(SOON, following - following // 8):
        return np.inf
    return -np.inf if frame.count == 1 and frame.oddness > _PLAIN_JUMP else _SACCADE_ODDS


@compiled
def _settle(state: Table, frames: Table, index: int, odds: Matrix, samples: Table) -> None:
    """Label the samples of one frame."""
    s, frame = state[0], frames[index]
    evidence = _tanh(np.float32((odds[SLOTS] - _PURSUIT_ODDS) / 2))
    if abs(evidence) > _SURE and odds[SLOTS - 1] < -2:
        if evidence * s.lean < 0 and frame.first - s.since > _LEAST_RUN:
            s.kind, s.since = FIXATION + PURSUIT - s.kind, frame.first
        s.lean = evidence
    least_odds = _least_saccade_odds(state, frames, index)
    for i in range(len(samples)):
        sample, needed = samples[i], least_odds
        if frame.count > 1 and sample.stamp - s.since < _REST:
            needed += -_HYSTERESIS if s.saccade else _HYSTERESIS
        s.saccade = 0
        if sample.kind == HIDDEN and np.isnan(sample.confidence):
            s.wary_until = sample.stamp + _WARY
        if sample.kind == SEEN:
            saccade = odds[slot_of(sample.stamp, frame.start, frame.end)]
            leap_odds = _WARY_ODDS if sample.stamp < s.wary_until else _LEAP_ODDS
            if odds[SLOTS + 1] > (leap_odds if saccade > 0 else _ARTEFACT_ODDS):
                sample.kind = HIDDEN
            elif saccade > needed:
                sample.kind, s.saccade = SACCADE, 1
            else:
                sample.kind, sample.pursuit = s.kind, evidence
                continue
        s.lean, s.since = 0.0, sample.stamp


@compiled
def _label(
    state: Table,
    waiting: Table,
    memories: Matrix,
    samples: Table,
    frames: Table,
    features: Matrix,
    embed: Matrix,
    from_input: Matrix,
    from_memory: Matrix,
    judge: Matrix,
    verdict: Matrix,
) -> int:
    s, size = state[0], memories.shape[1]
    embedded = np.empty(embed.shape[1], np.float32)
    given, recalled = np.empty(3 * size, np.float32), np.empty(3 * size, np.float32)
    case, judged = np.empty(3 * size + 2, np.float32), np.empty(judge.shape[1], np.float32)
    odds = np.empty(verdict.shape[1], np.float32)
    settled = 0
    for i in range(len(frames)):
        now = s.read
        before, memory = memories[(now - 1) % _RING], memories[now % _RING]
        _dense(embed, features[i], embedded)
        _rectify(embedded)
        _dense(from_input, embedded, given)
        _dense(from_memory, before, recalled)
        _remember(given, recalled, before, memory)
        waiting[now % _RING] = frames[i]
        s.read += 1
        while s.judged <= now and waiting[s.judged % _RING].first <= frames[i].due:
            then, soon = s.judged % _RING, min(s.judged + SOON, now) % _RING
            for j in range(size):
                case[j], case[size + j] = memories[then, j], memories[soon, j]
                case[2 * size + j] = memory[j]
            case[-2], case[-1] = (now - s.judged) / 10, min(now - s.judged, SOON) / SOON
            _dense(judge, case, judged)
            _rectify(judged)
            _dense(verdict, judged, odds)
            _settle(state, waiting, then, odds, samples[settled : settled + waiting[then].count])
            settled += waiting[then].count
            s.judged += 1
    return settled
