"""Turns a float network into the 8-bit file that src/nn runs (docs/internals/inference.md).

It is calibrated on simulated marks and prints that may be trained on: the ridge network on their
images, and the embedding network on their templates.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from embedding_net import EmbeddingNet, patches
from integer_net import (
    CHUNK,
    INPUT_LIMIT,
    MAX_GAIN,
    MAX_HALF_CHUNK,
    QUAD,
    TOP_LEVEL,
    IntegerNet,
    Layer,
    enlarged,
    input_levels,
    padded,
)
from network import NO_TENSOR, Network, Wiring, folded, load
from PIL import Image
from ridge_net import LEVEL_LIMIT, RidgeNet, network_input
from templates import read_template
from torch import Tensor, nn

MAX_WEIGHT = 127
CLIPPED_SHARE = 1e-5  # of a channel's values, which may lie beyond its top level
NARROWEST_CHANNEL = 0.25  # of the median range, in case the calibration seldom excites it
PATCHES = 16_000  # from which a layer's inputs' covariance is estimated
DAMPING = 0.02
CROP = 256
MINUTIAE_PER_PATCH = 6


def by_channel(values: Tensor) -> Tensor:
    return values.view(1, -1, 1, 1)


def level_steps(values: Tensor, relu: bool) -> Tensor:
    """What one level is worth in each channel. The weights that read it take the difference up."""
    sizes = (values.relu() if relu else values.abs()).transpose(0, 1).flatten(1)
    ranges = sizes.topk(1 + int(CLIPPED_SHARE * sizes.shape[1])).values[:, -1]
    ranges = ranges.clamp(min=max(NARROWEST_CHANNEL * float(ranges.median()), 1e-6))
    return ranges / (TOP_LEVEL if relu else INPUT_LIMIT)


def covariance(levels: Tensor, zero: int, kernel: int) -> Tensor:
    """Of the levels under a kernel, in the order [ky][kx][channel]."""
    windows = padded(levels, zero, kernel).unfold(2, kernel, 1).unfold(3, kernel, 1)
    windows = windows.permute(0, 2, 3, 4, 5, 1)
    places = windows.shape[:3]
    chosen = torch.randperm(places.numel(), generator=torch.Generator().manual_seed(1))[:PATCHES]
    patches = windows[torch.unravel_index(chosen.to(levels.device), places)].flatten(1)
    patches = patches - patches.mean(0)
    return (patches.T @ patches / len(patches)).double()


def half_chunks(kernel: int, inputs: int) -> Tensor:
    """For each weight of an output, the number of the 16-bit sum in which AVX2 takes it."""
    along, chunks = torch.arange(kernel * inputs), -(-kernel * inputs // CHUNK)
    chunk = torch.arange(kernel)[:, None] * chunks + along // CHUNK
    return (2 * chunk + along % QUAD // 2).flatten()


def weight_steps(weights: Tensor, halves: Tensor) -> Tensor:
    """The finest at which each output's weights, and their sums in half a chunk, fit."""
    totals = weights.new_zeros(len(weights), int(halves.max()) + 1)
    sums = torch.maximum(*(totals.index_add(1, halves, w.relu()) for w in (weights, -weights)))
    return torch.maximum(weights.abs().amax(1) / MAX_WEIGHT, sums.amax(1) / MAX_HALF_CHUNK)


def round_weights(weights: Tensor, halves: Tensor, spread: Tensor) -> Tensor:
    """Rounds one input's weights at a time, and has the later ones make up for the error as far as
    the inputs' covariance lets them. A weight that would overfill its half chunk is cut."""
    ridge = DAMPING * spread.diagonal().mean() + 1e-6
    inverse = torch.linalg.inv(spread + ridge * torch.eye(len(spread), device=spread.device))
    shares = torch.linalg.cholesky(inverse, upper=True).float()
    rows = weights.T.clone(memory_format=torch.contiguous_format)
    above, below = rows.new_full((2, int(halves.max()) + 1, len(weights)), MAX_HALF_CHUNK)
    for i, half in enumerate(halves.tolist()):
        rounded = rows[i].round().clamp(-MAX_WEIGHT, MAX_WEIGHT).clamp(-below[half], above[half])
        above[half] -= rounded.relu()
        below[half] -= (-rounded).relu()
        rows[i + 1 :].addr_(shares[i, i + 1 :], (rounded - rows[i]) / shares[i, i])
        rows[i] = rounded
    return rows.T


