from math import nan, radians

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN

from gaze_dynamics.core.records import GazeUnit
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.eyes.task.control_glances import (
    OUTWARD,
    RETURN,
    dbscan,
    find_control_glances,
    way_to_road,
)
from gaze_dynamics.eyes.task.parameters import TaskParameters
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.rig import load_zone_map
from gaze_dynamics.zones.layout import CabinLayout, ZoneMap
from support.films import WAY, film, looks

DEFAULTS = TaskParameters()


def find(events, way=WAY):
    return find_control_glances(events, way, DEFAULTS)


@pytest.mark.parametrize(
    "signal",
    [{}, {"unit": GazeUnit.UNKNOWN, "scale": 900}, {"unit": GazeUnit.UNKNOWN, "scale": 1e-3}],
)
def test_looks_at_the_road_are_found_in_any_unit(signal):
    found = find(film(8, **signal))
    assert [seconds(end - start) for start, end in found.glances] == pytest.approx([0.8] * 8)
    assert (found.saccades[found.clusters == OUTWARD] > 0).all()
    assert (found.saccades[found.clusters == RETURN] < 0).all()


@pytest.mark.parametrize(
    "events",
    [
        pytest.param(film(2), id="too few"),
        pytest.param(film(way=(radians(45), radians(-5))), id="mirror checks"),
        pytest.param(film(way=(-WAY[0], WAY[1])), id="the other drive side"),
        pytest.param(film(way=(-WAY[0], -WAY[1])), id="from the road to the display"),
        pytest.param(film(on_road_s=5), id="no soon return"),
        pytest.param(film(fixations=1, on_road_s=1.9), id="mostly on the road"),
        pytest.param(film(way=(WAY[0] / 5, WAY[1] / 5)), id="within the display"),
        pytest.param(looks([(0.3, (nan, nan))] * 20), id="no amplitudes"),
        pytest.param(looks([(0.3, (0, 0))] * 20, unit=GazeUnit.UNKNOWN), id="no movement"),
        pytest.param([], id="no events"),
    ],
)
def test_other_patterns_are_no_control_glances(events):
    found = find(events)
    assert not found.glances
    assert not found.clusters.any()


def test_the_way_to_the_road_follows_the_cabin():
    assert way_to_road(load_zone_map(Config()), DEFAULTS) == pytest.approx(WAY)
    mirrored = way_to_road(load_zone_map(Config(drive_side="right")), DEFAULTS)
    assert mirrored == pytest.approx((-WAY[0], WAY[1]))
    bare = CabinLayout(zones={"front": {"azimuth_deg": [-9, 9], "elevation_deg": [-9, 9]}})
    assert way_to_road(ZoneMap(bare, "left"), DEFAULTS) is None
    assert not find(film(), None).glances


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 2**16), st.integers(1, 60), st.integers(2, 6))
def test_dbscan_agrees_with_scikit_learn(seed, count, least):
    points = np.random.default_rng(seed).uniform(0, 1, (count, 2))
    ours = dbscan(points, 0.15, least)
    theirs = DBSCAN(eps=0.15, min_samples=least).fit_predict(points)
    assert ((ours < 0) == (theirs < 0)).all()
    assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()
