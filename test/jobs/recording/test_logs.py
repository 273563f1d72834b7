from itertools import product
from pathlib import Path

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.recording import logs
from gaze_dynamics.jobs.recording.logs import check_row_times
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.pipeline.config import Config
from support.bags import can_settings
from support.can import write_car
from support.recordings import read_table, write_zone_log

DBC = """\
VERSION ""
BU_: ECU
BO_ 100 MOTION: 1 ECU
 SG_ SPEED : 0|8@1+ (1,0) [0|255] "m/s" ECU
"""

DRIVE = [("front", 6), ("left", 0.7), ("front", 9), ("center_stack", 5)] * 3
LONG_LOOKS = [*DRIVE, ("front", 5), ("lap", 50), ("front", 5)]
IN_SECONDS = {
    "a drive": LONG_LOOKS,
    "only front": [("front", 30)],
    "a moment": [("front", 0.3)],
    "one quick look": [("front", 0.4), ("left", 0.2), ("front", 0.4)],
    "cut looks": [("lap", 0.1), ("front", 1), ("lap", 0.1)],
    "blinks": [("front", 1), ("speedometer", 0.02), ("eyes_closed", 0.1)] * 5,
    "jitter at an edge": [("front", 3), *[("speedometer", 0.1), ("front", 0.1)] * 20],
}


@pytest.fixture
def drive(tmp_path):
    """Analyzes ten seconds on the road and five in the lap, beside a CAN log of one speed."""
    zones = "".join(f"{n / 30},{'front' if n < 300 else 'lap'}\n" for n in range(450))
    (tmp_path / "zones.csv").write_text(f"t,zone\n{zones}")
    (tmp_path / "car.dbc").write_text(DBC)
    (tmp_path / "car.yaml").write_text("speed: {signals: [MOTION.SPEED], unit: m/s, timeout_s: 1}")

    def drive(speed, start=0, **settings):
        frames = (f"({start + n / 50:.6f}) can0 064#{speed:02X}\n" for n in range(750))
        (tmp_path / "can.log").write_text("".join(frames))
        return analyze(
            [tmp_path / "zones.csv", tmp_path / "can.log"],
            tmp_path / "out",
            config=Config(**settings),
            vehicle=tmp_path / "car.yaml",
            dbc=tmp_path / "car.dbc",
        )

    return drive


def test_a_look_at_the_lap_alerts_in_a_moving_car(drive, tmp_path):
    (alert,) = drive(speed=25)["alerts"]
    states = read_table(tmp_path / "out" / "state.csv")
    assert 11 < alert["start"] <= 13.2
    assert [row["readiness"] for row in states if 9 < float(row["t"]) < 9.95][-1] == "ready"
    assert (states[-1]["attention"], states[-1]["readiness"]) == ("distracted", "not_ready")
    assert read_table(tmp_path / "out" / "vehicle.csv")[-1]["speed_mps"] == "25"
    assert alert["reasons"][0] in (tmp_path / "out" / "report.html").read_text()


def test_it_does_not_in_a_standing_one(drive):
    assert drive(speed=0)["alerts"] == []


def test_a_can_log_on_another_clock_is_refused_until_it_has_an_offset(drive):
    with pytest.raises(InputError, match=r"can\.log starts at 5000.*time_offset_s"):
        drive(speed=0, start=5000)
    can = {"dbc": "replaced", "vehicle": "replaced", "time_offset_s": -5000}
    assert drive(speed=0, start=5000, can=can)["alerts"] == []


def test_a_can_log_without_its_definitions_says_what_it_needs(tmp_path):
    (tmp_path / "can.log").write_text("(1.000000) can0 064#00\n")
    with pytest.raises(InputError, match="needs --vehicle and --dbc"):
        analyze(tmp_path / "can.log", tmp_path / "out")


@pytest.mark.parametrize("rate", [1, 2, 3])
def test_a_slow_zone_log_still_alerts(tmp_path, rate):
    zones = (f"{n / rate},{'front' if n < 10 * rate else 'lap'}\n" for n in range(15 * rate))
    (tmp_path / "zones.csv").write_text("t,zone\n" + "".join(zones))
    (alert,) = analyze(tmp_path / "zones.csv", tmp_path / "out")["alerts"]
    assert alert["start"] == pytest.approx(13, abs=1 / rate)


