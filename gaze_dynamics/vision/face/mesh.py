"""478 landmarks from a crop, by MediaPipe's Attention Mesh cut into two plain networks."""

from math import atan2, dist, nan

import cv2
import numpy as np
from flatbuffers import flexbuffers

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision import rewrites
from gaze_dynamics.vision.attention_mesh import assemble_landmarks, sample_region
from gaze_dynamics.vision.face.crop import Crop, as_bgr, channels, is_mirrored, prefetch, warp
from gaze_dynamics.vision.litert.graph import ModelGraph
from gaze_dynamics.vision.litert.network import Network, has_fast_8_bit

RIGHT_IRIS, LEFT_IRIS = 468, 473  # the person's right and left
RIGHT_OUTER_CORNER, LEFT_OUTER_CORNER = 33, 263
SELLION = 168
_INNER_LIPS, _MOUTH_CORNERS = (13, 14), (61, 291)

_RESOLUTION = 192
# Tensors in the pinned file; the regions are the right eye, the left eye and the lips.
_IMAGE, _FEATURES, _MESH, _PRESENCE = 0, 35, 186, 710
_MAPS, _WINDOWS, _OUTLINES, _IRISES = (197, 198, 196), (200, 201, 199), (687, 693, 684), (690, 696)


class FaceMesh:
    """Landmarks are x, y and depth in the image's pixels; depth grows away from the camera."""

    def __init__(self, model: bytes) -> None:
        graph = ModelGraph(model)
        rewrites.take_bgr_bytes(graph)
        rewrites.widen_slopes(graph)
        rewrites.append_zero_channels(graph)
        if has_fast_8_bit():
            rewrites.round_first_layer(graph)
            rewrites.round_narrow_blocks(graph)
            rewrites.round_wide_layers(graph)
        self._trunk = Network(graph, [_IMAGE], [_FEATURES, _MESH, _PRESENCE])
        self._heads = Network(graph, _WINDOWS, _OUTLINES + _IRISES)
        maps = [flexbuffers.Loads(bytes(graph.producer(t).customOptions)) for t in _MAPS]
        self._regions = [np.array(region["subset_idxs"]) for region in maps]
        self._eye_regions = np.array(self._regions[:2])
        self._axes = np.array([(m["left_rotation_idx"], m["right_rotation_idx"]) for m in maps])
        self._to_features = np.empty((len(maps), 2, 3))

    def locate(self, pixels: Pixels, crop: Crop) -> tuple[Floats, float] | None:
        """The landmarks of the face that fills the crop and its log odds; None if they are low."""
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
