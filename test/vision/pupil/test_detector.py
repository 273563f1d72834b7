import cv2
import numpy as np
import pytest

from gaze_dynamics.vision.pupil.detector import fit_outline
from gaze_dynamics.vision.pupil.sighting import Ellipse
from support.eye_images import eye_image, pupil_centre

X, Y = pupil_centre(0.3, -0.6)
ROUGH = Ellipse(X + 0.8, Y - 0.6, 30.5, 28.0, 1.0)


def test_a_rough_ellipse_moves_onto_the_edge():
    fitted = fit_outline(eye_image(0.3, -0.6), ROUGH)
    assert (fitted.x, fitted.y) == pytest.approx((X, Y), abs=0.15)
    assert (fitted.major, fitted.minor) == pytest.approx((28.8, 28.8), abs=0.7)


def test_a_glint_on_the_edge_does_not_pull_it():
    picture = cv2.circle(eye_image(0.3, -0.6), (round(X + 14), round(Y)), 4, 255, -1)
    fitted = fit_outline(picture, ROUGH)
    assert (fitted.x, fitted.y) == pytest.approx((X, Y), abs=0.25)


def test_without_an_edge_it_stays():
    assert fit_outline(np.full((288, 384), 90, np.uint8), ROUGH) == pytest.approx(ROUGH)
