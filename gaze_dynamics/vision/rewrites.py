"""Rewrites that make XNNPACK run a network sooner.

Those named `round_...` compute in 8 bits, with inputs that XNNPACK scales as it goes. Together they
move landmarks less than shifting the crop by half a pixel does. The others are exact.
"""

from copy import copy
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.vision.litert.graph import ModelGraph, Op

_WIDE = 64  # with fewer input channels, rounding each pixel costs more than it saves
_NARROW = 16  # with more channels, a merged block has too many products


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
    """The 1x1 convolutions of many channels."""
    for convolution in graph.find(Op.CONV_2D):
        _, height, width, channels = graph.shape(convolution.inputs[1])
        if height == width == 1 and channels >= _WIDE:
            _round(graph, convolution, *map(graph.constant, convolution.inputs[1:]))


def round_first_layer(graph: ModelGraph) -> None:
    first = graph.find(Op.CONV_2D)[0]
    _round(graph, first, *map(graph.constant, first.inputs[1:]))


def round_narrow_blocks(graph: ModelGraph) -> None:
    """Merge each narrow block, `x + pointwise(depthwise(x))`, into one 3x3 convolution.

    That takes more products, but one pass over the largest tensors instead of three.
    """
    for add in graph.find(Op.ADD):
        source, branch = add.inputs
        if graph.shape(source)[3] != _NARROW:
            continue
        pointwise = graph.producer(branch)
        spread, spread_bias = map(graph.constant, graph.producer(pointwise.inputs[0]).inputs[1:])
        mix, mix_bias = map(graph.constant, pointwise.inputs[1:])
        filters = mix * spread
        filters[:, 1, 1] += np.eye(_NARROW)
        add.opcodeIndex, add.inputs = pointwise.opcodeIndex, [source]
        add.builtinOptionsType = pointwise.builtinOptionsType
        add.builtinOptions = copy(pointwise.builtinOptions)
        add.builtinOptions.padding = schema.Padding.SAME
        _round(graph, add, filters, mix[:, 0, 0] @ spread_bias + mix_bias)


def _round(graph: ModelGraph, convolution: Any, filters: Floats, bias: Floats) -> None:
    convolution.inputs[1:] = graph.add_8_bit_filters(filters), graph.add_constant(bias)
