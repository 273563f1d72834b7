"""Finds 478 face landmarks in a crop, with MediaPipe's Attention Mesh (Grishchenko et al., 2020).

The model file contains custom operators that LiteRT lacks. So it is cut into two plain networks,
and `sample_region` and `assemble_landmarks` do the work of those operators.
"""

from math import atan2, dist, floor, hypot, nan

import cv2
import numpy as np
from flatbuffers import flexbuffers
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.crop import Crop, as_bgr, channels, is_mirrored, prefetch, warp
from gaze_dynamics.vision.litert.graph import (
    ModelGraph,
    append_zero_channels,
    round_first_layer,
    round_narrow_blocks,
    round_wide_layers,
    take_bgr_bytes,
    widen_slopes,
)
from gaze_dynamics.vision.litert.network import Network, has_fast_8_bit

_FEATURE_STRIDE = 4  # crop pixels per feature cell
_WINDOW = 16
_WINDOW_MARGIN = 1.5
_MESH_POINTS = 468
_LID_POINTS = 16  # a region's list starts with the outline of the eye

RIGHT_IRIS, LEFT_IRIS = 468, 473  # the person's right and left
RIGHT_OUTER_CORNER, LEFT_OUTER_CORNER = 33, 263
SELLION = 168
_INNER_LIPS, _MOUTH_CORNERS = (13, 14), (61, 291)

_RESOLUTION = 192
# Tensors in the pinned file; the regions are the right eye, the left eye and the lips.
_IMAGE, _FEATURES, _MESH, _PRESENCE = 0, 35, 186, 710
_MAPS, _WINDOWS, _OUTLINES, _IRISES = (197, 198, 196), (200, 201, 199), (687, 693, 684), (690, 696)


@compiled
def sample_region(
    features: Floats,
    mesh: Floats,
    region: NDArray[np.int64],
    axis: NDArray[np.int64],
    window: Floats,
    to_features: Floats,
) -> None:
    """Fill `window` with the features around a region's landmarks, and `to_features` with its map.

    The window is turned so that the line between the two landmarks of `axis` is level.
    """
    points = mesh.reshape(-1, 3)
    dx, dy = points[axis[1], 0] - points[axis[0], 0], points[axis[1], 1] - points[axis[0], 1]
    length = hypot(dx, dy)
    c, s = (dx / length, dy / length) if length > 0 else (1.0, 0.0)
    left = top = np.inf
    right = bottom = -np.inf
    for index in region:
        x, y = points[index, 0] / _FEATURE_STRIDE, points[index, 1] / _FEATURE_STRIDE
        left, right = min(left, c * x + s * y), max(right, c * x + s * y)
        top, bottom = min(top, c * y - s * x), max(bottom, c * y - s * x)
    width, height = _WINDOW_MARGIN * (right - left), _WINDOW_MARGIN * (bottom - top)
    left, top = (left + right - width) / 2, (top + bottom - height) / 2
    m = to_features
    m[0, 0], m[0, 1], m[0, 2] = c * width / _WINDOW, -s * height / _WINDOW, c * left - s * top
    m[1, 0], m[1, 1], m[1, 2] = s * width / _WINDOW, c * height / _WINDOW, s * left + c * top

    last = features.shape[1] - 1
    for row in range(_WINDOW):
        for column in range(_WINDOW):
            x = m[0, 0] * (column + 0.5) + m[0, 1] * (row + 0.5) + m[0, 2] - 0.5
            y = m[1, 0] * (column + 0.5) + m[1, 1] * (row + 0.5) + m[1, 2] - 0.5
            if not (0 <= x <= last and 0 <= y <= last):
                window[0, row, column] = 0
                continue
            x0, y0 = min(floor(x), last - 1), min(floor(y), last - 1)
            fx, fy = np.float32(x - x0), np.float32(y - y0)
            for channel in range(features.shape[3]):
                upper, lower = features[0, y0, x0, channel], features[0, y0 + 1, x0, channel]
                upper += fx * (features[0, y0, x0 + 1, channel] - upper)
                lower += fx * (features[0, y0 + 1, x0 + 1, channel] - lower)
                window[0, row, column, channel] = upper + fy * (lower - upper)


