"""Creates a loopback-only Fast DDS participant beside one that has the user's settings.

ROS creates every participant from Fast DDS's defaults. These are read from XML once per process,
and rclpy cannot change them, so this module calls the C++ class that holds them through ctypes.
"""

import ctypes
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.nodes.dds.settings import LOCAL_PROFILE

_PROFILE_NAME = "gaze_dynamics_local"

# Mangled names of public members of eprosima::fastdds::dds::DomainParticipantFactory.
_DDS = "8eprosima7fastdds3dds"
_FACTORY = f"{_DDS}24DomainParticipantFactory"
_QOS = "NS1_20DomainParticipantQosE"
_STRING = "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
_INSTANCE = f"_ZN{_FACTORY}12get_instanceEv"
_LOAD = f"_ZN{_FACTORY}24load_XML_profiles_stringEPKcm"
_GET_DEFAULT = f"_ZNK{_FACTORY}27get_default_participant_qosEv"
_SET_DEFAULT = f"_ZN{_FACTORY}27set_default_participant_qosERK{_QOS}"
_FROM_PROFILE = f"_ZNK{_FACTORY}32get_participant_qos_from_profileERK{_STRING}R{_QOS}"
_AS_IN_XML = f"_ZN{_DDS}23PARTICIPANT_QOS_DEFAULTE"


class _String(ctypes.Structure):
    """The layout of the `std::string` that `_STRING` names."""

    _fields_ = (("text", ctypes.c_char_p), ("size", ctypes.c_size_t), ("room", ctypes.c_char * 16))


@cache
def _library() -> ctypes.CDLL:
    """Load ROS's Fast DDS layer. Symbol lookups in it reach the same Fast DDS that ROS uses."""
    return ctypes.CDLL("librmw_fastrtps_shared_cpp.so")


def is_usable() -> bool:
    """Whether the installed Fast DDS exports every symbol that this module calls."""
    names = _INSTANCE, _LOAD, _GET_DEFAULT, _SET_DEFAULT, _FROM_PROFILE, _AS_IN_XML
    try:
        return all(hasattr(_library(), name) for name in names)
    except OSError:
        return False


@contextmanager
def loopback_by_default(segment_size: int) -> Iterator[None]:
    """Give our loopback profile to any participant that is created inside this block.

    Another participant must already have been created in this process.
    """
    name = _load(segment_size).encode()
    default = _pointer(_GET_DEFAULT, _pointer(_INSTANCE))
    try:
        _call(_FROM_PROFILE, ctypes.byref(_String(name, len(name))), default)
        yield
    finally:
        _call(_SET_DEFAULT, ctypes.byref(ctypes.c_char.in_dll(_library(), _AS_IN_XML)))


@cache
def _load(segment_size: int) -> str:
    """Load the loopback profile with this shared-memory size in bytes, and return its name.

    The profile is renamed, because Fast DDS rejects a duplicate name and the user may have loaded
    the same file.
    """
    name = f"{_PROFILE_NAME}_{segment_size}"
    text = shipped(LOCAL_PROFILE).read_text().replace(_PROFILE_NAME, name)
    text = text.replace(' is_default_profile="true"', "")
    xml = re.sub(r"(?<=<segment_size>)\d+", str(segment_size), text).encode()
    _call(_LOAD, xml, ctypes.c_size_t(len(xml)))
    return name


def _pointer(name: str, *arguments: Any) -> ctypes.c_void_p:
    function = _library()[name]
    function.restype = ctypes.c_void_p
    return ctypes.c_void_p(function(*arguments))


def _call(method: str, *arguments: Any) -> None:
    if _library()[method](_pointer(_INSTANCE), *arguments):
        raise InputError(f"{shipped(LOCAL_PROFILE)}: Fast DDS refuses this profile")
