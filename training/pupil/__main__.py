"""Train the two pupil networks on synthetic eyes. Needs PyTorch, and runs on the CPU."""

import argparse
import math
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gaze_dynamics.core.records.face import EyeState
from gaze_dynamics.io.models.pupil import write_pupil_model
from gaze_dynamics.vision.pupil import layers
from gaze_dynamics.vision.pupil.layers import MEASURE, SEARCH
from gaze_dynamics.vision.pupil.parameters import PupilModel
from training.convolutions import Net, mean_where
from training.pupil.dice import Dice
from training.pupil.scenes import Scenes, paint_scenes
from training.pupil.views import CROP, Camera, crop_camera, crop_view, whole_camera, whole_view

SEEN, HIDDEN = 0.15, 0.02  # visible shares of a pupil; between them either answer will do
RIGHT_WITHIN = 0.22  # iris radii
PEAK_RATE = 3e-3
CARD = {
    "data": "Synthetic infrared eyes from training/pupil/scenes.py. No real picture was used.",
    "credit": "gaze_dynamics, Apache-2.0",
    "method": "One convolutional network searches the picture and tells open, shut and no eye "
    "apart; another measures the pupil's ellipse in a crop.",
    "limits": "For one eye seen from close by, with a dark pupil. Figures are in docs/eyes.md.",
}


def search_losses(
    cells: Tensor, scenes: Scenes, camera: Camera, blinded: Tensor
) -> tuple[dict[str, Tensor], Tensor]:
    """The losses, and the best guess in each view."""
    side = cells.shape[-1]
    steps = torch.arange(side) + 0.5
    middles = torch.stack(torch.meshgrid(steps, steps, indexing="xy")).flatten(1)
    cells = cells.flatten(2)
    wanted = (camera.to_view(scenes.centre)[..., None] + 1) * side / 2 - middles
    share = (-wanted.square().sum(1) / 0.4).softmax(1)
    has_eye = scenes.has_eye & ~blinded
    seen = has_eye & (scenes.visible > SEEN)
    weights = seen + 0.1 * has_eye
    half = (camera.half_width.abs() * camera.half_height).sqrt()[:, 0]
    state = torch.where(has_eye, int(EyeState.CLOSED), int(EyeState.UNKNOWN))
    state = torch.where(seen, int(EyeState.OPEN), state)
    state_loss = functional.cross_entropy(
        cells[:, layers.STATE].mean(2), state, reduction="none", label_smoothing=0.01
    )
    offset_loss = (cells[:, layers.OFFSET] - wanted).abs().sum(1)
    reach_loss = (cells[:, layers.REACH] - (CROP / (2 * half)).log()).abs()
    losses = {
        "cell": mean_where(-(share * cells[:, layers.SCORE].log_softmax(1)).sum(1), weights),
        "offset": 2 * mean_where((share * offset_loss).sum(1), weights),
        "reach": 2 * mean_where((share * reach_loss).sum(1), weights),
        "state": mean_where(state_loss, seen | (scenes.visible < HIDDEN) | blinded),
    }
    best = cells[:, layers.SCORE].argmax(1)[:, None, None].expand(-1, 2, 1)
    guess = (cells[:, layers.OFFSET] + middles).gather(2, best)[..., 0] * 2 / side - 1
    return losses, guess.detach()


def measure_losses(row: Tensor, scenes: Scenes, camera: Camera) -> dict[str, Tensor]:
    half = camera.half_height.flatten()
    centre = camera.to_view(scenes.centre)
    near = centre.norm(dim=1) < 0.65
    seen = near & (scenes.visible > SEEN)
    weights = near * (scenes.visible / SEEN).clamp(max=1)
    miss = ((row[:, layers.CENTRE] - centre).square().sum(1) + 1e-6).sqrt() * half
    angle = 2 * (scenes.angle - camera.roll.flatten()) * camera.half_width.sign().flatten()
    stretch = scenes.stretch[:, None] * torch.stack([angle.cos(), angle.sin()], 1)
    right = seen & (miss < RIGHT_WITHIN)
    confidence = functional.binary_cross_entropy_with_logits(
        row[:, layers.CONFIDENCE], right.float(), reduction="none"
    )
    return {
        # The root keeps easy eyes improving, where a plain distance would attend to hard ones.
        "centre": 8 * mean_where((miss + 0.01).sqrt(), weights),
        "radius": 2
        * mean_where((row[:, layers.RADIUS] - (scenes.radius / half).log()).abs(), seen),
        "stretch": 2 * mean_where((row[:, layers.STRETCH] - stretch).abs().sum(1), seen),
        "zoom": mean_where((row[:, layers.ZOOM] - (CROP / half).log()).abs(), seen),
        "confidence": 2 * mean_where(confidence, seen | ~near | (scenes.visible < HIDDEN)),
    }


def train(scene_count: int, steps: int, batch: int) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    start = time.monotonic()
    dice, painter = Dice(batch), Dice(4)  # few scenes fit the CPU's cache
    rounds = range(math.ceil(scene_count / painter.count))
    painted = [paint_scenes(painter, faces=index % 5 > 0) for index in rounds]
    pool = Scenes(*map(torch.cat, zip(*painted, strict=True)))
    del painted
    nets = nn.ModuleList(Net(design, bfloat16=True) for design in (SEARCH, MEASURE))
    nets = nets.to(memory_format=torch.channels_last)
    search, measure = nets
    rate = torch.tensor(0.0)
    optimiser = torch.optim.AdamW(nets.parameters(), rate, (0.9, 0.98), weight_decay=0.03)
    for done in range(steps):
        rate.fill_(PEAK_RATE * min((done + 1) / 200, 1.0, (1 - done / steps) / 0.7))
        chosen = torch.randint(len(pool.pixels), (batch,))
        scenes = Scenes(*(column[chosen] for column in pool))
        whole, blinded = whole_camera(dice, scenes), dice.chance(0.02)
        cells = search(whole_view(dice, scenes, whole, blinded))
        losses, guess = search_losses(cells, scenes, whole, blinded.flatten())
        crop = crop_camera(dice, scenes, whole, guess)
        losses |= measure_losses(measure(crop_view(dice, scenes, crop)).flatten(1), scenes, crop)
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        optimiser.step()
        if done % max(steps // 20, 1) == 0:
            figures = "  ".join(f"{name} {loss.item():.3f}" for name, loss in losses.items())
            print(f"{done:6} {time.monotonic() - start:5.1f} s  {figures}", flush=True)
    return dict([*search.arrays(), *measure.arrays()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the model file to write")
    parser.add_argument("--scenes", type=int, default=10_000, help="each takes 130 kB of memory")
    parser.add_argument("--steps", type=int, default=14_000)
    parser.add_argument("--batch", type=int, default=32)
    arguments = parser.parse_args()
    arrays = train(arguments.scenes, arguments.steps, arguments.batch)
    command = "training.pupil --scenes {scenes} --steps {steps} --batch {batch}"
    card = CARD | {"command": command.format_map(vars(arguments))}
    write_pupil_model(arguments.out, PupilModel(arrays, card))


if __name__ == "__main__":
    main()
