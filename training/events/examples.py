"""Recordings as the event network learns from them: frames, with the truth about each."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter, minimum_filter1d

from gaze_dynamics.core.records import Movement
from gaze_dynamics.eyes.events.frames import FEATURES, SLOTS, Framer, slot_of
from gaze_dynamics.eyes.events.network import OUTPUTS
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.samples import PAUSED, SAMPLE, SEEN, Intake, columns_of
from training.events.simulate import Draw, simulate

LENGTH = 400  # frames in one example


def example(gaze, truth):
    """Features, the frame at which each frame is judged, and targets; padded to LENGTH."""
    intake, columns = Intake(EventParameters()), columns_of(gaze)
    samples = np.empty(2 * len(truth) + 4, SAMPLE)
    column, count, stop = 0, 0, PAUSED
    while stop == PAUSED:
        column, taken, stop = intake.take(gaze, columns, column, samples[count:])
        count += taken + intake.pause(samples[count + taken :])
    samples = samples[:count]
    frames, features = Framer(count).extend(samples, 0)
    judged_at = np.maximum.accumulate(frames["due"]).searchsorted(frames["first"])

    seen = samples["kind"] == SEEN
    stamps = samples["stamp"][seen]
    truth = truth[gaze.stamps().searchsorted(stamps)]
    frame = np.repeat(np.arange(len(frames)), frames["count"])[seen]
    slot = slot_of(stamps, frames["start"][frame], frames["end"][frame])
    cells = len(OUTPUTS) * frame[:, None] + np.c_[slot, np.tile([SLOTS, SLOTS + 1], (len(slot), 1))]
    known, size = ~np.isnan(truth), len(frames) * len(OUTPUTS)
    with np.errstate(invalid="ignore"):
        targets = np.bincount(cells[known], truth[known], size) / np.bincount(
            cells[known], None, size
        )

    kept = min(len(frames), LENGTH)
    padded = (
        np.zeros((LENGTH, len(FEATURES)), np.float16),
        np.arange(LENGTH, dtype=np.int16),
        np.full((LENGTH, len(OUTPUTS)), np.nan, np.float16),
    )
    padded[0][:kept] = features[:kept]
    padded[1][:kept] = np.minimum(judged_at[:kept], LENGTH - 1)
    padded[2][:kept] = targets.reshape(len(frames), -1)[:kept]
    return padded


def synthetic_example(seed):
    return example(*simulate(seed, LENGTH))


def _steps(recording):
    gaze = recording.gaze
    return np.nan_to_num(abs(np.diff(gaze.azimuth + 1j * gaze.elevation, prepend=np.nan)))


def truth_as_labelled(recording):
    labels = recording.labels
    saccade, pursuit, artefact = (
        (labels == kind).astype(float)
        for kind in (Movement.SACCADE, Movement.PURSUIT, Movement.BLINK)
    )
    truth = np.column_stack([saccade, pursuit, artefact])
    truth[saccade == 1, 1] = np.nan
    truth[artefact == 1, :2] = np.nan
    truth[labels == Movement.UNKNOWN] = np.nan
    return truth


def hmr_truth(recording):
    """Its saccades are labelled too wide and its small ones not at all: keep what is sure."""
    truth, steps = truth_as_labelled(recording), _steps(recording)
    labelled = truth[:, 0] == 1
    sudden = maximum_filter1d(steps > 3 * median_filter(steps, 41), 5)
    truth[labelled | sudden, 0] = np.nan
    fast = steps > np.maximum(0.3 * maximum_filter1d(steps, 31), 8 * np.median(steps))
    truth[labelled & fast, 0] = 1
    return truth


def errand_truth(recording):
    """No person labelled it, so it teaches only the cases that plain thresholds settle."""
    gaze, steps = recording.gaze, _steps(recording)
    outside = (abs(gaze.azimuth + 0.5) > 1) | (abs(gaze.elevation - 0.5) > 1)
    bounded = maximum_filter1d(steps, 5) < 0.3
    leaping = np.maximum(steps, np.roll(steps, -1)) > 0.4
    truth = np.full((len(steps), 3), np.nan)
    truth[np.isin(recording.labels, (Movement.FIXATION, Movement.SACCADE)) & ~leaping, 2] = 0
    truth[bounded & ~outside, 2] = 0
    truth[(outside & ~bounded) | (np.minimum(steps, np.roll(steps, -1)) > 0.4), 2] = 1
    truth[steps > 0.6, 2] = 1
    truth[(recording.labels == Movement.SACCADE) & (steps > 0.06) & ~leaping, 0] = 1
    steady = recording.labels == Movement.FIXATION
    truth[steady & (steps < 0.025), 0] = 0
    truth[~leaping & (steps < 0.006), 0] = 0
    position = gaze.azimuth + 1j * gaze.elevation
    travel = abs(np.roll(position, -4) - np.roll(position, 4))
    amid = minimum_filter1d(steady & (steps < 0.025), 9)
    truth[amid & (travel < 0.006), 1] = 0
    truth[amid & (travel > 0.04), 1] = 1
    return truth


def real_example(seed, recordings, truths, strides, drop_confidence=0.0):
    """A random stretch, at a random fraction of its rate."""
    draw = Draw(seed)
    chosen = draw.weighted({i: len(truth) for i, truth in enumerate(truths)})
    gaze, truth = recordings[chosen].gaze, truths[chosen]
    stride = draw.rng.choice(strides)
    period = np.median(np.diff(gaze.offsets[:100]))
    span = int(LENGTH * max(stride, 0.017 / period))
    start = draw.rng.integers(max(len(truth) - span, len(truth) // 4))
    index = np.arange(start, min(start + span, len(truth)), stride)
    saccade = np.maximum.reduceat(
        np.nan_to_num(truth[:, 0], nan=0.5), np.r_[start, index[:-1] + 1, index[-1]]
    )
    gaze, truth = gaze.pick(index), truth[index]
    truth[:-1, 0] = np.where(saccade[:-2] == 0.5, np.nan, saccade[:-2])
    if draw.chance(drop_confidence):
        gaze = replace(gaze, confidence=np.full(len(index), np.nan))
        truth[truth[:, 2] == 1, 2] = np.nan  # often only the confidence gave them away
    return example(gaze, truth)
