import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models.file import read_model
from gaze_dynamics.io.models.takeover import load_takeover_model
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.train_takeover import train_takeover
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.takeover import takeover_times
from support.stories import Story
from support.takeovers import write_takeover_log


def rows(condition, first_s, count=20):
    return [f"{first_s + index / 10:.1f},{condition}" for index in range(count)]


@pytest.fixture
def train(tmp_path):
    def run(lines, out="model.safetensors", more="", **options):
        table = tmp_path / "takeovers.csv"
        table.write_text("\n".join([f"takeover_s,condition{more}", *lines]))
        return train_takeover(table, tmp_path / out, **options)

    return run


def test_the_monitor_uses_the_fit_where_there_is_one(train, tmp_path):
    result = train(rows("Attentive", 1) + rows("distracted", 3) + rows("drowsy", 5, count=3))
    assert [row["source"] for row in result.values()] == ["fit", "fit", "literature", "literature"]
    story = Story(model=load_takeover_model(tmp_path / "model.safetensors"))
    attentive = story.readiness
    assert (attentive.takeover_time, attentive.time_source.label) == (pytest.approx(1.95), "fit")
    assert 2.9 <= attentive.takeover_time_p95 < 4
    busy = story.look("lap", 4).readiness
    assert (busy.takeover_time, busy.takeover_time_p95) == (pytest.approx(3.95), 10)
    drowsy = story.look("eyes_closed", 1.3).readiness
    assert (drowsy.takeover_time_p95, drowsy.time_source.label) == (15, "literature")


def test_no_condition_is_quicker_than_attentive(train):
    result = train(rows("attentive", 20))
    assert result["drowsy"]["p95_s"] == result["attentive"]["p95_s"] > 21


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "needs 10 takeovers; found 0"),
        (rows("attentive", 1, 9), "needs 10 takeovers; found 9"),
        ([",attentive"], "line 2: takeover_s is missing"),
        (["2400,attentive"], "line 2: takeover_s is 2400"),
        (["-1,attentive"], "line 2: takeover_s is -1"),
        (["2,cheerful"], "line 2: condition is 'cheerful'"),
        (rows("unknown", 1), "found 0; left out 20 where the driver's condition was unknown"),
    ],
)
def test_a_table_that_supports_no_bound_is_refused(train, tmp_path, lines, cause):
    with pytest.raises(InputError, match=cause):
        train(lines)
    assert not (tmp_path / "model.safetensors").exists()


def test_nothing_is_overwritten_unasked(train):
    train(rows("attentive", 1))
    with pytest.raises(InputError, match="already exists"):
        train(rows("attentive", 2))
    with pytest.raises(InputError, match="that is the table"):
        train(rows("attentive", 2), out="takeovers.csv", overwrite=True)
    assert train(rows("attentive", 2), overwrite=True)["attentive"]["mean_s"] == 2.95


def test_a_slow_takeover_raises_a_bound_that_it_is_too_lonely_to_fit(train):
    drowsy = train([*rows("attentive", 1), "25,drowsy"])["drowsy"]
    assert (drowsy["p95_s"], drowsy["source"]) == (25, "fit") and "slower" in drowsy["rests_on"]


def test_urgent_takeovers_are_described_but_lower_no_bound_of_any_settings(train, tmp_path):
    warnings = []
    result = train(rows("attentive,3", 1), more=",time_budget_s", warn=warnings.append)
    attentive, path = result["attentive"], tmp_path / "model.safetensors"
    (urgent,) = attentive["by_budget"]
    assert (attentive["p95_s"], urgent["time_budget"]) == (10, "3 s") and urgent["p95_s"] < 4
    assert "budgets of 10 s or more" in warnings[0]
    assert read_model(path, "takeover", 2).card["figures"] == result
    cautious = StateParameters(attentive_bound_s=20)
    assert takeover_times(cautious, load_takeover_model(path)) == takeover_times(cautious, None)


def test_the_tables_of_several_drives_are_read_as_they_are(tmp_path):
    analyze(write_takeover_log(tmp_path / "log.csv"), tmp_path / "monday")
    monday, tuesday = tmp_path / "monday" / "takeovers.csv", tmp_path / "tuesday.csv"
    lines = [f"{n},attentive,0,,,{3 + n / 20},1,30" for n in range(40)]
    lines += ["50,unknown,,,,2,1,30", "60,attentive,0,,0,0,1,30"]
    tuesday.write_text("\n".join([monday.read_text().split()[0], *lines]))
    warnings = []
    result = train_takeover([monday, tuesday, tuesday], tmp_path / "out", warn=warnings.append)
    assert [row["takeovers"] for row in result.values()] == [41, 1, 0, 0]
    assert result["attentive"]["rests_on"] == "40 takeovers with the time budget: 30 s"
    assert 4.9 < result["attentive"]["p95_s"] < 5.5
    assert [warning[:16] for warning in warnings[:2]] == ["left out 1 where"] * 2
