"""Decoding the next pictures on a second core while the stages work on the last."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from gaze_dynamics.core.records import Frame
from gaze_dynamics.pipeline.router import Fed

_PICTURES = 6  # enough to even out key frames and the detector's turns
_MOST_BETWEEN_PICTURES = 100


def read_ahead(records: Iterable[Fed]) -> Generator[Fed, None, None]:
    """The same records, and any error in its place. Close it before closing what it reads."""
    stream, reader = iter(records), ThreadPoolExecutor(1, "read_ahead")
    try:
        pending = deque(reader.submit(_through_picture, stream) for _ in range(_PICTURES))
        while batch := pending.popleft().result():
            pending.append(reader.submit(_through_picture, stream))
            yield from batch
    finally:
        reader.shutdown(cancel_futures=True)


def _through_picture(stream: Iterator[Fed]) -> list[Fed]:
    batch = []
    for fed in islice(stream, _MOST_BETWEEN_PICTURES):
        batch.append(fed)
        if isinstance(fed[1], Frame):
            break
    return batch
