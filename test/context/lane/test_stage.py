"""Drives on a synthetic road whose geometry is known, and on a real clip."""

from dataclasses import replace
from itertools import islice
from math import acos, cos, inf, isnan, pi, radians

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.scorers.lane import VARIANTS, follow, has_markings, touches
from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.context.lane.stage import LaneStage
from gaze_dynamics.core.records import Frame, Intrinsics, Marking, Side, VehicleState
from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.io.media.video import VideoReader
from support.roads import (
    CONCRETE,
    SPEED,
    THREE_LANES,
    YELLOW,
    Camera,
    Line,
    Road,
    drive,
    render,
    wear,
)

SOLID, DASHED = Marking.SOLID, Marking.DASHED
ROOM = (3.6 - 1.8 - 0.15) / 2  # from the lane's middle until a tyre touches
BARE = Road(lines=())


def still(pixels, **parameters):
    return LaneStage(LaneParameters(**parameters)).still(Frame(stamp=0, pixels=pixels))


def is_unknown(state):
    numbers = state.offset, state.heading, state.lateral_speed, state.width, state.time_to_crossing
    choices = state.left_marking, state.right_marking, state.drift, state.touching
    return np.isnan(numbers).all() and not any(choices) and not state.touched_at


def lane_change(to, duration_s, start_s=1.0):
    return lambda t: to * (1 - cos(pi * min(max((t - start_s) / duration_s, 0), 1))) / 2


def centred(_):
    return 0.0


def showing(frames, pixels):
    return [replace(frame, pixels=pixels) for frame in frames]


@pytest.fixture(scope="module")
def cruise():
    return list(drive(lambda _: 0.3, 3.0))


@pytest.mark.parametrize(
    "camera",
    [
        Camera(),
        Camera(height=2.4, pitch_deg=9, yaw_deg=-4),
        Camera(pitch_deg=-3, yaw_deg=5, bonnet=0.08, size=(1280, 720)),
        Camera(field_of_view_deg=100, size=(640, 480)),
        Camera(size=(320, 180)),
    ],
    ids=["car", "lorry", "bonnet", "wide", "small"],
)
@pytest.mark.parametrize("offset", [-0.6, 0.4])
def test_an_unconfigured_camera_gives_offset_and_markings(camera, offset):
    state = still(render(camera=camera, offset=offset, travelled=5))
    assert state.offset == pytest.approx(offset, abs=0.06)
    # A wide lens shows one dash at a time, which could be what is left of a worn line.
    left = Marking.UNKNOWN if camera.field_of_view_deg > 90 else DASHED
    assert has_markings(state, (left, SOLID))
    assert state.touching == Side.NEITHER
    assert isnan(state.heading) and isnan(state.lateral_speed) and state.drift == Side.UNKNOWN


@pytest.mark.parametrize("curvature", [-1 / 150, 0, 1 / 400])
def test_a_calibrated_and_configured_camera_measures_the_lane(curvature):
    camera = Camera(1.5, 6, 3, left=0.4, behind_axle=1.5, field_of_view_deg=80)
    road = Road((Line(1.5), Line(-1.5)), curvature=curvature)
    mount = {"height_m": 1.5, "pitch_deg": 6, "yaw_deg": 3, "left_m": 0.4, "behind_axle_m": 1.5}
    stage = LaneStage(LaneParameters(**{f"camera_{key}": value for key, value in mount.items()}))
    assert stage.step(replace(camera, size=(1280, 720)).intrinsics) == []
    state = stage.still(Frame(stamp=0, pixels=render(road, camera, -0.3, radians(3))))
    assert (state.offset, state.width) == pytest.approx((-0.3, 3.0), abs=0.05)
    assert state.heading == pytest.approx(radians(3), abs=radians(0.6))
    assert state.curvature == pytest.approx(curvature, abs=0.001)


