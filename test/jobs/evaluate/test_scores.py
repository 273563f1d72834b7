import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import precision_recall_fscore_support

from gaze_dynamics.jobs.evaluate.scores import classification, ratio

CASES = st.tuples(st.sampled_from("ABC"), st.sampled_from("xyz"), st.sampled_from("xyz?"))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(CASES, min_size=1))
def test_the_scores_are_those_of_scikit_learn(cases):
    scores = classification(cases, "zyx")
    _, truths, answers = zip(*cases, strict=True)
    labels = list(scores["labels"])
    expected = precision_recall_fscore_support(truths, answers, labels=labels, zero_division=np.nan)
    for name, values in zip(("precision", "recall", "f1"), expected, strict=False):
        found = np.array([scores["labels"][label][name]["value"] for label in labels], float)
        np.testing.assert_allclose(found, values, atol=1e-4)
    assert scores["balanced_accuracy"]["value"] == pytest.approx(expected[1].mean(), abs=1e-4)


def test_with_equal_drivers_the_interval_is_students():
    shares = np.array([0.5, 0.6, 0.7, 0.55])
    found = ratio(100 * shares, [100] * 4)
    expected = stats.t.interval(0.95, 3, shares.mean(), stats.sem(shares))
    assert (found["low"], found["high"]) == pytest.approx(expected, abs=1e-4)


def test_more_frames_of_the_same_drivers_do_not_narrow_it():
    assert ratio([5, 6, 8], [10] * 3) == ratio([5000, 6000, 8000], [10_000] * 3)


@pytest.mark.parametrize(("parts", "wholes"), [([3], [4]), ([3, 0], [4, 0]), ([3, 6], [4, 8])])
def test_one_driver_or_identical_drivers_give_no_interval(parts, wholes):
    assert ratio(parts, wholes) == {"value": 0.75, "low": None, "high": None}
