"""What a finger leaves, and how ink, powder or a reagent shows it.

Each image has a severity from 0 to 1. Near 0 it is an ordinary inked or live print; near 1 it is a
faint, partial mark.
"""

import math
from typing import NamedTuple

import torch
from dataset import Material
from fields import Rng, blur, ramp, sample, wide_blur
from prints import Channel
from torch import Tensor
from torch.nn import functional

SMEAR_STEPS = 5


class Deposit(NamedTuple):
    """One finger on the surface, with what is true of it."""

    ink: Tensor  # 0 to 1
    present: Tensor  # 1 where ridges were left
    trust: Tensor  # how far the labels are to be believed
    ridges: Tensor  # -1 to 1, positive where ink would lie; also where none was left
    heat: Tensor
    direction: Tensor  # two channels


class Placement(NamedTuple):
    """Where each pixel lies in its tile, counted from the centre."""

    x: Tensor
    y: Tensor
    side: Tensor  # -1 if mirrored, or 1


def draw_placement(rng: Rng, vary: bool) -> Placement:
    """A turn, a shift and a bend. To `vary` is to rescale and mirror tiles into other fingers."""
    x, y = rng.axes(rng.between(0, math.tau))
    zoom = rng.scale_between(0.8, 1.4) if vary else rng.scale_between(0.96, 1.04)
    stretch = rng.scale_between(0.9, 1.11) if vary else rng.scale_between(0.95, 1.05)
    side = 1 - 2 * rng.chance(0.5 if vary else 0)
    bend = rng.between(0, 9 if vary else 6)
    reach = 85 if vary else 50
    x = side * x * zoom * stretch + rng.between(-reach, reach) + bend * rng.noise(110, 200)
    y = y * zoom / stretch + rng.between(-1.2 * reach, reach) + bend * rng.noise(110, 200)
    return Placement(x, y, side)


def place(tiles: Tensor, placement: Placement) -> Tensor:
    x, y, side = placement
    placed = sample(tiles / 255, x, y)

    # A direction in the tile comes back through the inverse of the map's Jacobian. y points down.
    cos, sin = (2 * placed[:, Channel.DIRECTION_COS :] - 1).split(1, 1)
    (x_down, x_right), (y_down, y_right) = (torch.gradient(axis, dim=(2, 3)) for axis in (x, y))
    turned = side * torch.cat([y_down * cos + x_down * sin, y_right * cos + x_right * sin], 1)
    turned = turned / (turned.square().sum(1, keepdim=True).sqrt() + 0.02)
    return torch.cat([placed[:, : Channel.DIRECTION_COS], turned], 1)


def pressure(rng: Rng) -> Tensor:
    """Below 0 ridges print thin; above it they flood the valleys."""
    return rng.between(-0.6, 0.7) + rng.between(0, 0.4) * rng.mixed_noise(25, 90)


def draw_ridges(rng: Rng, ridges: Tensor) -> Tensor:
    """Ink for ideal ridges: ragged, with pores, and now and then a thin ridge in each valley."""
    ragged = rng.between(0.05, 0.55) * rng.mixed_noise(1.7, 8)
    pores = ramp(rng.noise(2.2, 3.4), 1.1, 1.9) * rng.chance(0.5) * 1.3
    incipient = ramp(-ridges, 0.8, 1) * ramp(rng.noise(5, 14), 0, 1) * rng.chance(0.06) * 1.3
    relief = ridges + pressure(rng) + ragged - pores + incipient
    return torch.sigmoid(relief * rng.scale_between(2, 10))


def vary_ink(rng: Rng, ink: Tensor) -> Tensor:
    """A real print's own ink, as another pressure would have left it."""
    ink = ink ** rng.scale_between(0.6, 2)
    detail = ink - wide_blur(ink, 6)
    relief = detail / (wide_blur(detail.abs(), 6) + 0.03)
    pressed = torch.sigmoid((relief + 1.2 * pressure(rng)) * rng.scale_between(1.5, 6))
    return torch.lerp(ink, pressed, rng.chance(0.45) * rng.between(0.3, 1))


