"""Saving a transaction loses nothing and invents nothing."""

import json

import pytest
from PIL import Image
from serving import serving
from test_cards import RIGHT, pads, simulated_slap  # noqa: F401
from transactions import binary, efs, pictured, tagged, take_apart, transaction, value

MINUTIAE = "100|100|10|E|5|7;400|150|90|B;300|600|200|E|9;700|500|300|B;500|900|45|X"
FEATURES = {
    300: "1000|1200|300|400",
    302: "2|DST;3",
    308: "333;335;005",
    309: "400|UNC",
    320: "500|520|270|20",
    321: "100|1000|90|200|330",
    331: MINUTIAE,
    333: "1|2|4;2|3|6;3|5|1",
    353: "VALUE|Doe|Jane|NIST|20200520",
}


@pytest.fixture(scope="module")
def finger(synthetic):
    return min((synthetic / "gallery").iterdir())


@pytest.fixture
def agency_file(finger, tmp_path):
    def write(features=None):
        records = (
            tagged(2, {2: 0, 10: b"CASE-77 \xfc"}),
            efs(FEATURES | (features or {})),
            tagged(10, {2: 2, 999: b"\x1c\x1dface"}),
            pictured(13, Image.open(finger), {4: "ORIG00001", 5: 20190704, 13: 19, 14: "2|TIP"}),
        )
        path = tmp_path / "theirs.lffs"
        path.write_bytes(transaction(*records, header={4: "LFFS", 5: 20200101, 8: "ORIG00001"}))
        return path

    return write


@pytest.fixture
def save(whorl, tmp_path):
    """The records that a command writes, by type and without their lengths."""

    def run(command, source, *flags):
        path = tmp_path / "saved.lffs"
        whorl(
            command, source, *(("-o", path, "--fast") if command == "extract" else [path]), *flags
        )
        return records_of(path)

    return run


def records_of(path):
    return {kind: fields | {1: None} for kind, fields in take_apart(path.read_bytes())}


def score(whorl, mark, finger, *flags):
    return whorl("verify", mark, finger, "--fast", *flags, "--format", "json").json["score"]


@pytest.mark.sanitized
@pytest.mark.parametrize("command", ["convert", "extract"])
def test_an_unchanged_transaction_is_the_same_file(agency_file, save, tmp_path, command):
    theirs = agency_file()
    save(command, theirs)
    assert (tmp_path / "saved.lffs").read_bytes() == theirs.read_bytes()


def test_every_sample_converts_to_itself(whorl, data, tmp_path):
    samples = [*(data / "formats/ansi-nist").glob("*.an2"), *data.glob("*/*/*.lffs")]
    for path in (path for path in samples if path.name != "type-8-sig-fax.an2"):
        whorl("convert", path, tmp_path / "out.an2")
        assert (tmp_path / "out.an2").read_bytes() == path.read_bytes(), path.name


@pytest.mark.sanitized
def test_features_stay_on_their_skin_in_a_larger_region(agency_file, save):
    was = records_of(theirs := agency_file())
    now = save("extract", theirs, "--roi", "0,0,256,315")
    assert [now[kind] for kind in (1, 2, 10, 13)] == [was[kind] for kind in (1, 2, 10, 13)]
    assert now[9][300] == value("1300|1600|0|0|0,0-1300,0-1300,1600-0,1600")
    assert (now[9][320], now[9][321]) == (value("800|920|270|20"), value("400|1400|90|200|330"))
    assert now[9][331].startswith(value("400|500|10|E|5|7;700|550|90|B;"))
    assert now[9][308] == value("0000;0333;0335;0005")
    assert all(now[9][number] == was[9][number] for number in (302, 309, 333, 353))


@pytest.mark.sanitized
def test_features_stay_on_their_pixels_at_another_resolution(whorl, agency_file, save, tmp_path):
    now = save("convert", theirs := agency_file(), "--ppi", 1000)
    assert (now[13][9], now[13][5]) == (b"1000", b"20190704")
    assert (now[9][300], now[9][320]) == (value("500|600|150|200"), value("250|260|270|10"))
    before, after = (
        whorl("inspect", path, "--format", "json").json["prints"][0]
        for path in (theirs, tmp_path / "saved.lffs")
    )
    assert (after["minutiae"], after["region"]) == (before["minutiae"], before["region"])


