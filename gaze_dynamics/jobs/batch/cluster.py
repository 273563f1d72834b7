"""Runs a batch's recordings on a Dask cluster."""

import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import dask
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, LocalCluster, as_completed

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.study import StudyRecording
from gaze_dynamics.jobs.batch.summary import Outcome
from gaze_dynamics.jobs.batch.worker import failed, work_on
from gaze_dynamics.jobs.studies.provenance import this_release

_CONNECT_S = 10
_LOCAL = {
    # Give a worker a recording only when it is free, because their lengths differ widely.
    "distributed.scheduler.worker-saturation": 1.0,
    # Dask's self-monitoring costs the workers time, and only feeds a dashboard that is off.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "10s",
}


def analyze_all(
    recordings: Sequence[StudyRecording],
    overwrite: bool,
    workers: int | None,
    scheduler: str | None,
) -> Generator[Outcome, None, None]:
    """Yield each recording's outcome as it finishes. Dask retries one whose worker dies."""
    if not recordings:
        return
    with _client(min(workers or CPU_COUNT, len(recordings)), scheduler) as client:
        largest_first = sorted(recordings, key=_size, reverse=True)
        work = partial(_work, overwrite=overwrite, release=this_release())
        futures = {
            client.submit(work, recording, pure=False, priority=-place): recording
            for place, recording in enumerate(largest_first)
        }
        suspects = []
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except KilledWorker:
                suspects.append(futures[future])
            except Exception as error:  # `work_on` never raises, so the cluster has failed
                raise InputError(f"{client.scheduler.address}: {_explained(error)}") from error
        # Dask blames every task that a dying worker held, so retry each of them alone.
        for recording in suspects:
            try:
                yield client.submit(work, recording, pure=False).result()
            except KilledWorker:
                yield failed(recording, "every worker that took it died; it may need more memory")


def _work(recording: StudyRecording, overwrite: bool, release: str) -> Outcome:
    if release != this_release():
        raise RuntimeError("a worker runs another release")
    return work_on(recording, overwrite)


@contextmanager
def _client(workers: int, scheduler: str | None) -> Iterator[Client]:
    with ExitStack() as stack:
        address = scheduler
        if not scheduler:
            stack.enter_context(dask.config.set(_LOCAL))
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",  # its HTTP server starts even without one
                scheduler_kwargs={"dashboard": False},
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(cluster).scheduler_address
        try:
            client = Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"{address}: no Dask scheduler answers: {error}") from error
        stack.enter_context(client)
        if not client.nthreads():
            logging.getLogger("gaze_dynamics").warning(f"{address}: waiting for a worker to join")
        yield client


def _explained(error: Exception) -> str:
    cause = f"{type(error).__name__}: {error}".splitlines()[0]
    return f"the cluster failed ({cause}); its scheduler and workers need this gaze_dynamics"


def _size(recording: StudyRecording) -> int:
    files: list[Path] = [file for path in recording.inputs for file in (path, *path.glob("*"))]
    return sum(file.stat().st_size for file in files if file.is_file())
