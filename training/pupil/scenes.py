"""Synthetic infrared eyes, painted in layers with nearly everything left to chance.

Lengths are in iris radii, x to the right and y down. Levels are relative to skin.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, lerp

from training.pupil.dice import Dice, bump, step, turned

SIDE = 256
REACH = 6.0  # from a scene's middle to its edge
WHITE = 2.0  # the level stored as 255


class Scenes(NamedTuple):
    pixels: Tensor  # uint8
    centre: Tensor  # of the pupil, seen or not
    radius: Tensor  # geometric mean of its half axes
    stretch: Tensor  # log(major / minor)
    angle: Tensor  # of the major axis
    visible: Tensor  # share of its area between the lids
    has_eye: Tensor


class Eye:
    """The geometry of a batch of eyes."""

    def __init__(self, dice: Dice) -> None:
        self.width = dice.between(1.8, 2.9)
        self.x = self.width * dice.either(0.5, dice.between(-0.4, 0.4), dice.between(-0.75, 0.75))
        self.radius = dice.either(0.6, dice.between(0.18, 0.42), dice.between(0.13, 0.72))
        self._sag = dice.between(-0.35, 1.2)
        self._skews = dice.between(-0.4, 0.4), dice.between(-0.4, 0.4)
        self._roundness = dice.between(0.7, 1.2)
        above_lower = dice.either(0.8, dice.between(0.45, 1.15), dice.between(-0.1, 1.5))
        self.y = self.lower(self.x) - above_lower
        grazing = self.radius * dice.between(-0.9, 1.3)
        clearance = dice.either(0.58, self.radius + dice.between(0.0, 0.9), grazing)
        slit = dice.either(0.65, 0.0, dice.between(0.0, 0.6) * (above_lower - self.radius))
        self.gap = dice.either(0.25, slit, above_lower + clearance).clamp(min=0)
        self._rise = (self.gap / self._arch(self.x, self._skews[1])).clamp(max=2.9)
        # The camera's slant adds to the eye's own turn.
        yaw = 0.95 * self.x / self.width + dice.normal(0.2)
        pitch = 0.4 * (0.85 - above_lower) + dice.normal(0.25)
        self.tilt = torch.hypot(yaw, pitch).clamp(max=1.15)
        self.heading = torch.atan2(pitch, yaw)
        self.stretch = -0.9 * self.tilt.cos().log() + dice.normal(0.05).abs()
        self.angle = self.heading + math.pi / 2 + dice.normal(0.12)
        self.radius = self.radius * (-self.stretch / 2).exp()

    def _arch(self, x: Tensor, skew: Tensor) -> Tensor:
        along = (x / self.width).clamp(-1, 1)
        return (1 - along**2) ** self._roundness * (1 + skew * along)

    def lower(self, x: Tensor) -> Tensor:
        along = (x / self.width).clamp(-1.3, 1.3)
        return self._sag * (1 - along**2) * (1 + self._skews[0] * along) + 0.2

    def upper(self, x: Tensor) -> Tensor:
        return self.lower(x) - self._rise * self._arch(x, self._skews[1])

    def from_pupil(self, x: Tensor, y: Tensor) -> Tensor:
        """Distance from the pupil's centre, such that its outline is at `radius`."""
        along, across = turned(x - self.x, y - self.y, self.angle)
        return torch.hypot(along * (-self.stretch / 2).exp(), across * (self.stretch / 2).exp())

    def visible(self) -> Tensor:
        steps = torch.linspace(-1.5, 1.5, 31)
        x, y = self.x + self.radius * steps, self.y + self.radius * steps[:, None]
        disc = self.from_pupil(x, y) < self.radius
        return (disc & (y > self.upper(x)) & (y < self.lower(x))).sum((1, 2)) / disc.sum((1, 2))


def paint_scenes(dice: Dice, faces: bool) -> Scenes:
    """Parts of faces, a few of them without an eye; or else anything but a face."""
    x = ((torch.arange(SIDE) + 0.5) * 2 / SIDE - 1)[None, None] * REACH
    y = x.transpose(1, 2)
    eye = Eye(dice)
    has_eye = dice.chance(0.96 * faces)
    picture = _face(dice, eye, has_eye, x, y) if faces else _clutter(dice, x, y)
    return Scenes(
        (picture * (255 / WHITE)).round().clamp(0, 255).to(torch.uint8),
        torch.cat([eye.x, eye.y], 1)[..., 0],
        eye.radius.flatten(),
        eye.stretch.flatten(),
        eye.angle.flatten(),
        eye.visible() * has_eye.flatten(),
        has_eye.flatten(),
    )


