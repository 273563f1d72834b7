"""Only Fast DDS is installed, so another middleware is only a name here."""

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Face
from gaze_dynamics.nodes.dds import privacy
from gaze_dynamics.nodes.dds.settings import SHARE_VARIABLE
from gaze_dynamics.nodes.doctor.exposure import check_exposure
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from gaze_dynamics.nodes.topics.publishers import RecordPublisher
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from support.findings import assert_troubles
from support.ros import PATIENCE_S

OWN_CAMERA = Config(cameras={"cabin": {"source": "/dev/video0"}})


@pytest.fixture
def cyclone(monkeypatch):
    monkeypatch.setattr(privacy, "get_rmw_implementation_identifier", lambda: "rmw_cyclonedds_cpp")


def test_another_middleware_gets_the_state_and_no_face(ros, cyclone):
    with ros.other_participant() as node:
        RecordPublisher(node, DRIVER_FACE).publish(Face(stamp=1))
        RecordPublisher(node, DRIVER_STATE)
        assert not node.get_publishers_info_by_topic(DRIVER_FACE.name)
        assert node.get_publishers_info_by_topic(DRIVER_STATE.name)


def test_a_launch_on_another_middleware_is_refused_until_the_user_asks(cyclone, monkeypatch):
    with pytest.raises(InputError, match=f"not rmw_cyclonedds_cpp.*{SHARE_VARIABLE}=1"):
        plan_launch({}, {})
    monkeypatch.setenv(SHARE_VARIABLE, "1")
    privacy.require_private_topics()


def test_a_value_that_is_neither_yes_nor_no_is_refused(monkeypatch):
    monkeypatch.setenv(SHARE_VARIABLE, "false")
    with pytest.raises(InputError, match="must be 0 or 1"):
        privacy.require_private_topics()


def test_doctor_vouches_for_our_pictures_and_not_for_another_drivers():
    ours, theirs = check_exposure(Config(), PATIENCE_S)
    assert ours.level.value == "ok" and "stay on this computer" in ours.text
    assert theirs.level.value == "skipped" and "cabin come from another driver" in theirs.text


def test_doctor_says_when_pictures_are_shared(monkeypatch):
    monkeypatch.setenv(SHARE_VARIABLE, "1")
    assert_troubles(check_exposure(OWN_CAMERA, 0), "warning privacy: *can watch the cabin*")


def test_doctor_does_not_vouch_for_another_middleware(cyclone):
    assert_troubles(check_exposure(OWN_CAMERA, 0), "warning privacy: *not rmw_cyclonedds_cpp*")
