"""Recording live, over real DDS, with synthetic drivers."""

import json
import signal
from contextlib import ExitStack

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import Image

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import (
    Action,
    Command,
    ControlMode,
    DriverState,
    Grip,
    TakeoverReadiness,
    TakeoverRequest,
    TakeoverResponse,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.messages.convert import record_from
from gaze_dynamics.io.results.starts import starts_in
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.load import load
from gaze_dynamics.jobs.results.writer import Results
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from gaze_dynamics.nodes.recorder import node as recorder_node
from gaze_dynamics.nodes.recorder.node import RecorderNode
from gaze_dynamics.nodes.run.live import start_live
from gaze_dynamics.nodes.run.recorder import recorder, with_outside_inputs
from gaze_dynamics.nodes.topics.types import MESSAGES, message_class
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, load_stages
from gaze_dynamics.pipeline.offline import run_once
from gaze_dynamics.pipeline.stages.driver_state import (
    DRIVER_STATE,
    TAKEOVER_READINESS,
    TAKEOVER_RESPONSE,
)
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import COMMAND, TAKEOVER_REQUEST
from gaze_dynamics.report.warnings import Warnings
from support.ros import image

TIMES = ["first_road_glance_s", "first_mirror_glance_s", "hands_on_s", "takeover_s"]
RATE_HZ = 20


def takeover(start):
    """The request comes at 0.5 s, and each of `TIMES` follows 0.5 s after the one before."""
    yield COMMAND, Command(stamp=start, action=Action.ACKNOWLEDGE)
    for n in range(3 * RATE_HZ):
        t, stamp = n / RATE_HZ, start + n * SECOND // RATE_HZ
        zone = Zone.LAP if t < 1 else Zone.LEFT if 1.5 <= t < 2 else Zone.FRONT
        grip = Grip.HANDS_ON if t >= 2 else Grip.HANDS_OFF
        mode = ControlMode.MANUAL if t >= 2.5 else ControlMode.AUTOMATED
        yield GAZE_ZONE, logged_zone(stamp, zone)
        yield VEHICLE_STATE, VehicleState(stamp=stamp, speed=25, grip=grip, control_mode=mode)
        yield TAKEOVER_REQUEST, TakeoverRequest(stamp=stamp, active=t >= 0.5, time_budget=8.0)


def publishers(ros, topics):
    return {t: ros.publisher(message_class(t.record), t.name, 1000) for t in topics}


def offline(records, config, folder):
    with Results(folder) as results:
        run_once(records, build_stages(build_graph(config)[-1:], config), results)
    return load(folder).takeovers


def bagged(folder, topics):
    by_name = {f"/{topic.name}": topic for topic in topics}
    with BagReader(folder / "results.mcap", pytest.fail) as bag:
        fed = [
            (topic := by_name[raw.topic], record_from(bag.deserialize(raw), topic.record))
            for raw in bag.messages(by_name)
        ]
    return sorted(fed, key=lambda each: (each[1].stamp, topics.index(each[0])))


def test_a_scripted_takeover_has_the_same_times_live_offline_and_from_the_bag(ros, tmp_path):
    # A generous timeout keeps a busy test machine from passing for a dead camera.
    config = Config(driver_state={"timeout_s": 2.0})
    specs, topics = build_graph(config)[-1:], [COMMAND, GAZE_ZONE, VEHICLE_STATE, TAKEOVER_REQUEST]
    with ExitStack() as stack:
        as_run = stack.enter_context(recorder(tmp_path / "run", config, Warnings(), False))
        nodes = start_live(ros.session, load_stages(specs, config), config, lambda *r: as_run(*r))
        as_run = with_outside_inputs(as_run, nodes, specs, config)
        node = RecorderNode(ros.session.create_node("recorder"), config, tmp_path / "launch")
        stack.callback(node.close)
        senders, clock = publishers(ros, topics), ros.node.get_clock()
        ros.wait(lambda: all(each.get_subscription_count() == 2 for each in senders.values()))
        start = clock.now().nanoseconds
        records = list(takeover(start))
        for topic, record in records:
            ros.session.spin(seconds(record.stamp - clock.now().nanoseconds))
            senders[topic].publish(MESSAGES.message(record))
            ros.settle()

    expected = offline(records, config, tmp_path / "offline")
    (row,) = expected.itertuples()
    assert [getattr(row, name) for name in TIMES] == pytest.approx([0.5, 1, 1.5, 2], abs=0.1)
    assert row.t == pytest.approx(seconds(start) + 0.5, abs=0.001)
    assert (row.completed, row.time_budget_s) == (1, 8)
    for folder in (tmp_path / "run", *starts_in(tmp_path / "launch")):
        assert load(folder).takeovers.to_dict() == expected.to_dict()
        stored = bagged(folder, topics)
        assert [(t, r.stamp) for t, r in stored] == [(t, r.stamp) for t, r in records]
        assert offline(stored, config, folder / "again").to_dict() == expected.to_dict()


def test_the_planned_recorder_keeps_a_clip_and_ends_cleanly_beside_an_earlier_start(ros, tmp_path):
    RecorderNode(ros.session.create_node("yesterday"), Config(), tmp_path / "2026").close()
    plan = plan_launch({}, {"": {"topic": "ir"}}, record=str(tmp_path / "2026"), clips_mb="5")
    flags = [f"{key}:={json.dumps(value)}" for key, value in plan[-1]["parameters"].items()]
    process = ros.python(
        "from gaze_dynamics.nodes.recorder.main import main; exit(main())",
        *("--ros-args", "-r", f"__ns:=/{ros.namespace}"),
        *(word for flag in flags for word in ("-p", flag)),
    )
    camera = ros.publisher(Image, "ir")
    senders = publishers(ros, [DRIVER_STATE, TAKEOVER_READINESS, TAKEOVER_RESPONSE])
    ros.wait(lambda: all(each.get_subscription_count() == 2 for each in senders.values()))
    stamps = iter(range(SECOND, 10**15, SECOND // 30))

    def film():
        camera.publish(image(np.zeros((48, 64), np.uint8), next(stamps)))

    def is_filming(status):
        return any(item.key == "received" and int(item.value) for item in status.values)

    ros.report("recorder", is_filming, film)
    stamp = 2 * SECOND
    alert = DriverState(stamp=stamp, alert=2, reasons=("microsleep",))
    records = alert, TakeoverReadiness(stamp=stamp), TakeoverResponse(stamp=stamp, elapsed=1.5)
    for sender, record in zip(senders.values(), records, strict=True):
        sender.publish(MESSAGES.message(record))
    ros.report("recorder"), ros.report("recorder")
    process.send_signal(signal.SIGINT)
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 0, process.output()

    yesterday, today = map(load, starts_in(tmp_path / "2026"))
    assert yesterday.summary["complete"] and yesterday.state.empty
    assert today.summary["complete"] and (today.folder / "report.html").exists()
    assert list(today.state.alert) == [2]
    assert today.takeovers[["takeover_s", "completed"]].to_numpy().tolist() == [[1.5, 0]]
    (clip,) = today.summary["clips"]
    assert (today.folder / clip["file"]).name == "alert_2.0s_level2_microsleep_cabin.mp4"


def test_a_recorder_that_cannot_write_says_so_and_starts_when_it_can(ros, tmp_path, monkeypatch):
    monkeypatch.setattr(recorder_node, "RETRY_S", 0.1)
    (root := tmp_path / "drives").touch()
    node = RecorderNode(ros.session.create_node("recorder"), Config(), root)
    status = ros.report("recorder")
    assert status.level == DiagnosticStatus.ERROR and "cannot write results" in status.message
    root.unlink()
    ros.wait(root.is_dir)
    node.close()
    assert [load(start).summary["complete"] for start in starts_in(root)] == [True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"clips_mb": "5"}, "also name a folder"), ({"record": "a", "clips_mb": "-1"}, "budget_mb")],
)
def test_a_launch_refuses_clips_that_it_cannot_keep(arguments, cause):
    with pytest.raises(InputError, match=cause):
        plan_launch({}, {}, **arguments)
