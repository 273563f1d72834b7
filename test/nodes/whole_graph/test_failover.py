"""Every node in a process of its own, on a looped face clip; each is killed in turn.

Limits are checked on stamps, which a busy machine does not move. `-s` prints what was measured.
"""

import json
import time

import pytest
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Float64, String

from gaze_dynamics import msg
from gaze_dynamics.core.records import Readiness
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.messages.convert import nanoseconds_of, stamp_of
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from gaze_dynamics.srv import CanTakeOver
from support.sensors import LIDAR_HEIGHT, can_settings, speed_frame, sweep

LIMIT = SECOND // 2
CABIN_PATH = "cabin_camera", "cabin_face", "perspective_selector", "zone_classifier"
# What `missing_inputs` gains without each node.
NAMED = {
    **dict.fromkeys(CABIN_PATH, "cabin"),
    "windower": "gaze_dynamics",
    "maneuver_predictor": "maneuver",
    "task_classifier": "secondary_task",
    "vehicle": "vehicle",
    "surroundings": "surroundings",
    "road_camera": "lane",
    "lane": "lane",
}


class Car:
    def __init__(self, ros, face_clip, folder):
        clip = {"source": str(face_clip), "loop": True}
        settings = {
            "cameras": {"cabin": clip | {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}},
            "road_camera": clip,
            "can": can_settings(folder),
            "lidar": {},
            "surroundings": {"mount_z_m": LIDAR_HEIGHT},
        }
        (folder / "car.yaml").write_text(json.dumps(settings))
        self._ros = ros
        self._frame = type(speed_frame(0, 0))
        self.plan = {
            node["name"]: node for node in plan_launch({"config": str(folder / "car.yaml")}, {})
        }
        self._processes = {}
        self.readiness = ros.listen(msg.TakeoverReadiness, "driver/takeover_readiness")
        self.states = ros.listen(msg.DriverState, "driver/state")
        for name in self.plan:
            self.start(name)
        self._bus = ros.publisher(self._frame, "from_can_bus")
        self._lidar = ros.publisher(PointCloud2, "points")
        self._sweep = sweep(0)
        ros.node.create_timer(0.1, self._sense)

    def _sense(self):
        self._bus.publish(speed_frame(time.time_ns(), 20))
        self._sweep.header.stamp = self._ros.node.get_clock().now().to_msg()
        self._lidar.publish(self._sweep)

    def start(self, name):
        node = self.plan[name]
        self._processes[name] = self._ros.start(node["executable"], name, node["parameters"])
        return time.time_ns()

    def kill(self, name):
        self._ros.kill(self._processes[name])
        return time.time_ns()

    def await_state(self, since, condition):
        """The stamp of the first pair of state and readiness after `since` to meet it."""
        found = []

        def search():
            told = {stamp_of(m): m.readiness == Readiness.READY for m in self.readiness[-50:]}
            for state in self.states[-50:]:
                stamp = stamp_of(state)
                if stamp > since and stamp in told and condition(state.missing_inputs, told[stamp]):
                    found.append(stamp)
                    return True
            return False

        self._ros.wait(lambda: found, search, every_s=0.1)
        return found[0]

    def await_recovery(self, since):
        for name in dict.fromkeys(NAMED.values()):
            since = self.await_state(since, lambda missing, _, name=name: name not in missing) - 1
        return self.await_state(since, lambda _, ready: ready)

    def last_ready(self):
        return next(m for m in reversed(self.readiness) if m.readiness == Readiness.READY)


def trusting_planner(ros):
    """The decisions of an example planner that offers the driver control."""
    decisions = ros.listen(String, "planner/decision")
    time_left = ros.node.create_publisher(Float64, "planner/time_left", 1)
    for _ in range(10):  # on a busy machine, one late message makes a planner stop for good
        planner = ros.start_planner()
        ros.wait(lambda: decisions and decisions[-1].data == "drive")
        ros.session.spin(1.0)  # it finds the monitor
        ros.wait(
            lambda: decisions[-1].data != "drive", lambda: time_left.publish(Float64(data=1e3))
        )
        if decisions[-1].data == "offer_control":
            return decisions
        planner.terminate()
        planner.wait()
    raise AssertionError("the planner never trusted the driver")


@pytest.mark.parametrize(
    "names",
    [
        pytest.param(("cabin_face", "vehicle"), id="some"),
        pytest.param(NAMED, id="all", marks=pytest.mark.slow),
    ],
)
def test_each_node_is_killed_and_comes_back(ros, face_clip, tmp_path, names):
    car = Car(ros, face_clip, tmp_path)
    assert {*NAMED, "cabin_body", "eye_events", "driver_state"} == set(car.plan)
    car.await_recovery(0)
    for name in names:
        killed, lost = car.kill(name), NAMED[name]
        named = car.await_state(killed, lambda missing, _, lost=lost: lost in missing)
        line = f"{name}: named after {seconds(named - killed):.2f} s"
        if name in CABIN_PATH:
            car.await_state(killed + 2 * LIMIT, lambda *_: True)
            last = car.last_ready()
            assert stamp_of(last) < killed + LIMIT, name
            gone = next(m for m in car.readiness if stamp_of(m) > stamp_of(last))
            line += f", ready gone after {seconds(stamp_of(gone) - killed):.2f} s"
        else:
            car.await_state(named, lambda missing, ready, lost=lost: ready and lost in missing)
        started = car.start(name)
        print(f"{line}, back after {seconds(car.await_recovery(started) - started):.1f} s")

    killed = car.kill("cabin_body")
    ros.wait(lambda: "no_body_input" in car.states[-1].reasons)
    car.await_state(killed, lambda _, ready: not ready)
    car.await_recovery(car.start("cabin_body"))

    decisions = trusting_planner(ros)
    killed = car.kill("driver_state")
    ros.wait(lambda: decisions[-1].data == "minimum_risk_stop")
    stopped_s = seconds(time.time_ns() - killed)
    expiry = max(nanoseconds_of(message.valid_until) for message in car.readiness)
    assert expiry <= killed + LIMIT
    started = car.start("driver_state")
    back = car.await_recovery(started)
    expired_s, back_s = seconds(expiry - killed), seconds(back - started)
    print(
        f"driver_state: expired after {expired_s:.2f} s, the planner stopped by {stopped_s:.2f} s,"
    )
    print(f"  back after {back_s:.1f} s")
    ros.wait(lambda: ros.call(CanTakeOver, "driver/can_take_over", budget=60.0).can_take_over)
