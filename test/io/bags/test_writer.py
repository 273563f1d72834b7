import shutil

import pytest
from mcap.reader import make_reader
from rosbags.highlevel import AnyReader
from ruamel.yaml import YAML

from gaze_dynamics.core.records import GazeZone
from gaze_dynamics.io.bags import writer
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.bags.writer import BagWriter
from gaze_dynamics.io.messages.convert import record_from
from support.records import MESSAGE_RECORDS, assert_same, filled


def test_other_libraries_read_every_record_by_the_definitions_inside(tmp_path):
    records = {f"/{kind.__name__}": filled(kind) for kind in MESSAGE_RECORDS}
    bag = BagWriter(tmp_path / "a.mcap")
    for topic, record in records.items():
        bag.add(topic, record)
    bag.close()
    with (tmp_path / "a.mcap").open("rb") as file:
        assert len(list(make_reader(file, validate_crcs=True).iter_messages())) == len(records)
    with AnyReader([tmp_path / "a.mcap"]) as reader:
        for connection, _, data in reader.messages():
            record = records.pop(connection.topic)
            message = reader.deserialize(data, connection.msgtype)
            assert_same(record_from(message, type(record)), record)
    assert not records


def test_what_was_flushed_outlives_a_kill_and_a_loop_keeps_its_order(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "FLUSH_S", 0)
    bag, stamps = BagWriter(tmp_path / "a.mcap"), [-5, 10, 20, 10, 20]
    for stamp in stamps:
        bag.add("zone", GazeZone(stamp=stamp))
    shutil.copy(tmp_path / "a.mcap", tmp_path / "killed.mcap")
    bag.close()
    for name, warn in (("a.mcap", pytest.fail), ("killed.mcap", lambda _: None)):
        with BagReader(tmp_path / name, warn) as reader:
            read = [
                record_from(reader.deserialize(m), GazeZone) for m in reader.messages(["/zone"])
            ]
        assert [record.stamp for record in read] == stamps
    assert reader.partial


def test_a_latched_topic_is_played_as_transient_local(tmp_path):
    bag = BagWriter(tmp_path / "a.mcap")
    bag.add("latched", GazeZone(stamp=1), latched=True)
    bag.add("usual", GazeZone(stamp=1))
    bag.close()
    with (tmp_path / "a.mcap").open("rb") as file:
        channels = make_reader(file).get_summary().channels.values()
    latched, usual = (channel.metadata["offered_qos_profiles"] for channel in channels)
    (profile,) = YAML(typ="safe").load(latched)
    assert (profile["durability"], len(profile), usual) == (1, 9, "")
