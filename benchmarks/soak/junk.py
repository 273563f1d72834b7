"""Malformed messages of any ROS type, for the soak."""

import random
from array import array
from math import inf, nan
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.serialization import serialize_message
from rosidl_parser import definition

from gaze_dynamics.core.records import Action, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.nodes.topics.types import MESSAGES, installed_class

_FLOATS = nan, nan, inf, -inf, 1e30, -1e30, 0.0
_TEXTS = "", "mirror", "synthetic", "base_link", "bgr8", "x", "left", "\x1b[2J<b>=1", "ü" * 3000


class Junk:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._now = 0
        self._wild = False

    def make(self, kind: Any, now: int, sound: Any = None) -> bytes:
        """Every field spoilt, or one field of a `sound` message; at times damaged bytes too."""
        chance = self._random.random
        self._now, self._wild = now, chance() < 0.3
        message = self._spoil(sound, 1) if sound and chance() < 0.7 else self._spoil(kind())
        if hasattr(message, "header"):
            message.header.stamp = self._time()
        if getattr(message, "zone", None) == Zone.FRONT:  # that would be a lie, and no fault
            message.zone = int(Zone.LAP)
        if getattr(message, "action", None) == Action.LEARN_FRONT:  # that would be an order
            message.action = int(Action.UNKNOWN)
        data: bytes = serialize_message(message)
        place = self._random.randrange(4, min(len(data), 200))
        damaged = data[:place], data[:place] + b"\xff" + data[place + 1 :]
        return self._random.choice(damaged) if chance() < 0.2 else data

    def _spoil(self, message: Any, count: int | None = None) -> Any:
        fields = list(zip(message.get_fields_and_field_types(), message.SLOT_TYPES, strict=True))
        for name, slot in self._random.sample(fields, count or len(fields)):
            setattr(message, name, self._value(slot, getattr(message, name)))
        return message

    def _value(self, slot: Any, usual: Any = None) -> Any:
        choice = self._random.choice
        if isinstance(slot, definition.AbstractNestedType):
            length = getattr(slot, "size", None) or choice((0, 1, 1, 3, 3, 51))
            length = min(length, getattr(slot, "maximum_size", length))
            if isinstance(slot.value_type, definition.NamespacedType):
                length = min(length, 2)  # or nested lists multiply
            values = [self._value(slot.value_type) for _ in range(length)]
            if isinstance(usual, np.ndarray):
                return np.array(values, usual.dtype)
            return array(usual.typecode, values) if isinstance(usual, array) else values
        if isinstance(slot, definition.NamespacedType):
            kind = installed_class("/".join(slot.namespaced_name()))
            return self._time() if kind is Time else self._spoil(kind())
        if isinstance(slot, definition.AbstractGenericString):
            return choice(_TEXTS)
        if slot.typename in definition.FLOATING_POINT_TYPES:
            return choice(_FLOATS)
        if slot.typename == "boolean":
            return choice((False, True))
        # Small numbers pass for enumerations, so that the rest of the message reaches the stage.
        largest = int(np.iinfo(slot.typename).max)
        return choice((0, 1, 77, largest) if self._wild else (0, 1, 2))

    def _time(self) -> Time:
        now = self._now
        stamps = *[now] * 5, 0, 1, -5 * SECOND, now - SECOND // 2, (2**31 - 1) * SECOND
        return MESSAGES.time(self._random.choice(stamps))
