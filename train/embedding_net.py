"""The embedding network, what it is shown, and how its embeddings are compared.

src/embed/patch.c and src/match/descriptors/embedding.h do the same in C.
"""

import math

import torch
from losses import TYPICAL_PERIOD
from network import Network
from templates import ANGLE_STEP, CELL, MAX_QUALITY, PERIOD_STEPS, Templates, cells_at
from torch import Tensor

SIDE = 32  # samples
STEP = 5  # pixels between them
TENT = 2  # samples from a minutia to where it fades out
PERIOD_RANGE = 4  # pixels either side of the typical period
# What mirroring does to each plane of a patch.
MIRROR_SIGNS = (1, 1, -1, 1, 1, -1, 1, -1)

CELLS = 4 * 4
BITS = 32  # for each cell, which also has a weight
HEAD_CHANNELS = 48  # inference works on sixteen at a time
NEUTRAL_BITS = 12  # if more differ, a cell counts against a pair
NATS_PER_BIT = 0.25

# The screen's code is the first few bits of each cell. Only the mark's weights count for it.
CODE_BITS = 8
NEUTRAL_CODE_BITS = 3
NATS_PER_CODE_BIT = 0.5


class EmbeddingNet(Network):
    def __init__(self) -> None:
        super().__init__(len(MIRROR_SIGNS))
        tensor = self.layer(self.layer(self.layer(0, 32), 48, stride=2), 48)
        tensor = self.blocks(self.layer(tensor, 96, stride=2), 1)
        tensor = self.blocks(self.layer(tensor, 128, stride=2), 1)
        self.layer(tensor, HEAD_CHANNELS, kernel=1, relu=False, is_head=True)


def ridge_planes(maps: Tensor, anchors: Tensor, zoom: Tensor) -> Tensor:
    """Clarity; and times that the flow, the period, the wave and its slope across the patch."""
    x, y, direction, zoom = (each[..., None, None] for each in (*anchors.unbind(-1), zoom))
    line = (torch.arange(SIDE, device=maps.device) - (SIDE - 1) / 2) * STEP
    ahead, right = line * zoom, line[:, None] * zoom
    x = x + ahead * direction.cos() + right * direction.sin()
    y = y - ahead * direction.sin() + right * direction.cos()
    flow, period, clarity, phase = cells_at(maps, x, y).unbind(-1)
    flow, period = flow * ANGLE_STEP / 2, period.clamp(min=1) / PERIOD_STEPS
    off_x, off_y = ((axis + 0.5) % CELL - (CELL + 1) / 2 for axis in (x, y))
    phase = phase * ANGLE_STEP + math.tau * (off_x * flow.sin() + off_y * flow.cos()) / period
    turn = flow - direction
    stretch = ((period / zoom - TYPICAL_PERIOD) / PERIOD_RANGE).clamp(-1, 1)
    planes = [(2 * turn).cos(), (2 * turn).sin(), stretch, phase.cos(), phase.sin() * turn.cos()]
    return torch.stack([torch.ones_like(turn), *planes], 2) * clarity[:, :, None] / MAX_QUALITY


def minutia_planes(minutiae: Tensor, anchors: Tensor, zoom: Tensor) -> Tensor:
    """Each minutia's direction times its confidence, under a tent."""
    x, y, turn = (minutiae[:, None, :, :3] - anchors[:, :, None]).unbind(-1)
    cos, sin = anchors[..., 2:].cos(), anchors[..., 2:].sin()
    line = torch.arange(SIDE, device=anchors.device) - (SIDE - 1) / 2
    columns, rows = (
        (1 - ((offset / (STEP * zoom[..., None]))[..., None] - line).abs() / TENT).clamp(min=0)
        for offset in (x * cos - y * sin, x * sin + y * cos)
    )
    amounts = [minutiae[:, None, :, 3] * part for part in (turn.cos(), turn.sin())]
    return torch.stack([(rows * each[..., None]).mT @ columns for each in amounts], 2).clamp(-1, 1)


def patches(templates: Templates, anchors: Tensor, zoom: Tensor) -> Tensor:
    """By template, anchor, plane, row and column. An anchor is x, y and a direction, along which
    the rows run. `zoom` shrinks a finger into another."""
    ridges = ridge_planes(templates.maps, anchors, zoom)
    return torch.cat([ridges, minutia_planes(templates.minutiae, anchors, zoom)], 2)


def bits_and_weights(output: Tensor, hardness: Tensor) -> tuple[Tensor, Tensor]:
    """At a hardness of 1 the bits are signs, as they are stored."""
    soft = output[:, :BITS].tanh()
    return soft + hardness * (soft.sign() - soft).detach(), output[:, BITS, None].sigmoid()


def embeddings_of(output: Tensor, hardness: Tensor) -> Tensor:
    """A row for each patch: its bits times their cells' weights, and then the weights."""
    bits, weights = bits_and_weights(output, hardness)
    return torch.cat([bits * weights, weights], 1).flatten(1)


def log_odds(first: Tensor, second: Tensor) -> Tensor:
    """That each of the first embeddings shows the same skin as each of the second."""
    bits, weights = first.split(BITS * CELLS, 1)
    factors = NATS_PER_BIT * torch.cat([bits / 2, (NEUTRAL_BITS - BITS / 2) * weights], 1)
    return factors @ second.T


def code_log_odds(of_marks: Tensor, of_prints: Tensor, hardness: Tensor) -> Tensor:
    """The same, from the codes alone."""
    bits, weights = bits_and_weights(of_marks, hardness)
    shown = (weights > 0.5).float()
    others = bits_and_weights(of_prints, hardness)[0][:, :CODE_BITS]
    agreement = (bits[:, :CODE_BITS] * shown).flatten(1) @ others.flatten(1).T
    cells = shown.flatten(1).sum(1, keepdim=True)
    return NATS_PER_CODE_BIT * (agreement / 2 - (CODE_BITS / 2 - NEUTRAL_CODE_BITS) * cells)
