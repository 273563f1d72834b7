import warnings

import numpy as np
import pandas as pd
import pytest

from benchmarks.scorers.pupil import read_stills, score_track, still_errors
from gaze_dynamics.core.records import EyeState, Pupil
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.models.pupil import load_pupil_model
from gaze_dynamics.vision.pupil.parameters import PupilParameters
from gaze_dynamics.vision.pupil.stage import PupilStage


def new_stage():
    return PupilStage(PupilParameters(), load_pupil_model())


def test_a_track_that_lags_and_misses_a_blink_is_scored_so():
    xs = [0, 0, 10, np.nan, np.nan, np.nan, 10]
    recorded = pd.DataFrame({"x_px": xs, "y_px": 0.0, "label": list("FFSNNNF")})
    recorded["valid"] = recorded["x_px"].notna().astype(int)
    pupils = [Pupil(stamp=0, x=x, y=0, eye=EyeState.OPEN) for x in (0, 0.5, 4.5, 9, 9, 9)]
    score = score_track([*pupils, Pupil(stamp=0, eye=EyeState.CLOSED)], recorded)
    assert score.distances == pytest.approx([0, 0.5, 5.5, np.nan], nan_ok=True)
    assert score.fixation_steps == pytest.approx([0.5])
    assert score.saccade_gains == pytest.approx([0.4])
    assert score.blinks_seen.tolist() == [False]
    assert score.shut_while_seen.tolist() == [False, False, False, True]


def test_real_stills_are_within_five_pixels(shared_data):
    stills = [still for still in read_stills(shared_data / "ir_pupil") if still.held_out]
    assert len(stills) == 388
    assert np.mean(still_errors(new_stage(), stills) <= 5) >= 0.85


def test_a_real_video_is_tracked_steadily_and_its_blinks_are_shut(shared_data):
    stage, recorded = new_stage(), pd.read_csv(shared_data / "ibdt/pupil_track.csv.gz")
    with VideoReader(str(shared_data / "ibdt/eye_video/s1_r4.avi"), warnings.warn) as frames:
        pupils = [stage.step(frame)[0] for frame in frames]
    score = score_track(pupils, recorded[recorded["recording"] == "s1_r4"])
    assert np.mean(score.distances <= 5) > 0.99
    assert np.nanmedian(score.fixation_steps) < 0.15
    assert np.nanmedian(score.saccade_gains) == pytest.approx(1, abs=0.07)
    assert score.blinks_seen.all()
    assert not score.shut_while_seen.any()
