"""Decode a video and run MediaPipe FaceMesh with irises on each frame, as its own examples do.

It runs in MediaPipe's environment, with every library's default threads, and keeps nothing.
"""

import sys

import cv2
import mediapipe


def main(video: str) -> None:
    capture = cv2.VideoCapture(video)
    found = 0
    with mediapipe.solutions.face_mesh.FaceMesh(max_num_faces=1, refine_landmarks=True) as mesh:
        while (bgr := capture.read()[1]) is not None:
            rgb = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
            rgb.flags.writeable = False  # spares MediaPipe a copy
            found += bool(mesh.process(rgb).multi_face_landmarks)
    if not found:
        sys.exit(f"{video}: no face")


if __name__ == "__main__":
    main(sys.argv[1])
