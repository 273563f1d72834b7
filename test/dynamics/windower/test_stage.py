import tracemalloc
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from gaze_dynamics.core.records import GazeZone, Zone
from gaze_dynamics.core.records.dynamics import TIME_CONSTANTS
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.windower.stage import Windower, WindowerParameters
from support.scanpaths import scanpath, window

FRONT, LEFT, LAP, UNKNOWN = Zone.FRONT, Zone.LEFT, Zone.LAP, Zone.UNKNOWN
EPOCH = 1_700_000_000 * SECOND
ZONES = st.sampled_from([FRONT, LEFT, LAP, UNKNOWN])
RATES = st.sampled_from([2, 10, 25, 50])


def runs(shortest):
    pairs = st.lists(st.tuples(ZONES, st.integers(shortest, 14)), min_size=8, max_size=25)
    return pairs.map(lambda drawn: [zone for zone, count in drawn for _ in range(count)])


def every_window(zones, rate, n, w):
    """Each full window of n samples: where it starts, its samples, and our descriptors of it."""
    samples = scanpath(*((zone, 1 / rate) for zone in zones), rate=rate, start=EPOCH)
    dynamics, _ = window(samples, window_s=n / rate, majority_s=w / rate, rate_hz=1000)
    assert [d.stamp for d in dynamics] == [sample.stamp for sample in samples]
    return [(i, zones[i : i + n], dynamics[i + n - 1]) for i in range(len(zones) - n + 1)]


def algorithm_1(g, w):
    """The paper's listing. Returns the index of each sample that it counts."""
    last, counted = g[0], []
    for i in range(w, len(g)):
        if g[i] != last and sum(g[i] == earlier for earlier in g[i - w : i]) > w / 2:
            counted.append(i)
            last = g[i]
    return counted


def run_start(g, i):
    while i and g[i - 1] == g[i]:
        i -= 1
    return i


def spans(glances):
    return [(g.zone, round(g.stamp / SECOND - g.duration, 3), g.stamp / SECOND) for g in glances]


@given(runs(1), RATES, st.integers(5, 40))
def test_accumulation_is_the_share_of_samples(zones, rate, n):
    for _, g, ours in every_window(zones, rate, n, 3):
        assert ours.accumulation == approx([g.count(zone) / n for zone in Zone], abs=1e-6)
        assert ours.coverage == 1


@given(runs(1), RATES, st.integers(10, 40), st.integers(1, 7))
def test_frequency_and_duration_are_algorithm_1_run_on_each_window(zones, rate, n, w):
    zones = [FRONT] * n + zones
    compared = 0
    for _, g, ours in every_window(zones, rate, n, w):
        if len(set(g[: w + 1])) > 1:  # the listing trusts its first sample; see the next test
            continue
        counted = algorithm_1(g, w)
        counts = [sum(g[i] == zone for i in counted) for zone in Zone]
        assert ours.frequency == approx(np.array(counts) / (n / rate))
        edges = [0, *(run_start(g, i) for i in counted), n]
        longest = [
            max([b - a for a, b in pairwise(edges) if g[a] == zone], default=0) for zone in Zone
        ]
        assert ours.duration == approx(np.array(longest) / rate)
        compared += 1
    assert compared


@given(runs(1), RATES, st.integers(10, 40), st.integers(1, 7))
def test_any_window_holds_the_glances_that_algorithm_1_finds_in_the_stream(zones, rate, n, w):
    zones = [FRONT] * n + zones
    for first, _, ours in every_window(zones, rate, n, w):
        seen = zones[: first + n]
        edges = [0, *(run_start(seen, i) for i in algorithm_1(seen, w)), len(seen)]
        counts, longest = np.zeros(len(Zone)), np.zeros(len(Zone))
        for a, b in pairwise(edges):
            counts[seen[a]] += a > first
            longest[seen[a]] = max(longest[seen[a]], b - max(a, first))
        assert ours.frequency == approx(counts / (n / rate))
        assert ours.duration == approx(longest / rate)


@given(runs(3), RATES, st.integers(10, 40))
def test_clean_zones_follow_the_noise_free_formulas(zones, rate, n):
    for _, g, ours in every_window(zones, rate, n, 3):
        if len(set(g[-3:])) > 1:  # the newest glance is not confirmed yet
            continue
        entries = [sum(b == zone != a for a, b in pairwise(g)) for zone in Zone]
        lengths = [(zone, len(list(run))) for zone, run in groupby(g)]
        longest = [max([k for z, k in lengths if z == zone], default=0) for zone in Zone]
        assert ours.frequency == approx(np.array(entries) / (n / rate))
        assert ours.duration == approx(np.array(longest) / rate)


