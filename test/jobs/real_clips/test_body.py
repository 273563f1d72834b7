"""Hands and posture through the whole graph."""

import os
from pathlib import Path

import pandas as pd
import pytest

from benchmarks.accuracy.body import first_alert, hand_times, postures, score_call
from benchmarks.accuracy.cabin import RESTING_S, Run
from gaze_dynamics import Monitor
from gaze_dynamics.core.records import Posture
from gaze_dynamics.core.records.body import HAND_AT_HEAD
from support.faces import clip_frames
from support.hands import with_hand


@pytest.fixture
def acted(shared_data):
    """Runs the clips of some events. They may not be kept, so ACTED_CABIN names their folder."""
    folder = Path(os.environ.get("ACTED_CABIN", shared_data / "by_reference/acted_cabin"))
    if not folder.is_dir():
        pytest.skip("needs by_reference/acted_cabin, unpacked")
    clips = pd.read_csv(shared_data / "by_reference/acted_cabin.csv").itertuples()
    return lambda *events: [
        (Run(folder / c.file, RESTING_S), c) for c in clips if c.event in events
    ]


def test_a_call_is_named_and_ends_ready_only_while_it_lasts(acted):
    calls = [score_call(run, clip.start_s, clip.end_s) for run, clip in acted("phone")]
    assert [(c.ready <= 0.05, c.named_after_s <= 0.7, c.ticks_changed) for c in calls] == [
        (True, True, 0)
    ] * 2


def test_shut_eyes_and_turned_heads_invent_no_hand(acted):
    runs = acted("eyes_closed", "look_left", "look_right")
    assert [hand_times(run) for run, _ in runs] == [[]] * 3


def test_a_driver_who_ducks_is_alerted_and_is_no_empty_seat(acted):
    ((run, clip),) = acted("duck")
    assert first_alert(run, run.records) <= clip.start_s + 4
    assert Posture.SLUMPED in postures(run) and Posture.EMPTY_SEAT not in postures(run)


def test_a_drawn_hand_and_a_black_lens_reach_the_state(face_clip):
    monitor, frames = Monitor(), clip_frames(face_clip)[:45]
    frames[15:30] = [with_hand(frame, 400, 370, 170) for frame in frames[15:30]]
    answers = [monitor.process(frame, (1 + index) / 15) for index, frame in enumerate(frames)]
    held = [now.zone.hand in HAND_AT_HEAD for now in answers]
    assert all(held[23:30]) and not any(held[:15] + held[38:])
    assert "hand_at_head" in answers[29].state.reasons
    for index in range(46, 60):
        now = monitor.process(0 * frames[0], index / 15)
    assert "lens_blocked" in now.state.reasons


@pytest.mark.parametrize(
    "clip",
    [  # test_drowsiness.py checks the other two cabin clips
        "night_drives/P1043123_720.mp4",
        "yawdd_clips/11-FemaleGlasses.avi.avi",
        "yawdd_clips/46-MaleGlasses-Yawning.avi",
    ],
)
def test_ordinary_driving_invents_no_hand(shared_data, clip):
    assert hand_times(Run(shared_data / clip)) == []
