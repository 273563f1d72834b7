"""Score the event network when it is retrained on each set, with one person left out at a time.

Arguments: DATA. Needs PyTorch. Every fold starts from the shipped model, so of hmr
only the people whom that has not seen are scored.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.datasets.event_sets import LUND_RATES, read_hmr, read_ibdt, read_lund
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.io.event_model import load_event_model
from gaze_dynamics.jobs.evaluate.events.metrics import GAPS, HELD_OUT, blink_f1, compare, kappas
from training.events.__main__ import Network, fit, join, make
from training.events.examples import real_example, truth_as_labelled

STEPS, BATCH, RATE = 60, 16, 1.5e-3


def leave_one_out(start, variants, people):
    """`variants` holds the same recordings at one or more rates; one model learns from them all.
    Returns the given and the found labels of each variant."""
    results = {name: [] for name in variants}
    for person in people or sorted({r.person for rs in variants.values() for r in rs}):
        parts = []
        for recordings in variants.values():
            others = [r for r in recordings if r.person != person]
            truths = [truth_as_labelled(r) for r in others]
            maker = partial(real_example, recordings=others, truths=truths, strides=(1,))
            parts.append(make(maker, STEPS * BATCH // 2 // len(variants)))
        torch.manual_seed(0)
        model = fit(Network.of(start), join(parts), STEPS, BATCH, RATE).export()
        stage = EyeEventStage(EventParameters(), model)
        for name, recordings in variants.items():
            results[name].append(compare(stage, [r for r in recordings if r.person == person]))
    return {name: np.concatenate(pairs, axis=1) for name, pairs in results.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds lund2013, ibdt and hmr")
    data, start = parser.parse_args().data, load_event_model()
    for variants, people in (
        ({f"lund2013 {rate}": read_lund(data / "lund2013", rate) for rate in LUND_RATES}, None),
        ({"ibdt": read_ibdt(data / "ibdt")}, None),
        ({"hmr": read_hmr(data / "hmr")}, HELD_OUT["hmr"]),
    ):
        for name, (given, found) in leave_one_out(start, variants, people).items():
            scores = " / ".join(f"{kappa:.3f}" for kappa in kappas(given, found))
            print(f"{name}: {scores}; F1 of unusable samples {blink_f1(given, found, GAPS):.3f}")


if __name__ == "__main__":
    main()
