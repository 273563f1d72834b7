"""The folder, from synthetic faces."""

import json
import signal
from pathlib import Path

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.records import FrontStatus, Zone
from gaze_dynamics.jobs.calibrate import folder as calibrate_folder
from gaze_dynamics.jobs.calibrate.folder import CarFolder
from gaze_dynamics.pipeline.config import load_config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.report.warnings import Warnings
from support.cars import DASH, Sitter
from support.faces import new_stage, still

CAMERAS = DASH | {"pillar": Mount(azimuth_deg=30, elevation_deg=5)}
OWN = """
cameras:
  cabin: {topic: /in/image, camera_info: lens.yaml, mount: {azimuth_deg: 50, elevation_deg: 0}}
  pillar: {source: "0"}
  spare:
zone_model: lost.safetensors
layout: roof.yaml
autoware: {}
can: {dbc: car.dbc, vehicle: rav4}
zone_classifier: {timeout_s: 0.5}
"""
ROOF = """
zones:
  front: {azimuth_deg: [-40, 40], elevation_deg: [-40, 40]}
  other: {azimuth_deg: [-10, 10], elevation_deg: [40, 60]}
"""
FILES = ["cabin.yaml", "front.yaml", "settings.yaml", "summary.json", "zones.safetensors"]


def fill(out, config, azimuth=42, overwrite=False):
    sitter = Sitter(CAMERAS)
    stares = [sitter.stare(Zone.FRONT, (0, 0)), sitter.stare(Zone.LEFT, (azimuth, -10))]
    return CarFolder(out, config, (), "blend", overwrite).fill(stares, config, Warnings())


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.yaml").write_text(OWN)
    (tmp_path / "roof.yaml").write_text(ROOF)
    return load_config(tmp_path / "own.yaml")


def test_the_settings_are_the_users_with_this_car_in_them(own, tmp_path):
    summary = fill(tmp_path / "made", own)
    assert summary["warnings"] == ["camera spare saw too little of the face, and has no mount"]
    assert summary["zones"]["left"]["held_out_recall"] is None
    out = (tmp_path / "made").rename(tmp_path / "moved")
    assert sorted(contents(out)) == summary["files"] == FILES
    config = load_config(out / "settings.yaml")
    for name, mount in CAMERAS.items():
        assert dict(config.mounts[name]) == pytest.approx(dict(mount), abs=1)
    replaced = {"calibration": ..., "layout": ..., "zone_model": ...}
    replaced["cameras"] = {"__all__": {"mount"}}
    assert config.model_dump(exclude=replaced) == own.model_dump(exclude=replaced)
    assert "other: " in (out / "cabin.yaml").read_text().replace("\n", " ")

    specs = {spec.kind: spec for spec in build_graph(config)}
    (face,) = build_stage(specs["perspective_selector"], config).step(
        Sitter(CAMERAS).faces((42, -10))[1]
    )
    zone = build_zone_classifier(config).classify(face)
    assert (zone.zone, zone.front) == (Zone.LEFT, FrontStatus.CONFIRMED)
    with pytest.raises(InputError, match="made for left-hand drive"):
        build_zone_classifier(config.changed(drive_side="right"))


def test_the_mount_of_a_camera_on_its_side_keeps_its_turn(own, tmp_path, portrait):
    sitter = Sitter(CAMERAS)
    stares = [sitter.stare(Zone.FRONT, (0, 0)), sitter.stare(Zone.LEFT, (42, -10))]
    stares[0].add(still(new_stage(), np.rot90(portrait).copy()))
    summary = CarFolder(tmp_path / "car", own, (), "blend", False).fill(stares, own, Warnings())
    rolls = {name: mount["roll_deg"] for name, mount in summary["mounts"].items()}
    assert rolls == pytest.approx({"cabin": 5 - 90, "pillar": 0}, abs=1.5)


def test_earlier_files_outlive_a_refusal_and_an_interruption(own, tmp_path, monkeypatch):
    out = tmp_path / "car"
    out.mkdir()
    for name in (*FILES, "notes.txt"):
        (out / name).write_text("earlier")
    with pytest.raises(InputError, match="did not write it"):
        fill(out, own, overwrite=True)
    summary = {"complete": True, "mounts": {}, "zones": {}, "confused": [], "files": sorted(FILES)}
    (out / "summary.json").write_text(json.dumps(summary))
    before = contents(out)
    with pytest.raises(InputError, match="--overwrite"):
        fill(out, own)
    with pytest.raises(InputError, match="did not look where asked"):
        fill(out, own, azimuth=0, overwrite=True)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(calibrate_folder, "write_zone_model", interrupt)
        fill(out, own, overwrite=True)
    assert contents(out) == before

    replace = Path.replace

    def interrupt_once(path, target):
        if target == out / "cabin.yaml":
            monkeypatch.undo()
            signal.raise_signal(signal.SIGINT)
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        fill(out, own, overwrite=True)
    assert [name for name, content in contents(out).items() if content == b"earlier"] == [
        "notes.txt"
    ]


def test_a_folder_that_cannot_be_made_is_refused_before_the_prompts(own, tmp_path):
    with pytest.raises(InputError, match="cannot write in"):
        CarFolder(tmp_path / "own.yaml" / "car", own, (), "blend", False)
