"""A bag through the nodes that it reaches, on simulated time. It ends when the bag does."""

from gaze_dynamics.nodes.launch.description import replay_launch


def generate_launch_description():
    return replay_launch()
