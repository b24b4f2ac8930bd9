"""CBEFF, smart cards, IHead and raw dumps; and the names given to files that are not read."""

import base64
import gzip
import io
import math
import struct
import tarfile
import zipfile

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.sanitized

RIDGES = np.array(
    [[round(127.5 + 127.5 * math.sin((x + y / 2) / 1.5)) for x in range(41)] for y in range(30)],
    np.uint8,
)
COMPACT = bytes([10, 20, 0x50, 200, 100, 0xB0])
NORMAL = struct.pack(">HHBHHB", 0x4000 + 100, 200, 64, 0x8000 + 2000, 1000, 192)
MILLIMETRES = [(1, 2, 90, "ending"), (20, 10, 270, "bifurcation")]
# One view of one minutia, as ISO 19794-2:2005, with no position.
RECORD = b"FMR\0 20\0" + struct.pack(
    ">I5H2B4B2H2BH", 36, 0, 300, 400, 197, 197, 1, 0, 0, 0, 0, 1, 0x4000 + 7, 9, 64, 0, 0
)


def tlv(tag, *parts):
    value = b"".join(parts)
    length = bytes([len(value)]) if len(value) < 128 else b"\x82" + len(value).to_bytes(2, "big")
    return bytes.fromhex(tag) + length + value


def template(data, kind, *more):
    """A left index finger in one of ISO's formats."""
    header = tlv("82", b"\x0a"), tlv("87", b"\1\1"), tlv("88", bytes([0, kind]))
    return tlv("7f60", tlv("a1", *header, *more), data)


def piv(data):
    return struct.pack(">BBIHHH", 3, 13, len(data), 4, 27, 513).ljust(88, b"\0") + data + b"sign"


def bir(kind, subtype, data):
    info = f"<BDBInfo><Type>{kind}</Type><Subtype>{subtype}</Subtype></BDBInfo>"
    return f"<BIR>{info}<BDB>{base64.encodebytes(data).decode()}</BDB></BIR>".encode()


def ihead(depth=8, compression=0, white=255, layout=b"0000", data=None):
    def numbers(*values):
        return b"".join(str(value).encode().ljust(8, b"\0") for value in values)

    start = numbers(288) + bytes(106) + numbers(41, 30, depth, 1000, compression, 0, 8, 8)
    return start + b"00" + numbers(0, white) + layout + bytes(96) + (data or RIDGES.tobytes())


def saved(kind):
    stream = io.BytesIO()
    Image.fromarray(RIDGES).save(stream, kind)
    return stream.getvalue()


def in_millimetres(result):
    (found,) = result.json["prints"]
    unit = 25.4 / found["ppi"]
    return [
        (round(m["x"] * unit, 2), round(m["y"] * unit, 2), m["angle"], m["type"])
        for m in found["minutiae"]
    ]


@pytest.mark.parametrize(("minutiae", "kind"), [(COMPACT, 5), (NORMAL, 3)], ids=["3", "5"])
def test_a_card_reads_alike_in_any_tags(look, minutiae, kind):
    tagged = tlv("7f2e", tlv("81", minutiae))
    for content in (minutiae, tlv("81", minutiae), tagged):
        assert in_millimetres(look(content, "--from", "iso-card")) == MILLIMETRES
    for content in (tagged + b"\x90\0", tlv("7f2e", tlv("90", minutiae), tlv("91", b"\0"))):
        assert in_millimetres(look(content)) == MILLIMETRES
    result = look(tlv("7f61", tlv("02", b"\1"), template(tlv("5f2e", minutiae), kind)))
    assert (in_millimetres(result), result.json["prints"][0]["position"]) == (MILLIMETRES, 7)
    assert "cut short" in look(tagged[:-2], "--from", "iso-card", status=1).err


def test_a_card_is_not_guessed_at(look):
    either = tlv("7f2e", tlv("81", bytes(range(15))))
    assert "ambiguous" in look(either, status=1).err
    assert [len(in_millimetres(look(template(either, kind)))) for kind in (4, 6)] == [3, 5]
    extended = template(either, 6, tlv("b1", tlv("82", b"\x25")))
    assert "extended coordinates" in look(extended, status=1).err


def test_a_wrapped_record_reads_as_the_bare_one(look):
    (bare,) = look(RECORD).json["prints"]
    passport = tlv("63", tlv("7f61", tlv("02", b"\1"), template(tlv("5f2e", RECORD), 1)))
    for content, position in (
        (piv(RECORD), 0),
        (tlv("53", tlv("bc", piv(RECORD)), tlv("fe")), 0),
        (passport, 7),
        (bir("Finger", "Right RingFinger", RECORD), 4),
    ):
        (found,) = look(content).json["prints"]
        assert (found["minutiae"], found["position"]) == (bare["minutiae"], position)
        assert "cut short" in look(content[:-9], status=1).err
    assert "no ISO or ANSI finger record" in look(piv(piv(RECORD)), status=1).err


