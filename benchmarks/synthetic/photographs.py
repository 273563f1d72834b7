"""Synthetic films of a real photograph: what a camera sees of it, in many ways."""

import io
from collections.abc import Callable, Iterable, Iterator

import av
import cv2
import numpy as np

from benchmarks.synthetic.spoiling_tools import (
    Scene,
    Spoil,
    across_eyes,
    both,
    inside,
    lit,
    noise,
    oval,
    paint,
)
from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels

RATE = 25
SKIN, DARK, WHITE = (110, 130, 170), (25, 25, 25), (250, 250, 250)


def wave(scene: Scene, hertz: float) -> float:
    """Between -1 and 1, and never quite repeating."""
    turn = 2 * np.pi * hertz * scene.t
    return float(0.7 * np.sin(turn) + 0.3 * np.sin(1.618 * turn))


def held(pose: Callable[[Scene], tuple[float, ...]]) -> Spoil:
    """`pose` is the print's pan, tilt and roll in degrees, and its shift in eye distances."""

    def spoil(pixels: Pixels, scene: Scene) -> Pixels:
        pan, tilt, roll, *shift = pose(scene)
        distance, (x, y) = 10 * scene.span, scene.eyes.mean(axis=0)
        plane = rotation(*np.radians((roll, pan, tilt)))
        plane[:, 2] = np.multiply(shift, scene.span) + np.array((0, 0, distance))
        lens = np.array(((distance, 0, x), (0, distance, y), (0, 0, 1)))
        to_image = lens @ plane @ np.array(((1, 0, -x), (0, 1, -y), (0, 0, 1)))
        size = pixels.shape[1::-1]
        return cv2.warpPerspective(pixels, to_image, size, borderMode=cv2.BORDER_REPLICATE)

    return spoil


def passing(wide: float, high: float, colour: tuple, way: tuple[float, float]) -> Spoil:
    """An oval with those radii, which goes to and fro over the face. All is in eye distances."""

    def spoil(pixels: Pixels, scene: Scene) -> Pixels:
        dx, dy = np.multiply(way, wave(scene, 0.45))
        centre = scene.eyes.mean(axis=0) + np.array((0, 0.4 * scene.span))

        def shape(x: Floats, y: Floats) -> Floats:
            return inside(oval(2.5 * x - dx, 2.5 * y + 0.4 - dy, wide, high))

        return paint(pixels, [centre], 2.5 * scene.span, shape, colour)

    return spoil


def at_times(spoil: Spoil) -> Spoil:
    """For as long as a blink, about once a second."""
    return lambda pixels, scene: spoil(pixels, scene) if wave(scene, 0.9) > 0.6 else pixels


def smeared(pixels: Pixels, scene: Scene) -> Pixels:
    across, down = 1 + scene.random.integers(0.15 * scene.span + 1, size=2) * (wave(scene, 1) > 0)
    return cv2.blur(pixels, (across, down))


def jpeg(pixels: Pixels, scene: Scene) -> Pixels:
    quality = cv2.IMWRITE_JPEG_QUALITY, int(scene.random.integers(12, 50))
    return cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)


def encoded(pictures: Iterable[Pixels], crf: int, rate: int = RATE) -> Iterator[Pixels]:
    """Through H.264 and back."""
    file, options = io.BytesIO(), {"crf": str(crf), "preset": "veryfast", "g": "37", "threads": "1"}
    with av.open(file, "w", "mp4") as video:
        stream = video.add_stream("libx264", rate=rate, options=options)
        for index, picture in enumerate(pictures):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        video.mux(stream.encode())
    file.seek(0)
    with av.open(file, "r") as video:
        yield from (frame.to_ndarray(format="bgr24") for frame in video.decode())


shaken = held(lambda s: (0, 0, *s.random.normal(0, (1, 0.04, 0.04)), 0))
in_hand = held(lambda s: tuple(k * wave(s, 0.3 + k / 70) for k in (25, 18, 10, 0.5, 0.3, 1.5)))
WAYS: dict[str, Spoil] = {
    "noise": noise(14),
    "jpeg": both(noise(4), jpeg),
    "flicker": lit(lambda x, y, t: 0.75 + 0.3 * np.sin(37 * t + 1.5 * y)),
    "street lamps": lit(lambda x, y, t: 0.7 + 0.5 * np.sin(4 * t + x + 0.3 * y)),
    "shadows": lit(lambda x, y, t: 0.45 + 0.55 * (np.sin(5 * t + 4 * y + 0.3 * x) > -0.3)),
    "dappled": lit(lambda x, y, t: 0.7 + 0.4 * np.sin(6 * x + 7 * t) * np.sin(5 * y - 3 * t)),
    "shaking": both(shaken, smeared),
    "swinging": held(lambda s: (0, 0, 20 * wave(s, 0.8), -wave(s, 0.8), 0, 0)),
    "sliding": held(lambda s: (0, 0, 0, 1.5 * wave(s, 0.4), 0.5 * wave(s, 0.7), 0)),
    "tilting": held(lambda s: (45 * wave(s, 0.5), 40 * wave(s, 0.37), 0, 0, 0, 0)),
    "zooming": held(lambda s: (0, 0, 0, 0, 0, 3.5 * wave(s, 0.6))),
    "in a hand": in_hand,
    "a hand passes": passing(0.7, 1.0, SKIN, (2.5, 0.5)),
    "a finger passes": passing(3, 0.12, SKIN, (0, 1.3)),
    "a pen passes": passing(3, 0.05, DARK, (0, 1.3)),
    "a charm passes": passing(0.25, 0.15, DARK, (1.2, 1.3)),
    "a glint passes": passing(0.2, 0.15, WHITE, (1.5, 0.1)),
    "a strip on the eyes": at_times(across_eyes(lambda x, y: inside(oval(x, y, 1.5, 0.13)), SKIN)),
}


def film(photograph: Pixels, eyes: Floats, spoil: Spoil, length_s: float) -> Iterator[Pixels]:
    """Each way comes with a little sensor noise."""
    span, random = float(np.linalg.norm(eyes[0] - eyes[1])), np.random.default_rng(0)
    for index in range(round(length_s * RATE)):
        yield both(spoil, noise(2))(photograph, Scene(index / RATE, eyes, span, random))
