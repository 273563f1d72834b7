"""A synthetic cabin video: who looks where, how, and from which camera it is seen.

Places are in centimetres forward, left and up of a middling driver's eyes. They are round figures
for a mid-size saloon, 184 cm wide, whose driver sits 37 cm left of its centre line.
"""

from dataclasses import dataclass, replace
from math import ceil, radians, tan

import numpy as np

from gaze_dynamics.core.geometry import direction, direction_angles, rotation, rotation_angles
from gaze_dynamics.core.records import Zone
from training.heads.glasses import random_glasses
from training.heads.portrait import random_light
from training.heads.render import FACING_CAMERA, toward_camera
from training.heads.view import Camera, View

HEADS = range(6)
MOUNTS = {"dash": (65, 0, -18), "A-pillar": (52, 38, 0), "mirror": (48, -37, 4)}
# Each surface is a box between two corners.
SURFACES = {
    Zone.FRONT: [((2000, -450, -120), (2000, 450, 150))],  # the road, 20 m ahead
    Zone.SPEEDOMETER: [((72, -13, -27), (72, 13, -18))],
    Zone.REARVIEW: [((48, -49, 6), (48, -25, 13))],
    Zone.CENTER_STACK: [((62, -49, -42), (62, -25, -20))],
    Zone.RIGHT_WINDSHIELD: [((85, -98, -9), (85, -42, 3))],
    Zone.LEFT: [((62, 52, -19), (62, 70, -8)), ((15, 42, -12), (45, 42, 6))],  # mirror, window
    Zone.RIGHT: [((62, -144, -19), (62, -126, -8)), ((15, -115, -14), (55, -115, 6))],
    Zone.LEFT_SHOULDER: [((-30, 45, -10), (-8, 45, 5))],  # the rear side window
}
SURFACES[Zone.EYES_CLOSED] = SURFACES[Zone.FRONT]
_LANE_AHEAD = (4000, -200, -120), (4000, 200, 60)

# The head's part of a sideways look. Of a look up or down it takes less.
HEAD_SHARES = {"mostly head": 0.85, "both": 0.6, "mostly eyes": 0.3}
_VERTICAL_SHARE = 0.7
_EYE_REACH = np.radians(((-35, -30), (35, 20)))  # the head makes up the rest
_FURTHEST_TURN = radians(90)  # of the neck and the shoulders together
_NECK_TO_EYES = np.array((9.0, 0.0, 7.0))
_SEAT_RANGE = np.array((5.0, 2.0, 4.0))

RATE = 15  # frames a second
FIRST_ROAD_FRAMES = 6 * RATE
_ROAD_FRAMES, _SETTLING_FRAMES, _SCORED_FRAMES = 10, 3, 6
_HEAD_STEP = radians(15)  # in one frame
_WIDTH, _HEIGHT = 640, 480
_FOCAL = _WIDTH / 2 / tan(radians(60) / 2)


@dataclass(frozen=True)
class Pose:
    """In the cabin frame."""

    eyes: np.ndarray
    head: np.ndarray  # azimuth, elevation and roll
    gaze: np.ndarray  # azimuth and elevation
    shut: bool = False


@dataclass(frozen=True)
class Moment:
    """One frame of the video. Only those with a zone are scored."""

    pose: int
    zone: Zone | None = None
    share: str = ""


@dataclass(frozen=True)
class Script:
    head: int
    glasses: bool
    poses: list[Pose]
    moments: list[Moment]


def write_script(head: int, glasses: bool) -> Script:
    """A stretch on the road, then every zone with every share, from the road and back to it."""
    person, rng = np.random.default_rng((head, 10)), np.random.default_rng((head, glasses, 11))
    seat = person.uniform(-_SEAT_RANGE, _SEAT_RANGE)
    rest = np.radians(person.uniform((-3, -5, -3), (3, 5, 3)))
    poses = [_looking_at(rng.uniform(*_LANE_AHEAD), 0.5, seat, rest) for _ in range(6)]
    moments = [Moment(n * len(poses) // FIRST_ROAD_FRAMES) for n in range(FIRST_ROAD_FRAMES)]
    road = len(poses) - 1
    looks = [(zone, share) for zone in SURFACES for share in HEAD_SHARES]
    for index in rng.permutation(len(looks)):
        zone, share = looks[index]
        corners = SURFACES[zone][rng.integers(len(SURFACES[zone]))]
        look = _looking_at(rng.uniform(*corners), HEAD_SHARES[share], seat, rest)
        turn = _turn(poses[road], replace(look, shut=zone == Zone.EYES_CLOSED))
        *way, end = range(len(poses), len(poses) + len(turn))
        poses += turn
        moments += map(Moment, [*way, *[end] * _SETTLING_FRAMES])
        moments += [Moment(end, zone, share)] * _SCORED_FRAMES
        moments += map(Moment, [*reversed(way), *[road] * _ROAD_FRAMES])
    return Script(head, glasses, poses, moments)


def _looking_at(target: np.ndarray, share: float, seat: np.ndarray, rest: np.ndarray) -> Pose:
    eyes = seat
    for _ in range(4):  # turning the head moves the eyes, and so the direction of the target
        gaze = np.array(direction_angles(target - eyes))
        turn = rest[:2] + gaze * share * np.array((1, _VERTICAL_SHARE))
        head = np.append(gaze - np.clip(gaze - turn, *_EYE_REACH), rest[2])
        head[0] = min(head[0], _FURTHEST_TURN)
        eyes = seat + (rotation(*head) - rotation(*rest)) @ _NECK_TO_EYES
    return Pose(eyes, head, np.array(direction_angles(target - eyes)))


def _turn(start: Pose, end: Pose) -> list[Pose]:
    steps = max(ceil(np.linalg.norm(end.head - start.head) / _HEAD_STEP), 1)
    pairs = (start.eyes, end.eyes), (start.head, end.head), (start.gaze, end.gaze)
    return [Pose(*(a + (b - a) * n / steps for a, b in pairs)) for n in range(1, steps)] + [end]


def mount_angles(mount: str) -> tuple[float, float]:
    """Each camera is upright, and aimed at the middling driver's eyes."""
    return direction_angles(np.array(MOUNTS[mount], float))


def views(script: Script, mount: str) -> list[View]:
    """One for each pose. Every third head is seen in infrared."""
    person = np.random.default_rng((script.head, 12))
    glasses = random_glasses(person)
    light = random_light(
        np.random.default_rng((script.head, script.glasses, 13)), script.head % 3 == 2
    )
    to_optical = FACING_CAMERA @ rotation(*mount_angles(mount)).T
    result = []
    for pose in script.poses:
        position = to_optical @ (pose.eyes - MOUNTS[mount])
        to_face = toward_camera(position).T @ to_optical
        result.append(
            View(
                *rotation_angles(to_face @ rotation(*pose.head)),
                *direction_angles(to_face @ direction(*pose.gaze)),
                closure=float(pose.shut),
                glasses=glasses if script.glasses else None,
                light=light,
                camera=Camera(_WIDTH, _HEIGHT, _FOCAL, tuple(position.tolist())),
            )
        )
    return result
