"""Trains the ridge network on simulated marks, for a given time. It needs a GPU."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch
from dataset import Dataset, Material, gather_dataset
from deposit import Deposit
from fields import Rng
from losses import WEIGHTS, losses
from optimiser import Optimiser
from prints import training_prints
from ridge_net import RidgeNet, export, load, network_input, unfold_norms
from scene import training_batch
from torch import Tensor

CROP = 352
REAL_SHARE = 0.5
SHEETS = 1600
WARM_UP_STEPS = 150
GRAPH_WARM_STEPS = 3  # before the step is recorded as a CUDA graph
REPORT_STEPS = 1000
CLOCK_STEPS = 10


def draw_material(dataset: Dataset, rng: Rng) -> Material:
    real_count, shape = len(dataset.sources), (rng.count,)
    real = torch.randint(real_count, shape, device=rng.device)
    synthetic = torch.randint(real_count, len(dataset.tiles), shape, device=rng.device)
    return dataset.material(torch.where(rng.chance(REAL_SHARE).flatten() > 0, real, synthetic))


def simulate(rng: Rng, material: Material) -> tuple[Tensor, Deposit]:
    grey, finger = training_batch(rng, material)
    return network_input(grey).contiguous(memory_format=torch.channels_last), finger


def costs(net: RidgeNet, planes: Tensor, finger: Deposit) -> Tensor:
    with torch.autocast("cuda", torch.bfloat16, enabled=planes.is_cuda, cache_enabled=False):
        maps, fine = net(planes)
    return torch.stack(list(losses(maps.float(), fine.float(), finger).values()))


def recorded(step: Callable[[], None]) -> Callable[[], None]:
    """A step is thousands of small kernels, which a graph launches far faster than Python."""
    warming = torch.cuda.Stream()
    warming.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(warming):
        for _ in range(GRAPH_WARM_STEPS):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def train(net: RidgeNet, dataset: Dataset, rng: Rng, options: argparse.Namespace) -> None:
    optimiser = Optimiser(net, rng.device)
    totals = torch.zeros(len(WEIGHTS), device=rng.device)
    make_batch = torch.compile(simulate) if "simulation" in options.compile else simulate
    find_costs = torch.compile(costs) if "network" in options.compile else costs

    def step() -> None:
        found = find_costs(net, *make_batch(rng, draw_material(dataset, rng)))
        net.zero_grad()
        torch.autograd.backward(found.sum())
        optimiser.step()
        totals.add_(found.detach())

    run = recorded(step) if rng.device.type == "cuda" else step
    first_rate, last_rate = options.rates
    start, steps = time.monotonic(), 0
    totals.zero_()
    while (done := (time.monotonic() - start) / options.seconds) < 1:
        rate = first_rate + (last_rate - first_rate) * done
        optimiser.rate.fill_(rate * min(steps / WARM_UP_STEPS, 1))
        run()
        steps += 1
        # Reading the totals also keeps the GPU from falling far behind the clock.
        if steps % CLOCK_STEPS == 0 and not totals.isfinite().all():
            raise FloatingPointError(f"the losses are not finite after {steps} steps")
        if steps % REPORT_STEPS == 0:
            means = zip(WEIGHTS, (totals / REPORT_STEPS).tolist(), strict=True)
            report = " ".join(f"{name} {mean:.4f}" for name, mean in means)
            print(f"{done:4.0%} step {steps}: {report}", flush=True)
            totals.zero_()
    print(f"{steps} steps of {rng.count} images", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--whorl", type=Path, default=Path("build/whorl"), help="the program that labels")
    add("--minex", type=Path, nargs="+", required=True, help="only the training people are read")
    add("--more", type=Path, nargs="*", default=[], help="further real prints")
    add("--surfaces", type=Path, required=True, help="a folder of JPEG files without prints")
    add("--synthetic", type=int, default=1500, help="how many fingers to grow")
    add("--cache", type=Path, help="a file that keeps all of these for the next run")
    add("--seconds", type=float, default=500)
    add("--rates", type=float, nargs=2, default=(2e-3, 0), help="at the start and at the end")
    add("--batch", type=int, default=32)
    add("--seed", type=int, default=1, help="give each run its own")
    add("--compile", nargs="*", default=[], choices=("simulation", "network"))
    add("--resume", type=Path, help="weights to start from")
    add("--output", type=Path, required=True, help="the weights")
    return parser.parse_args()


def read_dataset(options: argparse.Namespace) -> Dataset:
    if options.cache and options.cache.exists():
        return Dataset(*torch.load(options.cache, mmap=True))
    real = [file for folder in options.minex for file in training_prints(folder)] + options.more
    dataset = gather_dataset(
        options.whorl.resolve(), real, options.surfaces, options.synthetic, SHEETS, options.seed
    )
    if options.cache:
        torch.save(tuple(dataset), options.cache)
    return dataset


def main() -> None:
    options = parse_options()
    dataset = read_dataset(options)
    print(f"{len(dataset.tiles)} tiles, {len(dataset.sources)} of them real", flush=True)

    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = True
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    dataset = Dataset(*(part.to(device) for part in dataset))
    rng = Rng(options.batch, CROP, device)
    net = load(options.resume) if options.resume else RidgeNet()
    net.to(device, memory_format=torch.channels_last)
    if options.resume:
        unfold_norms(
            net, torch.cat([simulate(rng, draw_material(dataset, rng))[0] for _ in range(4)])
        )
    train(net.train(), dataset, rng, options)
    export(net, options.output)


if __name__ == "__main__":
    main()
