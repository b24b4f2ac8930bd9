"""Results that only a deliberate change may move: see docs/internals/training.md."""

import hashlib

import pytest

EXTRACTOR_VERSION = 4
EXTRACTOR_VERSION_AT = slice(12, 14)  # in the template format


@pytest.mark.parametrize(
    ("image", "flags", "digest"),
    [
        ("gallery/finger-0001.png", "", "7fcc4cb6b7d5b36c"),
        ("gallery/finger-0001.png", "--fast", "3c29c0f2087b8a60"),
        ("marks/finger-0001-mark.png", "--latent", "7b1b0e469db5f2c8"),
        ("marks/finger-0001-mark.png", "--latent --fast", "94a3f6d286e8517a"),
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
    ("probe_format", "print_format", "of_mate", "of_non_mate"),
    [
        ("wht", "wht", 432.1, 0.21),
        ("wht", "json", 260.82, 0.18),
        ("json", "wht", 268.99, 0.2),
        ("json", "json", 263.19, 0.19),
    ],
)
def test_each_score_model_gives_its_scores(
    whorl, synthetic, tmp_path, probe_format, print_format, of_mate, of_non_mate
):
    probe, known = tmp_path / f"probe.{probe_format}", tmp_path / f"known.{print_format}"
    whorl("extract", synthetic / "probes/finger-0001_2.png", "-o", probe, "--fast")
    scores = []
    for finger in (1, 2):
        whorl("extract", synthetic / f"gallery/finger-000{finger}.png", "-o", known, "--fast")
        scores.append(whorl("verify", probe, known, "--format", "json", status=None).json["score"])
    assert scores == [of_mate, of_non_mate]
