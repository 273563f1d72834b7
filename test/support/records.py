"""Records with every field set, and their comparison."""

from dataclasses import fields
from typing import get_type_hints

import numpy as np

from gaze_dynamics.core import records
from gaze_dynamics.core.records import Record
from gaze_dynamics.core.records.base import Choice, Stamp
from gaze_dynamics.io.messages.sensors import SENSOR_TYPES

MESSAGE_RECORDS = [
    kind
    for kind in vars(records).values()
    if isinstance(kind, type) and issubclass(kind, Record)
    if kind not in (Record, *SENSOR_TYPES)
]


def own_fields(kind):
    """Each field after the header's, with its type."""
    hints = get_type_hints(kind)
    return [(field, hints[field.name]) for field in fields(kind)[len(fields(Record)) :]]


def filled(kind):
    """With the NumPy scalars and odd arrays that a stage may leave in it."""
    rng = np.random.default_rng(0)
    values = {}
    for field, hint in own_fields(kind):
        if "shape" in field.metadata:
            shape = [5 if size < 0 else size for size in field.metadata["shape"]]
            values[field.name] = (rng.integers(100, size=shape) / 4)[::-1]
        elif hint is float:
            values[field.name] = np.float32(rng.random())
        elif hint is str:
            values[field.name] = np.str_("größe")
        elif hint == tuple[str, ...]:
            values[field.name] = ("keep", np.str_("left"))
        elif hint is Stamp:
            values[field.name] = np.int64(1_700_000_000_987_654_321)
        elif hint is bool:
            values[field.name] = np.True_
        elif issubclass(hint, Choice):
            values[field.name] = np.int64(max(hint))
        else:
            values[field.name] = np.int64(1)
    return kind(stamp=np.int64(1_700_000_000_123_456_789), frame_id="cabin", **values)


def assert_same(first, second):
    assert type(first) is type(second)
    for field in fields(first):
        one, other = getattr(first, field.name), getattr(second, field.name)
        assert np.shape(one) == np.shape(other), field.name
        np.testing.assert_array_equal(one, other, err_msg=field.name)
