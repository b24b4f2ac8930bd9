"""What an examiner can tell search, verify, extract and enroll about a mark."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image, ImageOps


@pytest.fixture
def picture(probes):
    return Image.open(probes[0])


@pytest.fixture
def mate(synthetic, probes, mates):
    return synthetic / "gallery" / f"{mates[probes[0].stem]}.png"


@pytest.fixture
def save(tmp_path):
    def write(image, name="mark.png", ppi=500):
        image.save(tmp_path / name, **({"dpi": (ppi, ppi)} if ppi else {}))
        return tmp_path / name

    return write


@pytest.fixture
def verify(whorl, mate):
    return lambda *arguments: (
        whorl("verify", arguments[0], mate, *arguments[1:], "--format", "json").json
    )


@pytest.fixture
def top(whorl, enrolled):
    return lambda *arguments: whorl("search", enrolled, *arguments, "--format", "csv").rows[0]


@pytest.fixture
def minutiae(whorl, tmp_path):
    def extract(*arguments):
        whorl("extract", *arguments, "-o", tmp_path / "out.json")
        return json.loads((tmp_path / "out.json").read_text())["minutiae"]

    return extract


def scaled(image, ppi):
    return image.resize([side * ppi // 500 for side in image.size], Image.LANCZOS)


def test_a_mirrored_lift_needs_the_flag(top, save, picture, mate):
    lift = save(ImageOps.mirror(picture))
    yes, maybe = (top(lift, "--mirrored", answer) for answer in ("yes", "maybe"))
    assert float(top(lift)["score"]) < float(yes["score"]) / 2
    for row in yes, maybe:
        assert (row["id"], row["mirrored"], row["decision"]) == (mate.stem, "yes", "hit")
    assert float(maybe["fmr"]) / float(yes["fmr"]) == pytest.approx(2, rel=0.02)
    assert top(save(picture), "--mirrored", "maybe")["mirrored"] == "no"


def test_the_picture_shows_a_mirrored_lift_the_right_way_round(verify, save, mate, tmp_path):
    def panels_differ(path, *flags):
        verify(path, *flags, "--picture", tmp_path / "pairs.png")
        drawn = np.asarray(Image.open(tmp_path / "pairs.png").convert("L"), float)[70:-50, 10:-10]
        left, right = np.hsplit(drawn, 2)
        return 1 - np.corrcoef(left.ravel(), right.ravel())[0, 1]

    lift = save(ImageOps.mirror(Image.open(mate)))
    assert panels_differ(lift, "--mirrored", "yes") < panels_differ(lift) / 2


def test_light_ridges_give_the_original_result(verify, save, picture, probes):
    negative = save(ImageOps.invert(picture))
    original = verify(probes[0])["paired_minutiae"]
    assert verify(negative, "--light-ridges")["paired_minutiae"] == original
    assert verify(negative)["paired_minutiae"] != original


@pytest.mark.parametrize("mirrored", ["no", "yes"])
def test_orientation_centres_the_rotation(verify, save, picture, mirrored):
    lift = ImageOps.mirror(picture) if mirrored == "yes" else picture
    turned = save(lift.rotate(90, expand=True))
    right, wrong = (
        verify(turned, "--orientation", angle, "--mirrored", mirrored) for angle in (90, -90)
    )
    assert right["decision"] == "match" and wrong["score"] < right["score"] / 2
    widened = verify(turned, "--orientation", -90, "--rotation", 180, "--mirrored", mirrored)
    assert widened["decision"] == "match"


@pytest.mark.sanitized
def test_a_region_picks_one_of_two_prints(top, minutiae, save, picture, probes, mates):
    width, height = picture.size
    page = Image.new("L", (2 * width, height))
    page.paste(picture)
    page.paste(Image.open(probes[-1]), (width, 0))
    both = save(page)
    assert top(both, "--roi", f"0,0,{width},{height}")["id"] == mates[probes[0].stem]
    assert top(both, "--roi", f"{width},0,{width},{height}")["id"] == mates[probes[-1].stem]
    triangle = minutiae(both, "--roi", f"{width},0,{2 * width},0,{width},{height}")
    assert all(m["x"] >= width and m["x"] / width + m["y"] / height <= 2 for m in triangle)


@pytest.mark.parametrize(
    ("region", "complaint"),
    [("0,0,9000,50", "off the image"), ("5,5,0,9", "no area"), ("1,2,3", "takes a box")],
)
def test_a_bad_region_is_refused(whorl, probes, mate, region, complaint):
    assert complaint in whorl("verify", probes[0], mate, "--roi", region, status=2).err


@pytest.mark.sanitized
def test_xyt_markup_is_counted_from_the_images_bottom(minutiae, save, picture, tmp_path):
    points = [(30, 40), (100, 60), (50, 120), (140, 150), (picture.width - 9, 70)]
    markup = tmp_path / "marked.xyt"
    for ppi, unit in (500, 1), (1000, 1), (1000, 2):
        markup.write_text("".join(f"{x * unit} {y * unit} 0\n" for x, y in points))
        found = minutiae(save(scaled(picture, ppi), ppi=ppi), "--markup", markup, "--from", "xyt")
        in_500 = [(m["x"] * 500 / ppi, picture.height - m["y"] * 500 / ppi) for m in found]
        assert in_500 == points


def test_markup_finds_the_mate_with_or_without_ridges(top, save, picture, probes, marked, mate):
    for image in probes[0], save(Image.new("L", picture.size, 255)):
        row = top(image, "--markup", marked)
        assert (row["id"], row["decision"]) == (mate.stem, "hit")


def test_markup_of_something_else_is_refused(
    whorl, enrolled, save, picture, probes, marked, tmp_path
):
    corner = save(picture.crop((0, 0, 150, 150)))
    as_json = tmp_path / "marked.json"
    whorl("extract", probes[0], "-o", as_json)
    for image, markup, complaint in [
        (corner, marked, "lies off the image"),
        (corner, as_json, "this one is 150 x 150"),
        (corner, probes[0], "holds no minutiae"),
        (marked, marked, "needs an image"),
    ]:
        assert complaint in whorl("search", enrolled, image, "--markup", markup, status=1).err
    assert "one image" in whorl("search", enrolled, *probes, "--markup", marked, status=2).err
    whorl("extract", probes[0], "--markup", as_json, "-o", as_json, status=2)


def test_auto_says_when_it_cannot_tell(whorl, save, tmp_path):
    blank = save(Image.new("L", (300, 300)))
    result = whorl("extract", blank, "--ppi", "auto", "-o", tmp_path / "a.xyt", status=1)
    assert "too few clear ridges" in result.err


def test_real_prints_do_not_contradict_their_resolution(whorl, data, tmp_path):
    finest = [data / f"verify/fvc2004-db3/{name}.png" for name in ("102_1", "104_2", "104_4")]
    extremes = [data / "inked/probes/b003_08.png", *finest]
    result = whorl("enroll", tmp_path / "g.whorl", *extremes, data / "latent", "--fast")
    assert "suggests" not in result.err


def test_every_command_gives_the_same_quality(whorl, top, verify, probes, tmp_path):
    out = tmp_path / "t.json"
    quality = whorl("extract", probes[0], "-o", out, "--format", "json").json["quality"]
    (enrolled,) = whorl("enroll", tmp_path / "g.whorl", probes[0], "--format", "csv").rows
    assert 50 < quality <= 100
    assert quality == json.loads(out.read_text())["quality"] == verify(probes[0])["quality_a"]
    assert quality == int(enrolled["quality"]) == int(top(probes[0])["probe_quality"])


def test_the_decision_allows_for_the_gallerys_size(whorl, enrolled, marked):
    rows = whorl("search", enrolled, marked, "--format", "csv", "--fpir", 1e-9).rows
    assert [row["decision"] for row in rows] == ["hit"] + ["no-hit"] * (len(rows) - 1)
    fmr = float(rows[-1]["fmr"])
    assert float(rows[-1]["fpir"]) == pytest.approx(1 - (1 - fmr) ** len(rows), rel=0.02)


@pytest.fixture
def hands(whorl, write_print, tmp_path):
    """Two people who share their first finger, and a mark of each of Bo's fingers."""
    for person, seeds in {"al": (1, 2), "bo": (1, 3)}.items():
        for position, seed in enumerate(seeds, 1):
            path = write_print(f"{person}{position}.xyt", seed)
            whorl("enroll", tmp_path / "g", path, "--id", person, "--position", position, "--add")
    return tmp_path / "g", tmp_path / "bo1.xyt", tmp_path / "bo2.xyt"


