"""A lab at the workstation, and the steps that several of its tests take."""

import io
from urllib.parse import urlsplit

import numpy as np
import pytest
from browsing import desk_at
from examining import Examiner
from PIL import Image, ImageDraw, ImageOps
from serving import serving

# Were it ever parsed, it would change the text, add an element and break the policy.
HTML = "<img src=x onerror=alert(1)><b>&amp;'"
WIDTH, HEIGHT, GAP = 240, 280, 90
RULER = [(60, 400), (60 + 40 * 500 / 25.4, 400)]  # 40 mm
RIGHT_INDEX, RIGHT_MIDDLE = 2, 3


class Lift:
    """Purple marks of three fingers beside a ruler, in a file that states no resolution."""

    def __init__(self, synthetic):
        *self.sources, self.stranger = sorted((synthetic / "gallery").iterdir())[:4]
        card = Image.new("L", (GAP + 3 * (WIDTH + GAP), 440), 255)
        self.shifts = []
        for mark, source in enumerate(self.sources):
            known = Image.open(source)
            corner = np.subtract(known.size, (WIDTH, HEIGHT)) // 2
            card.paste(known.crop((*corner, *(corner + (WIDTH, HEIGHT)))), self.corner(mark))
            self.shifts.append(corner - self.corner(mark))
        for x in np.linspace(RULER[0][0], RULER[1][0], 5):
            ImageDraw.Draw(card).line([x, 390, x, 410], fill=0)
        file = io.BytesIO()
        ImageOps.colorize(card, (90, 20, 110), "white").save(file, "png", compress_level=1)
        self.photograph = file.getvalue()

    def corner(self, mark):
        return GAP + mark * (WIDTH + GAP), 50

    def on_mark(self, mark, x, y):
        return np.add(self.corner(mark), (x, y))

    def on_print(self, mark, x, y):
        return self.on_mark(mark, x, y) + self.shifts[mark]


class Lab:
    def __init__(self, whorl, gallery, window, tabs, running):
        self.whorl, self.gallery, self.window = whorl, gallery, window
        self.tabs, self.running = tabs, running
        self.start(port=0)

    def start(self, port):
        self.server = self.running.enter_context(serving(self.whorl, self.gallery, port=port))

    def stop(self):
        self.running.close()
        return urlsplit(self.server.url).port

    def sit(self, name=None, token=None):
        desk = self.tabs.enter_context(desk_at(self.window, self.server.url, token))
        if name:
            desk.sign_in(name)
        return desk

    def api_of(self, desk):
        return Examiner(self.server, desk.page.evaluate("sessionStorage.getItem('whorl-token')"))


def places(features):
    return np.array([(each["x"], each["y"]) for each in features])


def near(wanted):
    return pytest.approx(np.array(wanted), abs=2)


def freeze(desk):
    desk.shows("[aria-current=step]", "Analysis")
    desk.click("Identification", "Freeze…")
    desk.answer("Freeze")
    desk.shows("[aria-current=step]", "Comparison")


def comparing(desk, person):
    desk.shows("section[aria-label=Print] .pane-title", person)
    return desk.viewer("Mark"), desk.viewer("Print")


def pair_by_hand(desk, lift, mark, person, spots=((70, 90), (160, 190))):
    on_mark, on_print = comparing(desk, person)
    desk.click("Pair")
    for spot in spots:
        on_mark.click(lift.on_mark(mark, *spot))
        on_print.click(lift.on_print(mark, *spot))
    desk.shows("#pair-count", f"{len(spots)} pairs")
