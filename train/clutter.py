"""What lies around a mark and over it: drawn once as sheets, then turned and scaled in use."""

import math
import random
import string
from collections.abc import Callable
from pathlib import Path

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy.interpolate import CubicSpline

SHEET = 512
FINE = 2  # sheets are drawn this much larger, which smooths their edges
SIDE = SHEET * FINE
INK = 255
FONTS = sorted(
    str(font)
    for pattern in ("DejaVuS*[fsdeco].ttf", "STIXGeneral*.ttf", "cm[rbts]*10.ttf")
    for font in Path(matplotlib.get_data_path(), "fonts", "ttf").glob(pattern)
)

Pen = ImageDraw.ImageDraw


def length_between(rng: random.Random, low: float, high: float) -> int:
    """Pixels at 500 ppi to pixels of the sheet; each factor of two is equally likely."""
    return max(1, round(FINE * math.exp(rng.uniform(math.log(low), math.log(high)))))


def lettering(pen: Pen, rng: random.Random) -> None:
    size = length_between(rng, 12, 90)
    font = ImageFont.truetype(rng.choice(FONTS), size)
    letters = rng.choice([string.ascii_lowercase * 2, string.ascii_uppercase, string.ascii_letters])
    letters += string.digits + " " * 6
    lines = rng.choice([1, 1, 2, 3, SIDE // size])
    top = rng.uniform(0.25, 0.75) * SIDE - lines * size * 0.6
    bold = rng.choice([0, 0, size // 30])
    for line in range(lines):
        text = "".join(rng.choices(letters, k=2 * SIDE // size))
        pen.text((0, top + line * size * 1.2), text, INK, font, stroke_width=bold)


def ruled_lines(pen: Pen, rng: random.Random) -> None:
    spacing = length_between(rng, 16, 140)
    width = min(length_between(rng, 1, 6), spacing // 4)
    crossed = rng.random() < 0.3
    for at in range(0, SIDE, spacing):
        pen.line((0, at, SIDE, at), INK, width)
        if crossed:
            pen.line((at, 0, at, SIDE), INK, width)


def marker_arcs(pen: Pen, rng: random.Random) -> None:
    for _ in range(rng.randint(1, 2)):
        radius = length_between(rng, 90, 500)
        x, y = SIDE / 2 + rng.gauss(0, 120), SIDE / 2 + radius + rng.gauss(0, 160)
        box = (x - radius, y - radius, x + radius, y + radius)
        pen.arc(box, rng.uniform(120, 260), rng.uniform(280, 420), INK, length_between(rng, 3, 45))


def handwriting(pen: Pen, rng: random.Random) -> None:
    width = length_between(rng, 1, 9)
    for _ in range(rng.randint(1, 5)):
        stride = length_between(rng, 15, 150)
        steps = [(rng.gauss(stride / 3, stride), rng.gauss(0, stride)) for _ in range(10)]
        knots = np.cumsum(steps, 0) + (rng.uniform(0, 0.6) * SIDE, rng.uniform(0.2, 0.8) * SIDE)
        curve = CubicSpline(range(len(knots)), knots)(np.linspace(0, len(knots) - 1, 200))
        pen.line(curve.ravel().tolist(), rng.randint(150, INK), width, "curve")


def ruler(pen: Pen, rng: random.Random) -> None:
    edge = rng.uniform(0.35, 0.65) * SIDE
    spacing = FINE * rng.choice([9.84, 19.7, 19.7, 15.6, 31.2])
    width = length_between(rng, 1.5, 5)
    tick = length_between(rng, 25, 70)
    pen.line((0, edge, SIDE, edge), INK, width)
    for number in range(int(SIDE / spacing)):
        reach = tick * (1.6 if number % 5 == 0 else 1)
        pen.line((number * spacing, edge, number * spacing, edge + reach), INK, width)


def bar_code(pen: Pen, rng: random.Random) -> None:
    module = length_between(rng, 2, 9)
    top = rng.uniform(0.3, 0.7) * SIDE
    left = rng.randint(0, SIDE // 2)
    while left < SIDE:
        width = module * rng.randint(1, 4)
        pen.rectangle((left, top, left + width, SIDE), INK)
        left += width + module * rng.randint(1, 4)


def specks(pen: Pen, rng: random.Random) -> None:
    largest = rng.uniform(2, 12)
    for _ in range(length_between(rng, 10, 900)):
        x, y = rng.uniform(0, SIDE), rng.uniform(0, SIDE)
        radius = length_between(rng, 0.6, 0.7 + largest * rng.random())
        other = radius * rng.uniform(0.5, 1.5)
        pen.ellipse((x - radius, y - other, x + radius, y + other), rng.randint(100, INK))


def scratches(pen: Pen, rng: random.Random) -> None:
    spread = rng.choice([0.1, 0.4, 3])
    for _ in range(length_between(rng, 2, 60)):
        x, y, angle = rng.uniform(0, SIDE), rng.uniform(0, SIDE), rng.gauss(0, spread)
        reach = length_between(rng, 15, 300)
        dx, dy = reach * math.cos(angle), reach * math.sin(angle)
        pen.line((x - dx, y - dy, x + dx, y + dy), rng.randint(100, INK), length_between(rng, 1, 5))


def blots_and_edges(pen: Pen, rng: random.Random) -> None:
    x, y = rng.uniform(0.2, 0.8) * SIDE, rng.uniform(0.2, 0.8) * SIDE
    radius = length_between(rng, 10, 70)
    if rng.random() < 0.5:
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), INK)
    else:
        pen.rectangle((0, y / 2 + SIDE / 2, SIDE, SIDE), INK)


KINDS: dict[Callable[[Pen, random.Random], None], float] = {
    lettering: 4,
    ruled_lines: 4,
    marker_arcs: 2,
    handwriting: 2,
    ruler: 0.7,
    bar_code: 0.4,
    specks: 3,
    scratches: 2,
    blots_and_edges: 1.5,
}


def draw_sheet(seed: int, creases: bool = False) -> NDArray[np.uint8]:
    """How much of each pixel is covered, from 0 to 255."""
    rng = random.Random(seed)
    kind = scratches if creases else rng.choices(list(KINDS), list(KINDS.values()))[0]
    sheet = Image.new("L", (SIDE, SIDE))
    kind(ImageDraw.Draw(sheet), rng)
    return np.asarray(sheet.reduce(FINE))
