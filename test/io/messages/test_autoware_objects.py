from math import isnan, nan

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.messages.autoware_objects import MAX_CORNERS, MAX_OBJECTS, decode_objects
from support.scenes import thing, things


def body(**fields):
    return decode_objects(things(thing(10, 5, **fields))).bodies[0]


@pytest.mark.parametrize(
    ("fields", "least", "greatest"),
    [
        ({}, (8, 4), (12, 6)),
        ({"yaw_deg": 90}, (9, 3), (11, 7)),
        ({"shape": 1, "size": (1, 0, 2)}, (9.5, 4.5), (10.5, 5.5)),
        ({"shape": 2, "corners": [(0, 0), (3, 0), (0, 1)], "yaw_deg": 90}, (9, 5), (10, 8)),
        ({"shape": 2}, (8, 4), (12, 6)),
    ],
    ids=["box", "turned box", "cylinder", "polygon", "polygon without corners"],
)
def test_shapes(fields, least, greatest):
    outline = body(**fields).outline[:, :2]
    assert outline.min(axis=0) == pytest.approx(least)
    assert outline.max(axis=0) == pytest.approx(greatest)


def test_the_likeliest_class_decides_what_is_passable():
    assert body(labels={10: 1}).passable
    assert body(labels={1: 0.2, 11: 0.8}).passable
    assert not body(labels={1: 0.8, 11: 0.2}).passable
    assert not body(labels={}).passable


def test_an_existence_of_zero_was_never_set():
    assert isnan(body(existence=0.0).existence)


@pytest.mark.parametrize(
    ("objects", "cause"),
    [
        ([thing(1, 1), thing(nan, 0)], "object 1 has no valid position"),
        ([thing(1, 1, size=(-1, 1, 1))], "dimensions"),
        ([thing(1, 1, size=(1, 1, nan))], "dimensions"),
        ([thing(1, 1, shape=7)], "unknown shape"),
        ([thing(1, 1, shape=2, corners=[(nan, 0)])], "footprint"),
        ([thing(1, 1, shape=2, corners=[(0, 0)] * (MAX_CORNERS + 1))], "limit"),
        ([thing(1, 1)] * (MAX_OBJECTS + 1), "limit"),
    ],
)
def test_malformed_objects_are_refused(objects, cause):
    with pytest.raises(InputError, match=cause):
        decode_objects(things(*objects))
