from itertools import permutations

from gaze_dynamics.core.records import Body, Hand, Posture
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from support.drivers import looking


def carried(stamp, *bodies):
    classifier, face = build_zone_classifier(Config()), looking(0)
    for body in bodies:
        assert not classifier.step(body)
    face.stamp = stamp
    zone, _ = classifier.step(face)
    return zone.hand, zone.posture


def test_a_zone_carries_the_latest_earlier_body_for_a_second():
    call = Body(stamp=SECOND, hand=Hand.AT_HEAD, posture=Posture.UPRIGHT)
    over = Body(stamp=SECOND + TICK, hand=Hand.CLEAR, posture=Posture.UPRIGHT)
    assert carried(over.stamp, call) == carried(over.stamp, call, over) == (call.hand, call.posture)
    assert carried(2 * SECOND, call, over) == carried(2 * SECOND, over, call) == (over.hand, 1)
    assert carried(3 * SECOND, call, over) == carried(SECOND) == (Hand.UNKNOWN, Posture.UNKNOWN)


def test_a_hand_in_any_camera_counts_and_a_person_beats_an_empty_seat_and_a_blocked_lens():
    blocked = Body(stamp=0, camera="a", posture=Posture.LENS_BLOCKED)
    empty = Body(stamp=0, camera="b", hand=Hand.CLEAR, posture=Posture.EMPTY_SEAT)
    person = Body(stamp=0, camera="c", hand=Hand.AT_HEAD, posture=Posture.SLUMPED)
    for order in permutations((blocked, empty, person)):
        assert carried(TICK, *order) == (Hand.AT_HEAD, Posture.SLUMPED)
    assert carried(TICK, empty, blocked) == (Hand.CLEAR, Posture.EMPTY_SEAT)
