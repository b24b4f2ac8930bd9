"""A lift card of three synthetic marks, and a gallery that knows the sources of the first two."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

WIDTH, HEIGHT, GAP = 260, 280, 20
A, B, C = range(3)
ANN, BOB = 1, 2  # the prints of A's and B's sources
EXAMINERS = ["Ana", "Ben", "Cy"]


def corners(mark, shift=0):
    left, top = GAP + mark * (WIDTH + GAP) + shift, GAP
    return [(left, top), (left + WIDTH, top), (left + WIDTH, top + HEIGHT), (left, top + HEIGHT)]


def markup(mark, shift=0):
    return {"region": [{"x": x, "y": y} for x, y in corners(mark, shift)]}


def roi(mark):
    return ("--roi", ",".join(str(n) for corner in corners(mark) for n in corner))


@dataclass
class Lab:
    card: Path
    gallery: Path
    sources: list  # each mark's known print
    staff: Path
    tokens: dict

    @property
    def sha256(self):
        return hashlib.sha256(self.card.read_bytes()).hexdigest()

    def copied_to(self, folder):
        gallery = shutil.copytree(self.gallery, folder / "lab.whorl")
        return Lab(**vars(self) | {"gallery": gallery})


def make_lab(whorl, synthetic, folder):
    sources = sorted((synthetic / "gallery").iterdir())[:3]
    card = Image.new("L", (GAP + 3 * (WIDTH + GAP), HEIGHT + 2 * GAP), 255)
    for mark, source in enumerate(sources):
        known = Image.open(source)
        left, top = (known.width - WIDTH) // 2, (known.height - HEIGHT) // 2
        card.paste(known.crop((left, top, left + WIDTH, top + HEIGHT)), corners(mark)[0])
    card.save(folder / "card.png", dpi=(500, 500))
    gallery, staff = folder / "lab.whorl", folder / "staff"
    for name, source in zip(["ann", "bob"], sources, strict=False):
        whorl("enroll", gallery, source, "--id", name, "--fast")
    roles = dict.fromkeys(EXAMINERS, "search") | {"Desk": "booking"}
    tokens = {
        name: whorl("token", name, "--role", role, "--tokens", staff).out.strip()
        for name, role in roles.items()
    }
    return Lab(folder / "card.png", gallery, sources, staff, tokens)
