"""Trains the ridge network on simulated marks, for a given time. It needs a GPU."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch
from degrade import Touch, crowd, stage, touch
from fields import Dice
from losses import WEIGHTS, losses
from prints import training_prints
from ridge_net import RidgeNet, export, network_input
from stock import Stock, gather_stock
from torch import Tensor

CROP = 352
REAL_SHARE = 0.55
ORDINARY_SHARE = 0.2  # of images that are prints rather than marks
EMPTY_SHARE = 0.07
LIGHT_SHARE = 0.08
SHEETS = 1600

RATE = 2e-3
DECAY = 0.05
MOMENTUM = 0.95
WARM_UP = 0.02  # shares of the time
COOL_DOWN = 0.8
WARM_STEPS = 3  # before the step is recorded as a CUDA graph
REPORT_STEPS = 1000


def draw_batch(dice: Dice, stock: Stock) -> tuple[Tensor, Touch, Tensor]:
    real = torch.randint(stock.real_count, (dice.count,), device=dice.device)
    synthetic = torch.randint(stock.real_count, len(stock.tiles), real.shape, device=dice.device)
    chosen = torch.where(dice.chance(REAL_SHARE).flatten() > 0, real, synthetic)
    severity = dice.between(0, 1) ** 0.7 * (1 - 0.92 * dice.chance(ORDINARY_SHARE))
    first = touch(dice, stock, chosen, severity, freedom=1)
    neighbour = Touch(**{name: value.roll(1, 0) for name, value in vars(first).items()})
    finger = crowd(dice, first, neighbour, severity)

    empty = dice.chance(EMPTY_SHARE)
    finger.ink, finger.present = finger.ink * (1 - empty), finger.present * (1 - empty)
    finger.trust = torch.maximum(finger.trust, empty)
    light = dice.chance(LIGHT_SHARE)
    return stage(dice, stock, finger, severity, light), finger, light


def orthogonalise(matrices: Tensor) -> Tensor:
    """Brings all singular values near 1, by Muon's Newton-Schulz iteration (Jordan, 2024)."""
    matrices = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)).bfloat16()
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (-4.775 * gram + 2.0315 * gram @ gram) @ matrices
    return matrices.float()


class Optimiser:
    """Muon for the inner convolutions, which it trains in far fewer steps; Adam for the rest."""

    def __init__(self, net: RidgeNet, device: torch.device) -> None:
        inner = [weight for layer in list(net.convolutions)[1:-2] for weight in layer.parameters()]
        rest = [
            weight for weight in net.parameters() if all(weight is not other for other in inner)
        ]
        self.rate = torch.zeros((), device=device)
        self.adam = torch.optim.Adam(rest, self.rate, (0.9, 0.98), capturable=device.type == "cuda")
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


def train(net: RidgeNet, stock: Stock, dice: Dice, seconds: float) -> None:
    optimiser = Optimiser(net, dice.device)
    totals = torch.zeros(len(WEIGHTS), device=dice.device)
    on_gpu = dice.device.type == "cuda"

    def step() -> None:
        grey, finger, light = draw_batch(dice, stock)
        planes = network_input(grey).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cuda", torch.bfloat16, enabled=on_gpu, cache_enabled=False):
            maps, fine = net(planes)
        costs = torch.stack(list(losses(maps.float(), fine.float(), finger, light).values()))
        net.zero_grad()
        torch.autograd.backward(costs.sum())
        optimiser.step()
        totals.add_(costs.detach())

    run = recorded(step) if on_gpu else step
    start, steps = time.monotonic(), 0
    while (done := (time.monotonic() - start) / seconds) < 1:
        optimiser.rate.fill_(RATE * min(done / WARM_UP, 1, (1 - done) / COOL_DOWN))
        run()
        steps += 1
        means = (totals / ((steps - 1) % REPORT_STEPS + 1)).tolist()  # also keeps the clock true
        if steps % REPORT_STEPS == 0:
            report = " ".join(
                f"{name} {mean:.4f}" for name, mean in zip(WEIGHTS, means, strict=True)
            )
            print(f"{done:4.0%} step {steps}: {report}", flush=True)
            totals.zero_()


def recorded(step: Callable[[], None]) -> Callable[[], None]:
    """A step is thousands of small kernels, which a graph launches far faster than Python."""
    warming = torch.cuda.Stream()
    warming.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(warming):
        for _ in range(WARM_STEPS):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument(
        "--minex",
        type=Path,
        nargs="+",
        required=True,
        help="folders of MINEX prints; only the training people are read",
    )
    parser.add_argument("--more", type=Path, nargs="*", default=[], help="further real prints")
    parser.add_argument("--synthetic", type=int, default=1000, help="how many fingers to grow")
    parser.add_argument("--seconds", type=float, default=500)
    parser.add_argument("--batch", type=int, default=26)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--resume", type=Path, help="a checkpoint to start from")
    parser.add_argument(
        "--output", type=Path, required=True, help="the weights; a checkpoint is left beside them"
    )
    options = parser.parse_args()

    real = [file for folder in options.minex for file in training_prints(folder)] + options.more
    stock = gather_stock(options.whorl.resolve(), real, options.synthetic, SHEETS, options.seed)
    print(f"{len(stock.tiles)} tiles, {stock.real_count} of them real", flush=True)

    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    net = RidgeNet()
    if options.resume:
        net.load_state_dict(torch.load(options.resume, map_location="cpu"))
    net.to(device, memory_format=torch.channels_last)
    train(net, stock.to(device), Dice(options.batch, CROP, device), options.seconds)
    torch.save(net.state_dict(), options.output.with_suffix(".pt"))
    export(net, options.output)


if __name__ == "__main__":
    main()
