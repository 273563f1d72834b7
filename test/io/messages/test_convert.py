import re
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Face, GazeZone, Sector, Surroundings
from gaze_dynamics.core.records.base import Choice, Stamp
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.messages.convert import MessageMaker, message_name, record_from
from gaze_dynamics.io.resources import shipped
from support.records import MESSAGE_RECORDS, assert_same, filled, own_fields

DEFINED_ELSEWHERE = {("Glance", "zone"), ("EyeEvent", "source"), ("EyeEvent", "unit")}
SCALARS = {float: "float64", str: "string", bool: "bool", tuple[str, ...]: "string[]"}
SCALARS |= {Stamp: "builtin_interfaces/Time"}
each_record = pytest.mark.parametrize("kind", MESSAGE_RECORDS)


def definition(kind):
    return shipped(f"msg/{kind.__name__}.msg").read_text()


def constants(kind):
    found = re.findall(r"^uint8 ([A-Z_]+)=(\d+)", definition(kind), re.MULTILINE)
    return {name: int(value) for name, value in found}


@pytest.fixture(scope="module")
def store():
    store = get_typestore(Stores.ROS2_JAZZY)
    for kind in MESSAGE_RECORDS:
        store.register(get_types_from_msg(definition(kind), message_name(kind)))
    return store


@pytest.fixture(scope="module")
def maker(store):
    return MessageMaker(store.types.__getitem__)


def test_every_message_has_a_record():
    files = {path.stem for path in shipped("msg").iterdir()}
    assert files == {kind.__name__ for kind in MESSAGE_RECORDS}


@each_record
def test_a_message_has_its_records_fields_each_with_a_comment(kind):
    expected = [("std_msgs/Header", "header")]
    for field, hint in own_fields(kind):
        if shape := field.metadata.get("shape"):
            expected.append((f"float32[{'' if -1 in shape else prod(shape)}]", field.name))
        else:
            expected.append((SCALARS.get(hint, "uint8"), field.name))
    commented = re.findall(r"^([a-z]\S*) (\w+) +# \S", definition(kind), re.MULTILINE)
    counts = {field.name for field, hint in own_fields(kind) if hint is int}
    either = {("int32", name): ("uint8", name) for name in counts}
    assert [either.get(line, line) for line in commented] == expected
    statements = re.findall(r"^[^#\s]", definition(kind), re.MULTILINE)
    assert len(statements) == len(expected) + len(constants(kind))


@each_record
def test_constants_are_the_records_choices_with_zero_unknown(kind):
    expected = {}
    for field, hint in own_fields(kind):
        if isinstance(hint, type) and issubclass(hint, Choice):
            assert hint(0).name == "UNKNOWN"
            if (kind.__name__, field.name) not in DEFINED_ELSEWHERE:
                expected |= {f"{field.name.upper()}_{item.name}": item.value for item in hint}
    if kind is Surroundings:  # they index its arrays
        expected |= {f"SECTOR_{item.name}": item.value for item in Sector}
    assert constants(kind) == expected


@each_record
@pytest.mark.parametrize("make", [filled, lambda kind: kind(stamp=0)], ids=["full", "empty"])
def test_a_record_survives_a_bag(store, maker, kind, make):
    data = store.serialize_cdr(maker.message(make(kind)), message_name(kind))
    assert_same(record_from(store.deserialize_cdr(data, message_name(kind)), kind), make(kind))


@given(st.integers(-(2**31) * SECOND, 2**31 * SECOND - 1))
def test_a_stamp_passes_unrounded(maker, stamp):
    message = maker.message(GazeZone(stamp=stamp))
    assert 0 <= message.header.stamp.nanosec < SECOND
    assert record_from(message, GazeZone).stamp == stamp


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (GazeZone(stamp=2**31 * SECOND), "does not fit"),
        (GazeZone(stamp=0, zone=300), "zone cannot be 300"),
        (Face(stamp=0, box=np.zeros(3)), "box cannot hold 3"),
    ],
)
def test_what_a_message_would_garble_is_refused(maker, record, cause):
    with pytest.raises(InputError, match=cause):
        maker.message(record)


def test_a_message_with_ragged_landmarks_is_refused(maker):
    message = maker.message(Face(stamp=0))
    message.landmarks = np.zeros(4, np.float32)
    with pytest.raises(InputError, match="landmarks"):
        record_from(message, Face)
