"""Checks that ROS starts with our messages, and that `cv_bridge` works with NumPy and OpenCV."""

import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, skipped, warning
from gaze_dynamics.nodes import require_overlay, require_ros
from gaze_dynamics.nodes.doctor import trials

_TIMEOUT_S = 60
_LONGEST_COMPLAINT = 300


def check_ros() -> Finding:
    try:
        require_ros()
    except InputError as error:
        if find_spec("rclpy") is None:
            return skipped("ROS", "not found; the nodes need a sourced install, or the `ros` extra")
        return fault("ROS", str(error), "build it with colcon, and source the workspace")
    try:
        return ok("ROS", f"rclpy and our messages work, on {_run(trials.start_ros)}")
    except InputError as error:
        return fault(
            "ROS",
            f"does not start: {error}",
            "check RMW_IMPLEMENTATION, and ROS_DOMAIN_ID (0 to 232). Build again after an upgrade "
            "of ROS, and never mix a sourced install with the `ros` extra",
        )


def check_cv_bridge() -> Finding:
    try:
        require_overlay()
    except InputError as error:
        return skipped("cv_bridge", f"only {error}")
    try:
        return ok("cv_bridge", _run(trials.convert_image))
    except InputError as error:
        return warning(
            "cv_bridge",
            f"fails, and with it the overlay: {error}",
            "it needs the NumPy and OpenCV that it was built with. Remove pip's copies of them, or "
            "delete the virtual environment and run `make vehicle`",
        )


def _run(trial: Callable[[], str]) -> str:
    """Run `trial` in a new process, and return the last line that it prints."""
    # Not `-m`, which would prefer a checkout in the current folder to the installed package.
    command = sys.executable, trials.__file__, trial.__name__
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_TIMEOUT_S
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"no answer in {_TIMEOUT_S} s") from None
    if result.returncode:
        complaint = _last_line(result.stderr or result.stdout)[:_LONGEST_COMPLAINT]
        raise InputError(f"{complaint or 'no message'} (exit status {result.returncode})")
    return _last_line(result.stdout)


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
