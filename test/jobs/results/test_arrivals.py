from gaze_dynamics.core.records import (
    DriverState,
    TakeoverReadiness,
    TakeoverRequest,
    TakeoverResponse,
)
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.results.arrivals import OnMonitorClock, Reassembler
from gaze_dynamics.pipeline.stages.driver_state import (
    DRIVER_STATE,
    TAKEOVER_READINESS,
    TAKEOVER_RESPONSE,
)
from gaze_dynamics.pipeline.topics import TAKEOVER_REQUEST


class Requests:
    def __init__(self):
        self.now, self._heard = 0, []
        self._sink = OnMonitorClock(
            lambda _, record: self._heard.append(record), [TAKEOVER_REQUEST], lambda: self.now
        )

    def state(self, t):
        self._sink(DRIVER_STATE, DriverState(stamp=t * SECOND))

    def stamp(self, t):
        self._sink(TAKEOVER_REQUEST, TakeoverRequest(stamp=round(t * SECOND)))
        return self._heard[-1].stamp


def test_only_a_request_off_the_monitors_clock_gets_its_time():
    requests = Requests()
    requests.state(50)
    assert [requests.stamp(t) for t in (0, 0, 53)] == [50 * SECOND + n for n in range(3)]
    assert requests.stamp(50.5) == 50.5 * SECOND


def test_a_good_stamp_is_kept_after_a_stall_and_after_the_monitor_has_died():
    requests = Requests()
    requests.state(50)
    requests.now += 5 * SECOND
    requests.state(51)
    assert requests.stamp(55) == 55 * SECOND
    for t in range(56, 100):
        requests.now += SECOND
        assert requests.stamp(t) == t * SECOND


def test_states_meet_their_readiness_in_any_order_even_after_a_loss_and_a_jump():
    heard = []
    sink = Reassembler(lambda topic, record: heard.append((topic, record.stamp)))
    sink(DRIVER_STATE, DriverState(stamp=900))
    for stamp in (1, 2):
        sink(TAKEOVER_READINESS, TakeoverReadiness(stamp=stamp))
    for stamp in (1, 2):
        sink(DRIVER_STATE, DriverState(stamp=stamp))
    assert heard == [(t, stamp) for stamp in (1, 2) for t in (DRIVER_STATE, TAKEOVER_READINESS)]


def test_each_takeover_ends_once_even_if_its_node_does_not_end_it():
    heard = []
    sink = Reassembler(lambda _, record: heard.append(record))
    for requested, elapsed, ended in ((1, 1, 0), (1, 2, 0), (5, 1, 0), (5, 3, 1), (9, 4, 0)):
        response = TakeoverResponse(stamp=0, requested=requested, elapsed=elapsed, ended=ended)
        sink(TAKEOVER_RESPONSE, response)
    sink.finish()
    assert [(r.requested, r.elapsed) for r in heard if r.ended] == [(1, 2), (5, 3), (9, 4)]
