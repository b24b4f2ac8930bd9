"""The command and the HTTP API work on the same hits, latents and decisions."""

import pytest
from examining import Examiner
from lift_card import ANN, BOB, A, B, C, make_lab, roi
from openapi import checked
from serving import serving

pytestmark = pytest.mark.sanitized


@pytest.fixture(scope="module")
def kept(whorl, synthetic, tmp_path_factory):
    """Latents 1 to 3, of which the first two will hit, but have not been searched."""
    lab = make_lab(whorl, synthetic, tmp_path_factory.mktemp("kept"))
    for mark, case in [(A, "one"), (B, "two"), (C, "two")]:
        names = ["--case", case, "--exhibit", "card", "--id", f"M{mark}"]
        whorl("latent", "add", lab.gallery, lab.card, *roi(mark), *names, "--fast", "--no-search")
    return lab


@pytest.fixture
def lab(kept, tmp_path):
    return kept.copied_to(tmp_path)


def test_the_api_searches_lists_and_solves_as_the_command_does(whorl, lab):
    with serving(whorl, lab.gallery, "--tokens", lab.staff, token=None) as server:
        ana = Examiner(checked(server), lab.tokens["Ana"])
        assert ana.get("hits") == {"hits": [], "next": None}
        assert ana.post("latents/search")["new_hits"] == 2
        assert ana.post("latents/search")["latents"] == 0
        again = ana.post("latents/search", again=True)
        assert (again["latents"], again["new_hits"], again["waiting_hits"]) == (3, 0, 2)
        ana.post("latents/search", 400, fpir=1)

        whorl("hits", "exclude", lab.gallery, 2, "--note", "the deltas differ")
        listed = whorl("hits", "list", lab.gallery, "--format", "json").json["results"]
        hits = ana.get("hits")["hits"]
        for hit, row in zip(hits, listed, strict=True):
            assert hit == row | {name: pytest.approx(row[name], 0.05) for name in ("fmr", "fpir")}
        assert ana.get("hits", limit=1) == {"hits": hits[:1], "next": 1}
        assert ana.get("hits", after=1) == {"hits": hits[1:], "next": None}
        assert [hit["id"] for hit in ana.get("hits", case="one")["hits"]] == ["ann"]

        solved = ana.post("latents/1/solution", id="ann")
        assert (solved["id"], solved["standing"]) == ("ann", "unverified")
        assert [len(ana.get("hits", all=each)["hits"]) for each in ("false", "true")] == [1, 2]
        ana.post("latents/1/solution", 400, solved=False, id="ann")
        assert ana.post("latents/1/solution", solved=False)["solved"] is None
        ana.post("latents/9/solution", 404)
        ana.post("latents/1/solution", 404, id="nobody")


def test_the_command_concludes_verifies_and_settles(whorl, lab):
    def rows(command, *words, status=0):
        return whorl(*command.split(), lab.gallery, *words, "--format", "csv", status=status).rows

    def conclude(actor, conclusion):
        said = rows("decision add", 1, ANN, conclusion, "--actor", actor, "--note", f"by {actor}")
        return said[-1]["role"], said[-1]["standing"]

    assert conclude("Ana", "identification") == ("examiner", "unverified")
    assert rows("review list", "--actor", "Ana") == []
    assert [row["kind"] for row in rows("review list", "--actor", "Ben")] == ["verification"]
    assert conclude("Ben", "exclusion") == ("verifier", "disputed")
    assert [row["mark"] for row in rows("mark list", "--state", "dispute")] == ["1"]
    rows("decision add", 1, ANN, "exclusion", "--actor", "Ana", status=1)
    assert conclude("Cy", "identification") == ("third_examiner", "verified")
    assert [row["state"] for row in rows("latent list", "--case", "one")] == ["solved"]

    rows("decision add", 3, BOB, "exclusion")
    assert [row["note"] for row in rows("decision list", 1)] == ["by Ana", "by Ben", "by Cy"]
    assert rows("decision list", 2) == []
    for words, status in [((1, ANN, "match"), 2), (("x", ANN, "exclusion"), 2)]:
        rows("decision add", *words, status=status)
    for words in [(9, ANN), (2, 99)]:
        rows("decision add", *words, "exclusion", status=1)
