"""BlazeFace (Bazarevsky et al., 2019), and the views of an image that it searches."""

from collections.abc import Iterable
from math import atan2, ceil, log
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.crop import FACE_MARGIN, Crop, as_bgr, warp
from gaze_dynamics.vision.face.seat import Place
from gaze_dynamics.vision.litert.graph import ModelGraph, append_zero_channels
from gaze_dynamics.vision.litert.network import Network

_RESOLUTION = 128
_IMAGE, _BOXES, _LOGITS = 0, 175, 174  # tensors in the pinned file
_TILE_OVERLAP = 0.3
_SURE_SCORE = 0.7  # clutter scores up to about this


class Detection(NamedTuple):
    """A face that the detector found. `keypoints` has the shape (6, 2)."""

    place: Place
    score: float
    keypoints: Floats  # right eye, left eye, nose, mouth, right ear, left ear; pixels

    @property
    def sure(self) -> bool:
        return self.score >= _SURE_SCORE

    @property
    def nose_reach(self) -> float:
        """From the middle of the ears to the nose, in face sizes, positive to the person's left."""
        return float(self.keypoints[2, 0] - self.keypoints[4:, 0].mean()) / self.place.size

    def crop(self) -> Crop:
        """The square in which the landmark network expects this face."""
        dx, dy = (self.keypoints[1] - self.keypoints[0]).tolist()
        return Crop(self.place.x, self.place.y, FACE_MARGIN * self.place.size, atan2(dy, dx))


class FaceDetector:
    """Finds faces that are at least about a sixth of a view wide."""

    def __init__(self, model: bytes, min_score: float) -> None:
        graph = ModelGraph(model)
        append_zero_channels(graph)
        self._network = Network(graph, [_IMAGE], [_BOXES, _LOGITS])
        self._min_logit = log(min_score / (1 - min_score))
        self._anchors = np.vstack((anchor_grid(16, 2), anchor_grid(8, 6)))

    def detect(self, pixels: Pixels, views: Iterable[Crop]) -> list[Detection]:
        """Each face once, from the first view that shows it: later ones may cut through it."""
        faces: list[Detection] = []
        for detection in (found for view in views for found in self._detect_in(pixels, view)):
            if not any(detection.place.overlaps(face.place) for face in faces):
                faces.append(detection)
        return faces

    def _detect_in(self, pixels: Pixels, view: Crop) -> list[Detection]:
        network, to_image = self._network, view.to_image(_RESOLUTION)
        bgr = as_bgr(warp(pixels, to_image, (_RESOLUTION, _RESOLUTION), cv2.BORDER_CONSTANT))
        network.inputs[0]()[0] = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB) / np.float32(127.5) - 1
        network.run()
        hits = np.flatnonzero(network.outputs[1]() >= self._min_logit)
        scores = 1 / (1 + np.exp(-network.outputs[1]()[0, hits, 0]))
        rows = network.outputs[0]()[0, hits].reshape(-1, 8, 2)  # centre, size, six keypoints
        sizes = rows[:, 1].max(axis=1) * view.side / _RESOLUTION
        points = (rows + self._anchors[hits, None]) @ to_image[:, :2].T + to_image[:, 2]
        detections = []
        while scores.any():
            best = scores.argmax()
            near = np.abs(points[:, 0] - points[best, 0]).max(axis=1) <= 0.4 * abs(sizes[best])
            weights = scores * near / scores[near].sum()
            merged = np.einsum("n,nij->ij", weights, points)
            place = Place(merged.item(0), merged.item(1), float(weights @ sizes))
            detections.append(Detection(place, float(scores[best]), merged[2:]))
            scores[near] = 0
        return detections


def wide_views(width: int, height: int) -> list[Crop]:
    """The whole image, and squares of its height that show smaller faces."""
    whole = Crop(width / 2, height / 2, max(width, height))
    tiles = _tiles(width, height, _tile_side(width, height))
    return [whole, *tiles] if len(tiles) > 1 else [whole]


def close_views(width: int, height: int) -> list[Crop]:
    """Tiles for faces that are too small for the wide views."""
    side = _tile_side(width, height) / 2
    return _tiles(width, height, side) if side >= _RESOLUTION else []


def _tile_side(width: int, height: int) -> float:
    return max(min(width, height), max(width, height) / 3)  # bounds the count for thin images


def _tiles(width: int, height: int, side: float) -> list[Crop]:
    def centres(length: int) -> list[float]:
        if length <= side:
            return [length / 2]
        steps = ceil((length - side) / (side * (1 - _TILE_OVERLAP)))
        return [side / 2 + (length - side) * step / steps for step in range(steps + 1)]

    return [Crop(x, y, side) for y in centres(height) for x in centres(width)]


def anchor_grid(cells: int, per_cell: int) -> Floats:
    """The centres of a detector's anchors, in an input of 128 by 128 pixels."""
    centres = (np.arange(cells) + 0.5) * _RESOLUTION / cells
    return np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2).repeat(per_cell, axis=0)
