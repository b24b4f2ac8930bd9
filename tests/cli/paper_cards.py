"""Draws scans of ten-print cards round given prints. Lengths are in inches."""

import random
from dataclasses import dataclass, field

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

PPI = 500
NAMES = ("THUMB", "INDEX", "MIDDLE", "RING", "LITTLE")
DROPS = (0.3, 0, 0.12, 0.55)  # of the tips of a slap, from the index finger
WORDS = ("SIGNATURE", "FINGERPRINTED", "RESIDENCE", "DATE OF BIRTH", "ALIASES", "EMPLOYER", "OCA")


@dataclass
class Form:
    """An FD-258, unless changed. A form with no columns is a blank sheet."""

    width: float = 8
    height: float = 8
    top: float = 3
    row: float = 1.5
    margin: float = 0  # beside the boxes; a form with one is framed
    caption_strip: float = 0  # under each row, between two lines
    plain_row: bool = True
    ink: int = 60
    line: int = 4  # pixels
    ruled: bool = True
    lettered: bool = True


@dataclass
class Scan:
    degrees: float = 0
    ppi: int = PPI
    paper: int = 245
    lid: int = 255
    border: float = 0
    noise: float = 2


@dataclass
class Card:
    form: Form = field(default_factory=Form)
    seed: int = 0
    stray: float = 0.15  # of a rolled print from the middle of its box
    scribbles: int = 6
    centres: dict = field(default_factory=dict)  # of each ("rolled" or "plain", position)

    def __post_init__(self):
        self.random = random.Random(self.seed)
        size = round(self.form.width * PPI), round(self.form.height * PPI)
        self.image = Image.new("L", size, 255)
        self.box = (self.form.width - 2 * self.form.margin) / 5
        self.plain_top = self.form.top + 2 * (self.form.row + self.form.caption_strip)
        if self.form.ruled:
            self.rule()
        if self.form.lettered:
            self.letter()
        for _ in range(self.scribbles):
            self.scribble()

    def line(self, *ends):
        ImageDraw.Draw(self.image).line([e * PPI for e in ends], self.form.ink, self.form.line)

    def text(self, x, y, words, size=0.07):
        ImageDraw.Draw(self.image).text(
            (x * PPI, y * PPI), words, self.form.ink, font_size=size * PPI
        )

    def rule(self):
        form, left, right = self.form, self.form.margin, self.form.width - self.form.margin
        for row in range(3):
            y = form.top + row * (form.row + form.caption_strip)
            for level in {y, y - form.caption_strip * (row > 0)}:
                self.line(left, level, right, level)
        for column in range(6) if form.margin else range(1, 5):
            self.line(left + column * self.box, form.top, left + column * self.box, self.plain_top)
        for column in (2, 2.5, 3) if form.plain_row else ():
            x = left + column * self.box
            self.line(x, self.plain_top, x, min(self.plain_top + 2, form.height))

    def letter(self):
        form, pick = self.form, self.random
        for y in np.arange(0.2, form.top - 0.35, 0.42):
            self.line(form.margin, y, form.width - form.margin, y)
            for x in np.cumsum([pick.uniform(0.5, 1.9) for _ in range(5)]) - 0.4:
                self.line(x, y, x, y + 0.42)
                self.text(x + 0.04, y + 0.03, " ".join(pick.sample(WORDS, 2)))
                self.text(x + 0.1, y + 0.16, pick.choice(WORDS)[:5], 0.17)
        for n in range(10):
            y = form.top + (n // 5 + 1) * (form.row + form.caption_strip) - 0.11
            self.text(form.margin + n % 5 * self.box + 0.1, y, f"{n + 1}. {NAMES[n % 5]}")
        for x in (0.2, 3 * self.box + 0.2) if form.plain_row else ():
            self.text(x + form.margin, self.plain_top + 1.85, "FOUR FINGERS TAKEN SIMULTANEOUSLY")

    def scribble(self):
        pick = self.random.uniform
        x, y, t = pick(0, self.form.width - 1), pick(0, self.form.height), np.arange(0, 40, 0.1)
        across = x + 0.03 * t + 0.05 * np.sin(t * pick(0.8, 1.6))
        down = y + 0.1 * np.sin(t * pick(0.9, 1.7)) * np.sin(t * pick(0.1, 0.4)) + pick(0, 0.01) * t
        points = list(zip(across * PPI, down * PPI, strict=True))
        ImageDraw.Draw(self.image).line(points, round(pick(20, 110)), round(pick(4, 9)))

    def press(self, print_, x, y, degrees=0):
        grey = np.asarray(print_, float)
        ink = Image.fromarray((grey * 255 / np.percentile(grey, 95)).clip(0, 255).astype(np.uint8))
        ink = ink.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        left, top = round(x * PPI - ink.width / 2), round(y * PPI - ink.height / 2)
        area = left, top, left + ink.width, top + ink.height
        self.image.paste(ImageChops.multiply(self.image.crop(area), ink), area)

    def roll(self, prints):
        """A print for some of the boxes 1 to 10."""
        form, pick = self.form, self.random.uniform
        for box, print_ in prints.items():
            row, column = divmod(box - 1, 5)
            x = form.margin + (column + 0.5) * self.box + pick(-self.stray, self.stray)
            y = form.top + row * (form.row + form.caption_strip) + form.row / 2
            self.centres["rolled", box] = x, y + pick(-self.stray, self.stray) * 0.7
            self.press(print_, *self.centres["rolled", box], pick(-10, 10))
        return self

    def slap(self, prints):
        """The plain impressions, by position."""
        pick, middle = self.random.uniform, self.form.width / 2
        hands = [(pick(0.66, 0.76) * self.box / 1.6, pick(-0.1, 0.15)) for _ in range(2)]
        for position, print_ in prints.items():
            hand, finger = divmod(position - 1, 5)
            pitch, shift = hands[hand]
            x = 1.5 * self.box + (finger - 2.5) * pitch if finger else self.box / 4
            y = self.plain_top + (0.65 + DROPS[finger - 1] + shift if finger else 1)
            self.centres["plain", position] = middle + (-x if hand else x), y
            self.press(print_, *self.centres["plain", position], pick(-8, 8))
        return self

    def scan(self, how=None):
        how = how or Scan()
        sheet = self.image.point(lambda grey: grey * how.paper // 255)
        if how.degrees % 90:
            sheet = sheet.filter(ImageFilter.GaussianBlur(0.5))
        sheet = sheet.rotate(how.degrees, Image.Resampling.BILINEAR, True, fillcolor=how.lid)
        edge = round(how.border * PPI)
        bed = Image.new("L", (sheet.width + 2 * edge, sheet.height + 2 * edge), how.lid)
        bed.paste(sheet, (edge, edge))
        if how.noise:
            grain = np.random.default_rng(self.seed).normal(0, how.noise, (509, 509)).round()
            noisy = np.asarray(bed) + np.resize(grain.astype(np.int16), bed.size[::-1])
            bed = Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
        return bed.resize([side * how.ppi // PPI for side in bed.size], Image.Resampling.BICUBIC)

    def locate(self, how):
        """Moves `centres` to the scan's pixels."""
        turn, size = (
            np.exp(-1j * np.radians(how.degrees)),
            complex(self.form.width, self.form.height),
        )
        corners = size * turn, size.conjugate() * turn
        middle = complex(max(abs(c.real) for c in corners), max(abs(c.imag) for c in corners)) / 2
        for key, centre in self.centres.items():
            at = (complex(*centre) - size / 2) * turn + middle + how.border * (1 + 1j)
            self.centres[key] = at.real * how.ppi, at.imag * how.ppi
