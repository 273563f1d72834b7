from math import exp, inf, radians

import pytest

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.vision.face.eyes.lids import Eyelids
from gaze_dynamics.vision.face.eyes.network import EyeReading
from gaze_dynamics.vision.face.parameters import FaceParameters

OPEN, CLOSED, UNKNOWN = EyeState.OPEN, EyeState.CLOSED, EyeState.UNKNOWN
drivers = pytest.mark.parametrize("wide", [0.34, 0.17])
rates = pytest.mark.parametrize("rate", [10, 30, 60])


def eye(gap, shut, visible=0.98, facing_deg=0):
    """`shut` is the network's log odds."""
    closed = visible / (1 + exp(-shut))
    return EyeReading(visible - closed, closed, gap, 0, 0, 0.1, radians(facing_deg))


def wide_open(gap=0.3):
    return eye(gap, -5)


SHUT, HIDDEN = eye(0.0, 5), eye(0.2, -3, visible=0.2)
LASHES = eye(0.09, 0)  # to the network, as likely narrow as shut


class Driver:
    def __init__(self, rate=30):
        self.rate, self.lids = rate, None

    def hold(self, right, seconds, pitch_deg=0, left=None):
        """Gives the states in turn, and keeps the last answer."""
        states = []
        for _ in range(max(round(self.rate * seconds), 1)):
            elapsed = 1 / self.rate if self.lids else inf
            self.lids = self.lids or Eyelids(FaceParameters(), radians(pitch_deg))
            self.last = self.lids.judge([right, left or right], radians(pitch_deg), elapsed)
            states.append(self.last.state)
        return states


@drivers
@rates
def test_wide_and_narrow_eyes_give_the_same_blinks(wide, rate):
    driver = Driver(rate)
    for _ in range(5):
        assert set(driver.hold(wide_open(wide), 3)) == {OPEN}
        assert driver.last.opening == pytest.approx(1, abs=0.03)
        assert set(driver.hold(eye(0.35 * wide, -1), 0.1)) == {CLOSED}  # the lids do not quite meet


@pytest.mark.parametrize("shut", [SHUT, eye(0.03, 2)])
def test_no_closure_becomes_usual_not_even_at_the_start(shut):
    driver = Driver()
    for _ in range(2):
        states = driver.hold(shut, 120)
        assert OPEN not in states
        assert set(states[10:]) == {CLOSED}
        assert set(driver.hold(wide_open(), 2)[2:]) == {OPEN}


def test_lashes_are_never_open_and_are_closed_once_the_driver_is_known():
    driver = Driver()
    assert set(driver.hold(LASHES, 60)) == {UNKNOWN}
    driver.hold(wide_open(), 2)
    assert set(driver.hold(LASHES, 60)) == {CLOSED}


def test_one_doubtful_frame_breaks_no_sleep():
    driver = Driver()
    driver.hold(wide_open(), 2)
    driver.hold(SHUT, 1)
    assert driver.hold(eye(0.17, -1), 0) == [CLOSED]


@drivers
def test_lids_lowered_for_the_speedometer_are_open(wide):
    driver = Driver()
    driver.hold(wide_open(wide), 10)
    assert set(driver.hold(eye(0.55 * wide, -3.5), 4, pitch_deg=-25)[4:]) == {OPEN}


def test_minutes_of_drooping_still_read_as_drooping():
    driver = Driver()
    driver.hold(wide_open(0.32), 300)
    driver.hold(wide_open(0.19), 300)
    assert driver.last.opening < 0.62


@pytest.mark.parametrize("usual", [-30, 0, 20])
def test_pitch_counts_from_the_usual_pose(usual):
    driver = Driver()
    driver.hold(wide_open(), 10, usual)
    assert set(driver.hold(SHUT, 2, usual - 10)) == {CLOSED}
    driver.hold(wide_open(), 1, usual)
    driver.hold(SHUT, 0.1, usual)
    assert set(driver.hold(SHUT, 20, usual - 30)) == {UNKNOWN}
    assert driver.last.lowered


def test_eyes_that_shut_before_the_head_drops_stay_closed():
    driver = Driver()
    driver.hold(wide_open(), 5)
    driver.hold(SHUT, 0.7)
    assert set(driver.hold(SHUT, 5, pitch_deg=-35)) == {CLOSED}
    assert not driver.last.lowered


def test_a_sleeper_under_a_high_camera_is_closed_from_the_start():
    assert set(Driver().hold(SHUT, 5, pitch_deg=-34)[1:]) == {CLOSED}


def test_a_glimpse_of_something_like_an_eye_is_not_one():
    driver = Driver()
    driver.hold(HIDDEN, 2)
    assert driver.hold(wide_open(), 0) + driver.hold(HIDDEN, 0.5) == [UNKNOWN] * 16
    assert driver.hold(wide_open(), 0.6)[-1] is OPEN


def test_one_visible_eye_decides_and_the_far_eye_counts_little():
    assert set(Driver().hold(HIDDEN, 1, left=wide_open())) == {OPEN}
    assert set(Driver().hold(HIDDEN, 1, left=SHUT)) == {CLOSED}
    near, far = eye(0.0, 5, facing_deg=40), eye(0.2, -3, facing_deg=-40)
    assert Driver().hold(near, 1, left=far)[-1] is CLOSED


