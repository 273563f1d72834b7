"""The `sound` node, which sounds the alerts."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

from rclpy.node import Node

from gaze_dynamics.core.records import DriverState, Record, VehicleState
from gaze_dynamics.core.text import printable
from gaze_dynamics.io.media.sound import SILENCE, Samples, Speaker, tones
from gaze_dynamics.nodes.runtime.executor import steady_timer
from gaze_dynamics.nodes.runtime.heartbeat import Health, Heartbeat, describe
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.state.sounding import Sounding

_POLL_S = 0.05
# Silence is played this often, so that a missing device is known before an alert needs it.
_TRY_DEVICE_S = 10.0


class SoundNode:
    """Plays in a thread of its own. Without a device it reports an error, and keeps trying."""

    def __init__(self, node: Node) -> None:
        self._logger = node.get_logger()
        self._sounding = Sounding(time.monotonic())
        self._speaker = Speaker()
        self._thread = ThreadPoolExecutor(1)
        self._playing: Future[None] | None = None
        self._played_at = 0.0
        self._failure = ""
        self._state = Input(node, DRIVER_STATE, self._hear)
        self._state.subscribe()
        Input(node, VEHICLE_STATE, self._hear).subscribe()
        self._play(SILENCE)
        steady_timer(node, _POLL_S, self._poll)
        Heartbeat(node, self._health)

    def stop(self) -> None:
        self._thread.shutdown()

    def _hear(self, _: Topic, record: Record) -> None:
        if isinstance(record, DriverState):
            self._sounding.hear_state(record, time.monotonic())
        elif isinstance(record, VehicleState):
            self._sounding.hear_vehicle(record, time.monotonic())

    def _poll(self) -> None:
        if self._playing:
            if not self._playing.done():
                return
            error, self._playing = self._playing.exception(), None
            failure = describe(error) if isinstance(error, Exception) else ""
            if failure and not self._failure:
                self._logger.error(printable(failure))
            self._failure = failure
        now = time.monotonic()
        if signal := self._sounding.take(now):
            self._play(tones(signal))
        elif now - self._played_at >= _TRY_DEVICE_S:
            self._play(SILENCE)

    def _play(self, samples: Samples) -> None:
        self._played_at = time.monotonic()
        self._playing = self._thread.submit(self._speaker.play, samples)

    def _health(self) -> Health:
        failures = [self._failure] if self._failure else []
        health = Health(not (failures or self._state.silent), failures)
        self._state.report(health)
        health.values["player"] = self._speaker.player
        return health
