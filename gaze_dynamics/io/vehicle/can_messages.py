"""ROS CAN messages to frames. They are duck-typed, so rclpy's and rosbags' both serve."""

from collections.abc import Callable
from typing import Any

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import CanFrame
from gaze_dynamics.io.messages.convert import stamp_of

_ID_BITS = 0x1FFFFFFF  # some drivers leave SocketCAN's flags above these


def classic_frame(message: Any) -> CanFrame | None:
    """Convert a classic CAN message. Return None for a remote request or an error frame."""
    if message.is_rtr or message.is_error:
        return None
    # On a classic bus, the length codes 9 to 15 also mean eight bytes.
    return _frame(message, 8 if 8 < message.dlc < 16 else message.dlc)


def fd_frame(message: Any) -> CanFrame | None:
    return None if message.is_error else _frame(message, message.len)


def _frame(message: Any, length: int) -> CanFrame:
    data = bytes(message.data)
    if length > len(data):
        raise InputError(f"CAN frame {message.id:X} claims {length} bytes and holds {len(data)}")
    return CanFrame(
        stamp=stamp_of(message),
        identifier=int(message.id) & _ID_BITS,
        extended=bool(message.is_extended),
        data=data[:length],
    )


DECODERS: dict[str, Callable[[Any], CanFrame | None]] = {
    "can_msgs/msg/Frame": classic_frame,
    "ros2_socketcan_msgs/msg/FdFrame": fd_frame,
}
