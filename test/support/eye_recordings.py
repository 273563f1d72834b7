"""A synthetic eye that looks about and blinks once, as pictures or as a gaze log."""

import cv2
import numpy as np

from support.eye_images import eye_image
from support.recordings import write_video
from support.task_signals import reading

RATE = 25
PLACES = (-40, 10), (30, -15), (-10, 20), (45, 5)  # pixels; a second at each
BLINK = range(60, 65)  # frames


def eye_frames():
    return [
        eye_image(*PLACES[index // RATE], opening=float(index not in BLINK), seed=index)
        for index in range(RATE * len(PLACES))
    ]


def write_eye_video(path):
    write_video(path, [cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR) for frame in eye_frames()])
    return path


def write_gaze_log(path, times, x, y, columns="t,x,y"):
    np.savetxt(path, np.c_[times, x, y], "%.6f", ",", header=columns, comments="")
    return path


def write_reading_log(path, duration_s, start_s=0.0):
    times = np.arange(round(duration_s * 60)) / 60
    return write_gaze_log(path, start_s + times, *reading(times))
