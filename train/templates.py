"""Templates from the ridge network's outputs, much as src/extract makes them, but in batches."""

import math
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from loop import infer
from losses import TYPICAL_PERIOD
from network import Network
from ridge_net import network_input
from torch import Tensor
from torch.nn import functional

# As in docs/reference/template-format.md.
HEADER_SIZE = 26
MINUTIA_FIELDS = np.dtype([("x", ">u2"), ("y", ">u2"), ("angle", "u1"), ("quality", "u1")])
X_MASK = 0x3FFF
CELL = 8
ANGLE_STEP = math.tau / 256
PERIOD_STEPS = 8
MAX_QUALITY = 100

PHASE_RADIUS = 6
MIN_PRESENCE, MIN_CLARITY, MIN_HEAT = 0.4, 0.2, 0.08


class Templates(NamedTuple):
    maps: Tensor  # bytes by row and column: flow, period, clarity, phase
    minutiae: Tensor  # x, y, direction in radians, and confidence, which is 0 in unused rows

    def take(self, numbers: Tensor) -> "Templates":
        return Templates(self.maps[numbers], self.minutiae[numbers])


def read_template(path: Path) -> Templates:
    """A batch of one, from a .wht file."""
    data = path.read_bytes()
    count, columns, rows = struct.unpack_from(">5x3H", data)
    found = np.frombuffer(data, MINUTIA_FIELDS, count, HEADER_SIZE)
    cells = np.frombuffer(data, np.uint8, rows * columns * 4, HEADER_SIZE + found.nbytes)
    fields = found["x"] & X_MASK, found["y"], found["angle"] * ANGLE_STEP
    minutiae = np.stack([*fields, found["quality"] / MAX_QUALITY], -1)
    return Templates(
        torch.tensor(cells).view(1, rows, columns, 4), torch.tensor(minutiae).float()[None]
    )


def cells_at(maps: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """The cells under some points of each map, as floats; zeros off the map."""
    count, rows, columns, _ = maps.shape
    column, row = (((axis + 0.5) // CELL).long() for axis in (x, y))
    inside = (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
    number = ((row * columns + column) * inside).view(count, -1)
    cells = maps.view(torch.int32).flatten(1).gather(1, number).view_as(inside) * inside
    return cells[..., None].view(torch.uint8).float()


def along_flow(direction: Tensor, cells: Tensor) -> Tensor:
    """Of the two directions of the cells' ridges, the nearer."""
    turn = cells[..., 0] * ANGLE_STEP / 2 - direction
    return direction + (turn + math.pi / 2) % math.pi - math.pi / 2


def phases(response: Tensor, direction: Tensor, period: Tensor) -> Tensor:
    """The response, demodulated under a tent round each cell's centre."""
    side = 2 * PHASE_RADIUS + 1
    padded = functional.pad(response, (PHASE_RADIUS - CELL // 2, PHASE_RADIUS) * 2)
    windows = padded.unfold(1, side, CELL).unfold(2, side, CELL)
    offsets = torch.arange(side, device=response.device) - PHASE_RADIUS
    down, right = (
        (PHASE_RADIUS + 1 - offsets.abs())
        * torch.exp(-1j * math.tau * offsets * (slope / period)[..., None])
        for slope in (direction.cos(), direction.sin())
    )
    return ((windows * right[..., None, :]).sum(-1) * down).sum(-1).angle()


def make_maps(coarse: Tensor, fine: Tensor) -> Tensor:
    cos, sin, log_period, presence, clarity = functional.avg_pool2d(coarse[:, :5], 2).unbind(1)
    flow = (torch.atan2(sin, cos) / ANGLE_STEP).round() % 256
    period = (TYPICAL_PERIOD * log_period.exp()).clamp(5, 20)
    clarity = clarity.sigmoid()
    on_print = (presence.sigmoid() >= MIN_PRESENCE) & (clarity >= MIN_CLARITY)
    phase = phases(functional.pixel_shuffle(fine[:, :4], 2)[:, 0], flow * ANGLE_STEP / 2, period)
    cells = torch.stack(
        [flow, period * PERIOD_STEPS, clarity * MAX_QUALITY, phase / ANGLE_STEP], -1
    )
    return (cells.round() % 256 * on_print[..., None]).byte()


def find_minutiae(fine: Tensor, maps: Tensor, count: int) -> Tensor:
    """The heat's peaks. Whether a skeleton would confirm one, and how well, is left to chance."""
    logits = fine[:, 4]
    peaks = logits.sigmoid() * (logits == functional.max_pool2d(logits, 5, 1, 2))
    heat, place = peaks.flatten(1).topk(count)
    x, y = 2 * (place % fine.shape[-1]) + 0.5, 2 * (place // fine.shape[-1]) + 0.5
    cos, sin = (fine[:, channel].flatten(1).gather(1, place) for channel in (5, 6))
    cells, direction = cells_at(maps, x, y), torch.atan2(sin, cos)
    clarity = cells[..., 2] / MAX_QUALITY
    tip = clarity * (0.3 + 0.7 * torch.rand_like(heat)) * (torch.rand_like(heat) < 0.3 + 1.5 * heat)
    confidence = (0.7 * heat + 0.5 * tip).clamp(max=1) * (heat >= MIN_HEAT) * (clarity > 0)
    return torch.stack([x, y, (direction + along_flow(direction, cells)) / 2, confidence], -1)


@torch.no_grad()
def extract(net: Network, grey: Tensor, most_minutiae: int) -> Templates:
    coarse, fine = infer(net, network_input(grey))
    maps = make_maps(coarse, fine)
    return Templates(maps, find_minutiae(fine, maps, most_minutiae))
