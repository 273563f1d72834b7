"""The lane stage on road video and stills, and on lane changes made by warping that video."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from math import nan
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.context.lane.stage import LaneStage
from gaze_dynamics.core.records import Frame, LaneState, Marking, Side
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.io.media.images import read_still
from gaze_dynamics.io.media.video import VideoReader

Markings = tuple[Marking, Marking]
# Udacity's course material has no labels. These are model-labelled, by looking at each picture.
CLIP_MARKINGS = Marking.DASHED, Marking.SOLID
_STILLS_LIKE_CLIP = {"solidWhiteCurve", "solidWhiteRight", "straight_lines2"}  # others: reversed


def read_road_clip(folder: Path) -> list[Frame]:
    with VideoReader(folder / "solidWhiteRight.mp4") as video:
        return list(video)


def read_road_stills(folder: Path) -> dict[str, tuple[Frame, Markings]]:
    return {
        path.stem: (
            Frame(stamp=0, pixels=read_still(path)),
            CLIP_MARKINGS if path.stem in _STILLS_LIKE_CLIP else CLIP_MARKINGS[::-1],
        )
        for path in sorted(folder.glob("frames_*/*.jpg"))
    }


class HardRoad(NamedTuple):
    path: Path
    clear: bool  # whether both markings are
    crossings: list[Side]


def read_hard_roads(folder: Path) -> dict[str, HardRoad]:
    """OpenLKA's clips, whose labels are model-labelled, and a motorway with a seam of tar."""
    sides = {"left": [Side.LEFT], "right_begins": [Side.RIGHT]}
    with (folder / "labels.csv").open(newline="") as labels:
        clips = {
            row["clip"]: HardRoad(
                folder / "clips" / f"{row['clip']}.mp4",
                row["two_markings_clear"] == "True",
                sides.get(row["crossing"], []),
            )
            for row in csv.DictReader(labels)
        }
    return clips | {"highway": HardRoad(folder / "highway.mp4", True, [])}


class Variant(NamedTuple):
    """A change to the picture that should not change the answer."""

    change: Callable[[Pixels], Pixels]
    mirrors: bool = False

    def of(self, frame: Frame) -> Frame:
        return replace(frame, pixels=np.ascontiguousarray(self.change(frame.pixels)))

    def markings(self, original: Markings) -> Markings:
        return original[::-1] if self.mirrors else original


def _scaled(factor: float) -> Variant:
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
    return Variant(
        lambda p: np.asarray(cv2.resize(p, None, fx=factor, fy=factor, interpolation=method))
    )


def _cropped(left: float, top: float, right: float, bottom: float) -> Variant:
    def crop(pixels: Pixels) -> Pixels:
        height, width = pixels.shape[:2]
        rows = slice(round(top * height), round((1 - bottom) * height))
        return pixels[rows, round(left * width) : round((1 - right) * width)]

    return Variant(crop)


def rolled(clockwise_deg: float) -> Variant:
    def turn(pixels: Pixels) -> Pixels:
        height, width = pixels.shape[:2]
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), -clockwise_deg, 1)
        turned = cv2.warpAffine(pixels, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
        return np.asarray(turned)

    return Variant(turn)


def _noisy(pixels: Pixels) -> Pixels:
    noise = np.random.default_rng(int(pixels[::16, ::16].sum())).normal(0, 8, pixels.shape)
    return np.clip(pixels + noise, 0, 255).astype(np.uint8)


VARIANTS = {
    "as recorded": Variant(lambda pixels: pixels),
    "mirrored": Variant(lambda pixels: pixels[:, ::-1], mirrors=True),
    "a third of the size": _scaled(1 / 3),
    "twice the size": _scaled(2),
    "top 35% cut": _cropped(0, 0.35, 0, 0),
    "left 20% and bottom 10% cut": _cropped(0.2, 0, 0, 0.1),
    "a quarter as bright": Variant(lambda pixels: pixels // 4),
    "grey": Variant(lambda pixels: np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY))),
    "noise of 8 levels": Variant(_noisy),
}


def follow(frames: Iterable[Frame], parameters: LaneParameters | None = None) -> list[LaneState]:
    stage = LaneStage(parameters or LaneParameters())
    return [state for frame in frames for state in stage.step(frame)]


def has_markings(state: LaneState, markings: Markings) -> bool:
    return (state.left_marking, state.right_marking) == markings


def known_share(states: Iterable[LaneState]) -> float:
    return float(np.mean([state.touching != Side.UNKNOWN for state in states]))


def touches(states: Iterable[LaneState]) -> list[LaneState]:
    """The first state of each spell of touching."""
    spells = groupby(states, lambda state: state.touching)
    return [next(spell) for side, spell in spells if side in (Side.LEFT, Side.RIGHT)]


class Shear(NamedTuple):
    """Moves the camera sideways over a flat road. Whatever stands on the road leans."""

    horizon: float  # row
    camera_height_m: float

    def frames(self, frames: Sequence[Frame], leftward_m: Floats) -> Iterator[Frame]:
        for frame, shift in zip(frames, leftward_m / self.camera_height_m, strict=True):
            pixels, top = frame.pixels.copy(), round(self.horizon)
            road = pixels[top:]
            matrix = np.array(((1, shift, shift * (top - self.horizon)), (0, 1, 0)))
            size = road.shape[1], road.shape[0]
            road[:] = cv2.warpAffine(road, matrix, size, borderMode=cv2.BORDER_REPLICATE)
            yield replace(frame, pixels=pixels)


# Where the clip's markings meet, and the height at which its lane is 3.6 m wide.
CLIP_SHEAR = Shear(horizon=305.0, camera_height_m=1.2)


class Crossing(NamedTuple):
    sides: list[Side]  # of every touch reported
    error_s: float  # of the first touch's time; positive is late
    known: float  # the share of frames with a lane
    last: LaneState


def score_crossing(
    frames: Sequence[Frame], shear: Shear, lateral_speed: float, start_s: float
) -> Crossing:
    """Slide the video one lane sideways, from `start_s` on.

    The true moment adds the known shift to the offsets measured in the unwarped video, so the
    error shows lag and lost markings, but no bias that the two runs share.
    """
    parameters = LaneParameters()
    t = np.array([seconds(frame.stamp) for frame in frames])
    sign = np.sign(lateral_speed)
    moved = np.clip((t - start_s) * abs(lateral_speed), 0, parameters.nominal_lane_width_m)
    reach = (parameters.vehicle_width_m + parameters.marking_width_m) / 2
    room = np.array([state.width / 2 - sign * state.offset - reach for state in follow(frames)])
    gap = room - moved
    at = int(np.argmax(gap <= 0))
    true_s = np.interp(0, gap[[at, at - 1]], t[[at, at - 1]])
    states = follow(shear.frames(frames, sign * moved))
    found = touches(states)
    return Crossing(
        [state.touching for state in found],
        float(seconds(found[0].touched_at) - true_s) if found else nan,
        known_share(states),
        states[-1],
    )