def contact(rng: Rng, severity: Tensor) -> Tensor:
    """How firmly each part of the finger touched: a patch with a rough edge and weak spots."""
    x, y = rng.any_axes(shift=0.17 * rng.side)
    radius = rng.scale_between(85, 240) + 400 * rng.chance(0.8 - severity)
    squash = rng.scale_between(1, 1.45)
    depth = radius - torch.hypot(x * squash, y / squash)
    depth = depth + rng.between(2, 22) * rng.mixed_noise(20, 80)
    weak = ramp(rng.mixed_noise(14, 100) + rng.between(0.5, 2.6) - severity, -1, 1)
    firm = torch.sigmoid(depth / rng.scale_between(2, 22))
    return firm * (weak + (1 - weak) * rng.between(0, 0.6))


def smear(rng: Rng, ink: Tensor, severity: Tensor) -> Tensor:
    """Where the finger slid, or the residue ran."""
    x, y = rng.axes(rng.between(0, 0))
    angle, length = rng.between(0, math.tau), rng.scale_between(3, 22)
    steps = [length * (step / (SMEAR_STEPS - 1) - 0.5) for step in range(SMEAR_STEPS)]
    slid = torch.stack([sample(ink, x + at * angle.cos(), y + at * angle.sin()) for at in steps])
    run = blur(ink, 3.5) * (1 + 0.12 * rng.noise(2, 6))
    spread = torch.lerp(run, slid.mean(0), rng.chance(0.45)) * rng.between(0.8, 1.9)
    where = ramp(rng.mixed_noise(25, 110) + rng.between(-2.3, 0) + severity, 0, 1.2)
    return torch.lerp(ink, spread.clamp(0, 1), where * rng.between(0.5, 1))


def pore_dots(rng: Rng, ink: Tensor) -> Tensor:
    """Soft specks, or crisp blots that may outgrow a ridge. Some pores sweat more than others."""
    smooth = blur(ink, 1.3)
    crests = smooth + rng.between(0.05, 0.25) * rng.noise(1.5, 3.5)
    spaced = (crests >= functional.max_pool2d(crests, 5, 1, 2)) * ramp(smooth, 0.15, 0.55) * 5
    spaced = spaced * (rng.noise(1, 2) < rng.between(-0.3, 1.5))
    scattered = ramp(rng.noise(1.3, 3) - rng.between(0.4, 1.5), 0, 0.4) * ink * ink
    pores = torch.lerp(spaced, scattered, rng.chance(0.4))
    pores = pores * torch.exp(rng.between(0, 0.5) * rng.noise(4, 12))
    size = rng.between(0, 1.6)
    soaked = torch.lerp(blur(pores, 1), blur(pores, 1.7), size.clamp(max=1))
    soaked = torch.lerp(soaked, blur(pores, 2.5), (size - 1).clamp(min=0))
    above_usual = soaked / (wide_blur(soaked, 12) + 0.002) * rng.between(0.5, 1.3)
    crisp = ramp(above_usual, 0.6, 1.3)
    return torch.lerp(1 - torch.exp(-soaked * rng.scale_between(4, 16)), crisp, rng.chance(0.55))


def break_into_dots(rng: Rng, ink: Tensor, severity: Tensor) -> Tensor:
    """Dry skin leaves broken ridges. Reagents show little but the pores."""
    kept = ramp(rng.mixed_noise(2, 7) + rng.between(-0.5, 1.2), -0.5, 0.5)
    broken = torch.lerp(ink, ink * kept, rng.chance(0.15 + 0.4 * severity) * rng.between(0.4, 1))
    dotted = rng.chance(0.5 * severity.sqrt() - 0.1) * rng.between(0.5, 1.1).clamp(max=1)
    return torch.lerp(broken, pore_dots(rng, ink), dotted)


