"""On synthetic studies, which say nothing of accuracy."""

import csv
import json
import re
import shutil
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest
from typer.testing import CliRunner

from gaze_dynamics.cli.main import app
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.jobs.evaluate import evaluate
from gaze_dynamics.jobs.train_zones import train_zones
from support.studies import ANGLES, MOMENTS, write_rows, write_study
from support.task_signals import driving, reading


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"))


@pytest.fixture
def study(original, tmp_path):
    return shutil.copytree(original.parent, tmp_path / "study") / original.name


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing is most of the cost, so the tests of numbers go without."""
    monkeypatch.setattr("gaze_dynamics.jobs.evaluate.render_evaluation", lambda summary: "")


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def images(out):
    """The text in each figure."""
    found = re.findall(r'base64,([^"]+)"', (out / "report.html").read_text("utf-8"))
    return [" ".join(ElementTree.fromstring(b64decode(svg)).itertext()) for svg in found]


def relabel(path, **swaps):
    path.write_text(re.sub("|".join(swaps), lambda word: swaps[word[0]], path.read_text()))


def edit(study, change):
    manifest = json.loads(study.read_text())
    change(manifest)
    study.write_text(json.dumps(manifest))


def test_zones_of_a_driver_are_not_learned_from_that_driver(study, out):
    relabel(study.with_name("drive0_labels.csv"), center_stack="lap")  # only this driver has it
    summary = evaluate("zones", study, out)
    recalls = {zone: each["recall"]["value"] for zone, each in summary["scores"]["labels"].items()}
    # The zone filter waits for one of a check's eleven frames.
    assert recalls["lap"] == 0 and recalls["front"] > 0.95 and recalls["left"] > 0.9
    rows = table(out / "predictions.csv")
    accuracy = np.mean([row["truth"] == row["answer"] for row in rows])
    assert accuracy == pytest.approx(summary["scores"]["accuracy"]["value"], abs=1e-4)
    assert ["Eq. 1" in text for text in images(out)] == [False, True, False]


def test_one_driver_can_score_a_given_zone_model_but_not_be_left_out(study, out, tmp_path, undrawn):
    train_zones(study, tmp_path / "model")
    edit(study, lambda manifest: manifest.update(recordings=manifest["recordings"][:1]))
    with pytest.raises(InputError, match="--model shipped"):
        evaluate("zones", study, out)
    assert not out.exists()
    summary = evaluate("zones", study, out, model=tmp_path / "model")
    assert summary["scores"]["accuracy"]["value"] > 0.95 and not summary["held_out"]


def test_maneuvers_get_every_figure(study, out):
    summary = evaluate("maneuver", study, out, windows=[3])
    ours = summary["alarms"]["Ours, set for 20 an hour"]
    assert ours["recall"]["value"] > 0.9 and 1 < ours["mean_lead_s"]["value"] <= 5
    curve = summary["descriptors"]["accumulation"]["recall"]["left"]["value"]
    assert (curve[0], curve[-1]) == (0, 1)  # the check comes 2 to 3 s ahead
    assert [point["window_s"] for point in summary["sweep"]["duration"]] == [3, 5]
    assert not summary["lacks"] and len(images(out)) == 8
    assert len(table(out / "maneuver_leads.csv")) == len(summary["alarms"]) * 3 * len(MOMENTS)


def test_neither_model_nor_threshold_sees_the_drivers_own_labels(study, out, undrawn):
    def forecasts():
        evaluate("maneuver", study, out, windows=[5], overwrite=True)
        rows = table(out / "predictions.csv")
        return [(row["driver"], row["threshold"], row["score_left"]) for row in rows]

    before = forecasts()
    swaps = {"left,maneuver": "right,maneuver", "right,maneuver": "left,maneuver"}
    relabel(study.with_name("drive0_labels.csv"), **swaps)
    assert {a[0] for a, b in zip(before, forecasts(), strict=True) if a != b} == {"D1", "D2"}


def test_under_the_papers_protocol_the_layout_has_no_say(tmp_path, out, monkeypatch):
    monkeypatch.setitem(ANGLES, "front", (0, -20))  # where the layout has the speedometer
    summary = evaluate("zones", write_study(tmp_path, ["zones"], 2), out, protocol="paper")
    assert summary["untrained"]["balanced_accuracy"]["value"] < 0.8
    assert summary["scores"]["balanced_accuracy"]["value"] > 0.99


def test_the_paper_learns_lane_changes_from_annotated_zones_and_tests_on_estimated(
    study, out, undrawn
):
    for labels in study.parent.glob("drive*_labels.csv"):
        relabel(labels, **{"left,zone": "right,zone", "right,zone": "left,zone"})
    summary = evaluate("maneuver", study, out, protocol="paper", windows=[5])
    confusion = summary["descriptors"]["accumulation"]["scores"]["confusion"]
    assert confusion["counts"] == [[18, 0, 0], [0, 0, 9], [0, 9, 0]]
    assert len(summary["offsets_s"]) == 301 and "--window" in summary["lacks"]["sweep"]


def test_a_maneuver_of_one_driver_is_left_out_and_missing_zone_labels_are_told(study, out, undrawn):
    with study.with_name("drive0_labels.csv").open("a") as labels:
        labels.writelines(f"{t + 20},{t + 21},merge,maneuver\n" for t in MOMENTS[:5])
    relabel(study.with_name("drive1_labels.csv"), **{"front,zone": "unknown,zone"})
    wanted = "left", "right", "merge"
    summary = evaluate("maneuver", study, out, protocol="paper", labels=wanted, windows=[5])
    warnings = " ".join(summary["warnings"])
    assert "only one driver shows it: merge" in warnings and "6 of 18 maneuvers" in warnings


def test_one_right_hand_driver_keeps_the_vehicles_left_and_right(tmp_path, out):
    study = write_study(tmp_path, ["maneuver"], drivers=1, start_s=1.7e9)
    edit(study, lambda manifest: manifest["defaults"].update(settings={"drive_side": "right"}))
    summary = evaluate("maneuver", study, out, model="shipped")
    assert summary["lacks"].keys() == {"descriptors", "sweep"}
    assert "takes labels from two drivers" in (out / "report.html").read_text()
    path = summary["scanpaths"]["labels"]["left"]["paths"][0]
    assert "left" in [zone for *_, zone in path["runs"]]
    assert summary["alarms"]["Any mirror glance"]["recall"]["value"] == 1
    leads = table(out / "maneuver_leads.csv")
    assert {row["label"] for row in leads if float(row["t"]) == MOMENTS[0]} == {"left"}


def test_users_words_stay_text(tmp_path, out):
    study, name = write_study(tmp_path, ["maneuver"], maneuvers=("merge", "合流")), "=$\\x$<script>"
    edit(study, lambda manifest: manifest["recordings"][0].update(driver=name))
    summary = evaluate("maneuver", study, out, protocol="paper", windows=[5])
    assert set(summary["labels"]) == {"keep", "merge", "合流"}
    assert "<script>" not in (out / "report.html").read_text("utf-8")
    assert any(name in text and "合流" in text for text in images(out))
    assert table(out / "predictions.csv")[0]["driver"] == f"'{name}"


def test_events_are_scored_by_both_detectors_from_the_command_line(study, out):
    result = CliRunner().invoke(app, ["evaluate", "events", str(study), "--out", str(out)])
    assert result.exit_code == 0 and "report.html" in result.output
    detectors = json.loads((out / "summary.json").read_text())["detectors"]
    assert list(detectors) == ["network", "mixture"]
    assert detectors["network"]["labels"]["saccade"]["kappa"]["value"] > 0.5
    assert len(table(out / "predictions.csv")) == detectors["network"]["cases"]


def test_tasks_are_scored_and_windows_that_no_span_fills_are_named(study, out):
    summary = evaluate("task", study, out, windows=[20, 60])
    assert summary["before"]["cases"] == 6 and summary["before"]["accuracy"]["value"] > 0.8
    assert summary["sweep"]["left_out"] == ["No span of `none` lasts 60 s."]
    assert summary["lacks"].keys() == {"after", "nhtsa"}
    with pytest.raises(InputError, match="a span of 120 s"):
        evaluate("task", study, out, protocol="paper", overwrite=True)
    assert json.loads((out / "summary.json").read_text())["complete"]


def test_the_paper_takes_the_first_120_s_of_each_span(tmp_path, out):
    study, times = write_study(tmp_path, ["task"]), np.arange(250 * 20) / 20
    for seed in range(3):
        points = np.hstack([driving(times, seed), reading(times, seed)])
        rows = np.c_[np.r_[times, times + 250], points.T].round(4)
        write_rows(tmp_path / f"gaze{seed}.csv", "t,x_deg,y_deg", rows)
        spans = [(0, 250, "none"), (250, 380, "watching"), (390, 500, "watching")]
        write_rows(tmp_path / f"gaze{seed}_labels.csv", "start,end,task", spans)
    summary = evaluate("task", study, out, protocol="paper", windows=[120])
    assert [float(row["start_s"]) for row in table(out / "predictions.csv")] == [0, 250] * 3
    assert summary["after"]["cases"] == 6 and "After the control-glance step" in images(out)[0]


def test_annotated_tasks_get_the_nhtsa_test_from_zones_alone(tmp_path, out):
    study = write_study(tmp_path, ["maneuver"], drivers=2)
    for labels in tmp_path.glob("*_labels.csv"):
        write_rows(labels, "start,end,task", [(25, 30, "radio"), (30, 40, "none")])
    summary = evaluate("task", study, out)
    assert summary["nhtsa"]["radio"]["verdict"] == "pass" and "before" in summary["lacks"]
    assert [row["off_road_total_s"] for row in table(out / "glance_tests.csv")] == ["1.2"] * 2


def test_nothing_is_replaced_unasked_and_the_studys_own_results_never(study, out, undrawn):
    evaluate("zones", study, out, model="shipped")
    with pytest.raises(InputError, match="--overwrite"):
        evaluate("events", study, out)
    with pytest.raises(InputError, match="an input would be replaced"):
        evaluate("zones", study, study.parent / "results/drive0", overwrite=True)


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("zones", {"windows": [5]}, "for maneuver and task"),
        ("maneuver", {"windows": [float("nan")]}, "lengths from 0.5 to 60 s"),
        ("task", {"protocol": "paper", "model": "shipped"}, "takes no --model"),
        ("task", {"model": "missing"}, "no such model"),
        ("lanes", {}, "takes one of"),
    ],
)
def test_a_bad_request_is_refused_at_once(original, out, kind, options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(kind, original, out, **options)
