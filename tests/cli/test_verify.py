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


def test_the_score_is_that_of_a_search(whorl, enrolled, probes, mate):
    alone = whorl("verify", probes[0], mate, "--format", "json").json
    among = whorl("search", enrolled, probes[0], "--format", "json").json["results"][0]
    for field in ("score", "fmr", "paired_minutiae"):
        assert alone[field] == among[field]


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