def test_an_eye_seen_from_the_side_is_closed_only_beyond_doubt():
    driver = Driver()
    driver.hold(wide_open(), 5)
    assert set(driver.hold(eye(0.03, 1, facing_deg=65), 3)) == {UNKNOWN}
    assert driver.hold(eye(0.0, 5, facing_deg=65), 1)[-1] is CLOSED


def test_eyes_that_long_seem_shut_from_the_side_are_lowered():
    driver = Driver()
    driver.hold(wide_open(), 5)
    driver.hold(eye(0.02, 2, facing_deg=55), 1)
    assert not driver.last.lowered
    driver.hold(eye(0.02, 2, facing_deg=55), 1)
    assert driver.last.lowered


@pytest.mark.parametrize("facing_deg", [0, 60])
def test_lids_that_all_but_meet_are_never_open(facing_deg):
    assert OPEN not in Driver().hold(eye(0.03, -4, facing_deg=facing_deg), 10)


@pytest.mark.parametrize("first", [22, -22])
def test_the_usual_pitch_is_learned_behind_sunglasses_too(first):
    driver = Driver()
    driver.hold(HIDDEN, 0.1, first)
    driver.hold(HIDDEN, 30)
    assert not driver.last.lowered
    driver.hold(HIDDEN, 120, -30)
    assert driver.last.lowered


def test_a_closure_ends_only_when_the_lids_plainly_rise():
    driver = Driver()
    driver.hold(wide_open(), 5)
    driver.hold(SHUT, 0.6)
    assert OPEN not in driver.hold(eye(0.18, -1.7), 10)  # a glint on the lashes
    assert driver.last.lowered
    assert driver.hold(wide_open(), 0.1) == [UNKNOWN, UNKNOWN, OPEN]


@rates
def test_a_passing_reflection_does_not_end_a_closure(rate):
    driver = Driver(rate)
    driver.hold(wide_open(), 5)
    driver.hold(SHUT, 1.5)
    assert OPEN not in driver.hold(eye(0.26, -3.3), 0.2)
    assert driver.last.lowered
    assert driver.hold(eye(0.26, -3.3), 0.3)[-1] == OPEN  # lids that stay up need less evidence


@pytest.mark.parametrize(("usual", "state"), [(-6, UNKNOWN), (-3, OPEN)])
def test_narrow_eyes_are_judged_by_the_evidence_that_this_driver_gives(usual, state):
    driver = Driver()
    driver.hold(eye(0.3, usual), 10)
    for gap in (0.27, 0.24, 0.21):  # too slow for a blink
        driver.hold(eye(gap, usual), 1)
    assert set(driver.hold(eye(0.2, -2.4), 5)) == {state}
    assert not driver.last.lowered


def test_one_doubtful_eye_counts_only_once_it_is_known():
    driver, doubtful, covered = Driver(), eye(0.26, -4, visible=0.85), eye(0.15, 0, visible=0.01)
    assert set(driver.hold(doubtful, 5, left=covered)) == {UNKNOWN}
    driver.hold(wide_open(), 3)
    assert set(driver.hold(doubtful, 5, left=covered)) == {OPEN}


def test_a_squint_after_a_blink_is_no_closure():
    driver = Driver()
    driver.hold(wide_open(), 5)
    driver.hold(SHUT, 0.3)
    assert CLOSED not in driver.hold(eye(0.2, -2.5), 10)[15:]
    assert not driver.last.lowered
    assert driver.hold(eye(0.2, -3.5), 0.1)[-1] == OPEN


def test_a_slit_is_not_open_however_sure_the_network_is():
    driver = Driver()
    driver.hold(wide_open(), 5)
    assert OPEN not in driver.hold(eye(0.085, -4), 10)


def test_lids_that_meet_count_as_lowered_from_the_side_too():
    driver = Driver()
    driver.hold(wide_open(), 5)
    driver.hold(eye(0.02, -0.3, facing_deg=55), 2)
    assert driver.last.lowered


@pytest.mark.parametrize(("turn", "lowered"), [(0, True), (20, False)])
def test_behind_sunglasses_only_a_head_that_looks_about_corrects_the_usual_pitch(turn, lowered):
    driver = Driver()
    driver.hold(HIDDEN, 30)
    for side in (0, 1, 0, -1) * 3:
        driver.hold(eye(0.2, -3, visible=0.2, facing_deg=side * turn), 2, -25)
    assert driver.last.lowered == lowered


def test_wide_eyes_stay_open_in_worse_light_and_teach_its_evidence():
    driver = Driver()
    driver.hold(eye(0.3, -6), 10)
    assert set(driver.hold(eye(0.3, -2), 30)) == {OPEN}
    assert set(driver.hold(eye(0.25, -2), 1)) == {OPEN}


def test_one_bright_frame_does_not_end_a_closure():
    driver = Driver()
    driver.hold(wide_open(), 5)
    driver.hold(SHUT, 0.7)
    assert driver.hold(wide_open(), 0) == [UNKNOWN]
