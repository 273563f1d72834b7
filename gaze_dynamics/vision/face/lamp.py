"""Learns how a flashing lamp, such as an indicator, changes the picture of a face.

A lamp that lights part of the face makes the picture repeat itself, as a loop does. It shows as
switches: the light rises and falls in turn, and nearly every cell that changes goes the same way.
A movement only shifts light from one cell to another.
"""

from collections import deque
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.stamps import SECOND

_SWITCHING = SECOND // 11  # a switch is measured over this long, as a bulb is slow
_LEAST_STEP = 0.02  # of all the light
_ONE_WAY = 0.7  # the net change of the light, over the sum of the cells' changes
_MEMORY = 4 * SECOND
_LEAST_SWITCHES, _MOST_SWITCHES = 3, 16  # one passing shadow makes two


class View(NamedTuple):
    """One frame's grid of cells."""

    stamp: int
    light: float  # the sum of the levels
    levels: NDArray[np.float64]
    contrasts: NDArray[np.int16]
    lids: float  # their gap, scaled so that 1 counts as a movement


class _Switch(NamedTuple):
    stamp: int
    step: float  # of the light
    lighting: NDArray[np.float64]  # the contrasts with the lamp on, less those with it off


class Lamp:
    def __init__(self) -> None:
        self._views: deque[View] = deque()
        self._switches: deque[_Switch] = deque(maxlen=_MOST_SWITCHES)
        self.pattern: NDArray[np.float64] | None = None  # of length 1; None while none flashes

    def watch(self, view: View) -> bool:
        """Take the next frame, and return whether the pattern has changed."""
        views, switches = self._views, self._switches
        views.append(view)
        while len(views) > 2 and view.stamp - views[1].stamp >= _SWITCHING:
            views.popleft()
        changed = self._note_switch(views[0], view)
        while switches and view.stamp - switches[0].stamp > _MEMORY:
            switches.popleft()
            changed = True
        if changed:
            self.pattern = None
            if len(switches) >= _LEAST_SWITCHES:
                lighting = np.sum([switch.lighting for switch in switches], axis=0)
                self.pattern = lighting / sqrt(lighting @ lighting + 1)
        return changed

    def _note_switch(self, before: View, now: View) -> bool:
        step, switches = now.light - before.light, self._switches
        # A blink must never pass for a lamp, as it may be all that gives a loop away.
        if abs(step) < _LEAST_STEP * now.light or abs(now.lids - before.lids) > 1:
            return False
        if abs(step) < _ONE_WAY * np.abs(now.levels - before.levels).sum():
            return False
        if switches and step * switches[-1].step > 0:  # the same switch, or a loop's seam again
            if abs(step) <= abs(switches[-1].step):
                return False
            switches.pop()
        change = now.contrasts.astype(float) - before.contrasts
        switches.append(_Switch(now.stamp, step, change if step > 0 else -change))
        return True
