"""The degradation model: from clean prints to simulated impressions and scene marks.

Each image draws a severity from 0 to 1. Near 0 it is an ordinary inked or live print; near 1 it is
a faint, partial mark under clutter.
"""

import math
from dataclasses import dataclass

import torch
from fields import Dice, blur, ramp, sample
from prints import Channel
from stock import Stock
from torch import Tensor

CLUTTER_LAYERS = 4
JPEG_BLOCK = 8


@dataclass
class Touch:
    """One finger on the surface, with what is true of it."""

    ink: Tensor  # 0 to 1
    present: Tensor  # 1 where ridges were left
    trust: Tensor  # how far the labels are to be believed
    ridges: Tensor  # -1 to 1, also where none were left
    heat: Tensor
    direction: Tensor  # two channels


def place(dice: Dice, tiles: Tensor, freedom: float) -> Tensor:
    """Turns, shifts and bends tiles; with freedom above 0, rescales and mirrors them too."""
    angle = dice.between(0, math.tau)
    x, y = dice.axes(angle)
    zoom = dice.scale_between(0.76, 1.36) ** freedom
    stretch = dice.scale_between(0.94, 1.06)
    side = 1 - 2 * dice.chance(freedom / 2)
    bend = dice.between(0, 4.5)
    x = side * x * zoom * stretch + dice.between(-70, 70) + bend * dice.noise(110)
    y = y * zoom / stretch + dice.between(-110, 90) + bend * dice.noise(110)
    placed = sample(tiles / 255, x, y)

    cos, sin = (2 * placed[:, Channel.DIRECTION_COS :] - 1).split(1, 1)
    cos = cos * side
    turned = [cos * angle.cos() - sin * angle.sin(), cos * angle.sin() + sin * angle.cos()]
    return torch.cat([placed[:, : Channel.DIRECTION_COS], *turned], 1)


def overlay(dice: Dice, sheets: Tensor) -> Tensor:
    chosen = sheets[torch.randint(len(sheets), (dice.count,), device=dice.device)]
    x, y = dice.any_axes()
    zoom = dice.scale_between(0.75, 1.3)
    shift_x, shift_y = dice.between(-90, 90), dice.between(-90, 90)
    return sample(chosen / 255, x * zoom + shift_x, y * zoom + shift_y, "reflection")


def print_ridges(dice: Dice, ridges: Tensor) -> Tensor:
    """Ink for ideal ridges: thin or flooded by pressure, ragged, with pores."""
    pressure = dice.between(-0.55, 0.65) + dice.between(0, 0.4) * dice.mixed_noise(25, 70)
    ragged = dice.between(0.05, 0.55) * dice.mixed_noise(1.7, 3, 5.5)
    pores = ramp(dice.noise(2.6), 1.2, 2) * dice.chance(0.5) * 1.3
    return torch.sigmoid((ridges + pressure + ragged - pores) * dice.scale_between(2, 10))


def wear(dice: Dice, ink: Tensor, creases: Tensor, severity: Tensor) -> Tensor:
    """Breaks ridges into dots, smudges them and cuts creases through them."""
    dots = ramp(dice.mixed_noise(2, 3.5, 5) + dice.between(-0.4, 1.2), -0.5, 0.5)
    ink = torch.lerp(ink, ink * dots, dice.chance(0.15 + 0.45 * severity) * dice.between(0.4, 1))
    ink = ink * (1 - overlay(dice, creases) * dice.chance(0.35))
    smudge = ramp(dice.mixed_noise(25, 60) + dice.between(-2.2, 0) + severity, 0, 1.2)
    smeared = blur(ink, 3.5) * dice.between(0.8, 1.9) + 0.08 * dice.noise(3)
    return torch.lerp(ink, smeared.clamp(0, 1), smudge * dice.between(0.5, 1))


