"""CPU time per 60 Hz sample in the windower and the predictor, on synthetic glances.

Run: python benchmarks/dynamics_speed.py
"""

import time
import tracemalloc
from collections.abc import Iterator
from itertools import islice

import numpy as np

from gaze_dynamics.core.records import GazeDynamics, GazeZone, VehicleState, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.predictor import ManeuverPredictor, PredictorParameters
from gaze_dynamics.dynamics.windower import Windower, WindowerParameters
from gaze_dynamics.io.maneuver_model import load_maneuver_model

RATE_HZ = 60
REPEATS = 3


def samples() -> Iterator[GazeZone]:
    """About a glance a second, every other one ahead, with 2% of samples in a random zone."""
    rng, zones, index = np.random.default_rng(0), list(Zone), 0
    while True:
        for zone in (Zone.FRONT, zones[rng.integers(len(zones))]):
            for draw in rng.integers(50 * len(zones), size=rng.integers(10, 110)).tolist():
                seen = zones[draw] if draw < len(zones) else zone
                yield GazeZone(stamp=index * SECOND // RATE_HZ, zone=seen, azimuth=draw / 1e4)
                index += 1


def run(window_s: float, minutes: int, moving: bool) -> tuple[float, float]:
    """Microseconds per sample in the windower and in the predictor."""
    windower = Windower(WindowerParameters(window_s=window_s))
    predictor = ManeuverPredictor(MODEL, PredictorParameters(min_known=0))
    stream, windowing, predicting = samples(), 0.0, 0.0
    for _ in range(minutes):
        minute = list(islice(stream, 60 * RATE_HZ))
        start = time.process_time()
        records = [record for sample in minute for record in windower.step(sample)]
        middle = time.process_time()
        for record in records:
            if isinstance(record, GazeDynamics):
                if moving:
                    state = VehicleState(stamp=record.stamp, speed=20.0, steering_wheel_angle=0.01)
                    predictor.step(state)
                predictor.step(record)
        windowing += middle - start
        predicting += time.process_time() - middle
    scale = 1e6 / (minutes * 60 * RATE_HZ)
    return windowing * scale, predicting * scale


def peak_megabytes(window_s: float, minutes: int, moving: bool) -> float:
    tracemalloc.start()
    run(window_s, minutes, moving)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


MODEL = load_maneuver_model()

if __name__ == "__main__":
    print("window_s  minutes  vehicle  windower_us  predictor_us  total_us  peak_MB")
    for case in ((5, 20, False), (600, 20, False), (5, 200, False), (5, 20, True)):
        window_s, minutes, moving = case
        windower, predictor = min((run(*case) for _ in range(REPEATS)), key=sum)
        print(
            f"{window_s:8} {minutes:8} {moving!s:>8} {windower:12.1f} {predictor:13.1f} "
            f"{windower + predictor:9.1f} {peak_megabytes(*case):8.1f}"
        )
