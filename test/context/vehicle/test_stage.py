"""Drives in a made-up car, and one real minute of a RAV4."""

from itertools import groupby
from math import isnan, radians

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gaze_dynamics.context.vehicle.parameters import VehicleParameters
from gaze_dynamics.context.vehicle.stage import VehicleStage
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import ControlMode, TurnSignal, VehicleReport
from gaze_dynamics.core.stamps import SECOND, TICK, nanoseconds
from gaze_dynamics.io.vehicle.can_log import read_can_log
from gaze_dynamics.io.vehicle.vehicle_file import load_can_decoder
from support.can import (
    CONTROLS,
    DBC,
    VEHICLE,
    frame,
    lamps,
    seat,
    speed,
    steering,
    wheel,
    write_car,
)


@pytest.fixture
def car(tmp_path):
    def build(vehicle=VEHICLE, **parameters):
        decoder = load_can_decoder(*write_car(tmp_path, vehicle=vehicle))
        return VehicleStage(VehicleParameters(**parameters), decoder)

    return build


def run(stage, *records):
    return [state for record in records for state in stage.step(record)]


def report(t, signal, value):
    return VehicleReport(stamp=nanoseconds(t), signal=signal, value=value)


def test_numbers_are_summed_scaled_and_given_at_their_frames_stamps(car):
    first, second = run(car(), speed(1, 72), steering(1.01, 30, 5))
    assert (first.stamp, first.speed) == (SECOND, approx(20)) and isnan(first.steering_wheel_angle)
    assert (second.stamp, second.speed) == (nanoseconds(1.01), approx(20))
    assert second.steering_wheel_angle == approx(radians(-28.5))


def test_frames_without_news_give_nothing(car):
    stage = car()
    run(stage, lamps(1))
    other_page, radio, stranger = frame(1, 256, 2, 0, 0, 0), frame(1, 768, 0), frame(1, 5, 0)
    assert run(stage, other_page, radio, stranger, lamps(1.01)) == []
    assert stage.status()["bad_frames"] == 0


def test_short_frames_and_unknown_multiplexer_values_are_skipped_and_counted(car):
    stage = car()
    states = run(stage, speed(1, 36), frame(1.1, 256, 9, 0, 0, 0), frame(1.2, 256, 1, 0))
    assert [state.speed for state in states + run(stage, speed(1.3, 72))] == approx([10, 20])
    assert stage.status() == {
        "unknown_signals": "steering_wheel_angle, turn_signal, control_mode",
        "bad_frames": 2,
    }
    skipped, missing = stage.problems()
    assert "skipped 2 " in skipped and "STEERING.COARSE" in missing and "SPEED" not in missing


def test_speed_is_negative_while_the_gear_is_known_to_be_reverse(car):
    stage = car(VEHICLE + "reverse: {when: {LAMPS.FOG: 1}, timeout_s: 0.25}")
    frames = lamps(1), speed(1, 9), frame(1.1, 512, 16), speed(1.2, 9), speed(1.3, 0), speed(1.4, 9)
    assert [state.speed for state in run(stage, *frames)[1:]] == approx([2.5, -2.5, 0, 2.5])
    assert "reverse" not in stage.status()["unknown_signals"]


def test_a_frame_that_fails_its_checksum_is_skipped_and_counted(tmp_path):
    summed = ' 2 CAR\n SG_ CHECKSUM : 8|8@1+ (1,0) [0|255] "" CAR'
    dbc = DBC.replace("LAMPS: 1 CAR", f"LAMPS:{summed}")
    decoder = load_can_decoder(*write_car(tmp_path, dbc, VEHICLE + "checksum: toyota"))
    stage = VehicleStage(VehicleParameters(), decoder)
    last = run(stage, frame(1, 512, 1, 5), frame(1.1, 512, 2, 5), speed(1.2, 36))[-1]
    assert (last.turn_signal, last.speed) == (TurnSignal.LEFT, approx(10))
    assert "skipped 1 " in stage.problems()[0]


def test_a_fault_code_is_no_speed(car):
    assert isnan(run(car(), speed(1, 50), speed(1.01, 655.35))[-1].speed)


def test_a_choice_is_unknown_unless_exactly_one_case_holds(car):
    states = run(car(), lamps(1), lamps(2, left=True), lamps(3, True, True), lamps(4, right=True))
    assert [state.turn_signal.label for state in states] == ["off", "left", "unknown", "right"]


def test_manual_takes_every_one_of_its_signals_fresh(car):
    stage = car()

    def mode_after(*frames):
        return run(stage, *frames, speed(frames[-1].stamp / SECOND, 50))[-1].control_mode

    assert mode_after(frame(1, 513, 1)) == ControlMode.UNKNOWN
    assert mode_after(frame(1, 514, 0)) == ControlMode.MANUAL
    assert mode_after(frame(3.1, 513, 0)) == ControlMode.UNKNOWN
    assert mode_after(frame(3.2, 514, 1)) == ControlMode.UNKNOWN
    assert mode_after(frame(3.3, 513, 2)) == ControlMode.AUTOMATED


