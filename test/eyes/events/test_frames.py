import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.eyes.events.frames import FEATURES, SHORTEST_FRAME, Framer
from gaze_dynamics.eyes.events.samples import HIDDEN, SAMPLE, SEEN, SILENT
from support.gaze_signals import tour


def framed(stamps, position, kinds=SEEN):
    samples = np.zeros(len(stamps), SAMPLE)
    samples["stamp"], samples["x"], samples["y"] = stamps, position.real, position.imag
    samples["kind"] = kinds
    return Framer(len(samples)).extend(samples, 0)


@pytest.mark.parametrize(("rate", "count"), [(25, 1), (60, 1), (120, 2), (500, 7), (2000, 28)])
def test_a_frame_holds_one_sample_or_14_ms_of_them(rate, count):
    times = np.arange(rate) / rate
    frames, features = framed(times * 1e9, tour(times))
    assert set(frames["count"][1:]) == {count}
    assert features.shape == (len(frames), len(FEATURES))


def test_features_know_nothing_of_scale_place_or_direction():
    times = np.arange(800) / 200
    position = tour(times)
    moved = 37 * np.exp(1j) * position.conjugate() + (500 - 80j)
    assert framed(times * 1e9, moved)[1] == pytest.approx(
        framed(times * 1e9, position)[1], abs=1e-4
    )


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([100_000, 2_000_000, SHORTEST_FRAME, 40_000_000, 250_000_000]),
            st.complex_numbers(max_magnitude=1e15),
            st.sampled_from([SEEN, SEEN, SEEN, SEEN, HIDDEN, SILENT]),
        ),
        min_size=1,
    )
)
def test_no_signal_gives_a_feature_that_would_poison_the_memory(rows):
    steps, position, kinds = map(np.array, zip(*rows, strict=True))
    assert (abs(framed(steps.cumsum(), position, kinds)[1]) < 20).all()
