"""CPU time per 120,000-point sweep, from its serialised message, against cabin frames in turn."""

import argparse
import time
import warnings
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.typesys import Stores, get_typestore
from sensor_msgs.msg import PointCloud2, PointField

from benchmarks.scorers.surroundings import Sweep, read_sweeps
from benchmarks.speed.face import to_pose
from gaze_dynamics.core.records import SurroundingsReason
from gaze_dynamics.core.stamps import TICK
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.messages.clouds import decode_cloud
from gaze_dynamics.pipeline.config import Config

POINTS = 120_000
ROUNDS = 15
SWEEPS_A_ROUND = 20


def serialised(sweep: Sweep, point_step: int) -> bytes:
    points = np.zeros((len(sweep.points), point_step), np.uint8)
    points[:, :12] = np.ascontiguousarray(sweep.points).view(np.uint8)
    message = PointCloud2(height=1, width=len(points), point_step=point_step, row_step=points.size)
    message.header.frame_id = "lidar"
    message.fields = [
        PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, name in enumerate("xyz")
    ]
    message.data.frombytes(points.tobytes())
    return serialize_message(message)


def contender(sweep: Sweep, point_step: int, read: Callable[[bytes], Any]) -> Callable[[], float]:
    stage, raw, stamps = sweep.stage(), serialised(sweep, point_step), count(TICK, TICK)

    def seconds_per_sweep() -> float:
        start = time.process_time()
        for stamp in islice(stamps, SWEEPS_A_ROUND):
            cloud = decode_cloud(read(raw))
            cloud.stamp = stamp
            (seen,) = stage.step(cloud)
            if seen.reason is not SurroundingsReason.OBSERVED:
                raise SystemExit(seen.detail)
        return (time.process_time() - start) / SWEEPS_A_ROUND

    return seconds_per_sweep


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds lidar")
    parser.add_argument("clip", type=Path, help="a face video")
    arguments = parser.parse_args()
    sweep = min(read_sweeps(arguments.data / "lidar"), key=lambda s: abs(len(s.points) - POINTS))
    store = get_typestore(Stores.ROS2_JAZZY)
    readers = {
        "rosbags": lambda raw: store.deserialize_cdr(raw, "sensor_msgs/msg/PointCloud2"),
        "rclpy": lambda raw: deserialize_message(raw, PointCloud2),
    }
    contenders = {
        f"{name}, {point_step} bytes a point": contender(sweep, point_step, read)
        for name, read in readers.items()
        for point_step in (16, 32)
    }
    rounds = []
    with VideoReader(str(arguments.clip), warnings.warn) as reader:
        frames = iter(reader)
        warm_up = list(islice(frames, 10))
        cabin = to_pose(Config(), warm_up[0].pixels.shape[:2])
        cabin(warm_up)
        while len(rounds) < ROUNDS and (block := list(islice(frames, 30))):
            rounds.append([cabin(block)[0] / len(block), *(run() for run in contenders.values())])
    frame, *sweeps = np.median(rounds, axis=0)
    print(f"cabin frame, to pose: {1e3 * frame:.2f} ms; {sweep.name}, {len(sweep.points)} points:")
    for name, spent in zip(contenders, sweeps, strict=True):
        print(f"  {name:27} {1e3 * spent:.2f} ms = {spent / frame:.1f} cabin frames")


if __name__ == "__main__":
    main()
