"""Other projects' message packages, as `make interfaces` builds them from `test/interfaces`."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

_BUILT = Path(__file__).resolve().parents[2] / "build" / "interfaces"


def add_missing_packages():
    """For this process and its children. A package that is really installed is left alone."""
    for prefix in (stamp.parent for stamp in _BUILT.glob("*/built")):
        if find_spec(prefix.name) is None:
            sys.path.append(str(prefix / "python"))
            _append("PYTHONPATH", prefix / "python")
            _append("LD_LIBRARY_PATH", prefix / "lib")
            # The loader has read its path already, but finds a loaded library by name.
            for part in ("generator_c", "typesupport_*_cpp", "typesupport_*c", "generator_py"):
                for library in prefix.glob(f"lib/*__rosidl_{part}.so"):
                    ctypes.CDLL(str(library))


def messages_of(package):
    return pytest.importorskip(f"{package}.msg", reason=f"`make interfaces` builds {package}")


def _append(variable, folder):
    os.environ[variable] = os.pathsep.join(filter(None, (os.environ.get(variable), str(folder))))
