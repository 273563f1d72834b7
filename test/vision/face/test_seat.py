import pytest
from pydantic import ValidationError

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.seat import Place, Seat, SeatRegion

DRIVER, PASSENGER = Place(750, 300, 150), Place(400, 300, 250)


def test_a_region_needs_an_area():
    with pytest.raises(ValidationError, match="left must be less than right"):
        SeatRegion(left=0.6, right=0.4)


def test_the_face_furthest_right_comes_first():
    assert Seat(1000, 600, None).candidates({PASSENGER: True, DRIVER: True}, 0)[0] == DRIVER


@pytest.mark.parametrize(
    ("place", "admitted"),
    [
        (PASSENGER, False),
        (Place(560, 300, 160), False),
        (Place(740, 250, 80), False),
        (Place(900, 250, 90), False),
        (DRIVER, True),
        (Place(700, 150, 115), True),
        (Place(800, 420, 210), True),
    ],
    ids=["passenger", "leaning in", "behind", "outside", "back", "tall and far", "short and near"],
)
def test_a_seat_that_was_empty_for_an_hour_admits_only_a_face_that_sits_in_it(place, admitted):
    seat = Seat(1000, 600, None)
    seat.note_driver(DRIVER, 0)
    assert seat.candidates({place: True}, 3600 * SECOND) == [place] * admitted


def test_a_small_face_far_behind_a_front_passenger_is_no_driver():
    seat, behind, in_front = Seat(1000, 600, None), Place(650, 80, 70), Place(220, 300, 200)
    assert Seat(1000, 600, None).candidates({behind: True}, 0) == [behind]
    assert seat.candidates({in_front: True}, 0) == seat.candidates({behind: True}, SECOND) == []
    assert seat.candidates({DRIVER: True}, 2 * SECOND) == [DRIVER]


def test_a_seat_region_does_not_admit_the_row_behind():
    seat, behind = Seat(1000, 600, SeatRegion(left=0.5)), Place(740, 250, 80)
    seat.note_driver(DRIVER, 0)
    assert seat.candidates({behind: True}, 3600 * SECOND) == []


def test_a_smaller_face_beyond_the_driver_is_in_the_back():
    seat, driver, behind = Seat(1000, 600, None), Place(520, 300, 220), Place(800, 250, 115)
    assert seat.candidates({behind: True, driver: True}, 0)[0] == driver
    assert seat.outranks(driver, behind)
    assert not seat.outranks(behind, driver)


def test_no_track_starts_in_the_back_on_the_passenger_side():
    assert Seat(1000, 600, None).candidates({Place(350, 100, 75): True}, 0) == []


def test_a_driver_who_lost_the_track_to_someone_at_the_window_is_not_locked_out():
    seat, visitor = Seat(1000, 600, None), Place(950, 300, 140)
    seat.note_driver(DRIVER, 0)
    seat.change_driver()
    seat.note_driver(visitor, SECOND, [DRIVER])
    assert seat.candidates({DRIVER: True}, 2 * SECOND) == [DRIVER]


def test_large_clutter_does_not_push_the_driver_into_the_background():
    clutter = Place(400, 300, 500)
    assert DRIVER in Seat(1000, 600, None).candidates({clutter: False, DRIVER: True}, 0)


def test_clutter_beside_the_head_does_not_lock_the_driver_out():
    seat, ear, moved = Seat(1000, 600, None), Place(650, 300, 140), Place(720, 300, 150)
    seat.note_driver(DRIVER, 0, [ear])
    assert seat.candidates({moved: True}, SECOND) == [moved]
