"""What simulated marks are made from: labelled prints, photographs of surfaces, and clutter."""

import argparse
import subprocess
import tempfile
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from clutter import draw_sheet
from numpy.typing import NDArray
from palms import draw_palm
from PIL import Image
from prints import labelled_tiles, training_prints
from torch import Tensor

SHEETS = 1600
SHEETS_PER_CREASE_SHEET = 8
FINGERS_PER_PALM = 6
PHOTOGRAPH_SIDE = 768


class Material(NamedTuple):
    """One of each part for every image of a batch."""

    tiles: Tensor
    is_real: Tensor
    photographs: Tensor
    sheets: Tensor
    creases: Tensor


class Dataset(NamedTuple):
    tiles: Tensor  # the real prints first
    sources: Tensor  # for each real tile, the number of its print
    photographs: Tensor
    sheets: Tensor
    creases: Tensor

    def material(self, tiles: Tensor) -> Material:
        """The tiles of these numbers, and the rest at random."""
        rest = (
            part[torch.randint(len(part), tiles.shape, device=tiles.device)]
            for part in (self.photographs, self.sheets, self.creases)
        )
        is_real = (tiles < len(self.sources)).float().view(-1, 1, 1, 1)
        return Material(self.tiles[tiles], is_real, *rest)


def grow_masters(whorl: Path, folder: Path, count: int, seed: int) -> list[Path]:
    if count > 0:
        options = ["--fingers", str(count), "--impressions", "1", "--seed", str(seed), "--masters"]
        subprocess.run(
            [whorl, "synth", "images", folder, *options], check=True, capture_output=True
        )
    return sorted(folder.glob("masters/*.png"))


def read_photograph(path: Path) -> NDArray[np.uint8]:
    pixels = np.asarray(Image.open(path).convert("L"))[:PHOTOGRAPH_SIDE, :PHOTOGRAPH_SIDE]
    return np.pad(pixels, [(0, PHOTOGRAPH_SIDE - length) for length in pixels.shape], "symmetric")


def gather_dataset(
    whorl: Path, real: list[Path], surfaces: Path, synthetic: int, sheets: int, seed: int
) -> Dataset:
    seeds = range(seed * sheets, (seed + 1) * sheets)
    with tempfile.TemporaryDirectory() as scratch, Pool() as pool:
        masters = grow_masters(whorl, Path(scratch), synthetic, seed)
        masters += pool.map(
            partial(draw_palm, Path(scratch)), seeds[: synthetic // FINGERS_PER_PALM]
        )
        of_real = pool.map(partial(labelled_tiles, whorl, False), real, chunksize=1)
        of_masters = pool.map(partial(labelled_tiles, whorl, True), masters)
        photographs = pool.map(read_photograph, sorted(surfaces.glob("*.jpg")))
        clutter = pool.map(draw_sheet, seeds)
        creases = pool.map(partial(draw_sheet, creases=True), seeds[::SHEETS_PER_CREASE_SHEET])
    return Dataset(
        torch.from_numpy(np.stack([tile for tiles in of_real + of_masters for tile in tiles])),
        torch.tensor([number for number, tiles in enumerate(of_real) for _ in tiles]),
        *(torch.from_numpy(np.stack(part)[:, None]) for part in (photographs, clutter, creases)),
    )


def add_dataset_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--whorl", type=Path, default=Path("build/whorl"), help="the program that labels")
    add("--minex", type=Path, nargs="+", required=True, help="only the training people are read")
    add("--more", type=Path, nargs="*", default=[], help="further real prints")
    add("--surfaces", type=Path, required=True, help="a folder of JPEG files without prints")
    add("--synthetic", type=int, default=1500, help="how many fingers to grow")
    add("--cache", type=Path, help="a file that keeps all of these for the next run")


def read_dataset(options: argparse.Namespace) -> Dataset:
    if options.cache and options.cache.exists():
        return Dataset(*torch.load(options.cache, mmap=True))
    real = [file for folder in options.minex for file in training_prints(folder)] + options.more
    dataset = gather_dataset(
        options.whorl.resolve(), real, options.surfaces, options.synthetic, SHEETS, options.seed
    )
    if options.cache:
        torch.save(tuple(dataset), options.cache)
    return dataset
