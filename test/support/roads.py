"""A synthetic flat road, ray-traced through a pinhole camera, so that its geometry is known."""

from dataclasses import dataclass
from functools import lru_cache
from math import asin, radians, tan

import cv2
import numpy as np

from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import Frame, Intrinsics
from gaze_dynamics.core.stamps import nanoseconds

WHITE, YELLOW = (235, 235, 235), (70, 190, 235)
ASPHALT, CONCRETE = (85, 80, 80), (165, 178, 188)
SPEED = 25.0


@dataclass(frozen=True)
class Line:
    left: float  # m from the middle of the first lane
    dashed: bool = False
    colour: tuple = WHITE
    width: float = 0.15
    dash: tuple = (3.0, 12.0)  # its length and its period
    worn: tuple = ()  # where each stretch without paint begins and ends along the road, in order


@dataclass(frozen=True)
class Road:
    lines: tuple = (Line(5.4, colour=YELLOW), Line(1.8, dashed=True), Line(-1.8))
    surface: tuple = ASPHALT
    curvature: float = 0.0
    shadows: bool = False
    verge: tuple = ()  # the colour of the ground to the right of the last line
    poles: bool = False


def wear(seed, paint_m, gap_m):
    """Random places for `Line.worn`. The lengths of paint and of gaps each lie in a range."""
    shortest, longest = zip(paint_m, gap_m, strict=True)
    return tuple(np.random.default_rng(seed).uniform(shortest, longest, (200, 2)).cumsum())


THREE_LANES = Road((Line(5.4, colour=YELLOW), Line(1.8, True), Line(-1.8, True), Line(-5.4)))


@dataclass(frozen=True)
class Camera:
    height: float = 1.3
    pitch_deg: float = 2.0  # down
    yaw_deg: float = 0.0
    left: float = 0.0
    behind_axle: float = 0.0
    field_of_view_deg: float = 60.0
    size: tuple = (640, 360)
    bonnet: float = 0.0  # share of the image's height
    roll_deg: float = 0.0  # turns the picture clockwise

    @property
    def intrinsics(self):
        width, height = self.size
        focal = width / 2 / tan(radians(self.field_of_view_deg) / 2)
        return Intrinsics(
            stamp=0, width=width, height=height, fx=focal, fy=focal, cx=width / 2, cy=height / 2
        )


@lru_cache(maxsize=4)
def _ground(camera):
    """The first row that sees road, and from there each pixel's place in the vehicle's frame."""
    lens = camera.intrinsics
    top = max(int(lens.cy - lens.fy * tan(radians(camera.pitch_deg))) + 3, 0)
    u, v = np.meshgrid(np.arange(lens.width), np.arange(top, lens.height))
    rays = np.stack([np.ones(u.shape), (lens.cx - u) / lens.fx, (lens.cy - v) / lens.fy])
    turned = rotation(radians(camera.yaw_deg), -radians(camera.pitch_deg))
    x, y, z = np.einsum("ij,jrc->irc", turned, rays).astype(np.float32)
    reach = -camera.height / z
    return top, x * reach - camera.behind_axle, y * reach + camera.left


@lru_cache(maxsize=4)
def _grain(size):
    return np.random.default_rng(0).normal(0, 3, (size[1] + 64, size[0], 3)).astype(np.float32)


def render(road=None, camera=None, offset=0.0, heading=0.0, travelled=0.0):
    road, camera = road or Road(), camera or Camera()
    top, x, y = _ground(camera)
    cos, sin = float(np.cos(heading)), float(np.sin(heading))
    ahead = x * cos - y * sin
    left = offset + x * sin + y * cos - road.curvature * ahead**2 / 2
    along = ahead + travelled
    pixel = np.abs(np.gradient(left, axis=1)) + np.abs(np.gradient(left, axis=0)) / 2
    image = np.empty((*camera.size[::-1], 3), np.float32)
    image[:top], image[top:] = (220, 180, 140), road.surface
    ground = image[top:]
    if road.verge:
        ground[left < road.lines[-1].left] = road.verge
    if road.poles:
        for column in range(round(travelled) % 90, camera.size[0], 90):
            image[top // 3 : top, column : column + 4] = 60
    for line in road.lines:
        cover = (line.width / 2 - np.abs(left - line.left)) / pixel + 0.5
        at = np.nonzero(cover > 0)
        share = np.minimum(cover[at], np.minimum(line.width / pixel[at], 1))
        if line.dashed:
            share *= along[at] % line.dash[1] < line.dash[0]
        share *= np.searchsorted(line.worn, along[at]) % 2 == 0
        ground[at] += share[:, None] * (np.array(line.colour) - ground[at])
    if road.shadows:
        ground[np.sin(along * 0.9 + 2 * np.sin(left * 1.7)) + np.sin(left + along / 3) > 0.6] *= 0.4
    if camera.bonnet:
        image[-round(camera.bonnet * len(image)) :] = (60, 60, 130)
    if camera.roll_deg:
        turn = cv2.getRotationMatrix2D(np.divide(camera.size, 2), -camera.roll_deg, 1)
        image = cv2.warpAffine(image, turn, camera.size, borderMode=cv2.BORDER_REPLICATE)
    shift = round(travelled * 7) % 64
    return cv2.convertScaleAbs(image + _grain(camera.size)[shift : shift + len(image)])


def drive(offset_at, duration_s, road=None, camera=None, rate_hz=20, start_s=1.0):
    """Frames from a vehicle that points where it goes; `offset_at` takes seconds from the start."""
    for t in np.arange(0, duration_s, 1 / rate_hz).tolist():
        heading = asin((offset_at(t + 0.01) - offset_at(t - 0.01)) / 0.02 / SPEED)
        pixels = render(road, camera, float(offset_at(t)), heading, SPEED * t)
        yield Frame(stamp=nanoseconds(start_s + t), pixels=pixels)
