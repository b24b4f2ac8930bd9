"""WSQ, JPEG 2000, ISO 19794-4 and raw pixels."""

import hashlib
import json
import struct
from functools import partial

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT = 97, 71
PICTURE = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH), np.uint8)
PHOTOMETRIC = 262


def prints(whorl, path):
    return whorl("inspect", path, "--format", "json").json["prints"]


def summary(found):
    return found["width"], found["height"], found["ppi"], found["position"]


@pytest.fixture
def decode(whorl, tmp_path):
    """The grey pixels that Whorl reads from a file."""

    def run(path, *flags):
        whorl("convert", path, tmp_path / "decoded.pgm", *flags)
        return np.array(Image.open(tmp_path / "decoded.pgm"))

    return run


def test_wsq_samples_decode_as_nbis_decodes_them(decode, data):
    folder = data / "formats/wsq"
    samples = json.loads((folder / "expected.json").read_text())
    assert len(samples) == 56
    for name, expected in samples.items():
        pixels = decode(folder / name).astype(int)
        assert pixels.shape == (expected["height"], expected["width"]), name
        assert pixels.mean() == pytest.approx(expected["mean"], abs=0.002), name
        assert pixels.std() == pytest.approx(expected["stddev"], abs=0.002), name
        reference = (folder / name).with_suffix(".pgm")
        if reference.exists():
            errors = np.abs(pixels - np.array(Image.open(reference)))
            assert errors.max() <= 1, name
            assert errors.mean() <= 0.001, name


def test_the_jpeg_2000_sample_decodes_exactly(whorl, decode, data):
    path = data / "formats/jpeg2000/nist-1000ppi-lossless.jp2"
    expected = json.loads(path.with_name("expected.json").read_text())[path.name]
    assert hashlib.sha256(decode(path).tobytes()).hexdigest() == expected["pixels_sha256"]
    assert whorl("inspect", path, "--format", "json").json["prints"][0]["ppi"] == 1000


def test_finger_image_samples_give_their_fingers(whorl, data):
    folder = data / "formats/iso19794-4"
    for name, views in json.loads((folder / "expected.json").read_text()).items():
        assert [summary(found) for found in prints(whorl, folder / name)] == [
            (view["width"], view["height"], view["res"][0], view["position"]) for view in views
        ], name


def test_the_wsq_writer_is_as_faithful_as_nists(whorl, decode, data, tmp_path):
    folder = data / "formats/wsq/nist"
    for name in ("a165", "cmp00010", "cmp00015"):
        original, theirs = folder / f"original/{name}.pgm", folder / f"rate075/{name}.wsq"
        ours = tmp_path / "ours.wsq"
        whorl("convert", original, ours)
        pixels = np.array(Image.open(original), float)
        assert np.std(decode(ours) - pixels) < 1.1 * np.std(decode(theirs) - pixels)
        assert ours.stat().st_size < 1.15 * theirs.stat().st_size


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"no_jp2": True},
        {"tile_size": (32, 32), "num_resolutions": 3},
        {"offset": (5, 3), "tile_size": (200, 200), "tile_offset": (1, 1)},
        {"precinct_size": (32, 32), "codeblock_size": (16, 16), "num_resolutions": 3, "plt": True},
        {"progression": "CPRL", "quality_layers": [20, 5, 0]},
        {"signed": True},
    ],
    ids=str,
)
def test_jpeg_2000_however_it_is_coded(decode, tmp_path, options):
    Image.fromarray(PICTURE).save(tmp_path / "a.jp2", **options)
    assert np.array_equal(decode(tmp_path / "a.jp2"), np.array(Image.open(tmp_path / "a.jp2")))


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "LA", "YCbCr"])
def test_jpeg_2000_in_colour(decode, tmp_path, mode):
    colour = Image.fromarray(np.dstack([PICTURE, PICTURE[::-1], 255 - PICTURE]))
    expected = np.array(colour.convert("L"), float)
    saved = colour.convert(mode)
    if mode.endswith("A"):
        saved.putalpha(51)
        expected = 255 - (255 - expected) / 5
    saved.save(tmp_path / "a.jp2")
    assert np.abs(decode(tmp_path / "a.jp2") - expected).max() <= 1


def test_another_program_reads_our_jp2(whorl, tmp_path):
    Image.fromarray(PICTURE).save(tmp_path / "a.png", dpi=(1000, 1000))
    whorl("convert", tmp_path / "a.png", tmp_path / "a.jp2")
    written = Image.open(tmp_path / "a.jp2")
    assert np.array_equal(np.array(written), PICTURE)
    assert written.info["dpi"] == pytest.approx((1000, 1000))


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize("extension", ["png", "tif", "pgm", "jp2"])
def test_16_bit_files_are_scaled_by_the_bits_in_use(decode, tmp_path, extension, bits):
    path = tmp_path / f"deep.{extension}"
    Image.fromarray(np.rint(PICTURE / 255 * (2**bits - 1)).astype(np.uint16)).save(path)
    assert np.array_equal(decode(path), PICTURE)


def test_12_bits_counted_from_white(decode, tmp_path):
    samples = np.rint((255 - PICTURE) / 255 * 4095).astype(np.uint16)
    Image.fromarray(samples).save(tmp_path / "a.tif", tiffinfo={PHOTOMETRIC: 0})
    assert np.array_equal(decode(tmp_path / "a.tif"), PICTURE)


