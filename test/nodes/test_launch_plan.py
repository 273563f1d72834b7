import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.nodes.launch_plan import plan_launch
from gaze_dynamics.pipeline.config import load_config

TESTBED = str(shipped("config/testbed.yaml"))


def by_name(plan):
    return {process["name"]: (process["executable"], process["parameters"]) for process in plan}


def test_one_camera_with_a_source(face_clip):
    camera = {"source": str(face_clip), "topic": "ir/image", "loop": "true"}
    plan = by_name(plan_launch({"drive_side": "right"}, {"": camera}))
    common = {"drive_side": "right", "camera": "cabin", "topic": "ir/image"}
    assert plan["cabin_camera"] == ("camera", common | {"source": str(face_clip), "loop": True})
    assert plan["cabin_face"] == ("face", common)
    assert plan["windower"] == ("windower", {"drive_side": "right"})


def test_the_testbed_starts_a_camera_node_only_where_there_is_a_source():
    cameras = {"mirror": {"source": "/dev/video0"}, "a_pillar": {"topic": "/pillar/image"}}
    plan = by_name(plan_launch({"config": TESTBED}, cameras))
    assert list(plan)[:3] == ["mirror_camera", "mirror_face", "a_pillar_face"]
    assert plan["a_pillar_face"][1]["topic"] == "/pillar/image"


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