def test_only_fingers_are_taken_from_cbeff(look):
    blocks = bir("Face", "", saved("PNG")), bir("Finger", "Left Thumb", saved("PNG"))
    result = look(b"<BIR>%s%s%s</BIR>" % (*blocks, bir("Finger", "Right Thumb", b"")))
    assert [each["position"] for each in result.json["prints"]] == [6]
    assert "block 1 is passed over" in result.err
    assert "block 3 is passed over: it is empty" in result.err


def test_ihead(look, pixels):
    assert look(ihead()).json["prints"][0]["ppi"] == 1000
    assert np.array_equal(pixels(ihead()), RIDGES)
    assert np.array_equal(pixels(ihead(white=0)), 255 - RIDGES)
    assert "compressed IHead" in look(ihead(compression=6), status=1).err
    assert "bytes are not" in look(ihead()[:-1], status=1).err
    for content in (ihead(depth=4), ihead(layout=b"0010")):
        assert "only with 1 or 8 bits" in look(content, status=1).err


def test_raw_pixels_of_other_depths(look, pixels):
    for order in "<>":
        for factor in (16, 257):
            words = (RIDGES.astype(int) * factor).astype(f"{order}u2").tobytes()
            assert abs(pixels(words, "--size", "41x30") - RIDGES).max() <= 1
    for halves in (RIDGES.ravel() // 16, np.pad(RIDGES // 16, ((0, 0), (0, 1)), "edge").ravel()):
        for packed in (halves[::2] * 16 + halves[1::2], halves[::2] + halves[1::2] * 16):
            assert np.array_equal(pixels(packed.tobytes(), "--size", "41x30"), RIDGES // 16 * 17)
    gentle = (RIDGES // 3).tobytes()
    for size in ("41x15", "41x60"):
        assert "no image of that size" in look(gentle, "--size", size, status=1).err


def test_what_is_not_read_is_named(look):
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("print", RECORD)
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("print"))
    newer = tlv("64", tlv("a0", tlv("80", b"\3"), tlv("81", b"\7\xe3")))
    hexadecimal = "hexadecimal text that wraps a file in the format iso;"
    for content, words in (
        (zipped.getvalue(), "a ZIP archive; unpack"),
        (tarred.getvalue(), "a tar archive"),
        (gzip.compress(RECORD), "a gzip archive"),
        (newer, "ISO 39794"),
        (template(tlv("7f2e", tlv("a1", newer)), 40), "ISO 39794"),
        (b"<html/>", "XML, but neither"),
        (RECORD.hex().encode(), hexadecimal),
        (RECORD.hex(" ").upper().encode(), hexadecimal),
        (b"0x" + RECORD.hex().encode() + b"\r\n", hexadecimal),
        (base64.b64encode(b"J\1SS21" + bytes(40)), "base64 text that wraps a vendor's private"),
        (bytes(range(99)), "if it is a vendor's private template, export"),
    ):
        assert words in look(content, status=1).err


def test_files_of_other_programs(whorl, unread):
    def prints(name, *flags):
        found = whorl("inspect", unread / name, "--format", "json", *flags).json["prints"]
        return [(each["position"], len(each["minutiae"])) for each in found]

    assert sorted(prints("mosip-cbeff.xml")) == [(finger, 0) for finger in range(1, 11)]
    assert prints("piv-fingerprints.bin") == [(7, 41), (2, 50)]
    for name, count in (("tlv-42.bin", 42), ("tlv-40.bin", 40), ("normal-size.bin", 39)):
        assert prints(name, "--from", "iso-card") == [(0, count)]
    refusal = whorl("inspect", unread / "iso-as-hex.txt", status=1).err
    assert "hexadecimal text that wraps a file in the format iso" in refusal


@pytest.mark.parametrize(
    "file", ["ihead.raw", "4bit-256x288.raw --size 256x288", "16bit-332x495.raw --size 332x495"]
)
def test_dumps_of_other_programs_find_their_mate(whorl, data, unread, file):
    name, *flags = file.split()
    pair = unread / name, data / "gallery/a001_02.png"
    assert whorl("verify", *pair, *flags, "--fast", "--format", "json").json["fmr"] < 1e-6
