"""Fixtures for the end-to-end tests, which run the program as a user would."""

import csv
import io
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SYNTHETIC_FINGERS = 4
# A sanitizer's own status, 1, would pass for an honest failure.
SANITIZERS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}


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
