from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.records import DriverState
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.report.states import StateTally, Track


@settings(max_examples=20)
@given(st.integers(0, 4999))
def test_hours_of_flicker_stay_small_and_keep_the_one_grave_moment(moment):
    track = Track("calm", "restless", "grave")
    for n in range(5001):
        track.add(n * SECOND, "grave" if n == moment else track.labels[n % 2])
    assert len(track.runs) <= 1000
    assert [run.end for run in track.runs[:-1]] == [run.start for run in track.runs[1:]]
    assert any(
        run.label == "grave" and run.start <= moment * SECOND < run.end for run in track.runs
    )
    assert (track.held["grave"], track.held.total()) == (SECOND, 5000 * SECOND)


def test_an_alert_is_listed_once_with_its_highest_level():
    tally = StateTally()
    for n, level in enumerate((0, 1, 3, 2, 0, 1)):
        tally.add(DriverState(stamp=n * SECOND, alert=level, reasons=(f"r{level}",)), n * SECOND)
    first, second = tally.summary()["alerts"]
    assert first == {"start": 1, "end": 3, "level": 3, "reasons": ["r3"]}
    assert second["start"] == 5