class Calibration:
    """The float network and the integer one, side by side on the same inputs."""

    def __init__(self, planes: Tensor, limits: Tensor, outputs: int) -> None:
        self.net = IntegerNet(planes.shape[1], outputs, [])
        self.values = {0: planes}
        self.levels = {0: input_levels(planes / by_channel(limits) * INPUT_LIMIT)}
        self.steps = [limits / INPUT_LIMIT]

    def add(self, wiring: Wiring, convolution: nn.Conv2d) -> None:
        wanted = convolution(self.values[wiring.source])
        if wiring.added != NO_TENSOR:
            wanted += enlarged(self.values[wiring.added], wanted)
        layer, units = self.weigh(wiring, convolution)
        self.net.layers.append(layer)
        number = len(self.net.layers)
        if wiring.is_head:
            steps, zero = torch.ones_like(units), 0
        else:
            steps = torch.maximum(level_steps(wanted, wiring.relu), units)
            zero = self.net.zero(number)

        # The bias also takes up the mean error of all the rounding so far.
        sums = self.net.sums(layer, self.levels)
        means = wanted.mean((0, 2, 3)).double() + zero * steps
        layer.biases = (means / units - sums.mean((0, 2, 3), dtype=torch.float64)).round().int()
        layer.scales = units / steps
        self.values[number] = wanted.relu_() if wiring.relu else wanted
        self.levels[number] = layer.levels(sums + by_channel(layer.biases))
        self.steps.append(steps)

    def weigh(self, wiring: Wiring, convolution: nn.Conv2d) -> tuple[Layer, Tensor]:
        """The layer, as yet without biases and scales, and what a unit of each sum is worth."""
        outputs, inputs, kernel, _ = convolution.weight.shape
        weights = convolution.weight * by_channel(self.steps[wiring.source])
        weights = weights.permute(0, 2, 3, 1).flatten(1)
        halves = half_chunks(kernel, inputs).to(weights.device)
        units = weight_steps(weights, halves)
        units = units.clamp(min=max(1e-2 * float(units.median()), 1e-8))
        gains = torch.zeros_like(units)
        if wiring.added != NO_TENSOR:
            gains = (self.steps[wiring.added] / units).floor().clamp(1, MAX_GAIN)
            units = self.steps[wiring.added] / gains
        spread = covariance(self.levels[wiring.source], self.net.zero(wiring.source), kernel)
        rounded = round_weights(weights / units[:, None], halves, spread)
        layer = Layer(
            stride=convolution.stride[0],
            source=wiring.source,
            added=wiring.added,
            relu=wiring.relu,
            weights=rounded.reshape(outputs, kernel, kernel, inputs).permute(0, 3, 1, 2).char(),
            biases=torch.zeros_like(gains).int(),
            gains=gains.int(),
            scales=torch.ones_like(units),
        )
        return layer, units

    def forget_all_but(self, needed: set[int]) -> None:
        for number in self.values.keys() - needed:
            del self.values[number], self.levels[number]


@torch.no_grad()
def quantise(net: Network, planes: Tensor, limits: Sequence[float]) -> IntegerNet:
    """`planes` are typical inputs. In each of their channels, INPUT_LIMIT will stand for that
    channel's limit. The network's heads are its last layers, and become the outputs."""
    heads = sum(wiring.is_head for wiring in net.wiring)
    calibration = Calibration(planes, planes.new_tensor(limits), heads)
    layers = zip(net.wiring, net.convolutions, net.norms, strict=True)
    for number, (wiring, convolution, norm) in enumerate(layers):
        calibration.add(wiring, folded(convolution, norm))
        later = net.wiring[number + 1 :]
        calibration.forget_all_but({each.source for each in later} | {each.added for each in later})
    return calibration.net


def random_crop(path: Path, rng: np.random.Generator) -> Tensor:
    greys = np.asarray(Image.open(path).convert("L"), np.float32) / 255
    greys = np.pad(greys, [(0, max(CROP - length, 0)) for length in greys.shape], "symmetric")
    top, left = (rng.integers(length - CROP + 1) for length in greys.shape)
    return torch.from_numpy(greys[None, top : top + CROP, left : left + CROP])


def some_patches(path: Path) -> Tensor:
    template = read_template(path)
    anchors = template.minutiae[:, ::MINUTIAE_PER_PATCH, :3]
    return patches(template, anchors, torch.ones(anchors.shape[:2]))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("output", type=Path)
    inputs = parser.add_mutually_exclusive_group(required=True)
    inputs.add_argument("--images", type=Path, nargs="+", help="at 500 ppi")
    inputs.add_argument("--templates", type=Path, nargs="+", help=".wht files with maps")
    parser.add_argument("--crops", type=int, default=64, help="of the images")
    options = parser.parse_args()

    if options.images:
        rng = np.random.default_rng(1)
        chosen = np.resize(rng.permutation(len(options.images)), options.crops)
        planes = network_input(torch.stack([random_crop(options.images[i], rng) for i in chosen]))
        net = quantise(load(RidgeNet(), options.checkpoint), planes, (1, LEVEL_LIMIT))
    else:
        planes = torch.cat([some_patches(path) for path in options.templates])
        net = quantise(load(EmbeddingNet(), options.checkpoint), planes, [1] * planes.shape[1])
    net.write(options.output)


if __name__ == "__main__":
    main()
