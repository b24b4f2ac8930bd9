"""Clean prints with their labels, which come from Whorl's own front ends (model-labelled)."""

import json
import math
import subprocess
import tempfile
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

TILE = 512
LAST_TRAINING_PERSON = 19
HEAT_SIGMA = 3
MIN_TILE_COVER = 0.3  # of a tile cut from a larger image
TRUSTED_CLARITY = (0.6, 0.93)
TRUSTED_SUPPORT = (0.15, 0.5)
MIN_SUPPORT = 0.17
TRUSTED_QUALITY = 65

Plane = NDArray[np.float32]
Tile = NDArray[np.uint8]


class Channel(IntEnum):
    """The planes of a tile. All are 0 off the print; signed ones are stored plus 1, halved."""

    INK = 0
    MASK = 1
    TRUST = 2
    HEAT = 3
    RIDGES = 4
    DIRECTION_COS = 5
    DIRECTION_SIN = 6


def training_prints(folder: Path) -> list[Path]:
    """MINEX files are named like a001_02.png; only the first people may be trained on."""
    files = sorted(folder.glob("*.png"))
    return [file for file in files if int(file.stem[1:4]) <= LAST_TRAINING_PERSON]


def read_grey(path: Path) -> Plane:
    return np.asarray(np.asarray(Image.open(path).convert("L")) / 255, np.float32)


def draw_minutiae(minutiae: list[dict[str, float]], shape: tuple[int, ...], exact: bool) -> Plane:
    """A heat map, and the direction of the nearest minutia around each."""
    planes = np.zeros((3, *shape), np.float32)
    reach = 3 * HEAT_SIGMA
    for minutia in minutiae:
        x, y = round(minutia["x"]), round(minutia["y"])
        rows = slice(max(y - reach, 0), min(y + reach + 1, shape[0]))
        columns = slice(max(x - reach, 0), min(x + reach + 1, shape[1]))
        grid_y, grid_x = np.ogrid[rows, columns]
        heat = np.exp(-((grid_x - x) ** 2 + (grid_y - y) ** 2) / (2 * HEAT_SIGMA**2))
        heat *= 1 if exact else min(1, minutia["quality"] / TRUSTED_QUALITY)
        window = planes[:, rows, columns]
        nearest = heat > window[0]
        window[0][nearest] = heat[nearest]
        window[1][nearest] = math.cos(math.radians(minutia["angle"]))
        window[2][nearest] = math.sin(math.radians(minutia["angle"]))
    return planes


def support(grey: Plane, ridges: Plane, sigma: float) -> Plane:
    """The local correlation of an image with its labels: near 0 where these are a guess."""
    detail = ndimage.gaussian_filter(grey, 1) - ndimage.gaussian_filter(grey, 4)
    wave = ridges - ndimage.gaussian_filter(ridges, 4)
    detail /= np.sqrt(ndimage.gaussian_filter(detail * detail, 4)) + 0.006
    shared, own = (ndimage.gaussian_filter(each * wave, sigma) for each in (detail, wave))
    return np.asarray(shared / np.sqrt(own + 0.01))


def label(whorl: Path, image: Path, synthetic: bool) -> Plane | None:
    """The channels of a whole image, or None if it holds no print."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        template = folder / "template.json"
        command: list[str | Path] = [whorl, "extract", image, "-o", template, "--stages", folder]
        # The adaptive front end reads a clean master exactly; real ink needs the learned one.
        command += ["--step", "4"] if synthetic else ["--latent"]
        command += ["--ppi", "500", "--threads", "1", "--device", "cpu"]
        done = subprocess.run(command, capture_output=True)
        if done.returncode != 0:
            return None
        mask, ridges, clarity = (
            read_grey(next(folder.glob(f"*-{stage}.png")))
            for stage in ("mask", "ridges", "clarity")
        )
        minutiae = json.loads(template.read_text())["minutiae"]

    grey = read_grey(image)
    if synthetic:
        mask = (ndimage.grey_opening(grey, 11) < 1).astype(np.float32)
        mask = ndimage.grey_erosion(mask, 13)
        ridges, trust = grey, np.ones_like(grey)
    else:
        mask = ndimage.grey_erosion(mask, 3) * (support(grey, ridges, 9) > MIN_SUPPORT)
        trust = np.minimum(
            np.interp(clarity, TRUSTED_CLARITY, (0.03, 1)),
            np.interp(support(grey, ridges, 6), TRUSTED_SUPPORT, (0.15, 1)),
        ).astype(np.float32)
    paper, darkest = np.percentile(ndimage.gaussian_filter(grey, 1)[mask > 0], (99, 1))
    ink = np.clip((paper - grey) / (paper - darkest), 0, 1)
    heat, cos, sin = draw_minutiae(minutiae, grey.shape, synthetic)
    signed = [(1 - 2 * ridges) * mask, cos, sin]
    return np.stack([ink, mask, trust, heat, *((plane + 1) / 2 for plane in signed)])


def tile_starts(length: int) -> list[int]:
    count = math.ceil(length / TILE * 1.5) - 1 if length > 1.15 * TILE else 1
    starts = np.linspace(0, length - TILE, count) if count > 1 else [(length - TILE) / 2]
    return [int(start) for start in starts]


def cut_tiles(channels: Plane) -> Iterator[Tile]:
    height, width = channels.shape[1:]
    padded = np.pad(channels, ((0, 0), (TILE, TILE), (TILE, TILE)))
    for top in tile_starts(height):
        for left in tile_starts(width):
            tile = padded[:, TILE + top : 2 * TILE + top, TILE + left : 2 * TILE + left]
            if max(height, width) < 1.15 * TILE or tile[Channel.MASK].mean() > MIN_TILE_COVER:
                yield np.rint(tile * 255).astype(np.uint8)


def labelled_tiles(whorl: Path, synthetic: bool, image: Path) -> list[Tile]:
    channels = label(whorl, image, synthetic)
    return [] if channels is None else list(cut_tiles(channels))
