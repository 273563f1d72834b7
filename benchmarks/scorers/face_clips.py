"""The face stage on video: following the driver, and the state of the eyes."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from gaze_dynamics.core.records import EyeState, Face, Tracking
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.vision.face.stage import FaceStage

# Model-labelled: in the cabin clips, anyone else's face is within this share of the left edge.
_PASSENGER_EDGE = 0.2


def score_cabin_clip(stage: FaceStage, clip: Path) -> dict[str, float]:
    """Shares of all frames. The stage must be fresh."""
    faces, width = _track(stage, clip)
    centres = np.array([face.box[0] + face.box[2] / 2 for face in faces]) / width
    return {
        "driver": float(np.mean(centres > _PASSENGER_EDGE)),
        "passenger": float(np.mean(centres <= _PASSENGER_EDGE)),
        "coarse": float(np.mean([face.tracking is Tracking.COARSE for face in faces])),
        "eyes_known": float(np.mean([face.eyes is not EyeState.UNKNOWN for face in faces])),
    }


def score_eye_state(stage: FaceStage, clip: Path, labels: Path) -> dict[str, float]:
    """Agreement with ranges of frames labelled open or closed. Unknown counts as wrong."""
    faces, _ = _track(stage, clip)
    ranges = pd.read_csv(labels).query("state != 'partial'")
    agrees = [
        face.eyes.label == state
        for first, last, state in zip(
            ranges.first_frame, ranges.last_frame, ranges.state, strict=True
        )
        for face in faces[first : last + 1]
    ]
    return {"agreement": float(np.mean(agrees))}


def _track(stage: FaceStage, clip: Path) -> tuple[list[Face], int]:
    faces, width = [], 0
    with VideoReader(str(clip), warnings.warn) as frames:
        for frame in frames:
            faces += stage.step(frame)
            width = frame.pixels.shape[1]
    return faces, width
