"""A case worked by ACE-V with the command alone, and seen alike through the API."""

import json

import pytest
from examining import OF_VALUE, numbered
from lift_card import ANN, BOB, A, B, C, roi
from offices import working
from PIL import Image

pytest_plugins = ["office_fixtures"]
pytestmark = pytest.mark.sanitized


class Examiner:
    def __init__(self, whorl, lab, name):
        self.whorl, self.gallery, self.name = whorl, lab.gallery, name

    def __call__(self, command, *words, status=0):
        flags = "--actor", self.name, "--format", "json"
        return self.whorl(*command.split(), self.gallery, *words, *flags, status=status).json

    def refused(self, command, *words, status=1):
        return self(command, *words, status=status)["error"]["message"]

    def file(self, document, encoding="utf-8"):
        path = self.gallery.with_name("work.json")
        path.write_text(json.dumps(document), encoding)
        return path

    def analyse(self, mark, *flags):
        self("mark analyse", mark, self.file(OF_VALUE))
        return self("mark freeze", mark, "--from-version", 1, "--fast", *flags)

    def pair(self, mark, known, pairs):
        analysis = OF_VALUE | {"features": numbered(each["mark"] for each in pairs)}
        self("mark analyse", mark, self.file(analysis, "utf-16"), "--from-version", 1)
        comparison = {
            "features": numbered(each["print"] for each in pairs),
            "pairs": [{"mark": n + 1, "print": n + 1} for n in range(len(pairs))],
        }
        return self("mark compare", mark, known, self.file(comparison))


@pytest.fixture
def lab(empty, tmp_path):
    return empty.copied_to(tmp_path)


@pytest.fixture
def ana(whorl, lab):
    """She has put the lift card into case 7."""
    ana = Examiner(whorl, lab, "Ana")
    ana("case add", 7)
    assert ana("image add", 7, lab.card, "--exhibit", "Lift 1", "--note", "door")["image"] == 1
    return ana


def test_marks_are_proposed_drawn_and_taken_back(ana):
    outlines = [row["outline"] for row in ana("image marks", 1, "--fast")["results"]]
    assert [ana("mark add", 1, "--roi", each)["name"] for each in outlines] == ["M1", "M2", "M3"]
    assert "lies there" in ana.refused("mark add", 1, "--roi", outlines[0])
    assert ana("mark update", 2, "--id", "thumb")["name"] == "thumb"
    assert ana("image scale", 1, "--ppi", 508)["ppi"] == 508
    assert "one number" in ana.refused("image scale", 1, "--ppi", "auto", status=2)
    assert len(ana("mark features", 1, "--fast")["results"]) > 10
    wrong = ana.refused("mark analyse", 1, ana.file({"valeu": "none"}), status=2)
    assert "work.json: the analysis: has no member 'valeu'" in wrong
    ana("image remove", 1, status=1)
    ana("mark discard", 1, 2, 3)
    ana("image remove", 1)
    assert "no image 1" in ana.refused("mark add", 1)


def test_marks_are_searched_singly_and_together(ana):
    for mark in A, B, C:
        ana("mark add", 1, *roi(mark))
    assert "freeze" in ana.refused("mark search", 1)
    assert ana.analyse(1)["latent_search"]["new_hits"] == 1
    assert "version 1, not 0" in ana.refused("mark analyse", 1, ana.file({}))
    assert not ana.analyse(2, "--no-register")["registered"]
    assert not ana("mark park", 1)["registered"]
    assert ana("mark register", 2, "--fast")["registered"]
    [best] = ana("mark search", 2, "--fast", "--top", 1)["results"]
    assert (best["id"], best["print"]) == ("bob", BOB)
    rows = ana("mark search", 1, 2, "--fast")["results"]
    assert [(row["rank"], row["mark"]) for row in rows] == [(1, 1), (1, 2), (2, 1), (2, 2)]
    assert {(row["id"], row["mark"]) for row in rows if row["mark_score"] > 60} == {
        ("ann", 1),
        ("bob", 2),
    }
    ana("mark conclude", 2, ANN, "exclusion", "--openly")


def test_a_blind_verification(whorl, lab, ana, tmp_path):
    ana("mark add", 1, *roi(A))
    ana.analyse(1)
    pairs = ana("mark suggest", 1, ANN, "--fast")["details"]["pairs"][:6]
    assert "your own pairs" in ana.refused("mark conclude", 1, ANN, "identification")
    assert ana.pair(1, ANN, pairs)["pair_count"] == ana("mark compare", 1, ANN)["pair_count"] == 6
    assert ana("mark conclude", 1, ANN, "identification")["standing"] == "unverified"
    assert "not worked on" in ana.refused("review take", 1)

    ben = Examiner(whorl, lab, "Ben")
    assert "withheld" in ben.refused("mark show", 1)
    ben("review take", 1)
    ben("review release", 1)
    taken = ben("review take", 1)
    assert (taken["blind"], taken["case"], taken["review_print"]) == (True, None, None)
    assert "Ana" not in json.dumps(taken) and "identification" not in json.dumps(taken)
    assert ben.analyse(1)["review_print"] == ANN
    for command in ("mark search", 1), ("mark suggest", 1, ANN):
        assert "withheld" in ben.refused(*command)
    for command, number, source in (
        ("image view", 1, lab.card),
        ("gallery view", ANN, lab.sources[A]),
    ):
        ben(command, number, "-o", tmp_path / "view.png")
        assert Image.open(tmp_path / "view.png").tobytes() == Image.open(source).tobytes()
    ben.pair(1, ANN, pairs[:3])
    concluded = ben("mark conclude", 1, ANN, "identification")
    assert (concluded["role"], concluded["standing"]) == ("verifier", "verified")

    with working(whorl, lab) as office:
        served = office.ana.get("marks/1")
    assert served.items() <= ana("mark show", 1)["details"].items()
    [verification] = served["decisions"][0]["verifications"]
    assert verification["blind"] and len(verification["basis"]["pairs"]) == 3
