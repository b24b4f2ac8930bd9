"""Reading ANSI/NIST-ITL transactions: the public samples, and the quirks that none of them has."""

import io
import json
import math
import random

import pytest
from PIL import Image
from transactions import binary, efs, pictured, tagged, transaction

pytestmark = pytest.mark.sanitized

NOISE = Image.frombytes("L", (40, 30), random.Random(1).randbytes(1200))
FOUR = "50|50|0|E;100|50|90|B;50|100|180|X;100|100|270|E"


def saved(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


@pytest.fixture
def look(whorl, tmp_path):
    def run(content, status=0):
        (tmp_path / "t").write_bytes(content)
        return whorl("inspect", tmp_path / "t", "--format", "json", status=status)

    return run


@pytest.fixture
def samples(data):
    return data / "formats/ansi-nist"


def first_minutia(record, image):
    """In pixels, by the standard's rules; y is None where there is no image to turn it over on."""
    first, field = record["first"], record["minutiae_field"]
    scale = (1000 if image and image.get("scale") == 1000 else 500) / 2540
    if field == 137:
        return int(first[1]), int(first[2]), 2 * int(first[3])
    if field == 331:
        x, y = (int(first[i]) + int(record["roi"][2 + i]) for i in (0, 1))
        return x * scale, y * scale, int(first[2])
    x, y, angle = int(first[1][:4]) * scale, int(first[1][4:8]) * scale, int(first[1][8:])
    if field == 23:
        return x, y, angle
    return x, image and image["height"] - y, (angle + 180) % 360


def check_print(found, image, marks):
    assert found["has_image"] == bool(image)
    assert len(found["minutiae"]) == (marks["minutiae"] if marks else 0)
    if image:
        assert (found["width"], found["height"]) == (image["width"], image["height"])
        assert found["ppi"] == (1000 if image.get("scale") == 1000 else 500)
        assert not found["ppi_assumed"]
        assert found["latent"] == (image["type"] in (7, 13))
        assert found["position"] == int(image["position"]) or found["candidate_positions"]
    if marks:
        for name, wanted in zip(("x", "y", "angle"), first_minutia(marks, image), strict=True):
            assert wanted is None or found["minutiae"][0][name] == pytest.approx(wanted, abs=0.1)


def test_every_sample_reads_as_expected(whorl, samples):
    for name, records in json.loads((samples / "expected.json").read_text()).items():
        marks = {each["idc"]: each for each in records if each["type"] == 9}
        wanted = [(each, marks.pop(each["idc"], None)) for each in records if "width" in each]
        wanted += [(None, each) for each in marks.values()]
        result = whorl("inspect", samples / name, "--format", "json", status=0 if wanted else 1)
        if not wanted:
            assert f"1 Type-{records[-1]['type']} (" in result.err
        for found, (image, marked) in zip(result.json.get("prints", []), wanted, strict=True):
            check_print(found, image, marked)


def test_the_legacy_m1_and_fbi_blocks_agree(whorl, samples):
    lists = [
        whorl("inspect", samples / name, "--format", "json").json["prints"][0]["minutiae"]
        for name in ("type-9-14-std.an2", "type-9-14-m1.an2", "type-9-4-iafis.an2")
    ]
    assert len(lists[0]) == 48
    for number, one in enumerate(lists):
        for a, b in zip(one, lists[number - 1], strict=True):
            assert math.hypot(a["x"] - b["x"], a["y"] - b["y"]) <= 1
            assert abs(math.remainder(a["angle"] - b["angle"], 360)) <= 2


def test_the_samples_markup(whorl, samples):
    def first(name):
        return whorl("inspect", samples / name, "--format", "json").json["prints"]

    mark = first("type9-efs.an2")[0]
    assert mark["orientation"] == {"degrees": -36, "uncertainty": 30}
    assert (mark["position"], mark["light_ridges"], mark["mirrored"]) == (8, True, "yes")
    assert first("latent-efs-1000ppi.lffs")[0]["candidate_positions"] == list(range(1, 11))
    assert first("type-14-amp-nqm-utf8.an2")[2]["missing_fingers"]


def deep(bits):
    top = 2**bits - 1
    return b"".join(round(grey * top / 255).to_bytes(2, "big") for grey in NOISE.tobytes())


@pytest.mark.parametrize(
    "record",
    [
        pictured(14, NOISE, dict.fromkeys((8, 9, 10, 11, 12))),
        pictured(14, NOISE, {11: "WSQ20"}),
        pictured(15, NOISE, {12: 12, 999: deep(12)}),
        pictured(13, NOISE, {12: 16, 999: deep(16)}),
        pictured(13, NOISE, {12: 12, 999: deep(16)}),
        pictured(13, NOISE, {12: 24, 999: NOISE.convert("RGB").tobytes()}),
        pictured(14, NOISE, {999: saved(NOISE, "png")}),
        binary(4, (800, 750), saved(NOISE, "png"), compression=1),
        binary(7, NOISE.size, NOISE.tobytes()),
    ],
    ids=range(9),
)
def test_pixels_survive_whatever_the_header_says(whorl, tmp_path, record):
    (tmp_path / "t").write_bytes(transaction(record))
    whorl("convert", tmp_path / "t", tmp_path / "t.png")
    assert Image.open(tmp_path / "t.png").tobytes() == NOISE.tobytes()


def test_the_record_gives_the_resolution(look):
    def ppi(record, header=None):
        found = look(transaction(record, header=header)).json["prints"][0]
        return None if found["ppi_assumed"] else found["ppi"]

    stream = saved(NOISE, "png", dpi=(255, 255))
    assert ppi(pictured(14, NOISE, {8: 2, 9: 394, 10: 394, 999: stream})) == 1000
    assert ppi(pictured(14, NOISE, {8: 0, 9: 1, 10: 1})) is None
    assert ppi(binary(4, NOISE.size, stream, compression=6)) == 500
    assert ppi(binary(4, NOISE.size, NOISE.tobytes(), native=1), {11: "39.37"}) == 1000
    assert ppi(binary(4, NOISE.size, NOISE.tobytes(), native=1), {11: 39.37, 12: 19.69}) == 500


def test_what_is_passed_over_is_named_and_the_rest_kept(look):
    whole = transaction(
        tagged(2, {2: 0, 18: b"M\xfcller\x1b[31m\x1d\xff", 84: "10|XX;1|XX"}),
        tagged(17, {2: 9, 999: b"\x1c\x1d"}),
        pictured(14, NOISE, {2: 2, 18: "7|UP", 999: b""}),
        pictured(14, NOISE, {2: 3, 11: "PNG", 999: saved(NOISE, "png")[:200]}),
        tagged(9, {2: 4, 4: "U", 31: b"\x1bsecret"}),
        pictured(14, NOISE, {2: 4, 13: 14, 18: "8|UP", 21: "7|1|20|2|99;9|5|5|0|9"}),
        pictured(14, NOISE, {2: 5}),
    )
    result = look(whole[:-100])
    (slap,) = result.json["prints"]
    assert slap["missing_fingers"] == [8, 10]
    assert slap["finger_boxes"] == [{"position": 7, "left": 1, "right": 20, "top": 2, "bottom": 30}]
    for words in ("iris", "record 4 ", "record 5 ", "record 6 ", "finger 7", "14.021", "8 of 8"):
        assert words in result.err
    assert result.err.isascii()
    assert "secret" not in result.err


def test_minutiae_join_their_image_by_number(look):
    result = look(
        transaction(
            efs({2: "00", 331: FOUR + ";9999|1|1|E;1||"}),
            efs({2: 0, 300: "150|100|50|40|0,0-150,0-0,100", 301: "-20", 302: "2|DST;3||||"}),
            tagged(9, {2: 0, 12: "1|00100010000"}),
            tagged(9, {2: 7, 3: 11, 6: 24, 12: "1|1270000254090|02|A;2|0000000000270"}),
            pictured(13, NOISE, {2: "000", 13: 18}),
        )
    )
    marked, outlined, palm = result.json["prints"]
    assert [each["angle"] for each in marked["minutiae"]] == [0, 90, 180, 270]
    assert (marked["orientation"], marked["position"], marked["region"]) == (None, 18, [])
    assert outlined["region"][1] == pytest.approx([39.4, 7.9], abs=0.1)
    assert outlined["orientation"] == {"degrees": -20, "uncertainty": 15}
    assert (outlined["has_image"], outlined["candidate_positions"]) == (True, [2, 3])
    assert [(m["x"], m["y"], m["angle"]) for m in palm["minutiae"]] == [(2500, 0, 270), (0, 50, 90)]
    for words in ("1 of its 6 minutiae are unreadable", "lie off the image", "record 4 "):
        assert words in result.err


def test_refusals_say_why(look):
    xml = b'<?xml version="1.0"?>\n<itl:NISTBiometricInformationExchangePackage>'
    assert "the XML is cut short" in look(xml, status=1).err
    face = transaction(tagged(2, {2: 0}), tagged(10, {2: 1, 999: b""}))
    assert "1 Type-2 (text), 1 Type-10 (face" in look(face, status=1).err
    assert "cut short" in look(transaction(pictured(14, NOISE))[:-1], status=1).err
    assert "raw pixels" in look(transaction(pictured(14, NOISE, {6: 10**9})), status=1).err
    assert "limit of 16000" in look(transaction(efs({331: "1|1|1;" * 16001})), status=1).err
    assert look(transaction(efs({331: "1|1|1;" * 16000}))).json["prints"]
