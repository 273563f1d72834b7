"""Puts a bag's takeover requests and commands among its sensors' records.

These come seldom, and perhaps unstamped, so their own stamps cannot show a loop or a faulty clock.
Each is placed by the time at which the bag received it, on the clock of the sensors at that moment.
"""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from gaze_dynamics.core.stamps import JUMP
from gaze_dynamics.jobs.recording.bag_sources import BagSource
from gaze_dynamics.pipeline.router import Fed

Arrived = tuple[int, Fed]  # when the bag received a record, and the record


def among_sensors(
    sensed: Iterable[tuple[BagSource, int, Fed]], told: Mapping[BagSource, Iterator[Fed]]
) -> Iterator[Fed]:
    """Merge `told`, the streams of one bag, into `sensed`, which is already in order.

    Each stream must start with the record that its source read most recently.
    """
    bags = {source.route.bag for source in told}
    coming = heapq.merge(*map(_arrived, told, told.values()), key=lambda arrived: arrived[0])
    following, lead = next(coming, None), 0
    due: deque[Fed] = deque()
    for source, arrival, fed in sensed:
        stamp = fed[1].stamp
        if source.route.bag in bags:
            lead = stamp - arrival
            while following and following[0] <= arrival:
                due.append(_on_clock(following, lead))
                following = next(coming, None)
        # One that is far ahead was left behind by a jump back.
        while due and not stamp < due[0][1].stamp <= stamp + 2 * JUMP:
            yield due.popleft()
        yield fed
    yield from due
    while following:
        yield _on_clock(following, lead)
        following = next(coming, None)


def _arrived(source: BagSource, stream: Iterator[Fed]) -> Iterator[Arrived]:
    return ((source.arrival, fed) for fed in stream)


def _on_clock(arrived: Arrived, lead: int) -> Fed:
    """Keep a stamp that fits the sensors' clock, which is `lead` ahead of the bag's."""
    arrival, (topic, record) = arrived
    if abs(record.stamp - arrival - lead) > JUMP:
        record.stamp = arrival + lead
    return topic, record
