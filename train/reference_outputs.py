"""Writes what PyTorch makes of a small image, for the test that holds the C network to it.

The file is of little-endian 32-bit floats, row by row: the greys, then the coarse output, then the
fine one, with each cell's channels together.
"""

import argparse
from pathlib import Path

import torch
from ridge_net import LEVELS, load, network_input
from torch import Tensor
from torch.nn import functional

WIDTH, HEIGHT = 72, 56  # no multiples of the network's granule, so that padding is tested
COARSE_CHANCES, COARSE_CHANNELS = [3, 4], 5
FINE_CHANCES, FINE_CHANNELS = [4], 7


def noisy_ridges() -> Tensor:
    """Arcs with one minutia, under uneven light."""
    y, x = torch.meshgrid(torch.arange(HEIGHT), torch.arange(WIDTH), indexing="ij")
    phase = torch.hypot(x - 20.0, y - 130.0) * 0.7 + torch.atan2(y - 27.0, x - 35.0)
    noise = torch.randn(HEIGHT, WIDTH, generator=torch.Generator().manual_seed(1))
    return (100 + x + 50 * phase.cos() + 20 * noise).round().clamp(0, 255)


def kept(output: Tensor, step: int, channels: int, chances: list[int]) -> Tensor:
    cells = output[0, :channels, : HEIGHT // step, : WIDTH // step].permute(1, 2, 0).clone()
    cells[..., chances] = cells[..., chances].sigmoid()
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()

    greys, granule = noisy_ridges(), 2 ** len(LEVELS)
    planes = network_input(greys[None, None] / 255)
    planes = functional.pad(planes, (0, -WIDTH % granule, 0, -HEIGHT % granule))
    with torch.no_grad():
        coarse, fine = load(options.weights)(planes)
    parts = (
        greys,
        kept(coarse, 4, COARSE_CHANNELS, COARSE_CHANCES),
        kept(fine, 2, FINE_CHANNELS, FINE_CHANCES),
    )
    torch.cat([part.flatten() for part in parts]).numpy().astype("<f4").tofile(options.output)


if __name__ == "__main__":
    main()
