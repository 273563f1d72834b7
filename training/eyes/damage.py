"""What a cabin and its camera do to the view of an eye, drawn at random.

Each kind of damage also notes how much of the eye it leaves, from which the label follows.
"""

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.eyes.network import COLUMNS, ROWS

_SIZE = COLUMNS, ROWS
_Y, _X = np.mgrid[:ROWS, :COLUMNS].astype(np.float32) - np.float32([[[15.5]], [[19.5]]])
_EYE = np.exp(-((_X / 8) ** 4) - (_Y / 3) ** 4)
_EYE /= _EYE.sum()
_AROUND_EYE = np.s_[10:22, 9:31]


def ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0.0), 1.0)


class Damage:
    """One view as it is being damaged. `clutter` is a picture that shows no eye."""

    def __init__(self, view: Floats, clutter: Floats, rng: np.random.Generator) -> None:
        self._view, self._clutter, self._rng = view, clutter, rng
        self._left = np.ones_like(view)  # of each pixel's own contrast
        self._uncovered = np.ones_like(view)
        self._contrast = 1.3 * float((view - cv2.blur(view, (11, 11)))[_AROUND_EYE].std())
        self._level = float(view.mean()) + 1

    def apply(self, severity: float) -> tuple[Pixels, float]:
        """The damaged view, and from 0 to 1 how well the eye can still be seen in it.

        `severity` scales the chance of each kind of damage.
        """
        for chance, damage in (
            (0.10, self._tint),
            (0.18, self._reflection),
            (0.30, self._rim),
            (0.05, self._hand),
            (0.035, self._spoke),
            (0.07, self._dark_lens),
            (0.02, self._thing),
            (0.04, self._decoy),
            (0.45, self._side_light),
            (0.15, self._shadow),
            (0.20, self._glints),
            (0.10, self._lamps),
            (0.14, self._bright_shape),
            (0.06, self._glare),
            (0.07, self._dots),
            (0.50, self._blur),
        ):
            if self._rng.random() < severity * chance:
                damage()
        picture, clarity = self._photograph(severity)
        return picture, min(clarity, ramp(float((self._uncovered * _EYE).sum()), 0.3, 0.7))

    def _any(self, low: float, high: float) -> float:
        return low + (high - low) * self._rng.random()

    def _any_size(self, low: float, high: float) -> float:
        return low * (high / low) ** self._rng.random()

    def _field(self, grain: float) -> Floats:
        """Noise of about unit strength whose grains are this many pixels wide."""
        shape = int(ROWS / grain) + 2, int(COLUMNS / grain) + 2
        coarse = self._rng.standard_normal(shape, np.float32)
        return cv2.resize(coarse, _SIZE, interpolation=cv2.INTER_CUBIC)

    def _across(self, spread: float, angle: float | None = None) -> Floats:
        """The signed distance from a line that passes within `spread` of the eye."""
        angle = self._any(0, 2 * np.pi) if angle is None else angle
        return float(np.sin(angle)) * _X + float(np.cos(angle)) * _Y + self._any(-spread, spread)

    def _oval(self, x: float, y: float, wide: float, high: float, power: float = 2) -> Floats:
        """About the distance outside an oval, which a higher power makes squarer."""
        slant = self._any(-0.2, 0.2) * _X
        radius = (np.abs((_X - x) / wide) ** power + np.abs((_Y - y + slant) / high) ** power) ** (
            1 / power
        )
        return (radius - 1) * min(wide, high)

    def _cover(self, outside: Floats, colour: Floats | float, softness: float = 1) -> None:
        alpha = np.clip(0.5 - outside / softness, 0, 1)
        self._view = self._view + alpha * (colour - self._view)
        self._uncovered *= 1 - alpha

    def _scale(self, gain: Floats | float) -> None:
        self._view = self._view * gain
        self._left = self._left * gain

    def _rim(self) -> None:
        wide, high = self._any(15, 26), self._any(9, 17)
        slipped = self._rng.random() < 0.35  # or seen from above, with the rim across the eye
        y = high + self._any(-7, 3) if slipped else self._any(-high + 4, 6)
        edge = self._oval(self._any(-8, 8), y, wide, high, self._any(2.2, 5))
        thickness = self._any_size(0.3, 2.2) * (1 - self._any(0, 0.8) * (y < _Y))
        shade = self._any(0.05, 0.6) if self._rng.random() < 0.8 else self._any(1.1, 2)
        if self._rng.random() < 0.3:
            self._scale(1 - self._any(0, 0.4) * np.exp(-((np.roll(edge, 4, 0) / 2) ** 2)))
        self._cover(np.abs(edge) - thickness, self._level * shade)

    def _tint(self) -> None:
        lens = self._oval(
            self._any(-4, 4), self._any(0, 4), self._any(17, 26), self._any(11, 18), 3
        )
        self._scale(1 - self._any(0.1, 0.55) * np.clip(0.5 - lens, 0, 1))

    def _dark_lens(self) -> None:
        lens = self._oval(
            self._any(-4, 4), self._any(-1, 4), self._any(15, 28), self._any(7, 20), 3
        )
        mirrored = (self._clutter / (self._clutter.mean() + 1)) ** self._any(1, 2.5)
        if self._rng.random() < 0.65:  # the cabin: bright windows, and dark things before them
            for _ in range(self._rng.integers(2, 9)):
                wide, high = self._any_size(1, 16), self._any_size(1, 8)
                shape = self._oval(self._any(-18, 18), self._any(-12, 12), wide, high, 4)
                alpha = np.clip(0.5 - shape + 0.7 * self._field(4), 0, 1)
                mirrored += alpha * (self._any_size(0.15, 5) - mirrored)
        shine = self._any_size(0.03, 0.8)
        self._cover(lens, self._level * (shine * mirrored + self._any(0, 0.25)))
        if self._rng.random() < 0.5:
            self._cover(np.abs(lens) - self._any(0.4, 1.5), self._level * self._any_size(0.1, 2))

    def _reflection(self) -> None:
        shape = np.clip(self._any(0.5, 4) * self._field(self._any_size(4, 25)), 0, 1)
        strength = self._any_size(0.1, 1.5)
        self._view = self._view + strength * self._level * shape
        self._uncovered *= 1 - ramp(strength, 0.7, 2) * shape

    def _hand(self) -> None:
        across, finger = self._across(10), self._any(11, 20)
        phase = np.abs((across / finger) % 1 - 0.5) * finger
        gaps = 1 - self._any(0.2, 0.85) * np.exp(-((phase / self._any(0.6, 3)) ** 2))
        skin = self._level * self._any(0.6, 1.5) * (1 + 0.08 * self._field(8))
        self._cover(self._across(14) - 12, skin * gaps)

    def _spoke(self) -> None:
        level = self._any(-0.4, 0.4) if self._rng.random() < 0.6 else None
        across = self._across(7, level) + self._any(-0.006, 0.006) * _X**2
        shade = self._any_size(0.04, 0.7) * (1 + self._any(-0.04, 0.04) * across)
        self._cover(np.abs(across) - self._any(2.5, 14), self._level * shade, self._any(1, 4))

    def _thing(self) -> None:
        place = self._any(-6, 6), self._any(-4, 4), self._any(12, 30), self._any(6, 24)
        flat = self._rng.random() < 0.4
        self._cover(self._oval(*place), self._level * self._any(0, 1.6) if flat else self._clutter)

    def _decoy(self) -> None:
        """A cover with a dark spot or band where the eye would be, which is no sign of an eye."""
        surface = self._level * self._any_size(0.2, 2) * np.exp(self._any(0, 0.1) * self._field(16))
        for _ in range(self._rng.integers(1, 3)):
            spot = self._any(-4, 4), self._any(-3, 3), self._any_size(2.5, 20), self._any(1, 6)
            alpha = np.clip(0.5 - self._oval(*spot) / self._any(1, 5), 0, 1)
            surface *= 1 - self._any(0.3, 0.95) * alpha
        place = self._any(-3, 3), self._any(-2, 2), self._any(16, 35), self._any(11, 26)
        self._cover(self._oval(*place, self._any(2, 4)), surface, self._any(1, 3))

    def _side_light(self) -> None:
        self._scale(np.exp(self._any(0, 0.035) * self._across(0) + 0.12 * self._field(14)))

    def _shadow(self) -> None:
        across = self._across(12) / self._any_size(1, 10)
        if self._rng.random() < 0.4:
            across = np.sin(across * self._any(0.3, 1))
        self._scale(1 - self._any(0.2, 0.75) * np.clip(across + 0.5, 0, 1))

    def _glints(self) -> None:
        for _ in range(self._rng.integers(1, 4)):
            on_eye = self._rng.random() < 0.6
            x, y = (
                self._any(-1, 1) * (9 if on_eye else 18),
                self._any(-1, 1) * (3 if on_eye else 12),
            )
            size = self._any_size(0.5, 2.8)
            glint = self._oval(x, y, size * self._any(1, 2), size)
            self._cover(glint, self._level * self._any_size(1.5, 8), self._any(0.7, 2))

    def _lamps(self) -> None:
        """A row of equal reflections. On a line of lashes, two look like the white of an eye."""
        size, shine = self._any_size(0.7, 2.8), self._level * self._any_size(1.3, 8)
        count, spacing = self._rng.integers(1, 5), size * self._any(2.3, 6)
        x, y, slope = self._any(-6, 6), self._any(-2.5, 3), self._any(-0.25, 0.25)
        for offset in spacing * (np.arange(count) - (count - 1) / 2):
            self._cover(self._oval(x + offset, y + slope * offset, size, size), shine, 1.5)

    def _bright_shape(self) -> None:
        """A screen, a window or a streak that a lens reflects, with the eye showing through."""
        if self._rng.random() < 0.6:
            place = self._any(-9, 9), self._any(-5, 7), self._any(2, 12), self._any(1.5, 7)
            outside = self._oval(*place, self._any(2, 8))
        else:
            period = self._any(10, 40)
            across = np.abs((self._across(20) / period) % 1 - 0.5) * period
            outside = across - period * self._any(0.08, 0.3)
        alpha = self._any(0.15, 0.65) * np.clip(0.5 - outside / self._any(1, 3), 0, 1)
        self._view = self._view + alpha * (self._level * self._any(1.2, 3) - self._view)
        self._left = self._left * (1 - alpha)

    def _glare(self) -> None:
        size = self._any(3, 16)
        blob = self._oval(self._any(-10, 10), self._any(-6, 6), size * self._any(1, 2), size, 2.5)
        shine = self._level * self._any_size(1.4, 6)
        self._cover(blob + self._field(6), shine, self._any_size(1, 8))

    def _dots(self) -> None:
        spacing, size = self._any_size(3, 12), self._any(0.5, 1.3)
        seeds = (self._rng.random((ROWS, COLUMNS)) < spacing**-2).astype(np.float32)
        dots = np.minimum(cv2.GaussianBlur(seeds, (0, 0), size) * 6.3 * size**2, 1.3)
        strength = self._any_size(0.3, 3)
        lit = self._view if self._rng.random() < 0.5 else self._level
        self._view = self._view + strength * dots * lit
        self._uncovered *= 1 - np.minimum(strength * dots, 1)

    def _blur(self) -> None:
        kind = self._rng.random()
        if kind < 0.4:
            self._view = cv2.GaussianBlur(self._view, (0, 0), self._any(0.4, 1.6))
        elif kind < 0.85:
            zoom = self._any(0.3, 0.9)
            small = cv2.resize(self._view, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            self._view = cv2.resize(small, _SIZE)
        else:
            self._view = cv2.blur(self._view, (int(self._rng.choice((3, 5, 7))), 1))

    def _photograph(self, severity: float) -> tuple[Pixels, float]:
        """Expose, add noise and compress. Also how well the eye stands out from what that adds."""
        rng, view = self._rng, np.maximum(self._view, 0.1)
        level = float(np.median(view[::2, ::2]))
        exposure = self._any_size(4, 50) if rng.random() < 0.2 * severity else self._any(45, 170)
        if rng.random() < 0.04 * severity:
            exposure = self._any(170, 400)
        gamma = self._any_size(0.6, 1.6)
        haze = self._any(0, 0.75) if rng.random() < 0.25 * severity else 0.0
        view = exposure * (haze + (1 - haze) * (view / level) ** gamma)
        gain = exposure * (1 - haze) * gamma / level
        signal = self._contrast * gain * float((self._left * _EYE * (view < 255)).sum())

        noise = self._any_size(0.4, 12) if rng.random() < 0.6 * severity else self._any(0, 1)
        grain = self._any_size(1, 2.5)
        picture = np.clip(view + noise * self._field(grain) + 0.5, 0, 255).astype(np.uint8)
        loss = 0.0
        if rng.random() < 0.3 * severity:
            picture, loss = self._compress(picture)
        ratio = signal / (0.35 + 0.55 * grain * noise + 0.5 * loss)
        return picture, ramp(ratio, 0.6, 1.2)

    def _compress(self, picture: Pixels) -> tuple[Pixels, float]:
        zoom = self._any(0.6, 1.8)
        source = cv2.resize(picture, None, fx=zoom, fy=zoom)
        quality = int(self._any(20, 85))
        coded = cv2.imencode(".jpg", source, (cv2.IMWRITE_JPEG_QUALITY, quality))[1]
        decoded = cv2.imdecode(coded, cv2.IMREAD_GRAYSCALE)
        return cv2.resize(decoded, _SIZE), 100 / quality / zoom
