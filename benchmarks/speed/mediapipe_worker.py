"""Time MediaPipe on blocks of frames from `face.py`, in MediaPipe's own environment.

Its argument is FaceMesh or Holistic.
Each block is a line "frames height width" and then BGR bytes; each answer is "seconds found".
"""

import sys
import time

import cv2
import mediapipe
import numpy as np


def main() -> None:
    cv2.setNumThreads(1)
    source = sys.stdin.buffer
    if sys.argv[1] == "Holistic":
        solution = mediapipe.solutions.holistic.Holistic(refine_face_landmarks=True)
        faces = "face_landmarks"
    else:
        solution = mediapipe.solutions.face_mesh.FaceMesh(max_num_faces=1, refine_landmarks=True)
        faces = "multi_face_landmarks"
    with solution:
        print(mediapipe.__version__, flush=True)
        while line := source.readline():
            count, height, width = map(int, line.split())
            block = np.frombuffer(source.read(count * height * width * 3), np.uint8)
            found, start = 0, time.process_time()
            for bgr in block.reshape(count, height, width, 3):
                rgb = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
                rgb.flags.writeable = False  # spares MediaPipe a copy
                found += bool(getattr(solution.process(rgb), faces))
            print(time.process_time() - start, found, flush=True)


if __name__ == "__main__":
    main()