@pytest.mark.parametrize(("alive", "ends"), [(True, [2, 3, 13]), (False, [1.5] * 3)])
def test_a_signal_lasts_for_its_own_timeout_only_while_the_bus_lives(car, alive, ends):
    stage, states = car(), []
    run(stage, speed(1, 50), steering(1, 0), lamps(1, True), frame(1, 513, 0), frame(1, 514, 0))
    for now in range(SECOND + TICK, 15 * SECOND, TICK):
        states += stage.step(speed(now / SECOND, 50)) if alive else stage.tick(now)
    assert len(states) == 139

    def last(known):
        return max(state.stamp for state in states if known(state)) / SECOND

    assert last(lambda state: not isnan(state.speed)) == (14.9 if alive else 1.5)
    assert last(lambda state: not isnan(state.steering_wheel_angle)) == ends[0]
    assert last(lambda state: state.control_mode) == ends[1]
    assert last(lambda state: state.turn_signal) == ends[2]


def test_a_bus_that_comes_back_brings_no_old_turn_signal(car):
    assert not run(car(), speed(1, 50), lamps(1, True), speed(3, 50))[-1].turn_signal


def test_a_slow_signal_that_is_alone_on_the_bus_keeps_its_timeout(car):
    run(stage := car(), lamps(1, True))
    assert stage.tick(12 * SECOND)[0].turn_signal == TurnSignal.LEFT


def test_a_bus_that_never_speaks_reads_as_unknown(car):
    (state,) = car().tick(SECOND)
    assert isnan(state.speed) and not state.turn_signal and not state.control_mode


def test_late_frames_count_but_do_not_undo_newer_ones(car):
    last = run(car(), speed(5, 72), steering(4.9, 2), speed(4.9, 36), lamps(4.8, True))[-1]
    assert (last.stamp, last.turn_signal) == (5 * SECOND, TurnSignal.LEFT)
    assert (last.speed, last.steering_wheel_angle) == approx((20, 0))


def test_a_jump_back_forgets_everything(car):
    last = run(car(), lamps(60, left=True), speed(55, 36))[-1]
    assert (last.stamp, last.turn_signal) == (55 * SECOND, TurnSignal.UNKNOWN)


def test_a_rate_limit_never_delays_a_turn_signal(car):
    stage = car(max_rate_hz=25)
    assert len(run(stage, *(speed(k / 100, 50) for k in range(98)))) == 25
    assert run(stage, lamps(0.971, left=True))[0].turn_signal == TurnSignal.LEFT


def test_an_identifier_on_two_buses_needs_the_bus_named(car):
    frames = speed(1, 99, bus="can1"), speed(1, 36, bus="can0"), speed(2, 72)
    with pytest.raises(InputError, match=r"car\.yaml: .*MOTION .* can1 and can0.*`bus: "):
        run(car(), *frames)
    assert [state.speed for state in run(car(VEHICLE + "bus: can0"), *frames)] == approx([10, 20])


def test_pedals_and_belt_are_given_at_once_and_go_stale(car):
    stage = car(VEHICLE + CONTROLS, max_rate_hz=10)
    frames = seat(1, -2), seat(1.01, 40), seat(1.02, brake=True), seat(1.03, 200, buckled=False)
    states = run(stage, *frames)
    assert [(str(s.accelerator), s.brake, s.belt.label) for s in states] == [
        ("0.0", 0, "fastened"),
        ("0.4", 0, "fastened"),
        ("0.0", 1, "fastened"),
        ("nan", 0, "open"),
    ]
    states = run(stage, *(speed(t / 10, 50) for t in range(11, 32)))
    assert isnan(states[6].brake) and states[6].belt and not states[-1].belt


def test_the_grip_follows_the_torque_while_that_is_fresh(car):
    stage = car(VEHICLE + CONTROLS)
    states = run(stage, *(wheel(t / 50, 0 if t < 200 else -1.5) for t in range(250)))
    changes = [(state.stamp / SECOND, state.grip.label) for state in states]
    assert changes == [(0, "unknown"), (3, "hands_off"), (approx(4.1, abs=0.03), "hands_on")]
    assert states[-1].steering_torque == approx(-1.5)
    later = run(stage, *(speed(t / 10, 50) for t in range(50, 57)))
    assert later[0].grip.label == "hands_on"
    assert not later[-1].grip and isnan(later[-1].steering_torque)


def test_a_touch_sensor_is_believed_over_the_torque(car):
    grip = "grip: {hands_off: {WHEEL.TOUCH: 0}, hands_on: {WHEEL.TOUCH: [1, 2]}, timeout_s: 1}"
    frames = wheel(1, 3), wheel(1.4, 3), wheel(1.5, 0, 2), wheel(1.6, 3, 3)
    states = run(car(CONTROLS + grip), *frames)
    assert [state.grip.label for state in states] == ["hands_off", "hands_on", "unknown"]


