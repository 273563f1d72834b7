"""Eyeballs of a real size, ray-traced: a sphere with a cornea that refracts and reflects."""

from math import atan2, cos, exp, hypot, inf, sqrt
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.compiled import compiled
from training.heads.head import Paint
from training.heads.vectors import Triple, bump, dot, mixed, moved, noise, ramp, scaled, times, unit

CORNEA_RADIUS = 0.78
_REFRACTION = 1 / 1.336


class Eyeball(NamedTuple):
    """In the head's frame."""

    centre: Triple
    axis: Triple
    left: Triple
    up: Triple


class Lighting(NamedTuple):
    """A `Light` in the head's frame."""

    toward: Triple
    sky: Triple
    direct: float
    ambient: float
    glint: float
    windows: float
    pupil_radius: float
    infrared: bool


@compiled
def iris_depth(paint: Paint) -> float:
    """From the eyeball's centre to the plane of the limbus."""
    return sqrt(paint.eyeball_radius**2 - paint.iris_radius**2)


@compiled
def _cornea_centre(eye: Eyeball, paint: Paint) -> Triple:
    offset = iris_depth(paint) - sqrt(CORNEA_RADIUS**2 - paint.iris_radius**2)
    return moved(eye.centre, eye.axis, offset)


@compiled
def _sphere_hit(origin: Triple, ray: Triple, centre: Triple, radius: float) -> float:
    offset = moved(origin, centre, -1.0)
    a, b = dot(ray, ray), dot(offset, ray)
    room = b * b - a * (dot(offset, offset) - radius**2)
    return (-b - sqrt(room)) / a if room > 0 else inf


@compiled
def eyeball_hit(eye: Eyeball, paint: Paint, origin: Triple, ray: Triple) -> float:
    """How many times `ray` reaches from `origin` to the eyeball; infinite for a miss."""
    return min(
        _sphere_hit(origin, ray, eye.centre, paint.eyeball_radius),
        _sphere_hit(origin, ray, _cornea_centre(eye, paint), CORNEA_RADIUS),
    )


@compiled
def eyeball_colour(
    eye: Eyeball, paint: Paint, light: Lighting, lids: np.ndarray, point: Triple, ray: Triple
) -> Triple:
    """`lids` is this eye's lid profile, with each point's direct light as a fourth column."""
    spoke = moved(point, eye.centre, -1.0)
    x, y = dot(spoke, eye.left), dot(spoke, eye.up)
    reach = hypot(x, y) / paint.iris_radius if dot(spoke, eye.axis) > 0 else 3.0
    normal = mirror = unit(spoke)
    last = lids.shape[1] - 1
    along = min(max((point[1] - lids[0, 0, 1]) / (lids[0, last, 1] - lids[0, 0, 1]), 0.0), 0.9999)
    k, rest = int(along * last), along * last % 1
    below = max(lids[0, k, 2] * (1 - rest) + lids[0, k + 1, 2] * rest - point[2], 0.0)
    above = max(point[2] - lids[1, k, 2] * (1 - rest) - lids[1, k + 1, 2] * rest, 0.0)
    corner = ramp(abs(along - 0.54), 0.2, 0.5)
    veins = 0.2 + 0.12 * noise(x * 5 + paint.grain, y * 14)
    colour = mixed(paint.sclera, times(paint.sclera, (0.5, 0.52, 0.9)), veins + 0.5 * corner)
    if reach < 1.1:
        mirror = unit(
            mixed(
                normal,
                unit(moved(point, _cornea_centre(eye, paint), -1.0)),
                ramp(reach, 1.08, 0.92),
            )
        )
        share = ramp(reach, 1.08, 0.93)
        colour = mixed(colour, _iris(eye, paint, light, spoke, ray, mirror), share)
        normal = unit(mixed(normal, eye.axis, share))
    exposed = (1 - 0.75 * exp(-below / 0.17)) * (1 - 0.35 * exp(-above / 0.06)) * (1 - 0.4 * corner)
    overhang = 0.06 + 0.3 * max(light.toward[2], 0.0)
    lit = 0.5 * (lids[0, k, 3] + lids[1, k, 3]) * ramp(below, 0.3 * overhang, 1.4 * overhang)
    direct = light.direct * lit * max(0.8 * dot(normal, light.toward) + 0.2, 0.0)
    colour = scaled(colour, (0.75 * light.ambient + direct) * exposed)
    facing = -dot(ray, mirror)
    bounce = moved(ray, mirror, 2 * facing)
    glint = ramp(dot(bounce, light.toward), cos(1.5 * light.glint), cos(0.6 * light.glint))
    shine = glint * lit * light.direct * (2.5 if reach < 1 else 0.5)
    window = ramp(noise(2.2 * bounce[1] + paint.grain, 3 * bounce[2]), 0.2, 0.9)
    shine += light.windows * light.ambient * (0.15 + 2 * window) * ramp(below, 0.05, 0.35)
    shine += (
        0.12
        * light.direct
        * lit
        * bump(above - 0.03, 0.025)
        * max(noise(along * 9, paint.grain), 0.0)
    )
    return moved(colour, (1.0, 1.0, 1.0), shine)


@compiled
def _iris(
    eye: Eyeball, paint: Paint, light: Lighting, spoke: Triple, ray: Triple, normal: Triple
) -> Triple:
    facing = -dot(ray, normal)
    turn = _REFRACTION * facing - sqrt(1 - _REFRACTION**2 * (1 - facing**2))
    bent = moved(scaled(ray, _REFRACTION), normal, turn)
    depth = max(dot(spoke, eye.axis) - iris_depth(paint) + 0.05, 0.0)
    spot = moved(spoke, bent, depth / max(-dot(bent, eye.axis), 0.2))
    x, y = dot(spot, eye.left), dot(spot, eye.up)
    radius = hypot(x, y)
    fibres = 1 + 0.2 * noise(atan2(y, x) * 12 + paint.grain, radius * 6)
    fibres *= 1 - paint.limbus_depth * ramp(radius / paint.iris_radius, 0.68, 0.95)
    # The cornea gathers light on the side of the iris that is away from it.
    fibres *= 1 - 0.6 * (x * dot(light.toward, eye.left) + y * dot(light.toward, eye.up))
    pupil = ramp(radius, light.pupil_radius + 0.025, light.pupil_radius - 0.02)
    return mixed(scaled(paint.iris, fibres), (0.004, 0.004, 0.004), pupil)