def contact(dice: Dice, severity: Tensor) -> Tensor:
    """How firmly each part of the finger touched: a patch with a rough edge and weak spots."""
    x, y = dice.any_axes()
    radius = dice.scale_between(70, 210) + 400 * dice.chance(0.8 - severity)
    squash = dice.scale_between(1, 1.35)
    distance = torch.hypot(
        (x - dice.between(-45, 45)) * squash, (y - dice.between(-45, 45)) / squash
    )
    depth = radius - distance + dice.between(2, 22) * dice.mixed_noise(20, 55)
    weak = ramp(dice.mixed_noise(14, 35, 80) + dice.between(0.3, 2.5) - severity, -1, 1)
    return torch.sigmoid(depth / dice.scale_between(2, 16)) * torch.lerp(
        dice.between(0, 0.5), dice.between(1, 1), weak
    )


def touch(dice: Dice, stock: Stock, chosen: Tensor, severity: Tensor, freedom: float) -> Touch:
    planes = place(dice, stock.tiles[chosen], freedom)
    ink, mask, trust, heat, ridges = planes[:, : Channel.DIRECTION_COS].split(1, 1)
    ridges = (2 * ridges - 1) * ramp(mask, 0, 0.5)
    real = (chosen < stock.real_count).view(-1, 1, 1, 1) * dice.chance(0.9)
    ink = ink ** dice.scale_between(0.6, 2)
    hard = torch.sigmoid((ink - blur(ink, 6) + dice.between(-0.1, 0.1)) * 14)
    ink = torch.lerp(
        print_ridges(dice, ridges),
        torch.lerp(ink, hard, dice.chance(0.25) * dice.between(0, 1)),
        real,
    )

    # Beyond its mask a real print has true fringes but no labels, so it is rarely shown whole.
    fringe = real * dice.chance(0.5 - severity)
    edge = ramp(blur(mask, 4) + 0.1 * dice.noise(6), 0.4, 0.9)
    firmness = contact(dice, severity)
    ink = wear(dice, ink, stock.creases, severity) * torch.maximum(edge, fringe) * firmness
    present = ramp(torch.maximum(edge, fringe * mask) * firmness, 0.03, 0.15)
    trust = torch.lerp(1 - 0.97 * torch.maximum(fringe * firmness, mask * present), trust, present)
    return Touch(ink, present, trust, ridges, heat, planes[:, Channel.DIRECTION_COS :])


def crowd(dice: Dice, first: Touch, second: Touch, severity: Tensor) -> Touch:
    """Sometimes adds a second finger. Where they overlap, the stronger is the one to recover."""
    x, _ = dice.any_axes()
    share = (
        dice.chance(0.22 * severity) * dice.between(0.3, 1) * ramp(x - dice.between(-90, 60), 0, 50)
    )
    added = second.ink * share
    wins = (blur(added, 14) > blur(first.ink, 14) + 0.01).float()
    parts = {
        name: torch.lerp(value, getattr(second, name), wins) for name, value in vars(first).items()
    }
    return Touch(**parts | {"ink": 1 - (1 - first.ink) * (1 - added)})


def surface(dice: Dice, severity: Tensor) -> Tensor:
    """The brightness of what was touched: mottled, perhaps grained, screened or pictured."""
    x, y = dice.any_axes()
    mottle = dice.mixed_noise(2, 5, 12, 30, 90) * dice.between(0, 0.16)
    grain = sample(dice.mixed_noise(2, 4, 9), x / dice.scale_between(3, 25), y * 0.7, "reflection")
    pitch = math.tau / dice.scale_between(3, 16)
    rows, columns = torch.cos(x * pitch), torch.cos(y * pitch)
    screen = torch.tanh(
        2 * (rows + columns * dice.chance(0.7) + dice.between(0, 1) * dice.noise(60))
    )
    texture = grain * dice.chance(0.2) * dice.between(0, 0.16)
    texture = texture + screen * dice.chance(0.13) * dice.between(0, 0.16)
    shapes = torch.tanh(dice.mixed_noise(18, 45, 110) * dice.scale_between(1, 25))
    folds = torch.cos(
        x * math.tau / dice.scale_between(19, 60) + dice.between(0, 5) * dice.noise(90)
    )
    texture = texture + dice.between(0, 0.4) * (
        shapes * dice.chance(0.15) + folds * dice.chance(0.05)
    )
    shading = dice.noise(200) * dice.between(0, 0.1)
    return dice.between(0.5, 1) * (1 + shading + (mottle + texture) * (0.08 + severity))


