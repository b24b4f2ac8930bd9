"""Trains the embedding network to find a mark's minutiae in a print. It needs a GPU."""

import argparse
import math
from pathlib import Path

import torch
from dataset import Dataset, add_dataset_options, read_dataset
from embedding_net import MIRROR_SIGNS, EmbeddingNet, log_odds, patches
from fields import ramp
from loop import add_loop_options, infer, start_device, train
from network import Network, load, unfold_norms
from ridge_net import RidgeNet
from templates import Templates
from torch import Tensor
from views import Marks, Views, make_views

ANCHORS = 12  # of each mark in a batch
RUN = 4  # marks that are drawn together, so that look-alikes meet
MAX_ZOOM = 1.2
MARKUP_SHARE = 0.12
MARKUP_CONFIDENCE = 0.7  # as wh_confidence
MISSED_SHARE = 0.06  # of minutiae
JITTER = (1.6, 1.6, 0.045)  # of x, y and direction, beyond the extractor's own
SAME_SKIN = 20  # pixels
HARDENING = (0.3, 0.7)  # the shares of the time between which the bits become signs


class Sampler:
    def __init__(self, views: Views, marks_per_batch: int) -> None:
        usable = (views.marks.weights > 0).sum(1) >= ANCHORS
        self.views = views._replace(marks=Marks(*(part[usable] for part in views.marks)))
        self.count, self.device = marks_per_batch, usable.device
        self.jitter = torch.tensor(JITTER, device=self.device)
        self.signs = torch.tensor(MIRROR_SIGNS, device=self.device)[:, None, None]

    def uniform(self, *shape: int) -> Tensor:
        return torch.rand(self.count, *shape, device=self.device)

    def draw_marks(self) -> Marks:
        total = len(self.views.marks.fingers)
        starts = torch.randint(total - RUN, (self.count // RUN, 1), device=self.device)
        numbers = (starts + torch.arange(RUN, device=self.device)).flatten()
        return Marks(*(part[numbers] for part in self.views.marks))

    def as_marked(self, marks: Marks) -> Templates:
        """Some get an examiner's minutiae: only true ones, with no confidence stated."""
        minutiae, confidence = marks.minutiae.clone(), marks.minutiae[..., 3]
        marked = MARKUP_CONFIDENCE * (marks.paired[:, : confidence.shape[1]] & (confidence > 0))
        minutiae[..., 3] = torch.where(self.uniform(1) < MARKUP_SHARE, marked, confidence)
        return Templates(marks.maps, minutiae)

    def cut(self, templates: Templates, anchors: Tensor, zoom: Tensor, mirrored: Tensor) -> Tensor:
        places, confidence = templates.minutiae.split(3, -1)
        places = places + self.jitter * torch.randn_like(places)
        confidence = confidence * (torch.rand_like(confidence) > MISSED_SHARE)
        planes = patches(
            Templates(templates.maps, torch.cat([places, confidence], -1)),
            anchors + self.jitter * torch.randn_like(anchors),
            zoom * (0.98 + 0.04 * self.uniform(ANCHORS)),
        )
        return torch.where(mirrored, planes.flip(-2) * self.signs, planes).flatten(0, 1)

    def draw(self) -> tuple[Tensor, Tensor]:
        """Patches of marks and then their partners; and which other pairs may show one place."""
        marks = self.draw_marks()
        chosen = (marks.weights / -torch.rand_like(marks.weights).log()).topk(ANCHORS).indices
        anchors, partners = (
            part.take_along_dim(chosen[..., None], 1) for part in (marks.anchors, marks.partners)
        )
        change = MAX_ZOOM ** (2 * self.uniform(1) - 1), self.uniform(1, 1, 1, 1) < 0.5
        of_marks = self.cut(self.as_marked(marks), anchors, *change)
        of_prints = self.cut(self.views.prints.take(marks.fingers), partners, *change)

        places = partners[..., :2].flatten(0, 1)
        sources = self.views.sources[marks.fingers].repeat_interleave(ANCHORS)
        numbers = torch.arange(len(places), device=self.device)
        near = (places[:, None] - places).square().sum(-1) < SAME_SKIN**2
        doubtful = near | (numbers[:, None] // ANCHORS != numbers // ANCHORS)
        doubtful &= (sources[:, None] == sources) & (numbers[:, None] != numbers)
        return torch.cat([of_marks, of_prints]), doubtful


def costs(net: Network, planes: Tensor, doubtful: Tensor, hardness: Tensor) -> Tensor:
    """InfoNCE: the surprise at each mark's true partner, and at each print's."""
    of_marks, of_prints = infer(net, planes)[0].chunk(2)
    odds = log_odds(of_marks, of_prints, hardness).masked_fill(doubtful, -math.inf)
    return torch.stack([(odds.logsumexp(axis) - odds.diagonal()).mean() for axis in (1, 0)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_dataset_options(parser)
    add_loop_options(parser)
    parser.add_argument("--ridge-net", type=Path, required=True, help="its checkpoint")
    parser.add_argument("--families", type=int, default=200, help="of fingers that share a flow")
    parser.add_argument("--marks", type=int, default=50000, help="how many to simulate")
    parser.add_argument("--batch", type=int, default=128, help="marks")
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
        unfold_norms(net, sampler.draw()[0])
    train(
        net,
        lambda spent: costs(net, *sampler.draw(), ramp(spent, *HARDENING)),
        ("marks", "prints"),
        options,
    )


if __name__ == "__main__":
    main()
