from math import radians

import pytest

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.vision.eyelids import Eyelids
from gaze_dynamics.vision.face_parameters import FaceParameters

OPEN, CLOSED, UNKNOWN = EyeState.OPEN, EyeState.CLOSED, EyeState.UNKNOWN
drivers = pytest.mark.parametrize(("wide", "shut"), [(0.32, 0.12), (0.18, 0.08)])


@pytest.fixture
def hold():
    """Hold a lid gap at 30 Hz; gives the set of states seen and the last opening."""
    lids = Eyelids(FaceParameters().closed_below)

    def hold(gap, seconds, elevation_deg=0, iris=0.3, white=0.9):
        frames = range(round(30 * seconds))
        results = [lids.judge(gap, iris, white, radians(elevation_deg), 1 / 30) for _ in frames]
        return {state for state, _ in results}, results[-1][1]

    return hold


@drivers
def test_wide_and_narrow_eyes_give_the_same_blinks(hold, wide, shut):
    for _ in range(5):
        assert hold(wide, 3) == ({OPEN}, pytest.approx(1, abs=0.03))
        assert hold(shut, 0.2)[0] == {CLOSED}


@drivers
def test_no_closure_becomes_usual_not_even_at_the_start(hold, wide, shut):
    for _ in range(2):
        assert hold(shut, 120)[0] == {CLOSED}
        assert hold(wide, 2)[0] == {OPEN}


@drivers
def test_half_lowered_lids_are_open(hold, wide, shut):
    hold(wide, 10)
    assert hold(wide / 2, 4, elevation_deg=-25)[0] == {OPEN}


def test_minutes_of_drooping_still_read_as_drooping(hold):
    hold(0.32, 300)
    assert hold(0.2, 300)[1] < 0.5


def test_lids_seen_from_above_are_unknown_unless_they_shut_first(hold):
    hold(0.3, 5)
    hold(0.03, 0.1)
    assert hold(0.03, 2, elevation_deg=-35)[0] == {UNKNOWN}
    hold(0.3, 1)
    hold(0.03, 0.7)
    assert hold(0.03, 5, elevation_deg=-35)[0] == {CLOSED}


def test_a_high_camera_still_sees_closures(hold):
    hold(0.25, 30, elevation_deg=-25)
    assert hold(0.05, 2, elevation_deg=-25)[0] == {CLOSED}


def test_dark_lashes_that_pass_for_an_open_eye_are_closed(hold):
    hold(0.24, 5)
    assert hold(0.2, 10, white=0.4) == ({CLOSED}, 0)
    assert hold(0.24, 1)[0] == {OPEN}


def test_a_shadow_or_a_lowered_lid_is_not_lashes(hold):
    assert hold(0.2, 5, white=0.4)[0] == {OPEN}  # these eyes never showed any white
    hold(0.24, 20)
    assert hold(0.24, 0.1, white=0.4)[0] == {OPEN}
    assert hold(0.16, 2, iris=0.7, white=0.8)[0] == {OPEN}


def test_a_glimpse_of_skin_breaks_no_closure_behind_lashes_and_lengthens_no_blink(hold):
    hold(0.24, 5)
    hold(0.2, 0.2, white=0.4)
    assert hold(0.21, 1)[0] == {OPEN}
    hold(0.2, 1, white=0.4)
    assert hold(0.21, 0.1)[0] == {CLOSED}
    hold(0.21, 0.35)
    assert hold(0.21, 1)[0] == {OPEN}
