"""Real pip, pointed at a folder that holds one small wheel."""

import hashlib
import os
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models import downloads
from gaze_dynamics.io.models.downloads import FOLDER_VARIABLE, Wheel, fetch, fill

CONTENT = b"weights"


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    path = tmp_path / "sample-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("sample/net.bin", CONTENT)
        metadata = "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n"
        archive.writestr("sample-1.0.dist-info/METADATA", metadata)
        archive.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path / "cache")
    members = {"sample/net.bin": hashlib.sha256(CONTENT).hexdigest()}
    return Wheel("sample==1.0", hashlib.sha256(path.read_bytes()).hexdigest(), members)


def test_many_starting_at_once_download_once(wheel, monkeypatch):
    runs, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: runs.append(a) or run(*a, **k))
    with ThreadPoolExecutor(4) as pool:
        contents = list(pool.map(lambda _: fetch(wheel)[0].read_bytes(), range(4)))
    assert (contents, len(runs)) == ([CONTENT] * 4, 1)


def test_a_damaged_cache_is_repaired(wheel, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/net.bin").write_bytes(b"wei")
    assert fetch(wheel)[0].read_bytes() == CONTENT


@pytest.mark.parametrize("change", [{"sha256": "0" * 64}, {"requirement": "sample==2.0"}])
def test_a_wrong_or_unavailable_wheel_is_one_line_with_the_way_out(wheel, tmp_path, change):
    with pytest.raises(InputError, match=rf"^sample==.*{FOLDER_VARIABLE}.*download DIR.*$"):
        fetch(replace(wheel, **change))
    assert not (tmp_path / "cache/net.bin").exists()


def test_a_folder_stands_in_and_is_checked_but_never_written(wheel, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=r"net\.bin: not found"):
        fetch(wheel)
    (tmp_path / "net.bin").write_bytes(b"other")
    with pytest.raises(InputError, match=r"net\.bin: differs"):
        fetch(wheel)
    (tmp_path / "net.bin").write_bytes(CONTENT)
    assert fetch(wheel) == [tmp_path / "net.bin"]
    assert not (tmp_path / "cache").exists()


def test_a_cache_that_cannot_be_made_is_named(wheel, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(InputError, match="cache: "):
        fetch(wheel)


def test_a_filled_folder_serves_a_machine_that_cannot_download(wheel, tmp_path, monkeypatch):
    fill(wheel, tmp_path / "new" / "models")
    next(tmp_path.glob("*.whl")).unlink()
    monkeypatch.setenv(FOLDER_VARIABLE, str((tmp_path / "new" / "models").rename(tmp_path / "car")))
    assert fetch(wheel)[0].read_bytes() == CONTENT
    assert not (tmp_path / "cache").exists()


def test_the_cache_is_private_whatever_the_umask(wheel):
    usual = os.umask(0o002)
    try:
        assert fetch(wheel)[0].parent.stat().st_mode & 0o777 == 0o700
    finally:
        os.umask(usual)
