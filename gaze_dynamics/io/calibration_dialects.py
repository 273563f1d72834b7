"""Kalibr's and OpenCV's camera calibration files, under the keys of the standard ROS file."""

import re
from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError

# OpenCV's sample programs and its interactive tool each name the keys in their own way.
_OPENCV_KEYS = {
    "camera_matrix": ("cameraMatrix", "Camera_Matrix", "K"),
    "distortion_coefficients": ("dist_coeffs", "distCoeffs", "Distortion_Coefficients", "D"),
    "image_width": ("image_Width",),
    "image_height": ("image_Height",),
}


def without_opencv_tags(text: str) -> str:
    """OpenCV opens with `%YAML:1.0`, which is no YAML, and tags its matrices."""
    return re.sub(r"\A%YAML[: ]1\.\d(?=\s)|!!opencv-matrix", "", text)


def in_ros_terms(content: dict[Any, Any], path: Path, topic: str | None) -> dict[Any, Any]:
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
