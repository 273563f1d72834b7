"""The per-frame features that `analyze` keeps, so that training never decodes a video twice.

The file is a run of NumPy `.npy` blocks of one structured type. Each is whole by itself, so an
interrupted file still reads, and none holds a pickle.
"""

from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import EyeState, Face, Tracking
from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE

FEATURES_FILE = "features.bin"
_BLOCK = 1024
_ROW = np.dtype(
    [
        ("stamp", "<i8"),
        ("frame_id", "S80"),
        ("camera", "S64"),
        ("tracking", "u1"),
        ("eyes", "u1"),
        *((field.name, "<f8") for field in fields(Face) if field.type is float),
        ("eye_descriptor", "<f4", EYE_DESCRIPTOR_SIZE),
    ]
)
_row_of = attrgetter(*_ROW.names or ())


class FeatureWriter:
    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._rows: list[tuple[Any, ...]] = []

    def add(self, face: Face) -> None:
        self._rows.append(_row_of(face))
        if len(self._rows) == _BLOCK:
            self._flush()

    def close(self) -> None:
        with self._file:
            self._flush()

    def _flush(self) -> None:
        rows, self._rows = self._rows, []
        np.save(self._file, np.array(rows, _ROW), allow_pickle=False)


def read_features(results: Path | str) -> Iterator[Face]:
    """The selected face of each frame, in the cabin frame, from a folder that `analyze` wrote."""
    path = Path(results) / FEATURES_FILE
    try:
        with path.open("rb") as file:
            while file.peek(1):
                yield from _faces(np.lib.format.read_array(file, allow_pickle=False))
    except FileNotFoundError:
        raise InputError(f"{results}: no {FEATURES_FILE}; run `analyze` on images first") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, MemoryError):
        raise InputError(f"{path}: damaged, or not from this version of `analyze`") from None


def _faces(block: Any) -> Iterator[Face]:
    for row in block.tolist():
        values = dict(zip(block.dtype.names, row, strict=True))
        values.update(
            frame_id=values["frame_id"].decode(),
            camera=values["camera"].decode(),
            tracking=Tracking(values["tracking"]),
            eyes=EyeState(values["eyes"]),
        )
        yield Face(**values)
