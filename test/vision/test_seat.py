import pytest
from pydantic import ValidationError

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.seat import Place, Seat, SeatRegion

DRIVER, PASSENGER = Place(750, 300, 150), Place(400, 300, 250)


def test_a_region_needs_an_area():
    with pytest.raises(ValidationError, match="left must be less than right"):
        SeatRegion(left=0.6, right=0.4)


def test_the_face_furthest_right_comes_first():
    assert Seat(1000, 600, None).candidates({PASSENGER: True, DRIVER: True}, 0)[0] == DRIVER


def test_a_passenger_is_forgotten_once_long_unseen():
    seat = Seat(1000, 600, None)
    seat.note_driver(DRIVER, 0, [PASSENGER])
    assert seat.candidates({PASSENGER: True}, 10 * SECOND) == []
    assert seat.candidates({PASSENGER: True}, 60 * SECOND) == [PASSENGER]


def test_large_clutter_does_not_push_the_driver_into_the_background():
    clutter = Place(400, 300, 500)
    assert DRIVER in Seat(1000, 600, None).candidates({clutter: False, DRIVER: True}, 0)


def test_clutter_beside_the_head_does_not_lock_the_driver_out():
    seat, ear, moved = Seat(1000, 600, None), Place(650, 300, 140), Place(720, 300, 150)
    seat.note_driver(DRIVER, 0, [ear])
    assert seat.candidates({moved: True}, SECOND) == [moved]
