"""Templates of simulated prints and marks of the same fingers, with the points that they share."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import torch
from dataset import Dataset, Material
from deposit import Placement, draw_placement, touch
from fields import Rng, sample
from look_alikes import arch_flow, flow_of, grow
from network import Network
from prints import TILE, Channel
from scene import LIGHT_SHARE, picture
from templates import CELL, MAX_QUALITY, Templates, along_flow, cells_at, extract
from torch import Tensor

MARK_SIDE = 352
BATCH = 64
PRINT_MINUTIAE, MARK_MINUTIAE = 128, 80
RIDGE_POINTS = 8  # anchors of a mark that are not minutiae
REAL_REPEATS = 11  # how often each real tile is used, against once for a synthetic one
FAMILY_SIZE = 16
ARCH_SHARE = 0.15
PRINT_SEVERITY = 0.3
MAX_TWIST, MAX_CREEP = 7, 1.3  # pixels: over the whole mark, and over a few ridges

SAME_MINUTIA_PIXELS, SAME_MINUTIA_RADIANS = 13, 0.6
DIRECTION_STEP = 12  # pixels
UNPAIRED_WEIGHT = 0.15


class Marks(NamedTuple):
    maps: Tensor
    minutiae: Tensor
    fingers: Tensor  # the numbers of their prints
    anchors: Tensor  # the minutiae, and then the other points
    partners: Tensor  # the same anchors in the print
    paired: Tensor  # whether the partner is one of the print's minutiae
    weights: Tensor  # how often to learn from each; 0 if either template has no ridges there


class Views(NamedTuple):
    prints: Templates  # a family fills a block of FAMILY_SIZE
    sources: Tensor  # for each print; equal if they may show the same skin
    is_real: Tensor  # for each print
    marks: Marks


def with_families(dataset: Dataset, count: int) -> Dataset:
    """Adds fingers that share a flow, so that flow alone cannot tell skin apart."""
    areas = (dataset.tiles[: len(dataset.sources), Channel.TRUST] / 255).mean((1, 2))
    flows = (
        arch_flow().to(areas.device)
        if number < ARCH_SHARE * count
        else flow_of(dataset.tiles[tile])
        for number, tile in enumerate(torch.multinomial(areas, count, replacement=True).tolist())
    )
    return dataset._replace(
        tiles=torch.cat([dataset.tiles, *(grow(flow, FAMILY_SIZE) for flow in flows)])
    )


def simulate_print(rng: Rng, material: Material) -> Tensor:
    severity, zero = PRINT_SEVERITY * rng.between(0, 1) ** 2, rng.between(0, 0)
    finger = touch(rng, material, severity, Placement(*rng.axes(zero), zero + 1))
    return picture(rng, material, finger, severity, light=zero)[0]


def strained(rng: Rng, placement: Placement) -> Placement:
    """Both views come from one impression, so the mark must be bent as a second one would be."""
    twist, creep = MAX_TWIST * rng.between(0, 1) ** 2, rng.between(0, MAX_CREEP)
    x, y = (axis + twist * rng.noise(80, 160) + creep * rng.noise(22, 45) for axis in placement[:2])
    return Placement(x, y, placement.side)


def simulate_mark(rng: Rng, material: Material) -> tuple[Tensor, Placement]:
    severity, placement = rng.between(0, 1), strained(rng, draw_placement(rng, vary=False))
    finger = touch(rng, material, severity, placement)
    return picture(rng, material, finger, severity, rng.chance(LIGHT_SHARE))[0], placement


def ridge_points(maps: Tensor) -> Tensor:
    """Anchors in clear cells, facing either way along the ridges."""
    clarity = maps[..., 2].flatten(1).float()
    place = (clarity * torch.rand_like(clarity)).topk(RIDGE_POINTS).indices
    x, y = (CELL * (axis + 0.4) for axis in (place % maps.shape[2], place // maps.shape[2]))
    return torch.stack([x, y, along_flow(math.tau * torch.rand_like(x), cells_at(maps, x, y))], -1)


def carry(anchors: Tensor, placement: Placement) -> Tensor:
    """From a mark to its tile."""
    x, y, direction = anchors[:, None, None].unbind(-1)
    x, y = x - (MARK_SIDE - 1) / 2, y - (MARK_SIDE - 1) / 2
    tail, tip = (
        sample(
            torch.cat(placement[:2], 1),
            x + at * direction.cos(),
            y - at * direction.sin(),
            "border",
        )[:, :, 0]
        + (TILE - 1) / 2
        for at in (0, DIRECTION_STEP)
    )
    right, down = (tip - tail).unbind(1)
    return torch.stack([*tail.unbind(1), torch.atan2(-down, right)], -1)


def pair_up(marks: Templates, placement: Placement, prints: Templates, fingers: Tensor) -> Marks:
    """A partner is the print's own minutia where it has one, so its errors are real ones."""
    points = ridge_points(marks.maps)
    anchors = torch.cat([marks.minutiae[..., :3], points], 1)
    confidence = torch.cat([marks.minutiae[..., 3], torch.ones_like(points[..., 0])], 1)
    carried = carry(anchors, placement)
    cells = cells_at(prints.maps, carried[..., 0], carried[..., 1])
    x, y, turn = (prints.minutiae[:, None, :, :3] - carried[:, :, None]).unbind(-1)
    fits = (turn.cos() > math.cos(SAME_MINUTIA_RADIANS)) & (prints.minutiae[:, None, :, 3] > 0)
    distance, nearest = torch.hypot(x, y).masked_fill(~fits, math.inf).min(-1)
    paired = distance < SAME_MINUTIA_PIXELS
    carried[..., 2] = along_flow(carried[..., 2], cells)
    own = prints.minutiae[..., :3].take_along_dim(nearest[..., None], 1)
    clarity = cells_at(marks.maps, anchors[..., 0], anchors[..., 1])[..., 2] * cells[..., 2]
    weights = (confidence * clarity).sqrt() / MAX_QUALITY * torch.where(paired, 1, UNPAIRED_WEIGHT)
    partners = torch.where(paired[..., None], own, carried)
    return Marks(*marks, fingers, anchors, partners, paired, weights)


