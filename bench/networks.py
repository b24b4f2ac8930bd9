"""The networks beside ONNX Runtime on one core, and beside PyTorch with cuDNN on the GPU.

The peers run the float checkpoints from which Whorl's weights were quantised. Each side gets random
inputs of one shape, and is given its best of several runs. On a core, that is in CPU time.
"""

import argparse
import json
import logging
import struct
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from filters import peer, queued_time
from numpy.typing import NDArray

NO_TENSOR = 0xFFFF
ONNX_OPSET, ONNX_FORMAT = 17, 8
MATRIX_SIDE = 8192
RUNS = 7  # as in network.c

Floats = NDArray[np.float32]
Timings = Iterator[tuple[str, float]]


@dataclass
class Network:
    weights: Path
    size: tuple[int, int]
    batches: dict[str, list[int]]  # how many images, on each device


CHECKPOINTS = Path("train/checkpoints")
NETWORKS = [
    Network(Path("src/embed/embedding_net.whnn"), (32, 32), {"cpu": [100], "gpu": [100]}),
    Network(Path("src/enhance/learned/ridge_net.whnn"), (800, 768), {"cpu": [1], "gpu": [1, 8]}),
]


@dataclass
class Layer:
    stride: int
    source: int
    added: int
    enlarges: bool  # the added tensor
    relu: bool
    weights: Floats  # [output][input][ky][kx]
    biases: Floats


def read_checkpoint(path: Path) -> list[Layer]:
    data, layers, shrinks = path.read_bytes(), [], [1]
    at = struct.calcsize("<4s3I")
    while at < len(data):
        kernel, stride, inputs, outputs, source, added, relu = struct.unpack_from("<7H", data, at)
        at += struct.calcsize("<8H")
        halves = np.frombuffer(data, "<f2", (kernel * kernel * inputs + 1) * outputs, at)
        at += halves.nbytes
        weights = halves[:-outputs].reshape(kernel, kernel, inputs, outputs).transpose(3, 2, 0, 1)
        shrinks.append(shrinks[source] * stride)
        enlarges = added != NO_TENSOR and shrinks[added] > shrinks[-1]
        arrays = (np.ascontiguousarray(each, np.float32) for each in (weights, halves[-outputs:]))
        layers.append(Layer(stride, source, added, enlarges, bool(relu), *arrays))
    return layers


def outputs_of(layers: list[Layer]) -> list[int]:
    read = {layer.source for layer in layers} | {layer.added for layer in layers}
    return [number for number in range(1, len(layers) + 1) if number not in read]


