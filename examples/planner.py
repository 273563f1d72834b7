"""A planner that asks the driver to take over, and stops the car if that will not work in time.

Send it the seconds for which automation can go on, and watch `planner/decision`:

    ros2 topic pub --once planner/time_left std_msgs/msg/Float64 "data: 20"

Without the `ros2` tool, `--ros-args -p time_left:=20` does that once the driver's state is known.
"""

from contextlib import suppress

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time
from std_msgs.msg import Float64, String

from gaze_dynamics.msg import (
    DriverState,
    TakeoverReadiness,
    TakeoverRequest,
    TakeoverResponse,
    VehicleState,
)

UNRESPONSIVE_ALERT = 3
# While readiness is unknown there is no bound, so plan as for a distracted driver.
UNKNOWN_BOUND_S = 15.0
# A glance or a blink lengthens the bound for a moment. That alone must not stop the car.
PATIENCE_S = 2.0
STEPS = {
    getattr(TakeoverResponse, name): name.removeprefix("PROGRESS_").lower()
    for name in dir(TakeoverResponse)
    if name.startswith("PROGRESS_")
}


class Planner(Node):
    def __init__(self):
        super().__init__("planner")
        self.driver, self.state = TakeoverReadiness(), DriverState()  # unknown, and long expired
        self.progress = TakeoverResponse.PROGRESS_UNKNOWN
        self.was_expired = False
        self.manual = False
        self.deadline = None
        self.budget_s = 0.0
        self.last_in_time = 0.0
        self.decision = "drive"
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_subscription(
            TakeoverReadiness, "driver/takeover_readiness", self.on_driver, latched
        )
        self.create_subscription(DriverState, "driver/state", self.on_state, 1)
        self.create_subscription(TakeoverResponse, "driver/takeover_response", self.on_response, 10)
        self.create_subscription(VehicleState, "vehicle/state", self.on_vehicle, 1)
        self.create_subscription(Float64, "planner/time_left", self.on_time_left, 1)
        self.requests = self.create_publisher(TakeoverRequest, "planner/takeover_request", 10)
        self.decisions = self.create_publisher(String, "planner/decision", 10)
        any_number = ParameterDescriptor(dynamic_typing=True)  # 30 as well as 30.0
        self.first_time_left = float(self.declare_parameter("time_left", 0.0, any_number).value)
        # Not on messages, as a dead monitor sends none; and not on a clock that can be set back.
        self.timer = self.create_timer(
            0.05, self.plan, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )

    def on_driver(self, message):
        self.driver = message

    def on_state(self, message):
        self.state = message

    def on_response(self, message):
        if message.progress != self.progress:
            step = STEPS.get(message.progress, "unknown")
            self.get_logger().info(f"the driver, after {message.elapsed:.1f} s: {step}")
        self.progress = message.progress

    def on_vehicle(self, message):
        self.manual = message.control_mode == VehicleState.CONTROL_MODE_MANUAL

    def on_time_left(self, message):
        now_s = self.get_clock().now().nanoseconds / 1e9
        if self.deadline is None:
            # In a request, a budget of 0 would mean no limit.
            self.budget_s, self.last_in_time = max(message.data, 0.001), now_s
        self.manual = False  # automation is driving, whatever the vehicle last said
        self.deadline = now_s + message.data

    def plan(self):
        now = self.get_clock().now()
        expired = not is_valid(self.driver, now)
        just_expired, self.was_expired = expired and not self.was_expired, expired
        if just_expired:  # if it was this process that stalled, a newer message is waiting
            self.timer.reset()
            return
        known = not expired and self.driver.readiness != TakeoverReadiness.READINESS_UNKNOWN
        if self.first_time_left and known:
            self.on_time_left(Float64(data=self.first_time_left))
            self.first_time_left = 0.0
        before, self.decision = self.decision, self.decide(now, expired, known)
        if self.decision != before:
            self.get_logger().info(f"{self.decision} {' '.join(self.driver.reasons)}")
        self.decisions.publish(String(data=self.decision))
        # The request stands during a stop too, since the driver may still take over.
        request = TakeoverRequest(active=self.deadline is not None, time_budget=self.budget_s)
        request.header.stamp = now.to_msg()
        self.requests.publish(request)

    def decide(self, now, monitor_is_dead, known):
        if self.manual:
            self.deadline = None
            return "manual"
        if self.deadline is None:
            return "drive"
        now_s = now.nanoseconds / 1e9
        bound_s = self.driver.takeover_time_p95 if known else UNKNOWN_BOUND_S
        in_time = bound_s <= self.deadline - now_s
        if in_time:
            self.last_in_time = now_s
        too_late = now_s > min(self.last_in_time + PATIENCE_S, self.deadline)
        unresponsive = is_valid(self.state, now) and self.state.alert == UNRESPONSIVE_ALERT
        if monitor_is_dead or too_late or unresponsive or self.decision == "minimum_risk_stop":
            return "minimum_risk_stop"
        if in_time and self.driver.readiness == TakeoverReadiness.READINESS_READY:
            return "offer_control"
        return "request_takeover"  # a real one would also light up `self.driver.look_next`


def is_valid(message, now):
    # A message from far ahead was sent before the clock jumped back.
    early = Time.from_msg(message.header.stamp) > now + Duration(seconds=1)
    return not early and now <= Time.from_msg(message.valid_until)


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Planner())
