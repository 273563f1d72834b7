"""The monitor with one cabin camera."""

from gaze_dynamics.nodes.launching import monitor_launch


def generate_launch_description():
    return monitor_launch(cameras=[""])
