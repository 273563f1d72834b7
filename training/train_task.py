"""Train the shipped task model and print its card. Usage: train_task.py DATA FILE"""

import argparse
import json
from pathlib import Path
from typing import get_args

from gaze_dynamics.eyes.task.model import Method
from gaze_dynamics.jobs.train_task import train_task


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds desktop_activity and dreyeve")
    parser.add_argument("out", type=Path)
    parser.add_argument("--method", choices=get_args(Method), default="patterns")
    parser.add_argument("--overwrite", action="store_true")
    print(json.dumps(train_task(**vars(parser.parse_args())), indent=2))


if __name__ == "__main__":
    main()
