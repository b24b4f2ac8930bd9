"""A convolutional network as a flat list of layers, and its checkpoints."""

import struct
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

FORMAT_VERSION = 1
NO_TENSOR = 0xFFFF
SETTLED_WEIGHT = 0.08  # the root mean square at which updates and weight decay balance


@dataclass(frozen=True)
class Wiring:
    source: int
    added: int
    is_head: bool
    relu: bool


class Network(nn.Module):
    """Layer i makes tensor i + 1; tensor 0 is the input. The heads come last."""

    def __init__(self, input_channels: int) -> None:
        super().__init__()
        self.wiring: list[Wiring] = []
        self.convolutions = nn.ModuleList()
        self.norms = nn.ModuleList()
        self.channels = [input_channels]

    def layer(
        self,
        source: int,
        channels: int,
        kernel: int = 3,
        stride: int = 1,
        added: int = NO_TENSOR,
        relu: bool = True,
        is_head: bool = False,
    ) -> int:
        self.wiring.append(Wiring(source, added, is_head, relu))
        self.convolutions.append(
            nn.Conv2d(self.channels[source], channels, kernel, stride, kernel // 2, bias=is_head)
        )
        self.norms.append(nn.Identity() if is_head else nn.BatchNorm2d(channels, momentum=0.02))
        self.channels.append(channels)
        return len(self.wiring)

    def blocks(self, tensor: int, count: int) -> int:
        for _ in range(count):
            channels = self.channels[tensor]
            tensor = self.layer(self.layer(tensor, channels), channels, added=tensor)
        return tensor

    def forward(self, planes: Tensor) -> tuple[Tensor, ...]:
        tensors = [planes]
        for wiring, convolution, norm in zip(
            self.wiring, self.convolutions, self.norms, strict=True
        ):
            made = norm(convolution(tensors[wiring.source]))
            if wiring.added != NO_TENSOR:
                added = tensors[wiring.added]
                if added.shape != made.shape:
                    with torch.autocast(planes.device.type, enabled=False):
                        added = functional.interpolate(added, scale_factor=2)
                made = made + added
            tensors.append(made.relu_() if wiring.relu else made)
        return tuple(tensors[-sum(wiring.is_head for wiring in self.wiring) :])


def folded(convolution: nn.Module, norm: nn.Module) -> nn.Conv2d:
    """One convolution that does the work of both."""
    assert isinstance(convolution, nn.Conv2d)
    if isinstance(norm, nn.BatchNorm2d):
        return nn.utils.fuse_conv_bn_eval(deepcopy(convolution).eval(), deepcopy(norm).eval())
    return convolution


def half_floats(values: Tensor) -> bytes:
    return values.detach().cpu().numpy().astype("<f2").tobytes()


def export(net: Network, path: Path) -> None:
    """Writes a checkpoint, of 16-bit floats."""
    parts = [b"WHNN", struct.pack("<3I", FORMAT_VERSION, net.channels[0], len(net.wiring))]
    for wiring, convolution, norm in zip(net.wiring, net.convolutions, net.norms, strict=True):
        convolution = folded(convolution, norm)
        assert convolution.bias is not None
        made, taken, kernel, _ = convolution.weight.shape
        shape = (kernel, convolution.stride[0], taken, made)
        parts.append(struct.pack("<8H", *shape, wiring.source, wiring.added, wiring.relu, 0))
        parts += [
            half_floats(convolution.weight.permute(2, 3, 1, 0)),
            half_floats(convolution.bias),
        ]
    path.write_bytes(b"".join(parts))


def load(net: Network, path: Path) -> Network:
    """Gives a new network the weights of an exported one, in evaluation mode."""
    net, data = net.eval(), path.read_bytes()
    at = struct.calcsize("<4s3I")
    for convolution, norm in zip(net.convolutions, net.norms, strict=True):
        made, taken, kernel, _ = convolution.weight.shape
        if struct.unpack_from("<4H", data, at) != (kernel, convolution.stride[0], taken, made):
            raise ValueError(f"{path} holds a network of another shape")
        at += struct.calcsize("<8H")
        halves = np.frombuffer(data, "<f2", convolution.weight.numel() + made, at)
        at += halves.nbytes
        values = torch.from_numpy(halves.astype(np.float32))
        weights = values[:-made].view(kernel, kernel, taken, made).permute(3, 2, 0, 1)
        convolution.weight.data.copy_(weights)
        if isinstance(norm, nn.BatchNorm2d):
            norm.bias.data.copy_(values[-made:])
            norm.running_var.fill_(1 - norm.eps)
        else:
            convolution.bias.data.copy_(values[-made:])
    return net


@torch.no_grad()
def unfold_norms(net: Network, planes: Tensor) -> None:
    """Gives a loaded network's normalisations the statistics of these inputs, so that it computes
    the same in training mode, and its convolutions the size that training keeps them at."""

    def measure(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_((variance + norm.eps).sqrt())
        norm.bias.add_(mean)

    layers = zip(net.convolutions, net.norms, strict=True)
    normalised = [(each, norm) for each, norm in layers if isinstance(norm, nn.BatchNorm2d)]
    hooks = [norm.register_forward_pre_hook(measure) for _, norm in normalised]
    net(planes)
    for hook in hooks:
        hook.remove()
    for convolution, norm in normalised:
        size = convolution.weight.square().mean((1, 2, 3)).sqrt()
        scale = SETTLED_WEIGHT / size.clamp(min=1e-6)
        convolution.weight.mul_(scale.view(-1, 1, 1, 1))
        norm.running_mean.mul_(scale)
        norm.running_var.add_(norm.eps).mul_(scale.square()).sub_(norm.eps).clamp_(min=0)
