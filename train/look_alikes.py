"""Synthetic fingers that share one ridge flow and period, and differ only in their minutiae."""

import math

import torch
from fields import blur, ramp, wide_blur
from losses import TYPICAL_PERIOD, flow_and_period
from prints import TILE, Channel
from torch import Tensor
from torch.nn import functional

ENVELOPE = 0.42  # a filter's standard deviation, in periods
GROWING_ROUNDS = 18
GAIN = 2.5


def flow_of(tile: Tensor) -> Tensor:
    """Of a labelled print: the cosine and sine of twice the direction, the period, and the mask."""
    planes = tile[None] / 255
    mask = planes[:, Channel.MASK, None]
    flow, log_period = flow_and_period((2 * planes[:, Channel.RIDGES, None] - 1) * mask)
    weight = functional.avg_pool2d(mask * planes[:, Channel.TRUST, None], 4) + 1e-4
    period = TYPICAL_PERIOD * (blur(log_period * weight, 8) / blur(weight, 8)).exp()
    coarse = torch.cat([blur(flow * weight, 3.5), period.clamp(7.5, 11.5)], 1)
    return torch.cat([functional.interpolate(coarse, size=TILE, mode="bilinear"), mask], 1)


def arch_flow() -> Tensor:
    """The same of a random plain arch, the pattern whose fingers are most alike."""
    height, width, lean, period, across, along = torch.rand(6).tolist()
    line = torch.arange(TILE) - TILE / 2
    y, x = torch.meshgrid(-line, line, indexing="ij")
    offset = (x - 0.3 * (lean - 0.5) * y) / (90 + 70 * width)
    slope = -(0.5 + 1.7 * height) * ramp(y, -190, 130) * offset * torch.exp(-offset.square() / 3)
    turn = 2 * torch.atan(slope)
    mask = (x / (170 + 80 * across)).abs() ** 3 + (y / (215 + 35 * along)).abs() ** 3 < 1
    return torch.stack([turn.cos(), turn.sin(), 8.5 + 2 * period - y / 400, mask.float()])[None]


def filter_along(ridges: Tensor, flow: Tensor, gains: list[float]) -> Tensor:
    """A round for each gain of a Gabor filter that follows the flow, at the ridges' resolution."""
    side = ridges.shape[-1]
    cos, sin, period, _ = functional.avg_pool2d(flow, TILE // side)[0]
    direction, period = torch.atan2(sin, cos) / 2, period * side / TILE
    radius = 8 * side // TILE
    offsets = torch.cartesian_prod(*[torch.arange(-radius, radius + 1, device=flow.device)] * 2)
    down, right = offsets.T[..., None, None] / period
    window = torch.exp(-(down.square() + right.square()) / (2 * ENVELOPE**2))
    wave = torch.cos(math.tau * (right * direction.sin() + down * direction.cos()))
    taps = window * (wave - (window * wave).sum(0) / window.sum(0)) / (window * wave * wave).sum(0)
    for gain in gains:
        padded, response = functional.pad(ridges, (radius,) * 4), torch.zeros_like(ridges)
        for tap, (top, left) in zip(taps, (offsets + radius).tolist(), strict=True):
            response.addcmul_(tap, padded[..., top : top + side, left : left + side])
        ridges = (gain * response).clamp(-1, 1)
    return ridges


def grow(flow: Tensor, count: int) -> Tensor:
    """Tiles without minutia labels. Ridges spread from seeds, and the fewer the seeds, the fewer
    the minutiae where they meet."""
    blank = flow.new_zeros(count, 1, TILE // 2, TILE // 2)
    density = 0.005 * 6 ** torch.rand(count, 1, 1, 1, device=flow.device)
    seeds = (torch.rand_like(blank) < density) * torch.randn_like(blank).sign()
    grown = filter_along(seeds, flow, [GAIN] * GROWING_ROUNDS)
    enlarged = functional.interpolate(grown, size=TILE, mode="bilinear")
    mask = (wide_blur(flow[:, 3:], 8) > 0.5).float()
    tiles = flow.new_zeros(count, len(Channel), TILE, TILE)
    tiles[:, Channel.MASK, None] = tiles[:, Channel.TRUST, None] = mask
    tiles[:, Channel.RIDGES, None] = (filter_along(enlarged, flow, [1.2]) * mask + 1) / 2
    return (tiles * 255).round().byte()
