"""What a sensor sent while it was watched."""

from collections import deque
from statistics import median

from gaze_dynamics.core.records import CanFrame, Cloud, Frame, Record
from gaze_dynamics.core.stamps import SECOND, InputClock, seconds
from gaze_dynamics.pipeline.topics import Topic

_LARGE = Frame, Cloud
_LARGE_EVERY = SECOND // 5
_LARGE_KEPT, _SMALL_KEPT = 15, 50_000


class Observation:
    """Times every record, with the nodes' repairs of its stamp, and keeps a sample of them."""

    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        self.clock = InputClock(
            topic.name, lambda _: None, topic.time_offset_s, topic.record is CanFrame
        )
        self.count = 0
        self.lost = 0  # known only for a topic
        self._large = topic.record in _LARGE
        self.records: deque[Record] = deque(maxlen=_LARGE_KEPT if self._large else _SMALL_KEPT)
        self._arrivals: list[int] = []
        self._ages: list[int] = []
        self._kept_at = 0

    def add(self, record: Record, arrival: int) -> None:
        self.count += 1
        stamp = self.clock.admit(record.stamp, arrival) if self.topic.sensor else record.stamp
        if stamp is None:
            return
        self._arrivals.append(arrival)
        self._ages.append(arrival - stamp)
        if not self._large or arrival - self._kept_at >= _LARGE_EVERY:
            record.stamp, self._kept_at = stamp, arrival
            self.records.append(record)

    @property
    def rate_hz(self) -> float:
        """Of the usable records, counting those that this process was too slow for."""
        span = self._arrivals[-1] - self._arrivals[0]
        return (len(self._arrivals) - 1 + self.lost) / seconds(span) if span > 0 else 0.0

    @property
    def age_s(self) -> float:
        """How far the stamps are behind this computer's clock when they arrive."""
        return seconds(round(median(self._ages)))

    def silence_s(self, now: int) -> float:
        return seconds(now - self._arrivals[-1])
