import pytest

from gaze_dynamics.io.resources import shipped
from gaze_dynamics.nodes.doctor.transport import (
    check_discovery,
    check_shared_memory,
    check_socket_buffer,
)
from support.findings import assert_troubles

HD, UHD = 1280 * 720 * 3, 3840 * 2160 * 3
OURS = shipped("config/fastdds.xml").read_text()
FAST_DDS = "rmw_fastrtps_cpp"


def profile_findings(size, shared=True):
    findings = check_shared_memory(FAST_DDS, [size], shared)
    return [item for item in findings if "/dev/shm" not in item.text]


@pytest.mark.parametrize(
    ("reach", "expected"),
    [
        ("", []),
        ("LOCALHOST", ["warning *32nd*ROS_STATIC_PEERS still joins*"]),
        ("OFF", ["fault *"]),
    ],
)
def test_the_range_of_discovery(monkeypatch, reach, expected):
    monkeypatch.delenv("ROS_LOCALHOST_ONLY", raising=False)
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", reach)
    assert_troubles([check_discovery(FAST_DDS)], *expected)


def test_the_reach_of_another_middleware_is_not_claimed():
    assert check_discovery("rmw_zenoh_cpp").level.value == "skipped"


@pytest.mark.parametrize(("segment", "size"), [(1024, HD), (2 * UHD, UHD)])
def test_pictures_on_loopback_get_the_larger_segment(monkeypatch, tmp_path, segment, size):
    (tmp_path / "profile.xml").write_text(OURS.replace("16777216", str(segment)))
    monkeypatch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", str(tmp_path / "profile.xml"))
    assert_troubles(profile_findings(size, shared=False))


@pytest.mark.parametrize("shared", [False, True])
def test_our_profile_holds_720p_but_not_4k(shared):
    assert_troubles(profile_findings(HD, shared))
    assert_troubles(profile_findings(UHD, shared), f"warning *16.0 MiB*segment_size over {2 * UHD}")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (OURS, []),
        (None, ["fault *No such file*"]),
        (OURS[:-20], ["fault *line*"]),
        (OURS.replace(' is_default_profile="true"', ""), ["warning *: 0.5 MiB*"]),
        (OURS.replace(">SHM<", ">UDPv6<"), ["warning *: 0.0 MiB*"]),
    ],
    ids=["a copy", "missing", "cut short", "not the default", "no shared memory"],
)
def test_the_users_profile(monkeypatch, tmp_path, content, expected):
    if content:
        (tmp_path / "profile.xml").write_text(content)
    monkeypatch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", str(tmp_path / "profile.xml"))
    assert_troubles(profile_findings(HD), *expected)


def test_the_socket_buffer_matters_only_for_what_crosses_the_network():
    assert_troubles([check_socket_buffer(0)])
    assert_troubles([check_socket_buffer(2**32)], "warning *net.core.rmem_default*")
