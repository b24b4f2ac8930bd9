"""Filters beside OpenCV on the CPU, and beside PyTorch and CuPy on the GPU.

Each side gets the same kernels and random 8-bit images, and is given its best of several runs.
"""

import argparse
import importlib
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Kernel = NDArray[np.float64]
Image = NDArray[np.uint8]
Timing = dict[str, float]

# As in filter.c and filter_cuda.cu.
MIN_RUNS = 3
MIN_SECONDS = 0.04
QUEUED_CALLS = 20
LONG_CALL = 1e-3


def make_kernels(sides: list[int]) -> dict[str, Kernel]:
    """For each side a Gaussian, which is separable, and random weights, which are not."""
    kernels = {}
    for side in sides:
        bell = np.exp(-0.5 * np.linspace(-2, 2, side) ** 2)
        dense = np.random.default_rng(side).uniform(-0.5, 1, (side, side))
        kernels[f"{side}x{side} dense"] = dense / dense.sum()
        kernels[f"{side}x{side} gaussian"] = np.outer(bell, bell) / bell.sum() ** 2
    return kernels


def cases(args: argparse.Namespace) -> Iterator[tuple[str, Image, Kernel]]:
    for side in args.sides:
        image = np.random.default_rng(side).integers(0, 256, (side, side), dtype=np.uint8)
        for name, kernel in make_kernels(args.kernels).items():
            yield f"{side:>5}  {name:<15}", image, kernel


def time_whorl(args: argparse.Namespace, threads: int) -> list[Timing]:
    """A timing for each case, in order; on the GPU, after one that describes it."""
    with tempfile.TemporaryDirectory() as folder:
        kernels = {Path(folder, name): k for name, k in make_kernels(args.kernels).items()}
        for path, kernel in kernels.items():
            np.savetxt(path, kernel)
        sides = ",".join(map(str, args.sides))
        lines = subprocess.check_output([args.program, args.device, str(threads), sides, *kernels])
    return [json.loads(line) for line in lines.splitlines()]


def best_time(work: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < MIN_RUNS or sum(times) < MIN_SECONDS:
        before = time.perf_counter()
        work()
        times.append(time.perf_counter() - before)
    return min(times)


def queued_time(work: Callable[[], object], wait: Callable[[], object]) -> float:
    def batch(calls: int) -> None:
        for _ in range(calls):
            work()
        wait()

    single = best_time(partial(batch, 1))
    if single > LONG_CALL:
        return single
    return best_time(partial(batch, QUEUED_CALLS)) / QUEUED_CALLS


def peer(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{name} is not installed, so its columns are nan")
        return None


def compare_on_cpu(args: argparse.Namespace) -> None:
    cv2 = peer("cv2")
    for threads in args.threads:
        print(f"\nOpenCV {cv2.__version__ if cv2 else 'absent'}, threads: {threads}; times in ms")
        print(f"{'side':>5}  {'kernel':<15}{'Whorl':>10}{'filter2D':>10}{'ratio':>8}")
        for (label, image, kernel), ours in zip(
            cases(args), time_whorl(args, threads), strict=True
        ):
            theirs = math.nan
            if cv2:
                cv2.setNumThreads(threads)
                turned = kernel[::-1, ::-1].astype(np.float32)
                theirs = best_time(partial(cv2.filter2D, image, -1, turned, np.empty_like(image)))
            call = ours["call"]
            print(f"{label}{call * 1e3:10.3f}{theirs * 1e3:10.3f}{theirs / call:8.1f}")


def time_torch(torch: Any, image: Image, kernel: Kernel) -> tuple[float, float]:
    """Resident, it gets floats or halves ready made, and zeros for a border."""
    convolve = partial(torch.nn.functional.conv2d, padding=len(kernel) // 2)
    pixels = torch.from_numpy(image)[None, None]
    weights = torch.from_numpy(kernel)[None, None].cuda().float()
    resident = min(
        queued_time(
            partial(convolve, pixels.cuda().to(kind), weights.to(kind)), torch.cuda.synchronize
        )
        for kind in (torch.float32, torch.float16)
    )
    result = torch.empty_like(pixels)

    def round_trip() -> None:
        result.copy_(convolve(pixels.cuda().float(), weights).round_().clamp_(0, 255).byte())

    return resident, best_time(round_trip)


def time_cupy(ndimage: Any, image: Image, kernel: Kernel) -> tuple[float, float]:
    cupy = importlib.import_module("cupy")
    pixels = cupy.asarray(image)
    weights = cupy.asarray(kernel, dtype=np.float32)
    convolve = partial(ndimage.convolve, pixels, weights, cupy.empty_like(pixels), mode="mirror")
    result = np.empty_like(image)

    def round_trip() -> None:
        pixels.set(image)
        convolve().get(out=result)

    return queued_time(convolve, cupy.cuda.Device().synchronize), best_time(round_trip)


def compare_on_gpu(args: argparse.Namespace) -> None:
    gpu, *timings = time_whorl(args, max(args.threads))
    print(f"The GPU starts in {gpu['start']:.2f} s and copies {gpu['copy'] / 1e12:.2f} TB/s")
    torch, ndimage = peer("torch"), peer("cupyx.scipy.ndimage")
    if torch:
        torch.backends.cudnn.benchmark = True
    titles = ["8-bit", "float", "PyTorch", "CuPy", "Whorl", "PyTorch", "CuPy", "of copy"]
    print(f"{'times in ms':<22}{'resident':^40}{'with transfers':^30}")
    print(f"{'side':>5}  {'kernel':<15}" + "".join(f"{title:>10}" for title in titles))
    absent = (math.nan, math.nan)
    for (label, image, kernel), ours in zip(cases(args), timings, strict=True):
        resident, carried = zip(
            time_torch(torch, image, kernel) if torch else absent,
            time_cupy(ndimage, image, kernel) if ndimage else absent,
            strict=True,
        )
        times = [ours["bytes"], ours["floats"], *resident, ours["call"], *carried]
        share = 2 * image.size / ours["bytes"] / gpu["copy"]
        print(label + "".join(f"{seconds * 1e3:10.4f}" for seconds in times) + f"{share:10.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--program", default="build/bench-filter")
    numbers = partial(parser.add_argument, type=int, nargs="+")
    numbers("--sides", default=[256, 512, 1024, 2048, 4096, 9000])
    numbers("--kernels", default=[3, 5, 9])
    numbers("--threads", default=sorted({1, len(os.sched_getaffinity(0))}))
    args = parser.parse_args()
    (compare_on_cpu if args.device == "cpu" else compare_on_gpu)(args)


if __name__ == "__main__":
    main()
