"""LBP-TOP on a simulated clip of 512 x 344 x 10, against scikit-image; see docs/speed.md."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FRAMES, HEIGHT, WIDTH = 10, 344, 512
REPEATS = 3
# The drivers' own caches would hide what a first run costs.
NO_DRIVER_CACHES = {"CUDA_CACHE_DISABLE": "1", "POCL_KERNEL_CACHE": "0"}

Clip = NDArray[np.uint8]


@dataclass
class Timing:
    first_ms: float
    clip_ms: float
    counts: list[int]


def simulate() -> Clip:
    """Drifting waves under sensor noise, with overexposed patches that are rich in ties."""
    t, y, x = np.ogrid[:FRAMES, :HEIGHT, :WIDTH]
    scene = 160 + 120 * np.sin((x + 2 * t) / 37) * np.cos((y - t) / 23)
    noisy = scene + np.random.default_rng(1).normal(0, 2, scene.shape)
    clip: Clip = noisy.clip(0, 255).astype(np.uint8)
    return clip


def time_peer(clip: Clip) -> float:
    """Milliseconds for the codes alone, of the slices that hold centres, cut out beforehand."""
    pattern = import_module("skimage.feature").local_binary_pattern
    stacks = (clip, clip.transpose(1, 0, 2), clip.transpose(2, 1, 0))
    slices = [np.ascontiguousarray(image) for stack in stacks for image in stack[1:-1]]
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        for image in slices:
            pattern(image, 8, 1)
        seconds.append(time.perf_counter() - start)
    return 1e3 * statistics.median(seconds)


def time_whorl(program: Path, clip: Path, way: str, points: int, cache: Path) -> Timing:
    done = subprocess.run(
        [str(program), str(clip), way, str(points)],
        env=os.environ | NO_DRIVER_CACHES | {"XDG_CACHE_HOME": str(cache)},
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(done.returncode)
    first_ms, clip_ms, *counts = done.stdout.split()
    return Timing(float(first_ms), float(clip_ms), [int(count) for count in counts])


def compare_ways(program: Path, clip: Path, ways: list[str], points: int, peer_ms: float) -> None:
    timings = {way: time_whorl(program, clip, way, points, clip.parent) for way in ways}
    plain = timings["plain"]
    for way, timing in timings.items():
        if timing.counts != plain.counts:
            sys.exit(f"{way} does not count as plain C does at {points} points")
        line = f"{points:2} points  {way:8}{timing.clip_ms:9.3f} ms"
        line += f"{plain.clip_ms / timing.clip_ms:8.1f} x plain C"
        print(line + (f"{peer_ms / timing.clip_ms:8.1f} x scikit-image" if points == 8 else ""))


def compare_starts(program: Path, clip: Path) -> None:
    caches = [clip.parent / f"cache{repeat}" for repeat in range(REPEATS)]
    for name in ("first", "cached"):
        starts = [time_whorl(program, clip, "opencl", 8, cache).first_ms for cache in caches]
        print(f"OpenCL, {name} run, to the first counts: {statistics.median(starts):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "opencl"])
    parser.add_argument("--program", type=Path, default=Path("build/bench-lbptop"))
    args = parser.parse_args()
    ways = ["plain", "vector", "threads"] + (["opencl"] if args.device == "opencl" else [])
    clip = simulate()
    peer_ms = time_peer(clip)
    print(f"scikit-image {import_module('skimage').__version__}: {peer_ms:.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clip.gray")
        clip.tofile(path)
        for points in (8, 16, 24):
            compare_ways(args.program, path, ways, points, peer_ms)
        if args.device == "opencl":
            compare_starts(args.program, path)


if __name__ == "__main__":
    main()
