"""WebP, GIF, HEIC, AVIF and PDF."""

import io
import os
import shutil
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image
from serving import serving

pytestmark = pytest.mark.sanitized

GREY = np.random.default_rng(1).integers(0, 256, (70, 90), np.uint8)
SMOOTH = np.add.outer(np.arange(70), 2 * np.arange(90)).astype(np.uint8)
COLOUR = np.dstack([SMOOTH, SMOOTH[::-1], SMOOTH[:, ::-1]])
PARTS = {"WEBP": "webp", "GIF": "gif", "AVIF": "heif", "PDF": "pdf"}


def saved(kind, samples=GREY, **options):
    stream = io.BytesIO()
    Image.fromarray(samples).save(stream, kind, **options)
    return stream.getvalue()


def pdf(*pages):
    """Each page is (its entries, its drawing), which may use GREY as /all, /top and /bottom."""

    def stream(entries, data):
        return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries.encode(), len(data), data)

    def image(rows):
        kind = "/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode"
        return stream(f"{kind}/Width 90/Height {len(rows)}", zlib.compress(rows.tobytes()))

    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>"]
    objects += [f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode()]
    objects += [image(GREY), image(GREY[:35]), image(GREY[35:])]
    shared = "/Type/Page/Parent 2 0 R/Resources<</XObject<</all 3 0 R/top 4 0 R/bottom 5 0 R>>>>"
    for entries, drawing in pages:
        objects += [f"<<{shared}{entries}/Contents {len(objects) + 2} 0 R>>".encode()]
        objects += [stream("", drawing.encode())]
    file, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return file + table + trailer % (len(objects) + 1, len(file))


def scan(ppi, more=""):
    width, height = 90 * 72 / ppi, 70 * 72 / ppi
    return f"/MediaBox[0 0 {width} {height}]{more}", f"{width} 0 0 {height} 0 0 cm /all Do"


def test_webp(whorl, look, pixels):
    whorl.need("webp")
    exif = Image.Exif()
    exif.update({274: 6, 282: 1000, 283: 1000})
    turned = saved("WEBP", lossless=True, exif=exif)
    assert np.array_equal(pixels(turned), np.rot90(GREY, -1))
    assert look(turned).json["prints"][0]["ppi"] == 1000
    assert abs(pixels(saved("WEBP", SMOOTH, quality=95)) - SMOOTH).mean() < 1
    clear = np.dstack([GREY, GREY, GREY, np.zeros_like(GREY)])
    assert pixels(saved("WEBP", clear, lossless=True)).min() == 255


def test_gif(whorl, pixels):
    whorl.need("gif")
    for interlace in (False, True):
        assert np.array_equal(pixels(saved("GIF", interlace=interlace)), GREY)
    clear = pixels(saved("GIF", transparency=7, optimize=False))
    assert np.array_equal(clear, np.where(GREY == 7, 255, GREY))


@pytest.mark.parametrize("kind", ["WEBP", "GIF"])
def test_an_animation_gives_its_first_frame(whorl, look, pixels, kind):
    whorl.need(PARTS[kind])
    film = saved(kind, save_all=True, append_images=[Image.fromarray(SMOOTH)], lossless=True)
    assert "only the first frame" in look(film).err
    assert np.array_equal(pixels(film), GREY)


def test_avif_is_turned_once(whorl, pixels):
    whorl.need("heif")
    exif = Image.Exif()
    exif[274] = 6
    read = pixels(saved("AVIF", SMOOTH, quality=95, exif=exif))
    assert abs(read - np.rot90(SMOOTH, -1)).mean() < 1.5


def test_each_image_of_a_heic_is_a_print(whorl, pixels, tmp_path):
    whorl.need("heif")
    for name, samples in (("a", SMOOTH), ("b", 255 - SMOOTH)):
        Image.fromarray(samples).convert("RGB").save(tmp_path / f"{name}.png")
    encoder = ("heif-enc", "-q", "90", "a.png", "b.png", "-o", "both.heic")
    if subprocess.run(encoder, cwd=tmp_path, capture_output=True, check=False).returncode:
        pytest.skip("libheif has no HEVC encoder")
    both = (tmp_path / "both.heic").read_bytes()
    assert abs(pixels(both, "--print", 1) - SMOOTH).mean() < 1.5
    assert abs(pixels(both, "--print", 2) - (255 - SMOOTH)).mean() < 1.5


