"""What a command costs. A child's peak memory starts from its parent's, so callers stay small."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, TypeVar

PROGRAM = Path(sys.executable).with_name("gaze-dynamics")
Result = TypeVar("Result")


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float  # of the process and of the children that it waited for
    peak_mib: float  # of the largest of them

    def __str__(self) -> str:
        return f"{self.wall_s:6.1f} s {self.cpu_s:6.1f} s CPU {self.peak_mib:5.0f} MiB"


def cost_of(*command: object) -> Cost:
    """Run it, start-up included. What it prints is shown only if it fails."""
    words = list(map(str, command))
    alone = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "OFF"}
    with TemporaryFile("w+") as printed:
        started = time.monotonic()
        process = subprocess.Popen(words, stdout=printed, stderr=printed, env=alone)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall_s = time.monotonic() - started
        if process.returncode:
            printed.seek(0)
            raise SystemExit(f"{' '.join(words)} failed:\n{printed.read()}")
    return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def apart(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call it in a process of its own, so that this one does not grow."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def own_peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
