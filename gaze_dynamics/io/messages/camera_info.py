"""Reads a camera's calibration from a ROS, Kalibr or OpenCV file, or a `CameraInfo` message."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Intrinsics
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.io.settings import MAX_BYTES, check_settings, read_yaml

# OpenCV's sample programs and its interactive tool each name the keys in their own way.
_OPENCV_KEYS = {
    "camera_matrix": ("cameraMatrix", "Camera_Matrix", "K"),
    "distortion_coefficients": ("dist_coeffs", "distCoeffs", "Distortion_Coefficients", "D"),
    "image_width": ("image_Width",),
    "image_height": ("image_Height",),
}

_COEFFICIENTS = {"plumb_bob": 5, "rational_polynomial": 8, "equidistant": 4}
_LONGER_MODELS = 8, 12, 14  # OpenCV's, whatever name a driver gives them
_SYNONYMS = {
    **dict.fromkeys(("", "radtan", "brown_conrady"), "plumb_bob"),
    **dict.fromkeys(("fisheye", "equi", "kannala_brandt", "kannala_brandt4", "kb4"), "equidistant"),
}


def without_opencv_tags(text: str) -> str:
    """Turn OpenCV's dialect into YAML by removing its `%YAML:1.0` line and its matrix tags."""
    return re.sub(r"\A%YAML[: ]1\.\d(?=\s)|!!opencv-matrix", "", text)


def in_ros_terms(content: dict[Any, Any], path: Path, topic: str | None) -> dict[Any, Any]:
    """Return a Kalibr or OpenCV file's content under the keys of the standard ROS file."""
    cameras = {
        name: camera
        for name, camera in content.items()
        if re.fullmatch(r"cam\d+", str(name)) and isinstance(camera, dict)
    }
    if cameras:
        return _from_kalibr(_kalibr_camera(cameras, path, topic), path)
    return _from_opencv(content, path)


def _kalibr_camera(cameras: dict[str, Any], path: Path, topic: str | None) -> Any:
    if len(cameras) == 1:
        return next(iter(cameras.values()))
    topics = [str(camera.get("rostopic")) for camera in cameras.values()]
    for camera, own in zip(cameras.values(), topics, strict=True):
        if topic and _raw_topic(topic) == _raw_topic(own):
            return camera
    raise InputError(
        f"{path}: holds {len(cameras)} cameras; "
        f"keep one, or set the camera's topic to one of {', '.join(topics)[:400]}"
    )


def _raw_topic(topic: str) -> str:
    return topic.lstrip("/").removesuffix("/compressed")


def _from_kalibr(camera: dict[Any, Any], path: Path) -> dict[str, Any]:
    if (model := camera.get("camera_model", "pinhole")) != "pinhole":
        raise InputError(
            f"{path}: camera_model {str(model)[:40]!r} cannot be used; "
            "calibrate as pinhole-equi or pinhole-radtan"
        )
    match camera:
        case {"intrinsics": [fx, fy, cx, cy], "resolution": [width, height]}:
            return {
                "image_width": width,
                "image_height": height,
                "camera_matrix": [fx, 0, cx, 0, fy, cy, 0, 0, 1],
                "distortion_model": camera.get("distortion_model", "radtan"),
                "distortion_coefficients": camera.get("distortion_coeffs", []),
            }
    raise InputError(f"{path}: a Kalibr camera needs four intrinsics and a resolution")


def _from_opencv(content: dict[Any, Any], path: Path) -> dict[Any, Any]:
    """A ROS file has no such keys, and passes unchanged."""
    named = {
        key: content[name]
        for key, names in _OPENCV_KEYS.items()
        for name in names
        if name in content
    }
    match content:
        case {"cameraResolution": [width, height]}:
            named |= {"image_width": width, "image_height": height}
    if "fisheye_model" in content:
        named["distortion_model"] = "equidistant" if content["fisheye_model"] else "plumb_bob"
    named |= content
    match named.get("distortion_coefficients"):
        case {"dt": _, "data": [_, _, _, _]} if "distortion_model" not in named:
            raise InputError(
                f"{path}: four distortion coefficients may be a fisheye's or a plain lens's; "
                "add `distortion_model: equidistant` or `distortion_model: plumb_bob`"
            )
    return named


def _data_of(matrix: Any) -> Any:
    return matrix.get("data") if isinstance(matrix, dict) else matrix


def _ros_name(model: str) -> str:
    name = model.strip().lower().replace(" ", "_").replace("-", "_")
    return _SYNONYMS.get(name, name)


_Matrix = Annotated[tuple[float, ...], BeforeValidator(_data_of)]


