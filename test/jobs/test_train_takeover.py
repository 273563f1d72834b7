import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models.takeover import load_takeover_model
from gaze_dynamics.jobs.train_takeover import train_takeover
from support.stories import Story


def rows(condition, first_s, count=20):
    return [f"{first_s + index / 10:.1f},{condition}" for index in range(count)]


@pytest.fixture
def train(tmp_path):
    def run(lines, out="model.safetensors", **options):
        table = tmp_path / "takeovers.csv"
        table.write_text("\n".join(["takeover_s,condition", *lines]))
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
        ([*rows("attentive", 1), "25,drowsy"], "`drowsy` has too few"),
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
