"""Records what a sensor sends, and checks its rate and its timestamps."""

from collections import deque
from collections.abc import Iterator
from statistics import median

from gaze_dynamics.core.records import CanFrame, Cloud, Frame, Objects, Record
from gaze_dynamics.core.stamps import JUMP, SECOND, InputClock, seconds
from gaze_dynamics.jobs.doctor.findings import Finding, fault, warning
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.topics import Topic, image_topic

_LARGE = Frame, Cloud
_LARGE_EVERY = SECOND // 5
_LARGE_KEPT, _SMALL_KEPT = 15, 50_000

_BLINK_RATE_HZ = 15  # the rate at which a short blink spans two frames
_RATE_TOLERANCE = 0.8  # a few seconds on a busy machine cannot measure a rate more exactly
_LATE_SHARE = 0.1
_FASTER = "raise its rate. A USB camera slows down in dim light, or without `input_format: mjpeg`"


class Observation:
    """One sensor's arrival times, and a sample of its records.

    Stamps are checked and corrected as they are in the nodes.
    """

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
        """Count a record that came at `arrival`, in nanoseconds. Of large ones, keep a sample."""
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
        """The rate of usable records, including those that this process was too slow to receive."""
        span = self._arrivals[-1] - self._arrivals[0]
        return (len(self._arrivals) - 1 + self.lost) / seconds(span) if span > 0 else 0.0

    @property
    def age_s(self) -> float:
        """The median time by which stamps lag this computer's clock on arrival."""
        return seconds(round(median(self._ages)))

    def silence_s(self, now: int) -> float:
        return seconds(now - self._arrivals[-1])


def check_rate(subject: str, seen: Observation, config: Config, now: int) -> Iterator[Finding]:
    """Check that a sensor is still sending, and fast enough for the timeouts in the settings."""
    if seen.topic.record not in (Frame, Cloud, Objects):  # CAN frames and reports have no set rate
        return
    rate, state = seen.rate_hz, config.driver_state
    timeout_s, wanted = state.context_timeout_s, 0.0
    if _is_cabin(seen, config):
        timeout_s, wanted = min(state.timeout_s, config.zone_classifier.timeout_s), _BLINK_RATE_HZ
    for name, video in config.videos.items():
        if video.frame_rate_hz and image_topic(config, name) == seen.topic:
            wanted = video.frame_rate_hz
    if (silence_s := seen.silence_s(now)) > max(timeout_s, state.context_timeout_s):
        text = f"nothing usable came in the last {silence_s:.1f} s"
        yield fault(subject, text, "check its cable, its driver and its stamps")
    elif rate * timeout_s < 1:
        text = f"{rate:.1f} Hz, and after {timeout_s:g} s of silence it counts as missing"
        yield fault(subject, text, _FASTER)
    elif rate < wanted * _RATE_TOLERANCE:
        yield warning(subject, f"{rate:.1f} Hz, where {wanted:g} Hz is wanted", _FASTER)


def check_stamps(subject: str, seen: Observation) -> Iterator[Finding]:
    """Check for stamps that are zero, repeated, out of order, or that jump back."""
    clock = seen.clock
    fix = "make its driver stamp each message with the time of capture"
    if clock.unstamped:
        yield warning(subject, "stamps are zero, so the time of arrival is used", fix)
    if clock.late > _LATE_SHARE * seen.count:
        text = f"{clock.late} of {seen.count} stamps repeat or are out of order, and are dropped"
        yield warning(subject, text, fix)
    if clock.jumps:
        yield warning(subject, "time jumped back, which clears all history", fix)


def check_clock(subject: str, seen: Observation, config: Config) -> Iterator[Finding]:
    """Check that the stamps are close enough to this computer's clock to count as current."""
    age_s, state = seen.age_s, config.driver_state
    limit_s = state.valid_s if _is_cabin(seen, config) else state.context_timeout_s
    if not -seconds(JUMP) < age_s < limit_s:
        yield fault(
            subject,
            f"stamps are {abs(age_s):.2f} s {'behind' if age_s > 0 else 'ahead of'} this "
            "computer's clock, so it never counts as current",
            "synchronise the clocks with PTP or chrony, or cut the delay. If its clock is off by a "
            f"constant, set its `time_offset_s` to {seen.topic.time_offset_s + age_s:.2f}",
        )


def _is_cabin(seen: Observation, config: Config) -> bool:
    return any(image_topic(config, name) == seen.topic for name in config.cameras)
