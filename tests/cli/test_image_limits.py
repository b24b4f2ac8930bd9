"""Every image format at its limits, with 1 GB of address space and little processor time."""

import io
import resource
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from serving import serving
from transactions import pictured, transaction

LIMIT = 16000
WIDTH, HEIGHT = 0x65, 0x47  # easy to find in a header
NOISE = Image.fromarray(np.random.default_rng(2).integers(0, 256, (HEIGHT, WIDTH), np.uint8))
SAVED = {
    "png": ("PNG", {}),
    "jpeg": ("JPEG", {}),
    "progressive": ("JPEG", {"progressive": True}),
    "tiff": ("TIFF", {}),
    "lzw": ("TIFF", {"compression": "tiff_lzw"}),
    "bmp": ("BMP", {}),
    "pgm": ("PPM", {}),
    "jp2": ("JPEG2000", {}),
    "j2k": ("JPEG2000", {"no_jp2": True}),
}
KINDS = [*SAVED, "wsq", "fir"]


def confine():
    """The processor's limit is a watchdog, far above what a refusal takes."""
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


@pytest.fixture
def refusal(whorl, tmp_path):
    def run(content, *flags):
        (tmp_path / "claim").write_bytes(content)
        return whorl("inspect", tmp_path / "claim", *flags, status=1, preexec_fn=confine).err

    return run


@pytest.fixture
def encode(whorl, tmp_path):
    def run(kind, image):
        if kind == "wsq":
            image.save(tmp_path / "a.png")
            whorl("convert", tmp_path / "a.png", tmp_path / "a.wsq")
            return (tmp_path / "a.wsq").read_bytes()
        if kind == "fir":
            size = image.width * image.height
            header = struct.pack(">8s2xI14x2B2x", b"FIR\x00010", 46 + size, 8, 0)
            return header + struct.pack(">I5x2Hx", 14 + size, *image.size) + image.tobytes()
        stream = io.BytesIO()
        image.save(stream, SAVED[kind][0], **SAVED[kind][1])
        return stream.getvalue()

    return run


def claiming(kind, content, width, height):
    """The file of NOISE, with another size in its header."""
    if kind == "pgm":
        return content.replace(b"%d %d" % NOISE.size, b"%d %d" % (width, height), 1)
    if kind in ("tiff", "lzw"):
        for old, new in ((WIDTH, width), (HEIGHT, height)):
            content = content.replace(struct.pack("<2I", 1, old), struct.pack("<2I", 1, new))
        return content
    layout = {"png": ">2I", "jp2": ">2I", "j2k": ">2I", "bmp": "<2I"}.get(kind, ">2H")
    for order in (1, -1):
        old, new = (struct.pack(layout, *size[::order]) for size in (NOISE.size, (width, height)))
        content = content.replace(old, new)
    if kind == "png":
        content = content[:29] + struct.pack(">I", zlib.crc32(content[12:29])) + content[33:]
    return content


@pytest.mark.parametrize("kind", KINDS)
def test_a_huge_claim_is_refused(refusal, encode, kind):
    content = encode(kind, NOISE)
    for size in ((65000, 65000), (LIMIT + 1, HEIGHT), (WIDTH, LIMIT + 1)):
        assert f"the limit is {LIMIT} a side" in refusal(claiming(kind, content, *size))


@pytest.mark.parametrize("kind", KINDS)
def test_the_largest_size_with_a_tiny_body_is_refused(refusal, encode, kind):
    said = refusal(claiming(kind, encode(kind, NOISE), LIMIT, LIMIT))
    assert "damaged" in said or "too few" in said


@pytest.mark.parametrize("kind", KINDS)
def test_the_limit_itself_is_read(whorl, encode, tmp_path, kind):
    for size in ((LIMIT, 40), (40, LIMIT)):
        (tmp_path / "long").write_bytes(encode(kind, NOISE.resize(size)))
        (found,) = whorl("inspect", tmp_path / "long", "--format", "json").json["prints"]
        assert (found["width"], found["height"]) == size


def test_raw_pixels_at_the_limit(whorl, tmp_path):
    for width, status in ((LIMIT, 0), (LIMIT + 1, 2)):
        (tmp_path / "row").write_bytes(bytes(width))
        whorl("inspect", tmp_path / "row", "--size", f"{width}x1", status=status)


