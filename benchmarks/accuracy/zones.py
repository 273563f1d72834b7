"""Print its figures of docs/accuracy.md. Arguments: DATA"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.scorers.handover import evaluate_handover
from benchmarks.scorers.zones import CHECKED_PEOPLE, HELD_OUT_PEOPLE, read_dmd, zone_recalls
from benchmarks.scorers.zones_trained import calibrate_across_days, one_person_out, recalls_of
from gaze_dynamics.core.records import EyeState, Zone
from gaze_dynamics.pipeline.config import Config


def show(title: str, recalls: dict[Zone, float]) -> None:
    each = ", ".join(f"{zone.label} {recall:.0%}" for zone, recall in recalls.items())
    print(f"DMD, {title}: {np.mean(list(recalls.values())):.1%} ({each})")


def trained(folder: Path) -> None:
    everyone = sorted(CHECKED_PEOPLE | HELD_OUT_PEOPLE)
    people = {person: read_dmd(folder, {person}) for person in everyone}
    trees, whole = one_person_out(people)
    show("one person left out, blend", recalls_of(trees))
    show("one person left out, blend, whole classifier", recalls_of(whole))
    show("one person left out, paper", recalls_of(one_person_out(people, "paper")[0]))
    bare = one_person_out(people, descriptor=False)[0]
    show("one person left out, blend, no stand-in for the descriptor", recalls_of(bare))
    days = calibrate_across_days(people)
    print(f"DMD, {days.made} calibrations made, {len(days.refusals)} refused", *days.refusals)
    for title, confusion in (("calibrated", days.calibrated), ("Front only", days.front_only)):
        show(f"another day, {title}", recalls_of(confusion))
        down = confusion[Zone.SPEEDOMETER]
        print(f"  speedometer read as front: {down[Zone.FRONT] / down.total():.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds dmd_zones and pointing04")
    data = parser.parse_args().data
    for group, people in (("held out", HELD_OUT_PEOPLE), ("checked", CHECKED_PEOPLE)):
        recordings = read_dmd(data / "dmd_zones", people)
        for basis, recalls in {
            "seven zones": zone_recalls(recordings, Config()),
            "any zone may be answered": zone_recalls(recordings, Config(), answers=list(Zone)),
            "seven zones, head only": zone_recalls(recordings, Config(), EyeState.UNKNOWN),
        }.items():
            show(f"{group}, {basis}", recalls)
    trained(data / "dmd_zones")
    result = evaluate_handover(data / "pointing04")
    errors = ", ".join(f"{name} {error:.1f}" for name, error in result.error.items())
    print(f"Synthetic sweeps, error in degrees: {errors}; {result.per_sweep:.1f} handovers a sweep")
    for name in ("steps", "disagreements", "single_camera_steps"):
        values = getattr(result, name)
        print(f"  {name}: mean {np.nanmean(values):.1f}, largest {np.nanmax(values):.1f}")


if __name__ == "__main__":
    main()
