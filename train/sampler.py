"""Batches for the embedding network: patches of marks, of their partners, and of look-alikes."""

import math
from typing import NamedTuple

import torch
from embedding_net import MIRROR_SIGNS, SIDE, STEP, patches
from templates import Templates
from torch import Tensor
from views import FAMILY_SIZE, Marks, Views

ANCHORS = 12  # of each mark in a batch
MAX_ZOOM = 1.2
MARKUP_SHARE = 0.12
MARKUP_CONFIDENCE = 0.7  # as wh_confidence
MISSED_SHARE = 0.06  # of minutiae
JITTER = (1.6, 1.6, 0.045)  # of x, y and direction, beyond the extractor's own
SAME_SKIN = 20  # pixels
PIXELS_PER_RADIAN = 40  # in judging which minutia is most like a partner

CROP_RADII = (45, 150)  # pixels
MARK_CROPS, PRINT_CROPS = 0.35, 0.1  # shares of the patches
FOREIGN_SHARE = 0.25  # of crops, which get another finger round them


class Patches(NamedTuple):
    planes: Tensor
    skins: Tensor  # equal if two may show the same skin


class Batch(NamedTuple):
    marks: Patches
    prints: Patches  # the marks' partners, and then their look-alikes
    doubtful: Tensor  # by mark and print


class Sampler:
    def __init__(self, views: Views, marks_per_batch: int) -> None:
        usable = (views.marks.weights > 0).sum(1) >= ANCHORS
        self.views = views._replace(marks=Marks(*(part[usable] for part in views.marks)))
        self.count, self.device = marks_per_batch, usable.device
        self.jitter = torch.tensor(JITTER, device=self.device)
        self.signs = torch.tensor(MIRROR_SIGNS, device=self.device)[:, None, None]

    def uniform(self, *shape: int) -> Tensor:
        return torch.rand(*shape, device=self.device)

    def as_marked(self, marks: Marks) -> Templates:
        """Some get an examiner's minutiae: only true ones, with no confidence stated."""
        minutiae, confidence = marks.minutiae.clone(), marks.minutiae[..., 3]
        marked = MARKUP_CONFIDENCE * (marks.paired[:, : confidence.shape[1]] & (confidence > 0))
        is_marked = self.uniform(self.count, 1) < MARKUP_SHARE
        minutiae[..., 3] = torch.where(is_marked, marked, confidence)
        return Templates(marks.maps, minutiae)

    def cut(self, templates: Templates, anchors: Tensor, zoom: Tensor) -> Tensor:
        places, confidence = templates.minutiae.split(3, -1)
        places = places + self.jitter * torch.randn_like(places)
        confidence = confidence * (torch.rand_like(confidence) > MISSED_SHARE)
        return patches(
            Templates(templates.maps, torch.cat([places, confidence], -1)),
            anchors + self.jitter * torch.randn_like(anchors),
            zoom.view(anchors.shape[:2]) * (0.98 + 0.04 * self.uniform(*anchors.shape[:2])),
        ).flatten(0, 1)

    def crop(self, planes: Tensor, share: float) -> Tensor:
        """To a disc that holds the anchor, as an edge, a region or a second finger would."""
        size, reach, turn, chance = self.uniform(4, len(planes), 1, 1, 1)
        radius = CROP_RADII[0] * (CROP_RADII[1] / CROP_RADII[0]) ** size
        line = (torch.arange(SIDE, device=self.device) - (SIDE - 1) / 2) * STEP
        offset, turn = 0.85 * radius * reach.sqrt(), math.tau * turn
        distance = torch.hypot(line - offset * turn.cos(), line[:, None] - offset * turn.sin())
        foreign = planes.roll(ANCHORS, 0) * (chance < share * FOREIGN_SHARE)
        return torch.where((distance < radius) | (chance > share), planes, foreign)

    def look_alikes(self, fingers: Tensor, partners: Tensor) -> tuple[Tensor, Tensor]:
        """For each partner, the likest minutia of the family's other fingers, and its print."""
        prints, sources = self.views.prints, self.views.sources
        first = fingers // FAMILY_SIZE * FAMILY_SIZE
        family = first[:, None] + torch.arange(FAMILY_SIZE, device=self.device)
        minutiae = prints.minutiae[family]
        usable = (minutiae[..., 3] > 0) & (sources[family] != sources[fingers, None])[..., None]
        places = minutiae[..., :3].flatten(1, 2)
        x, y, turn = (places[:, None] - partners[:, :, None]).unbind(-1)
        gaps = x.square() + y.square() + 2 * PIXELS_PER_RADIAN**2 * (1 - turn.cos())
        nearest = gaps.masked_fill(~usable.flatten(1)[:, None], math.inf).argmin(-1)
        numbers = family.gather(1, nearest // minutiae.shape[2])
        return numbers.flatten(), places.take_along_dim(nearest[..., None], 1).view(-1, 1, 3)

    def doubtful_pairs(self, fingers: Tensor, others: Tensor, partners: Tensor) -> Tensor:
        """For each mark's patch, the prints' that are not its partner but may show its place."""
        sources = self.views.sources[fingers].repeat_interleave(ANCHORS)
        places = partners[..., :2].flatten(0, 1)
        numbers = torch.arange(len(places), device=self.device)
        near = (places[:, None] - places).square().sum(-1) < SAME_SKIN**2
        doubtful = near | (numbers[:, None] // ANCHORS != numbers // ANCHORS)
        doubtful &= (sources[:, None] == sources) & (numbers[:, None] != numbers)
        return torch.cat([doubtful, sources[:, None] == self.views.sources[others]], 1)

    def skins(self, fingers: Tensor, mirrored: Tensor) -> Tensor:
        """Real prints count as one skin, since many fingers are there twice. A mirror image is
        another, and so a non-mate whose core may look much the same."""
        sources = (1 + self.views.sources[fingers]) * ~self.views.is_real[fingers]
        return 2 * sources + mirrored.flatten()

    def draw(self) -> Batch:
        numbers = torch.randint(len(self.views.marks.fingers), (self.count,), device=self.device)
        marks, prints = Marks(*(part[numbers] for part in self.views.marks)), self.views.prints
        chosen = (marks.weights / -torch.rand_like(marks.weights).log()).topk(ANCHORS).indices
        anchors, partners = (
            part.take_along_dim(chosen[..., None], 1) for part in (marks.anchors, marks.partners)
        )
        others, places = self.look_alikes(marks.fingers, partners)
        change = self.uniform(2, self.count).repeat_interleave(ANCHORS, 1)
        zoom, mirrored = MAX_ZOOM ** (2 * change[0] - 1), change[1].view(-1, 1, 1, 1) < 0.5
        planes = torch.stack(
            [
                self.crop(self.cut(self.as_marked(marks), anchors, zoom), MARK_CROPS),
                self.crop(self.cut(prints.take(marks.fingers), partners, zoom), PRINT_CROPS),
                self.crop(self.cut(prints.take(others), places, zoom), PRINT_CROPS),
            ]
        )
        planes = torch.where(mirrored, planes.flip(-2) * self.signs, planes)
        own = self.skins(marks.fingers.repeat_interleave(ANCHORS), mirrored)
        return Batch(
            Patches(planes[0], own),
            Patches(planes[1:].flatten(0, 1), torch.cat([own, self.skins(others, mirrored)])),
            self.doubtful_pairs(marks.fingers, others, partners),
        )