def test_autoware_reports_fill_the_state_and_go_stale():
    stage = VehicleStage(VehicleParameters(steering_ratio=16))
    reports = {"speed": -1.5, "tyre_angle": 0.1, "turn_signal": 2, "control_mode": 1}
    last = run(stage, *(report(1, *item) for item in reports.items()))[-1]
    assert (last.speed, last.steering_wheel_angle) == approx((-1.5, 1.6))
    assert (last.turn_signal, last.control_mode) == (TurnSignal.LEFT, ControlMode.MANUAL)
    (later,) = stage.tick(2 * SECOND)
    assert isnan(later.speed) and later.control_mode == ControlMode.MANUAL
    assert isnan(run(stage, report(2, "speed", float("inf")))[-1].speed)
    assert stage.tick(4 * SECOND)[0].control_mode == ControlMode.UNKNOWN


def test_autoware_fills_only_what_the_vehicle_file_leaves_out(car):
    stage = car("speed: {signals: MOTION.SPEED, unit: km/h, timeout_s: 1}")
    last = run(stage, speed(1, 36), report(1, "speed", 3), report(1, "control_mode", 2))[-1]
    assert (last.speed, last.control_mode) == (approx(10), ControlMode.AUTOMATED)


@pytest.fixture(scope="module")
def decoder(tmp_path_factory):
    return load_can_decoder(*write_car(tmp_path_factory.mktemp("car")))


_EVENT = st.tuples(
    st.floats(-0.4, 0.7), st.sampled_from([None, 256, 512, 513, 514]), st.binary(max_size=13)
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(_EVENT, max_size=40))
def test_whatever_comes_a_known_speed_is_fresh_and_stamps_never_fall(decoder, events):
    stage, now, heard, stamps = VehicleStage(VehicleParameters(), decoder), 0.0, -9.0, []
    for step, identifier, data in events:
        t, now = now + step, max(now, now + step)
        if identifier == 256:
            heard = max(heard, t)
        states = (
            stage.step(frame(t, identifier, *data)) if identifier else stage.tick(nanoseconds(t))
        )
        stamps += [state.stamp for state in states]
        assert all(isnan(s.speed) or s.stamp / SECOND - heard < 0.501 for s in states)
    assert stamps == sorted(stamps)


@pytest.mark.parametrize("log", ["rav4_powertrain.log", "rav4_both_buses.log.gz"])
def test_the_rav4_matches_its_references(shared_data, log):
    folder = shared_data / "can"
    decoder = load_can_decoder(folder / "toyota_new_mc_pt_fixed.dbc", "rav4")
    stage = VehicleStage(VehicleParameters(), decoder)
    states = run(stage, *read_can_log(folder / log, pytest.fail))
    times = np.array([state.stamp for state in states]) / SECOND
    decoded = {
        "speed": np.array([state.speed for state in states]),
        "steering_angle": np.degrees([state.steering_wheel_angle for state in states]),
    }
    for name, values in decoded.items():
        t, reference = np.loadtxt(folder / f"reference_{name}.csv", delimiter=",", skiprows=1).T
        # The log and the references each round their stamps to a microsecond.
        rows = times.searchsorted(t + 1.5e-6) - 1
        assert np.abs(times[rows] - t).max() < 1.5e-6
        assert np.abs(values[rows] - reference).max() < 0.001
    signals = [state.turn_signal for state in states]
    assert set(signals[signals.index(TurnSignal.OFF) :]) == {TurnSignal.OFF}
    assert (states[10].control_mode.label, states[-1].control_mode.label) == ("manual", "automated")
    assert stage.problems() == []
    # The driver steers and presses the pedal until cruise control takes over, 9 s in.
    grips = [grip.label for grip, _ in groupby(state.grip for state in states) if grip]
    assert grips[-2:] == ["hands_on", "hands_off"] and grips.count("hands_on") == 1
    begun, engaging, engaged = times.searchsorted(times[0] + np.array([0.1, 8, 16]))
    assert all(0.1 < state.accelerator < 0.4 for state in states[begun:engaging])
    idle = {(s.accelerator, s.brake, s.grip.label, s.belt.label) for s in states[engaged:]}
    assert idle == {(0, 0, "hands_off", "fastened")}


def test_the_rav4_in_reverse(shared_data):
    decoder = load_can_decoder(shared_data / "can/toyota_new_mc_pt_fixed.dbc", "rav4")
    gear, wheels = frame(1, 956, 0, 16, *bytes(6)), frame(1.1, 170, *[0x1D, 0xF3] * 4)
    assert run(VehicleStage(VehicleParameters(), decoder), gear, wheels)[-1].speed == approx(-2.5)
