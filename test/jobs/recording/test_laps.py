import pytest

from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.pipeline.config import Config
from support.recordings import image, shade, write_bag

STEADY = [100 + n / 5 for n in range(40)]
CONFIG = Config(cameras={name: {} for name in "abc"})


def merged(folder, **cameras):
    """Each camera's stamps arrive at 5 Hz, and `b`'s a little later than the others'."""
    messages = [
        (f"/{name}/image_raw", 500 + n / 5 + 0.3 * (name == "b"), image(shade(0), t=t))
        for name, times in cameras.items()
        for n, t in enumerate(times)
    ]
    bag, warnings = write_bag(folder / "bag", sorted(messages, key=lambda m: m[1])), []
    with open_recording([bag], CONFIG, warnings.append) as recording:
        times = [round(record.stamp / 1e9, 3) for _, record in recording]
    return times, [warning for warning in warnings if "only its clock" in warning]


def each(times, count):
    return [round(t, 3) for t in times for _ in range(count)]


def test_a_looping_bag_ends_each_lap_on_every_sensor(tmp_path):
    laps = STEADY[:15] * 3
    assert merged(tmp_path, a=laps, b=laps, c=laps) == (each(laps, 3), [])


@pytest.mark.parametrize("faulty", ["a", "b", "ab"])
@pytest.mark.parametrize("until", [25, 40], ids=["for a while", "for good"])
def test_a_clock_that_jumps_back_alone_stays_in_step(tmp_path, faulty, until):
    wrong = [t - 60 * (10 <= n < until) for n, t in enumerate(STEADY)]
    times, warnings = merged(tmp_path, **{c: wrong if c in faulty else STEADY for c in "abc"})
    expected = each(STEADY, 3)
    del expected[3 * until : 3 * until + len(faulty)]  # a leap ahead loses its first frame
    assert times == expected
    assert len(warnings) == len(faulty)
    assert "from 42.000 s its stamps are moved by 60.000 s" in warnings[0]


def test_a_sensor_that_has_ended_does_not_make_a_loop_a_fault(tmp_path):
    times, warnings = merged(tmp_path, a=STEADY[:15] * 2, b=STEADY[:5])
    assert times[-15:] == each(STEADY[:15], 1) and not warnings


@pytest.mark.parametrize("faulty", ["a", "b", "ab"])
@pytest.mark.parametrize(("ahead_s", "until"), [(60, 12), (1.5, 12), (60, 25), (60, 40)])
def test_a_clock_that_leaps_ahead_alone_stays_in_step(tmp_path, faulty, ahead_s, until):
    wrong = [t + ahead_s * (10 <= n < until) for n, t in enumerate(STEADY)]
    times, warnings = merged(tmp_path, **{c: wrong if c in faulty else STEADY for c in "abc"})
    expected = each(STEADY, 3)
    del expected[30 : 30 + len(faulty)]
    assert times == expected and len(warnings) == len(faulty)


@pytest.mark.parametrize("off_s", [3, -3])
def test_a_clock_that_starts_wrong_keeps_its_corrected_stamps(tmp_path, off_s):
    wrong = [t + off_s * (n < 10) for n, t in enumerate(STEADY)]
    times, warnings = merged(tmp_path, a=wrong, b=STEADY, c=STEADY)
    assert times[-30:] == each(STEADY[-10:], 3) and not warnings


def test_a_leap_that_every_sensor_shares_is_kept(tmp_path):
    leaping = [t + 60 * (n >= 10) for n, t in enumerate(STEADY)]
    times, warnings = merged(tmp_path, a=leaping, b=leaping, c=leaping)
    assert times == each(leaping[:10] + leaping[11:], 3) and not warnings
