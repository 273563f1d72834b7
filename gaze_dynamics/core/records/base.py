"""What all records have in common."""

from dataclasses import dataclass, field
from enum import Flag, IntEnum, auto
from functools import cached_property
from typing import Any, ClassVar, NewType, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Stamp = NewType("Stamp", int)  # a field that holds a time in ns; its message has a ROS time


class Choice(IntEnum):
    """An enumeration in a record. 0 always means unknown."""

    @cached_property
    def label(self) -> str:
        """The spelling in tables and settings."""
        return self.name.lower()


def floats(*shape: int) -> Any:
    """Declare an array field, which is all NaN by default.

    A -1 in `shape` is a variable length, which is 0 by default. Messages hold arrays flat, and the
    converter restores `shape`. Records share their arrays, so a stage must never write to one that
    it received.
    """
    missing = np.full([max(size, 0) for size in shape], np.nan, np.float32)
    missing.flags.writeable = False
    return field(default_factory=lambda: missing, metadata={"shape": shape})


class Trait(Flag):
    """How runners must carry a type of record."""

    NONE = 0
    PRIVATE = auto()  # it shows a face, so it stays on this computer
    SPORADIC = auto()  # sent only when something happens, so silence is normal
    NEWEST_ONLY = auto()  # a reader that falls behind skips to the newest
    BUSY = auto()  # it can come faster than a node's other inputs, so it is read in batches
    REPEATS_STAMPS = auto()  # several may legitimately have the same stamp


@dataclass(slots=True, kw_only=True, eq=False)
class Record:
    """The base of all records. `stamp` is the capture time, as an integer of nanoseconds."""

    stamp: int
    frame_id: str = ""
    traits: ClassVar[Trait] = Trait.NONE

    @property
    def is_timeout(self) -> bool:
        """Whether this record only reports that its stage's input has been silent."""
        return False


AnyRecord = TypeVar("AnyRecord", bound=Record)
