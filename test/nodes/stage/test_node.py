import time
from itertools import count

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.parameter import Parameter
from rclpy.serialization import serialize_message
from rosgraph_msgs.msg import Clock

from gaze_dynamics import msg
from gaze_dynamics.core.records import (
    Face,
    GazeZone,
    VehicleState,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND, TICK, nanoseconds
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.nodes.stage.node import StageNode
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from support.ros import BEST_EFFORT

CONFIG = Config()
SPEC = next(spec for spec in build_graph(CONFIG) if spec.kind == "zone_classifier")
TIMEOUT = nanoseconds(CONFIG.zone_classifier.timeout_s)


class Fragile(Stage):
    def step(self, record):
        if record.stamp == 13:
            raise ZeroDivisionError("unlucky")
        return [GazeZone(stamp=record.stamp, zone=Zone.FRONT)]


def start(ros, stage=None, simulated=False):
    node = ros.session.create_node("zones")
    node.set_parameters([Parameter("use_sim_time", value=simulated)])
    zones = ros.listen(msg.GazeZone, GAZE_ZONE.name)
    StageNode(node, SPEC, stage or build_stage(SPEC, CONFIG), CONFIG)
    return ros.publisher(msg.Face, DRIVER_FACE.name, 1000), zones


def face(stamp):
    return MESSAGES.message(Face(stamp=stamp))


def answers(zones):
    return [stamp_of(zone) for zone in zones if zone.reason == ZoneReason.NO_FACE]


def test_a_burst_loses_no_record(ros):
    faces, zones = start(ros, Fragile())
    for stamp in range(100, 400):
        faces.publish(face(stamp))
    ros.wait(lambda: len(zones) == 300)
    assert list(map(stamp_of, zones)) == list(range(100, 400))


def test_the_node_outlives_bad_messages_and_a_failing_stage(ros):
    faces, zones = start(ros, Fragile())
    impossible = face(12)
    impossible.tracking = 77
    for message in (serialize_message(face(11))[:30], impossible, face(13), face(14)):
        faces.publish(message)
    ros.wait(lambda: zones)
    assert list(map(stamp_of, zones)) == [14]
    report = ros.report("zones").message
    assert "ZeroDivisionError: unlucky" in report
    assert "driver/face: tracking cannot be 77" in report


def test_a_best_effort_vehicle_is_heard(ros):
    _, zones = start(ros, Fragile())
    vehicle = ros.publisher(msg.VehicleState, VEHICLE_STATE.name, BEST_EFFORT)
    vehicle.publish(MESSAGES.message(VehicleState(stamp=5)))
    ros.wait(lambda: zones)
    assert stamp_of(zones[0]) == 5


def test_a_best_effort_publisher_of_a_needed_input_is_named(ros):
    start(ros)
    ros.node.create_publisher(msg.Face, DRIVER_FACE.name, BEST_EFFORT)
    assert "driver/face has a best-effort publisher" in ros.report("zones").message


def test_the_heartbeat_is_ok_without_the_optional_input(ros):
    faces, _ = start(ros)
    stamps = count(SECOND, SECOND)
    report = ros.report(
        "zones",
        lambda status: status.level == DiagnosticStatus.OK,
        lambda: faces.publish(face(next(stamps))),
    )
    assert report.message == "ok"


def test_before_any_input_zones_are_unknown_on_the_nodes_clock(ros):
    began = time.time_ns()
    _, zones = start(ros)
    ros.wait(lambda: len(zones) >= 2)
    assert {(zone.zone, zone.reason) for zone in zones} == {(Zone.UNKNOWN, ZoneReason.NO_INPUT)}
    assert began - TIMEOUT <= stamp_of(zones[0]) < stamp_of(zones[1]) <= time.time_ns()


def test_when_the_input_stops_unknown_zones_carry_its_clock_on(ros):
    faces, zones = start(ros)
    began = time.monotonic_ns()
    faces.publish(face(100 * SECOND))
    ros.wait(lambda: answers(zones))
    zones.clear()
    ros.wait(lambda: len(zones) >= 3)
    latest = 100 * SECOND + time.monotonic_ns() - began
    assert {zone.reason for zone in zones} == {ZoneReason.NO_INPUT}
    assert 100 * SECOND < stamp_of(zones[0]) < stamp_of(zones[-1]) < latest


def test_a_node_that_was_held_up_does_not_take_waiting_input_for_silence(ros):
    faces, zones = start(ros)
    stamps = list(range(100 * SECOND, 101 * SECOND, TICK))
    for stamp in stamps:
        faces.publish(face(stamp))
    ros.wait(lambda: answers(zones))
    time.sleep(1)
    ros.wait(lambda: stamps[-1] in answers(zones) or stamp_of(zones[-1]) > stamps[-1])
    assert answers(zones) == stamps


class SimulatedTime:
    def __init__(self, ros, now):
        self.now = now
        self._ros = ros
        self._publisher = ros.publisher(Clock, "/clock")
        self.advance(0)

    def advance(self, step):
        self.now += step
        self._publisher.publish(Clock(clock=MESSAGES.header(self.now, "").stamp))
        self._ros.settle()
        self._ros.session.spin(0.01)


@pytest.mark.parametrize("first_clock", [500 * SECOND, 5 * SECOND])
def test_ticks_follow_simulated_time(ros, first_clock):
    faces, zones = start(ros, simulated=True)
    faces.publish(face(100 * SECOND))
    clock = SimulatedTime(ros, first_clock)
    ros.report("zones")  # a second of real time, in which simulated time stands still
    assert list(map(stamp_of, zones)) == [100 * SECOND]
    ros.wait(lambda: len(zones) == 2, lambda: clock.advance(TICK))
    assert (
        100 * SECOND < stamp_of(zones[1]) <= 100 * SECOND + clock.now - first_clock - TIMEOUT + TICK
    )
    clock.advance(-4 * SECOND)
    ros.wait(lambda: len(zones) >= 4, lambda: clock.advance(TICK))
    assert 100 * SECOND < stamp_of(zones[2]) < stamp_of(zones[3]) < 102 * SECOND


def test_an_input_that_lags_behind_the_ticks_catches_up(ros):
    """As when a bag is paused, or a camera's stamps are half a second old."""
    faces, zones = start(ros, simulated=True)
    clock = SimulatedTime(ros, 500 * SECOND)
    ros.wait(lambda: zones, lambda: clock.advance(TICK))
    for _ in range(15):
        faces.publish(face(clock.now - TIMEOUT - SECOND // 2))
        clock.advance(TICK)
    assert answers(zones)


def test_zones_that_tell_of_silence_do_not_hold_the_drivers_state_back(ros):
    """Their stamps lag by a timeout, which would make every readiness expire as it is sent."""
    node = ros.session.create_node("driver_state")
    node.set_parameters([Parameter("use_sim_time", value=True)])
    spec = build_graph(CONFIG)[-1]
    states = ros.listen(msg.DriverState, "driver/state")
    zones = StageNode(node, spec, build_stage(spec, CONFIG), CONFIG).inputs[GAZE_ZONE]
    clock = SimulatedTime(ros, 500 * SECOND)
    for _ in range(10):
        zones.receive(GazeZone(stamp=clock.now - TIMEOUT, reason=ZoneReason.NO_INPUT))
        clock.advance(TICK)
    ros.wait(lambda: stamp_of(states[-1]) >= clock.now - TICK)
    assert stamp_of(states[-1]) <= clock.now
