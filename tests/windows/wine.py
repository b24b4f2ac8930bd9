"""Running the programs of the zip under Wine. scripts/check-windows sets Wine up."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import Result

DRIVE = Path(tempfile.gettempdir()).resolve()  # E:


def on_windows(argument):
    """A path is spelt with its drive and with backslashes, as a user would."""
    if not isinstance(argument, Path):
        return str(argument)
    if argument.is_relative_to(DRIVE):
        return "E:\\" + str(argument.relative_to(DRIVE)).replace("/", "\\")
    return "Z:" * argument.is_absolute() + str(argument).replace("/", "\\")


@dataclass
class Program:
    path: Path

    def command(self, *arguments):
        return ["wine", self.path, *map(on_windows, arguments)]

    def __call__(self, *arguments, status=0, env=None, **options):
        """As the fixture `whorl`."""
        done = subprocess.run(
            self.command(*arguments),
            capture_output=True,
            check=False,
            timeout=120,
            env=os.environ | (env or {}),
            **options,
        )
        out, err = done.stdout.decode(errors="surrogateescape"), done.stderr.decode()
        assert status in (None, done.returncode), f"status {done.returncode}: {err}"
        return Result(done.returncode, out, err)


@pytest.fixture(scope="session")
def unzipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / "Program Files é"
    shutil.unpack_archive(os.environ["WHORL_ZIP"], folder)
    return next(folder.iterdir())


@pytest.fixture(scope="session")
def windows(unzipped):
    return Program(unzipped / "whorl.exe")


@pytest.fixture
def folder(tmp_path):
    """No code page holds all of its name."""
    path = tmp_path / "Pièces à Łódź 指紋"
    path.mkdir()
    return path
