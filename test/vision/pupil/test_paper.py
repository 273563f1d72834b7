"""Each step of the paper's method by itself."""

import cv2
import numpy as np
import pytest

from gaze_dynamics.vision.pupil.paper import (
    around_dark_spot,
    canny,
    coarse_position,
    curved_lines,
    darkest_curve,
    is_bright,
    settle,
)
from gaze_dynamics.vision.pupil.sighting import fit_ellipse
from support.eye_images import eye_image, pupil_centre


def test_the_histogram_chooses_the_path():
    picture = np.full((100, 100), 200, np.uint8)
    assert not is_bright(picture)
    picture[:10] = 201
    assert is_bright(picture)


@pytest.mark.parametrize("path", [darkest_curve, around_dark_spot])
@pytest.mark.parametrize("place", [(0, 0), (-40, 5), (35, -10)])
def test_either_path_alone_finds_the_pupil(path, place):
    grey = eye_image(*place)
    pupil = fit_ellipse(path(grey, canny(grey)))
    assert (pupil.x, pupil.y) == pytest.approx(pupil_centre(*place), abs=1)


def test_straight_lines_and_corners_go_and_curves_stay():
    edges = np.zeros((200, 200), np.uint8)
    cv2.line(edges, (5, 5), (190, 40), 255)
    cv2.rectangle(edges, (20, 60), (70, 120), 255)
    cv2.circle(edges, (140, 120), 20, 255)
    cv2.line(edges, (140, 140), (140, 190), 255)  # a lash that touches it
    points = np.concatenate(curved_lines(edges))
    assert len(points) > 90
    assert np.hypot(*(points - (140, 120)).T) == pytest.approx(20, abs=1.5)


def test_projections_prefer_the_dark_spot_nearest_the_middle():
    dark = np.zeros((200, 300), np.uint8)
    cv2.circle(dark, (170, 90), 12, 1, -1)
    cv2.circle(dark, (30, 170), 14, 1, -1)
    assert coarse_position(dark > 0) == pytest.approx((170, 90), abs=1.5)


def test_a_position_beside_the_pupil_settles_inside_it():
    picture = cv2.circle(np.full((100, 100), 150, np.uint8), (50, 50), 10, 20, -1)
    assert settle(picture, np.array([61.0, 50.0]), 25) == (50, 50)
