"""pyproject.toml and package.xml name what the source imports, and nothing else."""

import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gaze_dynamics.io.messages.sensors import SENSOR_TYPES

tomllib = pytest.importorskip("tomllib", reason="it came with Python 3.11")

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ROS_DEPENDENCIES = {
    item.text
    for item in ElementTree.parse(ROOT / "package.xml").getroot()
    if item.tag in ("depend", "exec_depend")
}


def imported_modules():
    for folder in ("gaze_dynamics", "launch"):
        for path in (ROOT / folder).rglob("*.py"):
            if path.parent.name in ("msg", "srv"):  # generated
                continue
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    yield node.module


def plain(name):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", name)[0]).lower()


def test_every_import_is_declared_and_every_library_is_imported():
    pytest.importorskip("dask", reason="needs the `batch` extra")
    imported = {name.partition(".")[0] for name in imported_modules()}
    imported -= {*sys.stdlib_module_names, "gaze_dynamics", *ROS_DEPENDENCIES}
    providers = packages_distributions()
    used = {plain(providers.get(name, [name])[0]) for name in imported}
    declared = set(map(plain, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["batch"]))
    assert used | {"pip"} == declared | {"distributed"}  # run as a command; an extra of dask


def test_the_message_packages_that_we_read_are_declared():
    packages = {name.partition("/")[0] for types in SENSOR_TYPES.values() for name in types}
    with_their_publishers = {name for name in packages if "autoware" in name or "socketcan" in name}
    assert packages - with_their_publishers - ROS_DEPENDENCIES == {"tf"}  # only in ROS 1 bags
