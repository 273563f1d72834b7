"""Message definitions: the standard ones, those inside a bag, and those that we ship."""

import re
from functools import cache, lru_cache
from typing import Any, cast

from rosbags.interfaces import Nodetype
from rosbags.interfaces.typing import Typesdict
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from gaze_dynamics.io.bags.storage import Channel
from gaze_dynamics.io.resources import shipped

_MAX_DEFINITION = 200_000  # characters
_MAX_ITEMS = 10_000  # in fixed arrays of strings or messages; rosbags generates code per item
_LISTS = Nodetype.ARRAY, Nodetype.SEQUENCE
_INCLUDE = re.compile(r"^#.*", re.MULTILINE)  # rosbag2 keeps them, and rosbags refuses them
_IDL_PART = re.compile(r"^=+\nIDL: .*\n", re.MULTILINE)
# Our messages grow only at their end. These are the first fields of each addition, latest first.
_ADDITIONS = {"gaze_dynamics/msg/Face": ("gaze_error",)}


def store_for(channel: Channel) -> Typestore:
    """Return the type store for a channel.

    Each foreign type gets its own store, so that a broken definition on one topic cannot affect
    another.
    """
    if channel.encoding not in ("cdr", "ros1"):
        raise ValueError(f"messages are encoded as {channel.encoding[:20]!r}, not as CDR")
    standard = _standard(channel.encoding)
    if channel.type in standard.fielddefs:
        return standard
    if channel.definition.strip():
        return _from_definition(channel.type, channel.definition)
    return known_store(channel.type)


def earlier_stores(channel: Channel) -> list[Typestore]:
    """Return our earlier releases' definitions of a type that the bag does not define."""
    added = () if channel.definition.strip() else _ADDITIONS.get(channel.type, ())
    return [_store_before(channel.type, field) for field in added]


def is_current(channel: Channel) -> bool:
    """Whether the bag defines this type of ours with the current release's fields."""
    kind = channel.type
    return bool(channel.definition.strip()) and (
        store_for(channel).fielddefs[kind][1] == known_store(kind).fielddefs[kind][1]
    )


def ros2_name(kind: str) -> str:
    return "tf2_msgs/msg/TFMessage" if kind == "tf/msg/tfMessage" else kind


@cache
def known_store(kind: str) -> Typestore:
    """Return a store of the standard types plus `kind`, from `msg` or `resource/interfaces`."""
    store = _shipped_types()
    if kind not in store.fielddefs:
        package, _, name = kind.split("/")
        folder = "msg" if package == "gaze_dynamics" else f"resource/interfaces/{package}/msg"
        text = shipped(f"{folder}/{name}.msg").read_text(encoding="utf-8")
        types = get_types_from_msg(re.sub("#.*", "", text), kind)  # comments slow the parser
        for _, field in cast(Any, types[kind][1]):
            node, detail = field[1][0] if field[0] in _LISTS else field
            if node == Nodetype.NAME:
                known_store(detail)
        store.register(types)
    return store


@cache
def _store_before(kind: str, added: str) -> Typestore:
    types = dict(known_store(kind).fielddefs)
    constants, fields = types[kind]
    types[kind] = constants, fields[: [name for name, _ in fields].index(added)]
    store = get_typestore(Stores.EMPTY)
    store.register(types)
    return store


@cache
def _shipped_types() -> Typestore:
    return get_typestore(Stores.ROS2_JAZZY)


@cache
def _standard(encoding: str) -> Typestore:
    return get_typestore(Stores.ROS1_NOETIC if encoding == "ros1" else Stores.ROS2_JAZZY)


@lru_cache(maxsize=64)
def _from_definition(kind: str, text: str) -> Typestore:
    if len(text) > _MAX_DEFINITION:
        raise ValueError(f"the definition of {kind} is over {_MAX_DEFINITION:,} characters long")
    types: Typesdict = {}
    for part in _IDL_PART.split(text)[1:]:
        types |= get_types_from_idl(_INCLUDE.sub("", part))
    types = types or get_types_from_msg(text, kind)
    if sum(_items(field) for _, fields in types.values() for _, field in fields) > _MAX_ITEMS:
        raise ValueError(f"the definition of {kind} has arrays of over {_MAX_ITEMS:,} items")
    store = get_typestore(Stores.EMPTY)
    store.register(types)
    return store


def _items(field: Any) -> int:
    if field[0] != Nodetype.ARRAY:
        return 0
    (node, detail), length = field[1]
    return int(length) if node == Nodetype.NAME or detail[0] == "string" else 0
