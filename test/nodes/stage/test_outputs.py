"""The planner's topic and service, and the head's TF frames."""

import sys
from math import nan

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy

from gaze_dynamics import msg
from gaze_dynamics.core.records import DriverState, Face, Readiness, TakeoverReadiness
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.messages.convert import nanoseconds_of
from gaze_dynamics.nodes.runtime import heartbeat
from gaze_dynamics.nodes.runtime.heartbeat import Health
from gaze_dynamics.nodes.stage.outputs import (
    TAKEOVER_SERVICE,
    FaceOutlet,
    ReadinessOutlet,
    StateOutlet,
)
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE, TAKEOVER_READINESS
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.srv import CanTakeOver
from support.drivers import looking
from support.interfaces import messages_of


def now(ros):
    return ros.node.get_clock().now().nanoseconds


def ready(stamp, span):
    return TakeoverReadiness(
        stamp=stamp, readiness=Readiness.READY, takeover_time_p95=4.0, valid_until=stamp + span
    )


def ask(ros, budget):
    response = ros.call(CanTakeOver, TAKEOVER_SERVICE, budget=budget)
    return response.can_take_over, list(response.reasons)


def health_of(outlet):
    health = Health(True)
    outlet.report(health)
    return health


@pytest.fixture
def outlet(ros):
    return ReadinessOutlet(ros.session.create_node("driver_state"), TAKEOVER_READINESS)


def test_a_planner_that_starts_late_gets_only_the_last_readiness(ros, outlet):
    for stamp in (1, 2):
        outlet.publish(ready(stamp, SECOND))
    messages = ros.listen(msg.TakeoverReadiness, TAKEOVER_READINESS.name, latched(10))
    ros.wait(lambda: messages)
    assert [message.header.stamp.nanosec for message in messages] == [2]
    (publisher,) = ros.node.get_publishers_info_by_topic(TAKEOVER_READINESS.name)
    assert publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE
    assert publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL


def test_the_service_answers_by_the_budget(ros, outlet):
    assert ask(ros, 10.0) == (False, ["no_message"])
    outlet.publish(ready(now(ros), 1000 * SECOND))
    assert ask(ros, 4.0) == (True, [])
    assert ask(ros, 3.9) == (False, ["over_budget"])
    assert ask(ros, nan) == (False, ["invalid_budget"])
    assert not health_of(outlet).problems


def test_the_service_stops_trusting_its_own_last_message(ros, outlet):
    outlet.publish(ready(now(ros), SECOND // 10))
    ros.session.spin(0.15)
    assert ask(ros, 10.0) == (False, ["expired"])


@pytest.mark.parametrize("ahead", [SECOND // 2, 3600 * SECOND])
def test_a_camera_clock_that_runs_ahead_does_not_lengthen_validity(ros, outlet, ahead):
    messages = ros.listen(msg.TakeoverReadiness, TAKEOVER_READINESS.name)
    states, stamp = ros.listen(msg.DriverState, DRIVER_STATE.name), now(ros) + ahead
    outlet.publish(ready(stamp, SECOND // 4))
    StateOutlet(ros.node, DRIVER_STATE).publish(
        DriverState(stamp=stamp, valid_until=stamp + SECOND // 4)
    )
    latest = now(ros) + SECOND // 4
    ros.wait(lambda: messages and states)
    assert all(nanoseconds_of(each[0].valid_until) <= latest for each in (messages, states))


@pytest.mark.parametrize("offset_s", [-3600, 3600])
def test_a_camera_on_another_clock_is_never_ready_and_diagnostics_say_why(ros, outlet, offset_s):
    outlet.publish(ready(now(ros) + offset_s * SECOND, 1000 * SECOND))
    assert ask(ros, 10.0) == (False, ["expired"])
    (problem,) = health_of(outlet).problems
    assert "time_offset_s" in problem


def test_the_head_and_gaze_are_frames_of_the_camera(ros):
    trees = ros.listen(messages_of("tf2_msgs").TFMessage, "/tf")
    outlet = FaceOutlet(ros.session.create_node("face"), face_topic("mirror"))
    outlet.publish(Face(stamp=1, camera="mirror"))
    outlet.publish(looking(2, camera="mirror", frame_id="lens", position=np.array((0, 0, 0.5))))
    ros.wait(lambda: trees)
    face, gaze = trees[0].transforms
    assert (face.child_frame_id, gaze.child_frame_id) == ("face_mirror", "gaze_mirror")
    assert (face.header.frame_id, face.header.stamp.sec) == ("lens", 2)
    assert face.transform.translation.z == gaze.transform.translation.z == 0.5
    assert abs(gaze.transform.rotation.y) == pytest.approx(1)  # half a turn: it looks back at us


def test_without_tf2_msgs_faces_still_come_and_diagnostics_say_so(ros, monkeypatch):
    monkeypatch.setitem(sys.modules, "tf2_msgs", None)
    faces = ros.listen(msg.Face, "mirror/face")
    outlet = FaceOutlet(ros.session.create_node("face"), face_topic("mirror"))
    outlet.publish(looking(2, position=np.array((0, 0, 0.5))))
    ros.wait(lambda: faces)
    assert health_of(outlet).values["tf"] == "off: tf2_msgs is not installed"


def test_an_alert_raises_the_diagnostics_and_names_its_reasons(ros, monkeypatch):
    monkeypatch.setattr(heartbeat, "PERIOD_S", 0.05)
    node = ros.session.create_node("driver_state")
    outlet = StateOutlet(node, DRIVER_STATE)
    heartbeat.Heartbeat(node, lambda: health_of(outlet))
    for alert, level, message in (
        (1, DiagnosticStatus.WARN, "alert 1: asleep, no_face"),
        (2, DiagnosticStatus.ERROR, "alert 2: asleep, no_face"),
        (3, DiagnosticStatus.ERROR, "alert 3: asleep, no_face"),
        (0, DiagnosticStatus.OK, "ok"),
    ):
        outlet.publish(DriverState(stamp=1, alert=alert, reasons=("asleep", "no_face")))
        report = ros.report("driver_state", lambda status, text=message: status.message == text)
        assert report.level == level
