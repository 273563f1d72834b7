from math import isnan

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import FrontStatus, GazeBasis, TurnSignal, Zone, ZoneReason
from gaze_dynamics.io.tables.zone_log import logged_zone, read_zone_log


def rows_of(folder, text):
    (folder / "log.csv").write_text(text)
    (rows,) = read_zone_log(folder / "log.csv")
    return rows


def test_a_stamp_keeps_its_nanoseconds(tmp_path):
    rows = rows_of(tmp_path, "t,zone\n1700000000.123456789,Left Shoulder\n")
    assert rows == ([1_700_000_000_123_456_789], [Zone.LEFT_SHOULDER], *[[]] * 8)


def test_a_logged_zone_is_calibrated_and_certain():
    zone, unseen = logged_zone(1, Zone.LAP), logged_zone(2, Zone.UNKNOWN)
    assert (zone.front, zone.basis) == (FrontStatus.CONFIRMED, GazeBasis.EYES)
    assert zone.probabilities[Zone.LAP] == zone.probabilities.sum() == 1
    assert unseen.basis is GazeBasis.UNKNOWN


def test_empty_cells_are_unknown(tmp_path):
    rows = rows_of(tmp_path, "t,zone,speed_mps,turn_signal\n0,front,12.5,left\n1,,,\n")
    moving, silent = rows.vehicle_state(0), rows.vehicle_state(1)
    assert (moving.speed, moving.turn_signal) == (12.5, TurnSignal.LEFT)
    assert isnan(silent.speed) and silent.turn_signal is TurnSignal.UNKNOWN
    assert rows.zones == [Zone.FRONT, Zone.UNKNOWN]


def test_an_unrecognised_zone_names_its_line(tmp_path):
    with pytest.raises(InputError, match=r"log\.csv: line 3: zone is 'phone'"):
        rows_of(tmp_path, "t,zone\n0,front\n1,phone\n")


def test_a_header_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match="no rows"):
        rows_of(tmp_path, "t,zone\n")


def test_trust_is_read_from_the_columns_of_zones_csv(tmp_path):
    text = "t,zone,basis,reason,front\n0,lap,head,eyes_lowered,provisional\n1,front,,overtaking,\n"
    stated, silent = map(rows_of(tmp_path, text).gaze_zone, (0, 1))
    assert (stated.basis, stated.reason) == (GazeBasis.HEAD, ZoneReason.EYES_LOWERED)
    assert (stated.front, stated.calibration_progress) == (FrontStatus.PROVISIONAL, 0)
    assert (silent.basis, silent.reason) == (GazeBasis.EYES, ZoneReason.OBSERVED)
    assert silent.front is FrontStatus.CONFIRMED


def test_a_misspelt_basis_is_not_taken_for_the_eyes(tmp_path):
    with pytest.raises(InputError, match="line 2: basis is 'haed'"):
        rows_of(tmp_path, "t,zone,basis\n0,front,haed\n")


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


@pytest.mark.parametrize(
    ("yes", "no"),
    [("1", "0"), ("TRUE", "False"), ("1.0", "0.0"), ('"1,0"', '"0,00"'), ("yes", "No")],
)
def test_the_usual_spellings_of_the_controls_read_alike(tmp_path, yes, no):
    header = "t,zone,Control Mode,hands_on,brake,belt,takeover_request,time_budget_s"
    cells = f"0,front,Manual,{f'{yes},' * 4}8", f"1,front,AUTO,{f'{no},' * 4}", "2,front,,,,,,"
    rows = rows_of(tmp_path, "\n".join([header, *cells]))
    states = [rows.vehicle_state(row) for row in range(3)]
    assert [(s.control_mode.label, s.grip.label, str(s.brake), s.belt.label) for s in states] == [
        ("manual", "hands_on", "1.0", "fastened"),
        ("automated", "hands_off", "0.0", "open"),
        ("unknown", "unknown", "nan", "unknown"),
    ]
    assert str(rows.requests) == "[(True, 8.0), (False, nan), (False, nan)]"


@pytest.mark.parametrize(
    "cells", ["hands_on,2", "control_mode,1", "accelerator,35", "belt,maybe", "takeover_request,.5"]
)
def test_a_control_that_could_mean_several_things_is_refused(tmp_path, cells):
    column, cell = cells.split(",")
    with pytest.raises(InputError, match=f"line 3: {column} is '?{cell}"):
        rows_of(tmp_path, f"t,zone,{column}\n0,front,\n1,front,{cell}\n2,front,{cell}\n")
