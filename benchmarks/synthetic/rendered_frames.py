"""The frames of the synthetic cabin video. Each pose is rendered once, and kept in a folder."""

import hashlib
import io
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.synthetic import rendered_cabin as cabin
from gaze_dynamics.io.files import write_atomically
from training import heads
from training.heads.head import make_head
from training.heads.kit import load_kit
from training.heads.render import render

_BLUR_PIXELS, _NOISE_LEVELS, _JPEG_QUALITY = 0.6, 2.0, 95
_NOISE_ROWS = 1000  # each frame's noise starts at a random one


class Films:
    def __init__(self, ict_facekit: Path, folder: Path) -> None:
        self._kit = load_kit(ict_facekit)
        sources = (__file__, cabin.__file__, *sorted(Path(heads.__file__).parent.glob("*.py")))
        digest = hashlib.sha256(b"".join(Path(source).read_bytes() for source in sources))
        self._folder = folder / digest.hexdigest()[:12]

    def frames(self, script: cabin.Script, mount: str) -> Iterator[np.ndarray]:
        """A held pose gets new sensor noise in every frame."""
        stills = self.stills(script, mount)
        rng, (height, width, _) = np.random.default_rng(script.head), stills[0].shape
        noise = np.rint(rng.normal(0, _NOISE_LEVELS, (height + _NOISE_ROWS, width, 1)))
        up, down = (np.maximum(way * noise, 0).astype(np.uint8).repeat(3, 2) for way in (1, -1))
        for moment in script.moments:
            rows = slice(first := rng.integers(_NOISE_ROWS), first + height)
            yield cv2.subtract(cv2.add(stills[moment.pose], up[rows]), down[rows])

    def stills(self, script: cabin.Script, mount: str) -> list[np.ndarray]:
        file = self._folder / f"{mount}-{script.head}{'-glasses' * script.glasses}.npz"
        if not file.exists():
            head, content = make_head(self._kit, script.head), io.BytesIO()
            np.savez(content, *(_filmed(render(head, v)[0]) for v in cabin.views(script, mount)))
            write_atomically(file, content.getvalue())
        with np.load(file) as jpegs:
            return [cv2.imdecode(jpeg, cv2.IMREAD_COLOR) for jpeg in jpegs.values()]


def _filmed(picture: np.ndarray) -> np.ndarray:
    blurred = cv2.GaussianBlur(picture, (3, 3), _BLUR_PIXELS)
    return cv2.imencode(".jpg", blurred, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1]
