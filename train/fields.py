"""Random numbers and smooth random fields, a batch at a time, on any device."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional


def blur(images: Tensor, sigma: float) -> Tensor:
    """A Gaussian blur of every channel; the edge continues outwards."""
    radius = math.ceil(2.5 * sigma)
    taps = torch.exp(-((torch.arange(-radius, radius + 1, device=images.device) / sigma) ** 2) / 2)
    taps = (taps / taps.sum()).expand(images.shape[1], 1, 1, -1)
    padded = functional.pad(images.contiguous(), (radius,) * 4, mode="replicate")
    rows = functional.conv2d(padded, taps, groups=len(taps))
    return functional.conv2d(rows, taps.transpose(2, 3), groups=len(taps))


def ramp(values: Tensor, low: float, high: float) -> Tensor:
    return ((values - low) / (high - low)).clamp(0, 1)


@dataclass(frozen=True)
class Dice:
    """Everything drawn has shape (count, 1, 1, 1) or (count, 1, side, side), so it broadcasts."""

    count: int
    side: int
    device: torch.device

    def between(self, low: float, high: float) -> Tensor:
        return torch.empty(self.count, 1, 1, 1, device=self.device).uniform_(low, high)

    def scale_between(self, low: float, high: float) -> Tensor:
        return self.between(math.log(low), math.log(high)).exp()

    def chance(self, probability: float | Tensor) -> Tensor:
        return (self.between(0, 1) < probability).float()

    def noise(self, grain: float) -> Tensor:
        """Of about unit variance, with features `grain` pixels across."""
        cells = math.ceil(self.side / grain) + 1
        coarse = torch.randn(self.count, 1, cells, cells, device=self.device)
        if grain == 1:
            return coarse[..., 1:, 1:]
        return 1.15 * functional.interpolate(coarse, size=self.side, mode="bicubic")

    def mixed_noise(self, *grains: float) -> Tensor:
        """Each image mixes the grains in its own proportions."""
        weights = torch.stack([self.between(0.1, 1) ** 2 for _ in grains])
        weights = weights / weights.square().sum(0).sqrt()
        return (weights * torch.stack([self.noise(grain) for grain in grains])).sum(0)

    def axes(self, angle: Tensor) -> tuple[Tensor, Tensor]:
        """Each pixel's coordinates from the centre, along axes turned by `angle`."""
        line = torch.arange(self.side, device=self.device) - (self.side - 1) / 2
        x, y = line[None, :], line[:, None]
        return x * angle.cos() - y * angle.sin(), x * angle.sin() + y * angle.cos()

    def any_axes(self) -> tuple[Tensor, Tensor]:
        return self.axes(self.between(0, math.tau))


def sample(images: Tensor, x: Tensor, y: Tensor, padding: str = "zeros") -> Tensor:
    """Bilinear, at coordinates counted in pixels from the centre."""
    grid = torch.stack([x[:, 0], y[:, 0]], -1) * (2 / images.shape[-1])
    return functional.grid_sample(images, grid, padding_mode=padding, align_corners=False)
