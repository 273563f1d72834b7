"""The services and the thresholds of running nodes, as `ros2 launch` and `run` start them."""

from math import nan

import pytest
from rcl_interfaces.srv import GetParameters, SetParametersAtomically
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from gaze_dynamics import msg
from gaze_dynamics.core.records import Action, Command, FrontStatus
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.nodes.main import start_node
from gaze_dynamics.nodes.playback.player import Player
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.nodes.stage.node import StageNode
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage, build_stages
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import COMMAND
from support.drivers import Drive
from support.stories import Story, gaze

MOUNTED = {"cameras": {"cabin": {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}}}


def spec_of(kind):
    return next(spec for spec in build_graph(Config()) if spec.kind == kind)


def trigger(ros, name):
    response = ros.call(Trigger, f"driver/{name}")
    ros.settle()
    return response.success, response.message


def tune(ros, **values):
    changes = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
    name = "driver_state/set_parameters_atomically"
    return ros.call(SetParametersAtomically, name, parameters=changes).result


def test_the_very_first_command_is_not_lost(ros):
    heard = []
    Input(ros.session.create_node("stage"), COMMAND, lambda _, it: heard.append(it)).subscribe()
    commands = ros.node.create_publisher(msg.Command, COMMAND.name, 10)
    commands.publish(msg.Command(action=int(Action.NEW_DRIVER)))
    ros.settle()
    assert [command.action for command in heard] == [Action.NEW_DRIVER]


def test_acknowledging_says_what_it_did(ros):
    story, node = Story(10, opening_s=12), ros.session.create_node("driver_state")
    StageNode(node, spec_of("driver_state"), story.monitor, Config(), ticking=False)
    sent = ros.listen(msg.Command, COMMAND.name)
    assert trigger(ros, "acknowledge") == (False, "there is no drowsiness warning to acknowledge")
    while not story.state.alert:
        story.repeat(1, ("eyes_closed", 0.9), ("front", 1.5))
    assert trigger(ros, "acknowledge") == (True, "the drowsiness warning is acknowledged")
    assert story.look("front", 0.2).state.alert == 0

    story.look("eyes_closed", 4)
    success, message = trigger(ros, "acknowledge")
    assert not success and "only when the driver watches the road" in message
    assert "the alert stays" in trigger(ros, "new_driver")[1]
    assert [command.action for command in sent] == [Action.ACKNOWLEDGE, Action.NEW_DRIVER]


@pytest.mark.parametrize("adapt", [True, False])
def test_front_is_learned_again_unless_it_is_fixed(ros, adapt):
    config, spec = Config(**MOUNTED, zone_classifier={"adapt": adapt}), spec_of("zone_classifier")
    drive = Drive(build_stage(spec, config))
    StageNode(ros.session.create_node("zones"), spec, drive.classifier, config, ticking=False)
    success, message = trigger(ros, "learn_front")
    assert (success, "adapt: false" in message) == (adapt, not adapt)
    assert drive.look(2).front == (FrontStatus.PROVISIONAL if adapt else FrontStatus.CONFIRMED)


def test_a_recording_that_plays_takes_commands_and_thresholds_and_keeps_its_history(ros):
    stages, heard = build_stages([spec_of("driver_state")], Config()), []
    Player(ros.session, stages, Config(), [GAZE_ZONE], lambda _, record: heard.append(record))
    story = Story(10, opening_s=0)
    (story.monitor,) = stages.values()
    story.look("front", 4).mark().look("center_stack", 1.5)
    assert tune(ros, long_glance_s=2).successful
    assert story.look("center_stack", 1).first("long_distraction") == pytest.approx(2, abs=0.11)

    assert story.look("front", 5).readiness.readiness.label == "ready"
    assert trigger(ros, "new_driver") == (True, "starting afresh with a new driver")
    assert story.look("front", 0.5).readiness.readiness.label != "ready"
    assert [record.action for record in heard if isinstance(record, Command)] == [Action.NEW_DRIVER]


def test_a_launched_node_refuses_a_bad_threshold_and_applies_a_good_one(ros):
    start_node(ros.session.create_node("driver_state", parameter_services=True), "driver_state")
    for bad in ({"sleep_s": -1.0}, {"sleep_s": nan}, {"sleep_s": "soon"}, {"drive_side": "right"}):
        result = tune(ros, valid_s=2.0, **bad)
        assert not result.successful and result.reason
    (kept,) = ros.call(GetParameters, "driver_state/get_parameters", names=["valid_s"]).values
    assert kept.double_value == Config().driver_state.valid_s

    assert tune(ros, microsleep_s=0.6).successful and tune(ros, sleep_s=0.8).successful
    states = ros.listen(msg.DriverState, "driver/state")
    zones = ros.publisher(msg.GazeZone, GAZE_ZONE.name, 100)
    for tenth in range(25):
        zone = gaze(nanoseconds(100 + tenth / 10), "front" if tenth < 10 else "eyes_closed")
        zones.publish(MESSAGES.message(zone))
    ros.wait(lambda: any("asleep" in state.reasons for state in states))
    first = next(state for state in states if "microsleep" in state.reasons)
    assert first.eyes_closed_time < 0.8
