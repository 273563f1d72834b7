import json

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame, GazeSample, GazeSource, GazeUnit, VehicleState, Zone
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.jobs.results.writer import Results
from gaze_dynamics.pipeline.config import Config
from support.bags import (
    MESSAGES,
    can_frame,
    can_settings,
    cloud,
    header,
    lidar_mount,
    make,
    speed_bytes,
    street,
)
from support.recordings import image, read_table, shade, write_bag, write_zone_log

TIMES = [100 + n / 10 for n in range(20)]


def topic(name, message, times=TIMES):
    return [(name, t + 0.01, message(t)) for t in times]


def zones(name="/car/driver/gaze_zone"):
    return topic(name, lambda t: MESSAGES.message(logged_zone(nanoseconds(t), Zone.FRONT)))


def bus(name="/can0", speed=20):
    return topic(name, lambda t: can_frame(t, speed_bytes(speed)))


def lidar(name="/velodyne_points", wall_x=20.0, late_s=0):
    return topic(name, lambda t: cloud(t + late_s, street(wall_x)), TIMES[:3])


def bag_of(folder, *topics, storage="mcap"):
    messages = sorted((m for each in topics for m in each), key=lambda message: message[1])
    return write_bag(folder / "drive", messages, storage)


def values(out, table, column):
    return {row[column] for row in read_table(out / f"{table}.csv")}


def counts(path):
    with BagReader(path, pytest.fail) as bag:
        return {name: held.messages for name, held in bag.topics.items()}


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_each_sensor_is_found_by_its_type(tmp_path, storage):
    mount = [("/tf_static", 99, lidar_mount())]
    bag = bag_of(tmp_path, zones(), bus(), lidar(), mount, storage=storage)
    summary = analyze(bag, out := tmp_path / "out", **can_settings(tmp_path))
    assert not summary["warnings"] and not summary["partial"]
    assert [source["records"] for source in summary["inputs"]] == [20, 3, 20]
    assert {float(speed) for speed in values(out, "vehicle", "speed_mps")} == {20}
    assert all(14 < float(gap) < 20 for gap in values(out, "surroundings", "lead_gap_m"))
    assert float(read_table(out / "state.csv")[0]["t"]) == 100
    stored = counts(out / "results.mcap")
    assert stored["/driver/state"] == summary["rows"]["state.csv"]
    assert stored["/vehicle/surroundings"] == 3 and "/tf_static" not in stored


def test_can_without_a_dbc_is_never_silent(tmp_path):
    (warning,) = analyze(bag_of(tmp_path, zones(), bus()), tmp_path / "out")["warnings"]
    assert "need --vehicle and --dbc" in warning and "/can0" in warning
    with pytest.raises(InputError, match="need --vehicle and --dbc"):
        analyze(write_bag(tmp_path / "alone", bus()), tmp_path / "other")


def test_a_lidar_without_a_mount_says_what_it_lacks(tmp_path):
    (warning,) = analyze(bag_of(tmp_path, lidar()), tmp_path / "out")["warnings"]
    assert "/tf_static or set mount_z_m" in warning


def test_the_choices_are_listed_and_a_setting_picks_one(tmp_path):
    bag = bag_of(tmp_path, zones(), bus(), bus("/can1", 30), lidar(), lidar("/rear"))
    can = can_settings(tmp_path)
    with pytest.raises(InputError, match=r"set can\.topic to one of /can0, /can1$"):
        analyze(bag, tmp_path / "out", **can)
    with pytest.raises(InputError, match=r"nothing on can2; set can\.topic to one of /can0"):
        analyze(bag, tmp_path / "out", config=Config(can=can | {"topic": "can2"}))
    summary = analyze(bag, tmp_path / "out", config=Config(can=can | {"topic": "can1"}))
    assert {float(speed) for speed in values(tmp_path / "out", "vehicle", "speed_mps")} == {30}
    assert summary["warnings"][0].endswith("set lidar.topic to one of /rear, /velodyne_points")


def test_a_sensor_that_is_unreadable_or_on_another_clock_is_left_out(tmp_path):
    junk = [("/can0", 100, can_frame(100, b"")), ("/can0", 101, b"\0\1\0\0")]
    junk[0][2].is_error = True
    bag = bag_of(tmp_path, zones(), lidar(late_s=5000), junk)
    summary = analyze(bag, tmp_path / "out", **can_settings(tmp_path))
    assert len(summary["inputs"]) == 1
    assert sum("left out" in warning for warning in summary["warnings"]) == 2
    aligned = Config(lidar={"time_offset_s": -5000}, surroundings={"mount_z_m": 1.8})
    assert analyze(bag, tmp_path / "aligned", config=aligned)["rows"]["surroundings.csv"] == 3


