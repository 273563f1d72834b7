"""Synthetic scenes. Real sweeps are in test/evaluation/test_surroundings.py."""

from dataclasses import replace
from math import cos, inf, isnan, nan, radians, sin

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pydantic import ValidationError

from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.stage import SurroundingsStage
from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import Occupancy, Sector, SurroundingsReason
from gaze_dynamics.io.messages.autoware_objects import decode_objects
from gaze_dynamics.io.messages.transforms import decode_static_transforms, decode_transforms
from support.scenes import (
    CAR,
    LEFT,
    RIGHT,
    SENSOR,
    ahead,
    behind,
    box,
    cloud,
    level,
    scan,
    tf,
    thing,
    things,
)

UNKNOWN, FREE, OCCUPIED = Occupancy
ROADS = {
    "level": level,
    "pitched": lambda x, y: 0.05 * x,
    "banked": lambda x, y: 0.06 * y,
    "crowned": lambda x, y: -0.03 * np.abs(y),
    "kerbs": lambda x, y: 0.18 * (np.abs(y) > 2.2),
    "hump": lambda x, y: 0.12 * (np.abs(x - 15) < 2),
    "ramp": lambda x, y: 0.05 * np.maximum(x - 15, 0),
    "crest": lambda x, y: -(np.maximum(x - 10, 0) ** 2) / 1200,
}


def observe(points, parameters=CAR):
    """After three sweeps, which give each obstacle a speed."""
    stage = SurroundingsStage(parameters)
    return [stage.step(cloud(points, t)) for t in (1, 1.1, 1.2)][-1][0]


def tracked(*objects):
    stage = SurroundingsStage(SurroundingsParameters(objects_all_round=True))
    return [stage.step(decode_objects(things(*objects, t=t))) for t in (1, 1.1, 1.2)][-1][0]


def occupancies(seen):
    return seen.left_lane, seen.left_blind_spot, seen.right_blind_spot, seen.right_lane


def assert_open(seen):
    assert seen.gaps[1:].tolist() == [inf] * 8
    assert occupancies(seen) == (FREE,) * 4


def assert_unknown(seen, reason):
    assert seen.reason is reason
    assert np.isnan([seen.lead_gap, seen.lead_closing_speed, *seen.gaps]).all()
    assert occupancies(seen) == (UNKNOWN,) * 4


@pytest.mark.parametrize("beams", [32, 64])
@pytest.mark.parametrize("road", ROADS.values(), ids=ROADS)
def test_roads_are_open_and_cars_on_them_are_found(road, beams):
    empty = observe(scan(road=road, beams=beams))
    if road is ROADS["crest"]:  # it hides the road from 21 m on
        assert empty.gaps[1:].tolist() == [inf] * 8
        assert occupancies(empty) == (UNKNOWN, FREE, FREE, UNKNOWN)
    else:
        assert_open(empty)
    for gap in (1, 6, 20, 39):
        for sector, y in ((Sector.AHEAD, 0), (Sector.AHEAD_RIGHT, RIGHT)):
            seen = observe(scan(ahead(gap, y), road=road, beams=beams))
            assert seen.gaps[sector] == pytest.approx(gap, abs=0.3)


def test_sixteen_beams_say_how_far_they_see():
    seen = observe(scan(beams=16))
    assert_open(seen)
    assert seen.views[Sector.AHEAD] == pytest.approx(26, abs=1)  # 3 degrees down, 0.3 m up
    assert observe(scan(ahead(25), beams=16)).lead_gap == pytest.approx(25, abs=0.3)


@pytest.mark.parametrize(
    ("car", "sector", "gap", "expected"),
    [
        (ahead(12), Sector.AHEAD, 12, (FREE, FREE, FREE, FREE)),
        (behind(12), Sector.BEHIND, 12, (FREE, FREE, FREE, FREE)),
        (ahead(10, LEFT), Sector.AHEAD_LEFT, 10, (OCCUPIED, FREE, FREE, FREE)),
        (ahead(30, RIGHT), Sector.AHEAD_RIGHT, 30, (FREE, FREE, FREE, FREE)),
        (behind(25, LEFT), Sector.BEHIND_LEFT, 25, (FREE, FREE, FREE, FREE)),
        (behind(8, RIGHT), Sector.BEHIND_RIGHT, 8, (FREE, FREE, FREE, OCCUPIED)),
        (box(-1, 3.2, LEFT), Sector.BLIND_SPOT_LEFT, 0, (OCCUPIED, OCCUPIED, FREE, FREE)),
        (box(-3.5, -2, RIGHT), Sector.BLIND_SPOT_RIGHT, 1, (FREE, FREE, OCCUPIED, OCCUPIED)),
    ],
)
def test_sweeps_and_objects_agree_on_every_sector(car, sector, gap, expected):
    least, greatest = np.array(car)
    for seen in observe(scan(car)), tracked(thing(*(least + greatest) / 2, size=greatest - least)):
        assert seen.gaps[sector] == pytest.approx(gap, abs=0.1)
        assert np.flatnonzero(np.isfinite(seen.gaps)).tolist() == [sector]
        assert occupancies(seen) == expected


