"""The node against a mock of Autoware's fail-safe API, on simulated time."""

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.parameter import Parameter
from rclpy.time import Time

from gaze_dynamics.core.records import DriverState, Grip, Readiness, TakeoverReadiness, VehicleState
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.nodes.main import start_node
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.nodes.topics.types import MESSAGES, message_class
from support.interfaces import messages_of

CANCEL, DELEGATE = 1, 2


class Autoware:
    """As upstream, it keeps one request for each sender, and lists them after each change."""

    def __init__(self, ros, refusals):
        self.messages = messages_of("autoware_adapi_v1_msgs")
        self.heard, self.requests, self._refusals = [], {}, refusals
        kind = pytest.importorskip("autoware_adapi_v1_msgs.srv").SendMrmRequest
        ros.node.create_service(kind, "/api/fail_safe/mrm_request/send", self._answer)
        self._list = ros.node.create_publisher(
            self.messages.MrmRequestList, "/api/fail_safe/mrm_request/list", latched(1)
        )

    def announce(self):
        self._list.publish(self.messages.MrmRequestList(requests=list(self.requests.values())))

    def _answer(self, call, response):
        self.heard.append(call.request.strategy)
        response.status.success = len(self.heard) > self._refusals
        if response.status.success:
            self.requests[call.request.sender] = call.request
            if call.request.strategy == CANCEL:
                del self.requests[call.request.sender]
            self.announce()
        return response


class Monitor:
    def __init__(self, ros):
        self._ros, self._now = ros, 100 * SECOND
        self._publishers = {
            record: ros.node.create_publisher(message_class(record), topic, qos)
            for record, topic, qos in (
                (DriverState, "driver/state", 10),
                (TakeoverReadiness, "driver/takeover_readiness", latched(1)),
                (VehicleState, "vehicle/state", 10),
            )
        }

    def start_node(self):
        self.node = self._ros.session.create_node("minimum_risk")
        self.node.set_parameters([Parameter("use_sim_time", value=True)])
        return start_node(self.node, "minimum_risk")

    def say(self, alert, grip=Grip.HANDS_OFF, ticks=1):
        for _ in range(ticks):
            self._now += TICK
            self.node.get_clock().set_ros_time_override(Time(nanoseconds=self._now))
            times = {"stamp": self._now, "valid_until": self._now + 3 * TICK}
            readiness = Readiness.NOT_READY if alert else Readiness.READY
            for record in (
                DriverState(alert=alert, **times),
                TakeoverReadiness(readiness=readiness, **times),
                VehicleState(stamp=self._now, grip=grip),
            ):
                self._publishers[type(record)].publish(MESSAGES.message(record))
            self._ros.settle()


def test_it_asks_until_autoware_confirms_and_cancels_for_a_driver_who_is_back(ros):
    messages_of("autoware_adapi_v1_msgs")
    monitor = Monitor(ros)
    monitor.start_node()
    monitor.say(3)
    report = ros.report("minimum_risk")
    assert report.level == DiagnosticStatus.ERROR
    assert "(unconfirmed); nothing serves /api/fail_safe/mrm_request/send" in report.message

    autoware = Autoware(ros, refusals=1)
    ros.wait(lambda: autoware.requests)
    assert autoware.heard == [DELEGATE] * 2
    assert list(autoware.requests) == [f"gaze_dynamics/{ros.namespace}/minimum_risk"]

    autoware.requests.clear()  # as when it restarts
    autoware.announce()
    ros.wait(lambda: autoware.requests)
    monitor.say(0, ticks=40)
    assert CANCEL not in autoware.heard
    ros.wait(lambda: not autoware.requests, lambda: monitor.say(0, Grip.HANDS_ON))


def test_after_a_restart_it_adopts_its_request_and_leaves_it_standing(ros):
    autoware, monitor = Autoware(ros, refusals=0), Monitor(ros)
    sender = f"gaze_dynamics/{ros.namespace}/minimum_risk"
    autoware.requests[sender] = autoware.messages.MrmRequest(sender=sender, strategy=DELEGATE)
    autoware.announce()
    stop = monitor.start_node()
    report = ros.report(
        "minimum_risk", lambda status: "(confirmed)" in status.message, lambda: monitor.say(0)
    )
    stop()
    ros.settle()
    assert (report.level, autoware.heard) == (DiagnosticStatus.WARN, [])
