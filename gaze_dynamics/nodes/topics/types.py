"""rclpy's message classes: ours, and those of packages that may be missing."""

from array import array
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from gaze_dynamics.core.records import Record
from gaze_dynamics.io.messages.convert import MessageMaker, message_name


@cache
def _message_class(name: str) -> Any:
    module, _, message = name.rpartition("/")
    return getattr(import_module(module.replace("/", ".")), message)


def installed_class(name: str) -> Any:
    """The class of a type such as `can_msgs/msg/Frame`, or None without its package."""
    return _message_class(name) if find_spec(package_of(name)) else None


def package_of(name: str) -> str:
    return name.partition("/")[0]


MESSAGES = MessageMaker(_message_class, lambda values: array("f", values.tobytes()))


def message_class(record: type[Record]) -> Any:
    return _message_class(message_name(record))
