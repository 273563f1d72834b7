import numpy as np

from benchmarks.scorers.zones import DMD_ZONES, HELD_OUT_PEOPLE, read_dmd, zone_recalls
from gaze_dynamics.pipeline.config import Config


def test_seven_zones_without_training(shared_data):
    recalls = zone_recalls(read_dmd(shared_data / "dmd_zones", HELD_OUT_PEOPLE), Config())
    assert set(recalls) == set(DMD_ZONES)
    assert np.mean(list(recalls.values())) >= 0.75
