"""Synthetic scenes in which a lane must not read free, beside those in which it must."""

import numpy as np
import pytest

from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.stage import SurroundingsStage
from gaze_dynamics.core.records import Occupancy
from gaze_dynamics.io.messages.autoware_objects import decode_objects
from gaze_dynamics.io.messages.transforms import decode_static_transforms, decode_transforms
from support.scenes import CAR, LEFT, ahead, behind, box, cloud, scan, tf, thing, things
from support.traffic import Car, Drive

UNKNOWN, FREE, OCCUPIED = Occupancy

DRIVES = {
    "a stopped car just inside a right bend": Drive((Car(130, 1, 0),), -1 / 250, (70, 1e4)),
    "and inside a left one": Drive((Car(130, 1, 0),), 1 / 250, (70, 1e4)),
    "beyond a car too slow to show it": Drive(
        (Car(118, 1, 0), Car(85, -2, 7)), -1 / 400, (59, 1e4)
    ),
    "a stopped car just after a bend": Drive((Car(130, -1, 0),), 1 / 250, (-1e4, 70)),
    "changing toward a slow car": Drive((Car(90, 1, 8),), change=1),
    "changing toward a fast one": Drive((Car(-80, 1, 42), Car(40, 0, 25)), change=1),
    "changing away from a fast one": Drive((Car(-80, -1, 42),), change=1),
}


def left_lanes(scene, steps=7):
    stage = SurroundingsStage(CAR)
    return [stage.step(cloud(scene(i / 10), 1 + i / 10))[0].left_lane for i in range(steps)]


def test_a_new_track_is_unknown_until_it_proves_steady():
    assert left_lanes(lambda _: scan(behind(25, LEFT)), 4) == [UNKNOWN, UNKNOWN, FREE, FREE]


def test_a_fast_car_behind_a_steady_one():
    lanes = left_lanes(lambda t: scan(behind(18, LEFT), behind(52 - 20 * t, LEFT)))
    assert FREE not in lanes and lanes[-1] is OCCUPIED


@pytest.mark.parametrize("radius", [250, -250])
def test_a_fast_car_in_a_bend(radius):
    def scene(t):
        gap = 50 - 18 * t
        return scan(behind(gap, LEFT + (gap + 1) ** 2 / (2 * radius)))

    assert FREE not in left_lanes(scene)


@pytest.mark.parametrize(
    "car", [box(-1, 3.2, LEFT), behind(8, LEFT), ahead(12, LEFT), behind(10, LEFT + 1.2)]
)
def test_a_car_that_returns_no_light(car):
    assert left_lanes(lambda _: scan(dark=[car]), 3) == [UNKNOWN] * 3


def test_a_stated_velocity_counts_from_the_first_message():
    stage = SurroundingsStage(CAR)
    for t in (0.8, 0.9, 1.0):
        stage.step(decode_transforms(tf("map", "base_link", 25 * (t - 1), t=t)))
    cars = thing(-23, LEFT, speed=25), thing(-50, LEFT, speed=45)
    assert stage.step(decode_objects(things(*cars, frame_id="map")))[0].left_lane is OCCUPIED


def test_objects_show_which_sectors_are_covered():
    stage, lanes = SurroundingsStage(SurroundingsParameters()), []
    for t in np.arange(0, 14, 0.1).tolist():
        (seen,) = stage.step(decode_objects(things(thing(10 * t - 60, LEFT), t=1 + t)))
        lanes.append(seen.left_lane)
    assert (lanes[5], lanes[-1], seen.right_lane) == (UNKNOWN, FREE, UNKNOWN)


@pytest.mark.parametrize("parent", ["os_sensor", "base_link"])
def test_a_mount_without_a_yaw_faces_as_the_static_transforms_say(parent):
    stage, points = SurroundingsStage(CAR), scan(box(-1, 3.2, LEFT)) * (-1, -1, 1)
    assert stage.step(cloud(points, 1, "os_lidar"))[0].left_lane is UNKNOWN
    stage.step(decode_static_transforms(tf(parent, "os_lidar", yaw_deg=180)))
    (seen,) = stage.step(cloud(points, 1.1, "os_lidar"))
    assert (seen.left_blind_spot, seen.right_blind_spot) == (OCCUPIED, FREE)


@pytest.mark.parametrize("in_map", [False, True])
@pytest.mark.parametrize("drive", DRIVES.values(), ids=DRIVES)
def test_a_lane_is_free_only_on_every_plausible_course(drive, in_map):
    hindered = [lane for t, side, lane in drive.answers(in_map, 5) if drive.is_hindered(t, side)]
    assert len(hindered) > 10 and Occupancy.FREE not in hindered


@pytest.mark.parametrize(
    "cars",
    [(Car(45, 0, 18),), (Car(110, -1, 0), Car(80, -2, 25)), (Car(-70, 0, 38), Car(60, -2, 10))],
    ids=["a slower lead", "traffic shows the road past a stopped car", "in other lanes"],
)
def test_an_empty_lane_beside_steady_driving_is_still_free(cars):
    answers = Drive(cars).answers(in_map=True, length_s=3)
    assert {lane for t, side, lane in answers if t > 1.5 and side == 1} == {Occupancy.FREE}
