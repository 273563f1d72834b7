from math import isnan

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import FrontStatus, GazeBasis, TurnSignal, Zone
from gaze_dynamics.io.zone_log import read_zone_log


def records(folder, text):
    (folder / "log.csv").write_text(text)
    return read_zone_log(folder / "log.csv")


def test_a_logged_zone_is_calibrated_and_keeps_its_nanoseconds(tmp_path):
    (zone,) = records(tmp_path, "t,zone\n1700000000.123456789,Left Shoulder\n")
    assert (zone.stamp, zone.zone) == (1_700_000_000_123_456_789, Zone.LEFT_SHOULDER)
    assert (zone.front, zone.basis) == (FrontStatus.CONFIRMED, GazeBasis.EYES)
    assert zone.probabilities[Zone.LEFT_SHOULDER] == zone.probabilities.sum() == 1


def test_vehicle_columns_come_first_and_empty_cells_are_unknown(tmp_path):
    text = "t,zone,speed_mps,turn_signal\n0,front,12.5,left\n1,,,\n"
    moving, _, silent, unseen = records(tmp_path, text)
    assert (moving.speed, moving.turn_signal) == (12.5, TurnSignal.LEFT)
    assert isnan(silent.speed) and silent.turn_signal is TurnSignal.UNKNOWN
    assert (unseen.zone, unseen.basis) == (Zone.UNKNOWN, GazeBasis.UNKNOWN)


def test_rows_stream_until_an_unrecognised_zone(tmp_path):
    log = records(tmp_path, "t,zone\n0,front\n1,phone\n")
    assert next(log).zone is Zone.FRONT
    with pytest.raises(InputError, match=r"log\.csv: line 3: zone is 'phone'"):
        next(log)


def test_a_header_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match="no rows"):
        next(records(tmp_path, "t,zone\n"))
