"""Accuracy of each pupil method on the ir_pupil stills and the I-BDT eye videos."""

import argparse
import warnings
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.scorers.pupil import (
    DEVELOPMENT_VIDEO,
    TrackScore,
    read_stills,
    score_track,
    still_errors,
)
from gaze_dynamics.core.records import EyeState, Pupil
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.models.pupil import load_pupil_model
from gaze_dynamics.vision.pupil.parameters import PupilParameters
from gaze_dynamics.vision.pupil.stage import PupilStage


def new_stage(method: str) -> PupilStage:
    return PupilStage(PupilParameters.model_validate({"method": method}), load_pupil_model())


def show_stills(method: str, folder: Path) -> None:
    stills = list(read_stills(folder))
    errors = still_errors(new_stage(method), stills)
    held_out = np.array([still.held_out for still in stills])
    for name, part in (("held out", errors[held_out]), ("all", errors)):
        print(
            f"  {len(part)} stills, {name}: within 5 px {np.mean(part <= 5):.1%}, "
            f"2 px {np.mean(part <= 2):.1%}, no pupil {np.isnan(part).mean():.1%}, "
            f"median error {np.nanmedian(part):.2f} px"
        )


def score_video(method: str, video: Path, recorded: pd.DataFrame) -> TrackScore:
    stage = new_stage(method)
    with VideoReader(str(video), warnings.warn) as frames:
        pupils = [r for frame in frames for r in stage.step(frame) if isinstance(r, Pupil)]
    return score_track(pupils, recorded[recorded["recording"] == video.stem])


def show_videos(name: str, scores: Sequence[TrackScore]) -> None:
    score = TrackScore(*map(np.concatenate, zip(*map(astuple, scores), strict=True)))
    median, high = np.nanpercentile(score.fixation_steps, (50, 95))
    states = ", ".join(f"{s.label} {np.sum(score.gap_states == s)}" for s in EyeState)
    print(
        f"  {len(scores)} videos, {name}: within 5 px {np.mean(score.distances <= 5):.1%} "
        f"of {len(score.distances)} frames, shut in {score.shut_while_seen.sum()}\n"
        f"    step in fixations: median {median:.2f} px, 95% {high:.2f} px; "
        f"saccade gain {np.nanmedian(score.saccade_gains):.3f}\n"
        f"    shut in {score.blinks_seen.sum()} of {len(score.blinks_seen)} gaps; frames: {states}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds ir_pupil and ibdt")
    data = parser.parse_args().data
    recorded = pd.read_csv(data / "ibdt/pupil_track.csv.gz")
    videos = sorted((data / "ibdt/eye_video").glob("*.avi"))
    for method in ("network", "paper"):
        print(method)
        show_stills(method, data / "ir_pupil")
        scores = {video.stem: score_video(method, video, recorded) for video in videos}
        show_videos("held out", [scores[name] for name in scores if name != DEVELOPMENT_VIDEO])
        show_videos("all", list(scores.values()))


if __name__ == "__main__":
    main()
