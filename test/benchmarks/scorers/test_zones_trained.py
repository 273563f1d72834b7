import numpy as np

from benchmarks.scorers.zones import DMD_ZONES, read_dmd
from benchmarks.scorers.zones_trained import calibrate_across_days, one_person_out, recalls_of


def test_three_people_each_left_out(shared_data):
    people = {person: read_dmd(shared_data / "dmd_zones", {person})[:1] for person in (7, 9, 13)}
    for confusion in one_person_out(people):
        recalls = recalls_of(confusion)
        assert set(recalls) == set(DMD_ZONES)
        assert np.mean(list(recalls.values())) >= 0.7


def test_a_real_driver_is_calibrated_on_one_day_and_read_on_another(shared_data):
    result = calibrate_across_days({13: read_dmd(shared_data / "dmd_zones", {13})})
    assert (result.made, result.refusals) == (2, [])
    assert np.mean(list(recalls_of(result.calibrated).values())) >= 0.65
