"""The package is tested against the command, on the files of the command's own tests."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from cli.conftest import (  # noqa: F401
    SANITIZERS,
    data,
    enrolled,
    mates,
    probes,
    synthetic,
    unusable,
    whorl,
    write_print,
)
from PIL import Image

import whorl as package


@pytest.fixture(scope="session")
def cli(request):
    """The command, under a name that leaves `whorl` to the package."""
    return request.getfixturevalue("whorl")


@pytest.fixture(scope="session")
def image(request):
    """The path of a synthetic impression."""
    return request.getfixturevalue("probes")[0]


@pytest.fixture(scope="session")
def pixels(image):
    return np.asarray(Image.open(image))


@pytest.fixture(scope="session")
def features(image):
    return package.extract(image)


@pytest.fixture
def python():
    """Runs a program in an interpreter of its own, where a deadlock cannot stop the tests."""

    def run(program, *arguments):
        folder = str(Path(package.__file__).parents[1])
        start = f"import sys; sys.path.insert(0, {folder!r}); import whorl\n"
        command = [sys.executable, "-c", start + program, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
