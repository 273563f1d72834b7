"""Small videos, bags and logs as users have them, and a reader for the tables made from them."""

import csv
from fractions import Fraction

import av
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.io.bags.definitions import known_store

ROS2 = get_typestore(Stores.ROS2_JAZZY)
ROS1 = get_typestore(Stores.ROS1_NOETIC)


def shade(value, size=(48, 64)):
    return np.full((*size, 3), value, np.uint8)


def write_video(path, frames, times=None, *, codec="libx264", pixels="yuv420p", **options):
    """BGR or 16-bit grey `frames`, at `times` in seconds or else at 25 Hz."""
    matrix, pixel_aspect = options.pop("display_matrix", None), options.pop("pixel_aspect", None)
    container_format = options.pop("format", None)
    if path.suffix == ".mp4":
        options["movflags"] = "faststart"  # the index comes first, so a cut file still opens
    with av.open(str(path), "w", container_format, options=options) as container:
        stream = container.add_stream(codec, rate=25)
        encoder = stream.codec_context
        encoder.height, encoder.width = frames[0].shape[:2]
        encoder.pix_fmt = pixels
        unit = encoder.time_base = Fraction(1, 1000 if times else 25)
        if matrix:
            a, b, c, d = (value << 16 for value in matrix)
            stream.set_display_matrix((a, b, 0, c, d, 0, 0, 0, 1 << 30))
        if pixel_aspect:
            encoder.sample_aspect_ratio = pixel_aspect
        for index, frame in enumerate(frames):
            picture = av.VideoFrame.from_ndarray(frame, "bgr24" if frame.ndim == 3 else "gray16le")
            picture.pts, picture.time_base = round(times[index] * 1000) if times else index, unit
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
    return path


def write_lens(path, width, height, fx, fy=None):
    matrix = [fx, 0, (width - 1) / 2, 0, fy or fx, (height - 1) / 2, 0, 0, 1]
    path.write_text(f"image_width: {width}\nimage_height: {height}\ncamera_matrix: {matrix}\n")
    return path


def _header(t, store):
    sec, nanosec = divmod(nanoseconds(t), SECOND)
    stamp = store.types["builtin_interfaces/msg/Time"](sec, nanosec)
    return store.types["std_msgs/msg/Header"](*[0] * (store is ROS1), stamp, "optical")


def image(pixels, encoding="bgr8", t=0.0, *, padding=0, store=ROS2, **changes):
    rows = np.ascontiguousarray(pixels).reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=255)
    fields = {
        "header": _header(t, store),
        "height": pixels.shape[0],
        "width": pixels.shape[1],
        "encoding": encoding,
        "is_bigendian": int(pixels.dtype.byteorder == ">"),
        "step": rows.shape[1],
        "data": rows.ravel(),
    }
    return store.types["sensor_msgs/msg/Image"](**fields | changes)


def compressed(content, t=0.0, format="jpeg"):
    data = np.frombuffer(content, np.uint8)
    return ROS2.types["sensor_msgs/msg/CompressedImage"](_header(t, ROS2), format, data)


def camera_info(focal, t=0.0, *, roi=(0, 0, 0, 0), store=ROS2):
    k = np.array((focal, 0, 32, 0, focal, 24, 0, 0, 1), float)
    region = store.types["sensor_msgs/msg/RegionOfInterest"](*roi, False)
    matrices = np.zeros(5), k, np.zeros(9), np.zeros(12)
    return store.types["sensor_msgs/msg/CameraInfo"](
        _header(t, store), 48, 64, "plumb_bob", *matrices, 0, 0, region
    )


def write_bag(path, messages, storage="mcap"):
    """`messages` are (topic, arrival in seconds, message); bytes stand as a topic's raw data."""
    if storage == "ros1":
        writer = rosbag1.Writer(path)
    else:
        plugin = rosbag2.StoragePlugin[storage.upper()]
        writer = rosbag2.Writer(path, version=8, storage_plugin=plugin)
    connections = {}
    with writer:
        for topic, arrival, message in messages:
            if topic not in connections:
                kind = message.__msgtype__
                store = ROS1 if storage == "ros1" else known_store(kind)
                serialize = store.serialize_ros1 if store is ROS1 else store.serialize_cdr
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            raw = message if isinstance(message, bytes) else serialize(message, message.__msgtype__)
            writer.write(connections[topic], nanoseconds(arrival), raw)
    return path


def write_zone_log(path, glances, start=0.0):
    """`glances` are (zone, seconds), sampled at 20 Hz."""
    zones = [zone for zone, length in glances for _ in range(round(length * 20))]
    rows = (f"{start + index / 20:.2f},{zone}\n" for index, zone in enumerate(zones))
    path.write_text("t,zone\n" + "".join(rows))
    return path


def read_table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