def test_autoware_comes_before_its_clouds_and_beside_a_zone_log(tmp_path):
    speed = topic("/v", lambda t: make("autoware_vehicle_msgs/VelocityReport", header(t), 9, 0, 0))
    kind = "autoware_vehicle_msgs/TurnIndicatorsReport"
    signal = topic("/t", lambda t: make(kind, header(t).stamp, 2))
    kind = "autoware_perception_msgs/PredictedObjects"
    objects = topic("/o", lambda t: make(kind, header(t, "base_link"), []))
    bag = bag_of(tmp_path, speed, signal, objects, lidar(), lidar("/rear"))
    log = write_zone_log(tmp_path / "zones.csv", [("front", 2)], start=100)
    summary = analyze([bag, log], out := tmp_path / "out")
    last = read_table(out / "vehicle.csv")[-1]
    assert (float(last["speed_mps"]), last["turn_signal"]) == (9, "left")
    assert values(out, "surroundings", "lead_gap_m") == {"inf"} and not summary["warnings"]


def test_the_road_camera_is_found_by_name_and_raw_data_wins_over_recorded_outputs(tmp_path):
    state = topic("/vehicle/state", lambda t: MESSAGES.message(VehicleState(stamp=nanoseconds(t))))
    films = [
        topic(name, lambda t: image(shade(0), t=t))
        for name in ("/ir/image", "/road/image_raw", "/driver/overlay")
    ]
    bag = bag_of(tmp_path, zones(), bus(), state, *films)
    with open_recording([bag], Config(can=can_settings(tmp_path)), pytest.fail) as recording:
        names = [source.name.rpartition(" ")[2] for source in recording.sources]
        assert names == ["/can0", "/road/image_raw", "/ir/image"]
        assert sum(isinstance(record, Frame) for _, record in recording) == 40


def test_a_trackers_gaze_gives_eye_events_and_a_bad_block_is_dropped(tmp_path):
    def block(t, **changes):
        offsets, ones = np.arange(-24, 1) / 250, np.ones(25)
        x, y = np.random.default_rng(round(10 * t)).normal(0, 5e-4, (2, 25))
        arrays = {"azimuth": x + (t > 101) * 0.2, "elevation": y, "offsets": offsets}
        arrays |= {"eye_opening": ones, "confidence": ones} | changes
        kind = {"source": GazeSource.TRACKER, "unit": GazeUnit.RADIAN}
        return MESSAGES.message(GazeSample(stamp=nanoseconds(t), **kind, **arrays))

    bad = [block(103, azimuth=np.ones(3)), block(104, offsets=np.full(25, np.nan))]
    bag = bag_of(tmp_path, topic("/tobii", block), [("/tobii", 103, each) for each in bad])
    summary = analyze(bag, tmp_path / "out")
    assert summary["inputs"][0]["dropped_malformed"] == 2
    assert {"fixation", "saccade"} <= values(tmp_path / "out", "eye_events", "event")


def test_a_cut_bag_gives_results_that_are_marked_partial(tmp_path):
    file = next(bag_of(tmp_path, zones()).glob("*.mcap"))
    content = file.read_bytes()
    file.write_bytes(content[: len(content) * 4 // 10])
    summary = analyze(file.parent, tmp_path / "out")
    assert summary["partial"] and 0 < summary["rows"]["zones.csv"] < 20
    assert "the results are partial" in (tmp_path / "out" / "report.html").read_text()


def test_ctrl_c_leaves_a_whole_bag_of_what_was_done(tmp_path, monkeypatch):
    take = Results.__call__

    def interrupt(results, topic, record):
        if record.stamp > nanoseconds(101):
            raise KeyboardInterrupt
        take(results, topic, record)

    monkeypatch.setattr(Results, "__call__", interrupt)
    with pytest.raises(KeyboardInterrupt):
        analyze(bag_of(tmp_path, zones()), out := tmp_path / "out")
    assert not json.loads((out / "summary.json").read_text())["complete"]
    assert counts(out / "results.mcap")["/driver/gaze_zone"] == 11


def test_a_topic_of_the_usual_name_and_another_type_is_named(tmp_path):
    old = topic("/vehicle/status/velocity_status", lambda t: make("std_msgs/Float32", 9.0))
    (warning,) = analyze(bag_of(tmp_path, zones(), old), tmp_path / "out")["warnings"]
    assert warning.endswith("std_msgs/msg/Float32 is not read: /vehicle/status/velocity_status")
