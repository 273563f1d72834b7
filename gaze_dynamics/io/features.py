"""The faces and the gaze that `analyze` keeps, so that training never decodes a video twice.

Each file is a run of NumPy `.npy` blocks: one that holds the format version, then rows of one
structured type. Each is whole by itself, so an interrupted file still reads, and none holds a
pickle. A file that opens with rows is of version 1. Faces of version 2 have more fields, and
among them the gaze method; a field that a file lacks takes the record's default.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import (
    EyeState,
    Face,
    GazeMethod,
    GazeSample,
    GazeSource,
    GazeUnit,
    Tracking,
)
from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.core.stamps import SECOND

FEATURES_FILE, GAZE_FILE = "features.bin", "gaze.bin"
_VERSIONS = {FEATURES_FILE: 2, GAZE_FILE: 1}
_CHOICES = {"tracking": Tracking, "eyes": EyeState, "gaze_method": GazeMethod}
_BLOCK = 1024
_HEADER = np.dtype([("format_version", "<u4")])
_FACE = np.dtype(
    [
        ("stamp", "<i8"),
        ("frame_id", "S80"),
        ("camera", "S64"),
        *((name, "u1") for name in _CHOICES),
        ("frozen", "?"),
        ("occupant", "<i4"),
        ("eyes_lowered", "?"),
        *((field.name, "<f8") for field in fields(Face) if field.type is float),
        ("eye_descriptor", "<f4", EYE_DESCRIPTOR_SIZE),
        ("open_probability", "<f4", 2),
        ("closed_probability", "<f4", 2),
    ]
)
_SIGNALS = ("azimuth", "elevation", "eye_opening", "confidence")
_GAZE = np.dtype(
    [("stamp", "<i8"), ("source", "u1"), ("unit", "u1"), *((name, "<f4") for name in _SIGNALS)]
)
_row_of = attrgetter(*_FACE.names or ())
# What NumPy raises for a damaged header, or our own code for a damaged type.
_DAMAGE = ValueError, TypeError, LookupError, AttributeError, MemoryError, SyntaxError, TokenError


class _BlockWriter:
    _row: np.dtype[Any]
    _version: int

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        np.save(self._file, np.array([self._version], _HEADER), allow_pickle=False)
        self._rows: list[tuple[Any, ...]] = []

    def flush(self) -> None:
        self._flush(least=1)
        self._file.flush()

    def close(self) -> None:
        with self._file:
            self.flush()

    def _flush(self, least: int = _BLOCK) -> None:
        if len(self._rows) >= least:
            rows, self._rows = self._rows, []
            with np.errstate(over="ignore"):  # an absurd sample becomes infinite
                np.save(self._file, np.array(rows, self._row), allow_pickle=False)


class FeatureWriter(_BlockWriter):
    """Writes a row for each face, which `read_features` reads back."""

    _row, _version = _FACE, _VERSIONS[FEATURES_FILE]

    def add(self, face: Face) -> None:
        self._rows.append(_row_of(face))
        self._flush()


class GazeWriter(_BlockWriter):
    """Writes a row for each sample in a block of gaze samples."""

    _row, _version = _GAZE, _VERSIONS[GAZE_FILE]

    def add(self, gaze: GazeSample) -> None:
        signals = (getattr(gaze, name).tolist() for name in _SIGNALS)
        samples = zip(gaze.stamps().tolist(), *signals, strict=False)
        self._rows += ((stamp, gaze.source, gaze.unit, *rest) for stamp, *rest in samples)
        self._flush()


def read_features(results: Path | str) -> Iterator[Face]:
    """The selected face of each frame, in the cabin frame, from a folder that `analyze` wrote."""
    path = Path(results) / FEATURES_FILE
    try:
        for block in _blocks(path, "images"):
            yield from _faces(block)
    except _DAMAGE:
        raise _damaged(path) from None


def has_outdated_faces(results: Path) -> bool:
    """Whether the folder's faces predate the eye network. Damage is left for reading to report."""
    with suppress(OSError, *_DAMAGE), (results / FEATURES_FILE).open("rb") as file:
        first = np.lib.format.read_array(file, allow_pickle=False)
        return bool(first.dtype != _HEADER or first["format_version"][0] == 1)
    return False


def read_stored_gaze(results: Path | str) -> GazeSample:
    """Return all the gaze that a run of `analyze` searched for eye events, as one block."""
    path = Path(results) / GAZE_FILE
    try:
        rows = np.concatenate(list(_blocks(path, "images or gaze")))
        last = rows[-1]
        signals: dict[str, Any] = {name: rows[name].astype(float) for name in _SIGNALS}
        return GazeSample(
            stamp=int(last["stamp"]),
            source=GazeSource(last["source"]),
            unit=GazeUnit(last["unit"]),
            offsets=(rows["stamp"] - last["stamp"]) / SECOND,
            **signals,
        )
    except _DAMAGE:
        raise _damaged(path) from None


def _blocks(path: Path, needs: str) -> Iterator[NDArray[Any]]:
    try:
        with path.open("rb") as file:
            while file.peek(1):
                block = np.lib.format.read_array(file, allow_pickle=False)
                if block.dtype != _HEADER:
                    yield block
                elif (version := block["format_version"][0]) > _VERSIONS[path.name]:
                    raise InputError(f"{path}: format version {version} needs a newer release")
    except FileNotFoundError:
        raise InputError(f"{path.parent}: no {path.name}; run `analyze` on {needs} first") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _damaged(path: Path) -> InputError:
    return InputError(f"{path}: damaged; analyze the recording again")


def _faces(block: Any) -> Iterator[Face]:
    for row in block.tolist():
        values = dict(zip(block.dtype.names, row, strict=True))
        values.update(frame_id=values["frame_id"].decode(), camera=values["camera"].decode())
        values |= {name: kind(values[name]) for name, kind in _CHOICES.items() if name in values}
        yield Face(**values)
