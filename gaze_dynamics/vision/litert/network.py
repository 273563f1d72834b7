"""Running a part of a TensorFlow Lite model in LiteRT."""

from collections.abc import Sequence

from ai_edge_litert.interpreter import Interpreter
from llvmlite.binding import get_host_cpu_features

from gaze_dynamics.core.host import quiet_if_ours
from gaze_dynamics.vision.litert.graph import ModelGraph


class Network:
    """The operators between some tensors of a model, on one thread.

    `inputs` and `outputs` are functions that give a view of each tensor's own memory. LiteRT
    refuses to run while such a view is alive, so take one only for the length of an expression.
    """

    def __init__(self, graph: ModelGraph, inputs: Sequence[int], outputs: Sequence[int]) -> None:
        interpreter = Interpreter(model_content=graph.pack(inputs, outputs), num_threads=1)
        with quiet_if_ours():  # LiteRT announces XNNPACK, and has no switch for that
            interpreter.allocate_tensors()
        self.inputs = [interpreter.tensor(index) for index in inputs]
        self.outputs = [interpreter.tensor(index) for index in outputs]
        self.run = interpreter.invoke


def has_fast_8_bit() -> bool:
    """Whether this CPU has dot products of bytes. Without them, 8 bits are slower than floats."""
    features = get_host_cpu_features()
    return any(features.get(name) for name in ("avx512vnni", "avxvnni", "dotprod"))
