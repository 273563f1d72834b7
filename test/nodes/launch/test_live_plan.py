import sys

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from gaze_dynamics.pipeline.config import load_config
from support.interfaces import messages_of
from support.sensors import can_settings

TESTBED = str(shipped("config/testbed.yaml"))


def by_name(plan):
    return {process["name"]: (process["executable"], process["parameters"]) for process in plan}


def test_one_camera_with_a_source(face_clip):
    camera = {"source": str(face_clip), "topic": "ir/image", "loop": "true"}
    plan = by_name(plan_launch({"drive_side": "right"}, {"": camera}))
    common = {"drive_side": "right", "camera": "cabin", "topic": "ir/image"}
    assert plan["cabin_camera"] == ("camera", common | {"source": str(face_clip), "loop": True})
    assert plan["cabin_face"] == ("face", common)
    assert plan["cabin_body"] == ("body", common)
    assert plan["windower"] == ("windower", {"drive_side": "right"})


def test_the_testbed_starts_a_camera_node_only_where_there_is_a_source():
    cameras = {"mirror": {"source": "/dev/video0"}, "a_pillar": {"topic": "/pillar/image"}}
    plan = by_name(plan_launch({"config": TESTBED}, cameras))
    assert [name for name in plan if name.endswith("camera")] == ["mirror_camera"]
    assert plan["a_pillar_face"][1]["topic"] == "/pillar/image"


def test_each_sensor_of_the_testbed_gets_its_arguments(tmp_path):
    messages_of("can_msgs")
    cameras = {"road": {"source": "/dev/video4", "topic": "front/image"}, "eye": {"source": "6"}}
    sensors = {"can": can_settings(tmp_path) | {"topic": "bus"}, "lidar": {"topic": "roof/points"}}
    plan = by_name(plan_launch({"config": TESTBED}, cameras, sensors))
    assert plan["eye_camera"] == ("camera", {"config": TESTBED, "camera": "eye", "source": "6"})
    assert plan["road_camera"][1]["topic"] == plan["lane"][1]["topic"] == "front/image"
    assert plan["vehicle"][1]["can.topic"] == "bus"
    assert plan["surroundings"][1]["lidar.topic"] == "roof/points"
    assert plan["driver_state"][1] == {"config": TESTBED, "camera": "eye"}


def test_autoware_needs_no_argument():
    messages_of("autoware_vehicle_msgs"), messages_of("autoware_perception_msgs")
    plan = by_name(plan_launch({}, {"": {}, "road": {}}, {"autoware": {}}))
    assert plan["vehicle"][1]["autoware.status_namespace"] == "/vehicle/status"
    assert "surroundings" in plan and "lane" not in plan


def test_a_missing_package_is_refused(monkeypatch):
    for package in ("cv_bridge", "autoware_vehicle_msgs"):
        monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(InputError, match="overlay needs a standard ROS install, with cv_bridge"):
        plan_launch({}, {}, overlay="")
    with pytest.raises(InputError, match="needs the ROS package autoware_vehicle_msgs"):
        plan_launch({}, {}, {"autoware": {}})


def test_the_example_settings_confirm_no_front():
    assert not load_config(TESTBED).mounts


@pytest.mark.parametrize(
    ("settings", "cameras", "cause"),
    [
        ({"drive_side": "middle"}, {}, "drive_side"),
        ({}, {"": {"source": "gone.mp4"}}, "gone.mp4"),
        ({}, {"": {"source": "0", "camera_info": "gone.yaml"}}, "gone.yaml"),
        ({}, {"": {"topic": "no//topic"}}, "Invalid topic name"),
        ({"config": TESTBED}, {"roof": {"source": "0"}}, "has no camera roof"),
    ],
)
def test_what_would_make_a_node_respawn_for_ever_is_refused(settings, cameras, cause):
    with pytest.raises(InputError, match=cause):
        plan_launch(settings, cameras)


def test_nothing_acts_on_the_driver_or_the_car_unless_asked(monkeypatch):
    messages_of("autoware_adapi_v1_msgs")
    acting = ["sound", "minimum_risk"]
    assert by_name(plan_launch({}, {})).keys().isdisjoint(acting)
    plan = by_name(plan_launch({"drive_side": "right"}, {}, acting=acting))
    assert [plan[name] for name in acting] == [(name, {}) for name in acting]
    monkeypatch.setitem(sys.modules, "autoware_adapi_v1_msgs.srv", None)
    with pytest.raises(InputError, match=r"autoware_adapi_v1_msgs 1\.9 or later"):
        plan_launch({}, {}, acting=acting)
