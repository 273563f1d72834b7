from dataclasses import replace

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import GazeUnit
from gaze_dynamics.eyes.task.training import LabelledWindow, describe, fit_task_model
from support.task_signals import driving, events_of, gaze_block, reading

TIMES = np.arange(300) / 30
SIGNALS = {"mail": reading, "none": driving}


def window(person, label, seed):
    return LabelledWindow(person, label, events_of(gaze_block(TIMES, SIGNALS[label](TIMES, seed))))


@pytest.fixture(scope="module")
def windows():
    return [window("abc"[seed % 3], label, seed) for label in SIGNALS for seed in range(12)]


@pytest.mark.parametrize("method", ["patterns", "paper"])
def test_it_learns_the_labels_it_is_given(windows, method):
    model = fit_task_model(describe(windows, method, 10, 10), ["none", "mail"])
    assert (model.method, model.labels, model.window_s) == (method, ("none", "mail"), 10)
    for label in SIGNALS:
        found = [model.probabilities(window("d", label, seed).events) for seed in range(50, 55)]
        assert {model.labels[shares.argmax()] for shares in found} == {label}


def test_one_window_of_each_label_from_one_person_is_enough(windows):
    pair = [windows[0], windows[12]]
    model = fit_task_model(describe(pair), list(SIGNALS))
    assert [model.probabilities(w.events).argmax() for w in pair] == [0, 1]


def test_a_person_left_out_lends_not_even_their_noise(windows):
    examples = describe(windows)
    assert ((examples.people[:, 0] != "a") & (examples.people[:, 1] == "a")).any()
    assert set(examples.without(["a"]).people.ravel()) == {"b", "c"}


def test_probabilities_stay_modest_where_the_labels_mean_nothing():
    alike = [window("abcd"[seed % 4], "none", seed) for seed in range(48)]
    examples = describe([w._replace(label="xy"[i // 24]) for i, w in enumerate(alike)])
    model = fit_task_model(examples, ["x", "y"])
    unchecked = replace(model, classifier=replace(model.classifier, sharpness=np.ones(1)))
    unseen = [window("e", "none", seed).events for seed in range(50, 60)]
    assert np.mean([unchecked.probabilities(events).max() for events in unseen]) > 0.8
    assert np.mean([model.probabilities(events).max() for events in unseen]) < 0.7


def test_a_label_with_only_noise_is_named(windows):
    noise = gaze_block(TIMES, np.random.default_rng(0).normal(size=(2, 300)), unit=GazeUnit.UNKNOWN)
    examples = describe([*windows, LabelledWindow("a", "film", events_of(noise))])
    with pytest.raises(InputError, match="labelled film; 1 in all were too"):
        fit_task_model(examples, ["none", "film"])


@pytest.mark.parametrize("labels", [["none"], ["none", "none"], ["none", ""], ["none", "mail"]])
def test_bad_labels_or_no_windows_are_refused(labels):
    with pytest.raises(InputError, match="task model"):
        fit_task_model(describe([]), labels)


@pytest.mark.parametrize("lengths", [(1, 30), (30, 10), (10, 1e6), (np.nan, 30)])
def test_bad_window_lengths_are_refused(lengths):
    with pytest.raises(InputError, match="windows must last"):
        describe([], "patterns", *lengths)
