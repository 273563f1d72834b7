"""Tobii Pro Glasses 2 (livedata.json.gz) and 3 (gazedata.gz): one JSON object to a line.

Both give the gaze point in millimetres from the scene camera: x left, y up, z ahead.
"""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import GazeUnit
from gaze_dynamics.core.stamps import MAX_SECONDS, SECOND
from gaze_dynamics.io.files import read_lines
from gaze_dynamics.io.tables.cells import TIME_UNITS
from gaze_dynamics.io.tables.reader import BLOCK_ROWS
from gaze_dynamics.io.trackers.samples import Notes, Samples, direction_of

_NOWHERE = (nan, nan, nan)
_Parse = Callable[[Any], tuple[float, Any]]  # a record's time in nanoseconds, and its point


def read_glasses2(path: Path, notes: Notes) -> Iterator[Samples]:
    def parse(record: Any) -> tuple[float, Any]:
        point = record["gp3"] if float(record["s"]) == 0 else _NOWHERE
        return float(record["ts"]) * TIME_UNITS["us"], point

    return _blocks(_points(path, '"gp3"', parse))


def read_glasses3(path: Path, notes: Notes) -> Iterator[Samples]:
    def parse(record: Any) -> tuple[float, Any]:
        return float(record["timestamp"]) * SECOND, record["data"].get("gaze3d", _NOWHERE)

    return _blocks(_points(path, '"gaze"', parse))


def _points(path: Path, mark: str, parse: _Parse) -> Iterator[tuple[int, float, float, float]]:
    """Only lines that hold `mark` are gaze; the many others are not worth parsing."""
    found = False
    for number, line in enumerate(read_lines(path), 1):
        try:
            if mark in line:
                stamp, (left, up, ahead) = parse(json.loads(line))
                if not abs(stamp) < MAX_SECONDS * SECOND:
                    raise ValueError("its time is out of range")
                found = True
                yield round(stamp), float(left), float(up), float(ahead)
            elif line.rstrip()[-1:] not in "}":
                raise ValueError("it is not a whole JSON object")
        except KeyError as error:
            raise InputError(f"{path}: line {number}: the gaze record lacks {error}") from error
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise InputError(f"{path}: line {number}: not a Tobii record: {cause}") from error
    if not found:
        raise InputError(f"{path}: holds no {mark} records, so no gaze")


def _blocks(points: Iterator[tuple[int, float, float, float]]) -> Iterator[Samples]:
    while block := list(islice(points, BLOCK_ROWS)):
        stamps, *axes = zip(*block, strict=True)
        yield Samples(np.array(stamps, np.int64), GazeUnit.RADIAN, *direction_of(*np.array(axes)))
