"""ANSI/NIST-ITL in XML, held against the traditional encoding; and the old Types 3, 5 and 6."""

from pathlib import Path

import pytest
from PIL import Image, ImageOps, ImageStat
from transactions import binary, efs, pictured, tagged, take_apart, transaction

pytestmark = pytest.mark.sanitized

XML = (Path(__file__).parents[1] / "formats/an2/marked.xml").read_text(encoding="utf-8")
RAMP = Image.frombytes("L", (16, 12), bytes(range(192)))
MARKUP = {
    300: "50|40|20|10|0,0-50,0-50,40",
    301: "-20|30",
    302: "2;7",
    315: "L",
    331: "10|5|0|E;20|10|90|B;30|15|180|X;40|20|270|E",
}
TRADITIONAL = transaction(
    binary(4, RAMP.size, RAMP.tobytes(), impression=29, positions=(3,), idc=2),
    efs(MARKUP),
    tagged(9, {2: 3, 12: "1|04862839048||B"}),
    tagged(9, {2: 4, 137: "1|7|9|45|1"}),
    pictured(13, RAMP),
)


@pytest.fixture
def look(whorl, tmp_path):
    def run(content, status=0):
        (tmp_path / "t").write_bytes(content.encode() if isinstance(content, str) else content)
        return whorl("inspect", tmp_path / "t", "--format", "json", status=status)

    return run


@pytest.mark.parametrize(
    "content",
    [
        XML,
        "\ufeff\n " + XML.replace("\n", "\r\n"),
        XML.replace("UTF-8", "utf-16"),
        XML.encode("utf-16"),
        XML.replace("UTF-8", "ISO-8859-1").encode("latin1"),
        XML.replace("?>", "?><!--" + " licence" * 999 + "-->"),
        XML.replace("itl", "n1"),
        XML.replace("BinaryBase64", "Base64Binary").replace("FingerPos", "FrictionRidgePos"),
    ],
    ids=["plain", "windows", "misdeclared", "utf-16", "latin-1", "comment", "prefix", "later"],
)
def test_xml_reads_as_the_traditional_encoding(look, content):
    result = look(content)
    assert [len(each["minutiae"]) for each in result.json["prints"]] == [0, 4, 1, 1]
    assert result.json["prints"] == look(TRADITIONAL).json["prints"]
    assert "(Type-10, face or body photograph) is passed over" in result.err


def test_converting_keeps_what_was_read_and_says_so(whorl, tmp_path):
    (tmp_path / "t").write_text(XML, encoding="utf-8")
    result = whorl("convert", tmp_path / "t", tmp_path / "out.an2")
    assert "only those go into a file" in result.err
    assert "Type-10" not in whorl("inspect", tmp_path / "out.an2").err
    whorl("convert", tmp_path / "t", tmp_path / "one.an2", "--print", 2)
    records = dict(take_apart((tmp_path / "one.an2").read_bytes()))
    assert list(records) == [1, 9, 13]
    assert (records[1][5], records[1][9]) == (b"20310517", "Zoë".encode())
    assert records[13][999] == RAMP.tobytes()


def test_minutiae_are_not_placed_from_an_unreadable_region(look):
    for old, new in (("VerticalOffsetMeasure", "Down"), ("RegionOfInterest", "Area")):
        result = look(XML.replace(old, new))
        assert result.json["prints"][1]["minutiae"] == []
        assert "an EFS block is passed over" in result.err


def test_a_bad_image_costs_only_its_record(look):
    result = look(XML.replace("AAEC", "AA*C", 1))
    assert len(result.json["prints"]) == 3
    assert "not valid base64" in result.err


def test_entities_and_excess_are_refused(look, tmp_path):
    root = "NISTBiometricInformationExchangePackage"
    (tmp_path / "other").write_text("text")
    for entity in ('"text"', f'SYSTEM "{tmp_path}/other"'):
        declared = f"<!DOCTYPE {root} [<!ENTITY e {entity}>]><{root}>&e;</{root}>"
        assert "DOCTYPE" in look(declared, status=1).err
    assert "64 within one another" in look(f"<{root}>" + "<a>" * 64, status=1).err
    assert "1000000 elements" in look(f"<{root}>" + "<a/>" * 10**6, status=1).err
    assert "limit of 2002" in look(f"<{root}>{'<aRecord/>' * 2003}</{root}>", status=1).err


@pytest.mark.parametrize(
    ("kind", "stated", "ppi"),
    [(3, "09.84", 250), (3, "19.69", 250), (5, "00.00", 250), (6, "19.69", 500)],
)
def test_old_types(whorl, look, tmp_path, kind, stated, ppi):
    image = RAMP.crop((0, 0, 13, 12)).point(lambda grey: 255 * (grey % 3 == 0))
    data = image.tobytes() if kind == 3 else ImageOps.invert(image).convert("1").tobytes()
    (found,) = look(transaction(binary(kind, image.size, data), header={12: stated})).json["prints"]
    assert (round(found["ppi"]), found["position"]) == (ppi, 2)
    whorl("convert", tmp_path / "t", tmp_path / "t.png")
    assert Image.open(tmp_path / "t.png").tobytes() == image.tobytes()
    assert "bytes are not" in look(transaction(binary(kind, image.size, data[1:])), status=1).err


def test_files_of_other_programs(whorl, look, data, tmp_path):
    folder = data / "cases/unread"
    if not folder.is_dir():
        pytest.skip(f"no {folder}")
    (mark,) = look((folder / "interpol-latent.xml").read_bytes()).json["prints"]
    assert (mark["width"], mark["height"], mark["latent"]) == (680, 416, True)
    assert len(look((folder / "nist-2008.xml").read_bytes()).json["prints"]) == 2
    # They show one print, so their ink lies in the same places.
    grey = tmp_path / "3.png"
    whorl("convert", folder / "type-3.an2", grey)
    for kind in (5, 6):
        whorl("convert", folder / f"type-{kind}.an2", tmp_path / f"{kind}.png")
        paper = Image.open(tmp_path / f"{kind}.png").resize(Image.open(grey).size, Image.NEAREST)
        light, dark = (ImageStat.Stat(Image.open(grey), m) for m in (paper, ImageOps.invert(paper)))
        assert light.mean[0] > dark.mean[0] + 30