def test_the_can_log_still_serves_after_the_zones_step_back(drive, tmp_path):
    times = [*range(150), *range(90, 450)]
    zones = "".join(f"{n / 30},{'front' if n < 300 else 'lap'}\n" for n in times)
    (tmp_path / "zones.csv").write_text(f"t,zone\n{zones}")
    assert drive(speed=0)["alerts"] == []


def test_time_after_the_zones_end_is_in_the_tables_and_in_no_share(drive, tmp_path):
    zones = "".join(f"{n / 30},front\n" for n in range(150))
    (tmp_path / "zones.csv").write_text(f"t,zone\n{zones}")
    summary, alone = drive(speed=25), analyze(tmp_path / "zones.csv", tmp_path / "alone")
    assert summary["state_shares"]["readiness"]["ready"] == pytest.approx(3 / 5, abs=0.03)
    assert summary["zone_shares"] == alone["zone_shares"]
    assert summary["glances"]["duration_s"] == pytest.approx(5, abs=0.1)
    assert float(read_table(tmp_path / "out" / "state.csv")[-1]["t"]) > 14


def test_a_moving_car_raises_no_alert_for_the_time_around_the_zones(tmp_path):
    zones = write_zone_log(tmp_path / "zones.csv", [("front", 5), ("unknown", 1)], start=20)
    dbc, vehicle = write_car(tmp_path)
    frames = (f"({n / 5:.6f}) can0 100#01102700\n" for n in range(225))
    (can := tmp_path / "can.log").write_text("".join(frames))
    summary = analyze([zones, can], tmp_path / "out", vehicle=vehicle, dbc=dbc)
    alone = analyze(zones, tmp_path / "alone")
    assert read_table(tmp_path / "out" / "state.csv")[-1]["alert"] == "2"
    assert summary["alerts"] == [] and summary["state_shares"]["alert"]["none"] == 1
    assert "driver_unseen" not in (tmp_path / "out" / "report.html").read_text()
    assert summary["zone_shares"] == alone["zone_shares"] and summary["clock"] == alone["clock"]
    assert any("39 s lie before or after" in warning for warning in summary["warnings"])


def test_an_alert_from_before_the_first_frame_is_not_the_videos(face_clip, tmp_path):
    dbc, vehicle = write_car(tmp_path)
    frames = (f"({n / 5:.6f}) can0 100#01102700\n" for n in range(200))
    (can := tmp_path / "can.log").write_text("".join(frames))
    config = Config(can={"dbc": dbc, "vehicle": str(vehicle), "time_offset_s": -20})
    summary = analyze([face_clip, can], tmp_path / "out", config=config)
    assert summary["alerts"] == [] and summary["duration_s"] < 5


def test_stored_zones_count_their_holes_but_not_their_padding(tmp_path):
    fed = [20 <= n / 10 < 24 or 26 <= n / 10 < 30 for n in range(900)]
    rows = (f"{n / 10},{'front,observed' if f else 'unknown,no_input'}" for n, f in enumerate(fed))
    (tmp_path / "zones.csv").write_text("t,zone,reason\n" + "\n".join(rows))
    from_table = analyze(tmp_path / "zones.csv", tmp_path / "a")
    for summary in (from_table, analyze(tmp_path / "a" / "results.mcap", tmp_path / "b")):
        assert summary["zone_shares"]["front"] == pytest.approx(0.8, abs=0.01)
        assert summary["glances"]["duration_s"] == pytest.approx(10, abs=0.3)
        assert summary["alerts"] == []


@pytest.mark.parametrize(("rate", "unit_s"), [(30, 60), *product([1, 10, 30], [3600, 86400])])
def test_a_zone_log_in_a_longer_unit_is_refused(tmp_path, rate, unit_s):
    rows = (f"{n / rate / unit_s},{'lap' if n // rate % 30 > 24 else 'front'}" for n in range(999))
    (tmp_path / "zones.csv").write_text("t,zone\n" + "\n".join(rows))
    with pytest.raises(InputError, match="as if t were in minutes"):
        analyze(tmp_path / "zones.csv", tmp_path / "out")


