"""What was touched: photographs of real surfaces, and drawn patterns that they lack.

A pattern is a natural logarithm of brightness, so that patterns add up.
"""

import math

import torch
from fields import Rng, ramp, sample
from torch import Tensor


def photographed(rng: Rng, photographs: Tensor) -> Tensor:
    """At its own contrast or, as when a faint mark's picture is stretched, at a greater one."""
    pattern = torch.log(rng.view(photographs, 0.55, 1.9) + 0.12)
    pattern = pattern - pattern.mean((2, 3), keepdim=True)
    spread = pattern.square().mean((2, 3), keepdim=True).sqrt() + 0.004
    return pattern * (rng.scale_between(0.05, 0.5) / spread) ** rng.between(0.3, 1)


def halftone(rng: Rng, tone: Tensor) -> Tensor:
    """A screen of dots or lines that follows a picture's tone."""
    x, y = rng.any_axes()
    frequency = math.tau / rng.scale_between(3, 15)
    screen = torch.cos(x * frequency) + torch.cos(y * frequency) * rng.chance(0.75)
    level = rng.between(-0.8, 0.8) + rng.between(0, 4) * tone + 0.15 * rng.noise(1.5, 5)
    return torch.tanh((screen + level) * rng.scale_between(1, 4)) / 2


def fine_lines(rng: Rng, distance: Tensor) -> Tensor:
    """Level curves of a distance in pixels, about as close together as ridges."""
    wave = torch.cos(distance * math.tau / rng.scale_between(5, 24))
    return -torch.sigmoid((wave - rng.between(-0.2, 0.85)) * rng.scale_between(2, 10))


def guilloche(rng: Rng) -> Tensor:
    """The waves and rosettes of cheques and banknotes, and the rings of turned metal."""
    x, y = rng.any_axes(shift=160)
    wavelength, lean = rng.scale_between(35, 320), rng.between(-0.03, 0.03)
    height = wavelength * rng.between(0, 0.2)
    radius = torch.hypot(x, y * rng.scale_between(1, 1.4) ** rng.chance(0.4))
    petals = rng.between(4, 24).round() * torch.atan2(y, x)
    is_round = rng.chance(0.5)
    across = torch.lerp(y, radius, is_round)
    along = torch.lerp(x * math.tau / wavelength + y * lean, petals, is_round)
    height = torch.lerp(height, radius * rng.between(0, 0.08) * rng.chance(0.5), is_round)
    swing = height * torch.sin(along)
    crossed = fine_lines(rng, across - swing) * rng.chance(0.45)
    return torch.minimum(fine_lines(rng, across + swing), crossed) + 0.3


def streaks(rng: Rng) -> Tensor:
    """Of unit variance: the straight grain of brushed metal, or the sweep of a brush or cloth."""
    x, y = rng.any_axes()
    y = y + x * x * rng.between(-0.003, 0.003) * rng.chance(0.6)
    y = y + rng.between(0, 8) * rng.noise(70, 200) * rng.chance(0.4)
    return sample(rng.mixed_noise(1.5, 9), x / rng.scale_between(3, 40), y * 0.8, "reflection")


def plastic(rng: Rng) -> Tensor:
    """Wrinkles that catch the light, or the cells of a moulded grain."""
    height = rng.mixed_noise(8, 130)
    creases = torch.exp(-(height * rng.scale_between(3, 14)).square())
    return creases * rng.between(-1, 1) + 0.25 * torch.tanh(height * rng.scale_between(1, 20))


def tape(rng: Rng) -> Tensor:
    """The edge of lifting tape, with bubbles or crepe under it."""
    x, y = rng.any_axes(shift=150)
    edge = torch.exp(-(y / rng.scale_between(1, 5)).square()) * rng.between(-1.5, 0.7)
    bubble = rng.noise(10, 45) - rng.between(1.3, 2.4)
    bubbles = 0.4 * ramp(bubble, 0, 0.1) - torch.exp(-(bubble * 12).square())
    crepe = torch.cos(x * math.tau / rng.scale_between(5, 30) + 2.5 * rng.mixed_noise(8, 50))
    under = rng.between(-0.5, 0.3) + torch.lerp(bubbles, 0.4 * crepe, rng.chance(0.35))
    return edge + ramp(y, -1, 1) * under


def surface(rng: Rng, photographs: Tensor, severity: Tensor) -> Tensor:
    """The pattern of one surface for each image."""
    first, second = photographed(rng, photographs), photographed(rng, photographs.roll(1, 0))
    patch = ramp(rng.noise(80, 250) + rng.between(-0.3, 3), 0, 0.05)  # printing ends somewhere
    patterns = [
        (halftone(rng, second), 0.09),
        (guilloche(rng), 0.1),
        (0.35 * streaks(rng), 0.14),
        (plastic(rng), 0.08),
        (tape(rng), 0.07),
    ]
    drawn = torch.stack(
        [each * rng.chance(share) * rng.scale_between(0.08, 0.7) for each, share in patterns]
    )
    mottle = (rng.mixed_noise(1.5, 12) + rng.mixed_noise(12, 120)) * rng.between(0, 0.33) ** 2
    texture = first * rng.chance(0.75) + second * rng.chance(0.25) + drawn.sum(0) * patch + mottle
    return texture * (0.06 + severity) + rng.noise(120, 250) * rng.between(0, 0.15)