def test_a_wide_lens_is_straightened():
    camera, barrel = Camera(field_of_view_deg=90, pitch_deg=10), (-0.3, 0.08, 0.0, 0.0, 0.0)
    lens = replace(camera.intrinsics, distortion=barrel)
    matrix = np.array([(lens.fx, 0, lens.cx), (0, lens.fy, lens.cy), (0, 0, 1)])
    grid = np.dstack(np.meshgrid(np.arange(640.0), np.arange(360.0))).reshape(-1, 1, 2)
    sources = cv2.undistortPoints(grid, matrix, np.array(barrel), P=matrix).reshape(360, 640, 2)
    straight = render(camera=camera, offset=0.5)
    bent = cv2.remap(straight, sources.astype(np.float32), None, cv2.INTER_LINEAR)
    stage = LaneStage(LaneParameters(camera_height_m=1.3, camera_yaw_deg=0))
    stage.step(lens)
    state = stage.still(Frame(stamp=0, pixels=bent))
    assert (state.offset, state.width) == pytest.approx((0.5, 3.6), abs=0.05)
    assert state.curvature == pytest.approx(0, abs=0.001)


def test_a_mount_that_contradicts_the_picture_gives_no_lane():
    assert is_unknown(still(render(travelled=5), camera_pitch_deg=15))


@pytest.mark.parametrize(
    ("road", "markings"),
    [
        (Road((Line(1.8, colour=YELLOW), Line(-1.8, True)), CONCRETE), (SOLID, DASHED)),
        (Road(shadows=True), (DASHED, SOLID)),
        (Road(curvature=1 / 200), (DASHED, SOLID)),
        (THREE_LANES, (DASHED, DASHED)),
        (Road((Line(1.8, True, dash=(6, 18)), Line(-1.8, width=0.3))), (DASHED, SOLID)),
        (Road((Line(1.9, width=0.1), Line(1.7, width=0.1), Line(-1.8))), (SOLID, SOLID)),
        (Road((*Road().lines, Line(0.0, True, width=0.25, dash=(5, 40)))), (DASHED, SOLID)),
    ],
    ids=["yellow on concrete", "shadows", "bend", "dashes", "long dashes", "double", "arrows"],
)
def test_keeping_the_lane_on_several_roads(road, markings):
    states = follow(drive(lambda _: 0.2, 2.5, road, Camera(bonnet=0.05)))[10:]
    assert all(has_markings(state, markings) for state in states)
    assert [state.offset for state in states] == pytest.approx([0.2] * len(states), abs=0.1)
    assert {(s.touching, s.drift, s.time_to_crossing) for s in states} == {
        (Side.NEITHER, Side.NEITHER, inf)
    }


