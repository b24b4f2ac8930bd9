"""Trains the embedding network to find a mark's minutiae in a print. It needs a GPU."""

import argparse
import math
from pathlib import Path

import torch
from dataset import Dataset, add_dataset_options, read_dataset
from embedding_net import EmbeddingNet, code_log_odds, embeddings_of, log_odds
from fields import ramp
from loop import add_loop_options, infer, start_device, train
from mining import MemoryBank
from network import Network, load, unfold_norms
from ridge_net import RidgeNet
from sampler import ANCHORS, Batch, Patches, Sampler
from torch import Tensor
from views import make_views

HARDENING = (0.2, 0.6)  # the shares of the time between which the bits become signs
HARDENED = (-1, 0)
CODE_SHARE = 0.4


def surprise(odds: Tensor, doubtful: Tensor) -> Tensor:
    """InfoNCE. The true partners lie on the diagonal."""
    return (odds.masked_fill(doubtful, -math.inf).logsumexp(1) - odds.diagonal()).mean()


@torch.no_grad()
def mine(net: Network, bank: MemoryBank, marks: Patches, hardness: Tensor) -> Patches:
    # In training mode, marks alone would skew the normalisations.
    embeddings = embeddings_of(infer(net.eval(), marks.planes)[0], hardness)
    net.train()
    return bank.hardest(embeddings, marks.skins)


def costs(net: Network, bank: MemoryBank, batch: Batch, hardness: Tensor) -> Tensor:
    """Of finding each mark's partner, each partner's mark, and each mark's partner by codes."""
    marks, prints, doubtful = batch
    count, mined = len(doubtful), mine(net, bank, marks, hardness)
    doubtful = torch.cat([doubtful, marks.skins[:, None] == mined.skins], 1)
    outputs = infer(net, torch.cat([marks.planes, prints.planes, mined.planes]))[0]
    of_marks, of_prints = embeddings_of(outputs, hardness).tensor_split([count])
    bank.add(prints, of_prints[: len(prints.skins)])
    odds = log_odds(of_marks, of_prints)
    by_codes = code_log_odds(outputs[:count], outputs[count:], hardness)
    return torch.stack(
        [
            surprise(odds, doubtful),
            surprise(odds[:, :count].T, doubtful[:, :count].T),
            CODE_SHARE * surprise(by_codes, doubtful),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_dataset_options(parser)
    add_loop_options(parser)
    parser.add_argument("--ridge-net", type=Path, required=True, help="its checkpoint")
    parser.add_argument("--families", type=int, default=480, help="of fingers that share a flow")
    parser.add_argument("--marks", type=int, default=120000, help="how many to simulate")
    parser.add_argument("--batch", type=int, default=128, help="marks")
    parser.add_argument("--bank", type=int, default=128, help="batches to mine negatives from")
    options = parser.parse_args()

    dataset = read_dataset(options)
    device = start_device(options.seed)
    dataset = Dataset(*(part.to(device) for part in dataset))
    ridge_net = load(RidgeNet(), options.ridge_net).to(device, memory_format=torch.channels_last)
    sampler = Sampler(
        make_views(ridge_net, dataset, options.families, options.marks), options.batch
    )
    print(f"{len(sampler.views.marks.fingers)} marks with enough ridges", flush=True)
    net = load(EmbeddingNet(), options.resume) if options.resume else EmbeddingNet()
    net.to(device, memory_format=torch.channels_last)
    if options.resume:
        unfold_norms(net, torch.cat([patches.planes for patches in sampler.draw()[:2]]))
    bank = MemoryBank(options.bank, 2 * ANCHORS * options.batch, device)
    hardening = HARDENED if options.resume else HARDENING
    train(
        net,
        lambda spent: costs(net, bank, sampler.draw(), ramp(spent, *hardening)),
        ("marks", "prints", "codes"),
        options,
    )


if __name__ == "__main__":
    main()
