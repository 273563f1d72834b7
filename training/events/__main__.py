"""Train the eye event network on synthetic gaze, hmr and errand. Needs PyTorch.

Arguments: DATA OUT
"""

import argparse
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from benchmarks.datasets.event_sets import read_errand, read_hmr
from gaze_dynamics.eyes.events.frames import FEATURES, SLOTS
from gaze_dynamics.eyes.events.model import EventModel, Layers
from gaze_dynamics.eyes.events.network import OUTPUTS, SOON
from gaze_dynamics.io.event_model import save_event_model
from gaze_dynamics.jobs.evaluate.events.metrics import HELD_OUT
from training.events.examples import errand_truth, hmr_truth, real_example, synthetic_example

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
CARD = {
    "data": "Synthetic gaze; 7 of the 10 people of HMR; 20 of the 30 people of the errand study",
    "credit": "HMR: Elmadjian, Gonzales, da Costa and Morimoto, Behavior Research Methods, 2022 "
    "(MIT). Errand: Hoppe, Loetscher, Morey and Bulling, Frontiers in Human Neuroscience 12:105, "
    "2018 (BSD 3-clause)",
    "method": "A gated recurrent network on scale-free features, made by training/events",
    "limits": "No drivers among its data. It cannot tell pursuit from the eye's compensation for "
    "head movement. Figures are in docs/eyes.md",
}


class Network(nn.Module):
    """What eyes/events/network.py runs."""

    def __init__(self, embedded=64, memory=64, judged=32):
        super().__init__()
        self.embed = nn.Linear(len(FEATURES), embedded)
        self.gru = nn.GRU(embedded, memory, batch_first=True)
        self.judge = nn.Linear(3 * memory + 2, judged)
        self.verdict = nn.Linear(judged, len(OUTPUTS))

    def forward(self, features, judged_at):
        memory = self.gru(self.embed(features).relu())[0]
        frame = torch.arange(features.shape[1], device=features.device)
        wait = judged_at - frame
        soon = wait.clamp(max=SOON)
        later = (
            memory.gather(1, at[..., None].expand_as(memory)) for at in (frame + soon, judged_at)
        )
        case = torch.cat([memory, *later, wait[..., None] / 10, soon[..., None] / SOON], 2)
        return self.verdict(self.judge(case).relu())

    def _pairs(self):
        gru = self.gru
        return (
            (self.embed.weight, self.embed.bias),
            (gru.weight_ih_l0, gru.bias_ih_l0),
            (gru.weight_hh_l0, gru.bias_hh_l0),
            (self.judge.weight, self.judge.bias),
            (self.verdict.weight, self.verdict.bias),
        )

    def export(self):
        layers = (torch.cat([w.T, b[None]]).detach().cpu().numpy() for w, b in self._pairs())
        return EventModel(FEATURES, OUTPUTS, Layers(*layers), CARD)

    @classmethod
    def of(cls, model):
        layers = model.layers
        network = cls(layers.embed.shape[1], len(layers.from_memory) - 1, layers.judge.shape[1])
        for (weight, bias), layer in zip(network._pairs(), layers, strict=True):
            weight.data, bias.data = torch.tensor(layer[:-1].T.copy()), torch.tensor(layer[-1])
        return network


def make(maker, count, workers=1):
    """Examples from the seeds 0 to count - 1, as three arrays."""
    if workers > 1:
        maker(0)  # compiles, once for all workers
        with get_context("fork").Pool(workers) as pool:
            examples = pool.map(maker, range(count))
    else:
        examples = map(maker, range(count))
    return [np.stack(part) for part in zip(*examples, strict=True)]


def real_examples(data, count):
    """Sets of examples from hmr and errand, to go with `count` synthetic ones."""
    for name, read, truth_of, strides, share, drop_confidence in (
        ("hmr", read_hmr, hmr_truth, (1, 1, 1, 2, 3, 4, 7, 8), 0.08, 0.4),
        ("errand", read_errand, errand_truth, (1, 1, 2), 0.06, 0),
    ):
        recordings = [r for r in read(data / name) if r.person not in HELD_OUT[name]]
        maker = partial(
            real_example,
            recordings=recordings,
            truths=[truth_of(r) for r in recordings],
            strides=strides,
            drop_confidence=drop_confidence,
        )
        yield make(maker, int(share * count))


def join(parts):
    return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]


def fit(network, examples, steps, batch, rate, report=None):
    network.to(DEVICE)
    features, judged_at, targets = (torch.from_numpy(part).to(DEVICE) for part in examples)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.1
    )
    weights = torch.tensor([2.0] * SLOTS + [1.0, 1.0], device=DEVICE)
    for step in range(steps):
        chosen = torch.randint(len(features), (batch,), device=DEVICE)
        target = targets[chosen].float()
        odds = network(features[chosen].float(), judged_at[chosen].long())
        losses = binary_cross_entropy_with_logits(odds, target.nan_to_num(), reduction="none")
        known = ~target.isnan()
        # A frame counts once, whether its samples fill one slot or all.
        share = known / known[..., :SLOTS].sum(2, keepdim=True).clamp(min=1)
        share[..., SLOTS:] = known[..., SLOTS:]
        parts = (losses * share).mean((0, 1))
        optimiser.zero_grad()
        (parts @ weights).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        optimiser.step()
        schedule.step()
        if report and (step + 1) % (steps // 10) == 0:
            report(f"step {step + 1}: losses {parts.detach().cpu().numpy().round(4)}")
    return network


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds hmr and errand")
    parser.add_argument("out", type=Path)
    parser.add_argument("--examples", type=int, default=16_000)
    parser.add_argument("--steps", type=int, default=6_000)
    parser.add_argument("--batch", type=int, default=40)
    parser.add_argument("--workers", type=int, default=1, help="processes that simulate")
    arguments = parser.parse_args()
    parts = [make(synthetic_example, arguments.examples, arguments.workers)]
    parts += real_examples(arguments.data, arguments.examples)
    torch.manual_seed(0)
    network = fit(Network(), join(parts), arguments.steps, arguments.batch, 6e-3, print)
    save_event_model(arguments.out, network.export())


if __name__ == "__main__":
    main()
