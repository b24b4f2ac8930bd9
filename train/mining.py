"""Hard negatives: a memory bank of the prints' latest patches, searched for each mark's patch."""

import math

import torch
from embedding_net import BITS, CELLS, MIRROR_SIGNS, SIDE, log_odds
from sampler import Patches
from torch import Tensor


class MemoryBank:
    def __init__(self, batches: int, batch_size: int, device: torch.device) -> None:
        size, shape = batches * batch_size, (len(MIRROR_SIGNS), SIDE, SIDE)
        self.planes = torch.zeros(size, *shape, dtype=torch.bfloat16, device=device)
        self.embeddings = self.planes.new_zeros(size, (BITS + 1) * CELLS)
        self.skins = torch.full((size,), -1, device=device)
        self.oldest = torch.arange(batch_size, device=device)

    def add(self, patches: Patches, embeddings: Tensor) -> None:
        self.planes.index_copy_(0, self.oldest, patches.planes.bfloat16())
        self.embeddings.index_copy_(0, self.oldest, embeddings.detach().bfloat16())
        self.skins.index_copy_(0, self.oldest, patches.skins)
        self.oldest.add_(len(self.oldest)).remainder_(len(self.skins))

    def hardest(self, embeddings: Tensor, skins: Tensor) -> Patches:
        """For each embedding, the patch of other skin that agrees with it best."""
        odds = log_odds(embeddings.bfloat16(), self.embeddings)
        best = odds.masked_fill_(skins[:, None] == self.skins, -math.inf).argmax(1)
        return Patches(self.planes[best].float(), self.skins[best])