@compiled
def assemble_landmarks(
    mesh: Floats,
    eye_regions: NDArray[np.int64],
    lip_region: NDArray[np.int64],
    to_features: Floats,
    outlines: tuple[Floats, Floats, Floats],
    irises: tuple[Floats, Floats],
    to_image: Floats,
) -> Floats:
    """The mesh with eyes and lips refined and the irises appended, in the image's pixels.

    `to_features` and `outlines` are the right eye's, the left eye's and the lips'.
    """
    points = np.empty((_MESH_POINTS + 10, 3), np.float32)
    coarse = mesh.reshape(-1, 3)
    for index in range(_MESH_POINTS):
        for axis in range(3):
            points[index, axis] = coarse[index, axis]
    for eye in range(2):
        region, m = eye_regions[eye], to_features[eye]
        outline, iris = outlines[eye].reshape(-1, 2), irises[eye].reshape(-1, 2)
        depth = 0.0
        for k in range(len(region)):
            _place(points[region[k]], outline[k], m)
            if k < _LID_POINTS:
                depth += points[region[k], 2] / _LID_POINTS
        for k in range(5):
            _place(points[_MESH_POINTS + 5 * eye + k], iris[k], m)
            points[_MESH_POINTS + 5 * eye + k, 2] = depth
    lips = outlines[2].reshape(-1, 2)
    for k in range(len(lip_region)):
        _place(points[lip_region[k]], lips[k], to_features[2])
    scale = hypot(to_image[0, 0], to_image[1, 0])
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        points[index, 0] = to_image[0, 0] * x + to_image[0, 1] * y + to_image[0, 2]
        points[index, 1] = to_image[1, 0] * x + to_image[1, 1] * y + to_image[1, 2]
        points[index, 2] *= scale
    return points


@compiled
def _place(point: Floats, refined: Floats, m: Floats) -> None:
    for axis in range(2):
        point[axis] = (
            m[axis, 0] * refined[0] + m[axis, 1] * refined[1] + _FEATURE_STRIDE * m[axis, 2]
        )


class FaceMesh:
    """Landmarks are x, y and depth in the image's pixels; depth grows away from the camera."""

    def __init__(self, model: bytes) -> None:
        graph = ModelGraph(model)
        take_bgr_bytes(graph)
        widen_slopes(graph)
        append_zero_channels(graph)
        if has_fast_8_bit():
            round_first_layer(graph)
            round_narrow_blocks(graph)
            round_wide_layers(graph)
        self._trunk = Network(graph, [_IMAGE], [_FEATURES, _MESH, _PRESENCE])
        self._heads = Network(graph, _WINDOWS, _OUTLINES + _IRISES)
        maps = [flexbuffers.Loads(bytes(graph.producer(t).customOptions)) for t in _MAPS]
        self._regions = [np.array(region["subset_idxs"]) for region in maps]
        self._eye_regions = np.array(self._regions[:2])
        self._axes = np.array([(m["left_rotation_idx"], m["right_rotation_idx"]) for m in maps])
        self._to_features = np.empty((len(maps), 2, 3))

    def locate(self, pixels: Pixels, crop: Crop) -> tuple[Floats, float] | None:
        """The landmarks (478, 3) of the face in the crop, and its log odds; None if below 0."""
        trunk, to_image = self._trunk, crop.to_image(_RESOLUTION)
        if not is_mirrored(pixels):  # flipping reads the rows in order anyway
            prefetch(channels(pixels), crop.x, crop.y, crop.side * 0.55)
        size = (_RESOLUTION, _RESOLUTION)
        trunk.inputs[0]()[0] = as_bgr(warp(pixels, to_image, size, cv2.BORDER_REPLICATE))
        trunk.run()
        logit = trunk.outputs[2]().item()
        return (self._refine(to_image), logit) if logit >= 0 else None

    def warm_up(self) -> Floats:
        """Run every step once, so that nothing is left to compile; the landmarks mean nothing."""
        prefetch(channels(np.zeros((1, 1), np.uint8)), 0.0, 0.0, 0.0)
        self._trunk.inputs[0]()[0] = 0
        self._trunk.run()
        return self._refine(Crop(0.0, 0.0, _RESOLUTION).to_image(_RESOLUTION))

    def _refine(self, to_image: Floats) -> Floats:
        heads, maps, regions = self._heads, self._to_features, self._regions
        features, mesh = self._trunk.outputs[0](), self._trunk.outputs[1]()
        for k, window in enumerate(heads.inputs):
            sample_region(features, mesh, regions[k], self._axes[k], window(), maps[k])
        heads.run()
        right, left, lips, right_iris, left_iris = heads.outputs
        outlines, irises = (right(), left(), lips()), (right_iris(), left_iris())
        return assemble_landmarks(
            mesh, self._eye_regions, regions[2], maps, outlines, irises, to_image
        )


def mouth_opening(landmarks: Floats) -> float:
    """The inner lips' gap over the mouth's width. Only the width needs depth, for a turned head."""
    upper, lower = (landmarks[index, :2].tolist() for index in _INNER_LIPS)
    width = dist(*(landmarks[index].tolist() for index in _MOUTH_CORNERS))
    return dist(upper, lower) / width if width > 0 else nan


@compiled
def outline(landmarks: Floats) -> tuple[float, float, float, float, float]:
    """The landmarks' left, top, width and height, and the clockwise turn of the eyes' line."""
    left = right = landmarks[0, 0]
    top = bottom = landmarks[0, 1]
    for index in range(len(landmarks)):
        x, y = landmarks[index, 0], landmarks[index, 1]
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
    a, b = landmarks[RIGHT_OUTER_CORNER], landmarks[LEFT_OUTER_CORNER]
    return left, top, right - left, bottom - top, atan2(b[1] - a[1], b[0] - a[0])
