"""A deposit on its surface, under clutter, as a camera or scanner records it."""

import math

import torch
from dataset import Material
from deposit import Deposit, develop, draw_placement, erase, overlap, touch
from fields import Rng, blur, ramp, wide_blur
from surfaces import streaks, surface
from torch import Tensor

ORDINARY_SHARE = 0.2  # of images that are prints rather than marks
EMPTY_SHARE = 0.1
LIGHT_SHARE = 0.1
CLUTTER_LAYERS = 3
JPEG_BLOCK = 8


def dust(rng: Rng, ink: Tensor, pattern: Tensor, severity: Tensor) -> Tensor:
    """Powder clings to the surface too, as specks and strokes, and both follow its relief."""
    grains = torch.lerp(rng.mixed_noise(1.7, 8), 1.2 * streaks(rng), rng.between(0, 1) ** 2)
    density = rng.between(-2.7, -0.7) + rng.between(0.2, 1) * rng.mixed_noise(20, 150)
    density = density + rng.between(0, 3) * wide_blur(ink, 7)
    powder = torch.sigmoid((grains * rng.between(0.5, 1) + density) * rng.scale_between(1.5, 8))
    ink = 1 - (1 - ink) * (1 - powder * rng.chance(0.65 * severity) * rng.between(0.4, 1))
    relief = torch.exp(pattern * rng.between(-3, 3) * rng.chance(0.25)).clamp(0.15, 1.5)
    return (ink * relief).clamp(0, 1)


def add_clutter(rng: Rng, image: Tensor, sheets: Tensor, severity: Tensor) -> tuple[Tensor, Tensor]:
    """Also returns how much of each pixel is hidden."""
    patchy = 1 - rng.between(0, 0.5) ** 2 * 2 * ramp(rng.mixed_noise(2, 40), -1, 2)
    seen = torch.ones_like(image)
    for layer in range(CLUTTER_LAYERS):
        cover = rng.view(sheets.roll(layer, 0), 0.75, 1.35) * rng.chance(0.1 + 0.42 * severity)
        cover = cover * torch.lerp(
            rng.between(0.25, 1) * patchy, rng.between(0.97, 1), rng.chance(0.3)
        )
        shade = torch.lerp(rng.between(0, 0.15), rng.between(0.7, 1), rng.chance(0.12))
        image, seen = torch.lerp(image, shade, cover), seen * (1 - cover)
    return image, 1 - seen


def compress(rng: Rng, image: Tensor) -> Tensor:
    """JPEG's damage: rounding in the cosine transform of blocks."""
    index = torch.arange(JPEG_BLOCK, device=rng.device)
    basis = torch.cos((2 * index + 1) * index[:, None] * math.pi / (2 * JPEG_BLOCK))
    basis = basis / basis.norm(dim=1, keepdim=True)
    blocks = rng.side // JPEG_BLOCK
    transform = torch.kron(torch.eye(blocks, device=rng.device), basis)
    frequency = index.repeat(blocks)
    step = (1 + 0.5 * (frequency + frequency[:, None])) * rng.scale_between(0.002, 0.04)
    rounded = torch.round(transform @ image @ transform.T / step) * step
    return torch.lerp(image, transform.T @ rounded @ transform, rng.chance(0.5))


def photograph(rng: Rng, image: Tensor, severity: Tensor) -> Tensor:
    soft = torch.lerp(blur(image, 0.8), blur(image, 1.7), rng.between(0, 1) ** 2)
    sharpened = -rng.chance(0.3) * rng.between(0, 1)
    image = torch.lerp(image, soft, torch.lerp(sharpened, rng.between(0.3, 1), rng.chance(0.65)))
    image = image + rng.noise(1, 2.2) * rng.between(0, 1) ** 2 * (0.025 + 0.075 * severity)

    # Levels are often stretched afterwards, and lifts and sensors clip to pure white or black.
    mean = image.mean((2, 3), keepdim=True)
    spread = (image - mean).square().mean((2, 3), keepdim=True).sqrt() + 0.01
    stretched = (image - mean) * rng.scale_between(0.13, 0.4) / spread + rng.between(0.45, 0.85)
    image = torch.lerp(image, stretched, rng.chance(0.45)).clamp(0, 1)
    image = image ** rng.scale_between(0.7, 1.4)
    return torch.round(compress(rng, image).clamp(0, 1) * 255) / 255


def picture(
    rng: Rng, material: Material, finger: Deposit, severity: Tensor, light: Tensor
) -> tuple[Tensor, Deposit]:
    """From 0 for black to 1, and what can be seen in it. Where `light` is 1, ridges are bright."""
    contrast = rng.between(0.5, 1) * (1 - severity * rng.between(0, 0.75))
    contrast = torch.lerp(contrast, rng.between(0.1, 0.4), rng.chance(0.1) * (1 - severity))
    contrast = torch.lerp(contrast, rng.between(0.8, 1), rng.chance(0.12))
    pattern = surface(rng, material.photographs, severity)
    ink = dust(rng, develop(rng, finger.ink, severity), pattern, severity)
    ground = rng.between(0.5, 0.95) * torch.exp(pattern).clamp(max=1.6)
    glowing = torch.lerp(ground * rng.between(0.15, 0.6), rng.between(0.7, 1.1), contrast * ink)
    image = torch.lerp(ground * (1 - contrast * ink), glowing, light)
    image, hidden = add_clutter(rng, image, material.sheets, severity)

    # Ridges can be followed across a pen line, but not through a blot; no minutia shows in either.
    hidden = ramp(hidden, 0.88, 0.95)
    blotted = ramp(wide_blur(hidden, 7), 0.75, 0.95)
    visible = Deposit(
        ink=ink,
        present=finger.present * (1 - blotted),
        trust=torch.maximum(finger.trust, blotted),
        ridges=finger.ridges * (1 - 2 * light),
        heat=finger.heat * (1 - ramp(wide_blur(hidden, 4), 0.6, 0.9)),
        direction=finger.direction,
    )
    return photograph(rng, image, severity), visible


def training_batch(rng: Rng, material: Material) -> tuple[Tensor, Deposit]:
    severity = rng.between(0, 1) ** 0.75 * (1 - 0.9 * rng.chance(ORDINARY_SHARE))
    first = touch(rng, material, severity, draw_placement(rng, vary=True))
    neighbour = Deposit(*(plane.roll(1, 0) for plane in first))
    finger = erase(rng, overlap(rng, first, neighbour, severity), EMPTY_SHARE)
    return picture(rng, material, finger, severity, rng.chance(LIGHT_SHARE))
