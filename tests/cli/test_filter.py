"""whorl filter, against SciPy."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

BORDERS = {name: name for name in ["mirror", "reflect", "nearest", "wrap"]} | {"zero": "constant"}
SOBEL = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
LAPLACIAN = np.array([[0, 1, 0], [1, -4, 1], [0, 1, 0]])


def noise(*shape, dtype=np.uint8):
    return np.random.default_rng(shape).integers(0, np.iinfo(dtype).max, shape, dtype, True)


def convolve(image, kernel, mode="mirror"):
    kernel = kernel[..., None] if image.ndim == 3 else kernel
    return ndimage.convolve(image.astype(float), kernel, mode=mode)


def load(path):
    return np.loadtxt(path, ndmin=2) if path.suffix == ".txt" else np.asarray(Image.open(path))


@pytest.fixture
def run(whorl, tmp_path):
    """Filters an array, saved as `source`, or a file that is there, and loads the result."""

    def run(image, *arguments, source="in.png", result="out.png", status=0):
        if image is not None and source.endswith(".txt"):
            np.savetxt(tmp_path / source, image)
        elif image is not None:
            Image.fromarray(image).save(tmp_path / source)
        done = whorl("filter", source, "-o", result, *arguments, cwd=tmp_path, status=status)
        if status:
            assert not (tmp_path / result).exists()
            return done.err
        return load(tmp_path / result)

    return run


@pytest.mark.sanitized
@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("shape", [(203, 317), (5, 7), (1, 1), (2, 40)])
def test_a_combination_is_within_one_level_of_scipy(run, tmp_path, border, shape):
    image = noise(*shape)
    expected = 0.6 * image - 0.25 * convolve(image, SOBEL, BORDERS[border])
    terms = ["--term", "0.6:identity", "--term", "-1/4:sobel-x"]
    for weight, size in [(0.7, (9, 9)), (-0.4, (3, 31)), (0.3, (31, 5))]:
        kernel = np.random.default_rng(size).uniform(-1, 3, size) / np.prod(size)
        np.savetxt(tmp_path / f"{size[0]}.txt", kernel)
        terms += ["--term", f"{weight}:{size[0]}.txt"]
        # Padded here, as SciPy's own "reflect" goes wrong far outside a small image.
        mode = {"mirror": "reflect", "reflect": "symmetric", "nearest": "edge", "zero": "constant"}
        padded = np.pad(image, 15, mode.get(border, border))
        expected += weight * convolve(padded, kernel)[15:-15, 15:-15]
    terms += [] if border == "mirror" else ["--border", border]
    assert np.abs(run(image, *terms) - expected.clip(0, 255)).max() <= 0.501
    assert np.abs(run(image, *terms, result="out.txt") - expected).max() <= 0.001


NAMED = {
    "identity": lambda a: a,
    "box": lambda a: ndimage.uniform_filter(a, 3, mode="mirror"),
    "box:31x5": lambda a: ndimage.uniform_filter(a, (5, 31), mode="mirror"),
    "gaussian": lambda a: convolve(a, np.outer([1, 2, 1], [1, 2, 1]) / 16),
    "gaussian:5": lambda a: ndimage.gaussian_filter(a, 5, radius=15, mode="mirror"),
    "gaussian:1.5:7": lambda a: ndimage.gaussian_filter(a, 1.5, radius=3, mode="mirror"),
    "binomial:5": lambda a: convolve(a, np.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1]) / 256),
    "sobel": lambda a: ndimage.sobel(a, mode="mirror"),
    "sobel-y": lambda a: ndimage.sobel(a, 0, mode="mirror"),
    "sobel-x:5": lambda a: convolve(a, np.outer([1, 4, 6, 4, 1], [1, 2, 0, -2, -1])),
    "laplacian": lambda a: ndimage.laplace(a, mode="mirror"),
    "laplacian:8": lambda a: convolve(a, np.ones((3, 3))) - 9 * a,
    "sharpen:0.5": lambda a: a - 0.5 * convolve(a, LAPLACIAN),
}


@pytest.mark.parametrize("name", NAMED)
def test_named_kernels(run, name):
    image = noise(40, 50)
    found = run(image, "--term", name, result="out.pfm")
    assert np.abs(found - NAMED[name](image.astype(float))).max() <= 0.001


@pytest.mark.sanitized
@pytest.mark.parametrize("extension", ["png", "tif", "bmp", "ppm"])
def test_colour_stays_colour(run, extension):
    image = noise(30, 41, 3)
    found = run(image, "--term=1:laplacian", source=f"in.{extension}", result=f"out.{extension}")
    assert (found == convolve(image, LAPLACIAN).clip(0, 255)).all()


def test_jpeg_keeps_its_colour_orientation_and_resolution(run, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (24, 16), (200, 30, 90)).save(tmp_path / "in.jpg", exif=exif, dpi=(600, 600))
    found = run(None, "--term", "0.5:box", source="in.jpg", result="out.jpg")
    assert found.shape == (24, 16, 3)
    assert np.abs(found - np.array([100, 15, 45])).max() <= 3
    assert Image.open(tmp_path / "out.jpg").info["dpi"] == (600, 600)


@pytest.mark.sanitized
@pytest.mark.parametrize("extension", ["png", "tif", "pgm"])
def test_sixteen_bits_keep_their_meaning(run, extension):
    image = noise(70, 33, dtype=np.uint16)
    expected = convolve(image, np.ones((5, 5)) / 25)
    for result, scale in [(f"out.{extension}", 1), ("out.txt", 1), ("out.bmp", 257)]:
        found = run(image, "--term", "1:box:5", source=f"in.{extension}", result=result)
        assert np.abs(found - expected / scale).max() <= 0.52


def test_deep_colour_survives_every_format_that_holds_it(whorl, tmp_path):
    header = b"P6\n9 70\n65535\n"
    (tmp_path / "a.ppm").write_bytes(header + noise(70, 9, 3, dtype=np.uint16).tobytes())
    names = ["a.ppm", "b.png", "c.tif", "d.pfm", "e.tif", "f.ppm"]
    for source, result in zip(names, names[1:], strict=False):
        depth = ["--depth", 16] if result == "f.ppm" else []
        whorl("filter", source, "-o", result, "--term", "identity", *depth, cwd=tmp_path)
    assert (tmp_path / "f.ppm").read_bytes() == (tmp_path / "a.ppm").read_bytes()


@pytest.mark.sanitized
@pytest.mark.parametrize("source", ["in.txt", "in.tif", "in.pfm"])
@pytest.mark.parametrize("result", ["out.txt", "out.tif", "out.pfm"])
def test_floats_pass_unchanged(run, source, result):
    values = np.random.default_rng(1).normal(size=(20, 30)) * np.logspace(-25, 25, 30)
    values = values.astype(np.float32)
    found = run(values, "--term", "identity", source=source, result=result)
    assert (found.astype(np.float32) == values).all()


def test_a_matrix_can_be_rounded_and_clamped(run):
    values = np.array([[-3, 0.5, 1.5, 254.4, 1e20]])
    found = run(values, "--term", "identity", "--depth", 8, source="in.txt", result="out.txt")
    assert found.tolist() == [[0, 0, 2, 254, 255]]


def test_the_largest_image_of_the_paper(run):
    image = np.tile(noise(100, 100), (90, 90))
    found = run(image, "--term", "laplacian", "--border", "wrap", source="a.pgm", result="b.pgm")
    tile = convolve(image[:100, :100], LAPLACIAN, "wrap").clip(0, 255).astype(np.uint8)
    assert (found == np.tile(tile, (90, 90))).all()


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("nan:box", "finite weight"),
        ("0,5:box", "finite weight"),
        ("1/0:box", "finite weight"),
        ("1:", "WEIGHT:KERNEL"),
        ("1e40:box", "a weight of"),
        ("1:blur", "there are identity, box"),
        ("1:box:4", "odd sides"),
        ("1:box:33", "up to 31"),
        ("1:gaussian:6", "up to 5"),
        ("1:gaussian:0", "above 0"),
    ],
)
def test_a_wrong_term_is_wrong_usage(run, term, cause):
    assert cause in run(noise(4, 4), "--term", term, status=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3 4\n", "4 x 1; its sides must be odd"),
        ("0,25\n0,5\n0,25\n", "decimal commas"),
        ("1 2 3\n4 5\n6 7 8\n", "ragged"),
        ("1 NaN 3\n", "'NaN' is not a finite number"),
        ("1 " * 33, "limit of 31"),
    ],
)
def test_a_wrong_kernel_is_refused(run, tmp_path, text, cause):
    (tmp_path / "k.txt").write_text(text)
    message = run(noise(4, 4), "--term", "1:k.txt", status=1)
    assert "k.txt: " in message and cause in message


@pytest.mark.sanitized
def test_a_wrong_input_is_refused(run, tmp_path):
    holed = np.array([[1, 2], [3, np.nan]], np.float32)
    for source in ["in.txt", "in.tif", "in.pfm"]:
        assert "2, column 2" in run(holed, "--term", "box", source=source, status=1)
    assert "16000" in run(np.zeros((1, 16001)), "--term", "box", source="in.txt", status=1)
    header = b"IHDR" + struct.pack(">IIBBBBB", 50000, 50000, 16, 2, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "in.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\1IDAT")
    assert "the limit is 16000" in run(None, "--term", "box", status=1)


def test_an_output_that_would_lose_something_is_refused(run, whorl, tmp_path):
    colour = noise(4, 4, 3)
    assert "cannot hold colour" in run(colour, "--term", "box", result="out.txt", status=2)
    assert "cannot hold floats" in run(colour, "--term", "box", "--depth", "float", status=2)
    huge = np.array([[1e38]])
    assert "too large" in run(huge, "--term", "9:box", source="a.txt", result="b.txt", status=1)
    (tmp_path / "k.txt").write_text("1\n")
    for kept in ["in.png", "k.txt"]:
        whorl("filter", "in.png", "-o", kept, "--term", "1:k.txt", cwd=tmp_path, status=2)
