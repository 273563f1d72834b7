from array import array
from types import SimpleNamespace as Message

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rosbags.highlevel import AnyReader

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.messages.clouds import MAX_POINTS, decode_cloud
from support.scenes import header

TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 8: "f8"}
POINTS = np.arange(36).reshape(3, 3, 4)  # coordinate, row, column


def message(datatypes=(7, 7, 7), order="xyz", gap=0, padding=0, big=False, **changes):
    """POINTS, packed one number at a time."""
    dtypes = {n: np.dtype("<>"[big] + TYPES[t]) for n, t in zip("xyz", datatypes, strict=True)}
    fields, step = [Message(name="ring", offset=0, datatype=2, count=1)], gap
    for name in order:
        fields.append(Message(name=name, offset=step, datatype=datatypes["xyz".index(name)]))
        step += dtypes[name].itemsize + gap
    data = b""
    for row in range(3):
        for column in range(4):
            data += b"\xff" * gap
            for name in order:
                value = POINTS["xyz".index(name), row, column]
                data += np.array(value, dtypes[name]).tobytes() + b"\xff" * gap
        data += b"\xff" * padding
    layout = {"height": 3, "width": 4, "point_step": step, "row_step": 4 * step + padding}
    content = {"fields": fields, "is_bigendian": big, "data": array("B", data)}
    return Message(header=header(2.5, "lidar"), **(layout | content | changes))


@given(
    st.tuples(*[st.sampled_from(sorted(TYPES))] * 3),
    st.permutations("xyz"),
    st.integers(0, 5),
    st.integers(0, 7),
    st.booleans(),
)
def test_any_layout_is_read_without_a_copy(datatypes, order, gap, padding, big):
    sent = message(datatypes, order, gap, padding, big)
    cloud = decode_cloud(sent)
    assert np.array_equal((cloud.x, cloud.y, cloud.z), POINTS)
    assert np.shares_memory(cloud.x, np.frombuffer(sent.data, np.uint8))
    assert (cloud.stamp, cloud.tf_stamp, cloud.frame_id) == (2_500_000_000, 2_500_000_000, "lidar")


def test_one_row_needs_no_row_step():
    cloud = decode_cloud(message(height=1, width=12, row_step=0))
    assert cloud.y.ravel().tolist() == POINTS[1].ravel().tolist()


def test_an_empty_cloud_needs_no_fields():
    assert decode_cloud(message(width=0, fields=[], data=b"")).x.size == 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"order": "xy"}, "no field z"),
        ({"fields": [Message(name="x", offset=0, datatype=9)]}, "unknown datatype 9"),
        ({"point_step": 11}, "z does not fit"),
        ({"row_step": 47}, "row_step is 47"),
        ({"data": bytes(143)}, "143 bytes"),
        ({"height": 1, "width": MAX_POINTS + 1}, "the limit"),
    ],
)
def test_a_malformed_cloud_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        decode_cloud(message(**changes))


@given(*[st.integers(0, 60) | st.integers(0, 2**32 - 1)] * 4)
def test_any_sizes_give_points_or_a_refusal(height, width, point_step, row_step):
    sent = message(height=height, width=width, point_step=point_step, row_step=row_step)
    try:
        cloud = decode_cloud(sent)
    except InputError:
        return
    assert cloud.z.copy().size == height * width <= 12


@pytest.mark.parametrize(
    ("bag", "points"), [("pointcloud", 124_914), ("pointcloud_laserscan", 35_707)]
)
def test_real_clouds(shared_data, bag, points):
    with AnyReader([shared_data / "rosbags" / "ros1" / f"{bag}.bag"]) as reader:
        clouds = [c for c in reader.connections if c.msgtype.endswith("PointCloud2")]
        connection, _, raw = next(reader.messages(clouds))
        sent = reader.deserialize(raw, connection.msgtype)
    cloud = decode_cloud(sent)
    assert cloud.x.size == points
    assert np.array_equal(cloud.z[0], sent.data.view("<f4")[2::8])
