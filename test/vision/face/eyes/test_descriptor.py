import numpy as np
import pytest

from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.vision.face.eyes.descriptor import COLUMNS, ROWS, gradient_histograms


def test_an_edge_fills_its_own_cell_and_orientation():
    patches = np.zeros((2, ROWS, COLUMNS), np.float32)
    patches[0, :, :4] = 100  # an upright edge through the first eye's left cells
    descriptor = gradient_histograms(patches)
    expected = np.zeros((2, 2, 2, 9))
    expected[0, :, 0, 0] = 0.5**0.5
    assert descriptor.shape == (EYE_DESCRIPTOR_SIZE,)
    assert descriptor == pytest.approx(expected.ravel(), abs=1e-5)


def test_exposure_does_not_change_the_descriptor():
    patches = np.random.default_rng(0).uniform(0, 255, (2, ROWS, COLUMNS)).astype(np.float32)
    dim = gradient_histograms(patches / 5 + 20)
    assert dim == pytest.approx(gradient_histograms(patches), abs=1e-4)
