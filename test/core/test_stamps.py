import pytest

from gaze_dynamics.core.stamps import InputClock, nanoseconds


def admitted(stamps_s, **options):
    warnings = []
    clock = InputClock("cabin/image_raw", warnings.append, **options)
    stamps = [
        clock.admit(nanoseconds(t), arrival=nanoseconds(500 + n)) for n, t in enumerate(stamps_s)
    ]
    return [stamp and stamp / 1e9 for stamp in stamps], clock, warnings


def test_an_early_and_a_repeated_stamp_are_dropped_and_counted():
    stamps, clock, warnings = admitted([100, 100.1, 100.06, 100.1, 100.2])
    assert stamps == [100, 100.1, None, None, 100.2]
    assert (clock.late, clock.jumps, warnings) == (2, 0, [])


def test_a_looping_bag_resumes_and_is_logged_once():
    stamps, clock, warnings = admitted([109.9, 110, 100, 100.1])
    assert stamps == [109.9, 110, 100, 100.1]
    assert clock.jumps == len(warnings) == 1
    assert "cabin/image_raw" in warnings[0]


def test_zero_stamps_take_the_time_of_arrival_with_one_warning():
    stamps, clock, warnings = admitted([0, 0, 0])
    assert stamps == [500, 501, 502]
    assert (clock.unstamped, len(warnings)) == (3, 1)


def test_the_offset_moves_the_sensors_stamps_but_not_the_time_of_arrival():
    assert admitted([10, 11], offset_s=0.5)[0] == [10.5, 11.5]
    assert admitted([0], offset_s=1e6)[0] == [500]


@pytest.mark.parametrize("ahead_s", [0.9, 1000])
def test_one_stray_stamp_costs_one_frame_and_a_true_leap_is_followed(ahead_s):
    def dropped(leaps):
        clock = InputClock("cabin", print)
        stamps = [(100 + n / 30 + ahead_s * leaps(n), 500 + n / 30) for n in range(60)]
        return [n for n, pair in enumerate(stamps) if clock.admit(*map(nanoseconds, pair)) is None]

    assert dropped(lambda n: n == 20) == dropped(lambda n: n >= 20) == [20]
