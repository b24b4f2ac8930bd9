"""The raw material of simulated marks: labelled prints and sheets of clutter."""

import subprocess
import tempfile
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import torch
from clutter import draw_sheet
from prints import labelled_tiles
from torch import Tensor

SHEETS_PER_CREASE_SHEET = 8


@dataclass
class Stock:
    tiles: Tensor  # the real prints first
    real_sources: list[Path]
    sheets: Tensor
    creases: Tensor

    @property
    def real_count(self) -> int:
        return len(self.real_sources)

    def to(self, device: torch.device) -> "Stock":
        tiles, sheets, creases = (
            part.to(device) for part in (self.tiles, self.sheets, self.creases)
        )
        return Stock(tiles, self.real_sources, sheets, creases)


def grow_masters(whorl: Path, folder: Path, count: int, seed: int) -> list[Path]:
    if count > 0:
        options = ["--fingers", str(count), "--impressions", "1", "--seed", str(seed), "--masters"]
        subprocess.run(
            [whorl, "synth", "images", folder, *options], check=True, capture_output=True
        )
    return sorted(folder.glob("masters/*.png"))


def gather_stock(whorl: Path, real: list[Path], synthetic: int, sheets: int, seed: int) -> Stock:
    seeds = range(seed * sheets, (seed + 1) * sheets)
    with tempfile.TemporaryDirectory() as scratch, Pool() as pool:
        masters = grow_masters(whorl, Path(scratch), synthetic, seed)
        of_real = pool.map(partial(labelled_tiles, whorl, False), real, chunksize=1)
        of_masters = pool.map(partial(labelled_tiles, whorl, True), masters)
        clutter = pool.map(draw_sheet, seeds)
        creases = pool.map(partial(draw_sheet, creases=True), seeds[::SHEETS_PER_CREASE_SHEET])
    return Stock(
        torch.from_numpy(np.stack([tile for tiles in of_real + of_masters for tile in tiles])),
        [source for source, tiles in zip(real, of_real, strict=True) for _ in tiles],
        torch.from_numpy(np.stack(clutter)[:, None]),
        torch.from_numpy(np.stack(creases)[:, None]),
    )