def test_a_pedestrian_is_an_obstacle():
    assert observe(scan(box(28.7, 29, 1, 0.5, 0, 1.7))).lead_gap == pytest.approx(25, abs=0.1)


def test_a_bridge_is_passed_under_unless_the_vehicle_is_tall():
    points = scan(box(25, 32, width=30, bottom=3.2, top=5), beams=32)
    assert_open(observe(points))
    lorry = CAR.model_copy(update={"clearance_m": 4.2})
    assert observe(points, lorry).lead_gap == pytest.approx(21.3, abs=0.1)


def test_the_own_body_dust_reflections_and_missing_returns_are_ignored():
    rng = np.random.default_rng(0)
    body = rng.uniform((-1, -1.1, 0.5), (3.7, 1.1, 1.5), (500, 3))
    dust = [(8, 0, 1), (15, 3, 0.8), (0, -3, 1.5)]
    mirrored = rng.uniform((10, -1, -2), (11, 1, -1), (30, 3))
    missing = [(0, 0, 0)] * 50 + [(inf, 0, 0), (5, nan, 0), (9, 0, nan), (1e300, 0, 0)] * 5
    assert_open(observe(np.vstack((scan(), np.vstack((body, dust, mirrored)) - SENSOR, missing))))


def test_zero_points_are_dropped_even_outside_the_body():
    boom = CAR.model_copy(update={"mount_x_m": 5.0})
    assert_open(observe(np.vstack((scan(), np.zeros((50, 3)))), boom))


def test_gaps_start_at_the_bumpers():
    van = CAR.model_copy(update={"front_m": 4.7, "rear_m": 3.0})
    gaps = observe(scan(ahead(10), behind(10)), van).gaps
    assert gaps[[Sector.AHEAD, Sector.BEHIND]] == pytest.approx((9, 8), abs=0.1)


def test_a_front_only_sweep_leaves_the_rest_unknown():
    points = scan()
    seen = observe(points[points[:, 0] > np.abs(points[:, 1])])
    assert seen.gaps[1:4].tolist() == [inf] * 3
    assert np.isnan(seen.gaps[4:]).all()
    assert occupancies(seen) == (UNKNOWN,) * 4


def test_dirt_on_one_side_blinds_only_that_side():
    points = scan()
    points[points[:, 1] > np.abs(points[:, 0])] *= 0.01
    assert occupancies(observe(points)) == (UNKNOWN, UNKNOWN, FREE, FREE)


def test_a_lane_hidden_by_a_lorry_is_not_free():
    seen = observe(scan(ahead(0.5, width=2.5, top=4)))
    assert isnan(seen.gaps[Sector.AHEAD_LEFT])
    assert occupancies(seen) == (UNKNOWN, FREE, FREE, UNKNOWN)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda points: points[:0],
        lambda points: points * nan,
        lambda points: points * 0,
        lambda points: points * 0.002,
        lambda points: points * 1000,
        lambda points: points * (1, -1, -1),
        lambda points: points - (0, 0, 1.5),
        lambda points: points + np.array((0, 0, 1.8)),
    ],
    ids=["empty", "NaN", "zeros", "covered", "millimetres", "upside down", "too low", "too high"],
)
def test_a_sweep_without_the_road_is_unknown(spoil):
    assert_unknown(observe(spoil(scan(ahead(5), box(-2, 2, LEFT)))), SurroundingsReason.NO_GROUND)


@given(arrays(np.float32, st.tuples(st.integers(0, 40), st.just(3))))
def test_a_few_arbitrary_points_are_never_a_free_lane(points):
    assert FREE not in occupancies(observe(points))


def test_byte_order_strides_and_rows_do_not_matter():
    x, y, z = scan(ahead(10)).astype(">f8").T.reshape(3, -1, 64)
    (seen,) = SurroundingsStage(CAR).step(replace(cloud([]), x=x, y=y, z=z))
    assert seen.lead_gap == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize("error", [-0.4, 0.4])
def test_a_mount_need_not_be_exact(error):
    rough = CAR.model_copy(update={"mount_z_m": 1.8 + error, "mount_pitch_deg": 5 * error})
    seen = observe(scan(ahead(30), ahead(4, LEFT), beams=32), rough)
    assert seen.gaps[1:4] == pytest.approx((30, 4, inf), abs=0.3)


def test_a_turned_mount_from_the_settings():
    angles = {"mount_yaw_deg": 90, "mount_pitch_deg": 10, "mount_roll_deg": -20}
    points = scan(ahead(10)) @ rotation(radians(90), radians(-10), radians(-20))
    assert observe(points, CAR.model_copy(update=angles)).lead_gap == pytest.approx(10, abs=0.1)


