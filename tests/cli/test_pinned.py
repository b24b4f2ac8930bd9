"""Results that only a deliberate change may move: see docs/internals/training.md."""

import hashlib

import pytest

EXTRACTOR_VERSION = 7
EXTRACTOR_VERSION_AT = slice(12, 14)  # in the template format


@pytest.mark.parametrize(
    ("image", "flags", "digest"),
    [
        ("gallery/finger-0001.png", "", "0bc07f1b2fea00b0"),
        ("gallery/finger-0001.png", "--fast", "ecece416e52b91dc"),
        ("marks/finger-0001-mark.png", "--latent", "d4e5a9afd4149ae4"),
        ("marks/finger-0001-mark.png", "--latent --fast", "2e36b9933a03dcf3"),
    ],
)
def test_a_template_changes_only_with_the_extractor_version(
    whorl, synthetic, tmp_path, image, flags, digest
):
    whorl("extract", synthetic / image, "-o", tmp_path / "made.wht", *flags.split())
    made = (tmp_path / "made.wht").read_bytes()
    assert int.from_bytes(made[EXTRACTOR_VERSION_AT], "big") == EXTRACTOR_VERSION
    assert hashlib.sha256(made).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("probe_format", "print_format", "flags", "of_mate", "of_non_mate"),
    [
        ("wht", "wht", [], 461.33, 0.16),
        ("wht", "wht", ["--fast"], 416.59, 0.19),
        ("wht", "json", ["--fast"], 255.31, 0.2),
        ("json", "wht", ["--fast"], 244.21, 0.22),
        ("json", "json", ["--fast"], 221.16, 0.23),
    ],
)
def test_each_score_model_gives_its_scores(
    whorl, synthetic, tmp_path, probe_format, print_format, flags, of_mate, of_non_mate
):
    probe, known = tmp_path / f"probe.{probe_format}", tmp_path / f"known.{print_format}"
    whorl("extract", synthetic / "probes/finger-0001_2.png", "-o", probe, *flags)
    scores = []
    for finger in (1, 2):
        whorl("extract", synthetic / f"gallery/finger-000{finger}.png", "-o", known, *flags)
        scores.append(whorl("verify", probe, known, "--format", "json", status=None).json["score"])
    assert scores == [of_mate, of_non_mate]
