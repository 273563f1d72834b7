"""MediaPipe's networks for palms and hands (Zhang et al., 2020), and for a person's silhouette."""

from functools import cache
from math import atan2, cos, sin
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.body.view import sample
from gaze_dynamics.vision.face.crop import Crop
from gaze_dynamics.vision.face.detector import anchor_grid
from gaze_dynamics.vision.litert.graph import (
    ModelGraph,
    append_zero_channels,
    round_wide_layers,
    widen_slopes,
)
from gaze_dynamics.vision.litert.network import Network, has_fast_8_bit

# Tensors in the pinned files.
_IMAGE = 0
_PALM_OUTPUTS = 234, 218, 237, 220  # logits on the fine and the coarse grid, then their boxes
_HAND_OUTPUTS = 167, 166  # joints and presence
_PERSON_FEATURES, _PERSON_FILTER, _PERSON_BIAS = 245, 253, 281

_PALM_RESOLUTION = 128  # it was trained at 192, but is all convolutions
_HAND_RESOLUTION = 224
_HAND_VIEW = 2.6  # palm sizes
WRIST, MIDDLE_KNUCKLE = 0, 9


# Rewriting a model takes most of a stage's start, so the cameras of one process share the result.
@cache
def _palm_model(model: bytes) -> bytes:
    graph = ModelGraph(model)
    graph.resize(_PALM_RESOLUTION, _PALM_RESOLUTION)
    widen_slopes(graph)
    append_zero_channels(graph)
    return _quickest(graph, _PALM_OUTPUTS)


@cache
def _hand_model(model: bytes) -> bytes:
    return _quickest(ModelGraph(model), _HAND_OUTPUTS)


@cache
def _person_model(model: bytes) -> tuple[bytes, Floats, float]:
    graph = ModelGraph(model)
    mean_filter = graph.constant(_PERSON_FILTER).mean(axis=(0, 1, 2))
    bias = graph.constant(_PERSON_BIAS).item()
    return graph.pack([_IMAGE], [_PERSON_FEATURES]), mean_filter, bias


def _quickest(graph: ModelGraph, outputs: tuple[int, ...]) -> bytes:
    if has_fast_8_bit():
        round_wide_layers(graph)
    return graph.pack([_IMAGE], outputs)


def _run(network: Network, pixels: Pixels, crop: Crop, tones: Floats) -> None:
    resolution = network.inputs[0]().shape[1]
    bgr = sample(pixels, crop, resolution, finer=2 if crop.side > 2 * resolution else 1)
    network.inputs[0]()[0] = cv2.LUT(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), tones)
    network.run()


def _in_image(points: Floats, crop: Crop, resolution: int) -> Floats:
    to_image = crop.to_image(resolution)
    return points @ to_image[:, :2].T + to_image[:, 2]


def _pointing(wrist: Floats, knuckle: Floats) -> float:
    """The clockwise turn of a crop in which the fingers point up."""
    across, down = (knuckle - wrist).tolist()
    return atan2(across, -down)


class Palm(NamedTuple):
    x: float
    y: float
    size: float
    angle: float
    logit: float

    def crop(self) -> Crop:
        """The square in which the hand network expects this hand."""
        x, y, size, angle, _ = self
        return Crop(x + size / 2 * sin(angle), y - size / 2 * cos(angle), _HAND_VIEW * size, angle)


class PalmDetector:
    def __init__(self, model: bytes) -> None:
        self._network = Network(_palm_model(model), [_IMAGE], _PALM_OUTPUTS)
        self._anchors = np.vstack((anchor_grid(16, 2), anchor_grid(8, 6)))

    def detect(self, pixels: Pixels, view: Crop, tones: Floats, least_logit: float) -> list[Palm]:
        """The palms in a view, the likeliest first."""
        _run(self._network, pixels, view, tones)
        outputs = self._network.outputs
        logits = np.concatenate([output().ravel() for output in outputs[:2]])
        hits = np.flatnonzero(logits >= least_logit)
        if not len(hits):
            return []
        # Each row is the centre, the size and seven keypoints.
        rows = np.concatenate([output().reshape(-1, 9, 2) for output in outputs[2:]])[hits]
        sizes = np.abs(rows[:, 1]).max(axis=1) * view.side / _PALM_RESOLUTION
        points = _in_image(rows + self._anchors[hits, None], view, _PALM_RESOLUTION)
        palms, odds = [], np.exp(logits[hits])
        while odds.any():
            best = odds.argmax()
            near = np.abs(points[:, 0] - points[best, 0]).max(axis=1) <= sizes[best] / 2
            share = odds * near / odds[near].sum()
            centre, _, wrist, _, knuckle, *_ = np.tensordot(share, points, 1)
            size, logit = float(share @ sizes), float(logits[hits[best]])
            palms.append(
                Palm(centre.item(0), centre.item(1), size, _pointing(wrist, knuckle), logit)
            )
            odds[near] = 0
        return palms


class HandPoints(NamedTuple):
    points: Floats  # 21 joints, in pixels
    probability: float  # that this is a hand

    def crop(self) -> Crop:
        """The square in which to look for this hand next."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        x, y = ((low + high) / 2).tolist()
        angle = _pointing(self.points[WRIST], self.points[MIDDLE_KNUCKLE])
        return Crop(x, y, 1.7 * float((high - low).max()), angle)


class HandNetwork:
    def __init__(self, model: bytes) -> None:
        self._network = Network(_hand_model(model), [_IMAGE], _HAND_OUTPUTS)

    def locate(self, pixels: Pixels, crop: Crop, tones: Floats) -> HandPoints:
        _run(self._network, pixels, crop, tones)
        points, presence = self._network.outputs
        joints = _in_image(points().reshape(-1, 3)[:, :2], crop, _HAND_RESOLUTION)
        return HandPoints(joints, presence().item())


class Silhouette:
    """Tells which parts of a view show a person.

    The file's last layer doubles the resolution, with an operator that LiteRT lacks. Its mean
    filter gives the same mask at half that resolution.
    """

    def __init__(self, model: bytes) -> None:
        packed, self._filter, self._bias = _person_model(model)
        self._network = Network(packed, [_IMAGE], [_PERSON_FEATURES])

    def mask(self, pixels: Pixels, view: Crop, tones: Floats, resolution: int) -> Floats:
        """The share of each cell that is a person."""
        _run(self._network, pixels, view, tones)
        person = self._network.outputs[0]()[0] @ self._filter + self._bias > 0
        size = resolution, resolution
        return np.asarray(cv2.resize(person.astype(np.float32), size, interpolation=cv2.INTER_AREA))
