"""DDS with its stock settings, on this machine only and in a domain of this process's own."""

import os


def keep_dds_on_loopback():
    os.environ.update(
        ROS_DOMAIN_ID=str(1 + os.getpid() % 100), ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST"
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
