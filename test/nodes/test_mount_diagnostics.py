from gaze_dynamics.nodes.stage.node import StageNode
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from support.drivers import looking


def test_the_diagnostics_give_the_mount_that_would_fit(ros):
    config = Config(cameras={"cabin": {"mount": {"azimuth_deg": 0, "elevation_deg": -16}}})
    (spec,) = (spec for spec in build_graph(config) if spec.kind == "zone_classifier")
    node = StageNode(ros.session.create_node("zones"), spec, build_stage(spec, config), config)
    for frame in range(1, 40):
        node.inputs[DRIVER_FACE].receive(looking(frame / 10, bias=(0, -16)))
    assert "mount: {azimuth_deg: 0, elevation_deg: 0}" in ros.report("zones").message
