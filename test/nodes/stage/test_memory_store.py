import os
from itertools import count

import pytest

from gaze_dynamics import msg
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.nodes.stage.node import StageNode, node_id
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages.driver_state import memory_file
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE


@pytest.fixture
def path(ros):
    return memory_file(node_id(int(os.environ["ROS_DOMAIN_ID"]), f"/{ros.namespace}/driver_state"))


def test_a_killed_node_comes_back_knowing_that_the_driver_is_drowsy(ros, path):
    states = ros.listen(msg.DriverState, "driver/state")
    first = ros.start("driver_state")
    zones, stamps = ros.publisher(msg.GazeZone, "driver/gaze_zone"), count(100 * SECOND, TICK)

    def send(*looks):
        for zone in looks:
            message = msg.GazeZone(zone=int(zone), reason=1, basis=2, front=2)
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(next(stamps), SECOND)
            zones.publish(message)

    def is_drowsy():
        return bool(states) and states[-1].drowsiness == msg.DriverState.DROWSINESS_DROWSY

    def flutter():
        send(*[Zone.EYES_CLOSED] * 4, *[Zone.FRONT] * 4)

    ros.wait(lambda: is_drowsy() and path.exists() and b"closures" in path.read_bytes(), flutter)
    ros.kill(first)
    ros.settle()
    states.clear()
    ros.start("driver_state")
    ros.wait(lambda: states)
    ros.wait(is_drowsy, lambda: send(Zone.FRONT))


@pytest.mark.parametrize("content", [b"", b"\xff[", b'[100000000000, ["nonsense"], ["more"], -1]'])
def test_a_damaged_memory_is_passed_over_and_removed(ros, path, content):
    path.write_bytes(content)
    config = Config()
    spec = next(spec for spec in build_graph(config) if spec.kind == "driver_state")
    monitor = build_stage(spec, config)
    node = StageNode(ros.session.create_node("driver_state"), spec, monitor, config)
    node.inputs[GAZE_ZONE].receive(logged_zone(101 * SECOND, Zone.FRONT))
    node.save()
    assert monitor.memory() is None
    assert not path.exists()
