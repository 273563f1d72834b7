"""Real faces, through the real face stage."""

import csv

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from gaze_dynamics.cli.main import app
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.tables.zone_labels import ZoneLabels
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.calibrate import LabelledLooks, calibrate
from gaze_dynamics.jobs.calibrate.folder import CarFolder
from gaze_dynamics.pipeline.stages.face import face_topic
from support.cars import Sitter, photographs
from support.recordings import image, write_bag

FRAMES = 12


def film(path, pictures):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 10, (384, 288))
    for number, pixels in enumerate(pictures):
        for frame in range(FRAMES):  # it drifts, so that it never repeats as a loop does
            writer.write(np.roll(pixels, (2 * number, frame), axis=(0, 1)))
    writer.release()
    return path


def labels(folder, rows):
    (folder / "labels.csv").write_text("\n".join(("start,end,zone", *rows)))
    return folder / "labels.csv"


def test_analyze_takes_the_settings_made_from_a_film_of_photographs(shared_data, tmp_path):
    first, second = (photographs(shared_data, series=series) for series in (1, 2))
    parked = film(tmp_path / "parked.avi", [*first.values(), *first.values()])
    rows = [f"{n * 1.2:.1f},{(n + 1) * 1.2:.1f},{zone}" for n, zone in enumerate([*first] * 2)]
    car = tmp_path / "=<b>: \x1b[2J"
    arguments = ["calibrate", parked, "--labels", labels(tmp_path, rows), "--out", car]
    result = CliRunner().invoke(app, list(map(str, arguments)), color=True, catch_exceptions=False)
    assert r"=<b>: \x1b[2J/settings.yaml" in result.output
    assert "Every zone can be told from the others." in result.output

    drive = film(tmp_path / "drive.avi", second.values())
    analyze(drive, tmp_path / "drive", config=car / "settings.yaml")
    with (tmp_path / "drive" / "zones.csv").open() as file:
        zones = [row["zone"] for row in csv.DictReader(file)]
    assert zones[FRAMES - 1 :: FRAMES] == list(second)


def test_a_man_who_talks_to_the_camera_did_not_look_at_the_mirror(face_clip, tmp_path):
    with pytest.raises(InputError, match="did not look where asked: the look at `left`"):
        calibrate(face_clip, labels(tmp_path, ["0,1,front", "1,2,left"]), tmp_path / "car")
    assert not (tmp_path / "car").exists()


def test_labels_on_another_clock_are_told_the_recordings(portrait, tmp_path):
    bag = write_bag(tmp_path / "bag", [("/in/image", t, image(portrait, t=t)) for t in (500, 501)])
    with pytest.raises(InputError, match=r"the recording runs from 500\.0 to 501\.0 s"):
        calibrate(bag, labels(tmp_path, ["100,101,front"]), tmp_path / "car")


@pytest.mark.parametrize("zero", [0, 500])
def test_a_bag_s_labels_are_stamps_or_count_from_its_start(portrait, tmp_path, monkeypatch, zero):
    times = [500 + frame / 10 for frame in range(8)]
    bag = write_bag(tmp_path / "bag", [("/in/image", t, image(portrait, t=t)) for t in times])
    monkeypatch.setattr(CarFolder, "fill", lambda self, stares, *_: stares)
    (stare,) = calibrate(bag, labels(tmp_path, [f"{zero}.25,{zero}.55,front"]), tmp_path / "car")
    assert [face.stamp / 1e9 for face in stare.faces] == pytest.approx(times[3:6])


def test_a_recording_needs_labels_and_a_face(face_clip, tmp_path):
    result = CliRunner().invoke(app, ["calibrate", str(face_clip), "--out", str(tmp_path)])
    assert "needs --labels" in str(result.exception)
    (tmp_path / "log.csv").write_text("t,zone\n0,front\n1,front\n")
    with pytest.raises(InputError, match="needs a video or a bag"):
        calibrate(tmp_path / "log.csv", labels(tmp_path, ["0,1,front"]), tmp_path / "car")


def test_a_look_that_is_labelled_in_two_pieces_cannot_vouch_for_itself(tmp_path):
    rows = ["0,1,front", "1.2,2,front", "4,5,front", "5,6,eyes_closed"]
    looks, sitter = LabelledLooks(ZoneLabels(labels(tmp_path, rows))), Sitter()
    for _ in range(60):
        looks(face_topic("cabin"), *sitter.faces((0, 0)))
    assert [len(stare.faces) for stare in looks.stares()] == [17, 10]
