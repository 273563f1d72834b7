"""The driver's hands and posture."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Record


class Hand(Choice):
    UNKNOWN = 0  # there is no face to look around
    CLEAR = 1  # no hand is at the head
    AT_HEAD = 2  # at the ear or before the face
    OVER_MOUTH = 3


class Posture(Choice):
    UNKNOWN = 0
    UPRIGHT = 1
    TURNED_AWAY = 2
    LEANING = 3
    SLUMPED = 4
    EMPTY_SEAT = 5
    LENS_BLOCKED = 6


HAND_AT_HEAD = frozenset({Hand.AT_HEAD, Hand.OVER_MOUTH})


@dataclass(slots=True, kw_only=True, eq=False)
class Body(Record):
    """What one cabin camera shows of the driver, apart from the face."""

    camera: str = ""
    hand: Hand = Hand.UNKNOWN
    hand_probability: float = nan  # that a hand is at the head
    posture: Posture = Posture.UNKNOWN
