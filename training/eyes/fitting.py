"""Fitting the eye network to examples. Needs PyTorch."""

import time

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.vision.face.eyes import design
from gaze_dynamics.vision.face.eyes.network import network_input
from training.convolutions import Net, mean_where
from training.eyes.examples import Examples

BATCH = 128
PEAK_RATE = 3e-3
_HEAD_NOISE = np.radians(3)  # so that a jittery head pose is not copied into the gaze


def losses(out: Tensor, batch: Examples) -> dict[str, Tensor]:
    has_gap = batch.gap.isfinite()
    gap_miss = (out[:, design.GAP] - batch.gap.nan_to_num()).abs()
    head = batch.head.nan_to_num() + _HEAD_NOISE * torch.randn_like(batch.head)
    gaze = out[:, design.GAZE_OFFSET] + out[:, design.HEAD_SHARE] * head
    miss = (gaze - batch.gaze.nan_to_num()).abs().mean(1)
    has_gaze = batch.gaze[:, 0].isfinite() & (batch.state[:, EyeState.OPEN] > 0.3)
    log_error = out[:, design.GAZE_ERROR]
    return {
        "state": 2
        * functional.cross_entropy(out[:, design.STATE], batch.state, label_smoothing=0.005),
        "gap": 5 * mean_where(gap_miss, has_gap),
        "gaze": 8 * mean_where(miss, has_gaze * batch.gaze_weight),
        "error": 0.1 * mean_where(miss.detach() / log_error.exp() + log_error, has_gaze),
    }


def fit(examples: Examples, steps: int) -> Net:
    torch.manual_seed(0)
    rng, start = np.random.default_rng(0), time.monotonic()
    net = Net(design.EYE, bfloat16=True).to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(net.parameters(), 0.0, (0.9, 0.98), weight_decay=0.03, fused=True)
    count = len(examples.view)
    order = np.concatenate([rng.permutation(count) for _ in range(steps * BATCH // count + 1)])
    totals, period = {}, max(steps // 20, 1)
    for done in range(steps):
        optimiser.param_groups[0]["lr"] = PEAK_RATE * min(
            (done + 1) / 200, 1.0, (1 - done / steps) / 0.7
        )
        rows = order[done * BATCH : (done + 1) * BATCH]
        batch = Examples(*(torch.from_numpy(column[rows]) for column in examples))
        pictures = torch.from_numpy(network_input(batch.view.numpy()))
        parts = losses(net(pictures[:, None]).flatten(1), batch)
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        optimiser.step()
        totals = {name: totals.get(name, 0) + loss.item() / period for name, loss in parts.items()}
        if (done + 1) % period == 0:
            figures = "  ".join(f"{name} {loss:.3f}" for name, loss in totals.items())
            print(f"{done + 1:6} {time.monotonic() - start:5.0f} s  {figures}", flush=True)
            totals = {}
    return net
