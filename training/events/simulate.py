"""Synthetic gaze with known events: an eye at 1 kHz, in degrees, then a tracker that records it.

Points are complex numbers. Each recording draws its own viewer, task and tracker.
"""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from gaze_dynamics.core.records import GazeSample, GazeSource
from gaze_dynamics.core.stamps import SECOND

RATES = {10: 2, 15: 3, 20: 1, 25: 12, 30: 14, 50: 3, 60: 14, 90: 2, 100: 2, 120: 3, 200: 5}
RATES |= {250: 2, 300: 1, 500: 12, 1000: 2}
# Share of recordings, median fixation in s, median saccade in degrees, the chance that a pursuit
# comes next, and its median speed in degrees a second.
TASKS = {
    "picture": (0.27, (0.18, 0.35), (2, 7), (0, 0), (1, 1)),
    "reading": (0.05, (0.17, 0.3), (1, 3), (0, 0), (1, 1)),
    "video": (0.30, (0.25, 0.6), (2, 7), (0.08, 0.5), (1.3, 6)),
    "tracking": (0.12, (0.2, 0.4), (1, 6), (0.7, 1), (2.5, 20)),
    "moving_head": (0.05, (0.15, 0.35), (5, 14), (0.2, 0.7), (8, 30)),
    "staring": (0.08, (1.5, 20), (2, 18), (0, 0.2), (4, 20)),
    "cued": (0.21, (0.4, 1.2), (5, 18), (0, 0.35), (6, 25)),
}
PURSUIT_S = {"video": 1.2, "moving_head": 0.35}


@dataclass
class Eye:
    """A value per millisecond."""

    position: np.ndarray
    saccade: np.ndarray  # the amplitude of the one under way
    wobble: np.ndarray  # 1 in the first swing after a saccade, 2 in the rest
    pursuit: np.ndarray


class Draw:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.between = self.rng.uniform

    def chance(self, probability):
        return self.rng.random() < probability

    def scale(self, low, high):
        return low * (high / low) ** self.rng.random()

    def around(self, median, spread):
        return median * np.exp(spread * self.rng.standard_normal())

    def direction(self):
        return np.exp(2j * np.pi * self.rng.random())

    def weighted(self, weights):
        shares = np.array(list(weights.values()), float)
        return list(weights)[self.rng.choice(len(shares), p=shares / shares.sum())]

    def noise(self, count, memory=0.0):
        """Of unit variance on each axis, and correlated over `memory` samples."""
        white = self.rng.standard_normal(2 * count + 2).view(complex)
        if not memory:
            return white[1:]
        kept = np.exp(-1 / memory)
        return lfilter([np.sqrt(1 - kept**2)], [1, -kept], white[1:], zi=kept * white[:1])[0]