def test_a_row_for_each_glance_is_refused(tmp_path):
    (tmp_path / "z.csv").write_text("t,zone\n0,front\n1,left\n2,front\n3,lap\n13,front\n19,lap")
    with pytest.raises(InputError, match="a row for each sample"):
        analyze(tmp_path / "z.csv", tmp_path / "out")


@pytest.mark.parametrize("start", [0, 1_700_000_000])
def test_an_asc_log_keeps_its_date_where_the_others_have_one(tmp_path, start):
    (tmp_path / "can.asc").write_text(
        "date Tue Nov 14 10:13:20.000 pm 2023\nbase hex  timestamps absolute\n"
        "internal events logged\n0.1 1 100 Rx d 1 00\n0.9 1 100 Rx d 1 00\n"
    )
    zones = write_zone_log(tmp_path / "zones.csv", [("front", 1)], start=start)
    with open_recording([tmp_path / "can.asc", zones], Config(can=can_settings(tmp_path))) as both:
        assert both.starts[both.sources[0]] == start * 10**9 + 10**8


def test_a_zone_log_in_milliseconds_is_refused(tmp_path):
    (tmp_path / "zones.csv").write_text("t,zone\n" + "".join(f"{33 * n},lap\n" for n in range(99)))
    with pytest.raises(InputError, match=r"usually 33 s apart.*t must be in seconds"):
        analyze(tmp_path / "zones.csv", tmp_path / "out")


def test_a_can_log_is_read_only_as_far_as_the_start_of_the_other_inputs(tmp_path, monkeypatch):
    (tmp_path / "can.log").write_text("".join(f"({t}.000000) can0 100#00\n" for t in range(1, 99)))
    read, whole = [], logs.read_can_log
    monkeypatch.setattr(logs, "read_can_log", lambda *a: (read.append(f) or f for f in whole(*a)))
    inputs = tmp_path / "can.log", write_zone_log(tmp_path / "zones.csv", [("front", 1)], start=5)
    with open_recording(inputs, Config(can=can_settings(tmp_path))):
        assert len(read) < 10


def warnings_of(script, rate, unit_s=1):
    zones = [Zone[zone.upper()] for zone, time in script for _ in range(round(time * rate))]
    stamps, warnings = np.rint(np.arange(len(zones)) * 1e9 / rate / unit_s).astype(int), []
    check_row_times(Path("log"), stamps.tolist(), zones, warnings.append)
    return warnings


@pytest.mark.parametrize("rate", [10, 30, 60, 250, 600, 1000])
def test_a_log_in_seconds_is_never_refused(rate):
    warned = {name for name, script in IN_SECONDS.items() if warnings_of(script, rate)}
    assert "a drive" not in warned and (rate > 30 or not warned)
    flicker = [("front", 0.5), ("left", 1 / rate)] * 9
    assert len(warnings_of(flicker, rate)) <= 1


@pytest.mark.parametrize("rate", [20, 25, 30, 60])
def test_a_long_look_does_not_pass_minutes_off_as_seconds(rate):
    with pytest.raises(InputError, match="as if t were in minutes"):
        warnings_of(LONG_LOOKS, rate, 60)


@pytest.mark.parametrize("rate", [1, 2, 10])
@pytest.mark.parametrize(
    "script",
    [
        [("front", 30), ("lap", 20), ("front", 30)],
        [("front", 30), ("lap", 45), ("front", 30)],
        [("front", 40), ("eyes_closed", 8)] * 9,
    ],
)
def test_a_log_that_may_be_in_either_unit_gets_a_warning(rate, script):
    (warning,) = warnings_of(script, rate, 60)
    assert "if t is in minutes" in warning


@pytest.mark.parametrize("rate", [1, 2, 4, 10])
def test_a_slow_log_whose_gaze_never_rests_is_in_minutes(rate):
    with pytest.raises(InputError, match="as if t were in minutes"):
        warnings_of(LONG_LOOKS, rate, 60)