def onnx_model(onnx: Any, layers: list[Layer], shape: tuple[int, ...]) -> Any:
    helper, floats = onnx.helper, onnx.TensorProto.FLOAT
    constants: dict[str, Floats] = {}
    nodes: list[Any] = []
    names = ["input"]

    def node(kind: str, *inputs: str, **attributes: object) -> str:
        name = f"{kind}{len(nodes)}"
        nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    for i, layer in enumerate(layers):
        constants |= {f"w{i}": layer.weights, f"b{i}": layer.biases}
        sliding = {"strides": [layer.stride] * 2, "pads": [layer.weights.shape[-1] // 2] * 4}
        made = node("Conv", names[layer.source], f"w{i}", f"b{i}", **sliding)
        if layer.added != NO_TENSOR:
            added = names[layer.added]
            if layer.enlarges:
                constants["twice"] = np.array([1, 1, 2, 2], np.float32)
                nearest = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
                added = node("Resize", added, "", "twice", **nearest)
            made = node("Add", made, added)
        names.append(node("Relu", made) if layer.relu else made)
    graph = helper.make_graph(
        nodes,
        "network",
        [helper.make_tensor_value_info("input", floats, shape)],
        [helper.make_tensor_value_info(names[i], floats, None) for i in outputs_of(layers)],
        [onnx.numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    opsets = [helper.make_opsetid("", ONNX_OPSET)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=ONNX_FORMAT)


def time_onnx_runtime(layers: list[Layer], planes: Floats) -> Timings:
    onnx, runtime = peer("onnx"), peer("onnxruntime")
    if not (onnx and runtime):
        return
    tools = peer("onnxruntime.quantization")
    logging.disable(logging.WARNING)
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    feed = {"input": planes}
    with tempfile.TemporaryDirectory() as folder:
        files = {kind: str(Path(folder, kind)) + ".onnx" for kind in ("fp32", "int8")}
        onnx.save(onnx_model(onnx, layers, planes.shape), files["fp32"])
        tools.quantize_static(
            *files.values(),
            SimpleNamespace(get_next=partial(next, iter([feed]), None)),
            per_channel=True,
            activation_type=tools.QuantType.QUInt8,  # with signed weights, its fastest on x86
        )
        for kind, file in files.items():
            session = runtime.InferenceSession(file, options, ["CPUExecutionProvider"])
            work = partial(session.run, None, feed)
            seconds = min(timeit.repeat(work, timer=time.process_time, repeat=RUNS, number=1))
            yield f"ONNX Runtime {runtime.__version__}, {kind}", seconds


def torch_pass(torch: Any, layers: list[Layer], planes: Floats, fused: bool) -> Callable[[], None]:
    def resident(array: Floats) -> Any:
        tensor = torch.from_numpy(array).cuda().half()
        return tensor.contiguous(memory_format=torch.channels_last) if array.ndim == 4 else tensor

    source = resident(planes)
    parameters = [(resident(layer.weights), resident(layer.biases)) for layer in layers]

    def convolve(layer: Layer, weights: Any, biases: Any, tensors: list[Any]) -> Any:
        operands = (tensors[layer.source], weights)
        rest = (biases, [layer.stride] * 2, [weights.shape[-1] // 2] * 2, [1, 1], 1)
        added = None if layer.added == NO_TENSOR else tensors[layer.added]
        if layer.enlarges:
            added = torch.nn.functional.interpolate(added, scale_factor=2)
        if fused and layer.relu and added is None:
            return torch.cudnn_convolution_relu(*operands, *rest)
        if fused and layer.relu:
            return torch.cudnn_convolution_add_relu(*operands, added, 1, *rest)
        made = torch.conv2d(*operands, *rest)
        made = made if added is None else made.add_(added)
        return made.relu_() if layer.relu else made

    def run() -> None:
        tensors = [source]
        for layer, (weights, biases) in zip(layers, parameters, strict=True):
            tensors.append(convolve(layer, weights, biases, tensors))

    return run


def time_torch(torch: Any, layers: list[Layer], planes: Floats) -> Timings:
    """Channels last, with cuDNN's best algorithms, and replayed as a CUDA graph."""
    torch.backends.cudnn.benchmark = True
    for fused in (False, True):
        run, graph = torch_pass(torch, layers, planes, fused), torch.cuda.CUDAGraph()
        run()
        with torch.cuda.graph(graph):
            run()
        name = f"PyTorch {torch.__version__}, fp16{', fused' if fused else ''}"
        yield name, queued_time(graph.replay, torch.cuda.synchronize)


def matrix_rate(torch: Any) -> float:
    """Of cuBLAS on large 8-bit matrices, for which it may have instructions that Whorl lacks."""
    matrix = torch.randint(-64, 64, (MATRIX_SIDE, MATRIX_SIDE), dtype=torch.int8, device="cuda")
    multiply = partial(torch._int_mm, matrix, matrix.T)
    return MATRIX_SIDE**3 / queued_time(multiply, torch.cuda.synchronize)


def compare(args: argparse.Namespace, network: Network, images: int) -> None:
    width, height = network.size
    command = [args.program, args.device, network.weights, *map(str, (images, width, height))]
    ours = json.loads(subprocess.check_output(command))
    rate = ours["products"] / ours["seconds"]
    print(
        f"\n{network.weights.stem}, {images} of {width} x {height}: {ours['products']:.3g} products"
    )
    print(f"{'Whorl, ' + ours['kernels']:<40}{ours['seconds'] * 1e3:10.3f} ms", flush=True)
    if ours["overlapped"]:
        print(f"{'The same, on several streams':<40}{ours['overlapped'] * 1e3:10.3f} ms")
    layers = read_checkpoint(CHECKPOINTS / network.weights.name)
    shape = (images, layers[0].weights.shape[1], height, width)
    planes = np.random.default_rng(1).uniform(-1, 1, shape).astype(np.float32)
    ceilings = {"its instruction alone": ours["ceiling"]}
    timings: Timings = iter(())
    if args.device == "cpu":
        timings = time_onnx_runtime(layers, planes)
    elif torch := peer("torch"):
        timings = time_torch(torch, layers, planes)
        ceilings["cuBLAS on large matrices"] = matrix_rate(torch)
    for name, seconds in timings:
        ratio = seconds / ours["seconds"]
        print(f"{name:<40}{seconds * 1e3:10.3f} ms, {ratio:.2f} times as long", flush=True)
    for name, ceiling in ceilings.items():
        if ceiling:
            print(f"Whorl does {rate / ceiling:.0%} of the {ceiling:.3g} products/s of {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--program", default="build/bench-network")
    args = parser.parse_args()
    for network in NETWORKS:
        for images in network.batches[args.device]:
            compare(args, network, images)


if __name__ == "__main__":
    main()