class Viewer:
    def __init__(self, draw, task, length):
        self.draw, self.task, self.length = draw, task, length
        room = length + 12_000
        self.velocity = np.zeros(room, complex)  # degrees per millisecond
        self.saccade, self.wobble, self.pursuit = np.zeros((3, room))
        self.now, self.place = 0, 0j
        _, fixation, amplitude, chance, speed = TASKS[task]
        self.fixation_s, self.amplitude = draw.scale(*fixation), draw.scale(*amplitude)
        self.pursuit_chance, self.pursuit_speed = draw.between(*chance), draw.scale(*speed)
        self.slowness = draw.around(1.1, 0.15)
        self.swing, self.swing_ms = draw.scale(0.04, 0.7), draw.between(14, 36)
        self.glide, self.creep = draw.scale(0.03, 0.35), draw.scale(0.1, 0.8)
        self.catch_up_s = draw.scale(0.3, 1.2)
        self.small_share = draw.between(0, 0.25)

    def watch(self):
        draw = self.draw
        while self.now < self.length:
            pursuing = draw.chance(self.pursuit_chance)
            if pursuing:
                self.pursue()
            else:
                self.fixate(draw.around(self.fixation_s, 0.5))
                if draw.chance(0.4 * self.pursuit_chance):
                    self.pursue()
            if pursuing and draw.chance(0.35):
                self.fixate(draw.around(self.fixation_s, 0.5))
            self.look_elsewhere()
        count = self.length
        drift = draw.scale(0.15, 0.9) / 1000 * draw.noise(count, draw.scale(30, 400))
        tremor = draw.scale(0.5, 4) / 1000 * draw.noise(count, draw.scale(3, 25))
        position = np.cumsum(self.velocity[:count] + drift + tremor)
        if draw.chance(0.6):  # the head or the tracker shakes, now more and now less
            angle = 2 * np.pi * draw.scale(4, 25) / 1000 * np.arange(count)
            strength = draw.scale(0.008, 0.06) * np.exp(0.6 * draw.noise(count, 500).real)
            for _ in range(2):
                wave = (draw.noise(count, 80) * np.exp(1j * angle)).real
                position += strength * wave * draw.direction()
        return Eye(position, self.saccade[:count], self.wobble[:count], self.pursuit[:count])

    def fixate(self, duration_s):
        count = int(1000 * np.clip(duration_s, 0.06, 40))
        creep = min(self.draw.around(self.creep, 0.6), 2, 1500 / count) * self.draw.direction()
        self.velocity[self.now : self.now + count] += creep / 1000
        self.now += count

    def pursue(self):
        draw = self.draw
        if self.now >= self.length:
            return
        count = int(1000 * np.clip(draw.around(PURSUIT_S.get(self.task, 1.6), 0.6), 0.25, 5))
        speed = np.clip(draw.around(self.pursuit_speed, 0.5), 1.0, 45)
        time = np.arange(count) / 1000
        turning = draw.between(-4, 4) * draw.chance(0.35)
        velocity = speed / 1000 * draw.direction() * np.exp(1j * turning * time)
        if draw.chance(0.5 if self.task == "video" else 0.15):
            velocity *= 1.2 * np.sin(draw.between(0.3, 1.5) + draw.scale(0.5, 4) * time)
        velocity *= 1 + draw.scale(0.05, 0.35) * draw.noise(count, draw.scale(40, 400))
        if draw.chance(0.3 if self.saccade[self.now - 1] else 0.7):
            velocity *= np.minimum((time + 0.02) / draw.between(0.04, 0.2), 1)
        if draw.chance(0.5):
            velocity *= np.minimum((time[::-1] + 0.03) / draw.between(0.05, 0.3), 1)
        start, end = self.now, self.now + count
        self.velocity[start:end] += velocity
        self.pursuit[start:end] = 1
        self.place += velocity.sum()
        while True:
            self.now += int(1000 * max(draw.around(self.catch_up_s, 0.6), 0.1))
            if self.now > end - 120:
                break
            heading = np.exp(1j * np.angle(velocity[self.now - start]))
            if self.task == "video" and draw.chance(0.3):
                self.jump(draw.around(2, 0.7) * draw.direction())
            else:
                heading = (
                    heading * draw.direction() ** 0.1 if draw.chance(0.7) else draw.direction()
                )
                self.jump(draw.around(0.5 + 0.08 * speed, 0.5) * heading)
        self.now = end

    def look_elsewhere(self):
        draw = self.draw
        if self.task == "reading":
            line = 8 * self.amplitude
            forward = draw.around(self.amplitude, 0.3) * (-1 if draw.chance(0.12) else 1)
            self.jump(-self.place.real + 0.6j if self.place.real > line else forward + 0j)
        elif draw.chance(self.small_share):
            self.jump(draw.around(0.6, 0.45) * draw.direction())
        else:
            heading = draw.direction() - self.place / 15
            amplitude = np.clip(draw.around(self.amplitude, 0.7), 0.4, 45)
            self.jump(amplitude * heading / abs(heading))
            if amplitude > 6 and draw.chance(0.3):
                self.fixate(draw.around(0.15, 0.3))
                self.jump(draw.around(0.08 * amplitude, 0.4) * draw.direction())

    def jump(self, vector):
        """A saccade on the main sequence, then the pupil's oscillation and a slow glide."""
        draw, amplitude = self.draw, abs(vector)
        if self.now >= self.length:
            return
        usual_ms = 2.2 * amplitude + 21 - 9 * np.exp(-amplitude)
        count = int(usual_ms * draw.around(self.slowness, 0.17)) + 2
        phase = (np.arange(count) + 0.5) / count
        profile = phase ** draw.between(1, 2) * (1 - phase) ** draw.between(1, 2.5)
        bow = np.exp(1j * draw.between(-1, 1) * draw.scale(0.1, 2) * (phase - 0.5))
        start, end = self.now, self.now + count
        self.velocity[start:end] += vector * bow * profile / profile.sum()
        self.saccade[start:end] = amplitude
        heading, time = vector / amplitude, np.arange(301)
        swing = min(draw.around(self.swing, 0.6) * amplitude**0.4, 0.6 * amplitude)
        period, fade = draw.around(self.swing_ms, 0.2), draw.scale(6, 18)
        settling = (np.cos(2 * np.pi * time / period) * np.exp(-time / fade) - 1) * swing
        settling = settling * heading * np.exp(1j * draw.between(-0.8, 0.8))
        glide = min(draw.around(self.glide, 0.7) * amplitude**0.4, 0.3 * amplitude, 1)
        settling += glide * draw.direction() * np.exp(-time / draw.scale(15, 150))
        self.velocity[end : end + 300] += np.diff(settling)
        lasting = int(np.clip(fade * np.log(swing / draw.scale(0.04, 0.3)), 0, 50))
        self.wobble[end : end + lasting] = 2
        self.wobble[end : end + min(lasting, int(period / 2))] = 1
        self.now, self.place = end, self.place + vector


