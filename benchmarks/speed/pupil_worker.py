"""Time pupil-detectors on blocks of frames from `pupil.py`, in its own environment.

Each block is a line "frames height width" and then grey bytes; each answer is "seconds".
"""

import sys
import time

import numpy as np
import pupil_detectors


def main() -> None:
    source = sys.stdin.buffer
    detector = pupil_detectors.Detector2D()
    print(pupil_detectors.__version__, flush=True)
    while line := source.readline():
        count, height, width = map(int, line.split())
        block = np.frombuffer(bytearray(source.read(count * height * width)), np.uint8)
        start = time.process_time()
        for grey in block.reshape(count, height, width):
            detector.detect(grey)
        print(time.process_time() - start, flush=True)


if __name__ == "__main__":
    main()
