"""Our own pupil detector: one network searches the picture, another measures a crop of it."""

from math import atan2, exp, hypot, pi, sqrt, tanh
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.face import EyeState
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.convnet import ConvNet
from gaze_dynamics.vision.pupil import layers
from gaze_dynamics.vision.pupil.layers import MEASURE, NOISE_FLOOR, SEARCH
from gaze_dynamics.vision.pupil.outline import fit_outline
from gaze_dynamics.vision.pupil.parameters import PupilModel
from gaze_dynamics.vision.pupil.sighting import Ellipse, Sighting

_SURE = 0.98  # a confidence that needs no second opinion
_FRAMES_PER_SEARCH = 10  # so that a track on something else cannot last
_CENTRED = 0.1  # of a crop's reach; a pupil further out is measured again
_MOST_READS = 4
_EYE_ODDS = 2.0  # of an eye over none, below which a picture is unknown
_SURE_EYE_ODDS = 20.0  # without a pupil, less than this may be any dark line
_DOUBTFUL_FRAMES = 5  # which a blink may have in a row
_PALE = 0.5  # of the pupil's usual darkness; a doubtful one paler than this is a lid or its lashes
_ADAPTATION = 0.03  # of that darkness, per frame
_GLARE_LEVEL, _GLARE_SHARE = 245, 0.1  # a crop with so much so bright is blinded
_REACH_RANGE = (0.03, 1.0)  # over the root of the picture's area


class _Crop(NamedTuple):
    x: float
    y: float
    reach: float  # half its side


class _Reading(NamedTuple):
    confidence: float
    pupil: Ellipse
    crop: _Crop  # the best one for this pupil


class NetworkDetector:
    """The last frame only says where to look. Nothing is smoothed, so nothing lags."""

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
        """An off-centre pupil is measured less exactly, however sure the network is of it."""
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
    """What hides an eye's pupil is a lid, unless it is glare."""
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