@given(st.lists(st.tuples(ZONES, st.integers(1, 250)), min_size=2), st.integers(100, 3000))
def test_uneven_samples_are_weighted_by_time(steps, window_ms):
    steps = [(steps[0][0], steps[1][1]), *steps[1:]]  # the first is as long as the second
    by_millisecond, samples = [], []
    for zone, milliseconds in steps:
        by_millisecond += [zone] * milliseconds
        samples.append(GazeZone(stamp=len(by_millisecond) * 10**6, zone=zone))
    for ours in window(samples, window_s=window_ms / 1000, rate_hz=1000)[0]:
        held = by_millisecond[: ours.stamp // 10**6][-window_ms:]
        assert ours.accumulation == approx([held.count(z) / len(held) for z in Zone], abs=1e-6)
        assert ours.coverage == approx(len(held) / window_ms)


@given(st.lists(st.tuples(ZONES, st.integers(-2 * SECOND, 4 * SECOND) | st.integers(0, 10**8))))
def test_any_stamps_give_possible_values(steps):
    stamps = np.cumsum([step for _, step in steps]).tolist()
    samples = [GazeZone(stamp=t, zone=zone) for t, (zone, _) in zip(stamps, steps, strict=True)]
    dynamics, glances = window(samples)
    assert all(glance.duration > 0 for glance in glances)
    for d in dynamics:
        assert 0 < d.coverage <= 1 and d.accumulation.min() >= 0
        assert d.accumulation.sum() == approx(1) and d.recent.sum(axis=1) == approx(1)
        assert 0 <= d.duration.min() <= d.duration.max() <= 5.001


@pytest.mark.parametrize("rate", [2, 5, 10, 30, 60])
def test_glances_keep_their_times_at_any_rate(rate):
    dynamics, glances = window(scanpath((FRONT, 6), (LEFT, 1), (FRONT, 3), rate=rate))
    assert [glance.zone for glance in glances] == [FRONT, LEFT, FRONT]
    assert [glance.stamp / SECOND for glance in glances] == approx([6, 7, 10])
    assert [glance.duration for glance in glances] == approx([6, 1, 3])
    assert dynamics[-1].accumulation[[FRONT, LEFT]] == approx([0.8, 0.2])
    step = SECOND // min(rate, 10)
    assert [d.stamp for d in dynamics] == list(range(0, 10 * SECOND, step))


def test_flicker_is_no_glance_even_as_the_window_opens_on_it():
    dynamics, glances = window(scanpath(*[(FRONT, 0.9), (LEFT, 1 / 30)] * 20), rate_hz=1000)
    assert [glance.zone for glance in glances] == [FRONT]
    assert not any(d.frequency.any() or d.duration[LEFT] for d in dynamics)
    assert dynamics[-1].accumulation[LEFT] > 0


@pytest.mark.parametrize(("rate", "gap"), [(50, 0.4), (50, 3), (10, 1), (2, 2)])
def test_a_gap_is_unknown(rate, gap):
    dynamics, glances = window(scanpath((FRONT, 6), (None, gap), (FRONT, 1), rate=rate))
    assert spans(glances) == [(FRONT, 0, 6), (UNKNOWN, 6, 6 + gap), (FRONT, 6 + gap, 7 + gap)]
    assert dynamics[-1].accumulation[UNKNOWN] == approx(gap / 5)


def test_nothing_survives_a_gap_longer_than_the_window():
    dynamics, _ = window(scanpath((FRONT, 6), (None, 3600), (LEFT, 0.1), rate=10))
    assert dynamics[-1].accumulation[[UNKNOWN, FRONT, LEFT]] == approx([0.98, 0, 0.02])
    assert dynamics[-1].since_seen[FRONT] == approx(3600.1)


def test_a_dropped_frame_is_no_gap():
    dynamics, glances = window(scanpath(*[(FRONT, 0.3), (None, 1 / 30)] * 20))
    assert len(glances) == 1 and dynamics[-1].accumulation[FRONT] == 1


def test_a_stream_that_slows_down_is_trusted_again():
    slow = scanpath((FRONT, 10), rate=2, start=5 * SECOND)
    assert window(scanpath((FRONT, 5)) + slow)[0][-1].accumulation[FRONT] == 1


def test_late_and_repeated_stamps_change_nothing():
    samples = scanpath((FRONT, 2), (LEFT, 1), (FRONT, 2))
    slips = [GazeZone(stamp=samples[74].stamp - early, zone=LAP) for early in (0, 40_000_000)]
    dynamics, glances = window(samples[:75] + slips + samples[75:])
    assert spans(glances) == spans(window(samples)[1])
    assert dynamics[-1].accumulation[LAP] == 0


def test_a_jump_back_closes_the_glance_and_forgets():
    first, again = (scanpath((zone, 10), rate=10, start=100 * SECOND) for zone in (LEFT, FRONT))
    dynamics, glances = window(first + again)
    assert spans(glances) == [(LEFT, 100, 110), (FRONT, 100, 110)]
    assert dynamics[100].coverage == approx(0.02)
    assert dynamics[100].accumulation[LEFT] == 0 and np.isnan(dynamics[100].since_seen[LEFT])


def test_histories_decay_from_the_glance():
    last = window(scanpath((FRONT, 6), (LEFT, 1), (FRONT, 2), rate=10))[0][-1]
    constants = np.array(TIME_CONSTANTS)
    assert last.recent[:, LEFT] == approx(np.exp(-2 / constants) - np.exp(-3 / constants))
    assert last.recent[:, UNKNOWN] == approx(np.exp(-9 / constants), abs=1e-6)
    assert last.since_seen[[FRONT, LEFT, LAP]] == approx([0, 2, np.nan], nan_ok=True)


def test_history_is_bounded():
    windower, held = Windower(WindowerParameters()), []
    tracemalloc.start()
    for start in range(0, 600, 60):
        for sample in scanpath(*[(FRONT, 0.5), (LEFT, 0.5)] * 60, rate=10, start=start * SECOND):
            windower.step(sample)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] - held[2] < 20_000
