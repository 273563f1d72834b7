"""Builds the launch descriptions.

It imports none of the libraries that the nodes need, because `ros2 launch` may not have them.
"""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.nodes import LAUNCHER_VARIABLE
from launch import LaunchContext, LaunchDescription

_RESPAWN_DELAY_S = 1.0
_REPORT_S = "30"  # time for a recorder to write its report after Ctrl-C
_SETTINGS = {
    "config": "Settings file",
    "drive_side": "left or right; empty follows the settings",
}
_CAMERA_SETTINGS = {
    "source": "Device, video file or stream; empty if a driver of your own publishes the images",
    "topic": "Image or CompressedImage topic",
    "camera_info": "Calibration file of the camera: ROS, Kalibr or OpenCV YAML",
    "loop": "true plays a video file again when it ends",
    "frame_rate_hz": "Rate to ask of a device, or the rate of a raw stream such as an .hevc file",
}
# For each block of the settings: its launch arguments, with the key that each one sets.
_SENSOR_SETTINGS = {
    "can": {
        "dbc": ("dbc", "DBC file of the CAN bus; with `vehicle` it starts the vehicle node"),
        "vehicle": ("vehicle", "Vehicle file, or a shipped name such as rav4"),
        "can_topic": ("topic", "Topic of classic or FD frames"),
    },
    "lidar": {"lidar_topic": ("topic", "PointCloud2 topic")},
    "autoware": {
        "status_namespace": ("status_namespace", "Where Autoware's vehicle reports are"),
        "objects_topic": ("objects_topic", "PredictedObjects topic"),
    },
}
_REPLAY_SETTINGS = _SETTINGS | {
    name: _SENSOR_SETTINGS["can"][name][1] for name in ("dbc", "vehicle")
}
_RECORDER_SETTINGS = {
    "record": "Folder for the tables, the report and the bag of outputs",
    "clips_mb": "With `record`, the megabytes for video of the alerts; empty follows the settings",
}
# Each of these switches starts the node of its name.
_ACTING = {
    "sound": "Sound the alerts",
    "minimum_risk": "Ask Autoware for a minimum-risk maneuver when the driver is unresponsive",
}
_PLAYER_SETTINGS = _RECORDER_SETTINGS | {"speed": "Times real time, if the nodes keep up"}
_SWITCH = {"default_value": "false", "choices": ["true", "false", "True", "False"]}


def monitor_launch(
    cameras: Sequence[str],
    sensors: Sequence[str] = (),
    always: Sequence[str] = (),
    config: str = "",
    acting: Sequence[str] = ("sound",),
) -> LaunchDescription:
    """Describe a launch of every node, with arguments for the named cameras and sensors.

    The camera name "" means the first camera. A sensor is enabled if the settings or one of its
    launch arguments configure it, or if it is listed in `always`. Each node in `acting` gets a
    switch, which is off by default.
    """
    described = _SETTINGS | {
        _argument(camera, key): text for camera in cameras for key, text in _CAMERA_SETTINGS.items()
    }
    for sensor in sensors:
        described |= {name: text for name, (_, text) in _SENSOR_SETTINGS[sensor].items()}
    described |= _RECORDER_SETTINGS
    described["overlay_camera"] = "The cabin camera that the overlay shows; empty is the first"

    def nodes(context: LaunchContext) -> list[Node]:
        given = context.launch_configurations
        _refuse_unoffered(given, acting)
        plan = _plan(
            "live_plan.py",
            settings={key: given[key] for key in _SETTINGS if given[key]},
            cameras={camera: _camera_settings(camera, given) for camera in cameras},
            sensors={
                sensor: values
                for sensor in sensors
                if (values := _sensor_settings(sensor, given)) or sensor in always
            },
            overlay=given["overlay_camera"] if given["overlay"].lower() == "true" else None,
            acting=[name for name in acting if given[name].lower() == "true"],
            **{key: given[key] for key in _RECORDER_SETTINGS if given[key]},
        )
        sim_time = {"use_sim_time": given["use_sim_time"].lower() == "true"}
        respawn = {"respawn": True, "respawn_delay": _RESPAWN_DELAY_S}
        return [_node(process, given["namespace"], sim_time, **respawn) for process in plan]

    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(
                    name, default_value=config if name == "config" else "", description=text
                )
                for name, text in described.items()
            ),
            DeclareLaunchArgument("namespace", default_value="", description="Of nodes and topics"),
            DeclareLaunchArgument("use_sim_time", description="Follow /clock", **_SWITCH),
            DeclareLaunchArgument("overlay", description="Start the overlay node", **_SWITCH),
            *(DeclareLaunchArgument(name, description=_ACTING[name], **_SWITCH) for name in acting),
            OpaqueFunction(function=nodes),
        ]
    )


