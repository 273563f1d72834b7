import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks.datasets.sleep_loss import ReactionTest, read_sleep_loss
from benchmarks.scorers.drowsiness import fit_level, held_out_fits, peak_counts, score_states
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.state.parameters import StateParameters


def write_tests(folder):
    """Synthetic: two people blink every 2 s, quickly when rested and for 0.7 s after."""
    labels, reactions, gaps = ["test_id,subject,test,lapses"], ["test_id,t,reaction_s"], {}
    for subject in (1, 2):
        for test, lapses, frames in ((1, 0, 4), (3, 20, 21)):
            name = f"{subject}-{test}"
            labels.append(f"{name},{subject},{test},{lapses}")
            reactions += [f"{name},5,0.25", f"{name},9,1.0"]
            gaps[name] = np.tile([[0.0, 0.0]] * frames + [[8.0, 10.0]] * (60 - frames), (10, 1))
    (folder / "labels.csv").write_text("\n".join(labels))
    (folder / "reactions.csv").write_text("\n".join(reactions))
    np.savez(folder / "eyelids.npz", **gaps)


def test_a_fit_parts_the_rested_from_the_impaired_of_another_person(tmp_path):
    write_tests(tmp_path)
    tests = read_sleep_loss(tmp_path)
    assert (tests[0].openings.max(), tests[0].reactions_s) == (1, {0: approx(0.4)})
    peaks = peak_counts(tests)
    assert peaks["count"].tolist() == approx([0, 4.6, 0, 4.6], abs=0.1)
    fit = held_out_fits(peaks, [1])[1]
    assert fit == fit_level(peaks[2:])
    assert 0 < fit["drowsy_blinks"] < 4.6


def test_missing_lids_are_named(tmp_path):
    write_tests(tmp_path)
    (tmp_path / "eyelids.npz").unlink()
    with pytest.raises(InputError, match="not the sleep loss data"):
        read_sleep_loss(tmp_path)


def test_minutes_between_quick_and_slow_are_not_scored():
    test = ReactionTest("1-3", 1, False, True, np.ones(1), {0: 0.39, 1: 0.4, 2: 0.5})
    states = {"t": [0, 60, 120], "drowsiness": "drowsy", "drowsiness_level": [0.5, 0.9, 0.6]}
    scores = score_states([(test, pd.DataFrame(states))])
    assert (scores["drowsy, impaired"], scores["microsleep, impaired"]) == ("1 of 1", "0 of 1")
    assert scores["AUC"] == "1.000 (1 slow of 2 minutes)"


def test_the_defaults_are_the_fit(shared_data):
    fit = fit_level(peak_counts(read_sleep_loss(shared_data / "sleep_loss")))
    assert fit == StateParameters().model_dump(include=set(fit))
