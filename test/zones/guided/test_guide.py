from collections import Counter

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Face, Zone
from gaze_dynamics.zones.guided.guide import TARGETS, TRIES, Guide, Pace, prompted_zones
from support.cars import PLACES, Sitter

SCREEN = (-50, -50)


def sit(zones, hidden=lambda zone, asked: False, step_s=0.1):
    """The driver reads each prompt for 1.5 s before looking. Returns guide, prompts, seconds."""
    sitter, now_s, prompts, zone, asked_at = Sitter(), 0.0, [], None, 0.0
    guide, asked = Guide(zones, Pace(), now_s), Counter()
    while not guide.done:
        now_s += step_s
        (face,) = sitter.faces(PLACES.get(zone, (0, 0)) if now_s - asked_at > 1.5 else SCREEN)
        guide.see(Face(stamp=face.stamp) if hidden(zone, asked[zone]) else face, now_s)
        if prompt := guide.advance(now_s):
            prompts.append(prompt)
            zone = next((z for z, words in TARGETS.items() if words.upper() in prompt), None)
            asked[zone] += 1
            asked_at = now_s
    return guide, prompts, now_s


def test_the_usual_session_takes_about_a_minute_and_leaves_out_the_reading():
    guide, prompts, seconds = sit(prompted_zones([], "left"))
    assert 60 < seconds < 70
    assert sorted(Counter(stare.zone for stare in guide.stares).values()) == [2] * 6 + [3]
    assert all(stare.views()["cabin"] == stare.faces for stare in guide.stares)
    assert prompts[1] == "Look at THE LEFT MIRROR (13 more)"
    assert prompts[-1] == "Done."


def test_a_zone_is_asked_again_when_the_face_was_lost():
    guide, prompts, _ = sit([Zone.LEFT], lambda zone, asked: (zone, asked) == (Zone.LEFT, 1))
    assert prompts[2].startswith("Again, as no face was seen. Look at THE LEFT MIRROR")
    assert [stare.fault() for stare in guide.stares] == [""] * 5


def test_a_zone_that_the_camera_cannot_see_is_given_up():
    guide, prompts, _ = sit([Zone.LEFT, Zone.RIGHT], lambda zone, _: zone == Zone.RIGHT)
    assert sum("RIGHT" in prompt for prompt in prompts) == TRIES
    assert [stare.zone for stare in guide.stares if stare.fault()] == [Zone.RIGHT]


def test_a_slow_camera_is_waited_for():
    guide, prompts, _ = sit([Zone.LEFT], step_s=0.4)
    assert len(prompts) == 6
    assert not any(stare.fault() for stare in guide.stares)


def test_no_face_ends_the_session():
    with pytest.raises(InputError, match="no face was seen in the driver's seat in 60 s"):
        sit([Zone.LEFT], lambda *_: True)
    with pytest.raises(InputError, match="at `front`, no face was seen"):
        sit([Zone.LEFT], lambda zone, _: zone is not None)


def test_the_zones_follow_the_drive_side_or_the_user():
    assert Zone.LEFT_WINDSHIELD in prompted_zones([], "right")
    assert prompted_zones(["lap", "front", "lap"], "right") == [Zone.LAP]
    with pytest.raises(InputError, match="'eyes_closed' is not a zone to look at"):
        prompted_zones(["eyes_closed"], "left")
