"""A head's expression: lids that follow the gaze, really shut, and carry lashes."""

from math import radians

import numpy as np

from training.heads.head import LID_LINE, Head
from training.heads.kit import EXPRESSIONS
from training.heads.view import View

PROFILE_POINTS = 24
_LEAST_OPEN_GAP = 0.3  # centimetres: however narrow the eye and low the look, it still sees


def posed_points(head: Head, view: View, eye_azimuth: float, eye_elevation: float) -> np.ndarray:
    kit, shut = head.kit, view.closure
    down = max(-eye_elevation, 0) / radians(35) * head.lid_gain
    up = max(eye_elevation, 0) / radians(32) * head.lid_gain
    left, right = max(eye_azimuth, 0) / radians(60), max(-eye_azimuth, 0) / radians(60)
    squint = min(head.squint + view.squint, 1.1)
    opened = {
        "eyeBlink": (max(head.droop, 0) + 0.15 * view.squint) * max(1 - down, 0),
        "eyeWide": max(-head.droop, 0) * max(1 - up, 0),
        "eyeLookDown": min(down, 1.2),
        "eyeLookUp": min(up, 1.1),
        "eyeSquint": squint * max(1 - 0.7 * down, 0),
        "eyeLookIn_R": left,
        "eyeLookOut_L": left,
        "eyeLookIn_L": right,
        "eyeLookOut_R": right,
    }
    weights = {name: weight * (1 - shut) for name, weight in opened.items()}
    weights["eyeBlink"] += shut
    weights["eyeSquint"] += 0.6 * squint * shut
    weights |= {
        "cheekSquint": 0.3 * view.smile + 0.2 * view.squint,
        "mouthSmile": view.smile,
        "jawOpen": view.jaw,
        "browDown": max(-view.brow, 0),
        "browInnerUp": max(view.brow, 0),
        "browOuterUp": max(view.brow, 0),
    }
    mix = np.array([weights[name] for name in EXPRESSIONS], np.float32)
    points = head.points + np.tensordot(mix, kit.expressions, 1)
    for eye in range(2):
        _fit_lids(head, points, eye, shut)
    return points


def lid_profile(points: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """(upper, lower) x evenly spaced points across one eye x the columns of `points`."""
    across = np.linspace(*np.abs(points[margins[0, (0, -1)], 1]), PROFILE_POINTS)
    lids = []
    for lid in points[margins]:
        along = np.maximum.accumulate(np.abs(lid[:, 1]))
        lids.append([np.interp(across, along, column) for column in lid.T])
    return np.array(lids).transpose(0, 2, 1)


def _fit_lids(head: Head, points: np.ndarray, eye: int, shut: float) -> None:
    """Blend shapes of the mean face leave other faces' lids ajar, crossed or inside the eyeball."""
    kit, side = head.kit, 2 * eye - 1
    upper, lower = lid_profile(points, kit.margins[eye])
    gap = upper[:, 2] - lower[:, 2]
    least = _LEAST_OPEN_GAP * (1 - shut) * np.sin(np.linspace(0, np.pi, PROFILE_POINTS))
    lift = np.maximum(least - gap, 0) * (1 - shut) - shut**3 * np.maximum(gap + 0.03, 0)
    near = np.flatnonzero((np.abs(kit.lid_distance) < 1.5) & (side * kit.neutral[:, 1] > 0))
    distance = kit.lid_distance[near]
    weight = np.clip((kit.neutral[near, 2] - LID_LINE) / 0.15, 0, 1) * np.exp(-3 * distance**2)
    points[near, 2] += weight * np.interp(side * points[near, 1], side * upper[:, 1], lift)
    outside = near[distance >= 0]
    spokes = points[outside] - head.eyeballs[eye]
    reach = np.linalg.norm(spokes, axis=1, keepdims=True)
    points[outside] += spokes * np.maximum((head.paint.eyeball_radius + 0.05) / reach - 1, 0)


def lashes(head: Head, profile: np.ndarray, eye: int) -> tuple[np.ndarray, np.ndarray]:
    """The upper and the lower lashes of one eye, as hairs x points x 3."""
    rng = np.random.default_rng((head.seed, 1, eye))
    rows = []
    for lid, count, length, way in ((profile[0], 110, 1.0, 1), (profile[1], 36, 0.55, -1)):
        along = rng.uniform(0.17, 1, count)
        places = np.linspace(0, 1, PROFILE_POINTS)
        roots = np.column_stack([np.interp(along, places, lid[:, axis]) for axis in range(3)])
        roots += (0.12, 0, 0.03 * way)
        roots[:, 2] += way * rng.uniform(0, 0.06, count)
        spoke = roots - head.eyeballs[eye]
        # A lash turns with its lid about the eyeball, so those of a shut eye hang over the cheek.
        rise = 1.3 * np.arctan2(spoke[:, 2], 1.3) - (0.58 if way > 0 else 0.0)
        curl = way * (0.25 + head.lash_curl) * np.linspace(0, 1, 4)
        rise = (rise + rng.normal(0, 0.13, count))[:, None] + curl
        spread = (0.45 * spoke[:, 1] + 0.12 * (2 * eye - 1) + rng.normal(0, 0.16, count))[:, None]
        steps = np.stack(
            (np.cos(rise) * np.cos(spread), np.cos(rise) * np.sin(spread), np.sin(rise)), axis=2
        )
        size = head.lash_length * length * rng.uniform(0.6, 1.1, count)
        steps *= (size * (0.35 + 0.65 * np.sin(2.5 * along)) / 4)[:, None, None]
        rows.append(np.concatenate((roots[:, None], steps), axis=1).cumsum(axis=1))
    return rows[0], rows[1]
