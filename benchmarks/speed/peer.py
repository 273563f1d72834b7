"""A peer in an interpreter of its own, which is sent frames and answers with its timing."""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gaze_dynamics.core.records import Frame


@contextmanager
def peer_process(
    python: Path, worker: str, package: str, version: str, *arguments: str
) -> Iterator[Callable[[Sequence[Frame]], bytes]]:
    command = (python, Path(__file__).with_name(worker), *arguments)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        requests, answers = process.stdin, process.stdout
        if not (requests and answers and answers.readline().strip() == version.encode()):
            raise SystemExit(f"{python}: needs {package}=={version}")

        def ask(frames: Sequence[Frame]) -> bytes:
            requests.write(b"%d %d %d\n" % (len(frames), *frames[0].pixels.shape[:2]))
            requests.writelines(frame.pixels.tobytes() for frame in frames)
            requests.flush()
            return answers.readline()

        yield ask
