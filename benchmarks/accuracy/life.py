"""Print the figures of life, loops, passengers and new drivers. Arguments: DATA"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import cycle, islice, pairwise, permutations, repeat
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from benchmarks.accuracy import run_parts
from benchmarks.synthetic.photographs import RATE, WAYS, encoded, film, in_hand, jpeg
from benchmarks.synthetic.spoiling_tools import Scene, both, noise
from gaze_dynamics.core.records import EyeState, Frame
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.io.models.face import load_face_weights
from gaze_dynamics.vision.face.identity import Identity
from gaze_dynamics.vision.face.parameters import FaceParameters
from gaze_dynamics.vision.face.stage import FaceStage

CLIPS = "night_drives/*.mp4", "yawdd_clips/*.avi", "demo_clips/*.mp4", "by_reference/*/*.mp4"
# No threshold was chosen on these stills.
PHOTOGRAPHS = "by_reference/road_drivers/0[24]_031.jpg", "bioid/images/*0400.png"
LOOPED = "yawdd_clips/31*", "by_reference/*/day_man_053*", "zju_blinks/clips/*[137]M_FTN*"
# Nor on loops of these.
OTHER_LOOPED = (
    *("night_drives/*123*", "demo_clips/*2.mp4", "by_reference/*/unnamed_c*"),
    *("by_reference/*/*058*.mp4", "zju_blinks/clips/*[68]M_FNN*", "zju_blinks/clips/*[90]M_FBN*"),
)
ALONE = "053", "072", "095", "104_40", "049", "058"  # in the front row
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
    print(table.groupby("kind").agg(["sum", "count"]).to_string())


def other_loops(data: Path) -> None:
    """Each follows 2 s of the real clip, and lasts no whole number of frames."""
    rows, random = [], np.random.default_rng(7)
    scene = Scene(0, np.empty(0), 0, random)
    spoils = {"noise": noise(7), "jpeg, a fifth of the frames stale": both(noise(3), jpeg)}
    for path in files(data, *OTHER_LOOPED):
        pictures, rate = read(path)
        scale = min(640 / max(pictures[0].shape), 1)
        size = [2 * round(scale * side / 2) for side in pictures[0].shape[1::-1]]
        pictures = [cv2.resize(p, size, interpolation=cv2.INTER_AREA) for p in pictures]
        for to_and_fro in (False, False, True):
            length = min(random.uniform(0.3, 2) * rate, len(pictures) - 2 * rate - 1)
            start = random.integers(int(2 * rate), len(pictures) - int(length))
            at = np.arange(int(20 * rate)) % (length * (1 + to_and_fro))
            order = np.r_[start - int(2 * rate) : start, start + np.minimum(at, 2 * length - at)]
            exact = [pictures[int(index)] for index in order]
            stale = [exact[k - (k > 0 and random.random() < 0.2)] for k in range(len(exact))]
            films: dict[str, Iterator[Pixels]] = {"h264": encoded(exact, 30)}
            for (kind, spoil), source in zip(spoils.items(), (exact, stale), strict=True):
                films[kind] = map(spoil, source, repeat(scene))
            for kind, played in films.items():
                run = watch(played, rate).eval("signed = t - since")
                frozen, signed = run.query("t > 17").frozen.mean() > 0.9, run.signed.max() - 2
                rows.append((kind, frozen, signed > 4.5, signed > 10))
    table = pd.DataFrame(rows, columns=["kind", "frozen", "sign_after_4.5_s", "sign_after_10_s"])
    print(table.groupby("kind").agg(["sum", "count"]).to_string())


def other_people(data: Path) -> None:
    """Stills of people in cars, on whom nothing was chosen. Half of a person's follow a gap."""
    stage = FaceStage(weights(), FaceParameters())
    for name in ("infrared_cabin", "road_drivers"):
        halves, table = [], pd.read_csv(data / f"by_reference/{name}.csv")
        for person, stills in table.groupby("person").file:
            pictures = [cv2.imread(str(data / "by_reference" / name / file)) for file in stills]
            seen = [(p, stage.still(Frame(stamp=0, pixels=p))) for p in pictures]
            halves += [(person, seen[: len(seen) // 2]), (person, seen[len(seen) // 2 :])]
        rows = []
        for (first, before), (second, after) in permutations(halves, 2):
            identity = Identity(weights().common)
            for index, (pixels, face) in enumerate(before + after):
                face.stamp = nanoseconds(0.5 * index + 5 * (index >= len(before)))
                identity.changes(pixels, face, eyes_seen=face.eyes == EyeState.OPEN)
            rows.append((first != second, identity.number > 1))
        counts = pd.DataFrame(rows, columns=["another_person", "new_occupant"])
        print(name, counts.groupby("another_person").agg(["sum", "count"]).to_string())


def returns(data: Path) -> None:
    """Each driver is hidden for 1.5 s in every 5, and the light changes each time."""
    scene, changed = Scene(0, np.empty(0), 0, np.random.default_rng(0)), []
    for path in files(data, *CLIPS):
        pictures, rate = read(path)
        step, played = round(rate / 10), []
        for index, picture in enumerate(pictures[::step]):
            dim = noise(3)(picture // 3, scene) if index // 35 % 2 else picture
            played += [picture * 0] * 15 * (index % 35 == 34) + [dim]
        changed.append(watch(played, rate / step).occupant.max() > 1)
    print(f"A driver who comes back, taken for another: {sum(changed)} of {len(changed)}")


def people(data: Path) -> None:
    """ZJU's people follow each other in a hard cut, or come back in glasses after a gap."""
    bare = [read(path)[0] for path in files(data, "zju_blinks/clips/*FNN*")]
    changed = [watch(a + b, 30).occupant.max() == 2 for a, b in pairwise(bare)]
    print(f"Another person noticed: {sum(changed)} of {len(changed)}")
    rimmed = (read(path)[0] for path in files(data, "zju_blinks/clips/*FBN*"))
    same = (a + [a[0] * 0] * 60 + b for a, b in zip(bare, rimmed, strict=True))
    print("The same person taken for another:", sum(watch(f, 30).occupant.max() > 1 for f in same))
    for path in files(data, "yawdd_clips/[34]*", *(f"by_reference/*/*{n}*.mp4" for n in ALONE)):
        pictures, rate = read(path)
        run = watch((cv2.flip(picture, 1) for picture in pictures), rate)
        print(f"{path.name}, flipped into the passenger's seat: tracked {run.tracked.mean():.0%}")


if __name__ == "__main__":
    every = real, photographs, loops, other_loops, people, other_people, returns
    run_parts(__doc__, every)
