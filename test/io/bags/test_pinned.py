"""A bag that release 0.1 wrote: the results of a made-up zone log, and made-up other records."""

import sqlite3
from contextlib import closing
from dataclasses import asdict
from math import isnan
from pathlib import Path

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import EyeState, Face, GazeMethod, GazeZone
from gaze_dynamics.io.bags.definitions import known_store
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.messages.convert import message_name, record_from, record_named
from gaze_dynamics.jobs.analyze import analyze
from support.bags import MESSAGES, header, make
from support.recordings import read_table, write_bag
from support.records import assert_same, filled

PINNED = Path(__file__).parents[1] / "stored_v1" / "results.mcap"
FACE = "/driver/face"


def read(path, topics=None):
    """Each record as `analyze` reads it, and as a node does to which it is replayed."""
    with BagReader(path, pytest.fail) as bag:
        for raw in bag.messages(topics or bag.topics):
            kind = raw.channel.type
            played = known_store(kind).deserialize_cdr(bag.as_cdr(raw), kind)
            yield [record_from(m, record_named(kind)) for m in (bag.deserialize(raw), played)]


def test_every_message_opens_and_plays_with_all_that_it_held():
    with BagReader(PINNED, pytest.fail) as bag:
        stored = [bag.deserialize(raw) for raw in bag.messages(bag.topics)]
    assert len(stored) == 567 and len({message.__msgtype__ for message in stored}) == 14
    for message, (record, played) in zip(stored, read(PINNED), strict=True):
        assert_same(played, record)
        again = asdict(MESSAGES.message(record))
        for name, value in asdict(message).items():
            np.testing.assert_equal(again[name], value, name)


def test_fields_added_since_take_their_defaults():
    ((face, _),) = read(PINNED, [FACE])
    assert (face.camera, face.eyes, face.gaze_azimuth) == ("cabin", EyeState.OPEN, 0.25)
    assert face.gaze_method is GazeMethod.UNKNOWN and not face.eyes_lowered
    assert isnan(face.gaze_error)
    assert np.isnan([face.open_probability, face.closed_probability]).all()


def test_it_is_analyzed_again(tmp_path):
    analyze(PINNED, tmp_path)
    zones = [row["zone"] for row in read_table(tmp_path / "zones.csv")]
    assert zones == ["front"] * 40 + ["lap"] * 30 + ["front"] * 10
    assert {row["speed_mps"] for row in read_table(tmp_path / "vehicle.csv")} == {"20"}


def test_without_definitions_as_before_iron_old_and_new_faces_are_told_apart(tmp_path):
    with BagReader(PINNED, pytest.fail) as bag:
        (old,) = bag.messages([FACE])
    faces = [MESSAGES.message(filled(Face)), old.data, old.data[:-8]]
    path = write_bag(tmp_path / "a", [(FACE, t, face) for t, face in enumerate(faces)], "sqlite3")
    with closing(sqlite3.connect(next(path.glob("*.db3")))) as database:
        database.execute("DROP TABLE message_definitions")
    records = read(path)
    for expected in (filled(Face), next(read(PINNED, [FACE]))[0]):
        for record in next(records):
            assert_same(record, expected)
    with pytest.raises(InputError, match="malformed"):
        next(records)


def test_a_message_that_shares_only_its_header_is_refused():
    assert record_named(message_name(GazeZone)) is GazeZone
    point = make("geometry_msgs/PointStamped", header(1), make("geometry_msgs/Point", 0, 0, 0))
    with pytest.raises(InputError, match="none of the fields of a GazeZone"):
        record_from(point, GazeZone)
