"""Builds the messages for pip with the same CMakeLists.txt that colcon uses."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

PACKAGE = "gaze_dynamics"
SWITCH = "GAZE_DYNAMICS_MESSAGES"
MESSAGE_BUILD_TOOLS = Path("cmake/wheel_tools.txt").read_text()


def ros_wheels_exist() -> bool:
    libc, version = platform.libc_ver()
    return (
        (sys.platform, platform.machine(), libc) == ("linux", "x86_64", "glibc")
        and tuple(map(int, version.split("."))) >= (2, 28)
        and sys.version_info < (3, 15)
    )


class BuildPython(build_py):
    """Also puts the shipped files where `io.resources` looks for them."""

    def run(self) -> None:
        package = Path(self.build_lib, PACKAGE)
        shutil.rmtree(package, ignore_errors=True)  # or files of an earlier build would ship
        super().run()
        if not self.editable_mode:
            for folder in ("config", "msg", "resource"):
                shutil.copytree(folder, package / "share" / folder)


class BuildMessages(build_ext):
    """Runs CMake, then takes the messages, libraries and ROS package files from its install."""

    def run(self) -> None:
        if not shutil.which(os.environ.get("CXX", "c++").split()[0]):
            sys.exit(f"The ROS messages need a C++ compiler; {SWITCH}=0 installs without them.")
        installed = Path(self.build_temp, "install").resolve()
        shutil.rmtree(installed, ignore_errors=True)
        self._cmake(installed)
        self._take_python(installed / "python" / PACKAGE)
        self._take_prefix(installed)

    def _cmake(self, installed: Path) -> None:
        site_packages = Path(str(distribution("ros-ament-cmake-core").locate_file("")))
        ros = site_packages.resolve().parents[2]
        environment = os.environ | {"AMENT_PREFIX_PATH": str(ros)}
        # Never reuse the folder: CMake caches the path of a build environment that pip deletes.
        with tempfile.TemporaryDirectory() as work:
            configure = [
                *("-S", ".", "-B", work, "-G", "Ninja"),
                "-DBUILD_TESTING=OFF",
                "-DCMAKE_BUILD_TYPE=Release",
                f"-DCMAKE_INSTALL_PREFIX={installed}",
                f"-DCMAKE_PREFIX_PATH={ros}",
                f"-DPython3_EXECUTABLE={sys.executable}",
                "-DPYTHON_INSTALL_DIR=python",
            ]
            for arguments in (configure, ["--build", work, "--target", "install"]):
                subprocess.run(["cmake", *arguments], env=environment, check=True)

    def _take_python(self, built: Path) -> None:
        package = Path(PACKAGE) if self.editable_mode else Path(self.build_lib, PACKAGE)
        sources = shutil.ignore_patterns("*.c", "__pycache__")
        for kind in ("msg", "srv"):
            shutil.rmtree(package / kind, ignore_errors=True)
            if (built / kind).is_dir():
                shutil.copytree(built / kind, package / kind, ignore=sources)
        for module in built.glob("*.so"):
            (package / module.name).unlink(missing_ok=True)  # a running node may have it mapped
            shutil.copy(module, package)

    def _take_prefix(self, installed: Path) -> None:
        for file in (*installed.glob("lib/**/*"), *installed.glob("share/**/*")):
            if file.is_file():
                folder = str(file.parent.relative_to(installed))
                self.distribution.data_files.append((folder, [str(file)]))
        if self.editable_mode:  # setuptools leaves data files out of editable wheels
            self.run_command("install_data")

    def get_outputs(self) -> list[str]:
        return []

    def get_output_mapping(self) -> dict[str, str]:
        return {}


with_messages = os.environ.get(SWITCH) != "0" and ros_wheels_exist()
setup(
    version=ElementTree.parse("package.xml").findtext("version"),
    cmdclass={"build_py": BuildPython, "build_ext": BuildMessages},
    setup_requires=MESSAGE_BUILD_TOOLS if with_messages else [],
    # An extension without sources makes setuptools call BuildMessages and tag the platform.
    ext_modules=[Extension(f"{PACKAGE}.msg", [])] if with_messages else [],
    data_files=[],
)
