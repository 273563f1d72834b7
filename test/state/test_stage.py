import pickle
from itertools import pairwise
from math import inf, isnan, nan
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gaze_dynamics.core.records import (
    Face,
    FrontStatus,
    GazeBasis,
    GazeDynamics,
    GazeZone,
    LaneState,
    Maneuver,
    SecondaryTask,
    Sector,
    Surroundings,
    VehicleState,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.stamps import SECOND, TICK, nanoseconds, seconds
from gaze_dynamics.state.reasons import GRAVEST_FIRST
from support.stories import RATES, Story, gaze

OPTIONAL = "gaze_dynamics", "maneuver", "secondary_task", "vehicle", "surroundings", "lane"


@pytest.mark.parametrize("rate", RATES)
def test_zones_alone_reach_ready_within_seconds(rate):
    story = Story(rate, opening_s=0).mark().look("front", 2.3)
    assert story.seen("readiness") == ["unknown", "ready"]
    last = story.readiness
    assert (last.reasons, last.time_source.label) == ((), "literature")
    assert last.valid_until - last.stamp == 3 * TICK
    assert story.state.missing_inputs == OPTIONAL


def test_output_is_steady_and_changes_come_at_once():
    story = Story(60).mark().look("front", 1).look("front", 0.03).look("no_face", 0.02)
    assert set(np.diff([state.stamp for state in story.states[:-1]])) == {TICK}
    assert story.state.stamp % TICK
    assert story.readiness.readiness.label == "unknown"


def test_ticks_that_repeat_or_step_back_reset_nothing():
    story = Story().look("lap", 2).mark()
    for shift_s in (0, 0, -0.5, -0.4):
        story.keep(story.monitor.tick(nanoseconds(story.t + shift_s)))
    for stamp in (0, nanoseconds(story.t - 0.5)):
        assert story.monitor.step(gaze(stamp, "front")) == ()
    story.look("lap", 1.5)
    assert all(a.stamp < b.stamp for a, b in pairwise(story.states))
    assert story.first("long_distraction") == approx(1, abs=0.1)


@pytest.mark.parametrize("rate", RATES)
def test_silence_ends_readiness_and_the_driver_recovers(rate):
    story = Story(rate).mark().look(None, 3)
    assert story.first("no_cabin_input") <= 0.4
    assert len(story.states) >= 29
    last = story.readiness
    assert (last.readiness.label, story.state.missing_inputs[0]) == ("unknown", "cabin")
    assert isnan(last.takeover_time)
    assert isnan(last.takeover_time_p95)
    assert story.look("front", 2.3).seen("readiness") == ["ready", "unknown", "ready"]


def test_ticks_on_the_wall_clock_before_a_bag_starts_do_no_harm():
    story = Story(opening_s=0)
    story.keep(story.monitor.tick(1_800_000_000 * SECOND))
    assert story.look("front", 2.5).readiness.readiness.label == "ready"


def test_zones_that_lag_behind_the_clock_are_stale():
    story = Story().mark()
    story.look(None, 0.7).mark()
    story.look(None, 4, context=lambda at: [gaze(at - 6 * TICK, "front")])
    assert story.seen("readiness") == ["unknown"]


def test_each_input_is_named_while_it_is_missing():
    def inputs(stamp):
        yield from (kind(stamp=stamp) for kind in (GazeDynamics, Maneuver, Surroundings, LaneState))
        yield SecondaryTask(stamp=stamp)
        yield VehicleState(stamp=stamp, speed=20)
        yield from (Face(stamp=stamp, camera=camera) for camera in ("dash", "pillar"))

    story = Story(cameras=("dash", "pillar")).look("front", 1, context=inputs).mark()
    assert story.look("front", 1, context=inputs).state.missing_inputs == ()
    story.look("front", 0.5, context=lambda at: list(inputs(at))[:-1])
    assert story.state.missing_inputs == ("pillar_camera",)
    story.look("front", 1.2)
    assert story.state.missing_inputs == ("dash_camera", "pillar_camera", *OPTIONAL)
    assert story.seen("readiness") == ["ready"]


def test_a_jump_back_resets_all_but_the_alert():
    story = Story().look("lap", 4)
    story.t = 10.0
    story.mark().look("front", 0.1)
    assert (story.state.stamp, story.state.alert) == (approx(10 * SECOND, abs=TICK), 1)
    assert (story.readiness.readiness.label, story.state.time_sharing) == ("unknown", 0)
    assert story.look("front", 2.3).seen("alert") == [1, 0]


@pytest.mark.parametrize("rate", RATES)
def test_an_empty_seat(rate):
    story = Story(rate).mark().look("no_face", 10)
    assert story.first("no_driver") == approx(1, abs=0.2)
    assert story.seen("availability") == ["unknown", "unavailable"]


@pytest.mark.parametrize("rate", RATES)
def test_sunglasses_are_degraded_sensing(rate):
    story = Story(rate).mark().look("front", 20, basis=GazeBasis.HEAD)
    assert story.first("eyes_not_visible") <= 0.4
    assert story.first("degraded") == approx(5, abs=0.2)
    assert story.state.drowsiness.label == "unknown"
    assert story.look("front", 2.3).seen("readiness") == ["ready", "unknown", "ready"]


def test_glimpses_of_the_eyes_do_not_hide_a_poor_view():
    story = Story(opening_s=0).mark()
    for _ in range(10):
        story.look("front", 0.9, basis=GazeBasis.HEAD).look("front", 0.1)
    assert story.first("degraded") < 10
    assert story.seen("readiness")[-1] == "unknown"


def test_a_frozen_camera_is_no_attentive_driver():
    story = Story().look("lap", 4).look("front", 0.5).mark().look("frozen", 8)
    assert story.state.reasons == ("long_distraction", "frozen_camera", "degraded")
    assert (story.seen("alert"), story.state.attention.label) == ([1], "unknown")
    assert story.look("front", 2.3).readiness.readiness.label == "ready"


def test_a_frozen_camera_is_a_missing_input():
    story = Story(cameras=("dash",))
    story.look("front", 1, context=lambda at: [Face(stamp=at, camera="dash", frozen=True)])
    assert (story.state.reasons, story.state.missing_inputs[0]) == ((), "dash_camera")


def test_a_provisional_front_is_never_ready():
    story = Story(opening_s=0).mark().look("front", 30, front=FrontStatus.PROVISIONAL)
    assert (story.seen("readiness"), story.state.reasons) == (["unknown"], ("front_provisional",))


@pytest.mark.parametrize(
    ("zone", "bound_s", "availability"),
    [("front", 10, "available"), ("lap", 15, "available"), ("eyes_closed", 40, "unavailable")],
)
def test_times_and_availability_follow_the_driver(zone, bound_s, availability):
    last = Story().repeat(1, ("eyes_closed", 0.2), ("left", 1), ("front", 3), (zone, 4)).readiness
    assert (last.takeover_time_p95, last.availability.label) == (bound_s, availability)


def traffic(**gaps):
    values = np.full(len(Sector), inf)
    values[Sector.BEHIND] = nan
    for name, gap in gaps.items():
        values[Sector[name.upper()]] = gap
    return lambda stamp: [Surroundings(stamp=stamp, gaps=values)]


def test_the_eyes_go_to_the_nearest_vehicle_not_yet_looked_at():
    around = traffic(ahead=4, blind_spot_left=0, behind_right=12)
    story = Story().mark().look("front", 1, context=around)
    story.look("left_shoulder", 0.6, context=around).look("front", 0.5, context=around)
    assert (story.readiness.look_next, story.readiness.look_next_gap) == (Zone.RIGHT, 12)
    story.look("lap", 2.5, context=around)
    assert (story.readiness.look_next, story.readiness.look_next_gap) == (Zone.FRONT, 4)
    assert "left_shoulder" in story.seen("look_next")


@pytest.mark.parametrize(("side", "far"), [("left", "right"), ("right", "left")])
def test_without_surroundings_the_eyes_go_round_the_mirrors(side, far):
    story = Story(side=side).mark().look("front", 0.5).look("rearview", 0.07).look("front", 0.5)
    assert isnan(story.readiness.since_rearview_mirror)
    for mirror in ("rearview", side, far):
        story.look(mirror, 0.5).look("front", 0.5)
    assert story.seen("look_next") == ["rearview", side, far, "front"]
    assert story.readiness.since_rearview_mirror == approx(2.5, abs=0.15)
    assert getattr(story.readiness, f"since_{far}_mirror") == approx(0.5, abs=0.15)


def test_memory_is_flat_over_two_hours():
    story, sizes = Story(5), []
    for _ in range(120):
        story.mark().repeat(5, ("lap", 2), ("eyes_closed", 0.8), ("front", 1), ("left", 0.6))
        story.look("front", 2, mouth=0.9).repeat(9, ("front", 3.6), ("eyes_closed", 0.4))
        sizes.append(len(pickle.dumps(story.monitor)))
    assert max(sizes[60:]) <= 1.1 * max(sizes[:10])


_SIDE = st.sampled_from(["speed", "automated", "tick", "face", "frozen_face"])
_BAD_ZONE = st.sampled_from(["no_input", "no_face", "learning_front", "no_basis", "contradiction"])
_STEPS = st.sampled_from([0, 0.016, 0.1, 0.1, 0.29, 0.5, 3, 100, -0.04, -0.5, -5])
_LOOKS = st.tuples(
    st.sampled_from(["front", "front", "lap", "left", "eyes_closed"]),
    st.sampled_from([0.2, 1.2, 1.9, 2, 3.5, 6.5]),
)


@settings(max_examples=400)
@given(
    st.lists(_LOOKS, max_size=4),
    st.lists(
        st.tuples(_BAD_ZONE | _SIDE | st.sampled_from(["late", "frozen"]), _STEPS), max_size=40
    ),
)
def test_bad_cabin_input_never_yields_ready_or_lowers_an_alert(looks, events):
    story = Story(10).repeat(1, *looks)
    monitor, good = story.monitor, nanoseconds(story.t - 0.1)
    alert, was_ready, now = story.state.alert, story.readiness.readiness.label == "ready", good
    undisturbed = True
    for event, step_s in events:
        now += nanoseconds(step_s)
        if event == "late" and not undisturbed:
            continue  # after a jump its stamp may be a fresh one
        records = {
            "speed": [VehicleState(stamp=now, speed=0)],
            "automated": [VehicleState(stamp=now, speed=30, control_mode=2)],
            "tick": [],
            "face": [Face(stamp=now, selected=True)],
            "frozen_face": [Face(stamp=now, selected=True, frozen=True)],
            "late": [gaze(good, "front"), gaze(good - TICK, "front"), gaze(0, "front")],
            "no_basis": [GazeZone(stamp=now, zone=Zone.FRONT, front=FrontStatus.CONFIRMED)],
            "contradiction": [gaze(now, "front", reason=ZoneReason.NO_FACE)],
        }.get(event)
        undisturbed = undisturbed and good - SECOND // 2 <= now <= good + SECOND // 2
        story.mark()
        for record in [gaze(now, event)] if records is None else records:
            story.keep(monitor.step(record))
        story.keep(monitor.tick(now))
        for state, readiness in zip(story.states, story.readinesses, strict=True):
            assert state.alert >= alert
            ready = readiness.readiness.label == "ready"
            assert not ready or (was_ready and seconds(state.stamp - good) <= 0.301)
            assert ready or readiness.reasons
            was_ready = ready


def test_every_reason_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "driver_state.md").read_text(encoding="utf-8")
    assert [reason for reason in GRAVEST_FIRST if f"| `{reason}" not in manual] == []


