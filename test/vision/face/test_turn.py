"""Wide turns, with made-up sightings on a synthetic texture that stands for a head."""

from math import degrees, isnan, radians

import pytest

from gaze_dynamics.core.records import Face
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.crop import Crop
from gaze_dynamics.vision.face.finder import Sighting
from gaze_dynamics.vision.face.head_pose import HeadPose
from gaze_dynamics.vision.face.seat import Place
from gaze_dynamics.vision.face.turn import Turn, drop_saturated_gaze
from support.faces import rigid_landmarks, texture

HEAD, PLACE = texture(0), Place(160, 120, 120)
both_sides = pytest.mark.parametrize("side", [1, -1])


def meshed(azimuth, logit=22.0):
    pose = HeadPose(radians(azimuth), 0.0, 0.0, 0.5)
    return Sighting(
        PLACE, (100, 60, 120, 120), pose, Crop(*PLACE), logit > 9, rigid_landmarks(), logit
    )


def azimuths(sightings, pictures=None):
    turn, pictures = Turn(), pictures or [HEAD] * len(sightings)
    steps = enumerate(zip(pictures, sightings, strict=True), 1)
    judged = [turn.judge(pixels, seen, k * SECOND // 10) for k, (pixels, seen) in steps]
    return [face and round(degrees(face.pose.azimuth)) for face in judged]


def turning(side):
    return [meshed(side * azimuth) for azimuth in [15] * 20 + [30, 48]]


@both_sides
def test_a_head_past_profile_stays_on_its_side_until_it_comes_back(side):
    on_the_ear = meshed(side * 20, logit=5)
    away = [None, on_the_ear] * 100
    read = azimuths([*turning(side), *away, meshed(side * 35), None])
    assert read[22:] == [side * 110] * len(away) + [side * 35, None]


def test_a_turned_head_that_leaves_is_not_held():
    read = azimuths(turning(1) + [None] * 25, [HEAD] * 42 + [texture(1)] * 5)
    assert read[22:] == [110] * 20 + [None] * 5


@pytest.mark.parametrize("usual", [10, 58])
def test_a_face_that_is_lost_in_its_usual_pose_has_not_turned(usual):
    doubtful = Sighting.in_profile(PLACE, 1, sure=False)
    assert azimuths([meshed(usual)] * 20 + [None, doubtful])[20:] == [None, None]


def test_a_face_that_never_makes_the_network_sure_comes_back_too():
    faint = [meshed(azimuth, logit=6) for azimuth in [15] * 20 + [30, 50]]
    faint[0] = faint[0]._replace(sure=True)
    assert azimuths([*faint, None, meshed(20, logit=5)])[-2:] == [110, 20]


@both_sides
@pytest.mark.parametrize(
    ("head", "gaze", "kept"), [(62, 38, False), (62, 70, True), (40, 10, True)]
)
def test_a_wide_turn_gives_no_gaze_back_toward_the_camera(side, head, gaze, kept):
    face = Face(stamp=0, head_azimuth=radians(side * head), gaze_azimuth=radians(side * gaze))
    drop_saturated_gaze(face)
    assert isnan(face.gaze_azimuth) is not kept


@both_sides
def test_doubtful_landmarks_count_only_while_they_plainly_show_the_turn(side):
    doubtful = [meshed(side * azimuth, logit=5) for azimuth in (62, 47)]
    assert azimuths([*turning(side), *doubtful])[22:] == [side * 62, side * 80]
