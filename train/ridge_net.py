"""The ridge network, and what it is shown."""

import torch
from network import Network
from torch import Tensor
from torch.nn import functional

INPUT_CHANNELS = 2
HEAD_CHANNELS = 16  # inference works on sixteen at a time
LEVEL_RADIUS = 8
LEVEL_FLOOR = 0.02
LEVEL_LIMIT = 4

# For each halving of the image: channels, and residual blocks on the way down and up.
LEVELS = [(32, 0, 0), (64, 1, 1), (96, 2, 1), (144, 2, 1), (176, 2, 0)]


def tent_blur(images: Tensor) -> Tensor:
    """As wh_plane_blur."""
    side = 2 * LEVEL_RADIUS + 1
    for _ in range(2):
        padded = functional.pad(images, (LEVEL_RADIUS,) * 4, mode="replicate")
        images = functional.avg_pool2d(functional.avg_pool2d(padded, (1, side), 1), (side, 1), 1)
    return images


def network_input(grey: Tensor) -> Tensor:
    """The image, and the image with its local mean and contrast levelled."""
    signed = 2 * grey - 1
    detail = signed - tent_blur(signed)
    levelled = detail / (tent_blur(detail * detail).sqrt() + LEVEL_FLOOR)
    return torch.cat([signed, levelled.clamp(-LEVEL_LIMIT, LEVEL_LIMIT)], 1)


class RidgeNet(Network):
    """A U-Net with two heads: maps for every 4 pixels, and finer ones for every 2."""

    def __init__(self) -> None:
        super().__init__(INPUT_CHANNELS)
        skips: list[int] = []
        for channels, blocks, _ in LEVELS:
            if skips:
                tensor = self.layer(skips[-1], channels, stride=2)
            else:
                tensor = self.layer(self.layer(0, channels, kernel=5, stride=2), channels)
            skips.append(self.blocks(tensor, blocks))
        rising = [skips.pop()]
        for channels, _, blocks in reversed(LEVELS[:-1]):
            narrowed = self.layer(rising[-1], channels, kernel=1, relu=False)
            joined = self.layer(skips.pop(), channels, added=narrowed)
            rising.append(self.blocks(joined, blocks) if blocks else self.layer(joined, channels))
        self.layer(rising[-2], HEAD_CHANNELS, kernel=1, relu=False, is_head=True)
        self.layer(rising[-1], HEAD_CHANNELS, relu=False, is_head=True)
