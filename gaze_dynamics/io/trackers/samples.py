"""What every format's reader gives, and how that becomes records in order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import GazeSample, GazeSource, GazeUnit
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, Order, StampOrder

Stamps = NDArray[np.int64]
Mask = NDArray[np.bool_]
Notes = Counter[str]  # the number of rows that each warning applies to
LATE = "samples dropped as repeated or out of order"
JUMPS = "jumps back of the clock, after which all starts afresh"
OTHER_SENSORS = "rows of other sensors or events left out"
_LONG_GAP = 60 * SECOND  # it ends a block, whose offsets then stay exact


@dataclass
class Samples:
    """Samples in the file's order and our axes. A sample without gaze has a NaN angle."""

    stamps: Stamps
    unit: GazeUnit
    azimuth: Floats
    elevation: Floats
    eye_opening: Floats | None = None
    confidence: Floats | None = None


def direction_of(left: Floats, up: Floats, ahead: Floats) -> tuple[Floats, Floats]:
    """Azimuth and elevation of the ray to each point; NaN at the origin."""
    # Lines of sight that diverge slightly meet behind the head, on the same line.
    side = np.where(ahead == 0, np.nan, np.sign(ahead))
    return np.arctan2(side * left, side * ahead), np.arctan2(side * up, np.hypot(left, ahead))


def opening_of(blinking: Mask) -> Floats:
    return np.where(blinking, 0.0, np.nan)


def in_order(blocks: Iterable[Samples], notes: Notes) -> Iterator[GazeSample]:
    """Drops late samples, and starts a new record where the clock jumps."""
    order = StampOrder()
    for samples in blocks:
        kept = np.flatnonzero(_on_time(samples.stamps, order, notes))
        steps = np.diff(samples.stamps[kept])
        cuts = np.flatnonzero((steps < 0) | (steps > _LONG_GAP)) + 1
        for start, end in pairwise([0, *cuts.tolist(), len(kept)]):
            if start < end:
                yield _record(samples, kept[start:end])


def _on_time(stamps: Stamps, order: StampOrder, notes: Notes) -> Mask:
    verdicts, late = list(map(order.check, stamps.tolist())), Order.LATE
    notes[LATE] += verdicts.count(late)
    notes[JUMPS] += verdicts.count(Order.JUMP)
    return np.array([verdict is not late for verdict in verdicts], bool)


def _record(samples: Samples, rows: NDArray[np.intp]) -> GazeSample:
    stamps = samples.stamps[rows]
    azimuth, elevation = samples.azimuth[rows], samples.elevation[rows]
    opening, confidence = (
        np.full(len(rows), np.nan) if values is None else values[rows]
        for values in (samples.eye_opening, samples.confidence)
    )
    seen = np.isfinite(azimuth) & np.isfinite(elevation) & (opening != 0)
    return GazeSample(
        stamp=int(stamps[-1]),
        source=GazeSource.TRACKER,
        unit=samples.unit,
        offsets=(stamps - stamps[-1]) / SECOND,
        azimuth=np.where(seen, azimuth, np.nan),
        elevation=np.where(seen, elevation, np.nan),
        eye_opening=np.where(seen & np.isnan(opening), 1.0, opening),
        confidence=confidence,
    )
