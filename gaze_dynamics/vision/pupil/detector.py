"""Our own pupil detector: one network searches the picture, another measures a crop of it."""

from math import atan2, cos, exp, hypot, pi, sin, sqrt, tanh
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.face import EyeState
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.litert.network import ConvNet
from gaze_dynamics.vision.pupil import layers
from gaze_dynamics.vision.pupil.layers import MEASURE, NOISE_FLOOR, SEARCH
from gaze_dynamics.vision.pupil.parameters import PupilModel
from gaze_dynamics.vision.pupil.sighting import Ellipse, Sighting

_RAYS = 64
_TURNS = np.linspace(0, 2 * pi, _RAYS, endpoint=False)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS)])
# Small changes to a circle's radius, centre and shape move its outline by a sum of these.
_MODES = np.stack([np.ones(_RAYS), *_CIRCLE, np.cos(2 * _TURNS), np.sin(2 * _TURNS)], axis=1)
# Lengths from here on are in radii of the pupil.
_STEP = 0.05
_ALONG = 1 + _STEP * np.arange(-8, 9)
_POINTS = (_CIRCLE[:, :, None] * _ALONG).reshape(2, -1)
_EDGE_WIDTH = 0.22
_STRAY = 0.06  # an edge this far from the fit counts half
# The given ellipse weighs as much as this many rays, and decides what lids and glints hide.
_PRIOR = np.diag([0.5, 0.5, 0.5, 1.0, 1.0])
_FAINT = 8.0  # grey levels; an edge of this contrast counts half
_ROUNDS = 3

_SURE = 0.98  # from this confidence, a tracked pupil is accepted without a search
_FRAMES_PER_SEARCH = 10  # so that a track on something else cannot last
_CENTRED = 0.1  # of a crop's reach; a pupil further out is measured again
_MOST_READS = 4
_EYE_ODDS = 2.0  # of an eye over none, below which a picture is unknown
_SURE_EYE_ODDS = 20.0  # without a pupil, less than this may be any dark line
_DOUBTFUL_FRAMES = 5  # a blink may have this many frames in a row without a certain eye
# A low-confidence pupil that has lost this share of the usual darkness is a lid or its lashes.
_PALE = 0.5
_ADAPTATION = 0.03  # of that darkness, per frame
_GLARE_LEVEL, _GLARE_SHARE = 245, 0.1  # a crop with so much so bright is blinded
_REACH_RANGE = (0.03, 1.0)  # over the root of the picture's area


def fit_outline(grey: Pixels, pupil: Ellipse) -> Ellipse:
    """Refine a roughly right ellipse against the pupil's edge, which reduces jitter.

    The edge is sought along rays. Their weights are continuous, with no threshold, so that the
    result does not jump between frames.
    """
    c, s = cos(pupil.angle), sin(pupil.angle)
    axes = np.array([[c, -s], [s, c]]) * (pupil.major / 2, pupil.minor / 2)
    centre = np.array([pupil.x, pupil.y], float)
    x, y = (axes @ _POINTS + centre[:, None]).reshape(2, _RAYS, -1)
    profiles = np.empty((_RAYS, len(_ALONG)))
    _sample(grey, x, y, profiles)
    cv2.GaussianBlur(profiles, (3, 3), 0, profiles)
    edges, trust = _edges(profiles)
    weights = trust
    for _ in range(_ROUNDS):
        weighted = _MODES.T * weights
        change = cv2.solve(weighted @ _MODES + _PRIOR, weighted @ edges[:, None])[1][:, 0]
        weights = trust / (1 + ((edges - _MODES @ change) / _STRAY) ** 4)
    grow, along, across, stretch, shear = change
    centre += axes @ (along, across)
    axes = axes @ ((1 + grow + stretch, shear), (shear, 1 + grow - stretch))
    (xx, xy), (_, yy) = (axes @ axes.T).tolist()
    mean, spread = (xx + yy) / 2, hypot((xx - yy) / 2, xy)
    major, minor = 2 * (mean + spread) ** 0.5, 2 * abs(mean - spread) ** 0.5
    return Ellipse(
        float(centre[0]), float(centre[1]), major, minor, atan2(2 * xy, xx - yy) / 2 % pi
    )