@pytest.mark.parametrize("name", ["type-9-14-std.an2", "type-9-4-iafis.an2"])
def test_older_blocks_follow_a_resolution_too(whorl, data, save, tmp_path, name):
    theirs = data / "formats/ansi-nist" / name
    fields = save("convert", theirs, "--ppi", 625)
    older = {number: text for number, text in fields[9].items() if 1 < number < 176}
    picture = {number: text for number, text in fields[14].items() if number > 1}
    (tmp_path / "older.an2").write_bytes(transaction(tagged(9, older), tagged(14, picture)))
    before, after = (
        whorl("inspect", path, "--format", "json").json["prints"][0]["minutiae"]
        for path in (theirs, tmp_path / "older.an2")
    )
    assert [(m["x"], m["y"]) for m in after] == [
        pytest.approx((m["x"], m["y"]), abs=0.5) for m in before
    ]


@pytest.mark.sanitized
def test_ridge_counts_follow_their_minutiae(whorl, agency_file, save, tmp_path):
    whorl("convert", theirs := agency_file(), tmp_path / "marks.json")
    marks = json.loads((tmp_path / "marks.json").read_text())
    del marks["minutiae"][1]
    (tmp_path / "marks.json").write_text(json.dumps(marks))
    now = save("extract", theirs, "--markup", tmp_path / "marks.json", "--position", 2)[9]
    assert now[331] == value(MINUTIAE.replace("400|150|90|B;", ""))
    assert (now[333], now[302], now[320]) == (value("2|4|1"), value("2|DST"), value(FEATURES[320]))


def test_what_cannot_follow_is_refused(whorl, agency_file, tmp_path):
    theirs = agency_file({372: "skeleton"})
    assert "9.372" in whorl("convert", theirs, tmp_path / "a.an2", "--ppi", 600, status=1).err
    assert "other records and fields" in whorl("convert", theirs, tmp_path / "a.xyt").err


@pytest.mark.sanitized
def test_only_flags_give_an_agency_or_a_date(whorl, finger, save, tmp_path):
    bare = save("extract", finger, "--latent")
    assert not {7, 8} & set(bare[1]) and not {4, 5} & set(bare[13])
    flags = ("--agency", "LAB1", "--destination", "HQ", "--captured", "2024-02-29")
    full = save("extract", finger, "--latent", *flags, "--field", "2.010=A;B", "--field", "1.6=1")
    assert [full[1][n] for n in (6, 7, 8)] == [b"1", b"HQ", b"LAB1"]
    assert (full[13][4], full[13][5], full[2][10]) == (b"LAB1", b"20240229", b"A;B")
    for bad in (
        ("--captured", "2023-02-29"),
        ("--captured", "01/02/2024"),
        ("--agency", "A\x1dB"),
        ("--field", "1.003=1"),
        ("--field", "13.004=A"),
        ("--agency", "LAB1", "--to", "xyt"),
    ):
        whorl("extract", finger, "--fast", "-o", tmp_path / "bad.an2", *bad, status=2)


def test_print_takes_one_out_unless_the_others_are_kept(whorl, finger, tmp_path):
    image, card, out = Image.open(finger), tmp_path / "card.an2", tmp_path / "out.an2"
    rolled = binary(4, image.size, image.tobytes())
    card.write_bytes(transaction(tagged(2, {2: 0, 18: "Doe"}), rolled, pictured(14, image, {2: 2})))
    for flags, counts in [((), [True]), (("--keep-others",), [True, False])]:
        said = whorl("extract", card, "--print", 1, "--fast", "-o", out, *flags).err
        prints = whorl("inspect", out, "--format", "json").json["prints"]
        assert [bool(each["minutiae"]) for each in prints] == counts
        assert ("other prints are left out" in said) == (not flags)
        assert rolled[1] in out.read_bytes() and b"2.018:Doe" in out.read_bytes()


