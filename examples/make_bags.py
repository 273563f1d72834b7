"""Write SIMULATED bags and labels to practise on. Usage: make_bags.py FOLDER

Each bag holds the gaze zones and the speed of a scripted driver, who checks before merging
left or leaving by an exit on the right. They say nothing about accuracy.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from gaze_dynamics.jobs.analyze import analyze

RATE_HZ = 10
START_S = 1_700_000_000
DRIVES_S = {"monday": 300, "tuesday": 300, "wednesday": 300, "thursday": 70}
CHECKS = {"merge_left": ("left", "left_shoulder"), "exit_right": ("rearview", "right")}
IDLE_LOOKS = "speedometer", "center_stack"


def script(duration_s: int, chance: random.Random) -> tuple[list[str], list[str]]:
    """A zone for each sample, and a row for each maneuver."""
    zones, labels = ["front"] * duration_s * RATE_HZ, ["start,end,maneuver"]

    def look(start_s: float, zone: str) -> None:
        start, length = round(start_s * RATE_HZ), round(chance.uniform(0.5, 0.9) * RATE_HZ)
        zones[start : start + length] = [zone] * length

    for number, moment in enumerate(range(20, duration_s - 15, 25)):
        maneuver = list(CHECKS)[number % 2]
        labels.append(f"{moment - 1.5},{moment + 1.5},{maneuver}")
        for before_s, zone in zip((3.5, 2.2), CHECKS[maneuver], strict=True):
            look(moment - before_s + chance.uniform(-0.2, 0.2), zone)
        look(moment + chance.uniform(6, 14), chance.choice(IDLE_LOOKS))
    return zones, labels


def main(folder: Path) -> None:
    for name in ("bags", "labels"):
        (folder / name).mkdir(parents=True)
    for day, duration_s in DRIVES_S.items():
        zones, labels = script(duration_s, random.Random(day))
        (folder / "labels" / f"{day}.csv").write_text("\n".join(labels) + "\n")
        rows = (f"{START_S + n / RATE_HZ:.1f},{zone},25\n" for n, zone in enumerate(zones))
        with tempfile.TemporaryDirectory() as scratch:
            log = Path(scratch, "zones.txt")
            log.write_text("t,zone,speed_mps\n" + "".join(rows))
            analyze(log, scratch)
            shutil.move(Path(scratch, "results.mcap"), folder / "bags" / f"{day}.mcap")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