def test_each_page_has_its_resolution_and_its_very_pixels(whorl, look, pixels):
    whorl.need("pdf")
    file = pdf(scan(500), ("/MediaBox[0 0 612 792]", ""), scan(600), scan(1000, "/Rotate 90"))
    result = look(file)
    assert [each["ppi"] for each in result.json["prints"]] == [500, 600, 1000]
    assert "page 2 is passed over: it holds no image" in result.err
    for number, expected in enumerate((GREY, GREY, np.rot90(GREY, -1)), 1):
        assert np.array_equal(pixels(file, "--print", number), expected)


def test_a_page_is_read_as_it_is_shown(whorl, look, pixels):
    whorl.need("pdf")
    box = "/MediaBox[0 0 12.96 10.08]"
    flipped = pdf((box, "12.96 0 0 -10.08 0 10.08 cm /all Do"))
    assert np.array_equal(pixels(flipped), GREY[::-1])
    strips = "q 12.96 0 0 5.04 0 5.04 cm /top Do Q 12.96 0 0 5.04 0 0 cm /bottom Do"
    assert np.array_equal(pixels(pdf((box, strips)))[:34], GREY[:34])
    (placed,) = look(pdf(("/MediaBox[0 0 72 144]", scan(500)[1]))).json["prints"]
    assert (placed["ppi"], placed["width"], placed["height"]) == (500, 500, 1000)
    assert "limit" in look(pdf(("/MediaBox[0 0 9000 9000]", scan(500)[1])), status=1).err


@pytest.mark.parametrize("kind", PARTS)
def test_colour_is_kept_and_damage_is_refused(whorl, look, tmp_path, kind):
    whorl.need(PARTS[kind])
    whole = saved(kind, COLOUR, quality=95, resolution=500)
    (tmp_path / "colour").write_bytes(whole)
    whorl("filter", tmp_path / "colour", "-o", tmp_path / "same.png", "--term", "1:identity")
    assert abs(np.asarray(Image.open(tmp_path / "same.png")).astype(int) - COLOUR).mean() < 5
    assert look(whole[: len(whole) * 2 // 3], status=1).err.count("damaged")


def test_the_server_converts_too(whorl, enrolled, tmp_path):
    for part in ("server", "pdf"):
        whorl.need(part)
    with serving(whorl, shutil.copytree(enrolled, tmp_path / "g")) as server:
        (found,) = server.post("inspect", file=("scan", pdf(scan(600)))).json["prints"]
    assert (found["width"], found["ppi"]) == (90, 600)


@pytest.mark.parametrize(("kind", "package"), [("PDF", "poppler"), ("AVIF", "libheif")])
def test_a_missing_program_is_named_and_nothing_is_left(whorl, tmp_path, kind, package):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "a").write_bytes(saved(kind))
    settings = os.environ | {"TMPDIR": str(scratch)}
    whorl("inspect", tmp_path / "a", env=settings, status=None)
    bare = settings | {"PATH": str(scratch)}
    assert f"install {package}" in whorl("inspect", tmp_path / "a", env=bare, status=1).err
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("print.heic", "heif"),
        ("print.avif", "heif"),
        ("print.webp", "webp"),
        ("print.gif", "gif"),
        ("scan.pdf", "pdf"),
        ("print.jpl", "whorl"),
        ("type14-jpegl.eft", "whorl"),
    ],
)
def test_files_of_other_programs_find_their_mate(whorl, data, unread, name, part):
    whorl.need(part)
    mate = data / "gallery/a001_02.png"
    result = whorl("verify", unread / name, mate, "--fast", "--format", "json")
    assert result.json["fmr"] < 1e-6
    assert ("assuming" in result.err) == name.startswith("print")
