import json
import re
from html.parser import HTMLParser
from math import nan

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Face, Maneuver, Zone
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.results.writer import Results
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.stages.maneuver_predictor import MANEUVER
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from support.recordings import read_table

HOSTILE = '=cmd()"><script>alert(1)</script>'


def play(results, zones=(Zone.FRONT,) * 20, labels=("keep", "left", "right"), alarms=()):
    for index, zone in enumerate(zones):
        results(GAZE_ZONE, logged_zone(index * TICK, zone))
        scores = np.full(len(labels), 1 / len(labels) if index else nan, np.float32)
        forecast = Maneuver(stamp=index * TICK, labels=labels, probabilities=scores, fitness=scores)
        forecast.alarm = labels[1] if index in alarms else ""
        results(MANEUVER, forecast)


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def tags_in(page):
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(page)
    return tags


def test_summary_is_strict_json_and_counts_each_alarm_once(tmp_path):
    with Results(tmp_path) as results:
        play(results, [Zone.FRONT] * 15 + [Zone.LEFT] * 6, alarms={3, 4, 5, 9})
    summary = json.loads((tmp_path / "summary.json").read_text(), parse_constant=pytest.fail)
    assert summary == results.summary and summary["complete"]
    assert summary["files"] == names_in(tmp_path)
    assert (summary["zone_shares"]["front"], summary["zone_shares"]["left"]) == (0.75, 0.25)
    assert [(alarm["start"], alarm["end"]) for alarm in summary["alarms"]] == [
        (0.3, 0.5),
        (0.9, 0.9),
    ]


def test_stamps_keep_every_digit_and_missing_values_are_empty(tmp_path):
    with Results(tmp_path) as results:
        for stamp in (1_700_000_000_123_456_789, -SECOND // 2, 0):
            results(face_topic("cabin"), Face(stamp=stamp, camera="cabin"))
    rows = read_table(tmp_path / "faces.csv")
    assert [row["t"] for row in rows] == ["1700000000.123456789", "-0.5", "0.0"]
    assert list(rows[0].values())[1:14] == ["cabin", "", "0", *[""] * 9, "unknown"]


def test_labels_come_from_the_model_and_stay_text(tmp_path):
    with Results(tmp_path, title=HOSTILE) as results:
        play(results, labels=("keep", HOSTILE), alarms={1})
        results.warn(HOSTILE)
        results.marks.append((SECOND, HOSTILE))
    silent, alarmed, *_ = read_table(tmp_path / "maneuvers.csv")
    assert list(silent)[:3] == ["t", "p_keep", f"p_{HOSTILE}"] and silent["p_keep"] == ""
    assert alarmed["alarm"] == f"'{HOSTILE}"
    page = results.report.read_text()
    assert "script" not in tags_in(page) and "&lt;script&gt;" in page


def test_the_report_is_offline_and_shows_a_simulation_as_one(tmp_path):
    with Results(tmp_path, simulated=True) as results:
        play(results, alarms={5})
        results.marks += [(SECOND, "left"), (999 * SECOND, "right")]
    page = results.report.read_text()
    assert all(part in page for part in ("Simulated.", "Scanpath", "forecast", "Share of each"))
    assert page.count('class="mark"') == 2  # one in each chart; the other lies outside the drive
    assert not re.search(r"https?:|src=|href=|url\(|@import", page)


def test_earlier_results_are_replaced_only_when_asked(tmp_path):
    with Results(tmp_path) as results:
        play(results)
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "calibration.yaml").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        Results(tmp_path)
    with Results(tmp_path, overwrite=True) as results:
        results(face_topic("cabin"), Face(stamp=0))
    assert names_in(tmp_path) == sorted(
        ["faces.csv", "report.html", "summary.json", "notes.txt", "calibration.yaml"]
    )


def test_an_interrupted_run_keeps_its_rows_and_says_so(tmp_path):
    with pytest.raises(KeyboardInterrupt), Results(tmp_path) as results:
        play(results)
        assert not json.loads((tmp_path / "summary.json").read_text())["complete"]  # if killed
        raise KeyboardInterrupt
    assert len(read_table(tmp_path / "zones.csv")) == 20
    assert not results.summary["complete"] and "Partial." in results.report.read_text()


def test_a_run_that_fails_before_its_first_row_leaves_nothing(tmp_path):
    with pytest.raises(InputError), Results(tmp_path):
        raise InputError("no camera")
    assert names_in(tmp_path) == []


def test_a_folder_that_cannot_be_made_is_one_error(tmp_path):
    (tmp_path / "file").touch()
    for out in (tmp_path / "file", tmp_path / "file" / "below"):
        with pytest.raises(InputError, match="file"), Results(out):
            pass


def test_the_bag_of_results_gives_the_same_results_again(tmp_path):
    looks = [f"{n / 10},{'lap' if n % 50 > 15 else 'front'},{n // 10},left" for n in range(150)]
    (log := tmp_path / "log.csv").write_text("\n".join(["t,zone,speed_mps,turn_signal", *looks]))
    analyze(log, first := tmp_path / "first")
    analyze(first / "results.mcap", again := tmp_path / "again")
    for table in ("zones", "vehicle", "glances", "maneuvers", "state"):
        assert read_table(again / f"{table}.csv") == read_table(first / f"{table}.csv")
    for path in (first, first / "results.mcap"):
        with pytest.raises(InputError, match=r"bag's own folder|an input would be replaced"):
            analyze(path, first, overwrite=True)
