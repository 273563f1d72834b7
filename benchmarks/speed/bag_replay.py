"""Whether `run` writes the same rows as `analyze`, on a bag of real sensor data."""

import argparse
import csv
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.cost import PROGRAM, apart, cost_of

LENGTH_S = 21


def build(data: Path, folder: Path) -> tuple[Path, Path]:
    from benchmarks.speed import recordings

    return recordings.bag(data, folder, LENGTH_S), data / recordings.DBC


def compare(first: Path, second: Path) -> None:
    for table in sorted(first.glob("*.csv")):
        ours, theirs = (
            list(csv.reader((folder / table.name).read_text().splitlines()))[1:]
            for folder in (first, second)
        )
        same = sum(a == b for a, b in zip(ours, theirs, strict=False))
        print(f"  {table.name}: {same} rows the same, of {len(ours)} and {len(theirs)}")


def measure(data: Path, folder: Path) -> None:
    bag, dbc = apart(build, data, folder)
    given = bag, "--vehicle", "rav4", "--dbc", dbc
    cost_of(PROGRAM, "analyze", *given, "--out", folder / "first")
    frozen = {"calibration": "first/calibration.yaml", "zone_classifier": {"adapt": False}}
    (folder / "car.yaml").write_text(json.dumps(frozen))
    given += "--config", folder / "car.yaml"
    print(f"{LENGTH_S} s, {bag.stat().st_size / 1e6:.0f} MB")
    print("analyze", cost_of(PROGRAM, "analyze", *given, "--out", folder / "analyze"))
    print("run    ", cost_of(PROGRAM, "run", *given, "--speed", 1000, "--record", folder / "run"))
    compare(folder / "analyze", folder / "run")
    print(f"results.mcap: {(folder / 'run/results.mcap').stat().st_size / 1e3:.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds night_drives, road, can, lidar")
    parser.add_argument("--keep", type=Path, help="new folder for the bag and results")
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        measure(arguments.data.absolute(), arguments.keep or Path(scratch))


if __name__ == "__main__":
    main()
