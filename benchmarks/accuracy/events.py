"""Print its figures of docs/accuracy.md. Arguments: DATA"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.datasets.event_sets import LUND_RATES, read_errand, read_hmr, read_ibdt, read_lund
from gaze_dynamics.core.records import Frame, GazeSample, Movement
from gaze_dynamics.eyes.events.labelled import LabelledGaze
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.io.event_model import load_event_model
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.models.pupil import load_pupil_model
from gaze_dynamics.io.trackers.open import Extent
from gaze_dynamics.jobs.evaluate.events.metrics import (
    GAPS,
    HELD_OUT,
    blink_f1,
    compare,
    detect,
    kappas,
    wildness,
)
from gaze_dynamics.vision.pupil.parameters import PupilParameters
from gaze_dynamics.vision.pupil.stage import PupilStage


def from_pixels(recording: LabelledGaze, video: Path) -> LabelledGaze:
    """The same recording, with the track that our pupil detector finds in its video."""
    stage = PupilStage(PupilParameters(), load_pupil_model())
    with VideoReader(video) as frames:
        samples = [
            record
            for frame, stamp in zip(frames, recording.gaze.stamps().tolist(), strict=True)
            for record in stage.step(Frame(stamp=stamp, pixels=frame.pixels))
            if isinstance(record, GazeSample)
        ]
    columns = {
        name: np.concatenate([getattr(sample, name) for sample in samples])
        for name in ("azimuth", "elevation", "eye_opening", "confidence")
    }
    return replace(recording, gaze=replace(recording.gaze, source=samples[0].source, **columns))


def groups(name: str, recordings: Sequence[LabelledGaze]) -> dict[str, Sequence[LabelledGaze]]:
    return {"held out": [r for r in recordings if r.person in HELD_OUT[name]], "all": recordings}


def kappa_line(stage: EyeEventStage, recordings: Sequence[LabelledGaze]) -> str:
    return " / ".join(f"{kappa:.3f}" for kappa in kappas(*compare(stage, recordings)))


def blink_ceiling(recordings: Sequence[LabelledGaze]) -> float:
    """The F1 of finding exactly the given 'blink or noise' runs that last 0.1 to 0.4 s."""
    durations = []
    for recording in recordings:
        edges = np.flatnonzero(np.diff(np.r_[0, recording.labels == Movement.BLINK, 0]))
        durations += list(np.diff(edges)[::2] * np.diff(recording.gaze.offsets).mean())
    blinks = sum(duration for duration in durations if 0.0975 < duration < 0.4025)
    return float(2 * blinks / (blinks + sum(durations)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds lund2013, ibdt, hmr and errand")
    parser.add_argument("--model", type=Path, help="instead of the shipped one")
    arguments = parser.parse_args()
    data, model = arguments.data, load_event_model(arguments.model)
    ibdt, hmr = read_ibdt(data / "ibdt"), read_hmr(data / "hmr")
    errand = read_errand(data / "errand")
    videos = {video.stem: video for video in (data / "ibdt" / "eye_video").glob("*.avi")}
    filmed = [r for r in ibdt if r.name in videos]
    pixels = [from_pixels(r, videos[r.name]) for r in filmed]
    sets = [("lund2013", rate, read_lund(data / "lund2013", rate)) for rate in LUND_RATES] + [
        ("ibdt", "recorded", ibdt),
        ("ibdt", "filmed, recorded", filmed),
        ("ibdt", "filmed, from pixels", pixels),
        ("hmr", "as labelled", hmr),
    ]
    stage = EyeEventStage(EventParameters(eye_camera_least_saccade=0), model)
    scores = kappa_line(stage, groups("ibdt", pixels)["held out"])
    print(f"ibdt, from pixels, held out, with every saccade reported: {scores}")
    ceiling = blink_ceiling(groups("hmr", hmr)["held out"])
    print(f"hmr, held out, best F1 of blinks alone: {ceiling:.3f}")
    for method in "network", "mixture":
        print(f"{method}: kappa for fixation / saccade / pursuit")
        stage = EyeEventStage(EventParameters(method=method), model)
        for name, variant, recordings in sets:
            scores = (f"{k} {kappa_line(stage, v)}" for k, v in groups(name, recordings).items())
            print(f"  {name}, {variant}: {'; '.join(scores)}")
            for stimulus in ("img", "video", "trial") if variant == "60hz" else ():
                shown = [r for r in groups(name, recordings)["held out"] if stimulus in r.name]
                print(f"    held out, {stimulus}: {kappa_line(stage, shown)}")
        given, found = compare(stage, groups("hmr", hmr)["held out"])
        print(
            f"  hmr, held out, F1 for 'blink or noise': {blink_f1(given, found, GAPS):.3f} "
            f"with closure and loss, {blink_f1(given, found, GAPS[:1]):.3f} with blinks alone"
        )
        widths = 0, "as for a file"
        for (group, recordings), width in product(groups("errand", errand).items(), widths):
            events = []
            for recording in recordings:
                extent = Extent()
                extent.add(recording.gaze)
                stated = float(extent.normalised) if width == "as for a file" else width
                stage = EyeEventStage(EventParameters(method=method, field_width=stated), model)
                events += detect(stage, recording.gaze)
            wild = Counter(why for event in events if (why := wildness(event, field=1.0)))
            usable = sum(len(e.offsets) for e in events) / sum(len(r.labels) for r in recordings)
            counts = f"{len(events)} events, {usable:.0%} usable, wild {dict(wild)}"
            print(f"  errand, {group}, field_width {width}: {counts}")


if __name__ == "__main__":
    main()