def _edges(profiles: Floats) -> tuple[Floats, Floats]:
    """How far outside the ellipse each ray's edge lies, and how much it looks like the pupil's."""
    places = (_ALONG[1:] + _ALONG[:-1]) / 2 - 1
    rises = np.maximum(profiles[:, 1:] - profiles[:, :-1], 0) ** 2
    rises *= np.exp(-((places / _EDGE_WIDTH) ** 2) / 2)
    edges = rises @ places / (rises.sum(axis=1) + 1e-9)
    inside, outside = profiles[:, 1], profiles[:, -2]
    # The darker inner ends are the pupil; lids and glints are mostly brighter.
    dark = np.sort(inside)[_RAYS // 8 : _RAYS // 2].mean()
    contrast = max(np.sort(outside)[_RAYS // 4 : 3 * _RAYS // 4].mean() - dark, 1.0)
    odd = ((inside - dark) / (0.3 * contrast)) ** 2 + (((outside - dark) / contrast - 1) / 0.5) ** 2
    return edges, np.exp(-odd) * contrast**2 / (contrast**2 + _FAINT**2)


@compiled
def _sample(grey: Pixels, x: Floats, y: Floats, levels: Floats) -> None:
    """Bilinear, without the rounding of places and levels that cv2.remap does."""
    height, width = grey.shape
    for ray in range(x.shape[0]):
        for step in range(x.shape[1]):
            across = min(max(x[ray, step], 0.0), width - 1.001)
            down = min(max(y[ray, step], 0.0), height - 1.001)
            column, row = int(across), int(down)
            across, down = across - column, down - row
            upper = grey[row, column] * (1 - across) + grey[row, column + 1] * across
            lower = grey[row + 1, column] * (1 - across) + grey[row + 1, column + 1] * across
            levels[ray, step] = upper * (1 - down) + lower * down


class _Crop(NamedTuple):
    x: float
    y: float
    reach: float  # half its side


class _Reading(NamedTuple):
    confidence: float
    pupil: Ellipse
    crop: _Crop  # the best one for this pupil


class NetworkDetector:
    """Finds the pupil. The last frame guides the search, but nothing is smoothed or delayed."""

    def __init__(self, model: PupilModel, min_confidence: float) -> None:
        self._search = ConvNet(SEARCH, model.arrays, eight_bit=True)
        self._measure = ConvNet(MEASURE, model.arrays, eight_bit=True)
        self._min_confidence = min_confidence
        self.forget()
        fit_outline(np.zeros((2, 2), np.uint8), Ellipse(0, 0, 1, 1, 0))  # compiles

    def forget(self) -> None:
        self._last: _Crop | None = None  # around the last pupil, however long ago
        self._tracking = False
        self._unsearched = 0
        self._since_sure = _DOUBTFUL_FRAMES  # frames since there surely was an eye
        self._usual_darkness: float | None = None

    def find(self, grey: Pixels) -> Sighting:
        odds, reading = self._look_everywhere(grey)
        if odds <= _EYE_ODDS:
            return Sighting()
        if reading.confidence >= self._min_confidence:
            return _open(grey, reading)
        return _hidden(grey, reading.crop) if odds > _SURE_EYE_ODDS else Sighting()

    def follow(self, grey: Pixels) -> Sighting:
        reading = self._read(grey, self._last) if self._last and self._tracking else None
        self._tracking = False
        self._unsearched += 1
        self._since_sure += 1
        if not reading or reading.confidence < _SURE or self._unsearched >= _FRAMES_PER_SEARCH:
            self._unsearched = 0
            odds, searched = self._look_everywhere(grey)
            if odds <= _EYE_ODDS:
                return Sighting()
            if odds > _SURE_EYE_ODDS:
                self._since_sure = 0
            if not reading or searched.confidence > reading.confidence:
                reading = searched
        if reading.confidence >= self._min_confidence and self._looks_usual(grey, reading):
            self._last, self._tracking, self._since_sure = reading.crop, True, 0
            return _open(grey, reading)
        if self._since_sure > _DOUBTFUL_FRAMES:
            return Sighting()
        return _hidden(grey, self._last or reading.crop)

    def _looks_usual(self, grey: Pixels, reading: _Reading) -> bool:
        pupil = reading.pupil
        levels = np.sort(_around(grey, pupil.x, pupil.y, 0.3 * pupil.minor), axis=None)
        median = float(levels[len(levels) // 2])  # which a glint does not move
        darkness = 1 - median / cv2.mean(grey)[0]
        usual = darkness if self._usual_darkness is None else self._usual_darkness
        self._usual_darkness = usual + _ADAPTATION * (darkness - usual)
        return reading.confidence >= _SURE or darkness >= usual - _PALE * abs(usual)

    def _look_everywhere(self, grey: Pixels) -> tuple[float, _Reading]:
        """The odds that there is an eye, open or shut, and the likeliest pupil."""
        height, width = grey.shape
        double = cv2.resize(grey, (2 * SEARCH.rows,) * 2)
        square = cv2.resize(double, (SEARCH.rows,) * 2, interpolation=cv2.INTER_AREA)
        cells = self._search(_evened(square))[0]
        logits = cells[..., layers.STATE].mean(axis=(0, 1))
        eye = np.logaddexp(logits[EyeState.OPEN], logits[EyeState.CLOSED])
        row, column = divmod(int(cells[..., layers.SCORE].argmax()), len(cells))
        across, down = cells[row, column, layers.OFFSET].tolist()
        guess = _Crop(
            (column + 0.5 + across) * width / len(cells) - 0.5,
            (row + 0.5 + down) * height / len(cells) - 0.5,
            exp(cells[row, column, layers.REACH]) * sqrt(grey.size),
        )
        return exp(min(eye - logits[EyeState.UNKNOWN], 50)), self._read(grey, guess)

    def _read(self, grey: Pixels, crop: _Crop) -> _Reading:
        """Measure, re-centring the crop if needed: an off-centre pupil is measured less exactly."""
        for attempt in range(_MOST_READS):
            reading = self._read_once(grey, crop)
            moved = hypot(reading.crop.x - crop.x, reading.crop.y - crop.y)
            centred, sure = moved <= _CENTRED * crop.reach, reading.confidence >= _SURE
            if (centred and sure) or (attempt and not sure):
                break
            crop = reading.crop
        return reading

    def _read_once(self, grey: Pixels, crop: _Crop) -> _Reading:
        least, most = (limit * sqrt(grey.size) for limit in _REACH_RANGE)
        reach = min(max(crop.reach, least), most)
        step = reach / MEASURE.rows
        double = cv2.warpAffine(
            grey,
            np.array([[step, 0, crop.x - reach + step / 2], [0, step, crop.y - reach + step / 2]]),
            (2 * MEASURE.rows,) * 2,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        square = cv2.resize(double, (MEASURE.rows,) * 2, interpolation=cv2.INTER_AREA)
        row = self._measure(_evened(square))[0][0, 0].tolist()
        across, down = row[layers.CENTRE]
        x, y = crop.x + across * reach, crop.y + down * reach
        cosine, sine = row[layers.STRETCH]
        diameter, stretch = 2 * reach * exp(row[layers.RADIUS]), exp(hypot(cosine, sine) / 2)
        pupil = Ellipse(x, y, diameter * stretch, diameter / stretch, atan2(sine, cosine) / 2 % pi)
        inside = 0 <= x <= grey.shape[1] - 1 and 0 <= y <= grey.shape[0] - 1
        confidence = inside * (1 + tanh(row[layers.CONFIDENCE] / 2)) / 2
        return _Reading(confidence, pupil, _Crop(x, y, reach * exp(row[layers.ZOOM])))


def _open(grey: Pixels, reading: _Reading) -> Sighting:
    return Sighting(EyeState.OPEN, fit_outline(grey, reading.pupil), reading.confidence)


def _hidden(grey: Pixels, crop: _Crop) -> Sighting:
    """An eye without a visible pupil is closed, or unknown if there is glare."""
    glare = np.mean(_around(grey, *crop) >= _GLARE_LEVEL)
    return Sighting() if glare > _GLARE_SHARE else Sighting(EyeState.CLOSED)


def _around(grey: Pixels, x: float, y: float, reach: float) -> Pixels:
    height, width = grey.shape
    x, y = round(min(max(x, 0), width - 1)), round(min(max(y, 0), height - 1))
    half = round(reach)
    return grey[max(y - half, 0) : y + half + 1, max(x - half, 0) : x + half + 1]


def _evened(picture: NDArray[Any]) -> NDArray[Any]:
    """Grey levels as the networks take them, whatever the exposure and contrast."""
    mean, spread = (float(value.item()) for value in cv2.meanStdDev(picture))
    return np.asarray((picture - np.float32(mean)) / (spread + NOISE_FLOOR))
