import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher

from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import EyeState, Frame, Intrinsics, Tracking
from support.faces import cabin, centre, clip_frames, new_stage, play, still


def test_follows_a_real_face_through_a_clip(face_clip):
    faces = play(new_stage(camera="dash"), clip_frames(face_clip), rate=30)
    assert [face.tracking for face in faces] == [Tracking.MESH] * 120
    assert np.mean([face.eyes is EyeState.OPEN for face in faces]) > 0.9
    assert faces[42].eyes is EyeState.CLOSED  # he blinks here
    assert np.isnan(faces[42].gaze_azimuth)
    assert all(face.left_iris[0] > face.right_iris[0] for face in faces)
    assert np.degrees(np.nanmedian([abs(face.gaze_azimuth) for face in faces])) < 8
    first = faces[0]
    assert (first.camera, first.landmarks.shape) == ("dash", (478, 3))
    assert np.linalg.norm(first.eye_descriptor.reshape(2, -1), axis=1) == pytest.approx([1, 1])


def test_irises_agree_with_mediapipe(portrait):
    face = still(new_stage(), portrait)
    # MediaPipe 0.10.21 FaceMesh(refine_landmarks=True) on this picture.
    assert face.right_iris == pytest.approx([230.7, 183.0], abs=1.5)
    assert face.left_iris == pytest.approx([294.5, 169.2], abs=1.5)


def test_a_picture_turned_anticlockwise_tilts_the_head_to_its_right(portrait):
    stage = new_stage()
    turned = cv2.warpAffine(portrait, cv2.getRotationMatrix2D((264, 200), 20, 1), (528, 432))
    change = still(stage, turned).head_roll - still(stage, portrait).head_roll
    assert np.degrees(change) == pytest.approx(20, abs=2)


@pytest.mark.parametrize(
    "convert",
    [
        lambda bgr: cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY),
        lambda bgr: np.pad(bgr, ((0, 0), (0, 5), (0, 0)))[:, :-5],
        lambda bgr: np.frombuffer(bgr.tobytes(), np.uint8).reshape(bgr.shape),
    ],
    ids=["grey", "padded rows", "read-only"],
)
def test_every_kind_of_frame_works_with_nothing_left_to_compile(portrait, convert):
    stage = new_stage()
    modules = [m for name, m in sys.modules.items() if name.startswith("gaze_dynamics.vision.")]
    kernels = [f for m in modules for f in vars(m).values() if isinstance(f, Dispatcher)]
    before = [len(kernel.signatures) for kernel in kernels]
    face = play(stage, [convert(portrait)] * 2)[-1]
    assert face.eyes is EyeState.OPEN
    assert face.left_iris == pytest.approx(still(stage, portrait).left_iris, abs=2)
    assert [len(kernel.signatures) for kernel in kernels] == before


@pytest.mark.parametrize("shape", [(1, 1), (2, 3, 3), (1, 4000), (3000, 2, 3), (480, 640, 3)])
def test_black_frames_and_noise_show_no_face(portrait, shape):
    rng, stage = np.random.default_rng(0), new_stage()
    empty = [np.zeros(shape, np.uint8), *rng.integers(0, 256, (4, *shape), np.uint8)]
    for face in [*play(stage, [portrait, *empty])[1:], still(stage, empty[1])]:
        assert (face.tracking, face.eyes, face.quality) == (Tracking.UNKNOWN, EyeState.UNKNOWN, 0)
        assert np.isnan([face.head_azimuth, face.mouth_opening, *face.position]).all()


@pytest.mark.parametrize("face_width", [110, 70])
def test_small_faces_are_found_and_trusted_less(portrait, face_width):
    stage = new_stage()
    scene = cabin(portrait, (0.6, face_width))
    small = play(stage, [scene] * 6)[-1]
    assert centre(small) == pytest.approx(0.6, abs=0.02)
    assert still(stage, scene).tracking is Tracking.MESH
    assert 0 < small.quality < still(stage, cabin(portrait, (0.6, 300))).quality


def test_the_image_may_change_size(portrait):
    half = cv2.resize(portrait, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    first, second, third = play(new_stage(), [portrait, half, portrait])
    assert second.left_iris == pytest.approx(first.left_iris / 2, abs=1.5)
    assert third.left_iris == pytest.approx(first.left_iris, abs=0.1)


def test_a_jump_back_in_time_forgets_the_passenger_but_a_slip_does_not(portrait):
    stage, alone = new_stage(), cabin(portrait, (0.4, 200))
    play(stage, [cabin(portrait, (0.4, 200), (0.75, 200))] * 3, start=100)
    assert play(stage, [alone], start=100.16)[0].tracking is Tracking.UNKNOWN
    assert play(stage, [alone], start=0)[0].tracking is Tracking.MESH


def test_the_line_of_sight_points_from_the_face_to_the_camera(portrait):
    stage, frame = new_stage(), Frame(stamp=0, pixels=cabin(portrait, (0.75, 200)))
    assert stage.still(frame).sight_azimuth == 0
    # Calibrated at half this size, with the optical axis above the face.
    model = {"stamp": 0, "width": 640, "height": 360, "fy": 320.0, "cx": 320.0, "cy": 100.0}
    assert stage.step(Intrinsics(fx=320.0, **model)) == []
    face = stage.still(frame)
    toward_camera = rotation(face.sight_azimuth, face.sight_elevation)[:, 0]
    assert toward_camera / toward_camera[0] == pytest.approx([1, -0.5, 0.25], abs=0.03)
    for absurd in ({"fx": 0.0}, {"fx": 1e30, "cx": 1e30}, {"fx": 320.0, "cx": -1e4}):
        stage.step(Intrinsics(**model | absurd))
        assert stage.still(frame).sight_azimuth == 0


def test_building_a_stage_prints_nothing_in_a_process_of_ours():
    code = "import support.faces, gaze_dynamics.core.host as host\n"
    code += "host.own_process(); support.faces.new_stage()"
    folder = Path(__file__).parents[2]
    result = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")


def test_a_frozen_camera_is_flagged_and_keeps_its_cues(portrait):
    stage = new_stage()
    faces = play(stage, [portrait] * 8, start=100)
    assert [face.frozen for face in faces] == [False] * 5 + [True] * 3
    assert faces[-1].eyes is EyeState.OPEN
    assert not play(stage, [portrait], start=0)[0].frozen


def test_the_mouth_opens_when_he_shouts(face_clip):
    faces = play(new_stage(), clip_frames(face_clip), rate=30)
    assert max(face.mouth_opening for face in faces[:30]) < 0.25
    assert faces[59].mouth_opening > 0.6


def test_the_position_follows_the_face_and_the_lens(portrait):
    stage, scene = new_stage(), cabin(portrait, (0.75, 300))
    assumed = still(stage, scene).position
    assert assumed[0] / assumed[2] == pytest.approx(np.tan(np.radians(30)) / 2, abs=0.03)
    stage.step(Intrinsics(stamp=0, width=640, height=360, fx=500.0, fy=500.0, cx=320.0, cy=100.0))
    near, far = still(stage, scene), still(stage, cabin(portrait, (0.75, 150)))
    x, y, z = near.position
    assert (640 + 1000 * x / z, 200 + 1000 * y / z) == pytest.approx(near.landmarks[168, :2])
    pupils = np.linalg.norm(near.left_iris - near.right_iris) * z / 1000
    assert pupils == pytest.approx(0.063, abs=0.006)  # an adult's
    assert far.position[2] == pytest.approx(2 * z, rel=0.05)
