"""Other programs' templates, through inspect, convert and verify."""

import base64
import json
import os
import random

import pytest
from PIL import Image

TYPES = ["unknown", "ending", "bifurcation"]


def prints_of(whorl, path, *flags):
    return whorl("inspect", path, "--format", "json", *flags).json["prints"]


def angles_file(path, angles):
    path.write_text("".join(f"{7 * i} {200 - i} {angle}\n" for i, angle in enumerate(angles)))
    return path


@pytest.fixture
def hand(whorl, write_print, tmp_path):
    """An ISO record with two views, joined by hand from two records of one."""
    views = []
    for position in (2, 7):
        whorl("convert", write_print("one.xyt", position), tmp_path / "one.iso")
        record = (tmp_path / "one.iso").read_bytes()
        views.append(bytes([position]) + record[25:])
    body = record[12:22] + b"\2\0" + b"".join(views)
    (tmp_path / "hand.fmr").write_bytes(record[:8] + (12 + len(body)).to_bytes(4) + body)
    return tmp_path / "hand.fmr"


@pytest.mark.parametrize(("folder", "step"), [("iso19794-2", 360 / 256), ("ansi378", 2)])
def test_real_records_hold_their_expected_values(whorl, data, folder, step):
    samples = data / "formats" / folder
    expected = json.loads((samples / "expected.json").read_text())
    expected.pop("2004-annex.fmr", None)
    assert len(expected) >= 4
    for name, record in expected.items():
        for found, view in zip(prints_of(whorl, samples / name), record["views"], strict=True):
            for key in ("width", "height", "position", "impression"):
                assert found[key] == view[key], name
            assert (found["ppi"], len(found["minutiae"])) == (500, view["minutiae"])
            for number, raw in ((0, view["first"]), (-1, view["last"])):
                meant = {"angle": raw["angle"] * step, "type": TYPES[raw["type"]]}
                assert found["minutiae"][number] == raw | meant, name


def test_real_faulty_records_are_refused_with_the_cause(whorl, data):
    samples = data / "formats/ansi378"
    assert "units of ISO" in whorl("inspect", samples / "2004-annex.fmr", status=1).err
    assert "draft" in whorl("inspect", samples / "2007-draft.fmr", status=1).err


@pytest.mark.parametrize("name", ["101_1", "101_2", "102_1"])
def test_another_vendors_template_finds_its_finger(whorl, data, tmp_path, name):
    """The vendor squeezed 388 x 374 pixels into 300 x 400, and still states 500 ppi."""
    stated, true = data / f"formats/iso19794-2/2005-secugen-{name}.fmr", tmp_path / "true.iso"
    whorl("convert", stated, true, "--ppi", "387x535")

    def compare(template, image):
        path = data / f"verify/fvc2002-db1/{image}.png"
        return whorl("verify", template, path, "--format", "json").json

    for image in ("101_1", "101_2", "102_1"):
        assert (compare(true, image)["decision"] == "match") == (image[:3] == name[:3])
    assert compare(true, name)["score"] > compare(stated, name)["score"]


def test_no_real_markup_is_taken_for_m1(whorl, data):
    marks = sorted((data / "markup/probes").glob("*.xyt"))
    assert marks
    for path in marks:
        whorl("inspect", path)


@pytest.mark.sanitized
def test_an_xyt_that_may_be_m1_must_be_named(whorl, tmp_path):
    path = angles_file(tmp_path / "a.xyt", range(10, 35))
    refusal = whorl("inspect", path, status=1).err
    assert "--from xyt-m1" in refusal and "--from xyt " in refusal
    m1, nbis = (prints_of(whorl, path, "--from", name)[0] for name in ("xyt-m1", "xyt"))
    assert (m1["minutiae"][0]["y"], m1["minutiae"][0]["angle"]) == (200, 20)
    assert (nbis["minutiae"][0]["y"], nbis["minutiae"][0]["angle"]) == (176, 190)
    assert "--from xyt-m1" in whorl("inspect", angles_file(path, range(24))).err
    assert whorl("inspect", angles_file(path, range(160, 190))).err == ""
    assert "minutia 22" in whorl("inspect", path, "--from", "xyt-m1", status=1).err


