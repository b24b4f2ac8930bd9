"""Random numbers and smooth random fields, a batch at a time, on any device."""

import math

import torch
from torch import Tensor
from torch.nn import functional

TABLE_SIDE = 2048
GRAINS_PER_OCTAVE = 4
OCTAVES = 8


def blur(images: Tensor, sigma: float) -> Tensor:
    """A Gaussian blur of every channel; the edge continues outwards."""
    radius = math.ceil(2.5 * sigma)
    taps = torch.exp(-((torch.arange(-radius, radius + 1, device=images.device) / sigma) ** 2) / 2)
    taps = (taps / taps.sum()).expand(images.shape[1], 1, 1, -1)
    padded = functional.pad(images.contiguous(), (radius,) * 4, mode="replicate")
    rows = functional.conv2d(padded, taps, groups=len(taps))
    return functional.conv2d(rows, taps.transpose(2, 3), groups=len(taps))


def wide_blur(images: Tensor, sigma: float) -> Tensor:
    """Nearly the same for a sigma of 4 or more, at a small part of the cost."""
    small = blur(functional.avg_pool2d(images, 4), sigma / 4)
    return functional.interpolate(small, scale_factor=4, mode="bilinear")


def ramp(values: Tensor, low: float, high: float) -> Tensor:
    return ((values - low) / (high - low)).clamp(0, 1)


def sample(images: Tensor, x: Tensor, y: Tensor, padding: str = "zeros") -> Tensor:
    """Bilinear, at coordinates counted in pixels from the centre."""
    grid = torch.stack([x[:, 0], y[:, 0]], -1) * (2 / images.shape[-1])
    return functional.grid_sample(images, grid, padding_mode=padding, align_corners=False)


def noise_tables(device: torch.device) -> Tensor:
    """Noise of unit variance, from a grain of one pixel upwards. Looking it up is much cheaper than
    making it anew for each image."""
    frequency = torch.fft.fftfreq(TABLE_SIDE, device=device)
    squared = frequency[:, None] ** 2 + frequency[None, : TABLE_SIDE // 2 + 1] ** 2
    tables = []
    for step in range(OCTAVES * GRAINS_PER_OCTAVE + 1):
        variance = 0.2 * (4 ** (step / GRAINS_PER_OCTAVE) - 1)
        white = torch.fft.rfft2(torch.randn(TABLE_SIDE, TABLE_SIDE, device=device))
        table = torch.fft.irfft2(white * torch.exp(-2 * math.pi**2 * variance * squared))
        tables.append((table - table.mean()) / table.std())
    return torch.stack(tables)


class Rng:
    """Everything drawn has shape (count, 1, 1, 1) or (count, 1, side, side), so it broadcasts."""

    def __init__(self, count: int, side: int, device: torch.device) -> None:
        self.count, self.side, self.device = count, side, device
        self.tables = noise_tables(device)

    def between(self, low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(self.count, 1, 1, 1, device=self.device)

    def scale_between(self, low: float, high: float) -> Tensor:
        return self.between(math.log(low), math.log(high)).exp()

    def chance(self, probability: float | Tensor) -> Tensor:
        return (self.between(0, 1) < probability).float()

    def noise(self, finest: float, coarsest: float) -> Tensor:
        """Of unit variance. Each image has its own grain: the pixels across one feature."""
        step = (self.scale_between(finest, coarsest).log2() * GRAINS_PER_OCTAVE).round().long()
        top, left = (self.between(0, TABLE_SIDE - self.side).long() for _ in range(2))
        line = torch.arange(self.side, device=self.device)
        start = (step * TABLE_SIDE + top) * TABLE_SIDE + left
        return self.tables.view(-1)[start + (line[:, None] * TABLE_SIDE + line)]

    def mixed_noise(self, finest: float, coarsest: float) -> Tensor:
        """A fine and a coarse grain, in any proportion."""
        middle, mix = math.sqrt(finest * coarsest), self.between(0.15, math.pi / 2 - 0.15)
        return mix.cos() * self.noise(finest, middle) + mix.sin() * self.noise(middle, coarsest)

    def axes(self, angle: Tensor) -> tuple[Tensor, Tensor]:
        """Each pixel's coordinates from the centre, along axes turned by `angle`."""
        line = torch.arange(self.side, device=self.device) - (self.side - 1) / 2
        x, y = line[None, :], line[:, None]
        return x * angle.cos() - y * angle.sin(), x * angle.sin() + y * angle.cos()

    def any_axes(self, shift: float = 0) -> tuple[Tensor, Tensor]:
        x, y = self.axes(self.between(0, math.tau))
        return x + self.between(-shift, shift), y + self.between(-shift, shift)

    def view(self, images: Tensor, least_zoom: float, most_zoom: float) -> Tensor:
        """Of 8-bit images: any part, at any angle, perhaps mirrored, from 0 to 1."""
        x, y = self.any_axes()
        zoom, side = self.scale_between(least_zoom, most_zoom), 1 - 2 * self.chance(0.5)
        reach = images.shape[-1] / 4
        x, y = side * x / zoom + self.between(-reach, reach), y / zoom + self.between(-reach, reach)
        return sample(images / 255, x, y, "reflection")
