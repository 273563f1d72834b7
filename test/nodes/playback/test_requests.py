"""Takeover requests when a recording is played through the nodes."""

from concurrent.futures import ThreadPoolExecutor
from math import inf
from threading import Event

from gaze_dynamics import msg
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.nodes.playback.player import Player
from gaze_dynamics.nodes.run.command import run
from support.recordings import read_table
from support.takeovers import assert_as_scripted, write_takeover_log


def test_a_scripted_takeover_is_the_same_live_and_offline(ros, tmp_path):
    log = write_takeover_log(tmp_path / "log.csv")
    analyze(log, tmp_path / "offline")
    expected = read_table(tmp_path / "offline" / "takeovers.csv")
    assert_as_scripted(expected)
    ros.node.create_publisher(msg.TakeoverRequest, "planner/takeover_request", 1)
    for given, out in (log, "log"), (tmp_path / "log" / "results.mcap", "bag"):
        run(given, record=tmp_path / out, speed=inf, namespace=ros.namespace)
        assert read_table(tmp_path / out / "takeovers.csv") == expected


def test_a_planner_makes_the_requests_that_a_recording_lacks(ros, tmp_path, monkeypatch):
    log = write_takeover_log(tmp_path / "log.csv", columns=1)
    planner = ros.node.create_publisher(msg.TakeoverRequest, "planner/takeover_request", 1)
    request, done = msg.TakeoverRequest(active=True, time_budget=60.0), Event()

    play = Player.play

    def play_once_discovered(*arguments):
        """The log plays in a fraction of a second, which can be less than DDS needs to connect."""
        ros.wait(planner.get_subscription_count)
        return play(*arguments)

    monkeypatch.setattr(Player, "play", play_once_discovered)

    def ask():
        while not done.wait(0.02):
            planner.publish(request)

    with ThreadPoolExecutor(1) as thread:
        thread.submit(ask)
        try:
            run(log, record=tmp_path / "out", speed=inf, namespace=ros.namespace)
        finally:
            done.set()
    (takeover,) = read_table(tmp_path / "out" / "takeovers.csv")
    assert takeover["time_budget_s"] == "60"
    analyze(tmp_path / "out" / "results.mcap", tmp_path / "again")
    (again,) = read_table(tmp_path / "again" / "takeovers.csv")
    assert again["time_budget_s"] == "60"