def dust(dice: Dice, ink: Tensor, severity: Tensor) -> Tensor:
    """Powder clings to the surface too: as specks, streaks, and clots where the finger was."""
    x, y = dice.any_axes()
    streaks = sample(dice.mixed_noise(2, 5), x / dice.scale_between(1, 7), y * 0.8, "reflection")
    grains = torch.lerp(dice.mixed_noise(2, 3.5, 6), 1.2 * streaks, dice.between(0, 0.8))
    density = dice.between(-2.6, -0.9) + dice.between(0.2, 1) * dice.mixed_noise(20, 60, 120)
    density = density + dice.between(0, 4) * blur(ink, 7)
    powder = torch.sigmoid((grains * dice.between(0.5, 1) + density) * dice.scale_between(1.5, 5))
    return 1 - (1 - ink) * (1 - powder * dice.chance(0.5 * severity) * dice.between(0.4, 1))


def add_clutter(dice: Dice, image: Tensor, sheets: Tensor, severity: Tensor) -> Tensor:
    patchy = 1 - dice.between(0, 0.5) ** 2 * 2 * ramp(dice.mixed_noise(2, 30), -1, 2)
    for _ in range(CLUTTER_LAYERS):
        cover = overlay(dice, sheets) * dice.chance(0.04 + 0.65 * severity) * dice.between(0.25, 1)
        image = torch.lerp(image, dice.chance(0.12), cover * patchy)
    return image


def compress(dice: Dice, image: Tensor) -> Tensor:
    """JPEG's damage: rounding in the cosine transform of blocks."""
    index = torch.arange(JPEG_BLOCK, device=dice.device)
    basis = torch.cos((2 * index + 1) * index[:, None] * math.pi / (2 * JPEG_BLOCK))
    basis = basis / basis.norm(dim=1, keepdim=True)
    blocks = dice.side // JPEG_BLOCK
    transform = torch.kron(torch.eye(blocks, device=dice.device), basis)
    frequency = index.repeat(blocks)
    step = (1 + 0.5 * (frequency + frequency[:, None])) * dice.scale_between(0.002, 0.05)
    rounded = torch.round(transform @ image @ transform.T / step) * step
    return torch.lerp(image, transform.T @ rounded @ transform, dice.chance(0.5))


def photograph(dice: Dice, image: Tensor, severity: Tensor) -> Tensor:
    soft = torch.lerp(blur(image, 0.8), blur(image, 1.7), dice.between(0, 1) ** 2)
    image = torch.lerp(image, soft, dice.chance(0.65) * dice.between(0.3, 1))
    grain = torch.lerp(dice.noise(1), dice.mixed_noise(1.5, 2.5), dice.between(0, 0.7) ** 2)
    image = image + grain * dice.between(0, 1) * (0.015 + 0.11 * severity)
    # Lifts and sensors often clip to pure white or black.
    mean = image.mean((2, 3), keepdim=True)
    clipped = (image - mean) * dice.scale_between(1, 3) + dice.between(0.5, 1)
    image = torch.lerp(image, clipped, dice.chance(0.3)).clamp(0, 1) ** dice.scale_between(0.7, 1.4)
    return torch.round(compress(dice, image).clamp(0, 1) * 255) / 255


def stage(dice: Dice, stock: Stock, finger: Touch, severity: Tensor, light: Tensor) -> Tensor:
    """The picture of a touch, from 0 for black to 1. Where `light` is 1, ridges are bright."""
    contrast = dice.between(0.45, 1) * (1 - severity * dice.between(0.2, 0.85))
    contrast = torch.lerp(contrast, dice.between(0.1, 0.4), dice.chance(0.1) * (1 - severity))
    contrast = torch.lerp(contrast, dice.between(0.8, 1), dice.chance(0.12))
    image = surface(dice, severity) * (1 - contrast * dust(dice, finger.ink, severity))
    image = torch.lerp(image, 1.1 - image, light)
    return photograph(dice, add_clutter(dice, image, stock.sheets, severity), severity)
