"""Fit the drowsiness level and print its card. Arguments: DATA

The model is one number, the default of `drowsy_blinks`. Nothing here is random.
"""

import argparse
import json
from pathlib import Path

from benchmarks.datasets.sleep_loss import CREDIT, read_sleep_loss
from benchmarks.scorers.drowsiness import fit_level, held_out_fits, peak_counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="holds sleep_loss")
    peaks = peak_counts(read_sleep_loss(parser.parse_args().data / "sleep_loss"))
    fits = held_out_fits(peaks, set(peaks["subject"]))
    drowsy = peaks["count"] >= [fits[subject]["drowsy_blinks"] for subject in peaks["subject"]]
    groups = {"20 or more lapses": drowsy[peaks["impaired"]], "rested": drowsy[~peaks["impaired"]]}
    card = {
        "name": "Drowsiness level from slow blinks",
        "data": CREDIT,
        "people": len(fits),
        "method": "Logistic regression on the logarithm of each test's highest count.",
        "command": "python -m training.drowsiness DATA",
        "parameters": fit_level(peaks),
        "held_out": {name: f"{told.sum()} of {len(told)} drowsy" for name, told in groups.items()},
        "limits": (
            "The people sat at a screen; nobody drove. Their lids were measured by another "
            "tracker. Research software, certified to no standard."
        ),
    }
    print(json.dumps(card, indent=2))


if __name__ == "__main__":
    main()
