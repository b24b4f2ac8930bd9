"""Writes what the quantised network makes of a small image, for the test that holds C to it.

The file is of little-endian 32-bit floats, row by row: the greys, and then the planes of
ridge_planes.h.
"""

import argparse
from pathlib import Path

import torch
from integer_net import INPUT_LIMIT, IntegerNet
from ridge_net import LEVEL_LIMIT, LEVEL_RADIUS, LEVELS
from torch import Tensor
from torch.nn import functional

WIDTH, HEIGHT = 72, 56  # no multiples of the network's granule, so that padding is tested
BOX_SIDE, DETAIL_PER_GREY, POWER_SHIFT, FAINT_DETAIL = 2 * LEVEL_RADIUS + 1, 8, 8, 20.4


def noisy_ridges() -> Tensor:
    """Arcs with one minutia, under uneven light."""
    y, x = torch.meshgrid(torch.arange(HEIGHT), torch.arange(WIDTH), indexing="ij")
    phase = torch.hypot(x - 20.0, y - 130.0) * 0.7 + torch.atan2(y - 27.0, x - 35.0)
    noise = torch.randn(HEIGHT, WIDTH, generator=torch.Generator().manual_seed(1))
    return (100 + x + 50 * phase.cos() + 20 * noise).round().clamp(0, 255)


def box_sums(plane: Tensor) -> Tensor:
    wider = functional.pad(plane[None].double(), (LEVEL_RADIUS,) * 4, mode="replicate")[0]
    return wider.unfold(0, BOX_SIDE, 1).unfold(1, BOX_SIDE, 1).sum((2, 3)).long()


def input_values(greys: Tensor) -> Tensor:
    """ridge_net.network_input, rounded at each step as ridge_input_common.h rounds it."""
    weight = BOX_SIDE**4
    detail = greys.long() * weight - box_sums(box_sums(greys))
    detail = (detail.float() * (DETAIL_PER_GREY / weight)).round()
    power = box_sums(box_sums(detail.square()) >> POWER_SHIFT)
    contrast = (power.float() * (2**POWER_SHIFT / weight)).sqrt()
    levelled = (detail / (contrast + FAINT_DETAIL)).clamp(-LEVEL_LIMIT, LEVEL_LIMIT)
    planes = ((2 * greys - 255) * (INPUT_LIMIT / 255), levelled * (INPUT_LIMIT / LEVEL_LIMIT))
    return torch.stack(planes).round()


def planes_of(coarse: Tensor, fine: Tensor) -> list[Tensor]:
    coarse, fine = (
        coarse[0, :, : HEIGHT // 4, : WIDTH // 4],
        fine[0, :, : HEIGHT // 2, : WIDTH // 2],
    )
    response = functional.pixel_shuffle(fine[:4], 2)
    return [coarse[:3], coarse[3:5].sigmoid(), response, fine[4].sigmoid(), fine[5:7]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()

    greys, granule = noisy_ridges(), 2 ** len(LEVELS)
    planes = input_values(greys)[None]
    planes = functional.pad(planes, (0, -WIDTH % granule, 0, -HEIGHT % granule))
    parts = [greys, *planes_of(*IntegerNet.read(options.weights)(planes))]
    torch.cat([part.flatten() for part in parts]).numpy().astype("<f4").tofile(options.output)


if __name__ == "__main__":
    main()
