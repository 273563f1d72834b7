import threading

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame, VehicleState
from gaze_dynamics.jobs.recording.merge import read_ahead
from support.recordings import shade


def records(count, every):
    for n in range(count):
        yield None, VehicleState(stamp=n) if n % every else Frame(stamp=n, pixels=shade(0))


@pytest.mark.parametrize("every", [1, 7, 1000])
def test_every_record_comes_once_and_in_order(every):
    assert [record.stamp for _, record in read_ahead(records(500, every))] == list(range(500))


def test_an_error_comes_after_the_pictures_before_it():
    def failing():
        yield from records(3, 1)
        raise InputError("cut")

    stamps = []
    with pytest.raises(InputError, match="cut"):
        for _, record in read_ahead(failing()):
            stamps.append(record.stamp)
    assert stamps == [0, 1, 2]


def test_only_a_few_pictures_are_read_ahead_and_closing_ends_the_thread():
    source = records(1000, 1)
    ahead = read_ahead(source)
    next(ahead)
    ahead.close()
    assert next(source)[1].stamp < 10
    assert not any(thread.name.startswith("read_ahead") for thread in threading.enumerate())
