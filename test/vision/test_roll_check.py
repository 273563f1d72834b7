import cv2
import numpy as np
import pytest

from gaze_dynamics.core.orientation import Orientation
from gaze_dynamics.core.records import Tracking
from gaze_dynamics.vision.face.frames import orientation_of
from gaze_dynamics.vision.roll_check import RollCheck
from support.faces import cabin, new_stage, play, still


def tilted(portrait, degrees):
    return cv2.warpAffine(portrait, cv2.getRotationMatrix2D((264, 200), degrees, 1), (528, 432))


@pytest.mark.parametrize(
    ("given", "true", "roll"), [(0, 1, 90), (0, 2, 180), (0, 3, -90), (1, 3, -90), (2, 0, 0)]
)
def test_a_wrong_roll_is_noticed_in_the_first_picture(portrait, given, true, roll):
    control = still(new_stage(), portrait)
    pixels = np.rot90(portrait, -true).copy()
    for read in (still, lambda stage, pixels: play(stage, [pixels])[0]):
        stage = new_stage(orientation=Orientation(given))
        face = read(stage, pixels)
        assert (face.eyes, face.head_azimuth) == (control.eyes, control.head_azimuth)
        assert f"mount.roll_deg is near {roll}" in stage.problems()[0]


@pytest.mark.parametrize(("turns", "face_width"), [(2, 200), (1, 200), (2, 80)])
def test_it_is_noticed_when_the_driver_gets_in_later(portrait, turns, face_width):
    scenes = [cabin(portrait)] * 5 + [cabin(portrait, (0.7, face_width))] * 12
    faces = play(new_stage(), [np.rot90(scene, -turns).copy() for scene in scenes])
    found = [face for face in faces if face.tracking == Tracking.MESH]
    assert faces[-1] in found
    assert {orientation_of(face).turns for face in found} == {turns}


def test_while_another_way_up_is_likelier_no_face_is_believed(portrait, monkeypatch):
    monkeypatch.setattr("gaze_dynamics.vision.roll_check._BEYOND_DOUBT", np.inf)
    monkeypatch.setattr(RollCheck, "_scores", lambda *_: np.array((2.0, 0, 9, 0)))
    stage = new_stage()
    assert {face.tracking for face in play(stage, [portrait] * 8)} == {Tracking.UNKNOWN}
    assert "may be upside down" in stage.problems()[0]


def test_a_phone_that_is_turned_is_judged_afresh(portrait):
    faces = play(new_stage(), [portrait] * 20 + [np.rot90(portrait).copy()])
    assert [orientation_of(face).turns for face in faces[-2:]] == [0, 3]


def test_a_tilted_head_does_not_turn_the_camera(portrait):
    stage = new_stage()
    faces = play(stage, [tilted(portrait, -40)] * 3 + [portrait] * 15 + [tilted(portrait, 75)] * 8)
    assert not stage.problems()
    assert {orientation_of(face).turns for face in faces} == {0}


def test_a_driver_who_lay_across_the_seat_at_first_sits_up(portrait):
    stage = new_stage()
    faces = play(stage, [tilted(portrait, 85)] * 20 + [portrait] * 15)
    assert orientation_of(faces[-1]).turns == 0 and not stage.problems()


def test_once_the_way_up_is_known_nothing_more_is_searched(portrait, monkeypatch):
    stage = new_stage()
    play(stage, [portrait] * 20)
    searches = []
    monkeypatch.setattr(RollCheck, "_search", lambda *arguments: searches.append(arguments))
    play(stage, [cabin(portrait, size=(528, 432))] * 10, start=2)
    assert not searches
