"""A chain of convolutions in PyTorch, whose weights `gaze_dynamics.vision.litert.network` runs."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from gaze_dynamics.vision.litert.design import Design

# The last layer's outputs are scaled down by this, so that its steps are fine enough.
GAIN = 0.25


class Net(nn.Module):
    def __init__(self, design: Design, bfloat16: bool = False) -> None:
        super().__init__()
        self.design, self.bfloat16 = design, bfloat16
        *inner, last = design.filter_shapes()
        self.convolutions = nn.ModuleList(
            nn.Conv2d(inputs, channels, size, stride, max(kernel - 1, 0) // 2, bias=False)
            for (channels, *size, inputs), (kernel, stride, _) in zip(
                inner, design.layers, strict=False
            )
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(shape[0], momentum=0.02) for shape in inner)
        self.last = nn.Conv2d(last[-1], last[0], 1)

    def forward(self, x: Tensor) -> Tensor:
        x = x.contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16):
            for index, norm in enumerate(self.norms):
                result = norm(self.convolutions[index](x)).relu()
                x = x + result if self.design.layers[index].residual else result
        return GAIN * self.last(x.float())

    def arrays(self) -> Iterator[tuple[str, np.ndarray]]:
        self.eval()
        fused = [*map(fuse_conv_bn_eval, self.convolutions, self.norms), self.last]
        for index, convolution in enumerate(fused):
            gain = GAIN if convolution is self.last else 1.0
            values = convolution.weight.permute(0, 2, 3, 1), convolution.bias
            for name, value in zip(self.design.array_names(index), values, strict=True):
                yield name, gain * value.detach().cpu().numpy()


def mean_where(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1e-3)
