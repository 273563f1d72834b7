import pytest
from pytest import approx

from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


@pytest.mark.parametrize(("speed", "alert"), [(10, 0), (15, 1)])
def test_the_sixth_yawn_is_drowsy(rate, speed, alert):
    story = Story(rate).mark()
    story.speed = speed
    for _ in range(6):
        story.look("front", 2, mouth=0.8).look("front", 8, mouth=0.05)
    assert story.first("frequent_yawns") == approx(51.2, abs=0.2)
    assert (story.state.yawns, max(story.seen("alert"))) == (6, alert)
    assert story.readiness.readiness.label == "not_ready"


def test_talking_is_no_yawn(rate):
    story = Story(rate).look("front", 3, mouth=0.4)
    for _ in range(10):
        story.look("front", 0.4, mouth=0.1).look("front", 0.5, mouth=0.8)
    assert story.state.yawns == 0


def test_eyes_shut_by_a_yawn_are_no_microsleep(rate):
    story = Story(rate).mark().look("eyes_closed", 3.2, mouth=0.8)
    assert story.readiness.readiness.label == "not_ready"
    assert story.look("front", 2, mouth=0.0).seen("alert") == [0]


def test_a_sleeper_with_an_open_mouth_is_still_caught(rate):
    story = Story(rate).mark().look("eyes_closed", 7, mouth=0.8)
    assert story.first("asleep") == approx(4, abs=0.2)
    assert story.first("unresponsive") == approx(6, abs=0.2)


def test_a_slack_jaw_excuses_nothing(rate):
    story = Story(rate).look("front", 11, mouth=0.8).mark().look("eyes_closed", 2, mouth=0.8)
    assert story.first("microsleep") == approx(1, abs=0.2)


@pytest.mark.parametrize(("after_s", "alerts"), [(1.4, [0]), (2.4, [0, 2])])
def test_the_eyes_may_open_a_moment_after_the_mouth_has_shut(rate, after_s, alerts):
    story = Story(rate).look("front", 1, mouth=0.8).mark().look("eyes_closed", 1, mouth=0.8)
    assert story.look("eyes_closed", after_s, mouth=0.0).seen("alert") == alerts


@pytest.mark.parametrize(("mouth", "alerts", "yawns"), [(0.45, [0], 1), (0.35, [0, 2], 0)])
def test_shut_eyes_make_up_for_a_yawn_that_measures_short(rate, mouth, alerts, yawns):
    story = Story(rate).mark().look("eyes_closed", 2.5, mouth=mouth)
    assert (story.seen("alert"), story.state.yawns) == (alerts, yawns)


def test_lids_may_stay_low_for_a_moment_after_a_long_yawn(rate):
    story = Story(rate).mark().look("eyes_lowered", 3.8, mouth=0.8)
    assert 2 not in story.look("eyes_lowered", 0.7, mouth=0.1).seen("alert")
    assert story.look("eyes_lowered", 1, mouth=0.1).state.alert == 2
