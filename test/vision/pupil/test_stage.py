"""Both methods through the stage, on synthetic eyes."""

from math import hypot

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import EyeState, Frame, GazeSource, GazeUnit
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.models.pupil import load_pupil_model
from gaze_dynamics.vision.pupil.parameters import PupilParameters
from gaze_dynamics.vision.pupil.stage import PupilStage
from support.eye_images import eye_image, pupil_centre

PERIOD = SECOND // 30
both_methods = pytest.mark.parametrize("method", ["network", "paper"])


def new_stage(method="network", **settings):
    return PupilStage(PupilParameters(method=method, **settings), load_pupil_model())


def play(stage, pictures, start=0):
    """The pupils and the samples."""
    frames = (Frame(stamp=start + n * PERIOD, pixels=p) for n, p in enumerate(pictures))
    return zip(*map(stage.step, frames), strict=True)


def miss(pupil, centre):
    return hypot(pupil.x - centre[0], pupil.y - centre[1])


def not_eyes():
    random = np.random.default_rng(0)
    y, x = np.indices((288, 384))
    return {
        "black": random.integers(0, 4, x.shape),
        "blinded": np.full(x.shape, 255),
        "half blinded": np.clip(x + 120, 0, 255),
        "noise": random.integers(0, 256, x.shape),
        "stripes": 128 + 80 * np.sin(x / 9),
        "squares": 40 + 160 * ((x // 40 + y // 40) % 2),
    }


@both_methods
@pytest.mark.parametrize("size", [(192, 192), (240, 320), (384, 288), (641, 481), (1280, 960)])
@pytest.mark.parametrize("colour", [False, True])
def test_the_ellipse_is_found_at_any_usual_size(method, size, colour):
    short = min(size)
    x, y = 0.11 * short, -0.02 * short
    grey = eye_image(x, y, size=size, pupil=0.12)
    pixels = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR) if colour else grey
    pupil = new_stage(method).still(Frame(stamp=7, frame_id="eye", pixels=pixels))
    assert (pupil.found, pupil.eye, pupil.stamp, pupil.frame_id) == (True, EyeState.OPEN, 7, "eye")
    assert miss(pupil, pupil_centre(x, y, size)) < 0.003 * short
    assert [pupil.major_axis, pupil.minor_axis] == pytest.approx([0.12 * short] * 2, rel=0.08)
    assert 0.6 < pupil.confidence <= 1


@both_methods
@pytest.mark.parametrize("quarters", range(4))
def test_the_angle_is_that_of_the_major_axis_in_the_original_picture(method, quarters):
    oval = cv2.resize(eye_image(pupil=0.14), (288, 288), interpolation=cv2.INTER_AREA)
    leaning = cv2.warpAffine(
        oval, cv2.getRotationMatrix2D((144, 144), -20, 1), (288, 288), None, 1, cv2.BORDER_REPLICATE
    )
    stage = new_stage(method, turn_deg=90 * quarters)
    pupil = stage.still(Frame(stamp=0, pixels=np.rot90(leaning, quarters)))
    assert np.degrees(pupil.angle) == pytest.approx((110 - 90 * quarters) % 180, abs=5)
    assert pupil.minor_axis / pupil.major_axis == pytest.approx(0.75, abs=0.05)


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_left_and_up_are_positive_however_the_camera_is_mounted(quarters, mirrored):
    def mounted(picture):
        return np.rot90(np.fliplr(picture) if mirrored else picture, quarters)

    stage = new_stage(turn_deg=90 * quarters, mirrored=mirrored)
    pupils, (before, after) = play(stage, [mounted(eye_image()), mounted(eye_image(30, -10))])
    assert after.azimuth - before.azimuth == pytest.approx([30], abs=0.3)
    assert after.elevation - before.elevation == pytest.approx([10], abs=0.3)
    assert (after.source, after.unit) == (GazeSource.EYE_CAMERA, GazeUnit.UNKNOWN)
    rows, columns = np.nonzero(mounted(eye_image(30, -10)) < 50)
    assert miss(pupils[1], (columns.mean(), rows.mean())) < 0.5


def test_a_fixation_is_steady_and_a_slow_drift_is_followed():
    places = 0.07 * np.arange(30)
    pupils, _ = play(new_stage(), (eye_image(x, seed=n) for n, x in enumerate(places)))
    errors = np.array([(p.x - x, p.y) for p, x in zip(pupils, places, strict=True)])
    assert errors.std(axis=0).max() < 0.05


@pytest.mark.parametrize("jump", [1, 4, 15, *range(50, 131, 8)])
def test_a_saccade_shows_in_full_in_its_first_frame(jump):
    places = [-jump / 2] * 3 + [jump / 2] * 3
    pupils, _ = play(new_stage(), (eye_image(x, seed=n) for n, x in enumerate(places)))
    assert max(miss(p, pupil_centre(x)) for p, x in zip(pupils, places, strict=True)) < 0.25


@both_methods
def test_a_blink_is_closed_and_has_no_pupil(method):
    openings = [1, 1, 0, 0, 0, 1]
    pictures = (eye_image(opening=opening, seed=n) for n, opening in enumerate(openings))
    pupils, samples = play(new_stage(method), pictures)
    assert [pupil.found for pupil in pupils] == openings
    assert [sample.eye_opening.item() for sample in samples] == openings
    assert pupils[2].eye is EyeState.CLOSED
    assert np.isnan([pupils[2].x, *samples[2].azimuth, *samples[2].elevation]).all()


def test_a_shut_eye_is_known_without_history():
    pupil = new_stage().still(Frame(stamp=0, pixels=eye_image(opening=0)))
    assert (pupil.found, pupil.eye) == (False, EyeState.CLOSED)


def test_a_pupil_half_under_the_lid_keeps_its_centre():
    pupil = new_stage().still(Frame(stamp=0, pixels=eye_image(opening=0.36, pupil=0.13)))
    assert miss(pupil, pupil_centre()) < 3


@both_methods
@pytest.mark.parametrize("name", not_eyes())
def test_what_is_no_eye_is_unknown_and_not_closed(method, name):
    pupils, samples = play(new_stage(method), [eye_image(), not_eyes()[name].astype(np.uint8)])
    assert (pupils[1].found, pupils[1].eye, pupils[1].confidence) == (False, EyeState.UNKNOWN, 0)
    assert np.isnan([samples[1].eye_opening, samples[1].azimuth]).all()


def test_a_dark_curved_line_is_no_shut_eye():
    random, lines = np.random.default_rng(1), []
    for _ in range(40):
        grey = random.normal(random.uniform(90, 200), 3, (288, 384)).astype(np.uint8)
        size, thickness = random.integers((60, 15), (180, 70)).tolist(), int(random.integers(2, 12))
        cv2.ellipse(grey, (190, 130), size, random.uniform(-20, 20), 0, 180, 30, thickness)
        lines.append(cv2.GaussianBlur(grey, (0, 0), 1))
    stage = new_stage()
    stills = [stage.still(Frame(stamp=0, pixels=line)) for line in lines]
    pupils, _ = play(stage, [eye_image(), *lines])
    assert EyeState.CLOSED not in {pupil.eye for pupil in (*stills, *pupils[6:])}


@pytest.mark.parametrize("radius", [35, 55, 80])
def test_glare_over_the_pupil_is_not_a_shut_eye(radius):
    blinded = cv2.circle(eye_image(seed=1), (192, 144), radius, 255, -1)
    pupils, _ = play(new_stage(), [eye_image(), cv2.GaussianBlur(blinded, (0, 0), 1)])
    assert pupils[1].eye is not EyeState.CLOSED
    assert not pupils[1].found or miss(pupils[1], pupil_centre()) < 5


def test_a_whole_face_is_no_eye(portrait):
    assert new_stage().still(Frame(stamp=0, pixels=portrait)).eye is EyeState.UNKNOWN


@pytest.mark.parametrize("opening", [0, 1])
def test_a_frozen_camera_is_unknown_until_it_moves(opening):
    stage = new_stage()
    pupils, _ = play(stage, [eye_image(opening=opening)] * 20)
    assert pupils[5].eye is not EyeState.UNKNOWN
    assert pupils[-1].eye is EyeState.UNKNOWN
    assert stage.status()["frozen"]
    (pupil,), _ = play(stage, [eye_image(20)], start=SECOND)
    assert pupil.found


def test_a_late_frame_is_dropped_and_a_jump_back_starts_afresh():
    stage, picture = new_stage(), eye_image(20, seed=1)
    play(stage, [eye_image()], start=10 * SECOND)
    assert not stage.step(Frame(stamp=10 * SECOND, pixels=picture))
    (pupil,), _ = play(stage, [picture])
    alone = stage.still(Frame(stamp=0, pixels=picture))
    assert (pupil.x, pupil.y) == (alone.x, alone.y)


def test_the_size_may_change_between_frames():
    pupils, _ = play(new_stage(), [eye_image(size=(640, 480)), eye_image(size=(192, 192))])
    assert miss(pupils[1], pupil_centre(size=(192, 192))) < 0.5


@pytest.mark.parametrize(
    "pixels",
    [
        *(np.zeros(shape, np.uint8) for shape in [(0, 0), (8, 400), (400,), (64, 64, 2)]),
        np.zeros((64, 64), np.float32),
    ],
)
def test_an_unusable_picture_is_refused_and_the_stage_lives_on(pixels):
    stage = new_stage()
    with pytest.raises(InputError, match="picture"):
        stage.step(Frame(stamp=0, pixels=pixels))
    assert stage.step(Frame(stamp=0, pixels=eye_image()))[0].found


@both_methods
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(32, 500), st.integers(32, 500), st.integers(1, 40), st.integers(0, 99))
def test_any_picture_gives_a_consistent_answer(method, width, height, blobs, seed):
    coarse = np.random.default_rng(seed).integers(0, 256, (blobs, blobs), np.uint8)
    picture = cv2.resize(coarse, (width, height), interpolation=seed % 3)
    (pupil,), _ = play(new_stage(method), [picture])
    assert pupil.found == (pupil.eye is EyeState.OPEN) == np.isfinite(pupil.x)
    assert 0 <= pupil.confidence <= 1
