"""The monitor with one cabin camera."""

from gaze_dynamics.nodes.launch.description import monitor_launch


def generate_launch_description():
    return monitor_launch(cameras=[""])