def add_blinks(draw, position, gentle):
    """Returns where the lid spoils the position, and where it hides the pupil."""
    spoilt, hidden = np.zeros((2, len(position)), bool)
    dragged = not gentle and draw.chance(0.5)
    for _ in range(draw.rng.poisson(draw.scale(0.03, 0.5) * len(position) / 1000)):
        start = int(draw.between(0, len(position)))
        closing, opening = (
            (int(draw.between(20, 70)), int(draw.between(40, 160))) if dragged else (0, 0)
        )
        shut = int(
            draw.around(110 if dragged else 200, 0.5)
            * (draw.scale(2, 15) if draw.chance(0.12) else 1)
        )
        if start + closing + shut + opening >= len(position):
            continue
        spoilt[start : start + closing + shut + opening] = True
        hidden[start + closing : start + closing + shut] = not dragged or draw.chance(0.85)
        if dragged:
            lid = np.r_[np.linspace(0, 1, closing), np.ones(shut), np.linspace(1, 0, opening)]
            drag = draw.scale(4, 30) * (draw.direction() + 0.15 * draw.noise(len(lid), 10))
            position[start : start + len(lid)] += lid ** draw.between(1.5, 3) * drag
    return spoilt, hidden


def sample_times(draw, rate, length):
    times = np.arange(draw.between(0, 300), length - 2, 1000 / rate)
    if rate <= 120 and draw.chance(0.25):
        times += draw.between(-1, 1, len(times)) * draw.between(0.02, 0.25) * 1000 / rate
    elif rate <= 120 and draw.chance(0.4):  # picked from a faster tracker's samples
        grid = 2 if draw.chance(0.8) else 5
        times = np.round(times / grid) * grid
    if draw.chance(0.15):
        times = times[draw.rng.random(len(times)) > draw.scale(0.01, 0.15)]
    return np.clip(times, 0, length - 2)


