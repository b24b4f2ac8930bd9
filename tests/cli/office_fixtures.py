"""A lab with or without a concluded case, for modules that name this in pytest_plugins."""

import pytest
from lift_card import ANN, A, B, C, make_lab
from offices import copy_of, working


@pytest.fixture(scope="session")
def empty(whorl, synthetic, tmp_path_factory):
    return make_lab(whorl, synthetic, tmp_path_factory.mktemp("lab"))


@pytest.fixture(scope="session")
def concluded(whorl, empty, tmp_path_factory):
    """Case 1, in which Ana has identified mark 1 as ann's. Marks 2 and 3 are still in analysis."""
    lab = empty.copied_to(tmp_path_factory.mktemp("concluded"))
    with working(whorl, lab) as office:
        ana = office.ana
        ana.open_case("2031-114", lab.card, [A, B, C], title="Title-Secret")
        ana.analyse(1, note="Analysis-Secret", adjustments="levels:3,97")
        ana.post("marks/1/search", fast=True)
        lab.suggested = ana.suggested(1, ANN)
        lab.pairs = lab.suggested["pairs"][:9]
        ana.pair(1, ANN, lab.pairs, note="Draft-Secret")
        ana.conclude(1, ANN, "identification", note="Note-Secret")
    return lab


@pytest.fixture
def fresh(whorl, empty, tmp_path):
    with working(whorl, empty.copied_to(tmp_path)) as office:
        yield office


@pytest.fixture
def office(whorl, concluded, tmp_path):
    with working(whorl, copy_of(concluded, tmp_path)) as office:
        yield office
