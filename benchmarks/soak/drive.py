"""The soak's drive: faults in turn, each followed by calm until all has recovered."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from math import inf, nan
from typing import Any

import numpy as np
from rclpy.serialization import deserialize_message, serialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image

from benchmarks.soak import sensors
from benchmarks.soak.junk import Junk
from benchmarks.soak.oracle import Oracle, Truth, planner_believes
from benchmarks.soak.sensors import CAMERAS, SYNTHETIC, stamp_in, stamped
from gaze_dynamics import msg
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.messages.convert import nanoseconds_of, stamp_of
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.nodes.topics.subscriptions import readable_types
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE, TAKEOVER_READINESS
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.zones.simulated import simulated_face
from support.ros import Probe

STEP = SECOND // 10
START = 1_700_000_000 * SECOND
RECOVERY_S = 60
_CALM_S = 6  # of being ready, before the next fault
_SIDE_STAGES = "gaze_dynamics", "maneuver", "secondary_task", "vehicle", "surroundings", "lane"
_BURST = 30
_ANSWER_S = 0.25  # of real time; a frame after a malformed stamp may rightly get none
_TICK_S = 0.01
_MOST_AHEAD = 5  # steps without any readiness
_PATIENCE_S = 60.0


class Drive:
    """Each step is sent once the nodes have answered the last, so it runs at their pace."""

    def __init__(self, ros: Probe, topics: Sequence[Topic], autoware: bool, seed: int) -> None:
        self.steps = 0
        self.counts: Counter[str] = Counter()
        self.sent: Counter[str] = Counter()
        self.failures: Counter[str] = Counter()
        self._ros = ros
        self._now = START
        self._episode = "start"
        self._oracle, self._junk = Oracle(), Junk(seed)
        self._random, self._rng = random.Random(seed), np.random.default_rng(seed)
        self._films, self._empty = cycle(sensors.films()), sensors.empty_seat()
        self._film = next(self._films)
        self._context = sensors.context(autoware)
        self._sound = {name: serialize_message(make()) for name, (_, make) in self._context.items()}
        self._clock = ros.node.create_publisher(Clock, "/clock", 1)
        self._publishers = {}
        for topic in topics:
            kind = next(filter(None, readable_types(topic).values()), None)
            if topic.name in self._context:
                kind = type(self._context[topic.name][1]())
            if kind:
                qos = latched(2) if topic.latched else 2 if kind is Image else 100
                self._publishers[topic.name] = ros.node.create_publisher(kind, topic.name, qos)
        self._answered: dict[str, int] = {}
        answers = {f"{camera}/face": msg.Face for camera in CAMERAS} | {
            GAZE_ZONE.name: msg.GazeZone
        }
        for name, kind in answers.items():
            ros.node.create_subscription(kind, name, partial(self._on_answer, name), 100, raw=True)
        self._told_at, self._ready = 0, False
        self._silent: set[str] = set()
        self._reasons: Counter[str] = Counter()
        ros.node.create_subscription(msg.DriverState, DRIVER_STATE.name, self._on_state, 1000)
        ros.node.create_subscription(
            msg.TakeoverReadiness, TAKEOVER_READINESS.name, self._on_readiness, 1000
        )

    def is_connected(self) -> bool:
        names = (*self._context, *(f"{camera}/image_raw" for camera in CAMERAS))
        return all(self._publishers[name].get_subscription_count() for name in names)

    def faults(self) -> dict[str, Callable[[], None]]:
        return {
            "one camera dies": self._one_camera_dies,
            "both cameras die": lambda: self._last(4, Truth.UNSEEN),
            "every sensor dies": lambda: self._last(4, Truth.UNSEEN, context=False),
            "the seat is empty": lambda: self._last(4, Truth.UNSEEN, self._empty),
            "the cameras freeze": lambda: self._last(4, Truth.UNSEEN, self._film[:1]),
            "the bag loops": self._loop,
            "bursts": self._bursts,
            "junk beside the driver": lambda: self._spoil(Truth.ATTENTIVE),
            "nothing but junk": lambda: self._spoil(Truth.UNSEEN),
            "NaN faces": partial(self._act, Truth.UNSEEN, Zone.FRONT, nan, inf, -inf),
            "the driver sleeps": partial(self._act, Truth.EYES_SHUT, Zone.EYES_CLOSED),
            "the driver looks down": partial(self._act, Truth.LOOKING_AWAY, Zone.LAP),
        }

    def episode(self, name: str, fault: Callable[[], None]) -> None:
        self._episode = name
        fault()
        self._film = next(self._films)
        ready_steps = 0
        self._reasons.clear()
        for _ in range(RECOVERY_S * SECOND // STEP):
            self._step(Truth.ATTENTIVE, self._film)
            ready_steps += self._ready
            if ready_steps * STEP < 2 * SECOND:  # what came earlier may be from before the fault
                self._silent = set(_SIDE_STAGES)
            elif ready_steps * STEP >= _CALM_S * SECOND and not self._silent:
                return
        lost = "readiness" if ready_steps * STEP < _CALM_S * SECOND else ", ".join(self._silent)
        why = ", ".join(reason for reason, _ in self._reasons.most_common(3))
        self.failures[f"{lost} did not recover from: {name} ({why})"] += 1

    def _last(self, least_s: float, truth: Truth, film: Sequence[bytes] = (), **how: Any) -> None:
        for _ in range(round(self._random.uniform(1, 2) * least_s * SECOND / STEP)):
            self._step(truth, film, **how)

    def _one_camera_dies(self) -> None:
        self._last(4, Truth.ATTENTIVE, self._film, cameras=[self._random.choice(CAMERAS)])

    def _loop(self) -> None:
        self._now = START
        self._oracle.time_jumped_back()

    def _bursts(self) -> None:
        for name, data in self._sound.items():
            for index in range(_BURST):
                self._send(name, stamped(data, self._now + 1000 * (1 + index)))
        for camera in CAMERAS:
            for index in range(_BURST):
                stamp = self._now + 1000 * (1 + index)
                self._send(f"{camera}/image_raw", stamped(self._film[index % 2], stamp))
            if not self._await({f"{camera}/face": stamp}, _PATIENCE_S):
                self.failures["the newest frame of a burst got no answer"] += 1

    def _spoil(self, truth: Truth) -> None:
        """Each input gets several malformed messages."""
        names = list(self._publishers) * 4
        self._random.shuffle(names)
        for pair in zip(names[::2], names[1::2], strict=True):
            self._step(truth, self._film if truth is Truth.ATTENTIVE else (), sound=False)
            for name in pair:
                kind, like = self._publishers[name].msg_type, self._sound.get(name)
                # Not the face, which one spoilt field may leave in plain view.
                like = like or (self._empty[0] if kind is Image else None)
                sound = like and deserialize_message(like, kind)
                self._send(name, self._junk.make(kind, self._now, sound))
                self.counts["malformed messages"] += 1

    def _act(self, truth: Truth, zone: Zone, *angles: float) -> None:
        """The cameras are off, and a synthetic driver looks ahead, and then as told."""
        for index in range(90):
            acting = index >= 40
            face = simulated_face(zone if acting else Zone.FRONT, self._now + STEP, self._rng)
            face.camera = SYNTHETIC
            if acting and angles:
                names = [name for name in dir(face) if name.endswith(("azimuth", "elevation"))]
                face = replace(face, **dict.fromkeys(names, self._random.choice(angles)))
            self._step(truth if acting else Truth.ATTENTIVE, face=face)

    def _step(
        self,
        truth: Truth,
        film: Sequence[bytes] = (),
        cameras: Sequence[str] = CAMERAS,
        context: bool = True,
        sound: bool = True,
        face: Any = None,
    ) -> None:
        self.steps += 1
        self._now += STEP
        self._oracle.fed(truth, seconds(STEP))
        self._clock.publish(Clock(clock=MESSAGES.time(self._now)))
        awaited = {}
        for camera in cameras if film else ():
            self._send(f"{camera}/image_raw", stamped(film[self.steps % len(film)], self._now))
            awaited[f"{camera}/face"] = self._now
            self.counts["cabin frames"] += 1
        if face:
            self._send(f"{SYNTHETIC}/face", serialize_message(MESSAGES.message(face)))
        for name, (every, _) in self._context.items() if context else ():
            if self.steps % every == 0:
                self._send(name, stamped(self._sound[name], self._now))
        if awaited or face:
            awaited[GAZE_ZONE.name] = self._now - 3 * STEP  # a camera's death may leave a gap
        self.counts["steps unanswered"] += not self._await(awaited if sound else {}, _ANSWER_S)
        # A tick may rightly give no message, and the next comes only with the next step.
        overdue = self.steps - self._told_at > _MOST_AHEAD
        self._ros.session.spin_until(
            lambda: self.steps - self._told_at <= 1, _ANSWER_S if overdue else _TICK_S
        )
        self.counts["steps ready"] += self._ready

    def _await(self, stamps: dict[str, int], patience_s: float) -> bool:
        def done() -> bool:
            heard = self._answered
            return all(0 <= heard.get(name, 0) - at <= SECOND for name, at in stamps.items())

        return self._ros.session.spin_until(done, patience_s)

    def _send(self, name: str, data: bytes) -> None:
        self._publishers[name].publish(data)
        self.sent[name] += 1

    def _on_answer(self, name: str, data: bytes) -> None:
        self._answered[name] = stamp_in(data)

    def _on_state(self, message: Any) -> None:
        self._silent &= set(message.missing_inputs)

    def _on_readiness(self, message: Any) -> None:
        self._told_at = self.steps
        self._reasons.update(message.reasons)
        self.counts["readiness messages"] += 1
        valid = planner_believes(stamp_of(message), nanoseconds_of(message.valid_until), self._now)
        self._ready = valid and message.readiness == message.READINESS_READY
        if self._ready and not self._oracle.allows_ready():
            self.failures[f"FALSE READY in or after: {self._episode}"] += 1
