"""Regenerate every accuracy figure in the docs. It takes DATA [--only NAME...]."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from pkgutil import iter_modules

_PARTS = [module.name for module in iter_modules([str(Path(__file__).parent)])]
SCRIPTS = {name: f"benchmarks.accuracy.{name}" for name in _PARTS if name != "__main__"}
SCRIPTS["events_retrained"] = "training.events.retrain"  # needs PyTorch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of public data sets")
    parser.add_argument("--only", choices=SCRIPTS, nargs="+", default=list(SCRIPTS))
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        sys.exit(f"{arguments.data}: not a folder")
    failed = []
    for name in arguments.only:
        print(f"\n## {name}", flush=True)
        started = time.monotonic()
        # A process each, so that a missing data set costs only its own figures.
        if subprocess.run([sys.executable, "-m", SCRIPTS[name], arguments.data]).returncode:
            failed.append(name)
        print(f"({time.monotonic() - started:.0f} s)", flush=True)
    if failed:
        sys.exit(f"\nNot regenerated: {', '.join(failed)}")


if __name__ == "__main__":
    main()
