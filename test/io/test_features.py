from math import isnan

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import EyeState, Face, Tracking
from gaze_dynamics.io.features import FEATURES_FILE, FeatureWriter, read_features
from support.drivers import looking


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
