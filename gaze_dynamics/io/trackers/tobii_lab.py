"""Tobii Pro Lab's data export, from a screen tracker or from glasses."""

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from gaze_dynamics.core.records import GazeUnit
from gaze_dynamics.core.stamps import JUMP
from gaze_dynamics.io.tables.cells import key_of
from gaze_dynamics.io.tables.reader import Block, read_blocks
from gaze_dynamics.io.trackers.samples import (
    OTHER_SENSORS,
    Mask,
    Notes,
    Samples,
    Stamps,
    direction_of,
    opening_of,
)

_TIME = "Recording timestamp"
POINT_3D = (_TIME, "Gaze point 3D X", "Gaze point 3D Y", "Gaze point 3D Z")  # left, up, ahead
POINT = (_TIME, "Gaze point X", "Gaze point Y")  # from the top left
_TRACKER_TIME = "Eyetracker timestamp"  # microseconds
_SENSOR, _VALIDITY, _EVENT, _MOVEMENT = "Sensor", "Validity left", "Event", "Eye movement type"
_LONGEST_STEP_MS = 200  # and the shortest in microseconds is longer


def read_pro_lab(
    names: tuple[str, ...], path: Path, header: Collection[str], notes: Notes
) -> Iterator[Samples]:
    time, *axes = (_with_unit(name, header) for name in names)
    tracker_time = _with_unit(_TRACKER_TIME, header)
    unit = {"[ms]": "ms", "": ""}.get(time.removeprefix(key_of(_TIME)).strip("_"), "us")
    clock = _TrackerClock()
    optional = (tracker_time, _SENSOR, _VALIDITY, _EVENT, _MOVEMENT)
    for whole in read_blocks(path, (time, *axes), optional):
        block = whole.where(_from_tracker(whole, tracker_time))
        notes[OTHER_SENSORS] += len(whole.rows) - len(block.rows)
        if not block.rows:
            continue
        unit = unit or _unit_by_step(block, time)
        stamps = block.stamps(time, unit)
        if unit == "ms" and np.isfinite(block.numbers(tracker_time)).all():
            stamps = clock.refine(stamps, block.stamps(tracker_time, "us"))
        point = [block.numbers(axis) for axis in axes]
        opening = opening_of(block.keys(_MOVEMENT) == "blink")
        if names == POINT_3D:
            yield Samples(stamps, GazeUnit.RADIAN, *direction_of(*point), opening)
        else:
            yield Samples(stamps, GazeUnit.UNKNOWN, -point[0], -point[1], opening)


def without_unit(key: str) -> str:
    """The export may follow each name with its unit, in brackets."""
    return key.partition("[")[0].rstrip("_")


def _with_unit(name: str, header: Collection[str]) -> str:
    """Normalised coordinates come last: their axes differ in scale, and they follow the media."""
    keys = [key for key in header if without_unit(key) == key_of(name)]
    return min(keys, key=lambda key: "norm" in key, default=name)


def _from_tracker(block: Block, tracker_time: str) -> Mask:
    """Mark the eye tracker's rows, using the most reliable of the exported columns."""
    if block.has(_SENSOR):
        return np.equal(block.keys(_SENSOR), "eye_tracker")
    for column in (tracker_time, _VALIDITY):
        if block.has(column):
            return np.not_equal(block.keys(column), "")
    return np.equal(block.keys(_EVENT), "")


def _unit_by_step(block: Block, time: str) -> str:
    steps = np.diff(block.numbers(time))
    return "us" if steps.size and np.median(steps) > _LONGEST_STEP_MS else "ms"


class _TrackerClock:
    """Moves the tracker's microsecond stamps onto the clock of each recording in the export.

    The recording's own whole milliseconds would make speeds at 300 Hz wrong by a fifth.
    """

    def __init__(self) -> None:
        self._offset: int | None = None

    def refine(self, coarse: Stamps, fine: Stamps) -> Stamps:
        offsets = []
        for offset in (coarse - fine).tolist():
            if self._offset is None or abs(offset - self._offset) > JUMP:
                self._offset = offset
            offsets.append(self._offset)
        return fine + np.array(offsets, np.int64)
