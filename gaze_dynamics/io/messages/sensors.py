"""The message types of other packages that we read, and the records they become."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from gaze_dynamics.core import records
from gaze_dynamics.io.media.images import decode_compressed, decode_image
from gaze_dynamics.io.messages import autoware_objects, clouds, transforms
from gaze_dynamics.io.messages.camera_info import intrinsics_from
from gaze_dynamics.io.messages.convert import message_name, record_from, stamp_of
from gaze_dynamics.io.vehicle import autoware_reports, can_messages

# Gives None for a message that holds nothing for us, and raises InputError for a malformed one.
Decoder = Callable[[Any], records.Record | None]


def _frame_decoder(decode: Callable[[Any], Any]) -> Callable[[Any], records.Frame]:
    return lambda message: records.Frame(
        stamp=stamp_of(message), frame_id=message.header.frame_id, pixels=decode(message)
    )


FRAME_DECODERS = {
    "sensor_msgs/msg/Image": _frame_decoder(decode_image),
    "sensor_msgs/msg/CompressedImage": _frame_decoder(decode_compressed),
}
SENSOR_TYPES: dict[type[records.Record], Mapping[str, Decoder]] = {
    records.Frame: FRAME_DECODERS,
    records.Intrinsics: {"sensor_msgs/msg/CameraInfo": intrinsics_from},
    records.CanFrame: can_messages.DECODERS,
    records.VehicleReport: autoware_reports.DECODERS,
    records.Cloud: clouds.DECODERS,
    records.Objects: autoware_objects.DECODERS,
    records.StaticTransforms: transforms.STATIC_DECODERS,
    records.Transforms: transforms.DECODERS,
}


def decoders_for(record: type[records.Record]) -> Mapping[str, Decoder]:
    """Return the decoders that give this record, by the name of their message type."""
    return SENSOR_TYPES.get(record) or {message_name(record): partial(record_from, record=record)}
