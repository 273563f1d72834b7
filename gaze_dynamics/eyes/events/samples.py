"""The sample table that the kernels share, and the intake that fills it.

The intake skips late samples, detects pauses, and marks whether each sample has a usable position.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records import GazeSample, GazeSource
from gaze_dynamics.core.stamps import JUMP, SECOND
from gaze_dynamics.eyes.events.parameters import EventParameters

Table = NDArray[Any]  # a structured array; a kernel's state is one with a single row

# Kinds of sample. Those with a position come first; a labeller turns SEEN into another kind.
SEEN, FIXATION, SACCADE, PURSUIT = 0, 1, 2, 3
HIDDEN = 4  # no usable position, perhaps because of the eyelid
SHUT = 5
UNSEEN = 6  # a camera saw no eye
SILENT = 7  # a placeholder for a sample that was due and did not come

SAMPLE = np.dtype(
    [
        ("stamp", "i8"),
        ("x", "f8"),
        ("y", "f8"),
        ("confidence", "f4"),
        ("pursuit", "f4"),  # the labeller's evidence: positive for pursuit, negative for fixation
        ("kind", "i8"),
    ]
)

DONE, FULL, PAUSED, JUMPED = range(4)  # why `Intake.take` stopped

SHORTEST_STEP = SECOND // 10_000
LONGEST_STEP = SECOND // 4
_SHORTEST_PAUSE = SECOND // 20
_PAUSE_PERIODS = 3.5  # two frames in a row may be dropped
# Some trackers interleave unusable samples with good ones. That is an uneven step, not a gap.
_LONGEST_SKIP = 26_000_000
_LONGEST_BLOCK_S = 1e6
_LARGEST_POSITION = 1e15
_CABIN, _EYE_CAMERA = int(GazeSource.CABIN), int(GazeSource.EYE_CAMERA)
_STATE = np.dtype(
    [
        ("shut_below", "f8"),
        ("least_confidence", "f8"),
        ("newest", "i8"),
        ("seen", "i8"),  # the stamp of the last sample passed on, if `bridging`
        ("held", "i8"),  # where the skipped ones began, if `holding`
        ("bridging", "?"),
        ("holding", "?"),
        ("started", "?"),
        ("paused", "?"),
        ("steps", "i8"),
        ("period", "f8"),
        ("skipped", "i8"),
    ],
    align=True,
)


class Labeller(Protocol):
    def label(self, samples: Table, fresh: int) -> int:
        """Label in place, and return how many leading samples now have their final label.

        After a SILENT sample, all of them do. The samples before `fresh` are those that the
        previous call left without a final label.
        """


def new_state(dtype: np.dtype[Any], **values: float) -> Table:
    """Return a structured array of one row, in which a compiled kernel can keep its state."""
    state = np.zeros(1, dtype)
    for name, value in values.items():
        state[name] = value
    return state


def columns_of(block: GazeSample) -> NDArray[np.float64]:
    """Return a block as a (5, n) float64 array, so that the kernel is compiled for one type only.

    The rows are offset, azimuth, elevation, eye opening and confidence. Arrays of unequal length
    raise ValueError.
    """
    arrays = block.offsets, block.azimuth, block.elevation, block.eye_opening, block.confidence
    return np.array(arrays, np.float64).reshape(5, len(block.offsets))


class Intake:
    """Admits the samples of one stream. Late ones, and any beyond 10 kHz, are skipped."""

    def __init__(self, parameters: EventParameters) -> None:
        self._state = new_state(
            _STATE,
            shut_below=parameters.shut_below,
            least_confidence=parameters.least_confidence,
            period=SECOND / 30,
        )
        self._row = self._state[0]

    @property
    def skipped(self) -> int:
        return int(self._row["skipped"])

    def take(
        self, block: GazeSample, columns: NDArray[np.float64], first: int, out: Table
    ) -> tuple[int, int, int]:
        """Copy samples into `out`, starting at column `first`.

        Return the next column, the number of samples written, and the reason for stopping.
        """
        return _take(self._state, block.stamp, int(block.source), columns, first, out)

    def is_silent(self, now: int) -> bool:
        return now - int(self._row["newest"]) > _pause(self._row["period"])

    def pause(self, out: Table) -> int:
        """Write one SILENT sample per pause, where the next was due. Return the count written."""
        row = self._row
        if row["paused"] or not row["started"]:
            return 0
        row["paused"], row["bridging"], row["holding"] = True, False, False
        row["newest"] += min(int(row["period"]), LONGEST_STEP // 2)
        out[0] = row["newest"], np.nan, np.nan, np.nan, 0, SILENT
        return 1


@compiled
def _pause(period: float) -> float:
    return min(max(_PAUSE_PERIODS * period, _SHORTEST_PAUSE), LONGEST_STEP)


@compiled
def _write(
    out: Table, index: int, stamp: int, x: float, y: float, confidence: float, kind: int
) -> None:
    sample = out[index]
    sample.stamp, sample.x, sample.y = stamp, x, y
    sample.confidence, sample.pursuit, sample.kind = confidence, 0, kind


@compiled
def _take(
    state: Table, stamp: int, source: int, columns: NDArray[np.float64], first: int, out: Table
) -> tuple[int, int, int]:
    s = state[0]
    camera = source in (_CABIN, _EYE_CAMERA)
    count = 0
    for i in range(first, columns.shape[1]):
        if count + 3 > len(out):  # this one, a held one and a pause
            return i, count, FULL
        if not abs(columns[0, i]) < _LONGEST_BLOCK_S:
            s.skipped += 1
            continue
        now = stamp + int(np.rint(columns[0, i] * SECOND))
        if s.started:
            step = now - s.newest
            if step < -JUMP:
                return i, count, JUMPED
            if step < SHORTEST_STEP:
                s.skipped += 1
                continue
            if not s.paused and step > (_pause(s.period) if s.steps else LONGEST_STEP):
                return i, count, PAUSED
            s.steps += 1
            usual = min(step, 4 * s.period, LONGEST_STEP)
            s.period += (usual - s.period) / min(s.steps, 20)
        s.newest, s.started, s.paused = now, True, False

        x, y, opening = columns[1, i], columns[2, i], columns[3, i]
        confidence = np.nan if camera else columns[4, i]
        placed = abs(x) < _LARGEST_POSITION and abs(y) < _LARGEST_POSITION
        if opening < s.shut_below:
            kind = SHUT
        elif camera and np.isnan(opening) and (source == _CABIN or not placed):
            kind = UNSEEN
        elif not placed or confidence < s.least_confidence:
            kind = HIDDEN
        else:
            kind = SEEN

        near = s.bridging and now - s.seen <= _LONGEST_SKIP
        if near and kind == HIDDEN:
            s.held, s.holding = s.held if s.holding else now, True
            continue
        if s.holding and not (near and kind == SEEN):
            _write(out, count, s.held, np.nan, np.nan, confidence, HIDDEN)
            count += 1
        s.seen, s.bridging, s.holding = now, kind == SEEN, False
        _write(out, count, now, x, y, confidence, kind)
        count += 1
    return columns.shape[1], count, DONE
