"""Print its figures of docs/accuracy.md. Arguments: DATA"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.datasets.sleep_loss import RATE_HZ, ReactionTest, read_sleep_loss
from benchmarks.scorers.drowsiness import Fit, held_out_fits, peak_counts, score_states
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.state.parameters import StateParameters


def states_of(test: ReactionTest, fit: Fit, rate_hz: float) -> pd.DataFrame:
    recorded = np.arange(len(test.openings)) / RATE_HZ
    times = np.arange(0, recorded[-1], 1 / rate_hz)
    openings = np.interp(times, recorded, test.openings)
    with tempfile.TemporaryDirectory() as folder:
        log, out = Path(folder, "log.csv"), Path(folder, "out")
        table = pd.DataFrame({"t": times, "zone": "front", "eye_opening": openings})
        table.round(6).to_csv(log, index=False)
        analyze(log, out, config=Config(driver_state=StateParameters(**fit)), progress=False)
        return pd.read_csv(out / "state.csv", usecols=["t", "drowsiness", "drowsiness_level"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="holds sleep_loss")
    parser.add_argument("--rate", type=float, default=RATE_HZ, help="resample the logs, in Hz")
    arguments = parser.parse_args()
    tests = read_sleep_loss(arguments.data / "sleep_loss")
    fits = held_out_fits(peak_counts(tests), {test.subject for test in tests})
    results = [(test, states_of(test, fits[test.subject], arguments.rate)) for test in tests]
    for name, score in score_states(results).items():
        print(f"{name}: {score}")


if __name__ == "__main__":
    main()
