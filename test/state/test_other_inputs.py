from math import nan

import numpy as np
import pytest

from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.state.other_inputs import EyeInput
from gaze_dynamics.state.parameters import StateParameters
from support.stories import Story


def eye(azimuth, opening, lag=0):
    arrays = {"azimuth": np.array([azimuth]), "eye_opening": np.array([opening])}
    return lambda stamp: [GazeSample(stamp=stamp - lag, **arrays)]


OPEN, SHUT, UNSEEN = eye(0.0, 1), eye(nan, 0), eye(nan, nan)


def watched():
    return Story(eye="eye_tracker").look("front", 1, context=OPEN).mark()


@pytest.mark.parametrize(
    ("fault", "within_s"), [(None, 0.5), (UNSEEN, 1.2), (eye(0.0, 1, 60 * SECOND), 0.5)]
)
def test_a_lost_tracker_is_named_and_is_optional(fault, within_s):
    story = watched().look("front", 0.2, context=OPEN)
    assert "eye_tracker" not in story.state.missing_inputs
    assert "eye_tracker" in story.look("front", within_s, context=fault).state.missing_inputs
    assert story.seen("readiness") == ["ready"]


def test_an_eye_seen_shut_ends_readiness_but_a_blink_does_not():
    story = watched().look("front", 0.3, context=SHUT).look("front", 1, context=OPEN)
    assert story.seen("readiness") == ["ready"]
    story.mark().look("front", 5, context=SHUT)
    assert story.first("eyes_closed") == pytest.approx(0.55, abs=0.1)
    assert story.look("front", 1, context=OPEN).seen("readiness") == ["ready", "not_ready", "ready"]


@pytest.mark.parametrize(("shut_below", "shut"), [(0.2, False), (0.4, True)])
def test_the_eye_is_shut_by_the_threshold_of_the_eye_events(shut_below, shut):
    witness = EyeInput(StateParameters(), shut_below)
    for now in (0, SECOND):
        witness.hear(*eye(nan, 0.3)(now), now)
    assert witness.shut(SECOND) is shut


def test_a_moment_without_the_eye_ends_no_closure():
    story = watched().look("front", 1, context=SHUT).mark().look("front", 0.5, context=UNSEEN)
    assert story.seen("readiness") == ["not_ready"]
