import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import read_settings
from gaze_dynamics.io.vehicle.vehicle_file import Dbc, VehicleFile, load_can_decoder
from support.can import DBC, VEHICLE, write_car


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("MOTION.SPEED", "MOTION.SPEEED", r"speed: .*car\.dbc has no signal MOTION\.SPEEED; did"),
        ("MOTION.SPEED", "SPEED", r"did you mean MOTION\.SPEED\?"),
        ("{LAMPS.LEFT: 1}", "{BLINKER.ON: 1}", r"turn_signal: .*has no signal BLINKER\.ON"),
        ("Driving", "flying", "no value named 'flying' .*off, ready, driving"),
        ("limit", "limt", r"speed\.limt: unknown key"),
        ("km/h", "deg", r"speed\.unit: "),
        ("  timeout_s: 12", "", r"turn_signal\.timeout_s: missing"),
        ("{LAMPS.LEFT: 1}", "{}", r"turn_signal\.left: "),
        (VEHICLE, "control_mode: {timeout_s: 1}", "control_mode: needs one of manual, automated"),
        (VEHICLE, "", "needs speed"),
        (VEHICLE, "brake: {pressed: {SEAT.BRAKE: 1}, timeout_s: 1}", r"brake\.released: missing"),
        (VEHICLE, "brake: {signals: SEAT.GAS, unit: bar, timeout_s: 1}", r"brake\.unit: .*percent"),
    ],
)
def test_a_fault_is_named_at_start_up(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=rf"car\.yaml: .*{cause}"):
        load_can_decoder(*write_car(tmp_path, vehicle=VEHICLE.replace(old, new)))


def test_an_optional_block_gives_way_to_a_dbc_without_its_signals(tmp_path):
    grip = "grip: {hands_on: {RIM.TOUCH: 1}, optional: true, timeout_s: 1}"
    assert "grip" not in load_can_decoder(*write_car(tmp_path, vehicle=VEHICLE + grip)).rules


def test_an_unknown_vehicle_is_told_the_shipped_ones(tmp_path):
    with pytest.raises(InputError, match=r"rav5: no such file.*rav4"):
        load_can_decoder(write_car(tmp_path)[0], "rav5")


def test_the_shipped_vehicle_is_checked_against_the_users_dbc(tmp_path):
    with pytest.raises(InputError, match=r"rav4\.yaml: speed: .*no signal WHEEL_SPEEDS\."):
        load_can_decoder(write_car(tmp_path)[0], "RAV4")


def test_the_rav4_waits_out_its_slow_turn_signal():
    rav4 = read_settings(VehicleFile, shipped("config/vehicles/rav4.yaml"))
    assert rav4.turn_signal.timeout_s > 10.1 and rav4.speed.timeout_s < 1


def test_an_overlap_matters_only_between_signals_that_are_read(tmp_path):
    dbc = Dbc(write_car(tmp_path)[0])
    (lamps,) = dbc.messages({"LAMPS.LEFT", "LAMPS.BEAM"})
    assert lamps.decode(bytes([0b1100001])) == {"LEFT": 1, "BEAM": 3}
    with pytest.raises(InputError, match=r"car\.dbc: .*overlapping in message LAMPS"):
        dbc.messages({"LAMPS.FOG", "LAMPS.BEAM"})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_dbc_saved_on_windows_loads(tmp_path, encoding):
    path = tmp_path / "car.txt"
    path.write_text(DBC.replace('"deg"', '"°"'), encoding=encoding, newline="\r\n")
    assert Dbc(path).signal("STEERING.FINE").scale == 0.1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DBC.replace('"Driving" ;', '"Driving"'), "line 41, column 1; does line 40 lack"),
        (DBC.replace("8|16@", "8,16@"), r"syntax error at line 7, column \d+$"),
        ("\0\1\2", "line 1"),
    ],
)
def test_a_syntax_error_is_one_line_with_its_place(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"^\S*car\.dbc: not a valid DBC file: .*{cause}"):
        Dbc(write_car(tmp_path, dbc=text)[0])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.dbc: No such file"):
        Dbc(tmp_path / "gone.dbc")


def test_the_published_toyota_dbc_lacks_a_semicolon(shared_data):
    with pytest.raises(InputError, match=r"line 570.*line 569"):
        Dbc(shared_data / "can" / "toyota_new_mc_pt_generated.dbc")
