import json
import signal
from math import inf
from pathlib import Path

import pytest
from rosgraph_msgs.msg import Clock

from gaze_dynamics import msg
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import TakeoverReadiness, VehicleState, Zone
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.messages.camera_info import is_rectified
from gaze_dynamics.io.messages.convert import nanoseconds_of, record_from
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.nodes.launch.replay_plan import open_bag, plan_replay
from gaze_dynamics.nodes.playback import bag_player
from gaze_dynamics.nodes.playback.clock import Pace
from gaze_dynamics.nodes.run.command import run
from gaze_dynamics.pipeline.config import Config, load_config
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.state.contract import can_take_over
from support.bags import MESSAGES, can_frame, can_settings, cloud, lidar_mount, speed_bytes, street
from support.interfaces import messages_of
from support.recordings import image, read_table, shade, write_bag, write_zone_log

START = 1_700_000_000


@pytest.fixture
def drive(face_clip, tmp_path):
    """A bag of 2 s whose recorder's clock is not its sensors', and its settings."""
    messages = [("/tf_static", 0, lidar_mount())]
    messages += [("/can", n / 50, can_frame(START + n / 50, speed_bytes(20))) for n in range(100)]
    messages += [("/lidar", n / 5, cloud(START + n / 5, street())) for n in range(10)]
    with VideoReader(face_clip) as frames:
        for frame, _ in zip(frames, range(60), strict=False):
            t = seconds(frame.stamp)
            messages.append(("/ir/image", t, image(frame.pixels, t=START + t)))
    messages = sorted(((topic, 50 + t, m) for topic, t, m in messages), key=lambda m: m[1])
    cabin = {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}
    settings = {"cameras": {"cabin": cabin}, "can": can_settings(tmp_path)}
    (tmp_path / "car.yaml").write_text(json.dumps(settings))
    return write_bag(tmp_path / "2024_05_01", messages), tmp_path / "car.yaml"


def tables(folder):
    return {file.name: read_table(file) for file in folder.glob("*.csv")}


def stored(folder):
    with BagReader(folder / "results.mcap", pytest.fail) as bag:
        return bag.topics


def start(ros, plan):
    for node in plan[:-1]:
        ros.start(node["executable"], node["name"], node["parameters"])
    arguments = [f"{key}:={json.dumps(value)}" for key, value in plan[-1]["parameters"].items()]
    flags = [word for argument in arguments for word in ("-p", argument)]
    code = "from gaze_dynamics.nodes.playback.replay import main; exit(main())"
    return ros.python(code, "--ros-args", "-r", f"__ns:=/{ros.namespace}", *flags)


def test_run_and_separate_processes_replay_a_bag_as_analyze_reads_it(ros, drive, tmp_path):
    bag, settings = drive
    analyze(bag, tmp_path / "analyze", config=settings)
    expected = tables(tmp_path / "analyze")
    run(bag, config=settings, record=tmp_path / "run", speed=inf, namespace="elsewhere")
    assert tables(tmp_path / "run") == expected
    assert stored(tmp_path / "run") == stored(tmp_path / "analyze")

    messages_of("can_msgs"), messages_of("tf2_msgs")
    given = {"bag": str(bag), "record": str(tmp_path / "launch"), "speed": "4"}
    player = start(ros, plan_replay({"config": str(settings)}, given, str(tmp_path)))
    ros.wait(lambda: player.poll() is not None)
    assert player.returncode == 0 and "warning" not in player.output(), player.output()
    replayed = tables(tmp_path / "launch")
    for table in ("faces.csv", "surroundings.csv"):
        assert replayed[table] == expected[table]
    assert float(replayed["vehicle.csv"][-1]["speed_mps"]) == 20
    assert stored(tmp_path / "launch")["/driver/state"].messages == len(replayed["state.csv"]) > 9


def test_a_bag_of_release_0_1_replays_to_todays_nodes(ros, tmp_path):
    bag = Path(__file__).parents[2] / "io" / "stored_v1" / "results.mcap"
    given = {"bag": str(bag), "record": str(tmp_path / "out"), "speed": "8"}
    player = start(ros, plan_replay({}, given, str(tmp_path)))
    ros.wait(lambda: player.poll() is not None)
    assert player.returncode == 0, player.output()
    replayed = tables(tmp_path / "out")
    assert len(replayed["zones.csv"]) == 80
    assert [row["zone"] for row in replayed["glances.csv"]][:2] == ["front", "lap"]


