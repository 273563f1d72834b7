from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

from gaze_dynamics.core.records import GazeSource, Glance, TaskBasis
from gaze_dynamics.core.stamps import SECOND, TickGrid, nanoseconds, seconds
from gaze_dynamics.dynamics.windower.stage import Windower, WindowerParameters
from gaze_dynamics.eyes.task.parameters import TaskParameters
from gaze_dynamics.eyes.task.stage import TaskClassifier
from support.films import WAY, film, looks
from support.stories import gaze


class Scripted:
    """A model with a fixed opinion of any ten seconds, so that the stage is tested alone."""

    labels, window_s = ("none", "reading", "watching"), 30.0

    def __init__(self, *probabilities):
        self.answer = np.array(probabilities) if probabilities else None

    def warm_up(self):
        pass

    def probabilities(self, events):
        return self.answer if events[-1].stamp - events[0].start >= 10 * SECOND else None


NOISE, NOTHING = Scripted(), Scripted(0.8, 0.1, 0.1)
READING, MAYBE_READING = Scripted(0.01, 0.98, 0.01), Scripted(0.3, 0.6, 0.1)

WATCHING = Scripted(0.01, 0.01, 0.98)


def zones(*looks, start_s=100.0):
    names = [name for name, duration_s in looks for _ in range(round(duration_s * 30))]
    records, windower = [], Windower(WindowerParameters())
    for index, name in enumerate(names):
        zone = gaze(nanoseconds(start_s + index / 30), name)
        glances = [record for record in windower.step(zone) if isinstance(record, Glance)]
        records += [(zone.stamp, record) for record in (zone, *glances)]
    return records


def steady(duration_s, **fields):
    return looks([(0.25, (-0.02, 0))] * round(duration_s / 0.3), **fields)


