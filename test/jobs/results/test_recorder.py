"""The live recorder, on synthetic records."""

import json
import os
import resource
import shutil
import signal
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import DriverState, Face, Frame, TakeoverResponse, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.features import read_features
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.results.starts import new_start, starts_in
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.jobs.load import load
from gaze_dynamics.jobs.results import recorder
from gaze_dynamics.jobs.results.clips import cutter, sink
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE, TAKEOVER_RESPONSE
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import image_topic
from gaze_dynamics.report.warnings import Warnings

IMAGES = image_topic(Config(), "cabin")
NOISE = np.random.default_rng(0).integers(0, 255, (10, 48, 64, 3), np.uint8)


def opened(folder, budget_mb=0, earlier=tuple, alarm=pytest.fail, **options):
    config = Config(clips={"budget_mb": budget_mb, "before_s": 0.4, "after_s": 0.4})
    return recorder.Recorder(folder, config, Warnings(), alarm, **options).opened(earlier)


@pytest.fixture(autouse=True)
def room_for_every_frame(monkeypatch):
    monkeypatch.setattr(sink, "WAITING_FRAMES", 100)


def alert(record, t, pictures=NOISE, reason="microsleep"):
    """Ten frames, with an alert of level 2 at the fifth, which is at `t`."""
    for n, pixels in enumerate(pictures, -4):
        stamp = t * SECOND + n * SECOND // 10
        record(IMAGES, Frame(stamp=stamp, pixels=pixels))
        record(DRIVER_STATE, DriverState(stamp=stamp, alert=2 * (n == 0), reasons=(reason,)))


def clips_in(folder):
    return sorted(file.name for file in folder.glob("**/alert_*"))


def wait(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def files_limited_to(size):
    """The system then refuses a write as it does on a full disk."""
    usual, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        signal.signal(signal.SIGXFSZ, handler)


def test_the_last_records_reach_the_disk_though_nothing_follows_them(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "SYNC_S", 0.02)
    synced, fsync = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: (fsync(file), synced.append(os.fstat(file))))

    def is_synced(file):
        status = file.stat()
        return (status.st_ino, status.st_size) in [(each.st_ino, each.st_size) for each in synced]

    with opened(tmp_path / "out") as record:
        for t in (1, 2):
            record(DRIVER_FACE, Face(stamp=t * SECOND))
            record(TAKEOVER_RESPONSE, TakeoverResponse(stamp=t * SECOND, ended=True, elapsed=t))
        rounds = len(synced)
        wait(lambda: len(synced) > rounds + 12)
        wait(lambda: all(map(is_synced, (tmp_path / "out").glob("[!.]*"))))
        left = shutil.copytree(tmp_path / "out", tmp_path / "after_a_power_cut")
    assert list(load(left).takeovers.takeover_s) == [1, 2] and not load(left).summary["complete"]
    assert len(list(read_features(left))) == 2
    with BagReader(left / "results.mcap", lambda _: None) as bag:
        assert len(list(bag.messages(["/driver/takeover_response"]))) == 2


def test_a_full_disk_is_reported_at_once_and_raises_only_at_the_end(tmp_path):
    alarms = []
    with (
        pytest.raises(InputError, match="cannot write results"),
        opened(tmp_path, alarm=alarms.append) as record,
    ):
        with files_limited_to(20_000):
            for n in range(3000):
                record(GAZE_ZONE, logged_zone(n * SECOND // 10, Zone.FRONT))
        alarms.append("went on")
    assert "recording has stopped" in alarms[0] and alarms[-1] == "went on"
    assert len(load(tmp_path).zones) > 100 and not load(tmp_path).summary["complete"]


def test_a_record_that_cannot_be_stored_costs_only_itself(tmp_path):
    with opened(tmp_path) as record:
        record(TAKEOVER_RESPONSE, TakeoverResponse(stamp=1, ended=True, condition=None))
        record(TAKEOVER_RESPONSE, TakeoverResponse(stamp=2, ended=True))
    results = load(tmp_path)
    assert len(results.takeovers) == 1 and "could not be recorded" in results.summary["warnings"][0]


def test_no_picture_is_written_unless_asked_for(tmp_path):
    with opened(tmp_path) as record:
        alert(record, 10)
    assert not clips_in(tmp_path) and "clips" not in load(tmp_path).summary


def test_a_clip_survives_a_change_of_size_and_is_listed_and_replaced_as_a_result(tmp_path):
    wide, tall = np.full((720, 1280, 3), 200, np.uint8), np.full((301, 101), 200, np.uint8)
    with opened(tmp_path, 1) as record:
        alert(record, 10, [wide] * 6 + [tall] * 4)
        alert(record, 10)
        alert(record, 20, reason="../up")
    first, again, odd = load(tmp_path).summary["clips"]
    assert first == {
        "file": "alert_10.0s_level2_microsleep_cabin.mp4",
        "camera": "cabin",
        "t": 10,
        "level": 2,
        "reason": "microsleep",
        "start": 9.6,
        "end": 10.5,
    }
    assert clips_in(tmp_path) == [first["file"], again["file"], odd["file"]]
    with VideoReader(tmp_path / first["file"]) as video:
        frames = [frame.pixels for frame in video]
    assert len(frames) == 10 and frames[0].shape == (360, 640, 3) and frames[0].min() > 190
    assert frames[-1][:, 300:340].min() > 190 and frames[-1][:, :200].max() < 10
    with opened(tmp_path, overwrite=True):
        assert not clips_in(tmp_path)


def test_the_oldest_clips_of_all_starts_make_room_and_no_other_file_does(tmp_path):
    def start(budget_mb, *times):
        before, folder = starts_in(tmp_path), new_start(tmp_path)
        with opened(folder, budget_mb, lambda: before) as record:
            for t in times:
                alert(record, t)
        return folder

    first = start(1, 90)
    (size,) = (file.stat().st_size for file in first.glob("*.mp4"))
    theirs = first / "alert_of_mine.mp4"
    theirs.write_bytes(bytes(10 * size))
    second = start(2.5 * size / 1e6, 20)
    assert len(clips_in(tmp_path)) == 3
    third = start(2.5 * size / 1e6, 30, 40, 50)
    assert clips_in(first) == [theirs.name] and not clips_in(second)
    summary = json.loads((third / "summary.json").read_text())
    assert [clip["t"] for clip in summary["clips"]] == [40, 50]
    assert [name for name in summary["files"] if ".mp4" in name] == clips_in(third)

    too_small = start(0.5 * size / 1e6, 60)
    assert not clips_in(too_small) and len(clips_in(third)) == 2
    assert "exceed clips.budget_mb" in load(too_small).summary["warnings"][0]


def test_a_stalled_encoder_costs_frames_and_never_holds_up_the_caller(tmp_path, monkeypatch):
    monkeypatch.setattr(sink, "WAITING_FRAMES", 2)
    go, add_frame = threading.Event(), cutter.ClipCutter.add_frame
    monkeypatch.setattr(cutter.ClipCutter, "add_frame", lambda *a: go.wait(60) and add_frame(*a))
    with opened(tmp_path, 1) as record:
        alert(record, 10)
        go.set()
    summary = load(tmp_path).summary
    assert summary["clips"][0]["end"] < 10 and "lack some frames" in summary["warnings"][0]
