import numpy as np
import pytest

from gaze_dynamics.core.records import Movement
from gaze_dynamics.jobs.evaluate.events.metrics import detect, labels_of
from support.gaze_signals import ROUND_S, START, block, event_stage, of_kind, tour


@pytest.mark.parametrize("rate", [25, 60])
def test_it_finds_the_saccades_and_the_pursuit(rate):
    times = np.arange(0.003, 4 * ROUND_S, 1 / rate)
    gaze = block(times, tour(times, 0.1))
    events = detect(event_stage(method="mixture"), gaze)
    last_round = [e for e in of_kind(events, Movement.SACCADE) if e.start > START + 12e9]
    large = [e.azimuth_change for e in last_round if abs(e.azimuth_change) > 2]
    assert large == pytest.approx([8, -3, -12, -7], abs=1.5)
    labels = labels_of(events, gaze)
    assert np.mean(labels[(times > 14.4) & (times < 15.3)] == Movement.PURSUIT) > 0.8
    assert np.mean(labels[(times > 13.1) & (times < 13.5)] == Movement.FIXATION) > 0.8


def test_it_adapts_when_the_noise_grows():
    times = np.arange(0, 200, 1 / 30)
    gaze = block(times, np.where(times < 20, tour(times, 0.03), tour(times, 0.1)))
    labels = labels_of(detect(event_stage(method="mixture", mixture_memory_s=10), gaze), gaze)
    steady = (times > 160) & (times % ROUND_S < 0.45)
    assert np.mean(labels[steady] == Movement.SACCADE) < 0.05
