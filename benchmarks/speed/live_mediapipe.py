"""A bare MediaPipe FaceMesh on each looped clip at 30 Hz, for `live.py`, in its own environment.

As in `run`, a thread for each clip decodes. Here it also turns BGR into RGB, which is not counted.
"""

import queue
import sys
import threading
import time

import cv2
import mediapipe

PERIOD_S = 1 / 30


def capture(clip: str, mesh: object, frames: queue.Queue) -> None:
    due = time.monotonic()
    while True:
        video = cv2.VideoCapture(clip, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        while (bgr := video.read()[1]) is not None:
            rgb = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
            rgb.flags.writeable = False  # spares MediaPipe a copy
            due += PERIOD_S
            time.sleep(max(due - time.monotonic(), 0))
            frames.put((mesh, rgb))


def main() -> None:
    cv2.setNumThreads(1)
    frames: queue.Queue = queue.Queue(4)
    for clip in sys.argv[1:]:
        mesh = mediapipe.solutions.face_mesh.FaceMesh(max_num_faces=1, refine_landmarks=True)
        arguments = clip, mesh, frames
        threading.Thread(target=capture, args=arguments, name="capture", daemon=True).start()
    print("MediaPipe", mediapipe.__version__, flush=True)
    while True:
        mesh, rgb = frames.get()
        mesh.process(rgb)
