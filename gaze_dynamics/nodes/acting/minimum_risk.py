"""The `minimum_risk` node, which asks Autoware to stop the car for an unresponsive driver."""

import time
from importlib import import_module
from typing import Any

from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import DriverState, Record, TakeoverReadiness, VehicleState
from gaze_dynamics.nodes.runtime.executor import steady_timer
from gaze_dynamics.nodes.runtime.heartbeat import Health, Heartbeat
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE, TAKEOVER_READINESS
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.state.minimum_risk import Ask, MinimumRisk

SEND_SERVICE = "/api/fail_safe/mrm_request/send"
LIST_TOPIC = "/api/fail_safe/mrm_request/list"
_PACKAGE = "autoware_adapi_v1_msgs"
_POLL_S = 0.05
_RETRY_S = 1.0


def autoware_types() -> tuple[Any, Any]:
    """The service's type and the list's, or an `InputError` that says what to install."""
    try:
        service = import_module(f"{_PACKAGE}.srv").SendMrmRequest
        return service, import_module(f"{_PACKAGE}.msg").MrmRequestList
    except (ImportError, AttributeError):
        raise InputError(f"{SEND_SERVICE}: needs the ROS package {_PACKAGE} 1.9 or later") from None


class MinimumRiskNode:
    """Sends what `MinimumRisk` finds due, again and again until Autoware confirms it."""

    def __init__(self, node: Node) -> None:
        self._service, listing = autoware_types()
        self._clock = node.get_clock()
        self._logger = node.get_logger()
        # Autoware keeps one request for each sender, so the name must outlast a restart.
        self._sender = f"gaze_dynamics{node.get_fully_qualified_name()}"
        self._decision = MinimumRisk()
        self._client = node.create_client(self._service, SEND_SERVICE)
        self._call: Any = None
        self._asked: Ask | None = None
        self._asked_at = 0.0
        self._failure = ""
        topics = DRIVER_STATE, TAKEOVER_READINESS, VEHICLE_STATE
        self._inputs = [Input(node, topic, self._hear) for topic in topics]
        for item in self._inputs:
            item.subscribe()
        node.create_subscription(listing, LIST_TOPIC, self._on_list, latched(1))
        steady_timer(node, _POLL_S, self._poll)
        Heartbeat(node, self._health)

    def stop(self) -> None:
        """Leaves a request standing: that this node ends says nothing of the driver."""
        if self._decision.requested:
            self._logger.warning(f"the request of {self._sender} is not cancelled")

    def _now(self) -> int:
        return int(self._clock.now().nanoseconds)

    def _hear(self, _: Topic, record: Record) -> None:
        if isinstance(record, DriverState):
            self._decision.hear_state(record, self._now())
        elif isinstance(record, TakeoverReadiness):
            self._decision.hear_readiness(record, self._now())
        elif isinstance(record, VehicleState):
            self._decision.hear_vehicle(record, self._now())

    def _on_list(self, message: Any) -> None:
        listed = any(item.sender == self._sender for item in message.requests)
        self._decision.hear_list(self._now(), listed=listed)
        if self._call and self._asked is Ask.REQUEST and not listed:
            # The answer may be older than this list, and must not overrule it.
            self._client.remove_pending_request(self._call)
            self._call = None

    def _poll(self) -> None:
        if self._call and self._asked and self._call.done():
            self._take_answer(self._asked, self._call.result().status)
        if not self._client.service_is_ready():
            self._decision.lose_contact()
        elif (ask := self._decision.due(self._now())) is None:
            self._failure = ""
        elif ask is not self._asked or time.monotonic() - self._asked_at >= _RETRY_S:
            self._send(ask)

    def _take_answer(self, ask: Ask, status: Any) -> None:
        self._call = None
        if status.success:
            self._decision.confirm(ask, self._now())
            self._logger.warning(f"Autoware has taken the {ask.name.lower()} of {self._sender}")
        else:
            self._failure = f"Autoware refuses, with code {status.code}: {status.message}"

    def _send(self, ask: Ask) -> None:
        if self._call:
            self._client.remove_pending_request(self._call)
            self._failure = "Autoware does not answer"
        call = self._service.Request()
        item = call.request
        item.sender = self._sender
        item.strategy = item.DELEGATE if ask is Ask.REQUEST else item.CANCEL
        self._call = self._client.call_async(call)
        self._asked, self._asked_at = ask, time.monotonic()

    def _health(self) -> Health:
        decision, now = self._decision, self._now()
        faults = [self._failure] if self._failure else []
        if not self._client.service_is_ready():
            faults = [f"nothing serves {SEND_SERVICE}"]
        if not decision.knows_the_driver(now):
            faults.append("the driver's state is missing or expired")
        health = Health(not faults, faults)
        request = "confirmed" if decision.confirmed else "unconfirmed"
        if decision.requested:
            health.problems.insert(0, f"a minimum-risk maneuver is requested ({request})")
        for item in self._inputs:
            item.report(health)
        health.values["request"] = request if decision.requested else "none"
        health.values["sender"] = self._sender
        return health
