"""Print the figures of life, loops, passengers and new drivers. Usage: accuracy_life.py DATA"""

import argparse
from collections.abc import Iterable
from functools import cache
from itertools import cycle, islice, pairwise
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from photographs import RATE, WAYS, encoded, film, in_hand
from spoiling_tools import Scene, noise

from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.io.weights import load_face_weights
from gaze_dynamics.vision.face_parameters import FaceParameters
from gaze_dynamics.vision.face_stage import FaceStage

CLIPS = "night_drives/*.mp4", "yawdd_clips/*.avi", "demo_clips/*.mp4", "by_reference/*/*.mp4"
# No threshold was chosen on these stills.
PHOTOGRAPHS = "by_reference/road_drivers/0[24]_031.jpg", "bioid/images/*0400.png"
LOOPED = "yawdd_clips/31*", "by_reference/*/day_man_053*", "zju_blinks/clips/*[137]M_FTN*"
weights = cache(load_face_weights)


def files(data: Path, *patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in sorted(data.glob(pattern))]


def read(path: Path) -> tuple[list[Pixels], float]:
    capture, pictures = cv2.VideoCapture(str(path)), []
    while (picture := capture.read()[1]) is not None:
        pictures.append(picture)
    return pictures, capture.get(cv2.CAP_PROP_FPS)


def watch(pictures: Iterable[Pixels], rate: float) -> pd.DataFrame:
    stage, rows = FaceStage(weights(), FaceParameters()), []
    for index, pixels in enumerate(pictures):
        (face,) = stage.step(Frame(stamp=nanoseconds(index / rate), pixels=pixels))
        rows.append((index / rate, face.since_life, face.frozen, face.occupant, face.quality > 0))
    return pd.DataFrame(rows, columns=["t", "since", "frozen", "occupant", "tracked"])


def real(data: Path) -> None:
    for path in files(data, *CLIPS, "zju_blinks/clips/*"):
        run = watch(*read(path))
        signed = run[np.isfinite(run.since)]
        print(
            f"{path.name[:20]:21}first sign {signed.t.min():.1f} s, longest without "
            f"{signed.since.max():.1f} s, frozen {run.frozen.sum()}, "
            f"occupants {run.occupant.max()}, tracked {run.tracked.mean():.0%}"
        )


def photographs(data: Path) -> None:
    stage = FaceStage(weights(), FaceParameters())
    for path in files(data, *PHOTOGRAPHS):
        picture = cv2.imread(str(path))
        face = stage.still(Frame(stamp=0, pixels=picture))
        eyes = np.array((face.left_iris, face.right_iris))
        films = {name: film(picture, eyes, way, 5) for name, way in WAYS.items()}
        films["h264"] = encoded(film(picture, eyes, in_hand, 5), 36)
        alive = [name for name, f in films.items() if np.isfinite(watch(f, RATE).since).any()]
        print(f"{path.name}: a sign in {len(alive)} of {len(films)} ways", *alive)


def loops(data: Path) -> None:
    rows, scene = [], Scene(0, np.empty(0), 0, np.random.default_rng(0))
    for path in files(data, *LOOPED):
        pictures, rate = read(path)
        two_s = pictures[: int(2 * rate)]
        for loop in (two_s[: int(0.7 * rate)], two_s, two_s + two_s[-2:0:-1]):
            exact = list(islice(cycle(loop), int(9 * rate)))
            noisy = (noise(5)(picture, scene) for picture in exact)
            for kind, played in (("exact", exact), ("noise", noisy), ("h264", encoded(exact, 28))):
                late = watch(played, rate).query("t > 6.5")
                rows.append((kind, late.frozen.mean() > 0.9, (late.t - late.since).max() > 4.5))
    table = pd.DataFrame(rows, columns=["kind", "frozen", "fresh_sign"])
    print(table.groupby("kind").agg(["sum", "count"]))


def people(data: Path) -> None:
    """ZJU's people follow each other in a hard cut, or come back in glasses after a gap."""
    bare = [read(path)[0] for path in files(data, "zju_blinks/clips/*FNN*")]
    changed = [watch(a + b, 30).occupant.max() == 2 for a, b in pairwise(bare)]
    print(f"Another person noticed: {sum(changed)} of {len(changed)}")
    rimmed = (read(path)[0] for path in files(data, "zju_blinks/clips/*FBN*"))
    same = (a + [a[0] * 0] * 60 + b for a, b in zip(bare, rimmed, strict=True))
    print("The same person taken for another:", sum(watch(f, 30).occupant.max() > 1 for f in same))
    for path in files(data, "yawdd_clips/[34]*", "by_reference/*/*049*.mp4"):
        pictures, rate = read(path)
        run = watch((cv2.flip(picture, 1) for picture in pictures), rate)
        print(f"{path.name}, flipped into the passenger's seat: tracked {run.tracked.mean():.0%}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (real, photographs, loops, people)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](arguments.data)
