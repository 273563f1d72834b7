import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.dynamics.windower.measures import GlanceMeasures

ROAD, STACK, LOST, SHUT = Zone.FRONT, Zone.CENTER_STACK, Zone.UNKNOWN, Zone.EYES_CLOSED


def measured(*glances):
    measures = GlanceMeasures()
    for zone, duration in glances:
        measures.add(zone, nanoseconds(duration))
    return measures.summary()


def looks(*durations):
    return [glance for each in durations for glance in ((ROAD, 1), (STACK, each))]


def test_the_measures_of_a_minute_worked_by_hand():
    found = measured((ROAD, 20), (STACK, 1), (ROAD, 15), (STACK, 3), (Zone.LEFT, 1), (ROAD, 20))
    assert found["zones"]["center_stack"] == {
        "count": 2,
        "total_s": 4,
        "mean_s": 2,
        "longest_s": 3,
        "over_2s": 1,
        "per_minute": 2,
        "time_share": 0.0667,
        "glance_share": 0.3333,
    }
    assert found["transitions"]["center_stack"] == {"front": 0.5, "left": 0.5}
    assert (found["off_road"]["count"], found["off_road"]["longest_s"]) == (2, 4)


def test_a_blink_or_a_dropout_does_not_cut_a_long_glance_into_short_ones():
    found = measured((ROAD, 5), (STACK, 1), (SHUT, 0.3), (STACK, 1), (LOST, 0.2), (STACK, 1))
    assert found["zones"]["center_stack"]["count"] == found["off_road"]["over_2s"] == 1
    assert (found["off_road"]["total_s"], found["off_road_or_unknown"]["total_s"]) == (3.3, 3.5)


def test_shut_eyes_are_off_the_road_and_a_blink_is_not():
    assert measured((ROAD, 5), (SHUT, 0.3), (ROAD, 5), (SHUT, 1))["off_road"]["total_s"] == 1


@pytest.mark.parametrize(
    ("glances", "expected"),
    [
        (looks(*[2] * 6), "pass pass pass pass"),
        (looks(*[1] * 13), "pass pass fail fail"),
        (looks(2.1), "fail pass pass fail"),
        (looks(2.1, 2.1, *[0.5] * 4), "pass fail pass fail"),
        (looks(2.1, 2.1, *[0.5] * 5), "pass pass pass pass"),  # 15% of 7, rounded up, is 2
        ([*looks(1), (LOST, 20)], "unknown unknown unknown unknown"),
        ([(LOST, 1)], "unknown unknown unknown unknown"),
        ([*looks(3), *[(ROAD, 1), (LOST, 0.1)] * 9], "fail pass pass fail"),
    ],
)
def test_the_nhtsa_criteria(glances, expected):
    assert " ".join(measured(*glances)["nhtsa"].values()) == expected


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(Zone), st.integers(1, 40)), min_size=1))
def test_all_time_is_counted_once_and_unknown_time_is_never_road(tenths):
    found = measured(*((zone, count / 10) for zone, count in tenths))
    away = found["off_road_or_unknown"]["total_s"]
    road = (each for name, each in found["zones"].items() if "front" in name or "shield" in name)
    assert sum(each["total_s"] for each in road) + away == pytest.approx(found["duration_s"])
    assert away >= sum(count for zone, count in tenths if zone == LOST) / 10 - 1e-9
