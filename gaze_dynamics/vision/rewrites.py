"""Rewrites that make XNNPACK run a network sooner. All but the last leave its answers exact."""

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from gaze_dynamics.vision.model_graph import ModelGraph, Op

_WIDE = 64  # with fewer input channels, rounding each pixel costs more than it saves


def take_bgr_bytes(graph: ModelGraph) -> None:
    """Let a network that expects RGB from 0 to 1 take BGR from 0 to 255."""
    first = graph.find(Op.CONV_2D)[0]
    first.inputs[1] = graph.add_constant(graph.constant(first.inputs[1])[..., ::-1] / 255)
    # XNNPACK takes a convolution only if its filter and bias are stored at the same precision.
    first.inputs[2] = graph.add_constant(graph.constant(first.inputs[2]))


def widen_slopes(graph: ModelGraph) -> None:
    """Repeat each PReLU's slopes along a row, so that its kernel is called per row, not pixel."""
    for prelu in graph.find(Op.PRELU):
        width = graph.shape(prelu.inputs[0])[2]
        slopes = graph.constant(prelu.inputs[1])
        prelu.inputs[1] = graph.add_constant(np.tile(slopes, (1, width, 1)))


def append_zero_channels(graph: ModelGraph) -> None:
    """Both networks pad only to add channels, which a concatenation does with less overhead."""
    options = schema.ConcatenationOptionsT()
    options.axis = 3
    for pad in graph.find(Op.PAD):
        *size, channels = graph.shape(pad.inputs[0])
        zeros = np.zeros((*size, graph.shape(pad.outputs[0])[3] - channels))
        pad.opcodeIndex = graph.add_kind(Op.CONCATENATION)
        pad.inputs[1] = graph.add_constant(zeros)
        pad.builtinOptionsType = schema.BuiltinOptions.ConcatenationOptions
        pad.builtinOptions = options


def round_wide_layers(graph: ModelGraph) -> None:
    """Run the wide 1x1 convolutions in 8 bits. XNNPACK scales their inputs as it goes.

    Landmarks move less than they do when the crop shifts by half a pixel.
    """
    for convolution in graph.find(Op.CONV_2D):
        _, height, width, channels = graph.shape(convolution.inputs[1])
        if height == width == 1 and channels >= _WIDE:
            filters, bias = map(graph.constant, convolution.inputs[1:])
            convolution.inputs[1:] = graph.add_8_bit_filters(filters), graph.add_constant(bias)
