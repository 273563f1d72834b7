"""Running a part of a TensorFlow Lite model in LiteRT."""

from collections.abc import Mapping, Sequence
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from llvmlite.binding import get_host_cpu_features
from numpy.typing import NDArray

from gaze_dynamics.core.host import quiet_if_ours
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.vision.litert.design import Design, Layer
from gaze_dynamics.vision.litert.graph import ModelGraph, Op


class Network:
    """The operators between some tensors of a model, on one thread.

    `inputs` and `outputs` are functions that give a view of each tensor's own memory. LiteRT
    refuses to run while such a view is alive, so take one only for the length of an expression.
    """

    def __init__(
        self, graph: ModelGraph | bytes, inputs: Sequence[int], outputs: Sequence[int]
    ) -> None:
        """`graph` may have been packed already, for these inputs and outputs."""
        content = graph if isinstance(graph, bytes) else graph.pack(inputs, outputs)
        interpreter = Interpreter(model_content=content, num_threads=1)
        with quiet_if_ours():  # LiteRT announces XNNPACK, and has no switch for that
            interpreter.allocate_tensors()
        self.inputs = [interpreter.tensor(index) for index in inputs]
        self.outputs = [interpreter.tensor(index) for index in outputs]
        self.run = interpreter.invoke


def has_fast_8_bit() -> bool:
    """Whether this CPU has dot products of bytes. Without them, 8 bits are slower than floats."""
    features = get_host_cpu_features()
    return any(features.get(name) for name in ("avx512vnni", "avxvnni", "dotprod"))


class ConvNet:
    """Runs a chain of convolutions in LiteRT, given its `Design` and its weights as arrays."""

    def __init__(
        self,
        design: Design,
        arrays: Mapping[str, NDArray[Any]],
        *,
        batch: int = 1,
        eight_bit: bool = False,
    ) -> None:
        graph = ModelGraph(_empty_model(design, batch))
        convolve, add = graph.add_kind(Op.CONV_2D), graph.add_kind(Op.ADD)
        tensor = 0
        for index, layer in enumerate(design.layers):
            filters, bias = (arrays[name].astype(np.float32) for name in design.array_names(index))
            # The first and last layers are cheap, and need more than 8 bits.
            inner = 0 < index < len(design.layers) - 1
            store = graph.add_8_bit_filters if inner and eight_bit else graph.add_constant
            weights = store(filters), graph.add_constant(bias)
            options = _convolution(layer, relu=index < len(design.layers) - 1)
            result = 2 * index + 1
            graph.operators.append(_operator(convolve, [tensor, *weights], result, options))
            if layer.residual:
                result += 1
                graph.operators.append(
                    _operator(add, [tensor, result - 1], result, schema.AddOptionsT())
                )
            tensor = result
        self._network = Network(graph, [0], [tensor])

    def __call__(self, pictures: NDArray[Any]) -> Floats:
        """Map (batch, rows, columns) pictures to a (batch, rows, columns, channels) output."""
        self._network.inputs[0]()[..., 0] = pictures
        self._network.run()
        return np.array(self._network.outputs[0]())


def _empty_model(design: Design, batch: int) -> bytes:
    """The input, then two tensors a layer."""
    graph, model = schema.SubGraphT(), schema.ModelT()
    shapes = [[batch, *shape] for shape in design.shapes() for _ in range(2)][1:]
    graph.tensors, graph.operators = [schema.TensorT() for _ in shapes], []
    for tensor, shape in zip(graph.tensors, shapes, strict=True):
        tensor.shape = shape
    model.version, model.subgraphs = 3, [graph]
    model.buffers, model.operatorCodes = [schema.BufferT()], []
    builder = flatbuffers.Builder(0)
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def _convolution(layer: Layer, relu: bool) -> Any:
    options = schema.Conv2DOptionsT()
    options.padding = schema.Padding.SAME if layer.kernel else schema.Padding.VALID
    options.strideW = options.strideH = layer.stride
    if relu:
        options.fusedActivationFunction = schema.ActivationFunctionType.RELU
    return options


def _operator(kind: int, inputs: list[int], output: int, options: Any) -> Any:
    operator = schema.OperatorT()
    operator.opcodeIndex, operator.inputs, operator.outputs = kind, inputs, [output]
    operator.builtinOptions = options
    operator.builtinOptionsType = getattr(schema.BuiltinOptions, type(options).__name__[:-1])
    return operator
