"""`analyze` with its report, against a script that only decodes the video and runs MediaPipe.

Each clip is looped to the full length. Both commands are timed from start to exit, in turn.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.cost import PROGRAM, Cost, apart, cost_of

PEER = Path(__file__).with_name("mediapipe_script.py")
WARM_UP_S = 1  # compiles our kernels if need be, and brings both into the disk's cache


def looped(clip: Path, folder: Path, length_s: float) -> Path:
    from benchmarks.speed import recordings

    return recordings.video(clip, folder, length_s)


def race(python: Path, clip: Path, length_s: float) -> tuple[Cost, Cost]:
    with TemporaryDirectory() as scratch:
        video = apart(looped, clip, Path(scratch), length_s)
        theirs = cost_of(python, PEER, video)
        return theirs, cost_of(PROGRAM, "analyze", video, "--out", Path(scratch, "results"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="an interpreter that has mediapipe==0.10.21")
    parser.add_argument("clips", type=Path, nargs="+", metavar="clip", help="a face video")
    parser.add_argument("--minutes", type=float, default=10)
    arguments = parser.parse_args()
    race(arguments.python, arguments.clips[0], WARM_UP_S)
    for clip in arguments.clips:
        theirs, ours = race(arguments.python, clip, 60 * arguments.minutes)
        print(f"{clip.name}, {arguments.minutes:g} min\n  MediaPipe {theirs}\n  analyze   {ours}")
        wall, cpu = theirs.wall_s / ours.wall_s, theirs.cpu_s / ours.cpu_s
        print(f"  {wall:.2f}x by the clock, {cpu:.2f}x in CPU time", flush=True)


if __name__ == "__main__":
    main()
