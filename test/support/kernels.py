"""Builds whole graphs, feeds them all that messages can bring, and prints each late compilation.

It needs a process of its own, in which nothing has used a kernel yet.
"""

import sys
from contextlib import suppress
from dataclasses import fields, replace
from itertools import count, product

import cv2
import numpy as np
from numba.core.dispatcher import Dispatcher

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import (
    Cloud,
    Frame,
    GazeSource,
    GazeUnit,
    Intrinsics,
    TakeoverRequest,
)
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.media.images import ENCODINGS, decode_image
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.messages.sensors import SENSOR_TYPES
from gaze_dynamics.io.models.downloads import demo_clip
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, load_stages
from gaze_dynamics.pipeline.offline import OfflineRunner
from gaze_dynamics.pipeline.sensors import EYE, ROAD
from gaze_dynamics.pipeline.stages.eye_events import gaze_topic
from gaze_dynamics.pipeline.topics import (
    TAKEOVER_REQUEST,
    image_topic,
    intrinsics_topic,
    sensor_topic,
)
from support.bags import LIDAR_HEIGHT, street
from support.eye_images import eye_image
from support.recordings import image
from support.task_signals import reading_gaze

_CABIN = {"cameras": {"cabin": {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}}}
_CONTEXT = {"road_camera": {}, "lidar": {}, "surroundings": {"mount_z_m": LIDAR_HEIGHT}}
CARS = (
    _CABIN | _CONTEXT | {"eye_camera": {}},
    _CABIN | {"eye_tracker": {}, "drive_side": "right"},
    _CABIN | {"eye_camera": {}, "pupil": {"method": "paper"}, "eye_events": {"method": "mixture"}},
    _CABIN | {"eye_tracker": {}, "eye_events": {"method": "mixture"}},
    _CABIN,
)


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


LAYOUTS = (
    lambda array: array,
    lambda array: array.astype(np.float32),  # from rclpy
    lambda array: read_only(array.astype(np.float32)),  # from a bag
    lambda array: np.repeat(array.astype(np.float64), 2, axis=-1)[..., ::2],
)


def signatures():
    modules = [m for name, m in sys.modules.items() if name.startswith("gaze_dynamics.")]
    kernels = {f for m in modules for f in vars(m).values() if isinstance(f, Dispatcher)}
    return {f"{k.__module__}.{k.__name__}{types}" for k in kernels for types in k.signatures}


def pictures(bgr):
    """`mono8` and `bgr8` are views of the message; the others are converted, and so come alike."""
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    for (pixels, encoding), padding in product(((bgr, "bgr8"), (grey, "mono8")), (0, 4)):
        message = image(pixels, encoding, padding=padding)
        yield decode_image(message)
        yield decode_image(replace(message, data=read_only(message.data)))
    yield decode_image(image(bgr[..., ::-1], "rgb8"))
    yield decode_image(image(grey.astype(">u2") * 4, "mono16"))
    yield from (bgr[:1, :1], grey[:, :1], grey[:1], 0 * bgr)
    for encoding in ENCODINGS:
        noise = np.random.default_rng(0).integers(0, 256, (3 * 48, 8 * 64), np.uint8)
        yield decode_image(image(noise, encoding, height=48, width=64))


def inputs(config):
    yield TAKEOVER_REQUEST, TakeoverRequest(stamp=SECOND, active=True)
    with VideoReader(demo_clip()) as clip:
        face = cv2.resize(next(iter(clip)).pixels, None, fx=2, fy=2)
    eye = cv2.cvtColor(eye_image(size=(192, 144)), cv2.COLOR_GRAY2BGR)
    stamps = count(SECOND, SECOND // 10)
    for name in config.videos:
        topic = image_topic(config, name)
        for pixels in pictures(eye if name in (EYE, ROAD) else face):
            yield topic, Frame(stamp=next(stamps), pixels=pixels)
        lens = {"fx": 400.0, "fy": 400.0, "cx": 176.0, "cy": 144.0, "width": 352, "height": 288}
        yield intrinsics_topic(topic), Intrinsics(stamp=next(stamps), **lens)
        yield topic, Frame(stamp=next(stamps), pixels=face)
    if config.lidar:
        topic = sensor_topic(config.lidar.topic, Cloud, config.lidar)
        for dtype, rows in product(("<f4", ">f4", "<f8", ">i2", "u1", "<u4"), (0, 1, 2)):
            x, y, z = read_only(street().astype(int if "f" not in dtype else float).astype(dtype)).T
            x, y, z = (v.reshape(rows, -1) if rows else v[:0] for v in (x, y, z))
            yield topic, Cloud(stamp=next(stamps), tf_stamp=0, x=x, y=y, z=z)
    if config.eye_tracker:
        for start, unit, source in (
            (100, GazeUnit.RADIAN, GazeSource.TRACKER),
            (200, GazeUnit.UNKNOWN, GazeSource.EYE_CAMERA),
        ):
            gaze = reading_gaze(15, start=start * SECOND, unit=unit, source=source)
            for part in np.array_split(np.arange(len(gaze.offsets)), 30):
                yield gaze_topic(config), gaze.pick(part)


def vary_arrays(stage):
    """Its records' arrays come in each layout in turn. A picture or a sweep it may refuse."""
    step, turns = stage.step, {}

    def varied_step(record):
        if type(record) not in SENSOR_TYPES:
            layout = LAYOUTS[next(turns.setdefault(type(record), count())) % len(LAYOUTS)]
            names = [field.name for field in fields(record) if "shape" in field.metadata]
            return step(replace(record, **{n: layout(getattr(record, n)) for n in names}))
        with suppress(InputError):
            return step(record)
        return ()

    stage.step = varied_step
    return stage


def main():
    answered = set()
    for car in CARS:
        config, before = Config.model_validate(car), signatures()
        builders = load_stages(build_graph(config), config)
        for signature in signatures() - before:
            print("compiled before the builder was called:", signature)
        stages = {spec: vary_arrays(build()) for spec, build in builders.items()}
        built = signatures()
        runner = OfflineRunner(stages, lambda topic, _: answered.add(topic))
        for topic, record in inputs(config):
            runner.push(topic, record)
        runner.finish()
        for signature in signatures() - built:
            print("compiled late:", signature)
        for topic in {topic for spec in stages for topic in spec.outputs} - answered:
            print("never reached:", topic.name)
    assert built


if __name__ == "__main__":
    main()
