"""The monitor and the example planner in processes of their own, with this test as the driver."""

from itertools import chain, repeat

import numpy as np
import pytest
from std_msgs.msg import Float64, String

from benchmarks.scorers.attention_dreyeve import read_drives
from gaze_dynamics import msg
from gaze_dynamics.core.records import ControlMode, Grip, Progress, VehicleState, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.nodes.topics.types import MESSAGES

RATE_HZ = 20
PAST_S = 15
TIME_LEFT_S = 30.0


class Car:
    def __init__(self, ros):
        self._ros = ros
        # A generous validity keeps a busy test machine from passing for a dead monitor.
        ros.start("driver_state", parameters={"valid_s": 2.0, "timeout_s": 1.0})
        ros.start_planner()
        self.states = ros.listen(msg.DriverState, "driver/state")
        self.responses = ros.listen(msg.TakeoverResponse, "driver/takeover_response")
        self.decisions = ros.listen(String, "planner/decision")
        self._zones = ros.publisher(msg.GazeZone, "driver/gaze_zone", 1000)
        self._vehicle = ros.publisher(msg.VehicleState, "vehicle/state", 1000)
        self._time_left = ros.publisher(Float64, "planner/time_left")
        ros.wait(lambda: self._vehicle.get_subscription_count() == 2 and self.decisions)

    def take_over(self, zones):
        """Return the planner's outcome. The first `PAST_S` of `zones` lie before the request."""
        ros, zones = self._ros, iter(zones)
        self._zone_stamp = self._now() - PAST_S * SECOND
        self._mode = ControlMode.AUTOMATED
        self.states.clear()
        self._drive_until(zones, lambda: self.states and self._age(self.states[-1]) < SECOND // 2)
        self._time_left.publish(Float64(data=TIME_LEFT_S))
        self.responses.clear()
        self._drive_until(
            zones,
            lambda: self.responses and self.decision in ("offer_control", "minimum_risk_stop"),
        )
        outcome = self.decision
        if outcome == "offer_control":
            self._mode = ControlMode.MANUAL
            self._drive_until(zones, lambda: self.responses[-1].ended and self.decision == "manual")
        ros.check_processes()
        return outcome

    @property
    def decision(self):
        return self.decisions[-1].data

    def _drive_until(self, zones, condition):
        def drive():
            for _ in range(RATE_HZ):  # a second at a time, so that the monitor's queue holds it
                if self._zone_stamp < self._now():
                    self._send(next(zones))

        self._ros.wait(lambda: condition() and self._now() - self._zone_stamp < SECOND // 5, drive)

    def _send(self, zone):
        stamp, manual = self._zone_stamp, self._mode == ControlMode.MANUAL
        grip = Grip.HANDS_ON if manual else Grip.HANDS_OFF
        vehicle = VehicleState(stamp=stamp, speed=25, control_mode=self._mode, grip=grip)
        self._vehicle.publish(MESSAGES.message(vehicle))
        self._zones.publish(MESSAGES.message(logged_zone(stamp, Zone(zone))))
        self._zone_stamp += SECOND // RATE_HZ

    def _now(self):
        return self._ros.node.get_clock().now().nanoseconds

    def _age(self, message):
        return self._now() - message.header.stamp.sec * SECOND - message.header.stamp.nanosec


@pytest.fixture
def car(ros):
    return Car(ros)


def test_an_attentive_driver_is_handed_control_and_a_sleeper_gets_the_alert_then_the_stop(car):
    assert car.take_over(repeat(Zone.FRONT)) == "offer_control"
    last = car.responses[-1]
    assert (last.progress, last.condition) == (Progress.IN_CONTROL, "attentive")
    assert last.time_budget == TIME_LEFT_S

    dozing = chain(repeat(Zone.FRONT, (PAST_S - 1) * RATE_HZ), repeat(Zone.EYES_CLOSED))
    assert car.take_over(dozing) == "minimum_risk_stop"
    assert car.states[-1].alert >= 2 and not car.responses[-1].ended


def test_requests_at_random_moments_of_ten_real_drives_end_in_a_handover(shared_data, car):
    rng = np.random.default_rng(0)
    for _, (_, drive) in zip(range(10), read_drives(shared_data / "dreyeve"), strict=False):
        start = rng.uniform(0, drive["t"].iloc[-1] - PAST_S - 2 * TIME_LEFT_S)
        moments = np.arange(start, drive["t"].iloc[-1], 1 / RATE_HZ)
        zones = drive["zone"].to_numpy()[np.searchsorted(drive["t"], moments)]
        assert car.take_over(zones) == "offer_control"
