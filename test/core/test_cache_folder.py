import grp
import os
import pwd
import tempfile

import pytest

from gaze_dynamics.core.cache_folder import cache_folder
from gaze_dynamics.jobs.doctor.findings import Level
from gaze_dynamics.jobs.doctor.install import check_kernel_cache


@pytest.fixture
def places(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    (tmp_path / "tmp").mkdir()
    (tmp_path / "tmp").chmod(0o1777)
    return tmp_path


def test_it_is_in_the_users_cache(places):
    assert cache_folder().is_relative_to(places / "home")


def test_numbas_own_variable_comes_first(places, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(places / "chosen"))
    assert cache_folder().is_relative_to(places / "chosen")


def test_without_a_usable_home_the_temporary_folder_serves(places):
    (places / "home").touch()  # unlike a read-only folder, this stops root too
    assert cache_folder().is_relative_to(places / "tmp")


def in_group(monkeypatch, name, members):
    user = pwd.struct_passwd(("me", "", os.geteuid(), os.getegid(), "", "", ""))
    monkeypatch.setattr(pwd, "getpwuid", lambda _: user)
    monkeypatch.setattr(grp, "getgrgid", lambda gid: grp.struct_group((name, "", gid, members)))


def test_a_home_that_only_the_users_own_group_can_write_serves(places, monkeypatch):
    in_group(monkeypatch, "me", [])
    (places / "home").mkdir()
    (places / "home").chmod(0o775)
    assert cache_folder().is_relative_to(places / "home")
    assert check_kernel_cache().level is Level.OK


@pytest.mark.parametrize(
    ("mode", "group", "members"), [(0o775, "staff", []), (0o775, "me", ["you"]), (0o777, "me", [])]
)
def test_a_home_that_others_can_write_is_left_alone(places, monkeypatch, mode, group, members):
    in_group(monkeypatch, group, members)
    (places / "home").mkdir()
    (places / "home").chmod(mode)
    assert cache_folder().is_relative_to(places / "tmp")
    assert not any((places / "home").iterdir())
    assert check_kernel_cache().level is Level.WARNING


@pytest.mark.parametrize("kind", ["open", "sticky", "link", "another user's"])
def test_a_folder_that_someone_else_prepared_is_not_used(places, kind):
    (places / "home").touch()
    ours = places / "tmp" / f"gaze_dynamics-kernels-{os.geteuid()}"
    if kind == "link":
        ours.symlink_to(places)
    elif kind == "another user's":
        if os.geteuid():
            pytest.skip("only root can give a folder away")
        ours.mkdir(0o700)
        os.chown(ours, 12345, -1)
    else:
        ours.mkdir()
        ours.chmod(0o777 if kind == "open" else 0o1777)
    assert cache_folder() is None
