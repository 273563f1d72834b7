from gaze_dynamics.core.mount import STRAIGHT_AHEAD
from gaze_dynamics.core.records import GazeZone, Maneuver, Zone, ZoneReason
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.offline import OfflineRunner
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.stages.face import face_topic
from support.drivers import looking

CONFIG = Config(cameras={"cabin": Camera(mount=STRAIGHT_AHEAD)})


def results(times, kind=GazeZone):
    entry, records = face_topic("cabin"), []
    stages = build_stages(downstream(build_graph(CONFIG), [entry]), CONFIG)
    runner = OfflineRunner(stages, lambda topic, record: records.append(record))
    for t in times:
        runner.push(entry, looking(t))
    runner.finish()
    return [record for record in records if isinstance(record, kind)]


def test_faces_reach_the_forecast_with_none_dropped():
    times = [n / 30 for n in range(300)]
    assert [zone.zone for zone in results(times)] == [Zone.FRONT] * 300
    forecast = results(times, Maneuver)[-1]
    assert forecast.labels[forecast.probabilities.argmax()] == "keep"


def test_a_gap_is_filled_with_unknown_on_the_tick_grid():
    gap = results([1.02, 3.02])[1:-1]
    assert {zone.reason for zone in gap} == {ZoneReason.NO_INPUT}
    assert [zone.stamp for zone in gap] == list(range(11 * TICK, 28 * TICK, TICK))


def test_ticks_follow_a_jump_back():
    zones = results([110, 100, 102])
    assert [zone.stamp for zone in zones[:3]] == [110 * SECOND, 100 * SECOND, 100 * SECOND + TICK]


def test_a_leap_of_years_costs_a_bounded_number_of_ticks():
    zones = results([1, 1.8e9])
    assert len(zones) < 1000
    assert zones[-1].zone == Zone.FRONT


def test_the_drivers_state_hears_a_face_before_that_faces_zone():
    entry, heard = face_topic("cabin"), []
    stages = build_stages(downstream(build_graph(CONFIG), [entry]), CONFIG)
    monitor = list(stages.values())[-1]
    monitor.step = lambda record: heard.append(type(record).__name__) or ()
    OfflineRunner(stages, lambda *_: None).push(entry, looking(1))
    assert heard[:2] == ["Face", "GazeZone"]
