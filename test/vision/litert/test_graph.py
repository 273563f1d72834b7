import pytest

from gaze_dynamics.vision.litert import graph as rewrites
from gaze_dynamics.vision.litert.graph import ModelGraph
from gaze_dynamics.vision.litert.network import Network
from support.faces import weights

IMAGE, MESH = 0, 186


def answer(graph, image):
    network = Network(graph, [IMAGE], [MESH])
    network.inputs[0]()[0] = image
    network.run()
    return network.outputs[0]().copy()


def test_rewrites_leave_the_landmarks_as_they_are(portrait):
    bgr, graph = portrait[8:392:2, 72:456:2], ModelGraph(weights().mesh)
    original = answer(graph, bgr[..., ::-1] / 255)
    rewrites.take_bgr_bytes(graph)
    rewrites.widen_slopes(graph)
    rewrites.append_zero_channels(graph)
    assert answer(graph, bgr) == pytest.approx(original, abs=0.01)
    rewrites.round_first_layer(graph)
    rewrites.round_narrow_blocks(graph)
    rewrites.round_wide_layers(graph)
    assert 0.01 < abs(answer(graph, bgr) - original).mean() < 0.15  # pixels of the crop
