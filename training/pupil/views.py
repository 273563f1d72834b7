"""Views of synthetic scenes through random cameras, as the two networks will meet them."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from gaze_dynamics.vision.pupil.layers import MEASURE, NOISE_FLOOR, SEARCH
from training.pupil.dice import Dice, bump, turned
from training.pupil.scenes import REACH, WHITE, Scenes

CROP = 1.7  # half the side of the crop to measure, in iris radii


class Camera(NamedTuple):
    """Maps a view, which runs from -1 to 1 both ways, into its scene."""

    x: Tensor
    y: Tensor
    half_width: Tensor  # negative in a mirror
    half_height: Tensor
    roll: Tensor

    def to_scene(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        x, y = turned(x * self.half_width, y * self.half_height, -self.roll)
        return x + self.x, y + self.y

    def to_view(self, points: Tensor) -> Tensor:
        x, y = points[:, :1, None], points[:, 1:, None]
        x, y = turned(x - self.x, y - self.y, self.roll)
        return torch.cat([x / self.half_width, y / self.half_height], 1)[..., 0]


def whole_camera(dice: Dice, scenes: Scenes) -> Camera:
    half = dice.either(0.7, dice.scale(3.0, 5.5), dice.scale(1.7, 6.5))
    aspect = dice.either(0.8, dice.scale(0.72, 1.39), dice.scale(0.55, 1.8)).sqrt()
    mirror = dice.either(0.5, 1.0, -1.0)
    roll = dice.either(0.9, dice.normal(0.3), dice.between(-math.pi, math.pi))
    roll = roll + ~scenes.has_eye[:, None, None] * dice.between(0, 4).floor() * (math.pi / 2)
    x, y = scenes.centre[:, :1, None], scenes.centre[:, 1:, None]
    on_pupil = Camera(x, y, half * aspect * mirror, half / aspect, roll)
    limit = dice.either(0.5, 0.5, 0.92)
    x, y = on_pupil.to_scene(dice.between(-limit, limit), dice.between(-limit, limit))
    return on_pupil._replace(x=x, y=y)


def crop_camera(dice: Dice, scenes: Scenes, whole: Camera, guess: Tensor) -> Camera:
    """Mostly near the pupil; else anywhere, or on the search's `guess` with its mistakes."""
    spread = dice.either(0.85, dice.scale(0.04, 0.45), 1.8)
    x = scenes.centre[:, :1, None] + dice.normal(spread)
    y = scenes.centre[:, 1:, None] + dice.normal(spread)
    guessed = dice.between(0, 1) < torch.where(scenes.visible > 0, 0.1, 0.6)[:, None, None]
    guess_x, guess_y = whole.to_scene(guess[:, :1, None], guess[:, 1:, None])
    x, y = torch.where(guessed, guess_x, x), torch.where(guessed, guess_y, y)
    half = CROP * dice.normal(dice.either(0.8, 0.13, 0.3)).exp()
    return Camera(x, y, half * whole.half_width.sign(), half, whole.roll)


def whole_view(dice: Dice, scenes: Scenes, camera: Camera, blinded: Tensor) -> Tensor:
    x, y = _grid(2 * SEARCH.rows, dice)
    picture = functional.avg_pool2d(_sample(scenes, camera, x, y)[:, None], 2)[:, 0]
    x, y = _grid(SEARCH.rows, dice)
    away = (x - dice.normal(0.35)) ** 2 + (y - dice.normal(0.35)) ** 2
    picture = torch.where(blinded, 1.0, picture) * (-dice.between(-0.05, 0.6) * away).exp()
    noise = torch.where(blinded, dice.scale(0.2, 30), dice.scale(0.2, 3))
    return _expose(dice, picture, dice.scale(0.2, 0.9), noise)


def crop_view(dice: Dice, scenes: Scenes, camera: Camera) -> Tensor:
    x, y = _grid(MEASURE.rows, dice)
    # Past the edge of a picture, its last row or column is repeated.
    left, right, top, bottom = (dice.either(0.05, dice.between(0.25, 1), 1.0) for _ in range(4))
    picture = _sample(scenes, camera, x.clamp(-left, right), y.clamp(-top, bottom))
    return _expose(dice, picture, dice.scale(0.25, 1.5), dice.scale(0.3, 6))


def _grid(side: int, dice: Dice) -> tuple[Tensor, Tensor]:
    x = ((torch.arange(side) + 0.5) * 2 / side - 1)[None, None]
    return x, x.transpose(1, 2)


def _sample(scenes: Scenes, camera: Camera, x: Tensor, y: Tensor) -> Tensor:
    grid = torch.stack(camera.to_scene(x, y), -1) / REACH
    seen = functional.grid_sample(
        scenes.pixels[:, None].float(), grid, "bilinear", "reflection", False
    )
    return seen[:, 0] * (WHITE / 255)


def _expose(dice: Dice, picture: Tensor, blur: Tensor, noise: Tensor) -> Tensor:
    """Light, lens and sensor, then the evening out that the networks' input gets."""
    side = picture.shape[-1]
    x, y = _grid(side, dice)
    along, _ = turned(x, y, dice.between(0, 2 * math.pi))
    shadow = ((along - dice.normal(0.6)) / dice.scale(0.02, 0.4)).sigmoid()
    light = dice.normal(0.18) * along - dice.chance(0.15) * dice.between(0, 0.9) * shadow
    picture = picture * light.exp()
    apart = (x - y) * (side / 2)
    smears = (dice.either(0.08, dice.between(1, 2.5), dice.scale(0.75, 1.33)) for _ in range(2))
    across, down = (bump(apart, 1.41 * blur * smear) for smear in smears)
    picture = (down / down.sum(2, True)) @ picture @ (across / across.sum(1, True))
    picture = (picture / picture.mean((1, 2), True)).clamp(min=1e-3) ** dice.scale(0.55, 1.5)
    haze = dice.between(0, 0.55)
    picture = dice.either(0.8, dice.between(80, 200), dice.scale(25, 240)) * (
        haze + (1 - haze) * picture
    )
    picture = picture + noise * torch.randn_like(picture)
    picture = torch.minimum(picture.clamp(min=0), dice.between(225, 290).clamp(max=255))
    spread, mean = torch.std_mean(picture, (1, 2), keepdim=True)
    return ((picture - mean) / (spread + NOISE_FLOOR))[:, None]
