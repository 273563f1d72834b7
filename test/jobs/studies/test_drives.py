import json

import numpy as np
import pytest

from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.models.zones import read_zone_model
from gaze_dynamics.io.results.folder import read_summary
from gaze_dynamics.io.study import read_study
from gaze_dynamics.jobs.studies.analysis import (
    settings_of,
)
from gaze_dynamics.jobs.studies.drives import maneuver_drives
from gaze_dynamics.jobs.studies.provenance import made_from
from gaze_dynamics.jobs.train_zones import train_zones
from support.recordings import read_table
from support.studies import MOMENTS, MOUNTED, changed, write_rows


def test_a_new_zone_model_gives_new_zones_from_the_stored_faces(manifest):
    model = manifest.with_name("zones.safetensors")
    before = maneuver_drives(read_study(manifest))[0]
    truth = maneuver_drives(read_study(manifest), annotated_zones=True)[0].zones
    assert set(train_zones(manifest, model)) == {"front", "left", "right", "center_stack"}
    assert Zone.CENTER_STACK in read_zone_model(model)[0].zones
    stored = manifest.parent / "results/drive0/features.bin"
    written = stored.stat().st_mtime_ns
    after = maneuver_drives(changed(manifest, settings=MOUNTED | {"zone_model": model.name}))[0]
    screen = truth == Zone.CENTER_STACK
    assert np.mean(before.zones[screen] == Zone.CENTER_STACK) < 0.5
    assert np.mean(after.zones[screen] == Zone.CENTER_STACK) > 0.9
    assert stored.stat().st_mtime_ns == written


def test_labels_that_count_from_the_start_land_on_epoch_stamps(epoch_study):
    study = read_study(epoch_study)
    drive = maneuver_drives(study)[1]
    assert (drive.driver, drive.recording, drive.stamps[0]) == ("D1", "drive1", 0)
    assert [event.moment for event in drive.events] == list(MOMENTS)
    assert len(drive.keeping) == len(MOMENTS)


def test_a_right_hand_drive_is_mirrored_with_its_signals(manifest):
    study, results = read_study(manifest), manifest.parent / "results/drive0"
    (results / "vehicle.csv").write_text(
        "t,speed_mps,steering_wheel_deg,control_mode\n1700000000,20,90,manual\n"
    )
    plain = maneuver_drives(study)[0]
    study = changed(manifest, settings=MOUNTED | {"drive_side": "right"})
    for recording in study.recordings:
        summary = read_summary(recording.results)
        summary["made_from"] = made_from(recording.inputs, settings_of(recording), "cabin")
        (recording.results / "summary.json").write_text(json.dumps(summary))
    mirrored = maneuver_drives(study)[0]
    assert (plain.events[0].label, mirrored.events[0].label) == ("left", "right")
    assert np.array_equal(plain.zones == Zone.LEFT, mirrored.zones == Zone.RIGHT)
    assert np.array_equal(plain.azimuths, -mirrored.azimuths)
    assert (mirrored.speeds[0], mirrored.steering[0]) == (20, pytest.approx(-np.pi / 2))
    assert np.isnan(mirrored.speeds[20:]).all()


def test_unsure_labels_and_the_holes_of_a_damaged_bag_teach_nothing(manifest):
    study = read_study(manifest)
    results = study.recordings[0].results
    with (manifest.parent / "drive0_labels.csv").open("a") as labels:
        labels.write("170,174,unsure,maneuver\n")
    header, *rows = (results / "zones.csv").read_text().splitlines()
    (results / "zones.csv").write_text("\n".join([header, *rows[:400], *rows[520:]]))
    summary = json.loads((results / "summary.json").read_text())
    (results / "summary.json").write_text(json.dumps(summary | {"partial": True}))
    warnings = []
    drive = maneuver_drives(study, warn=warnings.append)[0]
    assert [event.moment for event in drive.events] == [m for m in MOMENTS if m != 48]
    assert not drive.zones[(drive.stamps > 168e9) & (drive.stamps < 173e9)].any()
    assert any("could not be read" in warning for warning in warnings)


def test_the_rows_that_fill_a_hole_in_a_video_are_no_part_of_the_drive(manifest):
    table = manifest.parent / "results/drive0/zones.csv"
    rows = read_table(table)
    for row in rows[600:700]:
        row.update(zone="unknown", reason="no_input")
    write_rows(table, ",".join(rows[0]), (row.values() for row in rows))
    assert len(maneuver_drives(read_study(manifest))[0].stamps) == len(rows) - 100
