from math import exp, isnan, nan

import pytest
from pytest import approx

from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


def count_after(rate, *looks, usual=1.0):
    """Each look is a zone, its seconds and the lids' opening."""
    story = Story(rate).look("front", 15, lids=usual)
    for name, duration_s, lids in looks:
        story.look(name, duration_s, lids=lids)
    return story.look("front", 0.3, lids=usual).monitor._history.drowsiness.slow_blinks.count


@pytest.mark.parametrize(("shut_s", "count"), [(0.4, 0), (0.5, 1 / 6), (0.9, 5 / 6), (2, 1)])
@pytest.mark.parametrize("lids", [nan, 0.0], ids=["no opening", "unset opening"])
def test_a_closure_counts_by_its_length(rate, shut_s, count, lids):
    assert count_after(rate, ("eyes_closed", shut_s, lids), usual=lids) == approx(count, abs=0.01)


@pytest.mark.parametrize(
    ("usual", "low", "count"),
    [(1, 0.48, 0.5), (1, 0.52, 0), (0.7, 0.33, 0.5), (0.7, 0.37, 0), (1.3, 0.52, 0), (1, 0, 0)],
)
def test_a_blink_lasts_while_the_lids_are_under_half_of_their_usual(rate, usual, low, count):
    looks = ("eyes_closed", 0.2, 0), ("front", 0.5, low)
    assert count_after(rate, *looks, usual=usual) == approx(count, abs=0.01)


@pytest.mark.parametrize(
    ("looks", "count"),
    [
        ([("front", 0.9, 0.3)], 0),
        ([("eyes_closed", 0.2, 0), ("front", 0.9, 0.3)], 1),
        ([("eyes_closed", 0.2, 0), ("front", 1.1, 0.3)], 0),
        ([("eyes_closed", 0.2, 0), ("front", 1.8, 0.3)], 0),
        ([("eyes_closed", 0.3, 0), ("front", 0.3, 0.3), ("speedometer", 0.6, 0.3)], 0),
        ([("eyes_closed", 0.7, 0), ("speedometer", 0.6, 0.3)], 0.5),
        ([("eyes_closed", 0.3, 0), ("hidden", 2, nan), ("eyes_closed", 0.3, 0)], 0),
        ([("eyes_closed", 0.6, 0), ("hidden", 0.2, nan), ("eyes_closed", 0.3, 0)], 5 / 6),
    ],
)
def test_squints_looks_down_and_hidden_eyes_lengthen_no_blink(rate, looks, count):
    assert count_after(rate, *looks) == approx(count, abs=0.01)


def test_the_count_fades_only_while_the_eyes_are_seen(rate):
    looks = ("eyes_closed", 1.2, 0), ("front", 30, 1), ("hidden", 30, nan)
    assert count_after(rate, *looks) == approx(exp(-30.3 / 120), abs=0.002)


def test_the_third_microsleep_is_drowsy_until_the_count_has_faded(rate):
    story = Story(rate).mark().repeat(2, ("eyes_closed", 1.2), ("front", 5))
    assert story.first("slow_blinks") is None
    assert 0.45 < story.state.drowsiness_level < 0.5
    story.look("eyes_closed", 1.2).look("front", 51)
    assert (story.state.reasons, story.state.drowsiness_level) == (("slow_blinks",), 0.5)
    assert story.look("front", 4).state.drowsiness.label == "awake"


def test_the_level_needs_ten_seconds_of_visible_eyes(rate):
    story = Story(rate, opening_s=9.7)
    assert isnan(story.state.drowsiness_level)
    assert story.look("front", 0.6).state.drowsiness_level == 0
    assert isnan(story.look("hidden", 2).state.drowsiness_level)


def test_yawns_add_to_slow_blinks_but_their_own_closures_do_not(rate):
    story = Story(rate).mark()
    for _ in range(3):
        story.look("eyes_closed", 2, mouth=0.8).look("front", 3, mouth=0.05)
    assert story.state.drowsiness_level == approx(1 / 3)
    assert story.readiness.readiness.label == "ready"
    story.repeat(2, ("eyes_closed", 0.9), ("front", 3))
    assert story.state.drowsiness.label == "drowsy"
    assert story.state.drowsiness_level > 0.55


def test_sunglasses_make_no_driver_fresh(rate):
    story = Story(rate).repeat(3, ("eyes_closed", 1.2), ("front", 5)).look("hidden", 70)
    assert story.look("front", 6).state.drowsiness.label == "drowsy"


@pytest.mark.parametrize(("blinks", "frequent"), [(8, False), (9, True)])
def test_quick_blinks_are_drowsy_only_once_they_hide_much_of_the_road(rate, blinks, frequent):
    story = Story(rate).mark().repeat(blinks, ("eyes_closed", 0.4), ("front", 0.6))
    assert (story.first("frequent_closures") is not None) is frequent
    assert (story.state.drowsiness_level == 0.5) is frequent
    assert story.look("front", 13).state.drowsiness.label == "awake"


@pytest.mark.parametrize(("yawn_s", "yawns"), [(1.1, 0), (1.3, 1)])
def test_a_yawn_takes_time_and_counts_for_its_window(rate, yawn_s, yawns):
    story = Story(rate, yawn_window_s=20).look("front", yawn_s, mouth=0.8)
    assert story.look("front", 19, mouth=0.0).state.yawns == yawns
    assert story.look("front", 2, mouth=0.0).state.yawns == 0
