"""Spectacles as meshes that fit a head."""

import numpy as np

from training.heads.head import Head
from training.heads.view import Glasses

Mesh = tuple[np.ndarray, np.ndarray]  # points and triangles

_AROUND, _SIDES = 40, 6


def random_glasses(rng: np.random.Generator) -> Glasses:
    thin, medium, thick = rng.uniform((0.04, 0.1, 0.2), (0.08, 0.18, 0.33))
    kinds = ((thin, thin), (medium, medium), (thick, 0.75 * thick), (medium, 0.02), (0.02, 0.02))
    rim, lower_rim = rng.choice(kinds, p=(0.25, 0.25, 0.28, 0.15, 0.07))
    black = rng.random() < (0.8 if rim > 0.1 else 0.4)
    colour = rng.uniform((0.5, 0.6, 0.8), 1) * (0.012 if black else rng.uniform(0.04, 0.5))
    return Glasses(
        half_width=rng.uniform(2.3, 2.75),
        half_height=rng.uniform(1.3, 2.2),
        squareness=rng.uniform(2, 4.5),
        rim=rim,
        lower_rim=lower_rim,
        drop=rng.uniform(0.1, 0.7),
        colour=tuple(colour.tolist()),
        clearness=rng.uniform(0.72, 0.97),
    )


def glasses_meshes(head: Head, glasses: Glasses) -> tuple[Mesh, Mesh]:
    """The frame and the lenses."""
    middle = head.eyeballs.mean(axis=0)
    offset = head.points - middle
    bridge = (np.abs(offset[:, 1]) < 1) & (np.abs(offset[:, 2] - 0.3) < 0.6)
    forward = max(offset[bridge, 0].max() + 0.1, 2.45)
    temple = np.abs(offset[(np.abs(offset[:, 2]) < 1.5) & (offset[:, 0] > -4), 1]).max() + 0.2
    turn = np.linspace(0, 2 * np.pi, _AROUND + 1)
    across, up = (
        np.sign(part) * np.abs(part) ** (2 / glasses.squareness)
        for part in (np.cos(turn), np.sin(turn))
    )
    left = 0.85 + glasses.half_width * (1 + across * (0.95 + 0.05 * up))
    height = glasses.half_height * up - glasses.drop
    ring = np.c_[forward - 0.022 * left**2 + 0.12 * height, left, height]
    radii = np.interp(up, (-0.3, 0.5), (glasses.lower_rim, glasses.rim))
    hinge, inner, bar = ring[2], ring[_AROUND // 2 - 2], max(0.85 * glasses.rim, 0.06)
    bend = (hinge[0] - 0.5, max(hinge[1] + 0.5, temple - 0.7), hinge[2])
    arm = np.array((hinge, bend, (-4, temple, hinge[2]), (-8.5, temple + 0.2, -0.2)))
    arch = np.array(
        (inner, (forward + 0.15, 0.4, inner[2] + 0.15), (forward + 0.2, 0, inner[2] + 0.2))
    )
    fan = np.array([(0, k, k + 1) for k in range(1, _AROUND - 1)])
    tubes, lenses = [], []
    for side in ((1, -1, 1), (1, 1, 1)):
        for line, radius in ((ring, radii), (arm, bar), (arch, bar)):
            tubes.append(_tube(middle + line * side, np.broadcast_to(radius, len(line))))
        lenses.append((middle + ring * side, np.r_[fan, fan[:, ::-1]]))
    return joined(*tubes), joined(*lenses)


def joined(*meshes: Mesh) -> Mesh:
    starts = np.cumsum([0, *(len(points) for points, _ in meshes[:-1])]).tolist()
    triangles = [faces + start for (_, faces), start in zip(meshes, starts, strict=True)]
    return np.vstack([points for points, _ in meshes]), np.vstack(triangles, dtype=np.int32)


def _tube(line: np.ndarray, radii: np.ndarray) -> Mesh:
    tangent = np.gradient(line, axis=0)
    normal = np.cross(tangent, (1, 0, 0) if len(line) > _AROUND else (0, 0, 1))
    axes = np.stack((normal, np.cross(tangent, normal)), axis=1)
    axes *= radii[:, None, None] / np.linalg.norm(axes, axis=2, keepdims=True)
    turn = np.arange(_SIDES) * 2 * np.pi / _SIDES
    points = line[:, None] + np.c_[np.cos(turn), np.sin(turn)] @ axes
    here = np.arange((len(line) - 1) * _SIDES)
    beside = here - here % _SIDES + (here + 1) % _SIDES
    triangles = np.r_[
        np.c_[here, beside, beside + _SIDES], np.c_[here, beside + _SIDES, here + _SIDES]
    ]
    return points.reshape(-1, 3), triangles
