"""One cabin camera beside Autoware, whose vehicle reports and objects the monitor reads."""

from gaze_dynamics.nodes.launch.description import monitor_launch


def generate_launch_description():
    return monitor_launch(
        cameras=["", "road"],
        sensors=["autoware"],
        always=["autoware"],
        acting=["sound", "minimum_risk"],
    )