class CameraInfo(BaseModel):
    """What `camera_calibration` writes, under the names of the `CameraInfo` message."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    width: int = Field(alias="image_width", gt=0, lt=2**16)
    height: int = Field(alias="image_height", gt=0, lt=2**16)
    k: _Matrix = Field(alias="camera_matrix", min_length=9, max_length=9)
    distortion_model: Annotated[str, AfterValidator(_ros_name)] = "plumb_bob"
    d: _Matrix = Field((), alias="distortion_coefficients")
    r: _Matrix = Field((0.0,) * 9, alias="rectification_matrix", min_length=9, max_length=9)
    p: _Matrix = Field((0.0,) * 12, alias="projection_matrix", min_length=12, max_length=12)
    file: str = Field("", exclude=True)

    def intrinsics(self) -> Intrinsics | None:
        """Return the camera's model in pixels, or None if the camera is not calibrated."""
        lens, origin = _lens(self.distortion_model, self.d), {"stamp": 0, "file": self.file}
        return _model(self.k, self.p, lens, self.width, self.height, origin)


def read_camera_info(path: Path, topic: str | None = None) -> CameraInfo:
    """Read a ROS, Kalibr or OpenCV file. `topic` picks one of a Kalibr file's cameras."""
    content = read_yaml(path, MAX_BYTES, without_opencv_tags) or {}
    if isinstance(content, dict):
        content = in_ros_terms(content, path, topic) | {"file": str(path)}
    info = check_settings(CameraInfo, content, str(path))
    if name := _lens(info.distortion_model, info.d).get("unknown_lens"):
        raise InputError(f"{path}: distortion_model {name!r} is none of {', '.join(_COEFFICIENTS)}")
    return info


def intrinsics_from(message: Any) -> Intrinsics | None:
    """The model in a ROS 2 or ROS 1 `CameraInfo`; None if the camera is uncalibrated."""
    names = "kdp" if hasattr(message, "k") else "KDP"
    k, d, p = ([*map(float, getattr(message, name))] for name in names)
    width, height, roi = message.width, message.height, message.roi
    if roi.width and roi.height:
        width, height = roi.width, roi.height
        k[2], p[2] = k[2] - roi.x_offset, p[2] - roi.x_offset
        k[5], p[6] = k[5] - roi.y_offset, p[6] - roi.y_offset
    # The model is scaled to each image's size where it is used, so only uneven binning matters.
    across, down = message.binning_x or 1, message.binning_y or 1
    if across != down:
        width, height = width // across, height // down
        k[0], k[2], p[0], p[2] = (value / across for value in (k[0], k[2], p[0], p[2]))
        k[4], k[5], p[5], p[6] = (value / down for value in (k[4], k[5], p[5], p[6]))
    origin = {"stamp": stamp_of(message), "frame_id": message.header.frame_id}
    return _model(k, p, _lens(_ros_name(message.distortion_model), d), width, height, origin)


def model_on(image_topic: str, camera: Intrinsics) -> Intrinsics:
    """Return the raw or the rectified model, whichever the image topic's name implies."""
    return camera.rectified if camera.rectified and is_rectified(image_topic) else camera


def is_rectified(image_topic: str) -> bool:
    """Whether a topic's name says that its images are already free of lens distortion."""
    name = image_topic.removesuffix("/compressed").rpartition("/")[2]
    return name.startswith("image_rect")  # RealSense's `image_rect_raw` is rectified too


def _lens(model: str, d: Sequence[float]) -> dict[str, Any]:
    """The fields of `Intrinsics`. A fisheye bends rays even when its coefficients are all zero."""
    if not all(map(isfinite, d)):
        d = ()
    if model != "equidistant" and not any(d):
        return {}
    if model not in _COEFFICIENTS:
        return {"unknown_lens": model[:40]}
    count = len(d) if model != "equidistant" and len(d) in _LONGER_MODELS else _COEFFICIENTS[model]
    return {"distortion": (*d, *[0.0] * count)[:count]}


def _model(
    k: Sequence[float],
    p: Sequence[float],
    lens: Mapping[str, Any],
    width: int,
    height: int,
    origin: Mapping[str, Any],
) -> Intrinsics | None:
    def pinhole(fx: float, cx: float, fy: float, cy: float) -> Intrinsics | None:
        if not isfinite(fx + cx + fy + cy) or min(fx, fy, width, height) <= 0:
            return None
        return Intrinsics(width=width, height=height, fx=fx, fy=fy, cx=cx, cy=cy, **origin)

    raw, rectified = pinhole(k[0], k[2], k[4], k[5]), pinhole(p[0], p[2], p[5], p[6])
    return raw and replace(raw, rectified=rectified or raw, **lens)
