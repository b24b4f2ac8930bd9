"""Embeddings through the command: who gets them, and how prints without them fare."""

import pytest
from PIL import Image

FORMAT_VERSION_AT = 4  # in the template format; 2 if it has sections


def has_embeddings(template):
    return template.read_bytes()[FORMAT_VERSION_AT] == 2


def verify(whorl, *arguments):
    return whorl("verify", *arguments, "--format", "json", status=None).json


@pytest.fixture(scope="module")
def known(whorl, synthetic, tmp_path_factory):
    made = tmp_path_factory.mktemp("embeddings") / "known.wht"
    whorl("extract", synthetic / "gallery/finger-0001.png", "-o", made)
    return made


def test_markup_and_regions_get_them_from_the_image(whorl, synthetic, known, tmp_path):
    image, markup = synthetic / "probes/finger-0001_2.png", tmp_path / "markup.json"
    whorl("extract", image, "-o", markup, "--fast")
    width, height = Image.open(image).size
    for flags in (("--markup", markup), ("--roi", f"40,48,{width - 80},{height - 96}")):
        whorl("extract", image, "-o", tmp_path / "made.wht", *flags)
        assert has_embeddings(tmp_path / "made.wht")
        assert verify(whorl, tmp_path / "made.wht", known)["score"] > 90


def test_a_print_without_them_is_still_found(whorl, synthetic, known, tmp_path):
    plain, gallery = tmp_path / "plain.wht", tmp_path / "gallery"
    whorl("extract", synthetic / "probes/finger-0001_2.png", "-o", plain, "--fast")
    assert has_embeddings(known) and not has_embeddings(plain)
    whorl("enroll", gallery, plain, synthetic / "gallery/finger-0002.png")
    rows = whorl("search", gallery, known, "--format", "csv").rows
    assert [(row["id"], row["decision"]) for row in rows] == [
        ("plain", "hit"),
        ("finger-0002", "no-hit"),
    ]


def test_a_twisted_finger_matches(whorl, data):
    prints = data / "verify/fvc2004-db1"
    assert verify(whorl, prints / "108_3.png", prints / "108_4.png")["decision"] == "match"
