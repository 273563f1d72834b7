"""Checks the libraries, the networks' weights and the cache of compiled kernels."""

import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

import cv2
import numpy as np

from gaze_dynamics.core.cache_folder import cache_folder
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models.downloads import FOLDER_VARIABLE, MEDIAPIPE, check, models_folder
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, warning


def describe_install() -> Finding:
    return ok(
        "install",
        f"gaze_dynamics {version('gaze-dynamics')}, Python {platform.python_version()}, "
        f"NumPy {np.__version__}, OpenCV {cv2.__version__}, {platform.machine()}",
    )


def check_weights() -> Finding:
    folder = models_folder()
    try:
        check(MEDIAPIPE, folder)
    except InputError as error:
        return fault(
            "weights",
            str(error),
            "run that command. Without a network, run `gaze-dynamics download DIR` on another "
            f"machine, copy DIR here, and set {FOLDER_VARIABLE} to the copy",
        )
    return ok("weights", f"in {folder}, with the right hashes")


def check_kernel_cache() -> Finding:
    folder = cache_folder()
    if folder is None:
        trouble = "no folder is both writable and safe, so every start waits for the compiler"
    elif folder.parent == Path(tempfile.gettempdir()).resolve():
        trouble = f"in {folder}, which a reboot may empty; the user's cache is read-only or shared"
    else:
        return ok("kernel cache", f"in {folder}")
    return warning(
        "kernel cache",
        trouble,
        "set NUMBA_CACHE_DIR to a folder that only this user can write",
    )
