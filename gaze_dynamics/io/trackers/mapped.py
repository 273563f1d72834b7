"""Gaze from any table, given its Columns."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import GazeUnit
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.tables.cells import key_of
from gaze_dynamics.io.tables.reader import Block, read_blocks
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.io.trackers.samples import OTHER_SENSORS, Mask, Notes, Samples, Stamps

_NO_BLINK = ("", "0", "false", "no")
_WIDEST_OPENING = 2.0
_STEPS = (SECOND // 20_000, SECOND)  # between samples; anything else is in another unit
_FEWEST_STEPS = 10
_FEWEST_CHANGES = 0.01  # of the steps; a log stamped by video frame repeats each stamp a few times


def needed(columns: Columns) -> list[str]:
    time = None if columns.rate_hz else columns.time
    flags = (columns.valid, columns.blink, columns.confidence, columns.eye_opening)
    return [name for name in (time, columns.x, columns.y, *flags) if name]


def read_mapped(path: Path, columns: Columns, notes: Notes) -> Iterator[Samples]:
    count = 0
    # At a fixed rate, an empty row is a sample's worth of time.
    for block in read_blocks(path, needed(columns), keep_empty=bool(columns.rate_hz)):
        x, y = block.numbers(columns.x), block.numbers(columns.y)
        if columns.other_sensors:
            ours = ~(np.isnan(x) & np.isnan(y))
            notes[OTHER_SENSORS] += int((~ours).sum())
            block, x, y = block.where(ours), x[ours], y[ours]
        if columns.rate_hz:
            stamps = np.rint((count + np.arange(len(x))) * (SECOND / columns.rate_hz))
        else:
            stamps = block.stamps(columns.time, columns.time_unit)
        samples = _samples(block, stamps.astype(np.int64), x, y, columns)
        if not count and not columns.rate_hz:
            _check_steps(path, samples.stamps, columns)
        count += len(x)
        yield samples


def bounded(block: Block, column: str, high: float) -> Floats:
    values = block.numbers(column)
    if (outside := np.flatnonzero((values < 0) | (values > high + 1e-6))).size:
        first = outside[0]
        raise block.rows[first].error(f"{column} is {values[first]:.8g}; expected 0 to {high:g}")
    return values


def _samples(block: Block, stamps: Stamps, x: Floats, y: Floats, columns: Columns) -> Samples:
    lost = (x == columns.missing_value) & (y == columns.missing_value)
    if columns.valid:
        lost |= ~_holds(block, columns.valid, columns.valid_values)
    confidence, opening = None, np.full(len(x), np.nan)
    if columns.confidence:
        confidence = bounded(block, columns.confidence, 1)
        lost |= (confidence < columns.min_confidence) | (confidence == 0)
    if columns.eye_opening:
        opening[:] = bounded(block, columns.eye_opening, _WIDEST_OPENING)
    if columns.blink:
        marked = _holds(block, columns.blink, columns.blink_values or _NO_BLINK)
        opening[marked if columns.blink_values else ~marked] = 0
    scale = np.where(lost, np.nan, np.pi / 180 if columns.unit == "deg" else 1.0)
    return Samples(
        stamps,
        GazeUnit.UNKNOWN if columns.unit == "unknown" else GazeUnit.RADIAN,
        scale * (x if columns.x_points == "left" else -x),
        scale * (y if columns.y_points == "up" else -y),
        opening,
        confidence,
    )


def _holds(block: Block, column: str, values: Iterable[str]) -> Mask:
    wanted = {_flag(key_of(value)) for value in values}
    keys = block.keys(column).tolist()
    verdicts = {key: _flag(key) in wanted for key in set(keys)}
    return np.array([verdicts[key] for key in keys], bool)


def _flag(key: str) -> str | float:
    """1, 1.0 and 1,0 are the same flag."""
    try:
        return float(key.replace(",", "."))
    except ValueError:
        return key


def _check_steps(path: Path, stamps: Stamps, columns: Columns) -> None:
    steps = np.diff(stamps)
    if len(steps) >= _FEWEST_STEPS and np.count_nonzero(steps) <= _FEWEST_CHANGES * len(steps):
        raise InputError(
            f"{path}: {columns.time} hardly changes from row to row; if a spreadsheet has rounded "
            "it, use the file as it was exported"
        )
    steps = steps[steps > 0]
    if len(steps) >= _FEWEST_STEPS and not _STEPS[0] <= (step := int(np.median(steps))) < _STEPS[1]:
        raise InputError(
            f"{path}: with {columns.time} in {columns.time_unit}, samples are {seconds(step):g} s "
            "apart, which is implausible for gaze; set time_unit or rate_hz in eye_tracker.columns"
        )
