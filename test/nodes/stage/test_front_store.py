import numpy as np

from gaze_dynamics.core.mount import camera_frame
from gaze_dynamics.core.records import ControlMode, VehicleState, Zone
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.io.models.calibration import read_calibration
from gaze_dynamics.nodes.stage.node import StageNode
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages import zone_classifier
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.zones.simulated import simulated_face


def zone_node(ros, path):
    config = Config(calibration=path)
    spec = next(spec for spec in build_graph(config) if spec.kind == "zone_classifier")
    return StageNode(ros.session.create_node("zones"), spec, build_stage(spec, config), config)


def drive(node):
    rng, frame = np.random.default_rng(0), camera_frame("cabin")
    for stamp in range(0, 90 * SECOND, TICK):
        driving = VehicleState(stamp=stamp, speed=25.0, control_mode=ControlMode.MANUAL)
        node.inputs[VEHICLE_STATE].receive(driving)
        node.inputs[DRIVER_FACE].receive(simulated_face(Zone.FRONT, stamp, rng, frame))


def test_only_a_front_that_driving_confirmed_is_saved_and_that_unasked(ros, tmp_path, monkeypatch):
    monkeypatch.setattr(zone_classifier, "_SAVE_FRONT_EVERY_S", 0.05)
    path = tmp_path / "front.yaml"
    node = zone_node(ros, path)
    node.save()
    assert not path.exists()
    drive(node)
    ros.wait(path.exists)
    assert read_calibration(path).confirmed


def test_a_front_that_cannot_be_saved_is_reported(ros, tmp_path):
    node = zone_node(ros, tmp_path / "car" / "front.yaml")
    drive(node)
    (tmp_path / "car").touch()
    node.save()
    assert "front.yaml: cannot write" in ros.report("zones").message
