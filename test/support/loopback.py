"""DDS with its stock settings, on this machine only and in a domain of this process's own."""

import os


def keep_dds_on_loopback():
    worker = os.environ.get("PYTEST_XDIST_WORKER")  # gw0, gw1 and so on
    number = os.getppid() + 1 + int(worker.removeprefix("gw")) if worker else os.getpid()
    os.environ.update(
        ROS_DOMAIN_ID=str(1 + number % 100), ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST"
    )
    for name in (
        "ROS_STATIC_PEERS",
        "ROS_DISCOVERY_SERVER",
        "FASTRTPS_DEFAULT_PROFILES_FILE",
        "FASTDDS_DEFAULT_PROFILES_FILE",
        "FASTDDS_BUILTIN_TRANSPORTS",
        "GAZE_DYNAMICS_SHARE_PICTURES",
    ):
        os.environ.pop(name, None)
