"""The program built for Arm, under QEMU, against this machine's. make portability runs these."""

import os
import shutil
from functools import partial
from pathlib import Path

import pytest
from conftest import Whorl

pytestmark = pytest.mark.skipif("WHORL_ARM" not in os.environ, reason="no Arm build in WHORL_ARM")


@pytest.fixture(scope="module")
def arm():
    return partial(Whorl(Path("qemu-aarch64")), Path(os.environ["WHORL_ARM"]).resolve())


@pytest.fixture
def written(whorl, arm, tmp_path):
    """The bytes that each of the two programs writes to -o."""

    def write(name, *arguments):
        here, there = tmp_path / f"here-{name}", tmp_path / f"arm-{name}"
        whorl(*arguments, "-o", here)
        arm(*arguments, "-o", there)
        return here.read_bytes(), there.read_bytes()

    return write


def test_the_doctor_finds_neon(arm):
    details = {row["part"]: row["detail"] for row in arm("doctor", "--format", "csv").rows}
    assert details["vectors"] == "NEON"


def test_templates_are_the_same(written, probes):
    here, there = written("print.wht", "extract", probes[0])
    assert here == there


def test_filtered_images_are_the_same(written, probes):
    terms = ["--term", "0.7:identity", "--term", "0.3:sobel-x"]
    here, there = written("filtered.pgm", "filter", probes[0], *terms)
    assert here == there


@pytest.mark.parametrize("index", ["carried over", "rebuilt"])
def test_a_gallery_gives_the_same_candidates(whorl, arm, enrolled, marked, tmp_path, index):
    gallery = shutil.copytree(enrolled, tmp_path / "gallery")
    whorl("synth", "gallery", gallery, "--count", 1500)  # more than a short list
    search = ["search", gallery, marked, "--format", "csv"]
    expected = whorl(*search).rows
    if index == "rebuilt":
        shutil.rmtree(gallery / "index")
    assert len(expected) == 20
    assert arm(*search).rows == expected
