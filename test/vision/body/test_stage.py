"""Synthetic scenes: a real portrait, a drawn hand, and faces as a face stage would report them."""

from functools import cache

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.orientation import Orientation
from gaze_dynamics.core.records import Face, Frame, Hand, Posture, Tracking
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.io.models.body import load_body_weights
from gaze_dynamics.vision.body.networks import HandNetwork
from gaze_dynamics.vision.body.parameters import BodyParameters
from gaze_dynamics.vision.body.stage import BodyStage
from support.faces import noisy, shifted, texture
from support.hands import with_hand

BOX = np.array((190.0, 110, 145, 170))  # of the portrait's face
AT_EAR = 400, 370, 170
weights = cache(load_body_weights)


class Drive:
    def __init__(self, **options):
        self.stage, self.stamp = BodyStage(weights(), BodyParameters(), **options), 0

    def show(self, pixels, duration_s, box=BOX, azimuth=0.0, elevation=0.0):
        """The answers to this picture at 10 Hz. With no `box`, the face is lost."""
        answers = []
        for _ in range(round(10 * duration_s)):
            self.stamp += TICK
            face = Face(stamp=self.stamp)
            if box is not None:
                face.tracking, face.box = Tracking.COARSE, box
                face.head_azimuth, face.head_elevation = azimuth, elevation
            answers += self.stage.step(Frame(stamp=self.stamp, pixels=pixels))
            answers += self.stage.step(face)
        return answers


@pytest.fixture
def drive(portrait):
    started = Drive()
    answers = started.show(portrait, 2)
    assert {(body.hand, body.posture) for body in answers} == {(Hand.CLEAR, Posture.UPRIGHT)}
    assert 5 <= len(answers) <= 10
    return started


@pytest.mark.parametrize(
    "spoil",
    [lambda bgr: bgr, lambda bgr: bgr // 5, lambda bgr: cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)],
    ids=["colour", "dim", "grey"],
)
@pytest.mark.parametrize("x", [400, 125])
def test_a_hand_at_either_ear_comes_and_goes_within_half_a_second(portrait, spoil, x):
    drive, call = Drive(), spoil(with_hand(portrait, x, *AT_EAR[1:]))
    drive.show(spoil(portrait), 2)
    assert drive.show(call, 0.5)[-1].hand == Hand.AT_HEAD
    assert {body.hand for body in drive.show(call, 2)} == {Hand.AT_HEAD}
    assert drive.show(spoil(portrait), 0.5)[-1].hand == Hand.CLEAR


def test_a_hand_over_the_mouth_is_told_apart(drive, portrait):
    assert drive.show(with_hand(portrait, 262, 370, 160), 0.8)[-1].hand == Hand.OVER_MOUTH


@pytest.mark.parametrize("hand", [(400, 290, 65), (330, 520, 190)], ids=["back row", "wheel"])
def test_other_hands_are_not_at_the_head(drive, portrait, hand):
    assert {body.hand for body in drive.show(with_hand(portrait, *hand), 2)} == {Hand.CLEAR}


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_camera_on_its_side_sees_the_hand(portrait, mirrored):
    sent = cv2.rotate(with_hand(portrait, *AT_EAR), cv2.ROTATE_90_CLOCKWISE)
    left = BOX[1] if mirrored else len(portrait) - BOX[1] - BOX[3]
    box = np.array((left, BOX[0], BOX[3], BOX[2]))
    drive = Drive(orientation=Orientation(1, mirrored))
    assert drive.show(cv2.flip(sent, 1) if mirrored else sent, 1, box)[-1].hand == Hand.AT_HEAD


def test_noise_and_changes_of_exposure_invent_no_hand_and_seldom_wake_it(
    drive, portrait, monkeypatch
):
    runs, locate, rng = [], HandNetwork.locate, np.random.default_rng(0)
    monkeypatch.setattr(HandNetwork, "locate", lambda *given: runs.append(1) or locate(*given))
    for gain in (1.0, 0.6, 0.9, 0.5, 0.8, 0.6):
        assert {b.hand for b in drive.show(noisy(portrait, rng, gain, 5), 1)} == {Hand.CLEAR}
    assert 1 <= len(runs) <= 6


@pytest.mark.parametrize(
    ("last", "posture"),
    [
        ({}, Posture.UPRIGHT),
        ({"azimuth": 1.2}, Posture.TURNED_AWAY),
        ({"elevation": -0.7}, Posture.SLUMPED),
    ],
)
def test_a_lost_face_is_answered_at_once_by_what_the_head_did(drive, portrait, last, posture):
    drive.show(portrait, 0.2, **last)
    (body,) = drive.show(portrait, 0.1, box=None)
    assert (body.hand, body.posture) == (Hand.UNKNOWN, posture)


@pytest.mark.parametrize(
    ("move", "posture"), [((0, 170), Posture.SLUMPED), ((190, 40), Posture.LEANING)]
)
def test_a_driver_who_has_left_the_usual_place(drive, portrait, move, posture):
    assert drive.show(shifted(portrait, *move), 2, box=None)[-1].posture == posture


def empty_cabin(portrait):
    """The wall and the window beside the man, repeated."""
    return np.ascontiguousarray(np.tile(portrait[:150, 400:], (3, 5, 1))[:432, :528])


def test_an_empty_seat_is_empty_with_a_passenger_behind_it(drive, portrait):
    scene = empty_cabin(portrait)
    assert Drive().show(scene, 0.1, box=None)[-1].posture == Posture.EMPTY_SEAT
    scene[:144, :176] = portrait[::3, ::3]
    assert drive.show(scene, 1.2, box=None)[-1].posture == Posture.EMPTY_SEAT


def test_a_person_whose_face_was_never_seen_may_be_a_passenger(portrait):
    assert Drive().show(portrait, 1, box=None)[-1].posture == Posture.UNKNOWN


def test_a_black_or_covered_lens_is_blocked_and_a_dim_cabin_is_not(drive, portrait):
    rng = np.random.default_rng(0)
    finger = cv2.resize(texture(0)[:12, :16], portrait.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    for cover in (0 * portrait, noisy(0 * portrait + 20, rng, sigma=10), finger):
        assert drive.show(cover, 0.6, box=None)[-1].posture == Posture.LENS_BLOCKED
    dim = noisy(portrait, rng, 0.15, 3)
    assert drive.show(dim, 0.6, box=None)[-1].posture == Posture.UPRIGHT


@pytest.mark.parametrize("box", [(np.nan,) * 4, (0, 0, 0, 0), (1e9, 0, 9, 9), (-900, -800, 90, 90)])
def test_any_box_and_picture_is_survived(drive, portrait, box):
    for pixels in (portrait, portrait[:1, :1], portrait[:, :1, 0]):
        answers = drive.show(pixels, 0.3, np.array(box, float)) + drive.show(pixels, 0.3, None)
        assert answers and {body.hand for body in answers} <= {Hand.UNKNOWN, Hand.CLEAR}


def test_a_clock_that_jumps_back_starts_afresh(drive, portrait):
    drive.show(with_hand(portrait, *AT_EAR), 1)
    drive.stamp -= 2 * SECOND
    assert drive.show(portrait, 0.1)[0].hand == Hand.CLEAR
