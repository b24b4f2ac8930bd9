"""Lossless JPEG, and facsimile inside records."""

import io
import struct

import numpy as np
import pytest
from lossless_jpeg import encode
from PIL import Image
from test_wrappers import RIDGES, ihead
from transactions import binary, transaction

pytestmark = pytest.mark.sanitized

NOISE = np.random.default_rng(1).integers(0, 256, (19, 23, 3), np.uint8)


@pytest.mark.parametrize("predictor", range(1, 8))
def test_each_predictor(pixels, predictor):
    assert np.array_equal(pixels(encode(NOISE[..., 0], predictor=predictor)), NOISE[..., 0])


def test_restarts_shifts_depths_and_colour(look, pixels):
    grey = NOISE[..., 0]
    assert look(encode(grey)).json["prints"][0]["ppi"] == 1000
    assert np.array_equal(pixels(encode(grey, restart_rows=2)), grey)
    assert np.array_equal(pixels(encode(grey, shift=2)), grey & 0xFC)
    assert np.array_equal(pixels(encode(grey // 16, bits=4)), grey // 16 * 17)
    assert np.array_equal(pixels(encode(grey.astype(int) * 257, bits=16)), grey)
    half_the_range = np.array([[0, 32768, 65535]])
    assert pixels(encode(half_the_range, bits=16)).tolist() == [[0, 128, 255]]
    luma = np.asarray(Image.fromarray(NOISE).convert("L"))
    for like_nbis in (False, True):
        assert abs(pixels(encode(NOISE, like_nbis=like_nbis)) - luma).max() <= 1


def test_damage_is_refused(look):
    whole = encode(NOISE, restart_rows=4, like_nbis=True)
    last_scan = whole.rindex(b"\xff\xda")
    vast = whole.replace(struct.pack(">HH", 19, 23), struct.pack(">HH", 7000, 7000), 1)
    for content, words in (
        (whole[:-40], "cut short"),
        (vast, "cut short"),
        (whole.replace(b"\xff\xd1", b"\xff\xd2", 1), "garbled"),
        (whole[:last_scan] + b"\xff\xd9", "a scan is missing"),
    ):
        assert words in look(content, status=1).err


def group_4(black):
    stream = io.BytesIO()
    Image.fromarray(black).save(stream, "TIFF", compression="group4")
    tags = Image.open(stream).tag_v2
    return stream.getvalue()[tags[273][0] :][: tags[279][0]]


def test_facsimile_reads_as_the_plain_bits(look, pixels):
    black = RIDGES < 100
    for compression, data in ((0, np.packbits(black, 1).tobytes()), (1, group_4(black))):
        for content in (
            transaction(binary(5, (41, 30), data, compression=compression)),
            transaction(binary(6, (41, 30), data, compression=compression)),
            ihead(depth=1, compression=2 * compression, white=0, data=data),
        ):
            assert np.array_equal(pixels(content), 255 * ~black)
    short = transaction(binary(6, (41, 30), group_4(black)[:40], compression=1))
    assert "not a Group 4 facsimile" in look(short, status=1).err


def test_nists_own_facsimile(pixels, data):
    signature = (data / "formats/ansi-nist/type-8-sig-fax.an2").read_bytes()[215:]
    size = struct.unpack(">HH", signature[8:12])
    read = pixels(transaction(binary(6, size, signature[12:], compression=1)))
    assert read.shape == size[::-1]
    assert 0.01 < np.mean(read == 0) < 0.3


def test_a_standard_stream_inside_ihead(pixels):
    assert np.array_equal(pixels(ihead(compression=6, data=encode(RIDGES))), RIDGES)
