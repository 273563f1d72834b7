"""Print the face stage's accuracy, with default settings, on the public sets under DATA."""

import argparse
from pathlib import Path

from benchmarks.scorers.face_clips import score_cabin_clip, score_eye_state
from benchmarks.scorers.face_stills import score_bioid, score_columbia, score_pointing04
from gaze_dynamics.io.models.face import load_face_weights
from gaze_dynamics.vision.face.parameters import FaceParameters
from gaze_dynamics.vision.face.stage import FaceStage


def new_stage() -> FaceStage:
    return FaceStage(load_face_weights(), FaceParameters())


def show(name: str, scores: dict[str, float]) -> None:
    print(f"{name:30}", *(f"{key} {value:.3f} " for key, value in scores.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    for clip in sorted([*data.glob("night_drives/*.mp4"), *data.glob("yawdd_clips/*.avi")]):
        show(clip.name, score_cabin_clip(new_stage(), clip))
    clip = data / "demo_clips/incluit_video2.mp4"
    show(clip.name, score_eye_state(new_stage(), clip, clip.with_name(f"{clip.stem}_eyes.csv")))
    show("BioID", score_bioid(new_stage(), data / "bioid"))
    show("Pointing'04", score_pointing04(new_stage(), data / "pointing04"))
    for people, scores in score_columbia(new_stage(), data / "columbia_gaze_eyes").items():
        show(f"Columbia, {people}", scores)


if __name__ == "__main__":
    main()