def batches(count: int, device: torch.device) -> Iterator[Tensor]:
    yield from torch.arange(math.ceil(count / BATCH) * BATCH, device=device).split(BATCH)


@torch.no_grad()
def make_views(ridge_net: Network, dataset: Dataset, families: int, mark_count: int) -> Views:
    dataset, device = with_families(dataset, families), dataset.tiles.device
    real, tiles = len(dataset.sources), torch.arange(len(dataset.tiles), device=device)
    sources = torch.cat([dataset.sources, tiles[real:] + dataset.sources.max()])
    tiles = torch.cat([tiles[real:].flip(0)] + [tiles[:real]] * REAL_REPEATS)
    tiles = tiles[: len(tiles) // BATCH * BATCH]

    rng = Rng(BATCH, TILE, device)
    images = (simulate_print(rng, dataset.material(some)) for some in tiles.split(BATCH))
    made = [extract(ridge_net, image, PRINT_MINUTIAE) for image in images]
    prints = Templates(*map(torch.cat, zip(*made, strict=True)))

    rng, marks = Rng(BATCH, MARK_SIDE, device), []
    for numbers in batches(mark_count, device):
        fingers = numbers % len(tiles)
        image, placement = simulate_mark(rng, dataset.material(tiles[fingers]))
        found = extract(ridge_net, image, MARK_MINUTIAE)
        marks.append(pair_up(found, placement, prints.take(fingers), fingers))
    joined = Marks(*map(torch.cat, zip(*marks, strict=True)))
    return Views(prints, sources[tiles], tiles < real, joined)
