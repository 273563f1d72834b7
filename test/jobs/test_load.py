import pytest

import gaze_dynamics as gd


@pytest.fixture
def results(tmp_path):
    zones = ["front"] * 50 + ["lap"] * 40
    rows = (f"{index / 10},{zone}" for index, zone in enumerate(zones))
    (tmp_path / "log.csv").write_text("\n".join(["t,zone", *rows]))
    gd.analyze(tmp_path / "log.csv", tmp_path / "out", config={"drive_side": "right"})
    return gd.load(tmp_path / "out")


def test_each_table_is_a_data_frame_with_text_as_text(results):
    assert results.glances.zone.tolist() == ["front", "lap"]
    assert results.state[results.state.readiness == "ready"].reasons.eq("").all()
    assert results.state.reasons.str.contains("long_distraction").iloc[-1]
    assert results.zones.azimuth_deg.isna().all()
    assert (results.summary["drive_side"], results.state.alert.max()) == ("right", 1)


def test_a_table_that_was_not_written_has_its_columns_and_no_rows(results):
    assert results.lanes.empty and "offset_m" in results.lanes.columns
    assert "lanes" in dir(results) and "lanes" not in repr(results)


def test_what_is_missing_is_named(results, tmp_path):
    with pytest.raises(AttributeError, match=r"no table 'zone' among .*zones"):
        _ = results.zone
    with pytest.raises(gd.InputError, match=r"has no summary\.json"):
        gd.load(tmp_path)
    (results.folder / "tasks.csv").unlink()
    with pytest.raises(gd.InputError, match=r"tasks\.csv: cannot be read"):
        _ = results.tasks
