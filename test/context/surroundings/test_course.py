"""Synthetic drives in which the lanes do not lie along the vehicle's present path."""

import pytest

from gaze_dynamics.core.records import Occupancy
from support.traffic import Car, Drive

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
