"""A camera's calibration, from the standard ROS file or from a `CameraInfo` message."""

from math import isfinite
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from gaze_dynamics.core.records import Intrinsics
from gaze_dynamics.io.messages import stamp_of
from gaze_dynamics.io.settings import read_settings


def _data_of(matrix: Any) -> Any:
    return matrix.get("data") if isinstance(matrix, dict) else matrix


_Matrix = Annotated[tuple[float, ...], BeforeValidator(_data_of)]


class CameraInfo(BaseModel):
    """What `camera_calibration` writes, under the names of the `CameraInfo` message."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    width: int = Field(alias="image_width", gt=0, lt=2**16)
    height: int = Field(alias="image_height", gt=0, lt=2**16)
    k: _Matrix = Field(alias="camera_matrix", min_length=9, max_length=9)
    distortion_model: str = "plumb_bob"
    d: _Matrix = Field((), alias="distortion_coefficients")
    r: _Matrix = Field((0.0,) * 9, alias="rectification_matrix", min_length=9, max_length=9)
    p: _Matrix = Field((0.0,) * 12, alias="projection_matrix", min_length=12, max_length=12)

    def intrinsics(self, stamp: int = 0, frame_id: str = "") -> Intrinsics | None:
        return _pinhole(self.k, self.width, self.height, stamp, frame_id)


def read_camera_info(path: Path) -> CameraInfo:
    return read_settings(CameraInfo, path)


def intrinsics_from(message: Any) -> Intrinsics | None:
    """The pinhole model in a ROS 2 or ROS 1 `CameraInfo`; None if the camera is uncalibrated."""
    k = [float(value) for value in (message.k if hasattr(message, "k") else message.K)]
    width, height, roi = message.width, message.height, message.roi
    # Binning needs no care: the model is scaled to each image's size where it is used.
    if roi.width and roi.height:
        width, height = roi.width, roi.height
        k[2] -= roi.x_offset
        k[5] -= roi.y_offset
    return _pinhole(k, width, height, stamp_of(message), message.header.frame_id)


def _pinhole(k: Any, width: int, height: int, stamp: int, frame_id: str) -> Intrinsics | None:
    fx, _, cx, _, fy, cy, *_ = k
    if not all(map(isfinite, k)) or min(fx, fy, width, height) <= 0:
        return None
    return Intrinsics(
        stamp=stamp, frame_id=frame_id, width=width, height=height, fx=fx, fy=fy, cx=cx, cy=cy
    )
