"""whorl verify"""

import shutil

import pytest
from PIL import Image


@pytest.fixture
def mate(synthetic, probes, mates):
    return synthetic / "gallery" / f"{mates[probes[0].stem]}.png"


def test_mates_match_and_strangers_do_not(whorl, probes, mate):
    (same,) = whorl("verify", probes[0], mate, "--format", "csv").rows
    (other,) = whorl("verify", probes[-1], mate, "--format", "csv").rows
    assert (same["decision"], other["decision"]) == ("match", "no-match")
    assert float(same["fmr"]) <= 1e-4 < float(other["fmr"])
    assert float(same["score"]) > float(other["score"])


def test_the_rate_sets_the_decision(whorl, probes, mate):
    report = whorl("verify", probes[-1], mate, "--fmr", 1, "--format", "json").json
    assert report["decision"] == "match"


def test_the_score_of_a_latent_is_that_of_a_search(whorl, enrolled, probes, mate):
    alone = whorl("verify", probes[0], mate, "--latent", "--format", "json").json
    among = whorl("search", enrolled, probes[0], "--latent", "--format", "json").json["results"][0]
    for field in ("score", "fmr", "paired_minutiae"):
        assert alone[field] == among[field]


@pytest.mark.parametrize("flags", [(), ("--rotation", 5), ("--mirrored", "maybe")], ids=str)
def test_the_order_of_two_known_prints_does_not_matter(whorl, marked, mate, write_print, flags):
    for a, b in ((marked, mate), (write_print("a.xyt", 1), write_print("b.xyt", 2))):
        there = whorl("verify", a, b, *flags, "--format", "json").json
        back = whorl("verify", b, a, *flags, "--format", "json").json
        assert (there["score"], there["fmr"]) == (back["score"], back["fmr"])
        assert there["rotation"] == back["rotation"] * (1 if back["mirrored"] else -1)
        exchanged = [{"probe": p["print"], "print": p["probe"]} for p in back["paired_minutiae"]]
        assert len(exchanged) == there["pairs"]
        assert all(pair in exchanged for pair in there["paired_minutiae"])


@pytest.mark.sanitized
def test_the_picture_is_written_but_never_over_an_input(whorl, marked, mate, tmp_path):
    copy = shutil.copy(mate, tmp_path)
    whorl("verify", marked, copy, "--picture", tmp_path / "pairs.png")
    assert Image.open(tmp_path / "pairs.png").width > Image.open(mate).width
    whorl("verify", marked, copy, "--picture", copy, status=2)
    assert (tmp_path / mate.name).read_bytes() == mate.read_bytes()


@pytest.mark.sanitized
def test_an_unusable_print_is_refused_not_scored(whorl, marked, unusable):
    for path in unusable:
        result = whorl("verify", marked, path, status=1)
        assert f"whorl: {path}: " in result.err
        assert result.out == ""


@pytest.mark.sanitized
@pytest.mark.parametrize("flags", [(), ("--fast",)], ids=str)
def test_an_image_is_limited_by_its_area(whorl, mate, tmp_path, flags):
    def verify(width, height, status):
        whole = Image.open(mate)
        left, top = (whole.width - width) // 2, (whole.height - height) // 2
        whole.crop((left, top, left + width, top + height)).save(tmp_path / "a.png", dpi=(500, 500))
        return whorl("verify", tmp_path / "a.png", mate, *flags, "--format", "json", status=status)

    assert verify(60, 320, 0).json["decision"] == "match"
    for size in ((24, 171), (171, 24)):
        assert "too small" not in verify(*size, None).err
    for size in ((24, 170), (320, 23)):
        assert "too small" in verify(*size, 1).err