def simulate(seed, frames):
    """A recording of at least about `frames` frames, and per sample the truth about saccade,
    pursuit and artefact: 1, 0, or NaN where either answer will do."""
    draw = Draw(seed)
    rate = draw.weighted(RATES)
    length = int(frames * max(1000 / rate, 17)) + 400
    task = draw.weighted({name: row[0] for name, row in TASKS.items()})
    coarse = rate <= 120 and draw.chance(0.55 if task == "cued" else 0.05)
    eye = Viewer(draw, task, length).watch()
    flawless = draw.chance(0.06)
    if flawless:  # as in a hand-made test signal
        moving = (eye.saccade > 0) | (eye.pursuit > 0)
        eye.position = np.cumsum(np.diff(eye.position, prepend=0) * moving)
    spoilt, hidden = add_blinks(draw, eye.position, flawless)

    times = sample_times(draw, rate, length)
    index, count = np.round(times).astype(int), len(times)
    position = np.interp(times, np.arange(length), eye.position)
    precise = draw.chance(0.65)
    noise = draw.scale(0.004, 0.05) if precise else draw.scale(0.04, 0.3 if rate > 60 else 0.9)
    quantum = draw.scale(0.15, 0.55) if coarse else 0.03 * draw.chance(0.3)
    if coarse:
        noise = quantum * draw.scale(0.05, 0.4)
    if flawless:
        noise *= draw.chance(0.75)
    jitter = draw.noise(count, draw.chance(0.5) * draw.scale(1, 8) * rate / 1000)
    jitter = jitter.real + 1j * draw.scale(0.5, 2) * jitter.imag
    if not flawless:
        unrest = draw.between(0, 0.5 if precise else 1.1)
        jitter *= np.exp(unrest * draw.noise(count, rate * draw.scale(0.1, 2)).real)
        if draw.chance(0.5):
            jitter += draw.scale(0.3, 2) * draw.noise(count, rate * draw.scale(0.01, 0.1)) * precise
    position += noise * jitter
    spikes = (
        draw.rng.random(count) < draw.chance(0.2) * draw.scale(0.05, 1 if precise else 4) / rate
    )
    position[spikes] += draw.noise(spikes.sum()) * max(noise, quantum, 0.02) * draw.scale(3, 60)
    wild = np.zeros(count, bool)
    for _ in range(draw.chance(0.2) * draw.rng.poisson(2)):  # the tracker follows something else
        start = draw.rng.integers(count)
        span = slice(start, start + 1 + draw.chance(0.6) * int(rate * draw.scale(0.01, 0.5)))
        wild[span], size = (
            True,
            draw.scale(30, 500) * (draw.scale(1, 1e5) if draw.chance(0.3) else 1),
        )
        position[span] += size * (draw.direction() + draw.scale(0.1, 1) * draw.noise(count)[span])
    position *= draw.direction()
    position = position.real + 1j * draw.scale(0.75, 1.33) * position.imag
    if quantum:
        position = np.round(position / quantum) * quantum
    missing = hidden[index] | (
        draw.rng.random(count) < draw.chance(0.2) * draw.scale(0.1, 2) / rate
    )
    position[missing] = np.nan

    # A sample is a saccade if one was under way since the sample before, and could be seen.
    edges = np.r_[max(index[0] - 1, 0), index] + 1
    amplitude = np.maximum.reduceat(np.r_[eye.saccade, 0], edges)[:-1]
    least = max(4 * noise, 2.5 * quantum, 0.3)
    pursuit, wobble = eye.pursuit[index], eye.wobble[index]
    saccade = (amplitude > least * (1 + 2 * coarse * pursuit)).astype(float)
    blur = max(2.5 * noise, 2.3 * quantum) * (coarse or not precise)
    if rate <= 60:
        saccade[abs(np.diff(position, prepend=position[0])) < blur] = 0
    if precise and not coarse and not flawless:
        saccade[(saccade == 0) & (wobble > 0)] = np.nan
        if rate > 100:
            saccade[(wobble == 1) & (eye.saccade[np.maximum(index - 20, 0)] > least)] = 1
    artefact = spoilt[index].astype(float)
    far = spikes & (abs(np.diff(position, prepend=position[0])) > 3)
    artefact[far] = np.nan
    artefact[wild] = 1
    saccade[np.roll(far | wild, 1)] = 0
    truth = np.column_stack([saccade, pursuit, artefact])
    truth[saccade == 1, 1] = np.nan
    truth[artefact == 1, :2] = np.nan

    camera = draw.chance(0.15)
    confidence = np.full(count, np.nan)
    if draw.chance(0.15):
        confidence = 1 - draw.chance(0.7) * draw.scale(0.005, 0.1) * abs(draw.noise(count, 5))
        confidence[missing] = 0
    gaze = GazeSample(
        stamp=SECOND,
        source=GazeSource.EYE_CAMERA if camera else GazeSource.TRACKER,
        offsets=(times - times[-1]) / 1000,
        azimuth=position.real,
        elevation=position.imag,
        eye_opening=np.where(missing, 0.0, 1.0) if camera else np.full(count, np.nan),
        confidence=confidence,
    )
    return gaze, truth
