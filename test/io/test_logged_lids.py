import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.tables.zone_log import read_zone_log


def zones_of(folder, header, *rows):
    lines = [f"t,zone,{header}", *(f"{t},{row}" for t, row in enumerate(rows))]
    (folder / "log.csv").write_text("\n".join(lines))
    (block,) = read_zone_log(folder / "log.csv")
    return [block.gaze_zone(row) for row in range(len(rows))]


def test_a_closure_starts_under_a_fifth_and_ends_at_two_fifths_or_a_look_away(tmp_path):
    rows = "front,.2", "front,.19", "front,.39", "front,.4", "front,0", "lap,.3", "front,"
    zones = zones_of(tmp_path, "eye_opening", *rows)
    assert [zone.zone.label == "eyes_closed" for zone in zones] == [0, 1, 1, 0, 1, 0, 0]
    assert zones[2].eye_opening == 0.39


def test_the_zones_of_a_result_stand(tmp_path):
    rows = "front,.1,eyes,observed", "eyes_closed,.6,eyes,observed"
    zones = zones_of(tmp_path, "eye_opening,basis,reason", *rows)
    assert [zone.zone.label for zone in zones] == ["front", "eyes_closed"]


@pytest.mark.parametrize("opening", ["-1", "85"])
def test_an_opening_in_another_unit_is_refused(tmp_path, opening):
    with pytest.raises(InputError, match=f"line 2: eye_opening is {opening}"):
        zones_of(tmp_path, "eye_opening", f"front,{opening}")
