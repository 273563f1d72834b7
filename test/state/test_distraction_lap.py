import pytest
from pytest import approx

from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


def test_repeated_looks_at_the_lap_end_readiness_without_an_alert(rate):
    story = Story(rate).mark().repeat(3, ("lap", 1), ("front", 3))
    assert story.first("looking_at_lap") == approx(0.5, abs=0.2)
    assert story.first("repeated_lap_looks") == approx(8.5, abs=0.2)
    assert story.readiness.readiness.label == "not_ready"
    assert story.look("front", 2.3).readiness.readiness.label == "ready"
    assert story.seen("alert") == [0]
