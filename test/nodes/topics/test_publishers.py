import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message

from gaze_dynamics.io.media.images import decode_image
from gaze_dynamics.io.messages.convert import record_from
from gaze_dynamics.nodes.topics.types import MESSAGES, message_class
from support.records import MESSAGE_RECORDS, assert_same, filled
from support.ros import image


@pytest.mark.parametrize("kind", MESSAGE_RECORDS)
@pytest.mark.parametrize("make", [filled, lambda kind: kind(stamp=0)], ids=["full", "empty"])
def test_a_record_survives_rclpy(kind, make):
    data = serialize_message(MESSAGES.message(make(kind)))
    assert_same(record_from(deserialize_message(data, message_class(kind)), kind), make(kind))


@pytest.mark.parametrize("shape", [(4, 8), (4, 8, 3)])
def test_an_image_is_packed_from_padded_rows(shape):
    pixels = np.arange(np.prod(shape), dtype=np.uint8).reshape(shape)[:, :5]
    np.testing.assert_array_equal(decode_image(image(pixels, 1)), pixels)