def _face(dice: Dice, eye: Eye, has_eye: Tensor, x: Tensor, y: Tensor) -> Tensor:
    skin = _skin(dice, x, y)
    upper = eye.upper(x) + dice.between(0, 0.025) * dice.texture(3 * x, 0 * x)
    lower = eye.lower(x)
    softness = dice.scale(0.012, 0.05)
    opening = step(y - upper, softness) * step(lower - y, softness)
    opening = opening * ((lower - eye.upper(x)) * 12).clamp(0, 1)
    picture = lerp(skin * _folds(dice, eye, x, y), _ball(dice, eye, x, y, upper), opening)
    picture = _lashes(dice, eye, x, y, picture, upper)
    picture = picture + _sparkles(dice, eye, x, y)
    picture = torch.where(has_eye, picture, skin) * _brow(dice, eye, x, y)
    return _glasses(dice, eye, x, y, picture)


def _skin(dice: Dice, x: Tensor, y: Tensor) -> Tensor:
    shade = dice.between(0.02, 0.16) * dice.texture(x / 3, y / 3)
    shade = shade + dice.between(0, 0.04) * dice.texture(x, 1.5 * y)
    shade = shade + dice.scale(0.003, 0.035) * dice.texture(7 * x, 9 * y)
    for _ in range(2):  # moles, and the shadows beside the nose
        spot = torch.hypot(x - dice.between(-5, 5), y - dice.between(-5, 5))
        size = dice.scale(0.05, 0.9)
        depth = dice.chance(0.25) * dice.between(0.1, 0.8)
        shade = shade - depth * step(size - spot, size * dice.between(0.1, 0.6))
    return shade.exp()


def _folds(dice: Dice, eye: Eye, x: Tensor, y: Tensor) -> Tensor:
    along = x / eye.width
    span = step(1.15 - along.abs(), 0.12)
    above, below = eye.upper(x) - y, y - eye.lower(x)
    patchy = (1 + 0.4 * dice.texture(0.8 * x, y)).clamp(min=0)
    # A lid that comes down leaves its crease behind.
    bared = (1.8 - eye.gap).clamp(min=0) * dice.between(0.2, 1) * (1 - 0.7 * along**2)
    shade = torch.zeros_like(above)
    for height, depth in ((above - bared, 0.4), (above - bared, 0.2), (below, 0.15)):
        line = height - dice.between(0.25, 1.1) - dice.normal(0.15) * along
        shade = shade + dice.between(-0.05, depth) * bump(line, dice.scale(0.04, 0.3))
    around = torch.where(above > 0, above, below)
    wrinkles = dice.scale(0.004, 0.06) * dice.texture(1.3 * x, 9 * around) * bump(around, 1.3)
    shade = shade + wrinkles + dice.between(-0.15, 0.3) * bump(around, dice.between(0.3, 1.5))
    shade = shade - dice.between(-0.1, 0.2) * bump(below - 0.1, 0.1)
    shade = shade * span * patchy
    for side in (-1, 1):
        corner = bump(x - side * eye.width, dice.scale(0.2, 1.2))
        corner = corner * bump(below, dice.scale(0.08, 0.8))
        shade = shade + dice.between(-0.1, 0.5) * corner
    return (-shade).exp()


def _ball(dice: Dice, eye: Eye, x: Tensor, y: Tensor, upper: Tensor) -> Tensor:
    white = dice.between(0.65, 1.25)
    sclera = white * (1 - dice.between(0.05, 0.45) * (x / eye.width + dice.normal(0.2)) ** 2)
    sclera = sclera.clamp(min=0.2) * (1 + dice.between(0, 0.05) * dice.texture(2 * x, 3 * y))
    along, across = turned(
        x - eye.x - dice.normal(0.045), y - eye.y - dice.normal(0.045), eye.heading
    )
    along = (along + dice.between(-0.05, 0.18) * eye.tilt) / eye.tilt.cos()
    out = torch.hypot(along, across * dice.between(0.95, 1.08)) + 1e-4
    level = white * dice.between(0.25, 0.92)
    spokes = dice.scale(3, 9) * (1 + 0.3 * out) / out
    detail = dice.scale(0.01, 0.12) * dice.texture(spokes * along, spokes * across)
    detail = detail + dice.between(0, 0.07) * dice.texture(3 * along, 3 * across)
    detail = detail - dice.between(-0.05, 0.3) * bump(out - 0.95, dice.between(0.1, 0.35))
    detail = detail + dice.normal(0.08) * bump(out - eye.radius - 0.12, 0.15)
    iris = level * (detail + dice.normal(0.1) * along + dice.normal(0.1) * across).exp()
    ball = lerp(sclera, iris, step(1 - out, dice.scale(0.015, 0.09)))
    pupil = level * dice.either(0.5, dice.between(0.05, 0.6), dice.between(0.4, 0.85))
    pupil = pupil * (1 + dice.normal(0.12) * along + dice.normal(0.12) * across).clamp(min=0.3)
    ball = lerp(ball, pupil, step(eye.radius - eye.from_pupil(x, y), dice.scale(0.008, 0.03)))
    ball = ball * (1 - dice.between(0, 0.45) * bump(y - upper, dice.scale(0.1, 0.7)))
    mirrored = step(dice.texture(2.5 * x, 2.5 * y) - dice.between(0.3, 1.5), dice.scale(0.05, 0.5))
    ball = ball + dice.chance(0.2) * dice.scale(0.03, 0.35) * mirrored * step(0.9 - out, 0.05)
    for probability in (0.85, 0.5, 0.25, 0.2, 0.15, 0.15):
        spread = dice.either(0.7, 0.35, 0.8)
        dx = x - eye.x * dice.between(0.55, 1.0) - dice.normal(spread)
        dy = y - eye.y - 0.1 - dice.normal(0.7 * spread)
        size = dice.either(0.8, dice.scale(0.03, 0.1), dice.scale(0.08, 0.22))
        distance = torch.hypot(dx * dice.scale(0.7, 1.4), dy)
        glint = bump(distance, size) + dice.between(0, 0.12) * bump(distance, 3 * size)
        ball = ball + dice.chance(probability) * dice.scale(0.3, 2.5) * glint
    return ball


