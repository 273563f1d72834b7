"""Synthetic scanpaths, written as (zone, seconds) pairs."""

import numpy as np

from gaze_dynamics.core.records import GazeDynamics, Glance
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.forecast.drives import Drive
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.forecast.stage import ManeuverPredictor
from gaze_dynamics.dynamics.windower.stage import Windower, WindowerParameters


def scanpath(*looks, rate=30, start=0):
    """GazeZone samples. A look at None is a gap in the input."""
    zones = [zone for zone, length in looks for _ in range(round(length * rate))]
    kept = [index for index, zone in enumerate(zones) if zone is not None]
    stamps = start + np.array(kept) * SECOND // rate
    return list(Drive("", stamps, np.array([zones[index] for index in kept]), ()).samples())


def window(samples, **parameters):
    """All the GazeDynamics and all the Glances."""
    windower = Windower(WindowerParameters(**parameters))
    records = [record for sample in samples for record in windower.step(sample)] + windower.finish()
    return [[r for r in records if isinstance(r, kind)] for kind in (GazeDynamics, Glance)]


def predict(model, samples, drive_side="left", **parameters):
    predictor = ManeuverPredictor(model, PredictorParameters(**parameters), drive_side)
    return [predictor.step(dynamics)[0] for dynamics in window(samples)[0]]
