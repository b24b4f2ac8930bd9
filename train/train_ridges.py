"""Trains the ridge network on simulated marks, for a given time. It needs a GPU."""

import argparse

import torch
from dataset import Dataset, Material, add_dataset_options, read_dataset
from deposit import Deposit
from fields import Rng
from loop import add_loop_options, infer, start_device, train
from losses import WEIGHTS, losses
from network import Network, load, unfold_norms
from ridge_net import RidgeNet, network_input
from scene import training_batch
from torch import Tensor

CROP = 352
REAL_SHARE = 0.5


def draw_material(dataset: Dataset, rng: Rng) -> Material:
    real_count, shape = len(dataset.sources), (rng.count,)
    real = torch.randint(real_count, shape, device=rng.device)
    synthetic = torch.randint(real_count, len(dataset.tiles), shape, device=rng.device)
    return dataset.material(torch.where(rng.chance(REAL_SHARE).flatten() > 0, real, synthetic))


def simulate(rng: Rng, material: Material) -> tuple[Tensor, Deposit]:
    grey, finger = training_batch(rng, material)
    return network_input(grey).contiguous(memory_format=torch.channels_last), finger


def costs(net: Network, planes: Tensor, finger: Deposit) -> Tensor:
    maps, fine = infer(net, planes)
    return torch.stack(list(losses(maps, fine, finger).values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_dataset_options(parser)
    add_loop_options(parser)
    parser.add_argument("--batch", type=int, default=32)
    parser.add_argument("--compile", nargs="*", default=[], choices=("simulation", "network"))
    options = parser.parse_args()

    dataset = read_dataset(options)
    device = start_device(options.seed)
    dataset = Dataset(*(part.to(device) for part in dataset))
    rng = Rng(options.batch, CROP, device)
    net = load(RidgeNet(), options.resume) if options.resume else RidgeNet()
    net.to(device, memory_format=torch.channels_last)
    if options.resume:
        unfold_norms(
            net, torch.cat([simulate(rng, draw_material(dataset, rng))[0] for _ in range(4)])
        )
    make_batch = torch.compile(simulate) if "simulation" in options.compile else simulate
    find_costs = torch.compile(costs) if "network" in options.compile else costs
    train(
        net,
        lambda _: find_costs(net, *make_batch(rng, draw_material(dataset, rng))),
        list(WEIGHTS),
        options,
    )


if __name__ == "__main__":
    main()