@pytest.mark.parametrize(("sign", "side"), [(1, Side.LEFT), (-1, Side.RIGHT)])
@pytest.mark.parametrize(("duration_s", "rate_hz"), [(2.5, 30), (4, 5), (7, 10)])
def test_a_lane_change_is_one_touch_at_the_right_moment(sign, side, duration_s, rate_hz):
    offset_at = lane_change(sign * 3.6, duration_s)
    states = follow(drive(offset_at, duration_s + 2, THREE_LANES, rate_hz=rate_hz, start_s=0))
    (touch,) = touches(states)
    assert touch.touching == touch.drift == side
    assert touch.time_to_crossing == 0
    true_s = 1 + duration_s * acos(1 - 2 * ROOM / 3.6) / pi
    assert seconds(touch.touched_at) == pytest.approx(true_s, abs=0.06)
    assert {state.touched_at for state in states} == {0, touch.touched_at}
    for state in states[rate_hz // 2 :]:
        error = state.offset - offset_at(seconds(state.stamp))
        assert min(abs(error), abs(error + sign * 3.6)) < 0.12
    assert abs(states[-1].offset) < 0.05 and states[-1].touching == Side.NEITHER
    assert has_markings(states[-1], (SOLID, DASHED)[::sign])


def test_changing_into_a_narrower_lane():
    road = Road((Line(4.8), Line(1.8, True), Line(-1.8)))
    states = follow(drive(lane_change(3.3, 3), 5, road), LaneParameters(camera_height_m=1.3))
    assert [state.touching for state in touches(states)] == [Side.LEFT]
    assert (states[-1].width, states[-1].offset) == pytest.approx((3.0, 0.0), abs=0.06)


def test_two_lanes_in_one_sweep_are_two_touches():
    states = follow(drive(lambda t: -3.6 + 1.5 * max(t - 0.5, 0), 5, THREE_LANES, rate_hz=15))
    assert [state.touching for state in touches(states)] == [Side.LEFT, Side.LEFT]


def test_an_abandoned_lane_change_is_one_touch():
    states = follow(drive(lane_change_and_back, 5.5, THREE_LANES, rate_hz=15))
    assert [state.touching for state in touches(states)] == [Side.LEFT]
    assert states[-1].touching == Side.NEITHER


def lane_change_and_back(t):
    return lane_change(2.2, 2, 0.5)(t) - lane_change(2.2, 2, 3)(t)


def test_wobbling_along_a_marking_is_one_touch():
    states = follow(drive(lambda t: -min(t, ROOM) - 0.04 * np.sin(5 * t), 4))
    assert [state.touching for state in touches(states)] == [Side.RIGHT]


@pytest.mark.parametrize("vehicle_width_m", [1.5, 2.2])
def test_a_steady_drift_is_forecast(vehicle_width_m):
    parameters = LaneParameters(vehicle_width_m=vehicle_width_m)
    state = follow(drive(lambda t: -0.4 * t, 1.05), parameters)[-1]
    room = (3.6 - vehicle_width_m - 0.15) / 2 - 0.4
    assert (state.drift, state.touching) == (Side.RIGHT, Side.NEITHER)
    assert state.lateral_speed == pytest.approx(-0.4, abs=0.05)
    assert state.time_to_crossing == pytest.approx(room / 0.4, abs=0.15)


def test_a_touch_whose_start_was_not_seen_has_no_moment():
    state = follow(drive(lambda _: 1.2, 0.5))[-1]
    assert (state.touching, state.touched_at) == (Side.LEFT, 0)


def test_the_cameras_yaw_is_learned_while_the_lane_is_kept():
    frames = drive(lambda t: 1.0 * max(t - 3, 0), 3.6, camera=Camera(yaw_deg=4))
    assert follow(frames)[-1].heading == pytest.approx(1.0 / SPEED, abs=0.006)


def test_speed_separates_the_cameras_yaw_from_a_drift():
    stage = LaneStage(LaneParameters())
    for frame in drive(lambda t: 0.6 * t - 0.8, 2.5, camera=Camera(yaw_deg=4)):
        assert stage.step(VehicleState(stamp=frame.stamp, speed=SPEED)) == []
        (state,) = stage.step(frame)
    assert state.heading == pytest.approx(0.6 / SPEED, abs=0.005)


def test_a_standing_vehicle_teaches_no_yaw(cruise):
    stage = LaneStage(LaneParameters())
    for frame in showing(cruise[:10], render(heading=0.1, travelled=5)):
        stage.step(VehicleState(stamp=frame.stamp, speed=0.0))
        (state,) = stage.step(frame)
    assert isnan(state.heading) and state.touching == Side.NEITHER


def noise(seed, grain=1):
    coarse = np.random.default_rng(seed).integers(0, 256, (360 // grain, 640 // grain, 3), np.uint8)
    return cv2.resize(coarse, (640, 360), interpolation=cv2.INTER_CUBIC)


NO_LANE = {
    "black": lambda _: np.zeros((360, 640, 3), np.uint8),
    "white": lambda _: np.full((360, 640), 255, np.uint8),
    "noise": noise,
    "blotches": lambda seed: noise(seed, 8),
    "bare road": lambda seed: render(BARE, travelled=seed),
    "only shadows": lambda seed: render(replace(BARE, shadows=True), travelled=seed),
}


@pytest.mark.parametrize("picture", NO_LANE.values(), ids=NO_LANE)
def test_the_lane_coasts_briefly_then_is_unknown_until_it_returns(cruise, picture):
    blind = [replace(frame, pixels=picture(seed)) for seed, frame in enumerate(cruise[20:50])]
    states = follow([*cruise[:20], *blind, *cruise[50:]])
    assert states[25].offset == pytest.approx(0.3, abs=0.1)
    assert all(map(is_unknown, states[31:50]))
    assert states[53].offset == pytest.approx(0.3, abs=0.06)
    assert not touches(states)


def test_one_line_and_a_pole_are_no_lane():
    pixels = render(Road((Line(1.8),)))
    cv2.line(pixels, (331, 205), (334, 220), (235, 235, 235), 3)
    assert is_unknown(still(pixels))


def test_bare_road_between_seams_of_tar_is_no_marking():
    seams = (Line(left, colour=(30, 30, 30), width=0.06) for left in (0.07, 0.23))
    states = follow(drive(lambda _: -0.4, 0.6, Road((*Road().lines, *seams))))
    assert [state.offset for state in states] == pytest.approx([-0.4] * 12, abs=0.06)


def test_glints_on_the_bonnet_do_not_hide_the_lane():
    pixels = render(THREE_LANES, Camera(pitch_deg=8, bonnet=0.25), 0.2, travelled=5)
    for x in range(100, 540, 45):
        for y in range(275, 355, 10):
            pixels[y : y + 6, x : x + 5] = 255
    assert still(pixels).offset == pytest.approx(0.2, abs=0.06)


def test_thin_paint_bounds_one_lane_but_not_two():
    thin = Road((Line(1.8, width=0.07), Line(-1.8, width=0.07)))
    assert still(render(thin, offset=0.2)).offset == pytest.approx(0.2, abs=0.06)
    assert is_unknown(still(render(Road((Line(5.4), Line(-1.8))), Camera(height=2.0))))


def test_the_width_of_a_sharp_ramp_is_no_touch():
    ramp = Road((Line(2.3), Line(-2.3)), curvature=-1 / 50)
    state = follow(drive(lambda _: -1.15, 0.5, ramp))[-1]
    assert state.touching == Side.NEITHER
    assert state.width == pytest.approx(4.6, abs=0.3)


@pytest.mark.parametrize(
    ("camera_left_m", "offset", "read"), [(None, 0.0, -0.45), (0.0, 0.0, -0.6), (None, 0.4, -0.2)]
)
def test_a_lasting_offset_beyond_habit_is_put_down_to_the_camera(camera_left_m, offset, read):
    frames = drive(lambda _: offset, 15, camera=Camera(left=-0.6), rate_hz=2)
    state = follow(frames, LaneParameters(camera_left_m=camera_left_m))[-1]
    assert state.offset == pytest.approx(read, abs=0.04)


@pytest.mark.parametrize(
    "line",
    [Line(1.8, True, dash=(9, 12)), Line(1.8, True, (103, 101, 101), dash=(2, 4))],
    ids=["long dashes with short gaps", "worn and faint"],
)
def test_a_marking_that_could_be_either_type_has_none(line):
    state = follow(drive(centred, 1.5, Road((line, Line(-1.8)))))[-1]
    assert has_markings(state, (Marking.UNKNOWN, SOLID))


def test_a_cabin_is_no_lane(face_clip):
    with VideoReader(face_clip) as video:
        assert all(map(is_unknown, follow(video)))


def test_one_marking_carries_the_lane_for_some_seconds():
    one = Road((Line(-1.8),))
    later = drive(lambda t: min(0.2 * t, 0.4), 6, one, rate_hz=10, start_s=4)
    states = follow([*drive(centred, 3, rate_hz=10), *later])
    assert has_markings(states[70], (Marking.UNKNOWN, SOLID))
    assert states[70].offset == pytest.approx(0.4, abs=0.06)
    assert is_unknown(states[-1])


def test_a_divider_that_appears_later_splits_the_lane():
    camera, edges = Camera(height=2.0), (Line(5.4, width=0.25), Line(-1.8, width=0.25))
    first = drive(centred, 0.5, Road(edges), camera)
    then = drive(centred, 2.5, Road((*edges, Line(1.8, True))), camera, start_s=1.5)
    state = follow([*first, *then])[-1]
    assert (state.offset, state.width) == pytest.approx((0.0, 3.6), abs=0.1)


@pytest.mark.parametrize(
    ("leap_s", "size"),
    [(5, (640, 360)), (-30, (640, 360)), (0, (800, 450))],
    ids=["gap", "jump back", "another size"],
)
def test_a_break_in_the_video_is_no_sideways_motion(cruise, leap_s, size):
    after = list(drive(lambda _: -1.0, 1, camera=Camera(size=size), start_s=2 + leap_s))
    states = follow([*cruise[:20], *after])[20:]
    assert states[0].offset == pytest.approx(-1.0, abs=0.06) and isnan(states[0].lateral_speed)
    assert not any(state.touched_at or state.drift in (Side.LEFT, Side.RIGHT) for state in states)


def test_late_frames_repeated_calibration_and_stills_change_nothing(cruise):
    plain, disturbed = LaneStage(LaneParameters()), LaneStage(LaneParameters())
    elsewhere = render(offset=-1.0)
    plain.step(Camera().intrinsics)
    for frame in cruise[:15]:
        disturbed.step(replace(Camera().intrinsics, stamp=frame.stamp))
        (expected,), (state,) = plain.step(frame), disturbed.step(frame)
        assert (state.stamp, state.offset) == (frame.stamp, expected.offset)
        (late,) = disturbed.step(Frame(stamp=frame.stamp - nanoseconds(0.02), pixels=elsewhere))
        assert late.offset == expected.offset
        disturbed.still(Frame(stamp=0, pixels=elsewhere))


@pytest.mark.parametrize("name", VARIANTS)
def test_changes_to_the_picture_keep_the_answer(cruise, name):
    variant = VARIANTS[name]
    state = follow(map(variant.of, cruise[:12]))[-1]
    assert has_markings(state, variant.markings((DASHED, SOLID)))
    assert state.offset == pytest.approx(-0.3 if variant.mirrors else 0.3, abs=0.06)


any_frame = st.builds(
    lambda stamp, shape, colour, seed: Frame(
        stamp=stamp,
        pixels=np.random.default_rng(seed).integers(0, 256, shape + (3,) * colour, np.uint8),
    ),
    st.integers(0, 3 * SECOND),
    st.tuples(*[st.sampled_from([0, 1, 2, 37, 700])] * 2),
    st.booleans(),
    st.integers(0, 9),
)
any_road = st.builds(
    lambda stamp, offset: Frame(stamp=stamp, pixels=render(offset=offset, travelled=5)),
    st.integers(0, SECOND),
    st.floats(-3, 3),
)
number = st.floats() | st.floats(100, 1000)
any_intrinsics = st.builds(
    Intrinsics,
    stamp=st.just(0),
    **dict.fromkeys(("width", "height"), st.integers(0, 2000)),
    **dict.fromkeys(("fx", "fy", "cx", "cy"), number),
)
any_speed = st.builds(VehicleState, stamp=st.integers(0, SECOND), speed=st.floats())


@pytest.mark.filterwarnings("error")
@settings(max_examples=100)
@given(st.lists(any_frame | any_road | any_intrinsics | any_speed, max_size=8))
def test_any_input_gives_one_consistent_state_per_frame(records):
    stage = LaneStage(LaneParameters())
    for record in records:
        states = stage.step(record)
        assert [state.stamp for state in states] == [record.stamp] * isinstance(record, Frame)
        for state in states:
            assert is_unknown(state) or abs(state.offset) < state.width / 2 + 0.1


def test_a_real_cabin_at_night_is_no_lane(shared_data):
    for path in sorted(shared_data.glob("night_drives/*.mp4")):
        with VideoReader(path) as video:
            assert all(map(is_unknown, follow(islice(video, 60))))


@pytest.mark.parametrize(("speed", "unknown"), [(SPEED, True), (0.0, False)])
def test_a_frozen_picture_is_unknown_unless_the_car_stands(cruise, speed, unknown):
    stage = LaneStage(LaneParameters())
    for frame in showing(cruise, cruise[0].pixels):
        stage.step(VehicleState(stamp=frame.stamp, speed=speed))
        (state,) = stage.step(frame)
    assert is_unknown(state) == unknown


@pytest.mark.parametrize("hidden_m", [12, 40])
def test_a_solid_line_with_a_stretch_that_does_not_show_is_never_dashed(hidden_m):
    patched = Road((Line(1.8, True, dash=(45, 45 + hidden_m)), Line(-1.8)))
    kinds = {state.left_marking for state in follow(drive(centred, 3.2, patched, rate_hz=10))}
    assert kinds == {SOLID, Marking.UNKNOWN}


def test_a_lorry_that_has_seen_one_lane_takes_no_two_for_one():
    camera, edges = Camera(height=2.0), (Line(5.4, width=0.25), Line(-1.8, width=0.25))
    first = drive(centred, 5, Road((*edges, Line(1.8, True))), camera, rate_hz=5)
    then = drive(centred, 2, Road(edges), camera, rate_hz=5, start_s=7)
    states = follow([*first, *then])
    assert states[24].width == pytest.approx(3.6, abs=0.1) and all(map(is_unknown, states[25:]))


@pytest.mark.parametrize(("to", "sides"), [(0.4, []), (1.0, [Side.RIGHT])])
def test_a_touch_must_hold_wherever_the_camera_may_sit(to, sides):
    frames = drive(lane_change(-to, 1.5), 3, camera=Camera(left=-0.5), rate_hz=10)
    found = touches(follow(frames))
    assert [state.touching for state in found] == sides and all(s.touched_at for s in found)


@pytest.mark.parametrize(
    ("paint_m", "gap_m"), [((1, 6), (0.5, 4)), ((0.5, 3), (0.5, 3)), ((2, 15), (1, 8))]
)
def test_a_solid_line_that_is_worn_through_in_many_places_is_not_dashed(paint_m, gap_m):
    road = Road((Line(1.8, worn=wear(0, paint_m, gap_m)), Line(-1.8, True)))
    states = follow(drive(centred, 3, road, rate_hz=10))
    assert DASHED not in {state.left_marking for state in states}
    assert states[-1].right_marking == DASHED


@pytest.mark.parametrize("dash", [(1, 4), (2, 9), (3, 6), (8, 20)])
def test_dashes_of_any_usual_rhythm_are_dashed(dash):
    road = Road((Line(1.8, True, dash=dash), Line(-1.8)))
    assert follow(drive(centred, 1, road, rate_hz=10))[-1].left_marking == DASHED


def test_a_wide_lens_knows_dashes_once_several_have_passed():
    frames = drive(centred, 1.5, camera=Camera(field_of_view_deg=100, size=(640, 480)), rate_hz=10)
    assert follow(frames)[-1].left_marking == DASHED


@pytest.mark.parametrize("verge", [(50, 110, 70), (130, 130, 130)], ids=["grass", "pavement"])
def test_a_kerb_bounds_the_lane_but_is_no_solid_line(verge):
    road = Road((Line(1.8), Line(-1.8, colour=(190, 190, 190))), verge=verge)
    state = follow(drive(lambda _: 0.2, 0.5, road))[-1]
    assert has_markings(state, (SOLID, Marking.UNKNOWN))
    assert state.offset == pytest.approx(0.2, abs=0.06)


@pytest.mark.parametrize("height", [2.0, 2.8])
def test_a_lorry_that_starts_on_two_lanes_without_a_divider_knows_no_lane(height):
    edges = Road((Line(5.4, width=0.3), Line(-1.8, width=0.3)))
    frames = drive(lambda t: 0.3 * np.sin(t), 5, edges, Camera(height=height), rate_hz=5)
    assert all(map(is_unknown, follow(frames)))


def test_a_car_that_starts_beside_a_solid_line_has_a_lane_once_it_keeps_to_the_middle():
    road = Road((Line(1.8), Line(-1.8)))
    states = follow(drive(lambda t: max(0.9 - 0.6 * t, 0), 3, road, rate_hz=10))
    assert is_unknown(states[0]) and states[-1].offset == pytest.approx(0, abs=0.06)


@pytest.mark.parametrize("roll_deg", [-8, 0, 5])
def test_a_rolled_camera_is_levelled_by_upright_things(roll_deg):
    frames = drive(lambda _: 0.4, 1.5, Road(poles=True), Camera(roll_deg=roll_deg), rate_hz=10)
    states = follow(frames)[1:]
    assert [state.offset for state in states] == pytest.approx([0.4] * len(states), abs=0.08)
    assert not touches(states)


def test_a_rolled_camera_expects_the_next_lane_to_be_as_wide():
    road = Road((Line(1.8, True), Line(-1.8)), poles=True)
    states = follow(drive(lane_change(3.6, 3, 0.5), 2.4, road, Camera(roll_deg=-5), rate_hz=10))
    crossed = next(state for state in states if state.offset < -1)
    assert crossed.width == pytest.approx(3.6, abs=0.2)
