"""One scene, sent in every form, must give the same driver."""

from dataclasses import replace
from math import radians

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.lens import Pinhole
from gaze_dynamics.core.orientation import Orientation
from gaze_dynamics.core.records import Intrinsics, Tracking
from gaze_dynamics.report.overlay import Overlay
from gaze_dynamics.vision.face.frames import head_frames, orientation_of
from gaze_dynamics.vision.face.seat import SeatRegion
from gaze_dynamics.vision.face.upright import RollCheck
from support.faces import cabin, new_stage, play, still

EVERY = [Orientation(turns, mirrored) for turns in range(4) for mirrored in (False, True)]
ANGLES = [
    "head_azimuth",
    "head_elevation",
    "head_roll",
    "gaze_azimuth",
    "sight_azimuth",
    "sight_elevation",
]
LENS = Intrinsics(stamp=0, width=640, height=360, fx=500.0, fy=500.0, cx=300.0, cy=140.0)


def as_sent(upright, orientation):
    turned = np.rot90(upright, -orientation.turns)
    return np.ascontiguousarray(turned[:, ::-1] if orientation.mirrored else turned)


def sent_place(point, orientation):
    """Where a pixel of the upright scene goes, found by sending a picture of it."""
    marked = np.zeros((360, 640), bool)
    marked[round(float(point[1])), round(float(point[0]))] = True
    return np.argwhere(as_sent(marked, orientation))[0, ::-1]


def seen(pixels, lens, **options):
    stage = new_stage(**options)
    stage.step(lens)
    return play(stage, [pixels])[0]


def angles(face):
    return np.degrees([getattr(face, name) for name in ANGLES])


@pytest.fixture
def scene(portrait):
    return cabin(portrait, (0.3, 120), (0.75, 140), size=(640, 360))


@pytest.mark.parametrize("orientation", EVERY[1:], ids=str)
def test_angles_are_the_drivers_and_pixels_the_sent_pictures(scene, orientation):
    pixels, (cx, cy) = as_sent(scene, orientation), sent_place((LENS.cx, LENS.cy), orientation)
    lens = replace(LENS, width=pixels.shape[1], height=pixels.shape[0], cx=cx, cy=cy)
    control, face = seen(scene, LENS), seen(pixels, lens, orientation=orientation)
    assert angles(face) == pytest.approx(angles(control), abs=0.01)
    assert face.left_iris == pytest.approx(sent_place(control.left_iris, orientation), abs=0.51)
    points = face.landmarks[:, :2]
    assert face.box == pytest.approx((*points.min(axis=0), *np.ptp(points, axis=0)), abs=0.01)
    assert orientation_of(face) == orientation

    # The optical frame turns with the camera, and a mirror does not change it.
    sine, cosine = np.sin(radians(90 * orientation.turns)), np.cos(radians(90 * orientation.turns))
    to_camera = np.array(((cosine, -sine, 0), (sine, cosine, 0), (0, 0, 1)))
    assert face.position == pytest.approx(to_camera @ control.position, abs=1e-4)
    for name, axes in head_frames(control).items():
        assert head_frames(face)[name] == pytest.approx(to_camera @ axes, abs=1e-3)


@pytest.mark.parametrize("orientation", [Orientation(1), Orientation(2, True)], ids=str)
def test_the_overlays_rays_point_where_the_driver_looks(scene, orientation):
    def ray_centre(pixels, **options):
        face = replace(still(new_stage(**options), pixels), gaze_azimuth=0.5, gaze_elevation=0.3)
        picture = Overlay().draw(np.zeros_like(pixels), face)[: len(pixels)].astype(int)
        return np.argwhere(picture[..., 2] - picture[..., 0] > 100).mean(axis=0)[::-1]

    expected = sent_place(ray_centre(scene), orientation)
    found = ray_centre(as_sent(scene, orientation), orientation=orientation)
    assert found == pytest.approx(expected, abs=2)


def test_a_seat_region_is_drawn_on_the_sent_picture(scene):
    orientation = Orientation(1, mirrored=True)  # the scene's left is sent as the top
    stage = new_stage(orientation=orientation, seat_region=SeatRegion(bottom=0.5))
    left, top, width, height = play(stage, [as_sent(scene, orientation)])[0].box
    assert (left + width / 2, top + height / 2) == pytest.approx((180, 0.3 * 640), abs=15)


@pytest.mark.parametrize("share", [0.5, 1.5])
def test_a_calibration_with_oblong_pixels_squares_them(scene, share):
    pixels = cv2.resize(scene, None, fx=share, fy=1, interpolation=cv2.INTER_AREA)
    lens = replace(LENS, width=pixels.shape[1], fx=LENS.fx * share, cx=LENS.cx * share)
    control, face = seen(scene, LENS), seen(pixels, lens)
    assert angles(face) == pytest.approx(angles(control), abs=2.5)
    assert face.left_iris == pytest.approx(control.left_iris * (share, 1), abs=1.5)
    assert face.position == pytest.approx(control.position, abs=0.015)
    # A player has stretched the picture, and the calibration is still that of the stored one.
    assert angles(seen(scene, lens)) == pytest.approx(angles(control), abs=0.01)


def test_a_calibration_of_another_aspect_is_not_stretched(scene):
    stage, other = new_stage(mounted=True), replace(LENS, height=480)
    stage.step(other)
    face = play(stage, [scene])[0]
    assert (face.tracking, face.sight_azimuth) == (Tracking.MESH, 0)
    assert "640x480, and the pictures are 640x360" in stage.problems()[0]
    stage.step(LENS)
    assert play(stage, [scene], start=1)[0].sight_azimuth < 0 and not stage.problems()
    with pytest.raises(InputError, match=r"lens\.yaml: the calibration is for 640x480"):
        seen(scene, replace(other, file="lens.yaml"), mounted=True)


def test_a_face_at_the_side_of_an_ideal_fisheye_keeps_its_distance():
    lens, angle, distance = Pinhole(300, 300, 320, 240, (0, 0, 0, 0)), radians(50), 0.7
    scale = 300 / distance * np.sqrt(angle / np.sin(angle))  # its two magnifications' mean
    position = lens.position(np.array((320 + 300 * angle, 240, 0)), scale)
    assert position == pytest.approx(distance * np.array((np.sin(angle), 0, np.cos(angle))))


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
    monkeypatch.setattr("gaze_dynamics.vision.face.upright._SURELY_UPRIGHT", np.inf)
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
