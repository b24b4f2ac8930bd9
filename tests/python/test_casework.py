"""Cases, latents, hits and decisions, checked against the command on the same gallery."""

import html
import io
import json
import pickle
import shutil
import typing
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from cli.conftest import ROOT
from cli.lift_card import ANN, BOB, HEIGHT, WIDTH, A, B, C, corners, make_lab
from PIL import Image

import whorl
from whorl import _records


@pytest.fixture(scope="module")
def lab(cli, synthetic, tmp_path_factory):
    return make_lab(cli, synthetic, tmp_path_factory.mktemp("lab"))


@pytest.fixture
def path(lab, tmp_path):
    return shutil.copytree(lab.gallery, tmp_path / "lab.whorl")


@pytest.fixture
def actors(path):
    return [whorl.Gallery(path, actor=name, withhold=True) for name in ("Ana", "Ben", "Cy")]


def rows(cli, command, path, *words):
    return cli(*command.split(), path, *words, "--format", "json").json["results"]


def size_of(png):
    return Image.open(io.BytesIO(png)).size


def keep(case, lab, mark, **options):
    probe = whorl.Probe(lab.card, roi=corners(mark))
    return case.add_latent(probe, exhibit="card", name=f"M{mark}", fast=True, **options)


def test_latents_hit_as_the_commands_do_and_two_examiners_solve_one(cli, lab, path, actors):
    ana, ben, _ = actors
    case = ana.add_case("2031-114", title="Burglary")
    marks = [keep(case, lab, each, search=False) for each in (A, B, C)]
    assert [each.behind for each in ana.latents()] == [True] * 3
    assert ana.search_latents().new_hits == 2
    again = ["--roi", ",".join(str(n) for corner in corners(A) for n in corner), "--id", "M0"]
    again += ["--case", case.id, "--exhibit", "card", "--fast", "--actor", "Ana"]
    assert rows(cli, "latent add", path, lab.card, *again)[0]["outcome"] == "already_there"
    listed = [(row["hit"], row["id"], row["score"]) for row in rows(cli, "hits list", path)]
    assert [(each.number, each.id, each.score) for each in ana.hits()] == listed

    first, second = ana.hits(case=case.id)
    assert (ana.confirm_hit(first.number, note="12 pairs").standing) == "unverified"
    assert ben.confirm_hit(first.number).verdict == "confirmed"
    assert ana.exclude_hit(second.number).conclusion == "exclusion"
    [decision] = marks[0].decisions()
    assert (decision.opinion.note, decision.verifications[0].examiner) == ("12 pairs", "Ben")
    solved = next(ana.latents())
    assert (solved.id, solved.standing) == ("ann", "verified")
    assert abs(solved.solved - datetime.now().astimezone()) < timedelta(hours=1)
    preview = ana.preview_removal("ann")
    assert (preview.person, preview.marks[0].identified) == (True, True)

    marks[2].solve()
    assert [each.mark for each in ana.marks(state="solved")] == [marks[2].number]
    marks[2].reopen()
    assert marks[2].decide(BOB, "exclusion").mark == marks[2].number
    marks[2].park()
    assert [each.parked for each in ana.latents()] == [False, False, True]
    marks[2].remove()
    with pytest.raises(whorl.NotFoundError):
        ana.mark(marks[2].number)
    assert ana.check()


def examine(mark, print, conclusion):
    mark.save_analysis({"value": "identification", "searched": "automatic"})
    with pytest.raises(whorl.ConflictError):
        mark.suggest(print, fast=True)
    mark.freeze(register=False)
    pairs = mark.suggest(print, fast=True).pairs[:9]
    mine, theirs = (
        [each[side] | {"id": np.int64(n)} for n, each in enumerate(pairs, 1)]
        for side in ("mark", "print")
    )
    now = mark.describe()
    mark.save_analysis(now.analysis | {"features": mine}, version=now.version)
    ids = [{"mark": n, "print": n} for n in range(1, 10)]
    mark.save_comparison(print, {"features": theirs, "pairs": ids})
    return mark.conclude(print, conclusion)


def test_a_case_goes_through_ace_v_to_its_report_and_another_gallery(cli, lab, actors, tmp_path):
    ana, ben, cy = actors
    case = ana.add_case("2031-114")
    image = case.add_image(lab.card, exhibit="Lift 1")
    assert image.file() == lab.card.read_bytes()
    assert len(image.propose_marks(fast=True)) == 3
    image.set_ruler((0, 0), (500, 0), 25.4)
    assert image.describe().ppi == pytest.approx(500)
    mark = image.add_mark(corners(A))
    mark.update(name="thumb")
    assert size_of(mark._repr_png_()) == (WIDTH, HEIGHT)
    assert max(size_of(image.picture(adjust="invert", side=100))) == 100
    assert len(mark.features(fast=True)) > 10
    assert examine(mark, ANN, "identification").role == "examiner"
    assert mark.comparison(ANN).version == 1
    with pytest.raises(whorl.ConflictError):
        mark.save_analysis({}, version=1)
    assert mark.search(fast=True)[0].id == "ann"
    with pytest.warns(whorl.WhorlWarning, match="new hits"):
        mark.register(fast=True)

    assert [each.withheld for each in ben.cases()] == [True]
    [review] = ben.reviews()
    with pytest.raises(whorl.ArgumentError, match="withhold=True"):
        whorl.Gallery(ben.path, actor="Ben").take_review(review.review)
    cy.take_review(review.review)
    cy.release_review(review.review)
    held = ben.take_review(review.review)
    assert (held.describe().blind, held.describe().case) == (True, None)
    for search in (ben.search, lambda probe: ben.search_together([probe]), ben.intake):
        with pytest.raises(whorl.ConflictError, match="withheld"):
            search(lab.sources[0])
    held.save_analysis({"value": "identification"})
    held.freeze()
    assert held.conclude(held.describe().reviews[0].print, "exclusion").standing == "disputed"
    third = whorl.Gallery(cy.path, actor="Cy").mark(mark.number)
    assert third.decide(ANN, "identification").standing == "verified"

    ana.heading = "City <Bureau>"
    issued = case.issue_report()
    issued.save(tmp_path / "ours.html")
    cli("case", "report", ana.path, case.id, "--reprint", 1, "-o", tmp_path / "theirs.html")
    assert (tmp_path / "ours.html").read_bytes() == (tmp_path / "theirs.html").read_bytes()
    assert ana.heading in html.unescape(issued.html) and ana.heading == "City <Bureau>"
    assert case._repr_html_().count("<") == 2
    with pytest.raises(whorl.NotFoundError):
        ana.add_case("other").report(issued.number)

    other = whorl.Gallery(tmp_path / "other.whorl", create=True)
    with pytest.warns(whorl.WhorlWarning, match="lacks"):
        copy = other.import_case(case.export(agency="CITY00001", fast=True))
    assert [each.describe().name for each in copy.marks()] == ["thumb"]
    assert pickle.loads(pickle.dumps(copy.describe())) == copy.describe()
    copy.remove()
    assert list(other.cases()) == []


