"""Running a part of a TensorFlow Lite model in LiteRT."""

from collections.abc import Sequence

from ai_edge_litert.interpreter import Interpreter

from gaze_dynamics.vision.model_graph import ModelGraph


class Network:
    """The operators between some tensors of a model, on one thread.

    `inputs` and `outputs` are functions that give a view of each tensor's own memory. LiteRT
    refuses to run while such a view is alive, so take one only for the length of an expression.
    """

    def __init__(self, graph: ModelGraph, inputs: Sequence[int], outputs: Sequence[int]) -> None:
        interpreter = Interpreter(model_content=graph.pack(inputs, outputs), num_threads=1)
        interpreter.allocate_tensors()
        self.inputs = [interpreter.tensor(index) for index in inputs]
        self.outputs = [interpreter.tensor(index) for index in outputs]
        self.run = interpreter.invoke
