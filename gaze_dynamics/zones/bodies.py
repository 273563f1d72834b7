"""Merges the cameras' `Body` records into one hand and one posture."""

from collections import deque

from gaze_dynamics.core.records import Body, Hand, Posture
from gaze_dynamics.core.stamps import JUMP, SECOND

_TIMEOUT = SECOND
_KEPT = 4  # for each camera, as its answers may run ahead of the faces
_MAX_CAMERAS = 32
# Where cameras disagree, the later one in each list wins.
_HANDS = Hand.UNKNOWN, Hand.CLEAR, Hand.AT_HEAD, Hand.OVER_MOUTH
_POSTURES = (
    Posture.UNKNOWN,
    Posture.LENS_BLOCKED,
    Posture.EMPTY_SEAT,
    Posture.TURNED_AWAY,
    Posture.LEANING,
    Posture.SLUMPED,
    Posture.UPRIGHT,
)


class Bodies:
    """The latest answers of each camera's body stage."""

    def __init__(self) -> None:
        self._cameras: dict[str, deque[Body]] = {}

    def add(self, body: Body) -> None:
        if body.camera not in self._cameras and len(self._cameras) >= _MAX_CAMERAS:
            self._cameras.clear()
        latest = self._cameras.setdefault(body.camera, deque(maxlen=_KEPT))
        if latest and body.stamp < latest[0].stamp - JUMP:
            latest.clear()
        if not latest or body.stamp > latest[0].stamp:
            latest.appendleft(body)

    def before(self, stamp: int) -> tuple[Hand, Posture]:
        """What earlier frames showed, or unknown where that is stale.

        The `Body` of this very frame is left for the next one. It may arrive before or after its
        face, and the zones must not depend on which.
        """
        hand, posture = Hand.UNKNOWN, Posture.UNKNOWN
        for latest in self._cameras.values():
            for body in latest:
                if body.stamp < stamp:
                    if stamp - body.stamp <= _TIMEOUT:
                        hand = max(hand, body.hand, key=_HANDS.index)
                        posture = max(posture, body.posture, key=_POSTURES.index)
                    break
        return hand, posture
