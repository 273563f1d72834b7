"""The sensors' settings in live use, and which of them each node takes as ROS parameters."""

from gaze_dynamics.context.vehicle.parameters import LIVE_RATE_HZ
from gaze_dynamics.pipeline.config import Config

_READER = "topic", "camera_info", "time_offset_s"
CAMERA_PARAMETERS = {
    "camera": (
        *("source", "topic", "camera_info", "loop"),
        *("video_size", "frame_rate_hz", "input_format"),
    ),
    "face": (*_READER, "mirrored"),
    "lane": _READER,
    "pupil": ("topic", "time_offset_s"),
    "overlay": ("topic", "time_offset_s"),
}
# Every key of these blocks, as `BLOCK.KEY`.
SENSOR_BLOCKS = {
    "vehicle": ("can", "autoware"),
    "surroundings": ("lidar", "autoware"),
    "eye_events": ("eye_tracker",),
    "driver_state": ("eye_tracker",),
}


def for_live_use(config: Config) -> Config:
    rate = {"max_rate_hz": config.vehicle.max_rate_hz or LIVE_RATE_HZ}
    return config.changed(vehicle=config.vehicle.model_copy(update=rate))
