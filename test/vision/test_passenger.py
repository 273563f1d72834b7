"""Lone faces with made-up places and poses."""

from math import radians

import pytest

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.finder import Sighting
from gaze_dynamics.vision.face.seat import Place
from gaze_dynamics.vision.passenger import PassengerCheck


def refused(poses, side="left", mount_deg=0.0, needed=True):
    """Each pose is a share of the width and an azimuth in left-hand drive, and lasts 0.5 s."""
    sign, verdicts = 1 if side == "left" else -1, []
    check = PassengerCheck(side, sign * mount_deg, needed=needed)
    for index, (share, azimuth) in enumerate(poses):
        face = Sighting.in_profile(Place(500 + sign * (share - 0.5) * 1000, 300, 200), 1, sure=True)
        face = face._replace(pose=face.pose._replace(azimuth=sign * radians(azimuth)))
        verdicts.append(check.refuses(face, 1000, index * SECOND // 2))
    assert bool(check.problem) is verdicts[-1]
    return verdicts


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_lone_passenger_is_refused_even_through_a_look_at_the_camera(side):
    passenger = [(0.42, -30)] * 20 + [(0.42, 0)] * 6 + [(0.42, -30)] * 20
    assert all(refused(passenger, side))
    assert not refused([*passenger, (0.75, 25)], side)[-1]
    assert not any(refused(passenger, side, mount_deg=35) + refused(passenger, side, needed=False))


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_driver_who_looks_to_the_passenger_side_is_kept(side):
    assert not any(refused([(0.4, 5)] * 2 + [(0.4, -45)] * 10, side))
    assert not any(refused([(0.4, 5)] * 25 + [(0.4, -45)] * 200, side))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("glance", [1, 8])
def test_a_driver_first_seen_in_a_glance_is_given_on_looking_ahead(side, glance):
    assert refused([(0.4, -45)] * glance + [(0.4, 5)] * 9, side) == [True] * glance + [False] * 9


def test_a_passenger_who_first_glances_at_the_camera_is_refused_on_looking_ahead():
    assert all(refused([(0.42, -30)] + [(0.42, 0)] * 4 + [(0.42, -30)] * 9)[5:])


def test_a_slight_turn_counts_only_far_from_the_middle():
    assert [refused([(share, -9)])[0] for share in (0.33, 0.47)] == [True, False]
