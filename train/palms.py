"""Wide fields of even ridges with no edge, as a palm or a small sensor shows them."""

import math
from pathlib import Path

import numpy as np
from PIL import Image
from prints import TILE
from scipy import ndimage

MINUTIA_SPACING = 22  # pixels


def draw_palm(folder: Path, seed: int) -> Path:
    """A master: a bent wave, with a spiral of phase at each minutia (Larkin and Fletcher, 2007)."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:TILE, :TILE] - TILE / 2
    across = np.hypot(x - rng.choice([0, 200, 500, 1500]) * rng.uniform(0.3, 1), y / 1.2)
    bend = ndimage.zoom(rng.normal(size=(4, 4)), TILE / 4, order=3, mode="nearest")
    phase = math.tau * (across + rng.uniform(1, 13) * bend) / rng.uniform(8.5, 11.5)
    places: list[complex] = []
    for place_x, place_y in rng.uniform(-TILE / 2, TILE / 2, (rng.integers(25, 130), 2)):
        place = complex(place_x, place_y)
        if all(abs(place - other) > MINUTIA_SPACING for other in places):
            phase += (-1) ** len(places) * np.angle(x + 1j * y - place)
            places.append(place)
    path = folder / f"palm-{seed}.png"
    Image.fromarray((127 + 127 * np.tanh(1.5 * np.cos(phase))).astype(np.uint8)).save(path)
    return path