def play(model, events=(), zone_records=(), until_s=0, ticking=True, **parameters):
    stage, ticks, answers = TaskClassifier(TaskParameters(**parameters), model, WAY), TickGrid(), []
    arrivals = [*zone_records, *((event.stamp + SECOND // 7, event) for event in events)]
    for arrival, record in sorted(arrivals, key=lambda pair: pair[0]):
        for now in ticks.before(arrival) if ticking else ():
            answers += stage.tick(now)
        answers += stage.step(record)
    for now in ticks.before(nanoseconds(until_s)) if until_s else ():
        answers += stage.tick(now)
    assert (np.diff([answer.stamp for answer in answers]) > 0).all()
    return answers


def changes(answers):
    return [
        (task, round(seconds(next(group).stamp) - 100, 1))
        for task, group in groupby(answers, lambda answer: answer.task)
    ]


def test_eye_movements_alone_answer_each_second_with_or_without_ticks():
    answers = play(READING, steady(20))
    assert [answer.stamp for answer in answers] == [t * SECOND for t in range(100, 121)]
    assert changes(answers) == [("unknown", 0), ("reading", 11)]
    assert changes(play(READING, steady(20), ticking=False)) == changes(answers)
    last = answers[-1]
    assert (last.basis, last.labels) == (TaskBasis.EYE_MOVEMENTS, READING.labels)


def test_silence_becomes_unknown():
    assert changes(play(NOTHING, steady(12), until_s=130)) == [
        ("unknown", 0),
        ("none", 11),
        ("unknown", 18),
    ]
    answers = play(NOISE, (), zones(("front", 5)), until_s=110)
    assert [task for task, _ in changes(answers)] == ["unknown", "none", "unknown"]
    assert answers[-1].stamp == 109 * SECOND


def test_noisy_gaze_gives_only_what_the_zones_support():
    answers = play(NOISE, steady(30), zones(("front", 10), ("lap", 10), ("front", 10)))
    assert changes(answers) == [("unknown", 0), ("none", 2), ("visual_task", 15), ("none", 22)]
    assert {answer.basis for answer in answers[25:]} == {TaskBasis.ZONES}
    assert len(answers) == 300


def test_checks_and_brief_looks_inside_are_no_task():
    driving = ("front", 2), ("left", 1), ("speedometer", 1), ("center_stack", 1.5), ("rearview", 1)
    assert [task for task, _ in changes(play(NOISE, (), zones(*driving * 5)))][1:] == ["none"]


@pytest.mark.parametrize("unseen", ["no_face", "eyes_closed"])
def test_an_unseen_driver_is_not_free_of_tasks(unseen):
    answers = play(NOISE, (), zones(("front", 10), (unseen, 10)))
    assert changes(answers)[-1] == ("unknown", 11)


def test_the_zones_count_control_glances():
    checking = ("center_stack", 6), ("front", 0.8)
    answers = play(NOISE, (), zones(*checking * 4, ("center_stack", 3)))
    assert changes(answers)[-1] == ("visual_task", 5)
    assert answers[-1].control_glances == 4
    assert answers[-1].since_control_glance == pytest.approx(2.9, abs=0.1)


def test_a_long_look_at_the_road_ends_the_task_without_waiting_for_the_window():
    answers = play(READING, steady(28), zones(("lap", 20), ("front", 8)))
    assert changes(answers)[-2:] == [("reading", 11), ("none", 22)]


@pytest.mark.parametrize(
    ("model", "zone", "source", "task"),
    [
        (READING, "front", GazeSource.TRACKER, "reading"),
        (MAYBE_READING, "front", GazeSource.TRACKER, "none"),
        (WATCHING, "front", GazeSource.TRACKER, "none"),
        (WATCHING, "lap", GazeSource.TRACKER, "watching"),
        (MAYBE_READING, "lap", GazeSource.TRACKER, "visual_task"),
        (MAYBE_READING, "no_face", GazeSource.TRACKER, "unknown"),
        (Scripted(0.02, 0.44, 0.54), "front", GazeSource.TRACKER, "visual_task"),
        (NOTHING, "lap", GazeSource.TRACKER, "visual_task"),
        (READING, "front", GazeSource.CABIN, "none"),
        (READING, "lap", GazeSource.CABIN, "reading"),
    ],
)
def test_zones_and_eye_movements_together(model, zone, source, task):
    assert play(model, steady(15, source=source), zones((zone, 15)))[-1].task == task


def test_a_task_against_the_zones_does_not_flicker():
    class Wavering(Scripted):
        def probabilities(self, events):
            sure = events[-1].stamp // SECOND % 4 == 0
            return (READING if sure else MAYBE_READING).probabilities(events)

    answers = play(Wavering(), steady(25), zones(("front", 25)))
    tasks = [task for task, _ in changes(answers)]
    assert tasks[:3] == ["unknown", "none", "reading"]
    assert set(tasks[3:]) == {"reading", "visual_task"}


def test_an_unsure_model_does_not_vouch_for_the_end_of_a_task():
    last = play(Scripted(0.6, 0.3, 0.1), steady(15), zones(("front", 15)))[-1]
    assert (last.task, last.basis, last.labels) == ("none", TaskBasis.ZONES, ())


def test_control_glances_turn_none_into_watching():
    last = play(NOTHING, film(8))[-1]
    assert (last.task, last.control_glances) == ("watching", 7)
    assert play(NOTHING, film(8), correct_by_control_glances=False)[-1].task == "none"
    assert play(READING, film(8))[-1].task == "reading"
    after = steady(35, start_s=seconds(film(8)[-1].stamp))
    assert play(NOTHING, film(8) + after)[-1].task == "none"


def test_a_jump_back_forgets_the_task():
    stage = TaskClassifier(TaskParameters(), READING, WAY)
    laps = [[answer for event in steady(15) for answer in stage.step(event)] for _ in range(2)]
    assert changes(laps[0]) == changes(laps[1]) == [("unknown", 0), ("reading", 11)]


def test_events_on_another_clock_are_refused_and_named():
    stage = TaskClassifier(TaskParameters(), READING, WAY)
    for (_, zone), event in zip(zones(("front", 3)), steady(30, start_s=9000), strict=False):
        assert all(answer.stamp == zone.stamp for answer in [*stage.step(zone), *stage.step(event)])
    assert "another clock" in stage.problems()[0]


def test_a_leap_of_years_is_answered_briefly():
    first, second = steady(1)[:2]
    far = replace(second, stamp=10**18)
    assert len(play(NOISE, [first, far], ticking=False)) < 100
