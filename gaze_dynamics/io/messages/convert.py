"""Records to ROS messages and back, for rclpy's message classes and for rosbags' alike.

A record's message has its name and its fields, with `stamp` and `frame_id` in a header.
"""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, cast, get_type_hints

import numpy as np

from gaze_dynamics.core import records
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Record
from gaze_dynamics.core.records.base import AnyRecord, Choice, Floats, Stamp
from gaze_dynamics.core.stamps import MAX_SECONDS, SECOND

_Cast = Callable[[Any], Any]
_TEXTS = tuple[str, ...]
_STAMP_SECONDS = range(-MAX_SECONDS, MAX_SECONDS)


class _Field(NamedTuple):
    name: str
    kind: Any
    shape: tuple[int, ...] | None  # of an array of floats


def message_name(record: type[Record]) -> str:
    return f"gaze_dynamics/msg/{record.__name__}"


def record_named(name: str) -> type[Record] | None:
    """The record of one of our messages; None for another package's."""
    package, _, kind = name.rpartition("/")
    return getattr(records, kind, None) if package == "gaze_dynamics/msg" else None


class MessageMaker:
    """Makes one library's messages.

    `lookup` gives the class for a name like `std_msgs/msg/Header`. `sequence` wraps a flat
    float32 array as the library wants a `float32[]`.
    """

    def __init__(
        self, lookup: Callable[[str], Any], sequence: Callable[[Floats], Any] = np.asarray
    ) -> None:
        self.lookup = cache(lookup)
        self.sequence = sequence
        # Records from one input can share a header, because messages are never modified.
        self._shared_header = lru_cache(maxsize=4)(self.header)
        self._plans: dict[type[Record], tuple[Any, list[tuple[str, _Cast]]]] = {}

    def message(self, record: Record) -> Any:
        make, casts = self._plans.get(type(record)) or self._plan(type(record))
        values = {name: plain(getattr(record, name)) for name, plain in casts}
        return make(header=self._shared_header(record.stamp, record.frame_id), **values)

    def header(self, stamp: int, frame_id: str) -> Any:
        return self.lookup("std_msgs/msg/Header")(stamp=self.time(stamp), frame_id=str(frame_id))

    def time(self, stamp: int) -> Any:
        """Return a stamp in nanoseconds as a ROS time, or raise InputError if it does not fit."""
        sec, nanosec = divmod(int(stamp), SECOND)
        if sec not in _STAMP_SECONDS:
            raise InputError(f"a time of {sec} s does not fit in a ROS stamp")
        return self.lookup("builtin_interfaces/msg/Time")(sec=sec, nanosec=nanosec)

    def _plan(self, record: type[Record]) -> tuple[Any, list[tuple[str, _Cast]]]:
        kind: type = record
        casts = [(field.name, self._cast(field)) for field in _fields(kind)]
        self._plans[record] = self.lookup(message_name(record)), casts
        return self._plans[record]

    def _cast(self, field: _Field) -> _Cast:
        """rclpy checks nothing: a NumPy scalar aborts the process, a short array sends garbage."""
        if field.shape is not None:
            flat = partial(_flat, field.name, field.shape)
            return (lambda values: self.sequence(flat(values))) if -1 in field.shape else flat
        if field.kind == _TEXTS:
            return lambda texts: list(map(str, texts))
        if field.kind is Stamp:
            return self.time
        if issubclass(field.kind, Choice):
            return cache(lambda value: int(_plain(field, value)))
        return partial(_plain, field) if field.kind is int else cast(_Cast, field.kind)


def record_from(message: Any, record: type[AnyRecord]) -> AnyRecord:
    """A field that the message lacks, as in an older release's bag, takes the record's default."""
    kind: type = record
    values = {
        field.name: _plain(field, value)
        for field in _fields(kind)
        if (value := getattr(message, field.name, None)) is not None
    }
    if not values:
        raise InputError(f"the message has none of the fields of a {record.__name__}")
    return record(stamp=stamp_of(message), frame_id=message.header.frame_id, **values)


def stamp_of(message: Any) -> int:
    """Return the stamp in a message's header, in nanoseconds."""
    return nanoseconds_of(message.header.stamp)


def nanoseconds_of(time: Any) -> int:
    return int(time.sec) * SECOND + int(time.nanosec)


@cache
def _fields(record: type) -> tuple[_Field, ...]:
    kinds = get_type_hints(record)
    own = fields(record)[len(fields(Record)) :]
    return tuple(_Field(item.name, kinds[item.name], item.metadata.get("shape")) for item in own)


def _plain(field: _Field, value: Any) -> Any:
    """`value` as the type that the record declares."""
    if field.shape is not None:
        return _shaped(field.name, field.shape, value)
    if field.kind is Stamp:
        return nanoseconds_of(value)
    try:
        return field.kind(value)
    except ValueError:
        raise InputError(f"{field.name} cannot be {value}") from None


def _shaped(name: str, shape: tuple[int, ...], values: Any) -> Floats:
    array = np.asarray(values, np.float32)
    try:
        return array.reshape(shape)
    except ValueError:
        raise InputError(f"{name} cannot hold {array.size} numbers") from None


def _flat(name: str, shape: tuple[int, ...], values: Any) -> Floats:
    return _shaped(name, shape, values).ravel()
