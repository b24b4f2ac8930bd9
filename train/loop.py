"""The training loop, which runs for a given time, and the options that steer it."""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from network import Network, export
from optimiser import Optimiser
from torch import Tensor

WARM_UP_STEPS = 150
GRAPH_WARM_STEPS = 3  # before the step is recorded as a CUDA graph
REPORT_STEPS = 1000
CLOCK_STEPS = 10


def add_loop_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seconds", type=float, default=500)
    add("--rates", type=float, nargs=2, default=(2e-3, 0), help="at the start and at the end")
    add("--seed", type=int, default=1, help="give each run its own")
    add("--resume", type=Path, help="a checkpoint to start from")
    add("--output", type=Path, required=True, help="the new checkpoint")


def start_device(seed: int) -> torch.device:
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = True
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def infer(net: Network, planes: Tensor) -> list[Tensor]:
    with torch.autocast("cuda", torch.bfloat16, enabled=planes.is_cuda, cache_enabled=False):
        outputs = net(planes.contiguous(memory_format=torch.channels_last))
    return [output.float() for output in outputs]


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


def train(
    net: Network,
    find_costs: Callable[[Tensor], Tensor],
    names: Sequence[str],
    options: argparse.Namespace,
) -> None:
    """`find_costs` draws a batch, given the share of the time that is spent. It returns a figure
    for each name, and their sum is lowered. The checkpoint is written with each report."""
    device = next(net.train().parameters()).device
    optimiser = Optimiser(net, device)
    totals, spent = torch.zeros(len(names), device=device), torch.zeros((), device=device)

    def step() -> None:
        found = find_costs(spent)
        net.zero_grad()
        torch.autograd.backward(found.sum())
        optimiser.step()
        totals.add_(found.detach())

    run = recorded(step) if device.type == "cuda" else step
    first_rate, last_rate = options.rates
    start, steps = time.monotonic(), 0
    totals.zero_()
    while (done := (time.monotonic() - start) / options.seconds) < 1:
        rate = first_rate + (last_rate - first_rate) * done
        optimiser.rate.fill_(rate * min(steps / WARM_UP_STEPS, 1))
        spent.fill_(done)
        run()
        steps += 1
        # Reading the totals also keeps the GPU from falling far behind the clock.
        if steps % CLOCK_STEPS == 0 and not totals.isfinite().all():
            raise FloatingPointError(f"the losses are not finite after {steps} steps")
        if steps % REPORT_STEPS == 0:
            means = zip(names, (totals / REPORT_STEPS).tolist(), strict=True)
            report = " ".join(f"{name} {mean:.4f}" for name, mean in means)
            print(f"{done:4.0%} step {steps}: {report}", flush=True)
            totals.zero_()
            export(net, options.output)
    export(net, options.output)
    print(f"{steps} steps", flush=True)