def develop(rng: Rng, ink: Tensor, severity: Tensor) -> Tensor:
    """Powder and reagent come in grains and clots, and also take where there is only grease."""
    cloud = wide_blur(ink, 12)
    haze = cloud * rng.chance(0.8 * severity) * rng.between(0, 1.6) * (1 + 0.35 * rng.noise(20, 90))
    ink = 1 - (1 - ink) * (1 - haze.clamp(0, 0.9))
    soft = torch.lerp(ink, blur(ink, 1.4), rng.between(0, 1))
    grains = rng.mixed_noise(1.5, 9) * rng.between(0.12, 0.5) * ramp(cloud, 0, 0.12)
    level = rng.between(0.15, 0.45) + rng.between(0, 0.6) * cloud
    clots = torch.sigmoid((soft + grains - level) * rng.scale_between(4, 20)) * ramp(cloud, 0, 0.05)
    return torch.lerp(ink, clots, rng.chance(0.65 * severity) * rng.between(0.3, 1))


def touch(rng: Rng, material: Material, severity: Tensor, placement: Placement) -> Deposit:
    planes = place(material.tiles, placement)
    ink, mask, trust, heat, ridges = planes[:, : Channel.DIRECTION_COS].split(1, 1)
    ridges = (2 * ridges - 1) * ramp(mask, 0, 0.5)
    real = material.is_real * rng.chance(0.88)
    ink = torch.lerp(draw_ridges(rng, ridges), vary_ink(rng, ink), real)

    # Great pressure drives the residue into the valleys, and some powders take only on the edges.
    flipped = ramp(rng.noise(90, 200) + rng.between(-1, 0.5), 0, 0.5) * rng.chance(0.05 * severity)
    ink, ridges = torch.lerp(ink, 1 - ink, flipped), ridges * (1 - 2 * flipped)
    ink = ink * (1 - ramp(ridges, 0.5, 1) * rng.chance(0.05 * severity) * rng.between(0.3, 0.9))

    # Beyond its mask a real print has true fringes but no labels, so it is rarely shown whole.
    fringe = real * rng.chance(0.45 - severity)
    edge = ramp(wide_blur(mask, 4) + 0.1 * rng.noise(4, 9), 0.4, 0.9)
    firmness = contact(rng, severity)
    creases = rng.view(material.creases, 0.7, 1.6) * rng.chance(0.35)
    ink = ink * (1 - creases) * torch.maximum(edge, fringe)
    ink = smear(rng, break_into_dots(rng, ink, severity) * firmness, severity)
    present = ramp(torch.maximum(edge, fringe * mask) * firmness, 0.04, 0.16)
    trust = torch.lerp(1 - 0.97 * torch.maximum(fringe * firmness, mask * present), trust, present)
    return Deposit(ink, present, trust, ridges, heat, planes[:, Channel.DIRECTION_COS :])


def overlap(rng: Rng, first: Deposit, second: Deposit, severity: Tensor) -> Deposit:
    """Sometimes adds a second finger. Where they overlap, the stronger is the one to recover."""
    x, _ = rng.any_axes()
    added = rng.chance(0.03 + 0.2 * severity) * ramp(x - rng.between(-90, 90), 0, 50)
    ink = second.ink * added * rng.between(0.25, 1)
    strength = wide_blur(torch.cat([first.ink, ink], 1), 14)
    wins = (strength[:, 1:] > strength[:, :1] + 0.01).float()
    labels = (torch.lerp(a, b, wins) for a, b in zip(first[1:], second[1:], strict=True))
    return Deposit(1 - (1 - first.ink) * (1 - ink), *labels)


def erase(rng: Rng, finger: Deposit, share: float) -> Deposit:
    """Some images hold no ridges: the surface is bare, or has a smudge in a finger's shape."""
    erased = rng.chance(share)
    smudge = wide_blur(finger.ink, 10) * (1.3 + 0.3 * rng.mixed_noise(3, 30)) * rng.chance(0.4)
    return Deposit(
        ink=torch.lerp(finger.ink, smudge.clamp(0, 1), erased),
        present=finger.present * (1 - erased),
        trust=torch.maximum(finger.trust, erased),
        ridges=finger.ridges,
        heat=finger.heat,
        direction=finger.direction,
    )