def _lashes(dice: Dice, eye: Eye, x: Tensor, y: Tensor, picture: Tensor, upper: Tensor) -> Tensor:
    level = dice.either(0.25, dice.between(0.03, 0.3), dice.between(0.25, 0.7))
    hanging = dice.between(0, 1) < torch.where(eye.gap < 0.5, 0.75, 0.5 - 0.2 * eye.gap)
    # Seen end on, lashes merge into a band. It can veil a pupil, and its clumps can mimic one.
    broad = dice.between(0, 1) < torch.where(eye.gap < 0.3, 0.6, 0.35 * hanging)
    thickness = torch.where(broad, dice.between(0.18, 0.48), dice.scale(0.05, 0.3))
    clumps = dice.between(0.1, 0.35) * dice.texture(dice.scale(0.6, 2.5) * x, 0 * x)
    thickness = thickness * (1 + clumps).clamp(min=0.3)
    band = bump(y - upper + thickness * dice.between(-0.7, 0.9), thickness)
    band = band ** dice.between(0.8, 1.5) * (1 + dice.between(0, 1) * clumps)
    band = band * step(1 - (x / eye.width + dice.normal(0.15)).abs(), dice.scale(0.06, 0.25))
    streaks = dice.texture(dice.scale(5, 14) * (x + dice.normal(0.5) * (y - upper)), 2 * y)
    band = band * dice.between(0.25, 1.2) * (1 + dice.between(0.05, 0.4) * streaks)
    picture = lerp(picture, level, band.clamp(0, 0.95))
    length, lean = dice.scale(0.3, 1.2), dice.normal(0.35)
    strength = dice.between(0.25, 1)
    for downward in (hanging, hanging, hanging & dice.chance(0.5), dice.chance(0.15)):
        direction = torch.where(downward, 1.0, -1.0)
        hairs = _hairs(dice, eye, x, direction * (y - upper) + 0.06, length, lean)
        picture = lerp(picture, level, hairs * strength)
    length, strength = dice.scale(0.2, 0.7), strength * dice.between(0.1, 1)
    for _ in range(2):
        height = y - eye.lower(x) - dice.between(0.05, 0.25)
        picture = lerp(picture, level, _hairs(dice, eye, x, height, length, lean) * strength)
    return picture


def _hairs(dice: Dice, eye: Eye, x: Tensor, height: Tensor, length: Tensor, lean: Tensor) -> Tensor:
    """A row of tapering hairs that fan out from where `height` is 0."""
    rise = height.clamp(0, 2)
    root = x - (lean + dice.normal(0.25)) * rise - dice.normal(0.3) * rise**2
    root = root / (1 + dice.between(0.1, 0.5) * rise)
    spacing = dice.scale(0.12, 0.4)
    place = root / spacing + dice.between(0, 1000)
    first, second = (((place.floor() * k).sin() * 437.5).frac().abs() for k in (12.99, 7.82))
    grown = rise / (length * (0.35 + first))
    aside = (place.frac() - 0.5 - (second - 0.5) * (0.6 - 1.1 * grown)) * spacing
    hair = bump(aside, dice.scale(0.025, 0.055)) * (1 - grown**2).clamp(min=0)
    return hair * step(height, 0.02) * step(0.9 - (root / eye.width).abs(), 0.06)


