"""A picture of a head, with its exact labels."""

from math import exp

import cv2
import numpy as np

from gaze_dynamics.core.geometry import direction, direction_angles, rotation
from training.heads.eyeball import Eyeball, Lighting, iris_depth
from training.heads.glasses import Mesh, glasses_meshes, joined
from training.heads.head import Head, Paint
from training.heads.kit import RIM
from training.heads.lids import lashes, lid_profile, posed_points
from training.heads.raster import EMPTY, draw_hairs, lit_share, rasterise, vertex_normals
from training.heads.shading import RIGHT_EYEBALL, SAMPLES, Rays, cast_eyeball, develop, shade
from training.heads.vectors import Triple
from training.heads.view import Labels, Light, View

# Columns: forward, left and up of a person who looks back along the optical axis.
FACING_CAMERA = np.array(((0.0, 1, 0), (0, 0, -1), (-1, 0, 0)))
_LEVELS = np.linspace(0, 2, 16384)
# A camera's response: a gamma, and a shoulder in place of clipping.
_CURVE = np.rint(255 * (_LEVELS / (1 + _LEVELS**4) ** 0.25) ** (1 / 1.8)).astype(np.uint8)


def toward_camera(position: np.ndarray) -> np.ndarray:
    """The axes from which a face at this place counts its angles, in the optical frame."""
    return FACING_CAMERA @ rotation(*direction_angles(-position @ FACING_CAMERA))


class _Canvas:
    """The samples of a picture, and the projection from the head's frame onto them."""

    def __init__(self, head: Head, view: View, pose: np.ndarray) -> None:
        camera = view.camera
        self._axes = toward_camera(np.array(camera.position)) @ pose
        self._origin = head.eyeballs.mean(axis=0) - camera.position @ self._axes
        self._focal = SAMPLES * camera.focal
        self._centre = (SAMPLES * np.array((camera.width, camera.height)) - 1) / 2
        self.per_cm = self._focal / camera.position[2]
        self.ids = np.full((SAMPLES * camera.height, SAMPLES * camera.width), EMPTY, np.int32)
        self.nearness = np.zeros(self.ids.shape, np.float32)
        first = np.append(-self._centre / self._focal, 1) @ self._axes
        self.rays = Rays(*map(_triple, (self._origin, first, *self._axes[:2] / self._focal)))

    def project(self, points: np.ndarray) -> np.ndarray:
        screen = (points - self._origin) @ self._axes.T
        screen[..., 2] = 1 / screen[..., 2]
        for axis in range(2):
            screen[..., axis] = (
                screen[..., axis] * screen[..., 2] * self._focal + self._centre[axis]
            )
        return screen

    def pixels(self, points: np.ndarray) -> np.ndarray:
        return (self.project(points)[..., :2] + 0.5) / SAMPLES - 0.5


def render(head: Head, view: View) -> tuple[np.ndarray, Labels]:
    """The picture is BGR bytes, and grey under infrared light."""
    kit, light, paint = head.kit, view.light, _paint(head, view)
    pose = rotation(view.head_azimuth, view.head_elevation, view.head_roll)
    canvas = _Canvas(head, view, pose)
    azimuth, elevation = direction_angles(direction(view.gaze_azimuth, view.gaze_elevation) @ pose)
    eyes = tuple(
        Eyeball(_triple(centre), *map(_triple, rotation(azimuth + side * head.kappa, elevation).T))
        for centre, side in zip(head.eyeballs, (-1, 1), strict=True)
    )
    points, triangles = posed_points(head, view, azimuth, elevation), kit.triangles
    if view.glasses:
        frame, lenses = glasses_meshes(head, view.glasses)
        points, triangles = joined((points, triangles), frame)
    lighting = _lighting(light, pose)
    normals = vertex_normals(points, triangles)
    lit = lit_share(points, normals, triangles, np.array(lighting.toward), light.softness)
    lids = np.array(
        [lid_profile(np.c_[points, lit], margins) for margins in kit.margins], order="C"
    )
    widths = np.linalg.norm(lids[:, 0, 0, :3] - lids[:, 0, -1, :3], axis=1)

    screen = canvas.project(points)
    rasterise(screen, kit.triangles, 0, canvas.nearness, canvas.ids)
    hidden = np.array([_hidden_share(canvas, profile) for profile in lids])
    gaps = [_draw_eye(canvas, head, eyes[k], k) if view.closure < 1 else 0.0 for k in range(2)]
    rasterise(screen, triangles, len(kit.triangles), canvas.nearness, canvas.ids)

    surface = np.empty((len(points), 10))
    surface[:, :3], surface[:, 8] = normals, lit
    skin, rims = surface[: len(kit.neutral)], surface[len(kit.neutral) :]
    skin[:, 3:6], skin[:, 6], skin[:, 7] = kit.neutral, kit.lid_distance, kit.openness
    skin[:, 9], rims[:, 3:7], rims[:, 7], rims[:, 9] = kit.material, 0, 1, RIM
    picture = _background(head.seed, view)
    scene = screen, triangles, surface, eyes, lids, paint, lighting, canvas.rays
    shade(picture, canvas.ids, canvas.nearness, *scene, float(view.closure))
    cover = _lash_cover(canvas, head, lids)
    if view.glasses:
        _draw_lenses(picture, canvas, lenses, view, head.seed)
    # Like a camera, the exposure makes up for part of the skin's darkness.
    gain = np.array(light.tint) * (0.4 / paint.skin[1]) ** 0.35
    lash = np.multiply(head.lash_colour, light.ambient + 0.5 * light.direct)
    pixels = develop(picture, _triple(gain), cover, _triple(lash), _CURVE)
    if light.infrared:
        pixels = cv2.cvtColor(np.ascontiguousarray(pixels[..., 2]), cv2.COLOR_GRAY2BGR)
    true_gaps = np.maximum((lids[:, 0, :, 2] - lids[:, 1, :, 2]).max(axis=1), 0)
    return pixels, Labels(
        view=view,
        eye_azimuth=azimuth,
        eye_elevation=elevation,
        gap=gaps / widths,
        true_gap=true_gaps / widths * (view.closure < 1),
        hidden_share=hidden,
        corners=canvas.pixels(lids[:, 0, (0, -1), :3]),
        pupils=canvas.pixels(head.eyeballs + iris_depth(paint) * np.array([e.axis for e in eyes])),
    )


