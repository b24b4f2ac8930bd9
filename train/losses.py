"""What the ridge network is asked to predict, and the cost of being wrong."""

import math

import torch
from deposit import Deposit
from fields import blur
from torch import Tensor
from torch.nn import functional

TYPICAL_PERIOD = 9
MAP_STEP = 4
WEIGHTS = {
    "ridges": 2.0,
    "flow": 0.5,
    "period": 0.6,
    "mask": 0.25,
    "clarity": 0.3,
    "heat": 6.0,
    "direction": 3.0,
}


def on_map(planes: Tensor) -> Tensor:
    return functional.avg_pool2d(planes, MAP_STEP)


def flow_and_period(ridges: Tensor) -> tuple[Tensor, Tensor]:
    """From the structure tensor of the true ridges: doubled direction, and log period."""
    smooth = blur(ridges, 1)
    dy, dx = torch.gradient(smooth, dim=(2, 3))
    moments = torch.cat([dy * dy - dx * dx, 2 * dx * dy, dx * dx + dy * dy, smooth * smooth], 1)
    moments = on_map(moments)
    near, wide = blur(moments[:, :3], 1.2), blur(moments[:, 2:], 2.5)
    # A central difference scales a wave of frequency w by sin w.
    frequency = torch.asin((wide[:, :1] / (wide[:, 1:] + 1e-4)).sqrt().clamp(0.25, 0.95))
    return near[:, :2] / (near[:, 2:] + 1e-3), torch.log(math.tau / TYPICAL_PERIOD / frequency)


def local_correlation(found: Tensor, true: Tensor) -> Tensor:
    moments = blur(on_map(torch.cat([found * true, found * found, true * true], 1)), 1.2)
    return (moments[:, :1] / (moments[:, 1:2] * moments[:, 2:] + 1e-4).sqrt()).clamp(0, 1)


def surprise(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def losses(maps: Tensor, fine: Tensor, finger: Deposit) -> dict[str, Tensor]:
    """Dark is positive in the response, whichever the ridges are."""
    ridges = finger.ridges * finger.present
    found = functional.pixel_shuffle(fine[:, :4], 2)
    flow, period = flow_and_period(finger.ridges)
    present, trust = on_map(finger.present), on_map(finger.trust)
    on_print = present * trust
    heat, direction, fine_trust = (
        functional.avg_pool2d(planes, 2)
        for planes in (finger.heat * finger.present, finger.direction, finger.trust)
    )
    errors = {
        "ridges": (found - ridges).square() * finger.trust,
        "flow": (maps[:, :2] - flow).square() * on_print,
        "period": (maps[:, 2:3] - period).abs() * on_print,
        "mask": surprise(maps[:, 3:4], present) * (trust + present).clamp(max=1),
        "clarity": surprise(maps[:, 4:5], local_correlation(found.detach(), ridges)) * trust,
        "heat": surprise(fine[:, 4:5], heat) * fine_trust,
        "direction": (fine[:, 5:7] - direction).square() * heat * fine_trust,
    }
    return {name: WEIGHTS[name] * error.mean() for name, error in errors.items()}
