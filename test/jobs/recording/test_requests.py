"""Takeover requests, commands and the driver's controls, from zone logs and bags."""

import pytest

import gaze_dynamics as gd
from gaze_dynamics.core.records import Action, Command, GazeZone, TakeoverRequest, Zone
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.io.tables.reader import BLOCK_ROWS
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.pipeline.config import Config
from support.bags import MESSAGES, SPEED_ID, can_settings, speed_bytes
from support.recordings import read_table, write_bag
from support.takeovers import assert_as_scripted, write_takeover_log

ACKNOWLEDGE = Action.ACKNOWLEDGE


def takeovers(out, *inputs, **options):
    gd.analyze(inputs, out, **options)
    return read_table(out / "takeovers.csv")


def bag_of(path, records):
    """`records` are pairs of an arrival in seconds and a record."""
    messages = [(f"/{type(r).__name__}", t, MESSAGES.message(r)) for t, r in records]
    return write_bag(path, sorted(messages, key=lambda message: message[1]))


def request(t, active, budget=0.0):
    return TakeoverRequest(stamp=nanoseconds(t), active=active, time_budget=budget)


def played(*inputs):
    with open_recording(inputs, Config()) as recording:
        return [record for _, record in recording]


def test_a_scripted_takeover_gives_every_time_and_gives_it_again_from_its_bag(tmp_path):
    start = 1_700_000_000
    rows = takeovers(tmp_path / "a", write_takeover_log(tmp_path / "log.csv", start))
    assert_as_scripted(rows, start)
    assert takeovers(tmp_path / "b", tmp_path / "a" / "results.mcap") == rows
    loaded = gd.load(tmp_path / "b").takeovers
    assert (loaded.completed.tolist(), loaded.condition[0]) == ([1, 0], "distracted")


def test_a_log_makes_its_requests_beside_a_can_log(tmp_path):
    frames = (f"({n / 5:.6f}) can0 {SPEED_ID:03X}#{speed_bytes(25).hex()}\n" for n in range(130))
    (tmp_path / "can.log").write_text("".join(frames))
    inputs = write_takeover_log(tmp_path / "log.csv"), tmp_path / "can.log"
    first, _ = takeovers(tmp_path / "out", *inputs, **can_settings(tmp_path))
    assert (first["t"], first["first_mirror_glance_s"], first["completed"]) == ("9.0", "2.1", "0")
    (warning,) = gd.load(tmp_path / "out").summary["warnings"]
    assert "another input gives vehicle/state" in warning


def test_a_bag_makes_unstamped_requests_beside_a_log(tmp_path):
    told = {9: request(0, True, 12), 13.6: request(0, False)}
    told |= {22: request(0, True), 24.5: request(0, False)}
    log = write_takeover_log(tmp_path / "log.csv", columns=3)
    assert_as_scripted(takeovers(tmp_path / "out", log, bag_of(tmp_path / "bag", told.items())))


@pytest.mark.parametrize("stamped", [True, False])
def test_what_a_bag_was_told_keeps_its_place_on_another_clock_and_in_a_loop(tmp_path, stamped):
    zones = [
        (500 + n / 10, logged_zone(nanoseconds(70 + n % 40 / 10), Zone.FRONT)) for n in range(80)
    ]
    told = [(501.25, request(71.25 * stamped, True)), (506.55, request(72.55 * stamped, False))]
    told += [(506.75, Command(stamp=nanoseconds(72.75 * stamped), action=ACKNOWLEDGE))] * 2
    records = played(bag_of(tmp_path / "bag", zones + told))
    found = [(n, seconds(r.stamp)) for n, r in enumerate(records) if type(r) is not GazeZone]
    assert found == [(13, 71.25), (67, 72.55), (70, 72.75), (71, 72.75)]
    assert records[70].action is ACKNOWLEDGE


def test_a_logged_torque_gives_the_grip(tmp_path):
    rows = (f"{n / 10},front,{1.5 * (n >= 50)}\n" for n in range(60))
    (tmp_path / "log.csv").write_text("t,zone,steering_torque_nm\n" + "".join(rows))
    grips = [state.grip.label for state in played(tmp_path / "log.csv")[::2]]
    assert grips[20::19] == ["unknown", "hands_off", "hands_on"]


def test_hand_and_posture_are_read_back_unless_the_column_has_words_of_its_own(tmp_path):
    rows = "".join(f"{n / 50},front,at_head,leaning\n" for n in range(BLOCK_ROWS))
    (tmp_path / "log.csv").write_text(f"t,zone,hand,posture\n{rows}82,front,,reclined\n")
    first, *_, last = played(tmp_path / "log.csv")
    assert (first.hand.label, first.posture.label, last.hand.label) == (
        "at_head",
        "unknown",
        "unknown",
    )
