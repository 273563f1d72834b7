import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import LaneState, Side, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.study import read_study
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.mine import mine
from gaze_dynamics.jobs.studies.labels import labelled
from support.bags import MESSAGES
from support.recordings import read_table, write_bag, write_video
from support.roads import render

STUDY = """
recordings:
  - inputs: road.mp4
    driver: anna
    role: road
    settings: {road_camera: {time_offset_s: 1700000000}}
    annotations: mined/{name}.csv
"""


def test_a_study_is_mined_corrected_and_read_back(tmp_path):
    times = np.arange(110) / 25
    offsets = (np.clip(times - 1, 0, 3) * 1.2 + 1.8) % 3.6 - 1.8
    pictures = [render(offset=y, travelled=25 * t) for t, y in zip(times, offsets, strict=True)]
    write_video(tmp_path / "road.mp4", pictures)
    manifest, table = tmp_path / "study.yaml", tmp_path / "mined/road.csv"
    manifest.write_text(STUDY)
    assert mine(manifest, table.parent) == {table: {"left": 1, "right": 0, "keep": 0, "unsure": 0}}
    (row,) = read_table(table)
    assert (float(row["moment"]) - 1.7e9, row["clock"]) == (pytest.approx(1.7, abs=0.2), "stamps")

    table.write_text(table.read_text().replace("left", "merge"))
    warnings = []
    assert mine(manifest, table.parent, warn=warnings.append) == {} and "kept" in warnings[0]
    with pytest.raises(InputError, match="already exists"):
        mine(tmp_path / "results/road", table)
    ((_, _, (span,)),) = labelled(read_study(manifest), "maneuver")
    assert (span.label, span.moment / 1e9 - 1.7e9) == ("merge", pytest.approx(1.7, abs=0.2))

    mine(tmp_path / "results/road/lanes.csv", table, overwrite=True)
    assert read_table(table) == [row]


def test_events_outside_the_cabins_time_are_left_out(tmp_path):
    lanes = (LaneState(stamp=n * SECOND // 5, offset=0, touching=Side.NEITHER) for n in range(201))
    zones = (logged_zone(n * SECOND // 10, Zone.FRONT) for n in range(210, 290))
    records = sorted([*lanes, *zones], key=lambda record: record.stamp)[1:]
    messages = [(f"/{type(r).__name__}", r.stamp / SECOND, MESSAGES.message(r)) for r in records]
    analyze(write_bag(tmp_path / "bag", messages), tmp_path / "out")
    mine(tmp_path / "out", table := tmp_path / "table.csv", warn=(warnings := []).append)
    assert [row["start"] for row in read_table(table)] == ["-0.800", "4.200"]
    assert "outside the cabin's input: 5" in warnings[0]


def test_the_real_clip_is_lane_keeping(shared_data, tmp_path):
    (counts,) = mine(shared_data / "road/solidWhiteRight.mp4", tmp_path / "table.csv").values()
    assert counts == {"left": 0, "right": 0, "keep": 1, "unsure": 0}


def test_results_without_a_road_camera_are_refused(tmp_path):
    (tmp_path / "summary.json").write_text("{}")
    with pytest.raises(InputError, match="without a road camera"):
        mine(tmp_path, tmp_path / "table.csv")