def _triple(values: np.ndarray) -> Triple:
    return float(values[0]), float(values[1]), float(values[2])


def _paint(head: Head, view: View) -> Paint:
    paint = head.paint
    if view.glasses:
        paint = paint._replace(rim=_triple(view.glasses.colour))
    if not view.light.infrared:
        return paint
    # Melanin lets infrared through: all skin and irises are pale, and the sclera no paler.
    skin = 0.3 + 0.4 * paint.skin[2]
    return paint._replace(
        skin=(skin,) * 3,
        lips=(0.9 * skin,) * 3,
        hair=(0.06 + 0.6 * paint.hair[2],) * 3,
        brow=(0.07 + 0.6 * paint.brow[2],) * 3,
        iris=(paint.infrared_iris,) * 3,
        sclera=(0.25 + 0.4 * paint.sclera[2],) * 3,
        eye_shadow=(paint.eye_shadow[2] ** 0.5,) * 3,
        blotches=0.5 * paint.blotches,
        dark_circles=0.4 * paint.dark_circles,
    )


def _lighting(light: Light, pose: np.ndarray) -> Lighting:
    amounts = light.direct, light.ambient, light.glint, light.windows, light.pupil_radius
    toward = direction(light.azimuth, light.elevation) @ pose
    return Lighting(_triple(toward), _triple(pose[2]), *map(float, amounts), light.infrared)


def _hidden_share(canvas: _Canvas, profile: np.ndarray) -> float:
    """A lid or the eyeball is less than a centimetre in front of the eye's middle line."""
    x, y, near = canvas.project(profile[:, 2:-2, :3].mean(axis=0)).T
    rows, columns = canvas.ids.shape
    row, column = np.clip(np.rint(y), 0, rows - 1), np.clip(np.rint(x), 0, columns - 1)
    return float(np.mean((1 / near - 1) * canvas.nearness[row.astype(int), column.astype(int)] > 1))


def _draw_eye(canvas: _Canvas, head: Head, eye: Eyeball, index: int) -> float:
    """Returns the height of what shows of the eyeball, in centimetres."""
    kit, label = head.kit, RIGHT_EYEBALL - index
    centre, above = canvas.project(np.add(eye.centre, ((1, 0, 0), (1, 0, 1))))
    per_cm = canvas.per_cm * centre[2] / canvas.project(head.eyeballs.mean(axis=0))[2]
    x, y, reach = int(centre[0]), int(centre[1]), int(2.4 * per_cm)
    box = max(x - reach, 0), max(y - reach, 0), max(x + reach, 0), max(y + reach, 0)
    inner = kit.lid_distance[kit.triangles.T].sum(axis=0) < 0
    cast_eyeball(eye, label, head.paint, canvas.rays, box, inner, canvas.nearness, canvas.ids)
    rows, columns = np.nonzero(canvas.ids[box[1] : box[3], box[0] : box[2]] == label)
    if not len(rows):
        return 0.0
    up = (above - centre)[:2] / np.linalg.norm((above - centre)[:2])
    across, strip = rows * up[0] - columns * up[1], max(round(0.3 * per_cm), 1)
    return np.bincount(((across - across.min() + 0.5) / strip).astype(int)).max() / strip / per_cm


def _lash_cover(canvas: _Canvas, head: Head, lids: np.ndarray) -> np.ndarray:
    cover = np.zeros(np.array(canvas.ids.shape) // SAMPLES, np.float32)
    for eye, profile in enumerate(lids):
        for hairs, share in zip(lashes(head, profile, eye), (1.3, 0.5), strict=True):
            width = share * head.lash_width * canvas.per_cm
            draw_hairs(canvas.project(hairs), width, canvas.nearness, cover, 0.2)
    return cover


def _clouds(seed: tuple[int, int], cells: int, view: View) -> np.ndarray:
    coarse = np.random.default_rng(seed).random((cells, cells), np.float32)
    size = view.camera.width, view.camera.height
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC) ** 2


def _background(seed: int, view: View) -> np.ndarray:
    clouds = _clouds((seed, 2), 5, view) * np.float32(3 * view.light.background)
    return cv2.cvtColor(clouds, cv2.COLOR_GRAY2BGR)


def _draw_lenses(picture: np.ndarray, canvas: _Canvas, lenses: Mesh, view: View, seed: int) -> None:
    """Lenses dim what lies behind them, and mirror a little of the surroundings."""
    ids = np.full_like(canvas.ids, EMPTY)
    rasterise(canvas.project(lenses[0]), lenses[1], 0, canvas.nearness, ids)
    behind = np.nonzero(ids[::SAMPLES, ::SAMPLES] != EMPTY)
    light = view.light
    strength = 2 * light.windows * light.ambient * exp(view.head_elevation)
    veil = strength * (0.1 + _clouds((seed, 3), 14, view)[behind] ** 2)
    picture[behind] = picture[behind] * view.glasses.clearness + veil[:, None]
