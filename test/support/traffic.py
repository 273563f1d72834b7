"""Synthetic drives among other cars, on a road that may bend, as lists of tracked objects."""

from collections.abc import Iterator
from math import atan2, cos, degrees, pi, sin
from typing import NamedTuple

import numpy as np

from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.stage import SurroundingsStage
from gaze_dynamics.io.messages.autoware_objects import decode_objects
from gaze_dynamics.io.messages.transforms import decode_transforms
from support.scenes import tf, thing, things

SETTINGS = SurroundingsParameters(objects_all_round=True)
LANE, SPEED = SETTINGS.lane_width_m, 25.0
_CHANGE_S = 4.5


class Car(NamedTuple):
    start: float  # along the road, from where the own vehicle starts
    lane: float  # counted to the left
    speed: float


class Drive(NamedTuple):
    cars: tuple[Car, ...]
    curvature: float = 0.0
    bend: tuple[float, float] = (-1e4, 1e4)  # where it begins and ends, with no transition
    change: int = 0  # of lane, from the first second on

    def pose(self, along: float, left: float) -> tuple[complex, float]:
        """A place on the road in the map, and the road's direction there."""
        first, last = (min(max(place, self.bend[0]), self.bend[1]) for place in (0, along))
        turn = self.curvature * (last - first)
        arc = (np.exp(1j * turn) - 1) / (1j * self.curvature) if self.curvature else last - first
        return first + arc + (along - last + 1j * left) * np.exp(1j * turn), turn

    def own_offset(self, t: float) -> float:
        phase = 2 * pi * min(max((t - 1) / _CHANGE_S, 0), 1)
        return self.change * LANE * (phase - sin(phase)) / (2 * pi)

    def is_hindered(self, t: float, side: int) -> bool:
        """Clearly, by a car in the lane beside the one that holds the own vehicle's middle."""
        for car in self.cars:
            ahead = car.start + (car.speed - SPEED) * t
            gap = ahead - 2 - SETTINGS.front_m if ahead > 0 else -ahead - 2 - SETTINGS.rear_m
            reach = (SPEED - car.speed) * np.sign(ahead) * SETTINGS.lane_change_time_s
            near = gap < 0.9 * min(max(reach, SETTINGS.lane_change_gap_m), SETTINGS.range_m)
            if near and car.lane == round(self.own_offset(t) / LANE) + side:
                return True
        return False

    def answers(self, in_map: bool, length_s: float = 7, noise: float = 0.03) -> Iterator[tuple]:
        """Each moment's time, side (1 is left) and that lane's occupancy."""
        stage, random = SurroundingsStage(SETTINGS), np.random.default_rng(0)
        for t in np.arange(0, length_s, 0.1).tolist():
            own, heading = self.pose(SPEED * t, self.own_offset(t))
            heading += atan2(self.own_offset(t + 0.01) - self.own_offset(t), 0.01 * SPEED)
            stage.step(
                decode_transforms(
                    tf("map", "base_link", own.real, own.imag, 0, degrees(heading), 1 + t)
                )
            )
            seen = []
            for identity, car in enumerate(self.cars):
                place, yaw = self.pose(car.start + car.speed * t, car.lane * LANE)
                place += complex(*random.normal(0, noise, 2))
                if not in_map:
                    place, yaw = (place - own) * complex(cos(heading), -sin(heading)), yaw - heading
                motion = {"yaw_deg": degrees(yaw), "speed": car.speed, "identity": identity}
                seen.append(thing(place.real, place.imag, **motion))
            message = things(*seen, t=1 + t, frame_id="map" if in_map else "base_link")
            (found,) = stage.step(decode_objects(message))
            yield t, 1, found.left_lane
            yield t, -1, found.right_lane
