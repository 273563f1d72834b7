"""A synthetic still face under heavy noise, whose lids are given."""

import numpy as np
import pytest

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.vision.face.loops import LoopDetector
from support.faces import noisy, texture

RATE, BOX = 20, np.array((10.0, 10.0, 60.0, 60.0))
TIMES = np.arange(14 * RATE) / RATE


def verdicts(blinking, lamp_on=False, sigma=12):
    """For each frame, whether it is a loop, and whether a sign of life in it is doubted."""
    rng, detector, face, rows = np.random.default_rng(0), LoopDetector(), texture(0)[:80, :80], []
    for t, shut, lit in np.broadcast(TIMES, blinking, lamp_on):
        picture = face.copy()
        picture[25:35, 20:60] //= 1 + int(shut)
        picture[50:, :40] //= 1 + int(lit)
        eyes, stamp = (rng.normal(0 if shut else 4, 0.2), 0.0), nanoseconds(t)
        looping = detector.is_looping(noisy(picture, rng, sigma=sigma), BOX, eyes, stamp)
        rows.append((looping, detector.may_be_looping()))
    return np.array(rows).T


@pytest.mark.parametrize("period_s", [0.63, 1.37, 2.0, 3.93, 4.0])
def test_a_blink_that_keeps_its_period_is_doubted_and_then_a_loop(period_s):
    looping, doubted = verdicts(TIMES % period_s < 0.2)
    assert doubted[round((period_s + 1.5) * RATE) :].all()
    assert looping[round((period_s + 8) * RATE) :].all()


def test_a_loop_ends_once_the_blinks_come_freely():
    looping, doubted = verdicts((TIMES % 1 < 0.2) & (TIMES < 8.5))
    assert looping[8 * RATE]
    assert not (looping | doubted)[TIMES > 13.5].any()


def test_free_blinks_are_no_loop_and_stay_signs_beside_a_blinking_lamp():
    starts = np.array((0.5, 5.2, 6.3, 11.9))
    blinking = (abs(TIMES[:, None] - starts - 0.09) < 0.1).any(axis=1)
    _, doubted = verdicts(blinking, lamp_on=TIMES % 0.7 < 0.35)
    assert not doubted[round(12 * RATE)]
    assert not verdicts(blinking)[0].any()


@pytest.mark.parametrize("flashes_hz", [1, 1.37, 1.5, 2])
@pytest.mark.parametrize("sigma", [2, 12])
def test_a_still_driver_under_an_indicator_is_no_loop_and_lives(flashes_hz, sigma):
    starts = np.array((2.1, 7.3, 12.6))
    blinking = (abs(TIMES[:, None] - starts - 0.09) < 0.1).any(axis=1)
    looping, doubted = verdicts(blinking, TIMES * flashes_hz % 1 < 0.5, sigma)
    assert not looping.any()
    assert not doubted[np.rint(starts[1:] * RATE).astype(int)].any()


@pytest.mark.parametrize("lamp_period_s", [0.73, 1.0], ids=["beside the loop", "in the loop"])
def test_an_indicator_does_not_hide_a_loop(lamp_period_s):
    looping, doubted = verdicts(TIMES % 2 < 0.2, TIMES / lamp_period_s % 1 < 0.5)
    assert doubted[TIMES > 3.5].all()
    assert looping[TIMES > 10].all()
