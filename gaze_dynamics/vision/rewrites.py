"""Rewrites that leave a network's answers as they are and make XNNPACK compute them sooner."""

import numpy as np

from gaze_dynamics.vision.model_graph import ModelGraph, Op


def take_bgr_bytes(graph: ModelGraph) -> None:
    """Let a network that expects RGB from 0 to 1 take BGR from 0 to 255."""
    first = graph.find(Op.CONV_2D)[0]
    first.inputs[1] = graph.add_constant(graph.constant(first.inputs[1])[..., ::-1] / 255)


def widen_slopes(graph: ModelGraph) -> None:
    """Repeat each PReLU's slopes along a row, so that its kernel is called per row, not pixel."""
    for prelu in graph.find(Op.PRELU):
        width = graph.shape(prelu.inputs[0])[2]
        slopes = graph.constant(prelu.inputs[1])
        prelu.inputs[1] = graph.add_constant(np.tile(slopes, (1, width, 1)))
