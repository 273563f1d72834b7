import subprocess
import sys
from pathlib import Path

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import FrontStatus, Zone
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages import STAGES
from gaze_dynamics.pipeline.stages.zone_classifier import (
    build_zone_classifier,
    learned_calibration,
    save_calibration,
)
from support.drivers import Drive, looking
from support.manual import ROOT

# A file of format version 1, which every later release must open.
VERSION_1 = """\
format_version: 1
confirmed: true
head: {azimuth_deg: 30.0, elevation_deg: -4.0}
gaze: {azimuth_deg: 30.0, elevation_deg: -4.0}
mounts: {}
"""


@pytest.fixture
def config(tmp_path):
    return Config(calibration=tmp_path / "car" / "front.yaml")


def test_only_a_front_that_driving_confirmed_is_saved_and_it_serves_the_next_run(config):
    story = Drive(build_zone_classifier(config))
    story.look(60, bias=(30, -4))
    assert learned_calibration(story.classifier, config) is None
    story.look(40, bias=(30, -4), speed=20.0)
    save_calibration(config.calibration, learned_calibration(story.classifier, config))
    assert list(config.calibration.parent.iterdir()) == [config.calibration]
    assert Drive(build_zone_classifier(config)).look(0.1, 45, bias=(30, -4)).zone == Zone.LEFT


def test_a_version_1_calibration_opens(tmp_path):
    (tmp_path / "front.yaml").write_text(VERSION_1)
    config = Config(calibration=tmp_path / "front.yaml", zone_classifier={"adapt": False})
    story = Drive(build_zone_classifier(config))
    zone = story.look(0.1, bias=(30, -4))
    assert (zone.zone, zone.front) == (Zone.FRONT, FrontStatus.PROVISIONAL)
    assert story.look(4, bias=(30, -4)).front == FrontStatus.CONFIRMED


def test_a_calibration_from_other_mounts_is_refused(tmp_path):
    (tmp_path / "front.yaml").write_text(VERSION_1)
    cameras = {"cabin": {"mount": {"azimuth_deg": -30, "elevation_deg": 0}}}
    with pytest.raises(InputError, match=r"front\.yaml: made with other camera mounts"):
        build_zone_classifier(Config(calibration=tmp_path / "front.yaml", cameras=cameras))


def test_a_frozen_calibration_must_exist(config):
    with pytest.raises(InputError, match=r"front\.yaml: No such file"):
        build_zone_classifier(config.changed(zone_classifier={"adapt": False}))


def test_a_calibration_belongs_to_its_camera(tmp_path):
    path = tmp_path / "front.yaml"
    path.write_text(VERSION_1 + "frame: toward_pillar")
    config = Config(calibration=path, cameras={"mirror": {}, "pillar": {}})
    spec = next(spec for spec in build_graph(config) if spec.kind == "perspective_selector")
    (face,) = build_stage(spec, config).step(looking(0, bias=(30, -4), camera="pillar"))
    assert build_zone_classifier(config).classify(face).zone == Zone.FRONT
    with pytest.raises(InputError, match="toward_pillar"):
        build_zone_classifier(Config(calibration=path))


def test_no_kernel_compiles_once_a_stage_is_built_whatever_its_messages_hold():
    command, folder = [sys.executable, "-m", "support.kernels"], Path(__file__).parents[1]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr


def test_the_monitor_and_the_zones_start_without_the_compiler():
    script = """
import sys
from gaze_dynamics.pipeline import config, graph
light = "perspective_selector", "zone_classifier", "windower", "driver_state"
specs = [spec for spec in graph.build_graph(config.Config()) if spec.kind in light]
stages = graph.build_stages(specs, config.Config())
print(len(stages), bool({"numba", "cantools", "av"} & sys.modules.keys()))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.split() == ["4", "False"], result.stderr


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_a_stages_page_exists(stage):
    assert (ROOT / "docs" / stage.docs.partition("#")[0]).is_file()


def test_a_stage_that_is_listed_before_its_input_is_refused(monkeypatch):
    monkeypatch.setattr("gaze_dynamics.pipeline.graph.STAGES", dict(reversed(STAGES.items())))
    with pytest.raises(ValueError, match="list it earlier in STAGES"):
        build_graph(Config())
