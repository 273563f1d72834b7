"""From the rasteriser's samples to pixels."""

from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.compiled import compiled
from training.heads.eyeball import Eyeball, Lighting, eyeball_colour, eyeball_hit
from training.heads.head import Paint
from training.heads.kit import MOUTH, RIM, SKIN
from training.heads.raster import EMPTY
from training.heads.skin import skin_colour
from training.heads.vectors import Triple, dot, moved, scaled, unit

SAMPLES = 2  # along each side of a pixel
RIGHT_EYEBALL = -2  # in place of a triangle's number; the left one is next below
# The columns of a surface: what is interpolated between vertices.
NORMAL, PLACE, LID, OPENNESS, LIT, MATERIAL = 0, 3, 6, 7, 8, 9


class Rays(NamedTuple):
    """In the head's frame. A sample's ray is `first + x * right + y * down`, one deep."""

    origin: Triple
    first: Triple
    right: Triple
    down: Triple


@compiled
def _ray(rays: Rays, x: int, y: int) -> Triple:
    return moved(moved(rays.first, rays.right, float(x)), rays.down, float(y))


@compiled
def cast_eyeball(
    eye: Eyeball,
    label: int,
    paint: Paint,
    rays: Rays,
    box: tuple[int, int, int, int],
    inner: np.ndarray,
    nearness: np.ndarray,
    ids: np.ndarray,
) -> None:
    """Draw an eyeball within a box of samples. `inner` marks the triangles inside the lids."""
    for y in range(max(box[1], 0), min(box[3], ids.shape[0])):
        for x in range(max(box[0], 0), min(box[2], ids.shape[1])):
            depth = eyeball_hit(eye, paint, rays.origin, _ray(rays, x, y))
            # The cornea would lift a real lid, so it does not show through one.
            slack = -0.03 if ids[y, x] < 0 or inner[ids[y, x]] else 0.25
            if depth < np.inf and (depth + slack) * nearness[y, x] < 1:
                nearness[y, x], ids[y, x] = 1 / depth, label


@compiled
def shade(
    picture: np.ndarray,
    ids: np.ndarray,
    nearness: np.ndarray,
    screen: np.ndarray,
    triangles: np.ndarray,
    surface: np.ndarray,
    eyes: tuple[Eyeball, Eyeball],
    lids: np.ndarray,
    paint: Paint,
    light: Lighting,
    rays: Rays,
    shut: float,
) -> None:
    """Paint over `picture`. Plain skin is shaded once a pixel, and edges and eyes every sample."""
    at = np.empty(MATERIAL)
    for row in range(picture.shape[0]):
        for column in range(picture.shape[1]):
            top, left = SAMPLES * row, SAMPLES * column
            empty, plain = 0, True
            for y in range(top, top + SAMPLES):
                for x in range(left, left + SAMPLES):
                    t = ids[y, x]
                    empty += t == EMPTY
                    plain = plain and t >= 0 and surface[triangles[t, 0], LID] > 1.0
                    plain = (
                        plain and abs(nearness[y, x] - nearness[top, left]) < 0.004 * nearness[y, x]
                    )
            if empty == SAMPLES**2:
                continue
            count = 1 if plain else SAMPLES
            behind = picture[row, column, 0], picture[row, column, 1], picture[row, column, 2]
            total = scaled(behind, float(empty))
            for y in range(top, top + count):
                for x in range(left, left + count):
                    t = ids[y, x]
                    if t == EMPTY:
                        continue
                    ray = _ray(rays, x, y)
                    if t < EMPTY:
                        k, point = RIGHT_EYEBALL - t, moved(rays.origin, ray, 1 / nearness[y, x])
                        colour = eyeball_colour(eyes[k], paint, light, lids[k], point, unit(ray))
                        total = moved(total, colour, 1.0)
                        continue
                    a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
                    bx, by = screen[b, 0] - screen[a, 0], screen[b, 1] - screen[a, 1]
                    cx, cy = screen[c, 0] - screen[a, 0], screen[c, 1] - screen[a, 1]
                    px, py, area = x - screen[a, 0], y - screen[a, 1], bx * cy - cx * by
                    u, v = (px * cy - cx * py) / area, (bx * py - px * by) / area
                    for k in range(MATERIAL):
                        at[k] = (1 - u - v) * surface[a, k] + u * surface[b, k] + v * surface[c, k]
                    place = at[PLACE], at[PLACE + 1], at[PLACE + 2]
                    colour, gloss = _material(surface[a, MATERIAL], paint, place, at[LID], shut)
                    normal = unit((at[NORMAL], at[NORMAL + 1], at[NORMAL + 2]))
                    colour = _lit(colour, gloss, normal, unit(ray), light, at[OPENNESS], at[LIT])
                    total = moved(total, colour, 1.0)
            for k in range(3):
                picture[row, column, k] = total[k] / count**2


@compiled
def _material(
    material: float, paint: Paint, place: Triple, lid: float, shut: float
) -> tuple[Triple, float]:
    if material == SKIN:
        return skin_colour(paint, place, lid, shut)
    if material == RIM:
        return paint.rim, 0.1
    return ((0.03, 0.03, 0.1) if material == MOUTH else (0.5, 0.58, 0.62)), 0.0


@compiled
def _lit(
    albedo: Triple,
    gloss: float,
    normal: Triple,
    ray: Triple,
    light: Lighting,
    openness: float,
    lit: float,
) -> Triple:
    # Light scatters under the skin, and so wraps a little past the edge of a shadow.
    direct = light.direct * lit * max(0.85 * dot(normal, light.toward) + 0.15, 0.0)
    ambient = light.ambient * (0.1 + 0.9 * openness**2) * (0.85 + 0.3 * dot(normal, light.sky))
    highlight = max(dot(normal, unit(moved(light.toward, ray, -1.0))), 0.0) ** 10
    shine = direct * (0.35 * highlight + 1.3 * highlight**5)
    shine += ambient * (0.06 + (1 - abs(dot(normal, ray))) ** 3)
    return moved(
        scaled(albedo, direct * (0.6 + 0.4 * openness) + ambient), (1.0, 1.0, 1.0), gloss * shine
    )


@compiled
def develop(
    picture: np.ndarray, gain: Triple, cover: np.ndarray, lash: Triple, curve: np.ndarray
) -> np.ndarray:
    """Lay the lashes over a linear picture and turn it to bytes by a curve over 0 to 2."""
    pixels, last = np.empty(picture.shape, np.uint8), len(curve) - 1
    for y in range(picture.shape[0]):
        for x in range(picture.shape[1]):
            through = np.exp(-cover[y, x]) if cover[y, x] > 0 else 1.0
            for k in range(3):
                value = (picture[y, x, k] * through + lash[k] * (1 - through)) * gain[k]
                pixels[y, x, k] = curve[int(min(max(value * last / 2, 0.0), last))]
    return pixels