def test_marks_are_searched_together_or_taken_back(lab, actors):
    ana = actors[0]
    image = ana.add_case("7").add_image(lab.card, exhibit="card")
    *marks, spare = (image.add_mark(corners(each)) for each in (A, B, C))
    spare.discard()
    for mark in marks:
        mark.save_analysis({"value": "identification"})
        mark.freeze(register=False)
    people = ana.search_marks(marks, fast=True)
    best = {each.id: max(each.prints, key=lambda one: one.score).mark for each in people}
    assert best == {"ann": marks[0].number, "bob": marks[1].number}
    assert len(image.describe().marks) == 2
    with pytest.raises(whorl.ConflictError):
        marks[0].discard()


def test_lists_come_in_pages_and_links_join_cases(cli, lab, path, actors, monkeypatch):
    ana = actors[0]
    for id in "abc":
        case = ana.add_case(id, title=f"Theft {id}{id}")
        case.add_latent(whorl.synth_template(1 + (id == "c")), exhibit="e", name="m", search=False)
    known = ana.template(ANN)
    for id in "abc":
        ana.case(id).add_latent(known, exhibit="e", name="n", search=False, positions=[1, 2])
    assert ana.mark(1)._repr_png_() is case.images()[0]._repr_png_() is None
    ana.search_latents()
    monkeypatch.setattr(_records, "PAGE", 2)
    assert [each.number for each in ana.latents()] == [1, 2, 3, 4, 5, 6]
    assert [each.case for each in ana.hits()] == ["a", "b", "c"]
    assert [each.case for each in ana.cases(since=date(2020, 1, 1))] == ["c", "b", "a"]
    assert [each.case for each in ana.cases("bb")] == ["b"]
    assert list(ana.cases(until=datetime(2020, 1, 1))) == []
    logged = [row["entry"] for row in rows(cli, "gallery log", path)]
    assert [each.number for each in ana.audit_log()] == logged[::-1]
    links = [(each.latent, each.other_latent) for each in ana.links()]
    assert len(links) == 4
    assert links == [
        (row["latent"], row["other_latent"]) for row in rows(cli, "latent links", path)
    ]
    assert len(ana.links(case="c", search=False)) == 2


@pytest.mark.parametrize(
    ("error", "act"),
    [
        (whorl.ConflictError, lambda case, _: case._gallery.add_case(case.id)),
        (whorl.NotFoundError, lambda case, _: case._gallery.case("other")),
        (whorl.NotFoundError, lambda case, _: case._gallery.confirm_hit(7)),
        (whorl.ArgumentError, lambda case, _: case._gallery.mark(0)),
        (whorl.ArgumentError, lambda case, _: case.update(state="shut")),
        (whorl.FormatError, lambda case, _: case.add_image(b"Dear examiner", exhibit="e")),
        (whorl.FormatError, lambda case, _: case._gallery.import_case(b"PK")),
        (whorl.ArgumentError, lambda case, _: case.add_latent(b"", exhibit="e")),
        (whorl.ArgumentError, lambda case, _: case.save_exhibit(None)),
        (whorl.ArgumentError, lambda case, lab: case.add_image(lab.card, exhibit=None)),
        (whorl.ArgumentError, lambda case, _: case.marks()[0].save_analysis({"colour": "red"})),
        (whorl.ArgumentError, lambda case, _: case.marks()[0].decide(ANN, "match")),
        (whorl.ArgumentError, lambda case, _: case.images()[0].set_ppi(float("nan"))),
        (whorl.ConflictError, lambda case, _: case.images()[0].remove()),
        (TypeError, lambda case, _: case.images()[0].set_ruler([1], [500, 0], 25)),
        (TypeError, lambda case, _: case.marks()[0].save_analysis({"note": b""})),
    ],
)
def test_mistakes_are_named(path, lab, error, act):
    case = whorl.Gallery(path).add_case("c")
    case.add_image(lab.card, exhibit="e").add_mark((20, 20, 200, 200))
    with pytest.raises(error):
        act(case, lab)


def test_the_documents_have_the_keys_of_the_http_api():
    schemas = json.loads((ROOT / "apps/server/openapi.json").read_text())["components"]["schemas"]
    for kind in (whorl.Analysis, whorl.Comparison, whorl.Feature):
        assert set(kind.__annotations__) == set(schemas[kind.__name__]["properties"])
    assert list(typing.get_args(whorl.Role)) == schemas["Role"]["enum"]
