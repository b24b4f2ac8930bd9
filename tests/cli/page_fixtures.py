"""A served lab and a browser, for modules that name this in pytest_plugins."""

import shutil
from contextlib import ExitStack

import pytest
from browsing import browser_window
from serving import add_user
from workstation import RIGHT_INDEX, RIGHT_MIDDLE, Lab, Lift

STAFF = dict.fromkeys(["Ana", "Ben", "Cy"], "examiner") | {
    "Dee": "booking",
    "Root": "manager",
}


@pytest.fixture(scope="session")
def lift(synthetic):
    return Lift(synthetic)


@pytest.fixture(scope="session")
def staffed(whorl, lift, tmp_path_factory):
    """It knows the sources of the first two marks, and another finger of the first."""
    gallery = tmp_path_factory.mktemp("staffed") / "lab.whorl"
    for source, person, name, position in [
        (lift.sources[0], "S1", "Ann Archer", RIGHT_INDEX),
        (lift.sources[1], "S2", "Bob Baker", RIGHT_INDEX),
        (lift.stranger, "S1", "Ann Archer", RIGHT_MIDDLE),
    ]:
        who = "--id", person, "--meta", f"name={name}", "--position", position
        whorl("enroll", gallery, source, *who, "--add")
    for name, role in STAFF.items():
        add_user(whorl, gallery, name, role)
    return gallery


@pytest.fixture(scope="module")
def window():
    with browser_window() as opened:
        yield opened


@pytest.fixture
def lab(whorl, staffed, window, tmp_path):
    gallery = shutil.copytree(staffed, tmp_path / "lab.whorl")
    with ExitStack() as running, ExitStack() as tabs:
        yield Lab(whorl, gallery, window, tabs, running)
