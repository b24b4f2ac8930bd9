"""Coloured marks, made by laying a print on a simulated surface."""

import numpy as np
from PIL import Image, ImageDraw

MARGIN = 60


def deposit_of(path):
    """From 0 on the bare surface to 1 on the darkest ridge."""
    grey = np.asarray(Image.open(path).convert("L"), float)
    darkest, bare = np.percentile(grey, [1, 85])
    return np.pad(np.clip((bare - grey) / (bare - darkest), 0, 1), MARGIN)[..., None]


def blend(under, over, share):
    return np.asarray(under) * (1 - share) + np.asarray(over) * share


def lettering(shape):
    page = Image.new("L", (shape[1] // 3 + 1, shape[0] // 3 + 1))
    for line, top in enumerate(range(0, page.height, 10)):
        text = "PAY THE BEARER 4096 ON DEMAND the sum of "
        ImageDraw.Draw(page).text((-7 * line, top), text * 9, fill=255)
    page = page.resize((3 * page.width, 3 * page.height), Image.BICUBIC)
    return np.asarray(page)[: shape[0], : shape[1], None] / 255


def stripes(shape):
    """As far apart as ridges."""
    rows, columns = np.indices(shape[:2])
    return (0.5 + 0.5 * np.sin((0.8 * columns + 0.6 * rows) * 2 * np.pi / 9.5))[..., None]


def chequers(shape):
    rows, columns = np.indices(shape[:2])
    return ((rows // 7 + columns // 7) % 2)[..., None]


def red_on_green(deposit):
    return blend((60, 140, 60), (200, 69, 60), deposit)


def green_on_red(deposit):
    return blend((200, 69, 60), (60, 140, 60), deposit)


def orange_on_blue(deposit):
    return blend((20, 90, 230), (150, 66, 20), deposit)


def ninhydrin_on_print(deposit):
    paper = blend((235, 232, 220), (40, 90, 190), lettering(deposit.shape))
    return paper * blend((1, 1, 1), (0.88, 0.68, 0.88), deposit)


def on_stripes(deposit):
    return blend((220, 200, 90), (60, 110, 150), stripes(deposit.shape)) - deposit * (5, 35, 25)


def on_chequers(deposit):
    return blend((200, 70, 70), (230, 225, 215), chequers(deposit.shape)) - 30 * deposit


def powder_on_cream(deposit):
    """Nearly grey."""
    return blend((225, 218, 200), (70, 68, 66), deposit)


def photograph(colours, noise=3, dtype=np.uint8):
    noisy = colours + np.random.default_rng(1).normal(0, noise, colours.shape)
    return np.rint(np.clip(noisy, 0, 255) * (np.iinfo(dtype).max / 255)).astype(dtype)


def save(pixels, path, **options):
    Image.fromarray(pixels).save(path, **{"dpi": (500, 500)} | options)
    return path
