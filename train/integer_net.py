"""A network as src/nn runs it, to the bit, and its file (docs/internals/inference.md)."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from network import NO_TENSOR
from torch import Tensor
from torch.nn import functional

FORMAT_VERSION = 2
HEADER_SIZE = 64
FILE_HEADER, LAYER_HEADER = "<4s4I", "<7H"
TOP_LEVEL, MIDDLE_LEVEL, INPUT_LIMIT = 127, 64, 63
GROUP, QUAD, CHUNK = 16, 4, 16
MAX_GAIN = 2**15 - 1
MAX_HALF_CHUNK = (2**15 - 1) // TOP_LEVEL


def input_levels(values: Tensor) -> Tensor:
    return values.round().clamp(-INPUT_LIMIT, INPUT_LIMIT) + MIDDLE_LEVEL


def padded(levels: Tensor, zero: int, kernel: int) -> Tensor:
    return functional.pad(levels, (kernel // 2,) * 4, value=zero)


def enlarged(added: Tensor, like: Tensor) -> Tensor:
    return added if added.shape == like.shape else functional.interpolate(added, scale_factor=2)


@dataclass
class Layer:
    stride: int
    source: int
    added: int
    relu: bool
    weights: Tensor  # int8, [output][input][ky][kx]
    biases: Tensor  # int32
    gains: Tensor  # int32, of the added tensor
    scales: Tensor  # float32

    def scaled(self, sums: Tensor) -> Tensor:
        values = sums.float() * self.scales.view(1, -1, 1, 1)
        return values.relu() if self.relu else values

    def levels(self, sums: Tensor) -> Tensor:
        return self.scaled(sums).round().clamp(0, TOP_LEVEL).to(sums.dtype)

    def packed(self) -> bytes:
        outputs, inputs, kernel, _ = self.weights.shape
        shape = (kernel, self.stride, inputs, outputs, self.source, self.added, self.relu)
        rows = self.weights.permute(0, 2, 3, 1).flatten(2)
        rows = functional.pad(rows, (0, -kernel * inputs % CHUNK))
        quads = rows.reshape(outputs // GROUP, GROUP, -1, QUAD).transpose(1, 2)
        arrays = (quads, self.biases, self.gains, self.scales)
        header = struct.pack(LAYER_HEADER, *shape).ljust(HEADER_SIZE, b"\0")
        return header + b"".join(array.cpu().numpy().tobytes() for array in arrays)

    @staticmethod
    def unpacked(data: bytes, at: int) -> tuple["Layer", int]:
        """Also returns where the next layer starts."""
        kernel, stride, inputs, outputs, source, added, relu = struct.unpack_from(
            LAYER_HEADER, data, at
        )
        at += HEADER_SIZE
        length = kernel * inputs + -kernel * inputs % CHUNK
        arrays = []
        for kind, each in (("i1", kernel * length), ("<i4", 1), ("<i4", 1), ("<f4", 1)):
            arrays.append(torch.from_numpy(np.frombuffer(data, kind, outputs * each, at).copy()))
            at += arrays[-1].nbytes
        rows = arrays[0].view(outputs // GROUP, -1, GROUP, QUAD).transpose(1, 2)
        rows = rows.reshape(outputs, kernel, length)[..., : kernel * inputs]
        weights = rows.reshape(outputs, kernel, kernel, inputs).permute(0, 3, 1, 2)
        return Layer(stride, source, added, bool(relu), weights, *arrays[1:]), at


@dataclass
class IntegerNet:
    """Layer i makes tensor i + 1, and the last `outputs` tensors leave as floats."""

    channels: int
    outputs: int
    layers: list[Layer]

    def zero(self, tensor: int) -> int:
        return 0 if tensor > 0 and self.layers[tensor - 1].relu else MIDDLE_LEVEL

    def sums(self, layer: Layer, levels: dict[int, Tensor]) -> Tensor:
        """Exact if the levels are doubles."""
        source = padded(levels[layer.source], self.zero(layer.source), layer.weights.shape[-1])
        sums = functional.conv2d(
            source, layer.weights.to(source), layer.biases.to(source), layer.stride
        )
        if layer.added != NO_TENSOR:
            sums += enlarged(levels[layer.added], sums) * layer.gains.view(1, -1, 1, 1)
        return sums

    def __call__(self, values: Tensor) -> list[Tensor]:
        """`values` are a wh_batch's, as [image][channel][y][x], and padded to the granule."""
        levels = {0: input_levels(values.double())}
        for number, layer in enumerate(self.layers[: -self.outputs], 1):
            levels[number] = layer.levels(self.sums(layer, levels))
        return [layer.scaled(self.sums(layer, levels)) for layer in self.layers[-self.outputs :]]

    def write(self, path: Path) -> None:
        counts = (self.channels, len(self.layers), self.outputs)
        header = struct.pack(FILE_HEADER, b"WHNN", FORMAT_VERSION, *counts)
        layers = b"".join(layer.packed() for layer in self.layers)
        path.write_bytes(header.ljust(HEADER_SIZE, b"\0") + layers)

    @staticmethod
    def read(path: Path) -> "IntegerNet":
        data = path.read_bytes()
        magic, version, channels, count, outputs = struct.unpack_from(FILE_HEADER, data)
        if (magic, version) != (b"WHNN", FORMAT_VERSION):
            raise ValueError(f"{path} is not a quantised network")
        layers, at = [], HEADER_SIZE
        for _ in range(count):
            layer, at = Layer.unpacked(data, at)
            layers.append(layer)
        return IntegerNet(channels, outputs, layers)