def bit_packed(samples, bits):
    """The low bits of each sample; each row starts on a byte."""
    rows = np.unpackbits(samples.astype(">u2").view(np.uint8)).reshape(len(samples), -1, 16)
    return np.packbits(rows[:, :, -bits:].reshape(len(samples), -1), axis=1).tobytes()


@pytest.mark.sanitized
@pytest.mark.parametrize(("bits", "signed"), [(10, False), (12, False), (14, False), (16, True)])
def test_tiff_of_packed_or_signed_samples(decode, tmp_path, bits, signed):
    body = bit_packed(np.rint(PICTURE / 255 * (2 ** (12 if signed else bits) - 1)), bits)
    tags = {256: WIDTH, 257: HEIGHT, 258: bits, PHOTOMETRIC: 1, 273: 8, 279: len(body)}
    entries = [struct.pack(">2H2I", tag, 4, 1, value) for tag, value in tags.items()]
    entries.append(struct.pack(">2HIH2x", 339, 3, 1, 1 + signed))
    directory = struct.pack(">H", len(entries)) + b"".join(entries) + bytes(4)
    (tmp_path / "a.tif").write_bytes(b"MM\0*" + struct.pack(">I", 8 + len(body)) + body + directory)
    assert np.array_equal(decode(tmp_path / "a.tif"), PICTURE)


def record_2005(views, compression, depth=8, product=b""):
    """Each view is a position and the image's bytes; the resolution is 394 to the centimetre."""
    body = b"".join(
        struct.pack(">I5B2Hx", 14 + len(data), position, 1, 1, 50, 1, WIDTH, HEIGHT) + data
        for position, data in views
    )
    fields = struct.pack(">2H2B4H2B2x", 0, 31, len(views), 2, 1, 1, 394, 394, depth, compression)
    rest = product + fields + body
    return b"FIR\x00010\x00" + (14 + len(rest)).to_bytes(6, "big") + rest


def record_2011(views, compression, depth=8):
    body = b""
    for position, data in views:
        view = bytes(14) + b"\1" + bytes(5) + b"\2" + bytes(6)
        view += struct.pack(">3B4H", position, 0, 1, 500, 500, 1000, 1000)
        view += struct.pack(">3B2HI", depth, compression, 1, WIDTH, HEIGHT, len(data)) + data
        body += struct.pack(">I", 4 + len(view)) + view
    return b"FIR\x00020\x00" + struct.pack(">IH2B", 16 + len(body), len(views), 1, 2) + body


RECORDS = {
    "2005": record_2005,
    "381": partial(record_2005, product=b"\0\x42\0\1"),
    "2011": record_2011,
}


@pytest.mark.sanitized
@pytest.mark.parametrize("edition", RECORDS)
def test_records_in_every_compression(whorl, decode, tmp_path, edition):
    deep = np.rint(PICTURE / 255 * 4095).astype(">u2")
    cases = [
        (0, 8, PICTURE.tobytes(), PICTURE),
        (0, 12, deep.tobytes(), PICTURE),
        (1, 12, bit_packed(deep.reshape(1, -1), 12), PICTURE),
        (1, 1, np.packbits(PICTURE > 127).tobytes(), (PICTURE > 127) * 255),
    ]
    Image.fromarray(PICTURE).save(tmp_path / "a.bmp")
    for code, extension in enumerate(["wsq", "jpg", "jp2", "png"], start=2):
        stream = tmp_path / f"a.{extension}"
        whorl("convert", tmp_path / "a.bmp", stream)
        cases.append((code, 8, stream.read_bytes(), decode(stream)))
    path = tmp_path / "a.fir"
    for compression, depth, stored, expected in cases:
        path.write_bytes(RECORDS[edition]([(7, stored)], compression, depth))
        assert np.array_equal(decode(path), expected), (compression, depth)
        assert summary(prints(whorl, path)[0]) == (WIDTH, HEIGHT, 1000, 7)


@pytest.mark.sanitized
@pytest.mark.parametrize("edition", RECORDS)
def test_a_bad_finger_does_not_cost_the_others(whorl, tmp_path, edition):
    good, path = PICTURE.tobytes(), tmp_path / "a.fir"
    record = RECORDS[edition]([(2, good), (3, good[:-1]), (4, good)], 0)
    path.write_bytes(record)
    shown = whorl("inspect", path, "--format", "json")
    assert [found["position"] for found in shown.json["prints"]] == [2, 4]
    assert "image 2 is passed over" in shown.out + shown.err
    path.write_bytes(record[:-1])
    assert "cut short" in whorl("inspect", path, status=1).err
    path.write_bytes(RECORDS[edition]([(1, record)], 2))
    assert "in no format" in whorl("inspect", path, status=1).err


def test_raw_pixels_need_their_size(whorl, decode, tmp_path):
    path = tmp_path / "a.raw"
    path.write_bytes(PICTURE.tobytes())
    assert np.array_equal(decode(path, "--size", f"{WIDTH}x{HEIGHT}"), PICTURE)
    refusal = whorl("inspect", path, "--size", "90x70", status=1).err
    assert f"take 6300 bytes, but the file has {PICTURE.size}" in refusal