@pytest.mark.sanitized
def test_together_gives_one_list_of_people(whorl, hands, tmp_path):
    flags = "--together", "--format", "json", "--picture", tmp_path / "pictures"
    first, second = whorl("search", *hands, *flags).json["results"]
    assert (first["probe"], first["id"], second["id"]) == ("bo1+bo2", "bo", "al")
    assert [(each["probe"], each["position"]) for each in first["probes"]] == [
        ("bo1", 1),
        ("bo2", 2),
    ]
    assert first["pairs"] == sum(len(each["paired_minutiae"]) for each in first["probes"])
    assert first["score"] > max(each["score"] for each in first["probes"])
    assert sorted(path.name for path in (tmp_path / "pictures").iterdir()) == ["bo1.png", "bo2.png"]


def test_together_follows_positions_past_a_refused_probe(whorl, hands, tmp_path):
    gallery, *marks = hands
    broken = shutil.copy(__file__, tmp_path / "broken.png")
    search = "search", gallery, broken, *marks, "--together", "--id", "glass", "--format", "json"
    best = whorl(*search, "--probe-positions", "1,2,1", status=3).json["results"][0]
    assert (best["probe"], [each["position"] for each in best["probes"]]) == ("glass", [2, 1])
    assert "2 positions for 3" in whorl(*search, "--probe-positions", "1,2", status=2).err
    whorl("search", *hands, "--probe-positions", "1,2", status=2)
