"""A latent's markup steers its search, and is written for other systems."""

import pytest
from PIL import Image, ImageOps
from transactions import efs, pictured, take_apart, transaction

CSV = ("--fast", "--format", "csv")


@pytest.fixture(scope="module")
def finger(synthetic):
    return min((synthetic / "gallery").iterdir())


@pytest.fixture(scope="module")
def hand(whorl, finger, tmp_path_factory):
    """One print filed under several positions, each as a person named after it."""
    gallery = tmp_path_factory.mktemp("hand") / "hand.whorl"
    for position in (0, 1, 2, 11, 18):
        whorl("enroll", gallery, finger, "--fast", "--id", f"p{position}", "--position", position)
    return gallery


@pytest.fixture
def lift(finger, tmp_path):
    def write(fields, change=lambda image: image, kind=13):
        path = tmp_path / "lift.lffs"
        image = change(Image.open(finger))
        path.write_bytes(transaction(efs(fields), pictured(kind, image)))
        return path

    return write


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("positions", "flags", "found"),
    [
        ("1", (), {0, 1, 11, 18}),
        ("2;3", (), {0, 2, 18}),
        ("0", (), None),
        ("18", (), None),
        ("2;19", (), None),
        ("2", ("--position", 0), None),
        ("2", ("--no-markup",), None),
    ],
)
def test_positions_narrow_only_aloud(whorl, hand, lift, positions, flags, found):
    result = whorl("search", hand, lift({302: positions}), *flags, *CSV)
    assert {int(row["id"][1:]) for row in result.rows} == (found or {0, 1, 2, 11, 18})
    assert ("may show position" in result.err) == bool(found)
    assert "a scene mark" in result.err


def test_a_card_is_not_narrowed_by_its_position(whorl, hand, lift):
    assert len(whorl("search", hand, lift({302: 2}, kind=14), *CSV).rows) == 5


@pytest.mark.parametrize(
    ("fields", "flags", "decision"),
    [
        ({}, (), "match"),
        ({301: "90|10"}, (), "match"),
        ({301: "-90|10"}, (), "no-match"),
        ({301: "-90|180"}, (), "match"),
        ({301: "-90|10"}, ("--orientation", 90), "match"),
        ({301: "-90|10"}, ("--rotation", 180), "match"),
    ],
)
def test_orientation(whorl, finger, lift, fields, flags, decision):
    turned = lift(fields, lambda image: image.rotate(90, expand=True))
    result = whorl("verify", turned, finger, *flags, *CSV)
    assert result.rows[0]["decision"] == decision
    assert decision == "match" or "within 30 degrees of orientation -90" in result.err


@pytest.mark.parametrize("code", ["L", "U"])
def test_reversals_hold_on_either_side_of_verify(whorl, finger, lift, code):
    path = lift({314: "N", 315: code}, lambda image: ImageOps.invert(ImageOps.mirror(image)))
    for pair in (path, finger), (finger, path):
        result = whorl("verify", *pair, *CSV)
        assert (result.rows[0]["decision"], result.rows[0]["mirrored"]) == ("match", "yes")
        assert "light ridges" in result.err
    assert whorl("verify", path, finger, "--mirrored", "no", *CSV).rows[0]["mirrored"] == "no"


def test_each_marked_region_is_a_probe_of_its_own(whorl, hand, finger, tmp_path):
    image = Image.open(finger)
    pair = Image.new("L", (2 * image.width, image.height), 255)
    pair.paste(image)
    pair.paste(ImageOps.flip(image), (image.width, 0))
    width, height = (round(side * 5.08) for side in image.size)
    regions = [efs({300: f"{width}|{height}|{left}|0"}) for left in (0, width)]
    (tmp_path / "glass.an2").write_bytes(transaction(*regions, pictured(13, pair)))
    rows = whorl("search", hand, tmp_path / "glass.an2", "--top", 1, *CSV).rows
    assert [row["probe"] for row in rows] == ["glass#1", "glass#2"]
    assert float(rows[0]["score"]) > 2 * float(rows[1]["score"])


@pytest.mark.sanitized
def test_a_written_latent_is_well_formed_and_serves_as_markup(whorl, hand, finger, tmp_path):
    path = tmp_path / "lift.ebts"
    known = ("--roi", "40,50,220,240", "--orientation", 350, "--position", "1,2", "--latent")
    count = whorl("extract", finger, "-o", path, *known, *CSV).rows[0]["minutiae"]
    (_, header), (_, text), (_, marks), (kind, picture) = take_apart(path.read_bytes())
    assert set(header) == {1, 2, 3, 4, 5, 9, 11, 12}
    assert header[3] == b"1\x1f3\x1e2\x1f00\x1e9\x1f01\x1e13\x1f01"
    assert (text[2], marks[2], picture[2], kind) == (b"00", b"01", b"01", 13)
    assert set(picture) == {1, 2, 3, *range(6, 14), 999}
    assert picture[999] == Image.open(finger).tobytes()
    assert (marks[301], marks[302]) == (b"-10\x1f15", b"1\x1e2")
    assert marks[331].count(b"\x1e") + 1 == int(count)

    direct = whorl("search", hand, path, *CSV)
    beside = whorl("search", hand, finger, "--markup", path, "--id", "lift", *CSV)
    assert direct.rows == beside.rows
    assert direct.rows[0]["decision"] == "hit"
    assert "orientation -10; only prints that may show position 1 or 2" in beside.err


def test_extract_says_when_the_pose_is_not_kept(whorl, lift, tmp_path):
    for name, lost in ("out.wht", True), ("out.an2", False):
        result = whorl("extract", lift({315: "L"}), "-o", tmp_path / name, "--fast")
        assert ("kept only in" in result.err) == lost


def test_the_marked_sample_latent_finds_its_mate(whorl, data, tmp_path):
    gallery = tmp_path / "city.whorl"
    whorl("enroll", gallery, data / "gallery", data / "latent/rolled.png", "--fast")
    result = whorl("search", gallery, data / "formats/ansi-nist/type-9-13-std.an2", *CSV)
    assert (result.rows[0]["id"], result.rows[0]["decision"]) == ("rolled", "hit")
    assert "48 minutiae" in result.err
