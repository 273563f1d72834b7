"""Cuts a TensorFlow Lite model into parts, and rewrites it to run faster in XNNPACK.

The rewrites named `round_...` quantise layers to 8 bits, with inputs that XNNPACK scales at run
time. Together they move the landmarks less than shifting the crop by half a pixel does. The other
rewrites are exact.
"""

from collections.abc import Sequence
from copy import copy
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats

Op = schema.BuiltinOperator
_DTYPES = {
    schema.TensorType.FLOAT32: np.float32,
    schema.TensorType.FLOAT16: np.float16,
    schema.TensorType.INT8: np.int8,
    schema.TensorType.INT32: np.int32,
}

_WIDE = 64  # with fewer input channels, rounding each pixel costs more than it saves
_NARROW = 16  # with more channels, a merged block has too many products


class ModelGraph:
    """A model's operators in running order. Tensors are known by their index in the file."""

    def __init__(self, content: bytes) -> None:
        self._model = schema.ModelT.InitFromPackedBuf(content, 0)
        self._graph = self._model.subgraphs[0]
        for operator in self._graph.operators:
            operator.inputs, operator.outputs = list(operator.inputs), list(operator.outputs)
        self.operators: list[Any] = self._graph.operators
        self._producers = {operator.outputs[0]: operator for operator in self.operators}

    def kind(self, operator: Any) -> int:
        """Return an operator's built-in code, from whichever of the two fields the file uses."""
        code = self._model.operatorCodes[operator.opcodeIndex]
        return int(max(code.builtinCode, code.deprecatedBuiltinCode))

    def find(self, kind: int) -> list[Any]:
        return [operator for operator in self.operators if self.kind(operator) == kind]

    def producer(self, tensor: int) -> Any:
        return self._producers.get(tensor)

    def shape(self, tensor: int) -> tuple[int, ...]:
        return tuple(map(int, self._graph.tensors[tensor].shape))

    def constant(self, tensor: int) -> NDArray[Any]:
        """A weight's values, whether it is stored as it is used or in half precision."""
        if dequantize := self.producer(tensor):
            return self.constant(dequantize.inputs[0]).astype(np.float32)
        stored = self._graph.tensors[tensor]
        data = self._model.buffers[stored.buffer].data
        return np.frombuffer(data, _DTYPES[stored.type]).reshape(stored.shape)

    def add_constant(self, values: NDArray[Any]) -> int:
        return self._add_tensor(values, schema.TensorType.FLOAT32, None)

    def add_8_bit_filters(self, filters: NDArray[Any]) -> int:
        """Store a convolution's weights rounded to 8 bits, with a scale per output channel."""
        scales = np.abs(filters).max(axis=(1, 2, 3), keepdims=True) / 127
        scales[scales == 0] = 1  # a channel that training has switched off
        scaling = schema.QuantizationParametersT()
        scaling.scale, scaling.zeroPoint = scales.ravel().tolist(), [0] * len(scales)
        return self._add_tensor(np.round(filters / scales), schema.TensorType.INT8, scaling)

    def _add_tensor(self, values: NDArray[Any], element: int, scaling: Any) -> int:
        tensor, buffer = schema.TensorT(), schema.BufferT()
        tensor.shape, tensor.type, tensor.quantization = list(values.shape), element, scaling
        tensor.buffer = len(self._model.buffers)
        buffer.data = np.frombuffer(values.astype(_DTYPES[element]).tobytes(), np.uint8)
        self._model.buffers.append(buffer)
        self._graph.tensors.append(tensor)
        return len(self._graph.tensors) - 1

    def resize(self, rows: int, columns: int) -> None:
        """Give a chain of convolutions another size of input, a multiple of its coarsest stride."""
        image = self._graph.inputs[0]
        _, old_rows, old_columns, _ = self.shape(image)
        weights = {operator.outputs[0] for operator in self.find(Op.DEQUANTIZE)}
        for tensor in {image, *self._producers} - weights:
            if len(shape := self.shape(tensor)) == 4:
                size = shape[1] * rows // old_rows, shape[2] * columns // old_columns
                self._graph.tensors[tensor].shape = [shape[0], *size, shape[3]]
                self._graph.tensors[tensor].shapeSignature = None
        for enlarge in self.find(Op.RESIZE_BILINEAR):
            target = np.array(self.shape(enlarge.outputs[0])[1:3])
            enlarge.inputs[1] = self._add_tensor(target, schema.TensorType.INT32, None)

    def add_kind(self, kind: int) -> int:
        """An `opcodeIndex` that makes an operator one of this kind."""
        code = schema.OperatorCodeT()
        code.builtinCode = code.deprecatedBuiltinCode = kind
        self._model.operatorCodes.append(code)
        return len(self._model.operatorCodes) - 1

    def pack(self, inputs: Sequence[int], outputs: Sequence[int]) -> bytes:
        """A model file with only what it takes to compute `outputs` from `inputs`."""
        needed, kept = set(outputs), []
        for operator in reversed(self.operators):
            if operator.outputs[0] in needed and operator.outputs[0] not in inputs:
                kept.append(copy(operator))
                needed.update(operator.inputs)
        codes = sorted({operator.opcodeIndex for operator in kept})
        for operator in kept:
            operator.opcodeIndex = codes.index(operator.opcodeIndex)
        model, graph = copy(self._model), copy(self._graph)
        graph.operators, graph.inputs, graph.outputs = kept[::-1], list(inputs), list(outputs)
        model.operatorCodes = [self._model.operatorCodes[index] for index in codes]
        model.subgraphs, model.metadata, model.signatureDefs = [graph], None, None
        builder = flatbuffers.Builder(0)
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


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
    """Quantise the 1x1 convolutions that have many input channels."""
    for convolution in graph.find(Op.CONV_2D):
        _, height, width, channels = graph.shape(convolution.inputs[1])
        if height == width == 1 and channels >= _WIDE:
            _round(graph, convolution, *map(graph.constant, convolution.inputs[1:]))


def round_first_layer(graph: ModelGraph) -> None:
    """Quantise the first convolution."""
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
