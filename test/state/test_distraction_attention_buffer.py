import pytest
from pytest import approx

from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


@pytest.mark.parametrize(
    ("zone", "after_s"), [("center_stack", 2), ("rearview", 3), ("speedometer", 3)]
)
def test_the_attention_buffer_empties(rate, zone, after_s):
    story = Story(rate).mark().look(zone, after_s + 0.3)
    assert story.first("attention_buffer_empty") == approx(after_s, abs=0.2)


def test_the_buffer_refills_after_its_latency_and_may_alert(rate):
    story = Story(rate, alert_on_empty_buffer=True).look("center_stack", 2.3).look("front", 1.1)
    assert story.state.attention_buffer == approx(1.0, abs=0.21)
    assert story.state.alert == 1
