"""Real rclpy and real DDS, on loopback and in a domain of their own."""

import os

import pytest

from gaze_dynamics.core.cache_folder import cache_folder
from support.interfaces import add_missing_packages

os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"

pytest.importorskip("rclpy", reason="the nodes need the `ros` extra")
pytest.importorskip("gaze_dynamics.msg", reason="installed without the messages")
add_missing_packages()


@pytest.fixture(autouse=True)
def ros(tmp_path, monkeypatch):
    """Always first, so that this process keeps Fast DDS's stock settings: it reads them once."""
    from support.ros import open_probe

    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path / "ros_log"))
    with open_probe(tmp_path) as probe:
        yield probe
    # One test's sleeping driver must not be remembered in the next.
    folder = cache_folder()
    for memory in folder.glob(f"memory-{os.environ['ROS_DOMAIN_ID']}.*") if folder else ():
        memory.unlink()
