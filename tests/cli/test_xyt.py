"""An .xyt file that could be read in two ways is never misread."""

import json

import pytest
from PIL import Image


def write_xyt(path, minutiae, height, m1, scale=1):
    def row(m):
        y, angle = (m["y"], m["angle"] // 2) if m1 else (height - m["y"], (m["angle"] + 180) % 360)
        return f"{m['x'] * scale:.0f} {y * scale:.0f} {angle // 1:.0f}\n"

    path.write_text("".join(map(row, minutiae)))
    return path


@pytest.fixture(scope="module")
def found(whorl, probes, tmp_path_factory):
    """The first probe's minutiae, from its middle outwards, and its height."""
    path = tmp_path_factory.mktemp("found") / "a.json"
    whorl("extract", probes[0], "-o", path)
    whole = json.loads(path.read_text())
    middle = complex(whole["width"], whole["height"]) / 2
    minutiae = sorted(whole["minutiae"], key=lambda m: abs(complex(m["x"], m["y"]) - middle))
    return minutiae, whole["height"]


@pytest.fixture(params=["xyt-m1", "xyt"])
def small(request, found, tmp_path):
    """Sixteen minutiae that fit both conventions, and the one that they are in."""
    minutiae, height = found
    m1 = request.param == "xyt-m1"
    chosen = [m for m in minutiae if m1 or m["angle"] >= 180][:16]
    return write_xyt(tmp_path / "small.xyt", chosen, height, m1), request.param


@pytest.fixture
def deceptive(found, tmp_path):
    """M1 minutiae that all point one way, and so flow smoothly as NBIS's own too."""
    one_way = [m for m in found[0] if 210 < m["angle"] < 330][:16]
    return write_xyt(tmp_path / "deceptive.xyt", one_way, found[1], m1=True)


@pytest.mark.sanitized
@pytest.mark.parametrize("flags", [(), ("--mirrored", "maybe")])
def test_it_is_searched_both_ways_at_twice_the_rate(whorl, enrolled, mates, probes, small, flags):
    def best(*more):
        return whorl("search", enrolled, small[0], *flags, *more, "--format", "json").json[
            "results"
        ][0]

    both, told = best(), best("--from", small[1])
    assert (both["id"], both["decision"]) == (mates[probes[0].stem], "hit")
    slack = 2 if small[1] == "xyt-m1" else 0.02  # as the second reading, its angles are coarser
    assert both["score"] == pytest.approx(told["score"] - 3.01, abs=slack)


def test_the_less_likely_reading_passes_the_screen_too(whorl, deceptive, marked, tmp_path):
    whorl("synth", "gallery", tmp_path / "g", "--count", 3000)
    whorl("enroll", tmp_path / "g", marked, "--id", "mate")
    result = whorl("search", tmp_path / "g", deceptive, "--format", "csv")
    assert "shown in NBIS's own" in result.err
    assert (result.rows[0]["id"], result.rows[0]["decision"]) == ("mate", "hit")


def test_m1_is_shown_as_m1_if_its_directions_say_so(whorl, tmp_path):
    (tmp_path / "a.xyt").write_text("".join(f"{9 * n} 50 {10 + n % 2 * 90}\n" for n in range(12)))
    shown = whorl("inspect", tmp_path / "a.xyt", "--format", "json").json["prints"][0]["minutiae"]
    assert {each["angle"] for each in shown} == {20, 200}


def test_it_is_never_stored_on_a_guess(whorl, small, marked, tmp_path):
    path, convention = small
    for command in [
        ("enroll", tmp_path / "g", path),
        ("convert", path, tmp_path / "a.json"),
        ("extract", path, "-o", tmp_path / "a.wht"),
    ]:
        assert "ambiguous" in whorl(*command, status=1).err
        whorl(*command, "--from", convention)
    assert "ambiguous" in whorl("verify", path, path, status=1).err
    there, back = (
        whorl("verify", *pair, "--format", "json").json for pair in ((marked, path), (path, marked))
    )
    assert (there["score"], there["decision"]) == (back["score"], "match")


def test_a_kept_latent_meets_later_prints_both_ways(whorl, deceptive, marked, tmp_path):
    whorl("latent", "add", tmp_path / "g", deceptive, "--case", "1", "--exhibit", "a")
    assert "new hits: 1" in whorl("enroll", tmp_path / "g", marked).err


def test_whorls_own_files_fit_one_convention(whorl, small, tmp_path):
    whorl("convert", small[0], tmp_path / "own.xyt", "--from", small[1])
    assert whorl("inspect", tmp_path / "own.xyt").err == ""


@pytest.mark.sanitized
@pytest.mark.parametrize("m1", [False, True])
@pytest.mark.parametrize(("ppi", "unit"), [(500, 500), (1000, 500), (1000, 1000), (350, 350)])
def test_an_images_ridges_settle_its_markup(whorl, probes, found, tmp_path, m1, ppi, unit):
    (minutiae, height), image = found, Image.open(probes[0])
    page = Image.new("L", (2 * image.width, 2 * height), 255)  # on which either unit fits
    page.paste(image, (0, 0 if m1 else height))
    page.resize([side * ppi // 500 for side in page.size]).save(tmp_path / "a.png", dpi=(ppi, ppi))
    marks = write_xyt(tmp_path / "a.xyt", minutiae[:20], height, m1, unit / 500)
    whorl("extract", tmp_path / "a.png", "--markup", marks, "--fast", "-o", tmp_path / "a.json")
    read = json.loads((tmp_path / "a.json").read_text())["minutiae"]
    assert [(m["x"] * 500 / ppi, m["y"] * 500 / ppi % height) for m in read] == [
        pytest.approx((m["x"], m["y"]), abs=2) for m in minutiae[:20]
    ]


def test_markup_that_no_ridges_settle_is_refused(whorl, found, tmp_path):
    Image.new("L", (1200, 1200), 200).save(tmp_path / "a.png", dpi=(1000, 1000))
    marks = write_xyt(tmp_path / "a.xyt", found[0], found[1], m1=False)
    command = (
        "extract",
        tmp_path / "a.png",
        "--markup",
        marks,
        "--fast",
        "-o",
        tmp_path / "a.json",
    )
    assert "image's pixels or at 500 ppi" in whorl(*command, status=1).err
    whorl(*command, "--from", "xyt")
