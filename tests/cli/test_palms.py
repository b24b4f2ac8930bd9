"""Palms, which hold thousands of minutiae, and the patches that must find them."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

PERIOD = 9.5
MINUTIA_SCALE = 14  # gives about a hundred to the square inch


def simulated_palm(width, height, seed=1):
    """Curved ridges, with a minutia wherever a smooth complex noise is zero."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width]
    noise = np.fft.fft2(random.normal(size=x.shape) + 1j * random.normal(size=x.shape))
    swirl = np.angle(np.fft.ifft2(ndimage.fourier_gaussian(noise, MINUTIA_SCALE)))
    along = np.hypot(x + 200, y - height / 3) + 60 * np.sin(x / 310) * np.cos(y / 270)
    grey = 128 + 90 * np.cos(2 * np.pi * along / PERIOD + swirl) + random.normal(0, 8, x.shape)
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8))


def cut_patches(image, folder, ppi, places):
    """Each place is a centre, as shares of the image's sides, a side in pixels, and a turn."""
    folder.mkdir()
    for number, (across, down, side, degrees) in enumerate(places):
        x, y = round(across * image.width), round(down * image.height)
        around = image.crop((x - side, y - side, x + side, y + side))
        turned = around.rotate(degrees, Image.Resampling.BICUBIC)
        patch = turned.crop((side // 2, side // 2, side // 2 + side, side // 2 + side))
        patch.save(folder / f"{number}.png", dpi=(ppi, ppi))
    return folder


@pytest.fixture
def crowd(whorl, tmp_path):
    gallery = tmp_path / "crowd.whorl"
    whorl("synth", "gallery", gallery, "--count", 20000)
    return gallery


def best(whorl, gallery, probes, *flags):
    rows = whorl("search", gallery, probes, "--top", 1, "--format", "csv", *flags).rows
    return [(row["id"], row["position"], row["decision"]) for row in rows]


def test_patches_find_a_simulated_palm(whorl, crowd, tmp_path):
    palm = simulated_palm(2400, 2400)
    palm.save(tmp_path / "palm.png", dpi=(500, 500))
    whorl("enroll", crowd, tmp_path / "palm.png", "--position", 25)
    (stored,) = whorl("gallery", "list", crowd, "--id", "palm", "--format", "csv").rows
    assert int(stored["minutiae"]) > 1500
    places = [(0.1, 0.1, 300, 0), (0.9, 0.92, 260, 90), (0.5, 0.5, 600, 37), (0.2, 0.8, 400, 200)]
    patches = cut_patches(palm, tmp_path / "patches", 500, places)
    assert best(whorl, crowd, patches) == [("palm", "25", "hit")] * len(places)


def test_patches_find_the_sample_palm(whorl, crowd, data, tmp_path):
    """The sample's lower palm is a drawn maze, which only the adaptive front end accepts."""
    sample = data / "formats/ansi-nist/type-15-palms.an2"
    whorl("enroll", crowd, sample, "--id", "maze")
    whorl("convert", sample, tmp_path / "maze.png", "--print", 2)
    places = [(0.15, 0.15, 400, 0), (0.85, 0.88, 400, 90), (0.5, 0.5, 600, 180)]
    patches = cut_patches(Image.open(tmp_path / "maze.png"), tmp_path / "patches", 1000, places)
    found = best(whorl, crowd, patches, "--fast")
    assert [row[:2] for row in found] == [("maze", "27")] * len(places)
