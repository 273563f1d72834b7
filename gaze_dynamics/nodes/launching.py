"""What the launch files share. It imports none of the libraries that the nodes need."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from gaze_dynamics.core.errors import InputError
from launch import LaunchContext, LaunchDescription

_RESPAWN_DELAY_S = 1.0
_SETTINGS = {
    "config": "Settings file",
    "drive_side": "left or right; empty follows the settings",
}
_CAMERA_SETTINGS = {
    "source": "Device, video file or stream; empty if a driver of your own publishes the images",
    "topic": "Image or CompressedImage topic",
    "camera_info": "Standard ROS calibration file of the camera",
    "loop": "true plays a video file again when it ends",
}


def monitor_launch(cameras: Sequence[str], config: str = "") -> LaunchDescription:
    """Every node, with arguments for the named cameras. "" stands for the settings' first."""
    described = _SETTINGS | {
        _argument(camera, key): text for camera in cameras for key, text in _CAMERA_SETTINGS.items()
    }

    def nodes(context: LaunchContext) -> list[Node]:
        given = context.launch_configurations
        plan = _plan(
            settings={key: given[key] for key in _SETTINGS if given[key]},
            cameras={camera: _camera_settings(camera, given) for camera in cameras},
        )
        sim_time = {"use_sim_time": given["use_sim_time"].lower() == "true"}
        return [
            Node(
                package="gaze_dynamics",
                executable=process["executable"],
                name=process["name"],
                namespace=given["namespace"] or None,
                parameters=[process["parameters"] | sim_time],
                output="screen",
                respawn=True,
                respawn_delay=_RESPAWN_DELAY_S,
            )
            for process in plan
        ]

    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(
                    name, default_value=config if name == "config" else "", description=text
                )
                for name, text in described.items()
            ),
            DeclareLaunchArgument("namespace", default_value="", description="Of nodes and topics"),
            DeclareLaunchArgument(
                "use_sim_time",
                default_value="false",
                choices=["true", "false", "True", "False"],
                description="Follow /clock",
            ),
            OpaqueFunction(function=nodes),
        ]
    )


def _argument(camera: str, key: str) -> str:
    return f"{camera}_{key}" if camera else key


def _camera_settings(camera: str, given: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key in _CAMERA_SETTINGS if (value := given[_argument(camera, key)])}


def _plan(**request: Any) -> Any:
    """Ask the nodes' Python: `ros2` runs on the system's, which sees no virtual environment."""
    # Not `-m`, which would prefer a checkout in the current folder to the installed package.
    command = ["python3", str(Path(__file__).with_name("launch_plan.py"))]
    result = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    if result.returncode:
        raise InputError(result.stderr.strip().rpartition("\n")[2])
    return json.loads(result.stdout)
