from dataclasses import replace
from math import isnan
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import EyeState, Face, GazeMethod, Tracking
from gaze_dynamics.io.features import (
    FEATURES_FILE,
    GAZE_FILE,
    FeatureWriter,
    GazeWriter,
    has_outdated_faces,
    read_features,
    read_stored_gaze,
)
from support.damage import EDITS, damaged, read_or_refused
from support.drivers import looking
from support.records import filled
from support.task_signals import reading_gaze


def write(folder, faces):
    writer = FeatureWriter(folder / FEATURES_FILE)
    for face in faces:
        writer.add(face)
    writer.close()


def test_features_come_back_exactly_and_without_landmarks(tmp_path):
    descriptor = np.linspace(0, 1, 72, dtype=np.float32)
    seen = looking(1.7e9, 20, -5, eye_descriptor=descriptor, landmarks=np.ones((478, 3)))
    write(tmp_path, [seen] * 2500 + [Face(stamp=5)])
    *faces, lost = read_features(tmp_path)
    assert len(faces) == 2500
    for name in ("stamp", "camera", "head_azimuth", "gaze_elevation", "quality"):
        assert getattr(faces[-1], name) == getattr(seen, name)
    assert faces[0].eyes is EyeState.OPEN and lost.tracking is Tracking.UNKNOWN
    assert np.array_equal(faces[0].eye_descriptor, descriptor)
    assert len(faces[0].landmarks) == 0 and isnan(lost.head_azimuth)


def test_what_the_eye_network_says_and_how_far_a_face_is_trusted_are_kept(tmp_path):
    face = replace(filled(Face), camera="cabin")
    write(tmp_path, [face] * 2)
    stored, _ = read_features(tmp_path)
    assert stored.gaze_method is GazeMethod.NETWORK and not has_outdated_faces(tmp_path)
    for name in ("frozen", "eyes_lowered", "gaze_error", "open_probability", "closed_probability"):
        assert np.array_equal(getattr(stored, name), getattr(face, name)), name


def test_missing_damaged_and_pickled_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="run `analyze`"):
        list(read_features(tmp_path))
    path = tmp_path / FEATURES_FILE
    write(tmp_path, [looking(0)] * 10)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        list(read_features(tmp_path))
    with path.open("wb") as file:
        np.save(file, np.array([{}]), allow_pickle=True)
    with pytest.raises(InputError, match="damaged"):
        list(read_features(tmp_path))


@pytest.mark.parametrize("folder", ["stored_unversioned", "stored_v1"])
def test_pinned_features_still_read(folder):
    (face,) = read_features(Path(__file__).parent / folder)
    assert (face.stamp, face.camera, face.eye_descriptor[-1]) == (1_500_000_000, "cabin", 1)
    assert np.degrees(face.gaze_azimuth) == pytest.approx(20)
    assert face.gaze_method is GazeMethod.UNKNOWN and isnan(face.gaze_error)
    assert has_outdated_faces(Path(__file__).parent / folder)


def test_pinned_gaze_still_reads():
    gaze = read_stored_gaze(Path(__file__).parent / "stored_v1")
    assert gaze.stamps().tolist() == [100_000_000_000, 100_020_000_000]
    assert np.degrees(gaze.azimuth) == pytest.approx([-1, np.nan], nan_ok=True)
    assert gaze.unit.label == "radian"


def test_gaze_comes_back_as_one_block_on_its_exact_stamps(tmp_path):
    gaze = reading_gaze(60, start=1_700_000_000_123_456_789)
    writer = GazeWriter(tmp_path / GAZE_FILE)
    for part in np.array_split(np.arange(3600), 7):
        writer.add(gaze.pick(part))
    writer.close()
    stored = read_stored_gaze(tmp_path)
    assert np.array_equal(stored.stamps(), gaze.stamps())
    assert stored.azimuth == pytest.approx(gaze.azimuth, abs=1e-7)


def test_a_later_format_is_refused(tmp_path):
    with (tmp_path / GAZE_FILE).open("wb") as file:
        np.save(file, np.array([2], [("format_version", "<u4")]))
    with pytest.raises(InputError, match="version 2 needs a newer release"):
        read_stored_gaze(tmp_path)


@settings(max_examples=60)
@given(EDITS)
def test_a_damaged_header_is_read_or_refused_in_one_line(tmp_path_factory, edits):
    write(folder := tmp_path_factory.mktemp("damaged"), [looking(0)])
    content = damaged((folder / FEATURES_FILE).read_bytes(), edits)
    faces = read_or_refused(lambda _: list(read_features(folder)), folder / FEATURES_FILE, content)
    assert faces is None or len(faces) <= 1
