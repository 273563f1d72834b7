"""Derives attention, drowsiness and readiness from the current reasons."""

from functools import lru_cache
from typing import NamedTuple

from gaze_dynamics.core.records import Attention, Drowsiness, Readiness, ReadyBasis
from gaze_dynamics.state import reasons
from gaze_dynamics.state.takeover import Condition


class Verdict(NamedTuple):
    attention: Attention
    drowsiness: Drowsiness
    readiness: Readiness
    reasons: tuple[str, ...]
    condition: Condition
    by_hands: bool = False  # ready, although the eyes are hidden

    @property
    def basis(self) -> ReadyBasis:
        if self.readiness is not Readiness.READY:
            return ReadyBasis.UNKNOWN
        return ReadyBasis.HEAD_AND_HANDS if self.by_hands else ReadyBasis.EYES


_LOSSES = frozenset(
    {reasons.NO_CABIN_INPUT, reasons.FROZEN_CAMERA, reasons.NO_FACE, reasons.LEARNING_FRONT}
)
_HIDDEN_EYES = frozenset(
    {reasons.EYES_HIDDEN, reasons.DEGRADED, reasons.EYES_NOT_VISIBLE, reasons.SETTLING}
)


@lru_cache(maxsize=1024)
def judge(
    findings: tuple[str, ...],
    held: frozenset[str],
    sensing: tuple[str, ...],
    absorbed: bool = False,
) -> Verdict:
    """Combine three groups of reasons. The driver is ready only if all three are empty.

    `findings` describe the driver now, `held` are the causes of the active alert, and `sensing` are
    problems with seeing the driver. `absorbed` says that the eye movements or a hand show a
    secondary task, whichever zone the driver looks at.
    """
    found, against = set(findings), {*findings, *held}
    if not _LOSSES.isdisjoint(sensing):
        words = _in_order({*held, *sensing, *found & {reasons.BELT_OPEN}})
        attention = Attention.UNKNOWN
        if reasons.LONG_DISTRACTION in found and not reasons.OUT_OF_POSITION.isdisjoint(sensing):
            attention = _attention(found, absorbed)
        return Verdict(attention, Drowsiness.UNKNOWN, Readiness.UNKNOWN, words, "asleep")
    # At the start, and after a jump in time, nothing has been seen yet.
    unseen = reasons.SETTLING in sensing and found <= {reasons.NO_ROAD_LOOK}
    if against and not unseen:
        readiness = Readiness.NOT_READY
    else:
        readiness = Readiness.UNKNOWN if sensing else Readiness.READY
    drowsiness = Drowsiness.UNKNOWN if reasons.EYES_NOT_VISIBLE in sensing else _drowsiness(found)
    attention = _attention(found, absorbed)
    if reasons.NO_SIGN_OF_LIFE in sensing:  # a photograph also looks ahead with open eyes
        attention = Attention.UNKNOWN if attention is Attention.ATTENTIVE else attention
        drowsiness = Drowsiness.UNKNOWN if drowsiness is Drowsiness.AWAKE else drowsiness
    words = _in_order({*against, *sensing})
    return Verdict(attention, drowsiness, readiness, words, _condition(against))


def despite_hidden_eyes(verdict: Verdict, alive: bool) -> Verdict:
    """The verdict for a driver who has taken the wheel: ready, if only hidden eyes prevented that.

    `alive` says that taking the wheel is recent enough to stand in for a sign of life.
    """
    excused = _HIDDEN_EYES | {reasons.NO_SIGN_OF_LIFE} if alive else _HIDDEN_EYES
    if reasons.DEGRADED in verdict.reasons and excused.issuperset(verdict.reasons):
        return verdict._replace(readiness=Readiness.READY, reasons=(), by_hands=True)
    return verdict


def _in_order(words: set[str]) -> tuple[str, ...]:
    return tuple(sorted(words, key=reasons.rank))


def _attention(found: set[str], absorbed: bool) -> Attention:
    if reasons.UNRESPONSIVE in found:
        return Attention.UNRESPONSIVE
    if absorbed or found & reasons.DISTRACTION:
        return Attention.DISTRACTED
    if found & {
        *reasons.SLEEP,
        reasons.EYES_LOWERED_LONG,
        reasons.EYES_CLOSED,
        reasons.NO_ROAD_LOOK,
    }:
        return Attention.UNKNOWN
    return Attention.ATTENTIVE


def _drowsiness(found: set[str]) -> Drowsiness:
    if reasons.ASLEEP in found:
        return Drowsiness.ASLEEP
    if reasons.MICROSLEEP in found:
        return Drowsiness.MICROSLEEP
    return Drowsiness.DROWSY if found & reasons.DROWSINESS else Drowsiness.AWAKE


def _condition(against: set[str]) -> Condition:
    if against & {reasons.UNRESPONSIVE, reasons.ASLEEP, reasons.EYES_LOWERED_LONG}:
        return "asleep"
    if against & {*reasons.DROWSINESS, reasons.MICROSLEEP, reasons.EYES_CLOSED}:
        return "drowsy"
    return "distracted" if against - {reasons.BELT_OPEN} else "attentive"