def test_a_bitmap_without_runs(refusal):
    header = struct.pack("<2s8x2I2i2HI20x", b"BM", 58, 40, LIMIT, LIMIT, 1, 8, 1)
    assert "too few" in refusal(header + bytes(4) + b"\0\1")


def test_jpeg_2000_of_countless_parts(refusal, encode):
    content = claiming("j2k", encode("j2k", NOISE), 4000, 4000)
    style = content.index(b"\xff\x52")

    def patched(at, new, source=content):
        return source[:at] + new + source[at + len(new) :]

    assert "limit of 16384 tiles" in refusal(patched(24, struct.pack(">2I", 16, 16)))
    assert "tiles are missing" in refusal(patched(24, struct.pack(">2I", 32, 32)))
    assert "components" in refusal(patched(40, struct.pack(">H", 5)))
    assert "packets" in refusal(patched(style + 6, b"\xff\xff"))
    assert "code blocks" in refusal(patched(style + 10, b"\0\0", patched(40, b"\0\3")))


TOO_LARGE = "past the limit of 64 megapixels"


def huge(encode, kind):
    """Its header says 9000 x 9000, and its pixels are missing: whoever reads them finds damage."""
    padding = bytes(60000) if kind in ("wsq", "jp2", "j2k") else b""
    return claiming(kind, encode(kind, NOISE), 9000, 9000) + padding


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_too_large_to_extract_is_refused_from_its_header(whorl, encode, tmp_path, kind):
    (tmp_path / "huge").write_bytes(huge(encode, kind))
    extract = ("extract", tmp_path / "huge", "-o", tmp_path / "a.xyt")
    assert TOO_LARGE in whorl(*extract, "--ppi", 500, status=1, preexec_fn=confine).err


def test_every_interface_refuses_from_the_header(whorl, encode, write_print, tmp_path):
    image, gallery, other = tmp_path / "huge.png", tmp_path / "g", write_print("a.xyt", 1)
    image.write_bytes(huge(encode, "png"))
    whorl("enroll", gallery, other)
    for command in [
        ("enroll", gallery, image),
        ("search", gallery, image),
        ("verify", other, image),
        ("enhance", image, "-o", tmp_path / "b.png"),
        ("latent", "add", gallery, image, "--case", 1, "--exhibit", 1),
    ]:
        assert TOO_LARGE in whorl(*command, status=None).err, command
    with serving(whorl, gallery) as server:
        assert TOO_LARGE in server.post("search", file=image, status=413).message
        assert TOO_LARGE in server.post("verify", file=other, against=image, status=413).message
        assert TOO_LARGE in server.post("enroll", file=image).body.decode()
        assert "damaged" in server.post("convert", file=image, to="png", status=422).message


def test_a_large_image_that_can_be_used_is_decoded(whorl, encode, tmp_path):
    image, fine = tmp_path / "huge.png", tmp_path / "fine.png"
    image.write_bytes(huge(encode, "png"))
    NOISE.save(fine, dpi=(1000, 1000))
    fine.write_bytes(claiming("png", fine.read_bytes(), 9000, 9000))
    for command in [
        ("extract", fine, "-o", tmp_path / "a.xyt"),
        *(
            ("extract", image, "-o", tmp_path / "a.xyt", *flags)
            for flags in [("--ppi", 1000), ("--ppi", "auto"), ("--roi", "0,0,500,500")]
        ),
        ("convert", image, tmp_path / "b.png"),
        ("inspect", image),
    ]:
        assert "damaged" in whorl(*command, status=1).err, command


def test_a_huge_image_inside_another_file_refuses_that_file(whorl, encode, tmp_path):
    NOISE.save(tmp_path / "pages.tif", save_all=True, append_images=[NOISE.resize((90, 90))])
    pages = claiming("tiff", (tmp_path / "pages.tif").read_bytes(), 9000, 9000)
    png = huge(encode, "png")
    record = struct.pack(">8s2xI14x2B2x", b"FIR\x00010", 46 + len(png), 8, 5)
    record += struct.pack(">I5x2Hx", 14 + len(png), WIDTH, HEIGHT) + png
    for content in [pages, record, transaction(pictured(13, NOISE, {11: "PNG", 999: png}))]:
        (tmp_path / "outer").write_bytes(content)
        said = whorl("extract", tmp_path / "outer", "-o", tmp_path / "a.xyt", status=1).err
        assert TOO_LARGE in said
