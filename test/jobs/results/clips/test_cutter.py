"""Synthetic pictures and states, at 10 Hz."""

import numpy as np
import pytest

from gaze_dynamics.core.records import DriverState, Frame
from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.jobs.results.clips import cutter
from gaze_dynamics.pipeline.clips import ClipSettings

NOISE = np.random.default_rng(0).integers(0, 255, (24, 32), np.uint8)


class Cabin:
    def __init__(self):
        self.clips = []
        self.cutter = cutter.ClipCutter(ClipSettings(), self.clips.append)
        self.t = 100.0

    def play(self, duration_s, alert=0, cameras=("a",)):
        """With an `alert` of None, no states come."""
        for _ in range(round(duration_s * 10)):
            stamp = nanoseconds(self.t)
            for camera in cameras:
                self.cutter.add_frame(camera, Frame(stamp=stamp, pixels=NOISE))
            if alert is not None:
                self.cutter.add_state(DriverState(stamp=stamp, alert=alert, reasons=(f"r{alert}",)))
            self.t = round(self.t + 0.1, 1)
        return self

    def spans(self, camera="a"):
        reels = (clip.reels[camera].pictures for clip in self.clips if camera in clip.reels)
        return [(seconds(reel[0].stamp), seconds(reel[-1].stamp)) for reel in reels]

    def names(self):
        return [(seconds(clip.stamp), clip.level, clip.reason) for clip in self.clips]


def test_a_clip_has_the_seconds_around_an_alert_from_each_camera_and_its_highest_level():
    cabin = Cabin()
    for duration_s, alert in ((20, 0), (1, 1), (1, 2), (1, 1), (20, 0)):
        cabin.play(duration_s, alert, "ab")
    assert cabin.names() == [(120, 2, "r2")]
    assert cabin.spans("a") == cabin.spans("b") == [(110, 128)]


def test_alerts_close_together_share_a_clip():
    cabin = Cabin().play(20).play(1, 1).play(2).play(1, 1).play(20)
    assert cabin.spans() == [(110, 129)]


def test_a_long_alert_is_cut_short_and_gets_another_clip_when_it_rises():
    cabin = Cabin().play(20).play(100, 1).play(2, 3).play(20)
    assert cabin.names() == [(120, 1, "r1"), (220, 3, "r3")]
    assert cabin.spans() == [(110, 150), (210, 227)]


def test_an_alert_at_the_very_end_of_a_clip_still_gets_its_seconds_after():
    cabin = Cabin().play(20).play(28, 1).play(1, 2).play(20)
    assert cabin.spans() == [(110, 148), (138, 154)]


def test_the_last_seconds_of_a_dead_camera_are_kept_once():
    cabin = Cabin().play(20, 0, "ab").play(30).play(1, 1).play(30).play(1, 1).play(10)
    assert len(cabin.spans("a")) == 2 and cabin.spans("b") == [(109.9, 119.9)]


@pytest.mark.parametrize("jump_s", [-90, 1e6])
def test_a_jump_in_time_neither_ends_a_clip_nor_keeps_it_open(jump_s):
    cabin = Cabin().play(20).play(1, 1)
    cabin.t += jump_s
    (clip,) = cabin.play(1, 1).play(10).clips
    assert len(clip.reels["a"].pictures) == pytest.approx(170, abs=2)


def test_a_clip_ends_when_the_states_stop():
    ((start, end),) = Cabin().play(20).play(1, 2).play(100, None).spans()
    assert end - start < 42


def test_memory_is_bounded_however_large_the_pictures(monkeypatch):
    monkeypatch.setattr(cutter, "RING_BYTES", 10_000)
    monkeypatch.setattr(cutter, "CLIP_BYTES", 30_000)
    (clip,) = Cabin().play(20).play(20, 1).clips
    reel = clip.reels["a"]
    assert reel.bytes - len(reel.pictures[-1].jpeg) <= 30_000
    assert 0 < sum(len(p.jpeg) for p in reel.pictures if p.stamp <= clip.stamp) <= 10_000


def test_a_fast_camera_is_thinned():
    cabin = Cabin()
    for n in range(120):
        cabin.cutter.add_frame("a", Frame(stamp=100 * SECOND + n * SECOND // 120, pixels=NOISE))
    (clip,) = cabin.play(1, 1, ()).play(6, 0, ()).clips
    assert 30 <= len(clip.reels["a"].pictures) <= 40
