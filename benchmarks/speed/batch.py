"""Time `batch` on one worker and on two. Arguments: CLIP... [--copies N]

Wall time of the whole command, the cluster's start included. It needs two idle cores.
"""

import argparse
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.speed.cost import PROGRAM, cost_of

DASK = PROGRAM.with_name("dask")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def separate_cluster(workers: int) -> Iterator[str]:
    """A scheduler and its workers on loopback, each started by its own command."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    http = ["--dashboard-address", "127.0.0.1:0"]
    commands = [
        ["scheduler", "--port", str(port), *local, *http],
        ["worker", address, "--nworkers", str(workers), "--nthreads", "1", *local, *http],
    ]
    with ExitStack() as stack:
        for command in commands:
            process = stack.enter_context(subprocess.Popen([DASK, *command], **QUIET))
            stack.callback(process.terminate)
        time.sleep(4)
        yield address


def timed(inputs: list[Path], *options: str) -> float:
    with tempfile.TemporaryDirectory() as out:
        return cost_of(PROGRAM, "batch", *inputs, "--out", out, *options).wall_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+", metavar="CLIP")
    parser.add_argument("--copies", type=int, default=10, help="of each clip")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        inputs = [
            Path(shutil.copy(clip, Path(folder, f"{copy}_{clip.name}")))
            for copy in range(arguments.copies)
            for clip in arguments.clips
        ]
        timed(inputs[:1])  # compiles the kernels, if need be
        one, two = (timed(inputs, "--workers", count) for count in "12")
        with separate_cluster(2) as address:
            apart = timed(inputs, "--scheduler", address)
    print(f"{len(inputs)} recordings. One worker: {one:.1f} s")
    print(f"Two workers: {two:.1f} s, {one / two:.2f}x")
    print(f"Two workers of a separate scheduler: {apart:.1f} s, {one / apart:.2f}x")


if __name__ == "__main__":
    main()