@pytest.mark.parametrize("rate", [10, 30])
def test_brief_losses_do_not_hide_sleep(rate):
    story = Story(rate).mark().repeat(5, ("eyes_closed", 0.8), ("no_face", 0.3))
    assert story.first("microsleep") == pytest.approx(1.1, abs=0.2)
    assert story.first("asleep") == pytest.approx(3, abs=0.4)
    assert story.seen("readiness").count("ready") == 1  # only as the closure began


def test_eyes_that_flutter_mostly_shut_are_drowsy_and_end_no_alert():
    flutter = ("eyes_closed", 0.45), ("front", 0.3)
    assert Story(60).mark().repeat(12, *flutter).first("frequent_closures") < 7
    assert Story(60).look("eyes_closed", 7).mark().repeat(40, *flutter).seen("alert") == [3]


def test_snatches_of_the_road_between_looks_at_the_lap_add_up():
    story = Story().mark().repeat(70, ("lap", 0.2), ("front", 0.3))
    assert story.first("short_distraction") < 30


def test_an_alert_that_a_frozen_picture_ended_returns():
    story = Story().look("eyes_closed", 4).look("front", 2.5)
    assert story.state.alert == 0
    assert story.look("frozen", 5).state.alert == 2


def test_an_input_that_stops_is_named_within_half_a_second_even_just_after_an_outage():
    def lane(stamp):
        return [LaneState(stamp=stamp - 200_000_000)]

    story = Story().look("front", 1, context=lane).look("front", 3)
    assert (
        "lane"
        not in story.look("front", 1 / 30, context=lane).look("front", 0.2).state.missing_inputs
    )
    assert "lane" in story.look("front", 0.3).state.missing_inputs


@pytest.mark.parametrize("zone", ["lap", "center_stack", "eyes_closed"])
@pytest.mark.parametrize("before_s", [0.5, 1.9])
def test_a_monitor_that_restarts_during_an_alert_is_ready_no_sooner(zone, before_s):
    story = Story(opening_s=0).look(zone, before_s).look("front", 1.9)
    assert "ready" not in story.seen("readiness")
    assert story.look("front", 0.3).seen("readiness")[-1] == "ready"