@pytest.mark.parametrize(
    ("position", "in_efs", "in_image"), [(11, "1", 11), (14, "10;9;8;7", 14), (19, "0", 0)]
)
def test_efs_gets_only_the_codes_that_it_allows(finger, save, position, in_efs, in_image):
    now = save("extract", finger, "--latent", "--position", position)
    assert (now[9][302], now[13][13]) == (value(in_efs), value(in_image))


def test_a_slap_is_written_with_its_boxes(pads, save, tmp_path):  # noqa: F811
    now = save("extract", simulated_slap(pads[0], tmp_path / "slap.png"), "--position", RIGHT)
    assert (now[1][4], now[14][13]) == (b"TPFS", b"13")
    assert [box[:2] for box in now[14][21].split(b"\x1e")] == [b"%d\x1f" % n for n in (2, 3, 4, 5)]


def test_iso_2011_says_that_endings_lie_at_the_valleys_fork(whorl, marked, tmp_path):
    whorl("convert", marked, tmp_path / "a.fmr", "--to", "iso-2011")
    assert (tmp_path / "a.fmr").read_bytes()[45] == 6 << 4


@pytest.mark.parametrize("flags", [(), ("--roi", "41,53,300,333", "--ppi", 512.5)])
def test_automatic_minutiae_stay_automatic(whorl, synthetic, mates, save, tmp_path, flags):
    mark = min((synthetic / "marks").iterdir())
    mate = tmp_path / "mate.wht"
    whorl("extract", synthetic / f"gallery/{mates[mark.stem]}.png", "-o", mate, *flags[2:])
    assert save("extract", mark, "--latent", *flags)[9][350].startswith(value("331|AUTO|Whorl|"))
    reopened = whorl("verify", tmp_path / "saved.lffs", mate, "--fast", "--format", "json")
    assert reopened.json["score"] == score(whorl, mark, mate, "--latent", *flags)
    assert " minutiae" not in reopened.err


def test_another_programs_edits_are_followed(whorl, finger, save, tmp_path):
    records = save("extract", finger, "--latent")
    records[9][331] = b"\x1e".join(records[9][331].split(b"\x1e")[:9])
    edited = [tagged(kind, {n: v for n, v in records[kind].items() if n > 1}) for kind in (9, 13)]
    (tmp_path / "edited.lffs").write_bytes(transaction(*edited))
    assert "9 minutiae" in whorl("verify", tmp_path / "edited.lffs", finger, "--fast").err


def test_edited_markup_saved_by_the_server_scores_as_it_did(whorl, agency_file, finger, tmp_path):
    theirs, mate = agency_file(), tmp_path / "mate.wht"
    whorl("extract", finger, "-o", mate)
    with serving(whorl, tmp_path / "g", "--create") as server:
        probe = {"file": theirs, "latent": True, "fast": True}
        found = server.post("extract", **probe, markup={}).json["minutiae"]
        region = [{"x": x, "y": y} for x, y in [(10.5, 9.1), (400.3, 30.7), (200.9, 500.5)]]
        markup = {"minutiae": [*found, {"x": 200.5, "y": 100.5, "angle": 33.3}], "region": region}
        saved = server.post("convert", **probe, markup=markup, to="an2", agency="LAB1").body
        before = server.post("verify", **probe, markup=markup, against=mate).json
        after = server.post("verify", file=("a.lffs", saved), fast=True, against=mate).json
        automatic = server.post("extract", **probe, markup={}, to="an2").body
        shown = server.post("inspect", file=("b.lffs", automatic)).json["prints"][0]
    assert (after["score"], after["paired_minutiae"]) == (
        before["score"],
        before["paired_minutiae"],
    )
    assert shown["markup"]["minutiae"] is None
    assert all(text in saved for text in (b"2.010:CASE-77", b"13.005:20190704", b"13.004:LAB1"))
