"""What another computer gets. Each absence is asserted once the same watcher has heard the rest."""

import cv2
import pytest

from gaze_dynamics.io.resources import shipped
from gaze_dynamics.nodes.dds.settings import LOCAL_PROFILE, SHARE_VARIABLE
from support.recordings import image, shade, write_bag
from support.ros import PATIENCE_S
from support.two_hosts import FAR, NEAR, heard, two_hosts, wait_until_heard

LOCALHOST = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
RUN = """import sys
from gaze_dynamics.nodes.run.command import run
run(config=sys.argv[1], namespace="one")"""
REPLAY = """import pathlib, sys
from gaze_dynamics.nodes.playback.bag_player import BagPlayer
from gaze_dynamics.nodes.playback.clock import Pace
from gaze_dynamics.nodes.launch.replay_plan import open_bag
from gaze_dynamics.nodes.runtime.session import one_process, ros_session
from gaze_dynamics.pipeline.config import Config
with ros_session(one_process("bag"), {}) as session:
    with open_bag(pathlib.Path(sys.argv[1]), Config(), print) as bag:
        BagPlayer(session, session.create_node("replay"), bag, [], print).play(Pace(1))"""
DOCTOR = """from gaze_dynamics.nodes.doctor.exposure import check_exposure
from gaze_dynamics.pipeline.config import Config
print(next(check_exposure(Config(), 2)).level.value)"""
CROWD = """import rclpy, signal
nodes = []
for number in range(33):
    context = rclpy.Context()
    context.init([])
    nodes.append(rclpy.create_node(f"n{number}", context=context, start_parameter_services=False))
print("crowded", flush=True)
signal.pause()"""


@pytest.fixture
def hosts(tmp_path):
    with two_hosts(tmp_path) as pair:
        yield pair


@pytest.fixture
def still(portrait, tmp_path):
    cv2.imwrite(str(tmp_path / "still.bmp"), cv2.resize(portrait, None, fx=0.25, fy=0.25))
    return tmp_path / "still.bmp"


def node(host, kind, namespace, *arguments, **variables):
    code = f"from gaze_dynamics.nodes.main import main; exit(main({kind!r}))"
    return host.python(code, "--ros-args", "-r", f"__ns:=/{namespace}", *arguments, **variables)


def camera(host, namespace, still, *arguments, **variables):
    source = "-p", f"source:={still}", "-p", "loop:=true"
    return node(host, "camera", namespace, *source, *arguments, **variables)


def test_the_state_reaches_another_computer_and_pictures_only_when_asked(hosts, still, tmp_path):
    near, far = hosts
    (tmp_path / "car.yaml").write_text(f"cameras: {{cabin: {{source: {still}, loop: true}}}}")
    frames = [("/cam/image_raw", n / 2, image(shade(0), t=1 + n / 2)) for n in range(300)]
    senders = [
        near.python(RUN, tmp_path / "car.yaml"),
        near.python(REPLAY, write_bag(tmp_path / "bag", frames)),
        camera(near, "asked", still, **{SHARE_VARIABLE: 1}),
        camera(far, "far", still, **{SHARE_VARIABLE: 1}),
        node(near, "face", "far"),
    ]
    private = {"/one/cabin/image_raw", "/one/cabin/face", "/one/driver/face"}
    private |= {"/bag/cabin/image_raw", "/far/cabin/face"}  # the latter from the far camera
    names = "gaze_zone", "state", "takeover_readiness", "can_take_over"
    public = {"/diagnostics", "/asked/cabin/image_raw", *(f"/one/driver/{name}" for name in names)}
    tool = near.watch(*private, "/one/driver/state")
    planners = [far.watch(*private, *public, **more) for more in ({}, {"ROS_STATIC_PEERS": NEAR})]
    wait_until_heard(tool, {*private, "/one/driver/state"}, senders)
    for planner in planners:
        wait_until_heard(planner, public, senders)
    assert [heard(planner) & private for planner in planners] == [set(), set()]


def test_no_setting_of_dds_lets_a_static_peer_watch(hosts, still):
    near, far = hosts
    own_profile = {"FASTRTPS_DEFAULT_PROFILES_FILE": shipped("config/fastdds.xml")}
    like_a_driver = {SHARE_VARIABLE: 1, "FASTRTPS_DEFAULT_PROFILES_FILE": shipped(LOCAL_PROFILE)}
    senders = [
        camera(near, "range", still, "-r", "cabin/image_raw:=moved/image_raw", **LOCALHOST),
        camera(near, "profile", still, ROS_STATIC_PEERS=FAR, **own_profile),
        camera(near, "udp", still, FASTDDS_BUILTIN_TRANSPORTS="UDPv4"),
        camera(near, "driver", still, **like_a_driver),
    ]
    private = {"/range/moved/image_raw", "/profile/cabin/image_raw", "/udp/cabin/image_raw"}
    private |= {"/driver/cabin/image_raw"}
    public = {f"/{name}/cabin/camera_info" for name in ("range", "profile", "udp")}
    tools = [
        near.watch(*private, **more)
        for more in (LOCALHOST, {"FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"})
    ]
    peer = far.watch(*private, *public, ROS_STATIC_PEERS=NEAR, **LOCALHOST)
    for tool in tools:
        wait_until_heard(tool, private, senders)
    wait_until_heard(peer, public, senders)
    assert not heard(peer) & private


def test_discovery_works_past_32_participants(hosts, still):
    near, far = hosts
    crowd = near.python(CROWD)
    wait_until_heard(crowd, ["crowded"])
    senders = [crowd, camera(near, "late", still)]
    tool, planner = near.watch("/late/cabin/image_raw"), far.watch("/late/cabin/camera_info")
    wait_until_heard(tool, ["/late/cabin/image_raw"], senders)
    wait_until_heard(planner, ["/late/cabin/camera_info"], senders)


def test_doctor_finds_settings_that_cannot_reach_loopback(hosts):
    near, _ = hosts
    doctor = near.python(DOCTOR, ROS_DISCOVERY_SERVER=FAR)
    doctor.wait(PATIENCE_S)
    assert "fault" in heard(doctor), doctor.output()
