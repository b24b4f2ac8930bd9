"""Muon for the inner convolutions, which it trains in far fewer steps; Adam for the rest."""

import torch
from network import Network
from torch import Tensor

DECAY = 0.05
MOMENTUM = 0.95


def orthogonalise(matrices: Tensor) -> Tensor:
    """Brings all singular values near 1, by Muon's Newton-Schulz iteration (Jordan, 2024)."""
    matrices = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)).bfloat16()
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (-4.775 * gram + 2.0315 * gram @ gram) @ matrices
    return matrices.float()


class Optimiser:
    def __init__(self, net: Network, device: torch.device) -> None:
        layers = list(zip(net.wiring, net.convolutions, strict=True))[1:]
        inner = [
            weight for wiring, each in layers if not wiring.is_head for weight in each.parameters()
        ]
        rest = [
            weight for weight in net.parameters() if all(weight is not other for other in inner)
        ]
        self.rate = torch.zeros((), device=device)
        on_gpu = device.type == "cuda"
        self.adam = torch.optim.Adam(rest, self.rate, (0.9, 0.98), capturable=on_gpu, fused=on_gpu)
        shapes = dict.fromkeys(weight.shape for weight in inner)
        self.groups = [[weight for weight in inner if weight.shape == shape] for shape in shapes]
        self.velocities = [torch.zeros_like(torch.stack(group)) for group in self.groups]

    @torch.no_grad()
    def step(self) -> None:
        self.adam.step()
        for group, velocity in zip(self.groups, self.velocities, strict=True):
            gradients = torch.stack([weight.grad for weight in group if weight.grad is not None])
            velocity.mul_(MOMENTUM).add_(gradients)
            update = orthogonalise((gradients + MOMENTUM * velocity).flatten(2))
            update *= 0.2 * max(update.shape[1:]) ** 0.5  # as large as Adam's
            for weight, change in zip(group, update, strict=True):
                weight -= self.rate * (change.view(weight.shape) + DECAY * weight)
