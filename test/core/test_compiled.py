import importlib
import sys
import tempfile
from dataclasses import replace

import pytest

from gaze_dynamics.core import compiled
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.graph import build_stage
from gaze_dynamics.pipeline.stages import STAGES

SOURCE = """
from gaze_dynamics.core.compiled import compiled
from toy.maths.gain import GAIN

@compiled
def double(x):
    return GAIN * x
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "toy/maths").mkdir(parents=True)
    (tmp_path / "toy/maths/doubling.py").write_text(SOURCE)
    (tmp_path / "toy/maths/gain.py").write_text("GAIN = 2")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / "cache"
    compiled._folder_for.cache_clear()


def start():
    """The kernel as a new process finds it."""
    compiled._folder_for.cache_clear()
    for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
        del sys.modules[name]
    return importlib.import_module("toy.maths.doubling").double


def is_loaded(kernel):
    assert kernel(21) == 42
    return bool(kernel.stats.cache_hits)


def test_a_kernel_is_compiled_once(cache):
    assert [is_loaded(start()) for _ in range(2)] == [False, True]
    assert list(cache.rglob("*.nbc"))


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_cache_that_a_power_cut_emptied_is_made_again(cache, files):
    is_loaded(start())
    for file in cache.rglob(files):
        file.write_bytes(b"")
    assert [is_loaded(start()) for _ in range(2)] == [False, True]


def test_a_change_in_an_imported_file_replaces_the_kernel(cache):
    is_loaded(start())
    (cache.parent / "toy/maths/gain.py").write_text("GAIN = 3")
    assert start()(21) == 63
    assert len(list(cache.rglob("doubling*.nbc"))) == 1


def test_an_import_makes_no_folder_and_a_call_none_in_the_install(cache):
    kernel = start()
    assert not cache.exists()
    is_loaded(kernel)
    assert not list((cache.parent / "toy").rglob("*.nb?"))


def test_a_full_disk_stops_nothing(cache, monkeypatch):
    monkeypatch.setattr(compiled, "_LEAST_FREE_BYTES", 10**18)
    assert [is_loaded(start()) for _ in range(2)] == [False, False]


def test_with_nowhere_to_write_kernels_still_run(cache, monkeypatch):
    cache.touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    monkeypatch.setattr(tempfile, "tempdir", str(cache))
    assert [is_loaded(start()) for _ in range(2)] == [False, False]


def test_a_stage_is_built_although_a_cached_file_is_damaged_in_the_middle(cache):
    is_loaded(start())
    for file in cache.rglob("*.nbc"):
        file.write_bytes(bytes(200) + file.read_bytes()[200:])
    kernel = start()
    stage = replace(STAGES["windower"], load=lambda *_: lambda: kernel(21))
    assert build_stage(NodeSpec(stage, (), ()), Config()) == 42
