import signal
import time
from math import nan

import pytest
from std_msgs.msg import Float64, String

from gaze_dynamics import msg
from gaze_dynamics.core.records import ControlMode, Readiness, TakeoverReadiness, VehicleState
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.nodes.topics.types import MESSAGES

LONG_S = 1000


class Bench:
    """The example in its own process, with this test as the monitor and the vehicle."""

    def __init__(self, ros, *arguments):
        self._ros = ros
        self._decisions = ros.listen(String, "planner/decision")
        self.process = ros.start_planner(*arguments)
        self._driver = ros.publisher(msg.TakeoverReadiness, "driver/takeover_readiness", latched(1))
        self.vehicle = ros.publisher(msg.VehicleState, "vehicle/state")
        self.time_left = ros.publisher(Float64, "planner/time_left")
        self.expect("drive")

    def driver(self, readiness, bound_s, valid_s=LONG_S, ahead_s=0, heard=True):
        now = self._ros.node.get_clock().now().nanoseconds + ahead_s * SECOND
        record = TakeoverReadiness(
            stamp=now,
            readiness=readiness,
            takeover_time_p95=bound_s,
            valid_until=now + round(valid_s * SECOND),
        )
        self._driver.publish(MESSAGES.message(record))
        if heard:
            self._ros.wait(self._driver.wait_for_all_acked)

    def expect(self, decision):
        self._decisions.clear()
        self._ros.wait(lambda: self._decisions and self._decisions[-1].data == decision)


@pytest.fixture
def bench(ros):
    bench = Bench(ros)
    bench.driver(Readiness.NOT_READY, 12.0)
    bench.time_left.publish(Float64(data=float(LONG_S)))
    bench.expect("request_takeover")
    return bench


def test_a_driver_who_gets_ready_in_time_takes_over(bench):
    bench.driver(Readiness.READY, 4.0)
    bench.expect("offer_control")
    bench.vehicle.publish(MESSAGES.message(VehicleState(stamp=1, control_mode=ControlMode.MANUAL)))
    bench.expect("manual")


@pytest.mark.parametrize(
    "told",
    [
        (Readiness.NOT_READY, 2.0 * LONG_S, LONG_S),
        (Readiness.READY, 4.0, 0.2),
        (Readiness.READY, 4.0, LONG_S, LONG_S),
    ],
    ids=["too slow", "expired", "from before a jump back"],
)
def test_otherwise_the_car_stops_and_stays_with_that(ros, bench, told):
    bench.driver(*told)
    bench.expect("minimum_risk_stop")
    bench.driver(Readiness.READY, 4.0)
    later = ros.listen(String, "planner/decision")
    ros.wait(lambda: len(later) >= 4)
    assert {decision.data for decision in later} == {"minimum_risk_stop"}


@pytest.mark.parametrize("told", [(Readiness.UNKNOWN, nan), (Readiness.NOT_READY, 2.0 * LONG_S)])
def test_a_brief_lapse_with_time_to_spare_does_not_stop_the_car(bench, told):
    for readiness, bound_s, decision in 2 * [
        (Readiness.READY, 4.0, "offer_control"),
        (*told, "request_takeover"),
    ]:
        bench.driver(readiness, bound_s)
        bench.expect(decision)


def test_an_unknown_driver_is_not_waited_for_past_a_distracted_ones_bound(bench):
    bench.driver(Readiness.UNKNOWN, nan)
    bench.time_left.publish(Float64(data=14.0))
    bench.expect("minimum_risk_stop")


def test_a_stall_of_the_planner_itself_does_not_stop_the_car(ros):
    bench = Bench(ros, "-p", f"time_left:={LONG_S}")  # a whole number
    bench.driver(Readiness.NOT_READY, 12.0)
    bench.expect("request_takeover")
    bench.driver(Readiness.READY, 4.0, valid_s=0.7)
    bench.expect("offer_control")
    bench.process.send_signal(signal.SIGSTOP)
    try:
        bench.driver(Readiness.NOT_READY, 12.0, heard=False)
        time.sleep(0.7)
    finally:
        bench.process.send_signal(signal.SIGCONT)
    bench.expect("request_takeover")
