"""A flat road's two markings as the image shows them, in a Kalman filter.

At `depth` rows below the horizon, a marking lies in the column

    vanishing column + place * depth + bend / depth

Its place is its distance to the right of the camera, in camera heights. That depends on neither
the focal length nor the heading, and hardly on the pitch.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.context.lane.paint import Stripes
from gaze_dynamics.core.records.base import Floats

LEFT, RIGHT, COLUMN, HORIZON, BEND, RATE = range(6)  # RATE is that of both places, per second
_FIRST_DEVIATION = np.array((0.3, 0.3, 25.0, 15.0, 900.0, 0.5))
_WANDER = np.diag(np.array((0.03, 0.03, 12.0, 12.0, 120.0, 0.45)) ** 2)  # variance per second
_NEAREST_HORIZON = 8.0  # rows
_NARROWEST_LANE = 45.0  # columns; about 45 m ahead. Beyond it dashes merge and hills matter.
_LANE_AT_BONNET = 350.0  # columns; about 6 m ahead. A bonnet hides no road beyond that.
_PAINT_WIDTHS = 0.02, 0.33  # camera heights


class LaneModel:
    """The Kalman filter's state, indexed by LEFT, RIGHT, COLUMN, HORIZON, BEND and RATE."""

    def __init__(self, column: float, horizon: float, left: float, right: float) -> None:
        self.state = np.array((left, right, column, horizon, 0.0, 0.0))
        self._covariance = np.diag(_FIRST_DEVIATION**2)

    @property
    def width(self) -> float:
        return float(self.state[RIGHT] - self.state[LEFT])

    @property
    def top(self) -> float:
        """The row of the farthest road that is used."""
        depth = max(_NEAREST_HORIZON, _NARROWEST_LANE / max(self.width, 1.0))
        return float(self.state[HORIZON]) + depth

    def predict(self, elapsed_s: float, hold_horizon: bool) -> None:
        motion = np.eye(6)
        motion[[LEFT, RIGHT], RATE] = elapsed_s
        self.state = motion @ self.state
        wander = _WANDER * elapsed_s
        if hold_horizon:
            wander[HORIZON, HORIZON] = 0.0
        self._covariance = motion @ (self._covariance + wander) @ motion.T

    def move(self, side: int, place: float) -> None:
        """Switch one side to another marking, and reset that side's uncertainty."""
        self.state[side] = place
        self._covariance[side] = self._covariance[:, side] = 0.0
        self._covariance[side, side] = _FIRST_DEVIATION[side] ** 2

    def cross(self, side: int, beyond: float) -> None:
        """Shift to the neighbouring lane on that side, whose far marking is at place `beyond`."""
        order = [RIGHT, LEFT, COLUMN, HORIZON, BEND, RATE]
        self.state, self._covariance = self.state[order], self._covariance[order][:, order]
        self.move(side, beyond)

    def places(self, stripes: Stripes) -> tuple[Floats, Floats]:
        """Return each stripe's place in camera heights, and its depth in rows below the horizon."""
        depth = np.maximum(stripes.y - self.state[HORIZON], 1.0)
        return (stripes.x - self.state[COLUMN] - self.state[BEND] / depth) / depth, depth

    def along_road(self, stripes: Stripes, slack: float = 1.0) -> Stripes:
        """Keep the stripes that point along the road and have a plausible width for paint."""
        place, depth = self.places(stripes)
        turn = np.abs(stripes.slope - place + self.state[BEND] / depth**2)
        aligned = turn < slack * (0.08 + 0.08 * np.abs(place) + 1.2 / stripes.rows)
        least, most = _PAINT_WIDTHS
        sized = (stripes.width > least * depth) & (stripes.width < most * depth + 3)
        return stripes.where(aligned & sized & (stripes.y > self.top))

    def on_marking(self, stripes: Stripes, side: int) -> NDArray[np.bool_]:
        place, depth = self.places(stripes)
        return np.asarray(np.abs(place - self.state[side]) * depth < _gate(depth))

    def evidence(self, stripes: Stripes) -> tuple[list[float], float]:
        """Return the weighted rows of paint on each marking, and of the clutter on the lane."""
        along = self.along_road(stripes)
        paint = [self.on_marking(along, side) for side in (LEFT, RIGHT)]
        rows = [float(along.worth[marking].sum()) for marking in paint]
        place, _ = self.places(stripes)
        middle = (self.state[LEFT] + self.state[RIGHT]) / 2
        on_lane = (np.abs(place - middle) < 0.6 * self.width) & (stripes.y > self.top)
        # Below the nearest paint there may be a bonnet, with its reflections.
        bonnet = self.state[HORIZON] + _LANE_AT_BONNET / max(self.width, 1.0)
        on_lane &= stripes.y <= along.y[paint[LEFT] | paint[RIGHT]].max(initial=bonnet)
        return rows, float(stripes.worth[on_lane & np.isfinite(stripes.slope)].sum()) - sum(rows)

    def correct(self, stripes: Stripes, gates: Sequence[float]) -> None:
        """Run the Kalman update once per entry of `gates`, each a factor on the gate's width."""
        prior, prior_information = self.state, np.linalg.inv(self._covariance)
        information = prior_information
        for gate in gates:
            place, depth = self.places(stripes)
            right = place > (self.state[LEFT] + self.state[RIGHT]) / 2
            marking = np.where(right, self.state[RIGHT], self.state[LEFT])
            miss = (place - marking) * depth
            # Tukey's biweight. The deviation is large because the errors of neighbouring rows are
            # correlated.
            weight = np.maximum(1 - (miss / (gate * _gate(depth))) ** 2, 0) ** 2
            weight *= stripes.worth / (1.5 + 0.015 * depth) ** 2
            slopes = np.zeros((6, len(depth)))
            slopes[LEFT], slopes[RIGHT] = depth * ~right, depth * right
            slopes[COLUMN], slopes[BEND] = 1.0, 1 / depth
            slopes[HORIZON] = self.state[BEND] / depth**2 - marking
            weighted = slopes * weight
            information = prior_information + np.einsum("in,jn->ij", weighted, slopes)
            pull = (weighted * miss).sum(axis=1) + prior_information @ (prior - self.state)
            self.state = self.state + np.linalg.solve(information, pull)
        self._covariance = np.linalg.inv(information)


def _gate(depth: Floats) -> Floats:
    """How many columns a stripe may lie from its marking."""
    return 2.0 + 0.07 * depth
