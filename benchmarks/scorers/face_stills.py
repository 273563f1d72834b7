"""The face stage on public sets of stills: iris position, head pose and gaze angle.

Each folder holds its images and a `labels.csv`. Angles are in degrees and rates from 0 to 1.
"""

from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Face, Frame
from gaze_dynamics.vision.face.stage import FaceStage

_COLUMBIA_CHECKED = (*range(1, 11), 26, 28)  # people on whom thresholds were checked
_COLUMBIA_PADDING = (130, 250, 120, 120)  # its crops show only the eyes


def score_bioid(stage: FaceStage, folder: Path) -> dict[str, float]:
    """The worse eye's error over the distance between the eyes. A missed face is a failure."""
    labels = pd.read_csv(folder / "labels.csv")
    faces = _faces(stage, folder, labels)
    left = labels[["left_eye_x", "left_eye_y"]].to_numpy()
    right = labels[["right_eye_x", "right_eye_y"]].to_numpy()
    errors = np.maximum(
        np.linalg.norm([face.left_iris for face in faces] - left, axis=1),
        np.linalg.norm([face.right_iris for face in faces] - right, axis=1),
    ) / np.linalg.norm(left - right, axis=1)
    return {f"within_{limit}": float(np.mean(errors <= limit)) for limit in (0.1, 0.05, 0.025)}


def score_pointing04(stage: FaceStage, folder: Path) -> dict[str, float]:
    """Images with |tilt| <= 60. A profile with no pose counts as read wrongly."""
    labels = pd.read_csv(folder / "labels.csv").query("abs(tilt_deg) <= 60")
    pan = -np.degrees([face.head_azimuth for face in _faces(stage, folder, labels)])
    true_pan, tilt = labels.pan_deg.to_numpy(), labels.tilt_deg.to_numpy()
    near, profile = (abs(true_pan) <= 45) & (abs(tilt) <= 30), abs(true_pan) >= 75
    return {
        "found": float(np.isfinite(pan).mean()),
        "yaw_error": float(np.nanmean(abs(pan - true_pan)[near])),
        "profile_side": float(np.mean((pan * np.sign(true_pan))[profile] > 45)),
    }


def score_columbia(stage: FaceStage, folder: Path) -> dict[str, dict[str, float]]:
    """Head straight, each person's mean removed: for everyone, and for those held out."""
    labels = pd.read_csv(folder / "labels.csv").query("head_yaw_deg == 0")
    faces = _faces(stage, folder, labels, _COLUMBIA_PADDING)
    table = labels.assign(
        azimuth=np.degrees([face.gaze_azimuth for face in faces]),
        elevation=np.degrees([face.gaze_elevation for face in faces]),
    )
    held_out = table[~table.subject.isin(_COLUMBIA_CHECKED)]
    return {"all": _gaze_errors(table), "held_out": _gaze_errors(held_out)}


def _gaze_errors(table: pd.DataFrame) -> dict[str, float]:
    answered = table.dropna()
    scores = {"answered": len(answered) / len(table)}
    for axis, columns in (
        ("horizontal", ["azimuth", "gaze_h_deg"]),
        ("vertical", ["elevation", "gaze_v_deg"]),
    ):
        centred = answered[columns] - answered.groupby("subject")[columns].transform("mean")
        read, true = centred.to_numpy().T
        gain = read @ true / (read @ read)
        scores[axis] = float(np.mean(abs(read - true)))
        scores[f"{axis}_after_gain"] = float(np.mean(abs(gain * read - true)))
        scores[f"{axis}_gain"] = float(gain)
    return scores


def _faces(
    stage: FaceStage,
    folder: Path,
    labels: pd.DataFrame,
    padding: tuple[int, int, int, int] = (0, 0, 0, 0),
) -> list[Face]:
    faces = []
    for name in labels.file:
        image = cv2.imread(str(folder / name))
        if image is None:
            raise InputError(f"{folder / name}: not a readable image")
        padded = cv2.copyMakeBorder(image, *padding, cv2.BORDER_CONSTANT, value=(128, 128, 128))
        faces.append(stage.still(Frame(stamp=0, pixels=np.asarray(padded, np.uint8))))
    return faces
