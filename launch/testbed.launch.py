"""The testbed of Martin et al. (2018), with the head-worn eye camera of Braunagel et al.

Cabin cameras at the rear-view mirror and on the A-pillar, a road camera, CAN and a LIDAR.
"""

from gaze_dynamics.io.resources import shipped
from gaze_dynamics.nodes.launch.description import monitor_launch


def generate_launch_description():
    return monitor_launch(
        cameras=["mirror", "a_pillar", "road", "eye"],
        sensors=["can", "lidar"],
        config=str(shipped("config/testbed.yaml")),
    )
