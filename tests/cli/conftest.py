"""Fixtures for the end-to-end tests, which run the program as a user would."""

import csv
import io
import json
import os
import random
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
SYNTHETIC_FINGERS = 4
# A sanitizer's own status, 1, would pass for an honest failure.
SANITIZERS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}


def run(*command, **options):
    """The output of another program, which must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        """The output of --format csv."""
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    @property
    def json(self):
        return json.loads(self.out)


@dataclass
class Whorl:
    path: Path

    def __call__(self, *arguments, status=0, **options):
        """Runs the program and checks its exit status, unless `status` is None."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            check=False,
            timeout=300,
            **{**streams, "env": SANITIZERS | os.environ, **options},
        )
        out, err = (os.fsdecode(text or b"") for text in (done.stdout, done.stderr))
        assert status is None or done.returncode == status, f"status {done.returncode}: {err}"
        return Result(done.returncode, out, err)

    @cached_property
    def found(self):
        """The optional parts that whorl doctor finds."""
        return {row["part"] for row in self("doctor", "--format", "csv").rows if not row["remedy"]}

    def need(self, part):
        if part not in self.found:
            pytest.skip(f"whorl doctor finds no {part}")


@pytest.fixture(scope="session")
def whorl():
    """The program: whorl("search", gallery, probe, "--format", "csv", status=3).rows"""
    path = Path(os.environ.get("WHORL", ROOT / "build/whorl")).resolve()
    assert path.is_file(), f"{path} is absent; run make"
    return Whorl(path)


@pytest.fixture(scope="session")
def data():
    """The folder of real prints."""
    folder = Path(os.environ.get("WHORL_DATA", ROOT.parent / "shared/data")).resolve()
    if not folder.is_dir():
        pytest.skip(f"no real data in {folder}; set WHORL_DATA")
    return folder


@pytest.fixture(scope="session")
def unread(data):
    """Files as labs and other programs make them."""
    folder = data / "cases/unread"
    if not folder.is_dir():
        pytest.skip(f"no {folder}")
    return folder


@pytest.fixture(scope="session")
def synthetic(whorl, tmp_path_factory):
    """A folder holding gallery/, probes/, marks/ and truth.csv. Shared: do not change it."""
    folder = tmp_path_factory.mktemp("synthetic") / "set"
    whorl("synth", "images", folder, "--fingers", SYNTHETIC_FINGERS)
    return folder


@pytest.fixture(scope="session")
def enrolled(whorl, synthetic, tmp_path_factory):
    """A gallery of the synthetic set's gallery/. Shared: do not change it."""
    gallery = tmp_path_factory.mktemp("enrolled") / "set.whorl"
    whorl("enroll", gallery, synthetic / "gallery")
    return gallery


@pytest.fixture(scope="session")
def mates(synthetic):
    """The synthetic set's truth: each probe's or mark's name gives its mate's id."""
    with open(synthetic / "truth.csv", newline="") as truth:
        return {row["probe"]: row["mate"] for row in csv.DictReader(truth)}


@pytest.fixture(scope="session")
def probes(synthetic):
    """The synthetic set's later impressions, in name order."""
    return sorted((synthetic / "probes").iterdir())


@pytest.fixture(scope="session")
def marked(whorl, probes, tmp_path_factory):
    """The first probe's minutiae as an .xyt file, which is quick to search."""
    path = tmp_path_factory.mktemp("marked") / f"{probes[0].stem}.xyt"
    whorl("extract", probes[0], "-o", path)
    return path


@pytest.fixture(scope="session")
def unusable(probes, tmp_path_factory):
    """Paths that give no template, each with the code of its error."""
    folder = tmp_path_factory.mktemp("unusable")
    whole = probes[0].read_bytes()
    (folder / "truncated.png").write_bytes(whole[: len(whole) // 2])
    (folder / "letter.png").write_text("Dear examiner,\n")
    Image.new("L", (400, 400), 255).save(folder / "blank.png", dpi=(500, 500))
    Image.open(probes[0]).crop((150, 150, 158, 158)).save(folder / "tiny.png", dpi=(500, 500))
    return {
        folder / "missing.png": "not_found",
        folder / "truncated.png": "damaged",
        folder / "letter.png": "unknown_format",
        folder / "blank.png": "poor_print",
        folder / "tiny.png": "poor_print",
    }


@pytest.fixture
def enroll(whorl, gallery):
    """Enrols into the module's own `gallery`, and gives each file's outcome."""

    def run(*arguments, status=0):
        result = whorl("enroll", gallery, *arguments, "--format", "csv", status=status)
        return [row["outcome"] for row in result.rows]

    return run


@pytest.fixture
def look(whorl, tmp_path):
    """Inspects a file of this content."""

    def run(content, *flags, status=0):
        (tmp_path / "t").write_bytes(content)
        return whorl("inspect", tmp_path / "t", "--format", "json", *flags, status=status)

    return run


@pytest.fixture
def pixels(whorl, tmp_path):
    """The greys that Whorl reads from a file of this content."""

    def run(content, *flags):
        (tmp_path / "p").write_bytes(content)
        (tmp_path / "p.png").unlink(missing_ok=True)
        whorl("convert", tmp_path / "p", tmp_path / "p.png", *flags)
        return np.asarray(Image.open(tmp_path / "p.png")).astype(int)

    return run


@pytest.fixture
def write_print(tmp_path):
    """Writes an .xyt file of minutiae that depend on the seed alone: write_print("a/b.xyt", 7)"""

    def write(name, seed):
        pick = random.Random(seed).randrange
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{pick(300)} {pick(300)} {pick(360)} 80\n" for _ in range(30)))
        return path

    return write


@pytest.fixture(scope="session")
def build(whorl):
    if not (whorl.path.parent / "cmake_install.cmake").exists():
        pytest.skip("the program under test is not in a build folder")
    return whorl.path.parent


@pytest.fixture(scope="session")
def prefix(build, tmp_path_factory):
    """An installed tree. It is moved, so that nothing can depend on where it was put."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="session")
def libraries(prefix):
    return next(prefix.rglob("libwhorl.so")).parent