def _sparkles(dice: Dice, eye: Eye, x: Tensor, y: Tensor) -> Tensor:
    """Highlights on the wet rim of the lower lid, and on a patch of oily skin."""
    rim = bump(y - eye.lower(x), 0.07) * bump(x - dice.normal(1.0), dice.between(0.3, 2))
    patch = bump(x - dice.normal(1.5), dice.scale(0.3, 1.5)) * bump(y - dice.normal(2.0), 0.5)
    patch = patch * ((y < eye.upper(x)) | (y > eye.lower(x)))
    grains = (dice.texture(9 * x, 11 * y) - 0.7).clamp(min=0)
    return (dice.between(0, 0.8) * rim + dice.between(0, 0.5) * patch) * grains


def _brow(dice: Dice, eye: Eye, x: Tensor, y: Tensor) -> Tensor:
    aside = x - dice.normal(1.0)
    top = eye.upper(0 * eye.x).clamp(max=-0.8) - dice.between(1.2, 3.6)
    height = y - top - dice.between(0, 0.12) * aside**2 - dice.normal(0.15) * aside
    band = bump(height, dice.between(0.35, 1.1)) * bump(aside, dice.between(2.5, 6))
    along, across = turned(aside, height + dice.normal(0.06) * aside**2, dice.normal(0.5))
    hairs = dice.texture(1.1 * along, dice.scale(7, 14) * across)
    shade = band * (dice.between(0.1, 0.8) + dice.between(0.05, 0.45) * hairs).clamp(min=-0.1)
    return (-shade * dice.chance(0.75)).exp()


def _glasses(dice: Dice, eye: Eye, x: Tensor, y: Tensor, picture: Tensor) -> Tensor:
    """Rims, the dark beyond the face, and reflections on a lens."""
    for probability in (0.35, 0.2):
        along, across = turned(x, y, dice.between(0, 2 * math.pi))
        beyond = along - dice.between(2.3, 5) + dice.between(0, 0.12) * across**2
        width = dice.either(0.5, dice.scale(0.1, 1.0), 20.0)
        softness = dice.scale(0.02, 0.35)
        rim = step(beyond, softness) * step(width - beyond, softness)
        rim = rim * step(torch.hypot(x - eye.x, y - eye.y) - 1.0, 0.1)
        level = dice.scale(0.05, 1.1) * (1 + 0.25 * dice.texture(0.6 * across, 5 * beyond))
        picture = lerp(picture, level, rim * dice.chance(probability))
    for _ in range(2):
        along, across = turned(x - dice.normal(1.8), y - dice.normal(1.5), dice.normal(2.0))
        size = dice.scale(0.08, 1.2)
        inside = size - torch.hypot(along * dice.scale(0.4, 1), across)
        glare = step(inside, size * dice.scale(0.04, 0.4)) * dice.scale(0.4, 2) * 0.2 / size
        picture = picture + dice.chance(0.2) * glare
    return picture


def _clutter(dice: Dice, x: Tensor, y: Tensor) -> Tensor:
    """Discs, boxes and bars of all sizes, smooth or ragged, plain or textured."""
    fields = [_fractal(dice, x, y) for _ in range(3)]
    picture = 0.7 * (dice.between(0, 0.5) * dice.texture(x / 4, y / 3)).exp()
    used, rough = dice.between(0.25, 1), dice.between(0, 1)
    for index in range(36):
        size = dice.scale(0.4, 1.6) * 4 * 0.9**index
        spread = 1.6 + 0.6 * size
        angle = dice.either(0.4, 0.0, dice.normal(2.0))
        along, across = turned(x - dice.normal(spread), y - dice.normal(spread), angle)
        along = along * dice.either(0.5, dice.scale(0.5, 1), dice.scale(0.01, 0.5))
        box = torch.maximum(along.abs(), across.abs())
        distance = dice.either(0.55, box, torch.hypot(along, across))
        ragged = (dice.between(0, 1) < rough) * dice.scale(0.05, 0.5) * size.sqrt()
        edge = dice.either(0.8, dice.scale(0.01, 0.05), size * dice.scale(0.05, 0.4))
        shape = step(size - distance + ragged * fields[index % 3], edge)
        grain = rough * dice.scale(0.02, 0.7) * fields[(index + 1) % 3]
        level = (
            dice.scale(0.08, 1.8) * (grain + dice.normal(0.2) * across / size).clamp(-2, 2).exp()
        )
        picture = lerp(picture, level, shape * (dice.between(0, 1) < used))
    return picture


def _fractal(dice: Dice, x: Tensor, y: Tensor) -> Tensor:
    x, y = turned(x, y, dice.normal(1.0))
    x = x * dice.either(0.6, 1.0, dice.scale(0.1, 1))
    fall = dice.between(0.5, 1.2)
    return sum(0.7 * fall**n * dice.texture(3**n * x, 3**n * y) for n in range(3))
