"""Patterns that are not fingers, and non-mates that look alike, match nothing."""

import pytest
from PIL import Image, ImageChops

POOR_PRINT = 1


def decision(whorl, *arguments):
    result = whorl("verify", *arguments, "--format", "json", status=None)
    if result.status == POOR_PRINT:
        assert "poor_print" in result.out, result.err
        return "refused"
    return result.json["decision"]


@pytest.mark.parametrize("front_end", [(), ("--fast",)])
@pytest.mark.parametrize("name", ["rings", "brushed", "guilloche", "ghost"])
def test_drawn_patterns_and_residue_do_not_match(whorl, data, name, front_end):
    pair = [data / f"cases/false-hits/{name}_{side}.png" for side in "ab"]
    assert decision(whorl, *pair, *front_end) in ("refused", "no-match")


@pytest.mark.parametrize("degrees", [0, 25, 45, 80])
def test_a_repeating_pattern_is_no_print_at_any_angle(whorl, data, tmp_path, degrees):
    with Image.open(data / "cases/false-hits/guilloche_a.png") as pattern:
        turned = pattern.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)
    turned.save(tmp_path / "cheque.png", dpi=(500, 500))
    line = ("extract", tmp_path / "cheque.png", "-o", tmp_path / "made.wht", "--fast")
    assert "the pattern repeats" in whorl(*line, status=POOR_PRINT).err


@pytest.mark.parametrize("name", ["crowded", "grid", "line", "point"])
def test_crowded_and_regular_minutiae_do_not_match(whorl, data, name):
    pair = [data / f"cases/false-hits/{name}_{side}.xyt" for side in "ab"]
    assert decision(whorl, *pair) == "no-match"


def test_rings_do_not_match_a_whorl(whorl, data):
    rings, whorl_print = data / "cases/false-hits/rings_r00.png", data / "gallery/a001_05.png"
    assert decision(whorl, rings, whorl_print) in ("refused", "no-match")


def test_a_mirrored_finger_does_not_match_the_other_hand(whorl, data, tmp_path):
    whorl("enroll", tmp_path / "g", *data.glob("gallery/a03[15]_*.png"))
    probes = data.glob("inked/probes/b03[15]_*.png")
    rows = whorl("search", tmp_path / "g", *probes, "--mirrored", "yes", "--format", "csv").rows
    others = [float(row["fmr"]) for row in rows if row["id"][1:] != row["probe"][1:]]
    assert len(others) == 16 * 15
    assert sum(fmr <= 0.01 for fmr in others) <= 2 * 0.01 * len(others)
    assert min(others) > 1e-3


@pytest.mark.parametrize("front_end", [(), ("--fast",)])
@pytest.mark.parametrize("contrast", [0.04, 0.25])
def test_a_residue_beside_two_fingers_does_not_match_them(
    whorl, synthetic, tmp_path, contrast, front_end
):
    first, second, third = map(Image.open, sorted((synthetic / "gallery").iterdir())[:3])
    residue = third.point(lambda grey: 242 + contrast * (grey - 242))
    for name, finger in (("a", first), ("b", second)):
        platen = Image.new("L", (2 * finger.width + 30, finger.height), 242)
        platen.paste(finger)
        platen.paste(residue, (finger.width + 30, 0))
        platen.save(tmp_path / f"{name}.png", dpi=(500, 500))
    assert decision(whorl, tmp_path / "a.png", tmp_path / "b.png", *front_end) == "no-match"
    assert decision(whorl, tmp_path / "a.png", first.filename, *front_end) == "match"
    if contrast > 0.1:  # on a lift, the faint mark may be the one that matters
        assert (
            decision(whorl, tmp_path / "a.png", third.filename, "--latent", *front_end) == "match"
        )


@pytest.mark.parametrize("contrast", [0.03, 0.1, 0.25])
@pytest.mark.parametrize("shift", [230, 130])
def test_a_residue_that_two_fingers_touch_or_cover_does_not_match_them(
    whorl, data, tmp_path, contrast, shift
):
    fingers = [data / f"verify/fvc2002-db1/{finger}_1.png" for finger in (101, 103, 105)]
    first, second, third = map(Image.open, fingers)
    residue = Image.new("L", (third.width + shift, third.height), 255)
    residue.paste(third.point(lambda grey: 255 + contrast * (grey - 255)), (shift, 0))
    for name, finger in (("a", first), ("b", second)):
        platen = Image.new("L", residue.size, 255)
        platen.paste(finger)
        ImageChops.multiply(platen, residue).save(tmp_path / f"{name}.png", dpi=(500, 500))
    assert decision(whorl, tmp_path / "a.png", tmp_path / "b.png") == "no-match"
    assert decision(whorl, tmp_path / "a.png", fingers[0]) == "match"
