"""Names that hold markup, formulas, maths and control codes, through each command."""

import csv
import json
import re
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import cv2
import pytest
from typer.testing import CliRunner

from gaze_dynamics.cli.main import app
from gaze_dynamics.core.text import is_printable
from support.recordings import shade, write_zone_log
from support.studies import write_rows, write_study

NAME = "=1+1;@2\"'><evil>$\\x{$&"
FILE = f"{NAME}\x1b[2J"
UP = f"../../{NAME}"


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.text, self.figures = set(), "", []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *dict(attributes)}
        if tag == "img":
            svg = b64decode(dict(attributes)["src"].partition(",")[2])
            self.figures.append("".join(ElementTree.fromstring(svg).itertext()))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def work(tmp_path):
    """Nothing may appear beside it or its parent."""
    (folder := tmp_path / "a" / "b").mkdir(parents=True)
    yield folder
    assert [*tmp_path.glob("*"), *tmp_path.glob("*/*")] == [folder.parent, folder]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), color=True, catch_exceptions=False)
    assert all(map(is_printable, result.output.splitlines()))
    return result.output


def checked(out, page="report.html"):
    """The page, once it and every table have proved to hold only text."""
    for table in out.rglob("*.csv"):
        lines = table.read_text("utf-8").splitlines()
        # A spreadsheet splits at commas or at semicolons, by its language.
        cells = {cell for mark in ",;" for row in csv.reader(lines, delimiter=mark) for cell in row}
        assert not [cell for cell in cells if re.match(r"\s*(=|@|[+-][^\d])", cell)], table
    for file in out.rglob("*.html"):
        assert not [name for name in Tags(file.read_text("utf-8")).names if "evil" in name], file
    return Tags((out / page).read_text("utf-8"))


def study_of(work, kind, *labels):
    """NAME is a label, a driver and the study's folder."""
    manifest = write_study(work / FILE, [kind], drivers=2)
    content = json.loads(manifest.read_text())
    content["defaults"]["labels"] = {f"{kind}s": dict(zip(labels, (NAME, UP), strict=False))}
    for recording, driver in zip(content["recordings"], (NAME, UP), strict=True):
        recording["driver"] = driver
    manifest.write_text(json.dumps(content))
    return manifest


@pytest.mark.parametrize(
    ("kind", "labels", "log"),
    [("maneuver", ["left", "right"], "drive0.csv"), ("task", ["reading"], "gaze0.csv")],
)
def test_labels_and_drivers_from_a_study_to_a_model_s_report(work, kind, labels, log):
    study = study_of(work, kind, *labels)
    assert NAME in run("train", kind, study, "--out", work / "model")
    options = ["--model", work / "model", "--window", {"maneuver": 5, "task": 30}[kind]]
    run("evaluate", kind, study, "--out", work / "scores", *options)
    page = checked(work / "scores")
    assert NAME in page.text and any(NAME in figure for figure in page.figures)

    (work / "car.yaml").write_text(f"{kind}_model: model")
    run("analyze", study.with_name(log), "--config", work / "car.yaml", "--out", work / "out")
    assert NAME in checked(work / "out").text


def test_the_names_of_pictures(work):
    (work / "stills").mkdir()
    cv2.imwrite(str(work / "stills" / f"{FILE}.png"), shade(90))
    (work / "stills" / f"{FILE}.jpg").write_text("no picture")
    assert NAME in run("analyze", work / "stills", "--as", "eye", "--out", work / FILE)
    assert NAME in checked(work / FILE).text


def test_the_recordings_and_drivers_of_a_batch(work):
    pytest.importorskip("distributed", reason="needs the batch extra")
    write_zone_log(work / f"{FILE}.csv", [("front", 2)])
    (work / f"..{FILE}.txt").write_text(f"t,zone\n0,{NAME}\n")
    recordings = [
        {"inputs": f"{FILE}.csv", "driver": UP},
        {"inputs": f"..{FILE}.txt", "driver": NAME},
    ]
    (work / "study.yaml").write_text(json.dumps({"recordings": recordings}))
    assert NAME in run("batch", work / "study.yaml", "--out", work / "out", "--workers", 1)
    assert UP in checked(work / "out", "fleet.html").text


def test_the_name_of_a_table_to_mine(work):
    write_rows(work / f"{FILE}.csv", "t,offset_m,width_m,touching", [(0, "", "", "")])
    assert NAME in run("mine", work / f"{FILE}.csv", "--out", work / "out" / f"{FILE}.csv")
