from functools import partial
from pathlib import Path

import cv2
import pytest
from hypothesis import settings

from gaze_dynamics.io.models.downloads import demo_clip
from gaze_dynamics.io.models.face import load_face_weights
from support.loopback import keep_dds_on_loopback

keep_dds_on_loopback()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-data", action="store_true", help="skip the tests on public data sets")


@pytest.fixture(scope="session")
def shared_data(pytestconfig):
    if pytestconfig.getoption("--no-data"):
        pytest.skip("left out by --no-data")
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def face_clip():
    """A real man talking in a moving car: 120 frames of 176x144."""
    load_face_weights()  # `doctor` needs them for the clip, and downloads nothing
    return demo_clip()


@pytest.fixture
def portrait(face_clip):
    _, frame = cv2.VideoCapture(str(face_clip)).read()
    return cv2.resize(frame, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)


@pytest.fixture(scope="session")
def user_files(tmp_path_factory, face_clip):
    from support.user_files import UserFiles

    return UserFiles(tmp_path_factory.mktemp("study"), face_clip)


@pytest.fixture
def provide(user_files, request, tmp_path, monkeypatch):
    """Enters an empty folder, and gives a function that makes the inputs which some words name."""
    monkeypatch.chdir(tmp_path)
    shared_data = partial(request.getfixturevalue, "shared_data")
    return lambda words: user_files.provide(tmp_path, words, shared_data)
