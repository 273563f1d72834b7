"""A recording beside other processes."""

from math import inf

import pytest
from rosgraph_msgs.msg import Clock

from gaze_dynamics import msg
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import GazeZone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.nodes.playback.clock import Pace
from gaze_dynamics.nodes.playback.player import Player
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE

ZONES = [(GAZE_ZONE, GazeZone(stamp=n * SECOND // 10)) for n in range(10, 30)]


def new_player(ros, sink=lambda topic, record: None, **options):
    stages = build_stages(downstream(build_graph(Config()), [GAZE_ZONE]), Config())
    return Player(ros.session, stages, Config(), [GAZE_ZONE], sink, **options)


def test_a_running_monitor_is_found_before_anything_is_sent(ros):
    ros.node.create_publisher(msg.TakeoverReadiness, "driver/takeover_readiness", latched(1))
    with pytest.raises(InputError, match="takeover_readiness: another process publishes it too"):
        new_player(ros).keep_clear_of_others(pytest.fail)


def test_another_source_of_time_is_left_alone(ros):
    ros.node.create_publisher(Clock, "/clock", 1)
    times, zones = ros.listen(Clock, "/clock"), ros.listen(msg.GazeZone, GAZE_ZONE.name)
    player, warnings = new_player(ros), []
    player.keep_clear_of_others(warnings.append)
    assert player.play(ZONES, Pace(inf))
    ros.wait(lambda: len(zones) == len(ZONES))
    assert not times
    assert ["/clock" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("over_dds", [False, True])
def test_subscribers_get_every_output_however_the_nodes_hear_each_other(ros, over_dds):
    states, sunk = ros.listen(msg.DriverState, "driver/state"), []
    player = new_player(ros, lambda topic, _: sunk.append(topic.name), over_dds=over_dds)
    assert bool(ros.node.get_subscriptions_info_by_topic(GAZE_ZONE.name)) == over_dds
    player.play(ZONES, Pace(inf))
    assert sunk.count("driver/state") >= len(ZONES) - 1
    ros.wait(lambda: len(states) == sunk.count("driver/state"))