def test_both_conventions_mark_an_image_alike(whorl, probes, marked, tmp_path):
    m1, out = tmp_path / "m1.xyt", tmp_path / "out.json"
    whorl("extract", probes[0], "-o", m1, "--to", "xyt-m1")
    places = []
    for markup in ((marked,), (m1, "--from", "xyt-m1")):
        whorl("extract", probes[0], "-o", out, "--markup", *markup)
        places.append([(each["x"], each["y"]) for each in prints_of(whorl, out)[0]["minutiae"]])
    assert places[0] == places[1]


@pytest.mark.sanitized
@pytest.mark.parametrize("target", ["iso", "iso-2011", "ansi"])
def test_several_views_convert_whole(whorl, hand, tmp_path, target):
    whorl("convert", hand, tmp_path / "out", "--to", target)
    shown = whorl("inspect", tmp_path / "out", "--format", "json").json
    assert shown["format"] == target
    assert [(each["position"], len(each["minutiae"])) for each in shown["prints"]] == [
        (2, 30),
        (7, 30),
    ]


def test_a_format_of_one_print_needs_a_choice(whorl, hand, tmp_path):
    out = tmp_path / "out.json"
    assert "--print" in whorl("convert", hand, out, status=2).err
    for command in (("convert", hand, out), ("extract", hand, "-o", out)):
        assert whorl(*command, "--print", 2).err == ""
        assert prints_of(whorl, out) == prints_of(whorl, hand)[1:]


@pytest.mark.sanitized
def test_what_is_not_kept_is_named(whorl, hand, tmp_path):
    done = whorl("convert", hand, tmp_path / "a.xyt", "--print", 1, "--format", "json")
    assert "the finger position" in done.err
    assert done.json["inputs"][0]["notes"][0] in done.err
    assert whorl("convert", hand, tmp_path / "a.ansi").err.endswith("in ansi: exact angles\n")
    noise = random.Random(1).randbytes(32 * 32 * 3)
    Image.frombytes("RGB", (32, 32), noise).save(tmp_path / "a.png", dpi=(500, 500))
    assert whorl("convert", tmp_path / "a.png", tmp_path / "a.tif").err.endswith(": colour\n")
    assert whorl("convert", tmp_path / "a.tif", tmp_path / "a.bmp").err == ""
    assert "grey levels" in whorl("convert", tmp_path / "a.tif", tmp_path / "a.jpg").err


def test_too_many_minutiae_leave_no_file(whorl, tmp_path):
    palm, out = angles_file(tmp_path / "palm.xyt", range(256)), tmp_path / "palm.iso"
    assert "256 minutiae" in whorl("convert", palm, out, status=1).err
    assert not out.exists()


@pytest.mark.sanitized
def test_private_and_base64_templates_are_refused_unechoed(whorl, hand, tmp_path):
    private = b"\x1b[2JSECRET" + random.Random(2).randbytes(400)
    for content, cause in (
        (private, "not in a format"),
        (base64.b64encode(private), "base64"),
        (base64.encodebytes(hand.read_bytes()), "wraps a file in the format iso;"),
        (b'"%s"' % base64.urlsafe_b64encode(hand.read_bytes()), "wraps a file in the format iso;"),
    ):
        (tmp_path / "vendor.dat").write_bytes(content)
        refusal = whorl("inspect", tmp_path / "vendor.dat", "--format", "json", status=1)
        assert refusal.json["error"]["code"] == "unknown_format"
        assert cause in refusal.err and "iso-2011, ansi" in refusal.err
        assert "SECRET" not in refusal.out and os.fsdecode(content[:12]) not in refusal.err


@pytest.mark.sanitized
def test_notes_reach_json_whatever_the_name(whorl, hand, enrolled, tmp_path):
    odd = tmp_path / os.fsdecode(b'caf\xe9 "1"\n.fmr')
    odd.write_bytes(hand.read_bytes() + b"\xff" * 5)
    notes = ["5 bytes after the last view are passed over"]
    assert whorl("inspect", odd, "--format", "json").json["notes"] == notes
    for command in (("inspect",), ("search", enrolled), ("verify", "--print", 1, odd)):
        done = whorl(*command, odd, "--format", "json")
        assert done.json["inputs"][0]["notes"] == notes and notes[0] in done.err


def test_reading_flags_are_checked_before_any_file(whorl, tmp_path):
    assert "xyt-m1" in whorl("search", tmp_path, tmp_path, "--from", "m2", status=2).err
    for flag, value in (
        ("--size", "300"),
        ("--size", "0x9"),
        ("--ppi", "500x"),
        ("--ppi", "500x5"),
    ):
        assert flag in whorl("inspect", tmp_path / "absent", flag, value, status=2).err