def test_a_replay_sums_up_only_the_time_of_the_cabin(ros, tmp_path):
    speeds = (VehicleState(stamp=n * SECOND // 5, speed=20) for n in range(5, 130))
    zones = (logged_zone(n * SECOND // 10, Zone.FRONT) for n in range(120, 151))
    records = sorted([*speeds, *zones], key=lambda record: record.stamp)
    messages = [(f"/{type(r).__name__}", seconds(r.stamp), MESSAGES.message(r)) for r in records]
    given = {"bag": str(write_bag(tmp_path / "a", messages)), "record": str(tmp_path / "out")}
    player = start(ros, plan_replay({}, given | {"speed": "8"}, str(tmp_path)))
    ros.wait(lambda: player.poll() is not None)
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["zone_shares"]["front"] > 0.9 and summary["duration_s"] == pytest.approx(3)
    assert summary["alerts"] == []


def test_a_planner_on_simulated_time_finds_readiness_valid_until_the_end(ros, tmp_path):
    log = write_zone_log(tmp_path / "zones.csv", [("front", 12)], start=START)
    clock = ros.listen(Clock, "/clock")
    answers = []

    def ask(message):
        readiness = record_from(message, TakeoverReadiness)
        answers.append((readiness, nanoseconds_of(clock[-1].clock) if clock else 0))

    ros.node.create_subscription(msg.TakeoverReadiness, "driver/takeover_readiness", ask, 100)
    code = "import sys; from gaze_dynamics.nodes.run.command import run\n"
    process = ros.python(
        code + "run(sys.argv[1], namespace=sys.argv[2], speed=4)", log, ros.namespace
    )
    ros.wait(lambda: process.poll() is not None)
    ros.settle()
    assert any(can_take_over(readiness, 60, now)[0] for readiness, now in answers)
    now = nanoseconds_of(clock[-1].clock)
    assert can_take_over(answers[-1][0], 60, now) == (False, ("expired",))


def test_a_stopped_player_keeps_what_it_recorded(ros, tmp_path):
    speeds = [
        ("/speed", t, MESSAGES.message(VehicleState(stamp=t * SECOND))) for t in range(1, 999)
    ]
    given = {"bag": str(write_bag(tmp_path / "a", speeds)), "record": str(tmp_path / "out")}
    plan = plan_replay({}, given | {"speed": "10"}, str(tmp_path))
    assert [process["executable"] for process in plan] == ["replay"]
    states = ros.listen(msg.VehicleState, "vehicle/state")
    player = start(ros, plan)
    ros.wait(lambda: len(states) > 5)
    player.send_signal(signal.SIGINT)
    assert player.wait(60) == 0 and "stopped before the end" in player.output()
    assert 0 < stored(tmp_path / "out")["/vehicle/state"].messages < 998


def test_the_player_is_told_to_keep_clips_through_the_settings(tmp_path):
    bag = write_bag(tmp_path / "a", [("/ir", t, image(shade(0), t=t)) for t in (1, 2)])
    given = {"bag": str(bag), "record": "out", "clips_mb": "5"}
    parameters = plan_replay({}, given, str(tmp_path))[-1]["parameters"]
    assert "clips_mb" not in parameters and load_config(parameters["config"]).clips.budget_mb == 5


def test_the_player_waits_for_each_face_and_not_for_the_body_which_answers_few_frames():
    answers = bag_player.awaited_answers(build_graph(Config()))
    assert {a.name: b.name for a, b in answers.items()} == {"cabin/image_raw": "cabin/face"}


def test_clips_get_every_picture_however_fast_the_bag_plays(ros, tmp_path, monkeypatch):
    monkeypatch.setattr(bag_player, "awaited_answers", lambda specs: {})  # no node runs
    monkeypatch.setattr(bag_player, "_QUIET_S", 0.01)
    times = [1 + n / 30 for n in range(20)]
    bag = write_bag(tmp_path / "a", [("/ir", t, image(shade(0), t=t)) for t in times])
    heard = []
    with open_bag(bag, Config(clips={"budget_mb": 5}), pytest.fail) as recording:
        node, specs = ros.session.create_node("replay"), build_graph(recording.config)[:1]
        player = bag_player.BagPlayer(ros.session, node, recording, specs, pytest.fail)
        player.sink = lambda topic, record: heard.append(seconds(record.stamp))
        ros.wait(lambda: node.count_subscribers("cabin/image_raw"))
        player.play(Pace(inf))
    assert heard == pytest.approx(times)


def test_the_plan_refuses_what_is_no_bag(face_clip, tmp_path):
    with pytest.raises(InputError, match="not a bag"):
        plan_replay({}, {"bag": str(face_clip)}, str(tmp_path))


@pytest.mark.parametrize("name", ["image_raw", "image_rect", "image_rect_color"])
def test_the_nodes_can_tell_that_a_bags_images_are_rectified(tmp_path, name):
    bag = write_bag(tmp_path / "a", [(f"/cam/{name}", t, image(shade(0), t=t)) for t in (1, 2)])
    plan = plan_replay({}, {"bag": str(bag)}, str(tmp_path))
    with open_bag(bag, load_config(plan[0]["parameters"]["config"]), print) as recording:
        played = recording.topics[0].name
    assert is_rectified(played) == (name != "image_raw") and not played.startswith("/")
