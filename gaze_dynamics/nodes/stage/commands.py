"""The services with which the driver or an operator sends a `Command` to the stages."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

from gaze_dynamics.core.records import Action, Command
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.nodes.topics.publishers import RecordPublisher
from gaze_dynamics.pipeline.declaration import Reply
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.topics import COMMAND


def service_name(action: Action) -> str:
    return f"driver/{action.label}"


def serve_commands(
    node: Node,
    stage: Stage,
    replies: Mapping[Action, Callable[[Any], Reply]],
    then: Callable[[Sequence[Fed]], None],
) -> None:
    """Offer a service for each action. An action that would do nothing is refused, and not sent.

    `then` gets each command too, for the stages that a runner feeds without DDS.
    """
    publisher = RecordPublisher(node, COMMAND)

    def answer(action: Action, _: Any, response: Any) -> Any:
        response.success, response.message = replies[action](stage)
        if response.success:
            command = Command(stamp=node.get_clock().now().nanoseconds, action=action)
            publisher.publish(command)
            then([(COMMAND, command)])
        return response

    for action in replies:
        node.create_service(Trigger, service_name(action), partial(answer, action))