def test_the_mount_is_awaited_from_static_transforms():
    stage, points = SurroundingsStage(SurroundingsParameters()), scan(ahead(10))
    assert stage.step(decode_static_transforms(tf("rack", "lidar", z=0.3))) == ()
    (seen,) = stage.step(cloud(points, t=1))
    assert_unknown(seen, SurroundingsReason.NO_TRANSFORM)
    assert "'lidar' to 'base_link'" in seen.detail
    assert stage.status() == {"calibration": "none", "problem": seen.detail}
    stage.step(decode_static_transforms(tf("base_link", "rack", x=1, z=1.5)))
    (seen,) = stage.step(cloud(points, t=2))
    assert (seen.lead_gap, seen.frame_id) == (pytest.approx(10, abs=0.1), "base_link")
    assert stage.status() == {"calibration": "transforms", "problem": "none"}


def test_a_cloud_in_the_base_frame_needs_no_mount():
    stage = SurroundingsStage(SurroundingsParameters())
    (seen,) = stage.step(cloud(scan(ahead(10)) + SENSOR, frame_id="base_link"))
    assert seen.lead_gap == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize("settings", [{"mount_x_m": 1}, {"range_m": 12}, {"width_m": 3.6}])
def test_settings_that_contradict_each_other_are_refused(settings):
    with pytest.raises(ValidationError):
        SurroundingsParameters(**settings)


def test_a_fast_car_from_behind_occupies_the_lane_early():
    stage = SurroundingsStage(CAR)
    for i in range(6):
        points = scan(ahead(20 - 0.3 * i), behind(35 - 1.2 * i, LEFT), behind(29, RIGHT), seed=i)
        (seen,) = stage.step(cloud(points, t=1 + i / 10))
    assert seen.lead_closing_speed == pytest.approx(3, abs=0.2)
    assert seen.closing_speeds[Sector.BEHIND_LEFT] == pytest.approx(12, abs=0.2)
    assert occupancies(seen) == (OCCUPIED, FREE, FREE, FREE)


def test_a_late_sweep_is_dropped_and_a_blind_one_or_a_jump_restarts_the_speed():
    stage, points = SurroundingsStage(CAR), scan(ahead(20))

    def known(*times):
        return [
            not isnan(s.lead_closing_speed) for t in times for s in stage.step(cloud(points, t))
        ]

    assert known(5, 5.1, 5.2, 5.2, 5.15, 5.3) == [False, False, True, True]
    stage.step(cloud([], t=5.4))
    assert known(5.5, 5.6, 5.7, 1, 1.1, 1.2) == [False, False, True] * 2


def test_objects_in_the_map_follow_the_vehicle_until_its_pose_goes_stale():
    def place(distance):
        return 81_000 + distance * cos(radians(120)), 49_000 + distance * sin(radians(120)), 40

    def lead(t):
        sent = things(thing(*place(35.7 + 20 * (t - 1)), yaw_deg=120), t=t, frame_id="map")
        objects = decode_objects(sent)
        return stage.step(replace(objects, stamp=objects.stamp + 10**12))[0]  # a clock offset

    stage = SurroundingsStage(CAR)
    assert_unknown(lead(0.9), SurroundingsReason.NO_TRANSFORM)
    for t in np.arange(0.95, 1.5, 0.04):
        stage.step(decode_transforms(tf("map", "base_link", *place(25 * (t - 1)), 120, t)))
    seen = [lead(t) for t in (1.3, 1.4, 1.5)][-1]
    assert (seen.lead_gap, seen.lead_closing_speed) == pytest.approx((27.5, 5))
    assert_unknown(lead(2), SurroundingsReason.NO_TRANSFORM)


def test_objects_that_are_no_obstacles():
    assert_open(tracked())
    drain = thing(12, 0, labels={10: 1})
    gantry, on_a_bridge = thing(14, 0, labels={11: 1}), thing(16, 0, z=7)
    assert_open(tracked(drain, gantry, on_a_bridge, thing(9, 7), thing(200, 0)))


@pytest.mark.parametrize("existence", [0.0, 0.02, 0.1])
def test_a_faint_track_is_still_an_obstacle(existence):
    assert tracked(thing(15.7, 0, existence=existence)).lead_gap == pytest.approx(10)


def test_an_outline_counts_in_each_lane_where_it_enters_it():
    wedge = thing(13.7, 3.75, shape=2, corners=[(0, 0), (10, -5), (10, 0)])
    assert tracked(thing(60, 0), wedge).gaps[1:4] == pytest.approx((14, 10, inf))
    across = thing(24.7, 0, size=(30, 2, 3), yaw_deg=90)
    assert tracked(across).gaps[1:4] == pytest.approx((20, 20, 20))


def test_a_cyclist_inside_the_own_lane_is_in_the_blind_spot():
    seen = tracked(thing(0.5, -1.4, size=(1.8, 0.6, 1.7)))
    assert occupancies(seen) == (FREE, FREE, OCCUPIED, OCCUPIED)
    assert seen.lead_gap == inf
