"""The environment variables and profile files that configure DDS.

They take effect only while a ROS context is starting.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.resources import shipped

SHARE_VARIABLE = "GAZE_DYNAMICS_SHARE_PICTURES"
RANGE_VARIABLE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
LOCAL_PROFILE = "config/fastdds_local.xml"
# Fast DDS's default size of a shared-memory segment, in bytes.
STOCK_SEGMENT = 512 * 1024
BAD_PROFILE = OSError, ElementTree.ParseError, ValueError, LookupError

# Fast DDS 2 reads the first name of each pair, Fast DDS 3 the second.
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
PROFILE_FILES = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")

# Isolates the demo even from this computer, which may be the vehicle's. ROS_LOCALHOST_ONLY is
# cleared because it overrides the discovery range. Zenoh ignores the range, so an unusual domain is
# used too. Pictures are shared because the demo's faces are not the user's, and must pass between
# its nodes on any middleware.
THIS_PROCESS_ONLY = {
    RANGE_VARIABLE: "OFF",
    "ROS_LOCALHOST_ONLY": "",
    "ROS_DOMAIN_ID": "229",
    SHARE_VARIABLE: "1",
}


def shares_pictures() -> bool:
    """Whether the user lets pictures and faces go wherever the other topics do."""
    value = os.environ.get(SHARE_VARIABLE, "")
    if value not in ("", "0", "1"):
        raise InputError(f"{SHARE_VARIABLE}: must be 0 or 1, not {value!r}")
    return value == "1"


def is_fast_dds(middleware: str) -> bool:
    return "fastrtps" in middleware or "fastdds" in middleware


def discovery_range() -> str:
    if os.environ.get("ROS_LOCALHOST_ONLY") == "1":  # this overrides the range
        return "LOCALHOST"
    return os.environ.get(RANGE_VARIABLE) or "SUBNET"


def image_profile() -> dict[str, str]:
    """Variables that select our Fast DDS profile for images; empty if the user has their own."""
    variables = (*PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS")
    if any(map(os.environ.get, variables)) or any(Path(name).exists() for name in PROFILE_FILES):
        return {}
    return dict.fromkeys(PROFILE_VARIABLES, str(shipped("config/fastdds.xml")))


def picture_profile() -> dict[str, str]:
    """Like `image_profile`, but empty unless pictures are shared on the main participant."""
    return image_profile() if shares_pictures() else {}


def picture_segment() -> int:
    """The bytes of shared memory for pictures on loopback: our size, or the user's if larger."""
    ours, path = segment_size(shipped(LOCAL_PROFILE)), profile_file()
    try:
        return max(ours, segment_size(path)) if path else ours
    except BAD_PROFILE:  # Fast DDS and `doctor` report it
        return ours


def profile_file() -> Path | None:
    """The path of the user's profile, or else of ours. Jazzy reads only the older names."""
    variables = os.environ | image_profile()
    count = 1 if os.environ.get("ROS_DISTRO", "jazzy") == "jazzy" else None
    named = [variables[name] for name in PROFILE_VARIABLES[:count] if variables.get(name)]
    found = [name for name in PROFILE_FILES[:count] if Path(name).exists()]
    return next(map(Path, named + found), None)


def segment_size(profile: Path) -> int:
    """The size in bytes of the default participant's shared-memory segment; 0 if it has none."""
    root = ElementTree.parse(profile)
    participant = root.find(".//{*}participant[@is_default_profile='true']")
    if participant is None:
        return STOCK_SEGMENT
    used = {item.text for item in participant.iterfind(".//{*}transport_id")}
    sizes = [
        int(transport.findtext("{*}segment_size") or 0) or STOCK_SEGMENT
        for transport in root.iterfind(".//{*}transport_descriptor")
        if transport.findtext("{*}type") == "SHM" and transport.findtext("{*}transport_id") in used
    ]
    builtin = participant.findtext(".//{*}useBuiltinTransports") != "false"
    return max(sizes, default=STOCK_SEGMENT if builtin else 0)


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set these environment variables for the duration of the block."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
