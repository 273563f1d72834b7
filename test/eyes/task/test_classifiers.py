import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from gaze_dynamics.eyes.task.classifiers import Svm


@pytest.mark.parametrize("count", [2, 3, 6])
def test_it_answers_as_scikit_learn_does(count):
    random = np.random.default_rng(0)
    classes = random.integers(count, size=400)
    rows = random.normal(size=(count, 5))[classes] + random.normal(size=(400, 5))
    rows *= [1, 9, 1, 1e3, 0]
    theirs = make_pipeline(MinMaxScaler(), SVC(class_weight="balanced", break_ties=True))
    theirs.fit(rows[:200], classes[:200])
    ours = Svm.from_arrays(Svm.fit(rows[:200], classes[:200]).arrays())
    assert [ours.probabilities(row).argmax() for row in rows] == theirs.predict(rows).tolist()
