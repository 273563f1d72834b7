"""The testbed of Martin et al. (2018): cameras at the rear-view mirror and on the A-pillar."""

from gaze_dynamics.io.resources import shipped
from gaze_dynamics.nodes.launching import monitor_launch


def generate_launch_description():
    return monitor_launch(["mirror", "a_pillar"], config=str(shipped("config/testbed.yaml")))
