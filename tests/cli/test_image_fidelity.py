"""No image is spoiled on the way in."""

import io
import struct

import numpy as np
import pytest
from PIL import Image
from test_codecs import HEIGHT, PICTURE, WIDTH, record_2011
from transactions import pictured, transaction

SELECTION = np.where(np.arange(WIDTH) < WIDTH // 3, 255, 0).astype(np.uint8) + 0 * PICTURE


@pytest.fixture
def decode(whorl, tmp_path):
    """The grey pixels that Whorl reads from a file's bytes."""

    def run(content):
        (tmp_path / "in").write_bytes(content)
        whorl("convert", tmp_path / "in", tmp_path / "out.pgm")
        return np.array(Image.open(tmp_path / "out.pgm"))

    return run


def saved(pixels, kind, **options):
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, kind, **options)
    return content.getvalue()


def tiff(planes, photometric, extras, apart):
    """8-bit planes, interleaved or each in a strip of its own."""
    strips = [plane.tobytes() for plane in planes] if apart else [np.dstack(planes).tobytes()]
    body = b"".join(strips)
    tags = {256: [WIDTH], 257: [HEIGHT], 258: [8] * len(planes), 262: [photometric]}
    tags |= {273: range(8, 8 + len(body), len(strips[0])), 277: [len(planes)]}
    tags |= {279: [len(strip) for strip in strips], 284: [1 + apart], 338: extras}
    entries = b""
    for tag, values in tags.items():
        packed = struct.pack(f"<{len(values)}H", *values)
        place = packed.ljust(4, b"\0") if len(packed) <= 4 else struct.pack("<I", 8 + len(body))
        entries += struct.pack("<2HI", tag, 3, len(values)) + place
        body += packed
    start = b"II*\0" + struct.pack("<I", 8 + len(body))
    return start + body + struct.pack("<H", len(tags)) + entries + bytes(4)


@pytest.mark.sanitized
@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(("colours", "spares"), [(3, 1), (3, 2), (1, 1), (1, 3)])
def test_a_spare_tiff_channel_is_not_alpha(decode, colours, spares, apart):
    planes = [PICTURE] * colours + [SELECTION] * spares
    assert np.array_equal(decode(tiff(planes, 1 + colours // 3, [0] * spares, apart)), PICTURE)


def test_stated_alpha_still_counts(decode):
    pixels = decode(tiff([PICTURE] * 3 + [SELECTION], 2, [2], apart=False))
    assert np.array_equal(pixels, np.where(SELECTION, PICTURE, 255))


def test_a_spare_jpeg_2000_component_is_not_alpha(decode):
    stream = saved(np.dstack([PICTURE] * 3 + [SELECTION]), "jpeg2000", no_jp2=True)
    assert np.array_equal(decode(stream), PICTURE)


def test_a_bitmaps_unused_alpha_is_ignored(decode):
    header = struct.pack("<I2i2H6I", 108, WIDTH, -HEIGHT, 1, 32, 3, 0, 0, 0, 0, 0)
    header += struct.pack("<4I", 0xFF0000, 0xFF00, 0xFF, 0xFF000000) + bytes(52)
    body = np.dstack([PICTURE] * 3 + [0 * PICTURE]).tobytes()
    start = b"BM" + struct.pack("<3I", 122 + len(body), 0, 122)
    assert np.array_equal(decode(start + header + body), PICTURE)


def in_transaction(samples):
    fields = {12: 16, 999: samples.astype(">u2").tobytes()}
    return transaction(pictured(13, Image.fromarray(PICTURE), fields))


DEEP = {
    "png": lambda samples: saved(samples, "png"),
    "tiff": lambda samples: saved(samples, "tiff"),
    "jp2": lambda samples: saved(samples, "jpeg2000"),
    "pgm": lambda samples: b"P5 %d %d 65000 " % (WIDTH, HEIGHT) + samples.astype(">u2").tobytes(),
    "fir": lambda samples: record_2011([(1, samples.astype(">u2").tobytes())], 0, 16),
    "an2": in_transaction,
}


@pytest.mark.sanitized
@pytest.mark.parametrize("cluttered", [False, True])
@pytest.mark.parametrize("kind", DEEP)
def test_a_faint_deep_image_keeps_its_contrast(decode, kind, cluttered):
    samples = np.rint(40000 + PICTURE / 255 * 120).astype(np.uint16)
    if cluttered:  # by a black ruler, a white label and a hot pixel
        samples[:5], samples[5:10], samples[9, 9] = 900, 60000, 65000
    pixels = decode(DEEP[kind](samples))[10:].ravel()
    assert np.ptp(pixels) > 60
    assert np.corrcoef(pixels, PICTURE[10:].ravel())[0, 1] > 0.99


def test_a_well_exposed_deep_image_keeps_its_tones(decode):
    samples = np.random.default_rng(2).integers(9000, 60000, (200, 200)).astype(np.uint16)
    assert np.array_equal(decode(saved(samples, "png")), np.rint(samples / 257))


@pytest.mark.sanitized
@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("padding", [bytes(16), b" " * 999, bytes(40) + b"\xff" * 3])
def test_padding_in_a_jpeg_is_not_damage(decode, padding, progressive):
    whole = saved(PICTURE, "jpeg", progressive=progressive)
    assert np.array_equal(decode(whole[:-2] + padding + whole[-2:]), decode(whole))


def test_coded_data_left_over_in_a_jpeg_is_damage(whorl, tmp_path):
    whole = saved(PICTURE, "jpeg")
    (tmp_path / "a.jpg").write_bytes(whole[:-500] + whole[-900:])
    assert "damaged JPEG" in whorl("inspect", tmp_path / "a.jpg", status=1).err


@pytest.mark.parametrize("kind", ["jpeg", "png", "tiff"])
@pytest.mark.parametrize("orientation", [3, 6])
def test_a_record_counts_in_the_stored_pixels(decode, kind, orientation):
    tags = Image.Exif()
    tags[274] = orientation
    stream, stored = saved(PICTURE, kind, exif=tags), decode(saved(PICTURE, kind))
    turned = decode(stream)
    assert not np.array_equal(turned, stored)

    def inside(like):
        return decode(transaction(pictured(13, Image.fromarray(like), {11: "JPEGB", 999: stream})))

    assert np.array_equal(inside(stored), stored)
    assert np.array_equal(inside(turned), stored if orientation == 3 else turned)


@pytest.mark.parametrize("name", ["rgb-extra-channel.tif", "faint-16-bit.tif", "padded.jpg"])
def test_the_samples_match_their_finger(whorl, data, name):
    folder = data / "cases/defaults"
    result = whorl("verify", folder / name, folder / "known.png", "--format", "json").json
    assert result["score"] > 100