def replay_launch() -> LaunchDescription:
    """Describe a launch of a bag's player and the nodes it feeds. If one exits, all stop."""

    def nodes(context: LaunchContext) -> list[Any]:
        given = context.launch_configurations
        _refuse_unoffered(given, ["sound"])
        scratch = TemporaryDirectory(prefix="gaze_dynamics_")
        plan = _plan(
            "replay_plan.py",
            settings={key: given[key] for key in _REPLAY_SETTINGS if given[key]},
            player={
                key: given[key] for key in ("bag", "overwrite", *_PLAYER_SETTINGS) if given[key]
            },
            scratch=scratch.name,
        )
        if given["sound"].lower() == "true":
            plan.insert(0, {"executable": "sound", "name": "sound", "parameters": {}})
        return [
            RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: scratch.cleanup())),
            *(
                _node(
                    process, given["namespace"], {}, on_exit=Shutdown(), sigterm_timeout=_REPORT_S
                )
                for process in plan
            ),
        ]

    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="ROS 2 or ROS 1 bag"),
            *(
                DeclareLaunchArgument(name, default_value="", description=text)
                for name, text in (_REPLAY_SETTINGS | _PLAYER_SETTINGS).items()
            ),
            DeclareLaunchArgument("overwrite", description="Replace earlier results", **_SWITCH),
            DeclareLaunchArgument("sound", description=_ACTING["sound"], **_SWITCH),
            DeclareLaunchArgument("namespace", default_value="", description="Of nodes and topics"),
            OpaqueFunction(function=nodes),
        ]
    )


def _refuse_unoffered(given: Mapping[str, str], offered: Sequence[str]) -> None:
    """Launch ignores an unknown argument, so a user would rely on a node that never started."""
    for name in _ACTING:
        if name not in offered and given.get(name, "").lower() == "true":
            raise InputError(f"{name}: this launch file cannot start it; see docs/outputs.md")


def _node(process: Mapping[str, Any], namespace: str, more: Mapping[str, Any], **how: Any) -> Node:
    """Turn one process of a plan into a launch action, adding the parameters in `more`."""
    if process["executable"] == "recorder":
        how["sigterm_timeout"] = _REPORT_S
    return Node(
        package="gaze_dynamics",
        executable=process["executable"],
        name=process["name"],
        namespace=namespace or None,
        parameters=[_verbatim(process["parameters"] | more)],
        output="screen",
        additional_env={LAUNCHER_VARIABLE: str(os.getpid())},
        **how,
    )


def _verbatim(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Keep strings as strings. Launch parses them as YAML, so 2024_05_01 would become a number."""
    return {
        key: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for key, value in parameters.items()
    }


def _argument(camera: str, key: str) -> str:
    return f"{camera}_{key}" if camera else key


def _camera_settings(camera: str, given: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key in _CAMERA_SETTINGS if (value := given[_argument(camera, key)])}


def _sensor_settings(sensor: str, given: Mapping[str, str]) -> dict[str, str]:
    return {key: given[name] for name, (key, _) in _SENSOR_SETTINGS[sensor].items() if given[name]}


def _plan(script: str, **request: Any) -> Any:
    """Run a planning script with the nodes' Python, and return the plan that it prints.

    `ros2` itself runs on the system's Python, which cannot see a virtual environment.
    """
    # Not `-m`, which would prefer a checkout in the current folder to the installed package.
    command = ["python3", str(Path(__file__).with_name(script))]
    result = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    if result.returncode:
        raise InputError(result.stderr.strip().rpartition("\n")[2])
    return json.loads(result.stdout)
