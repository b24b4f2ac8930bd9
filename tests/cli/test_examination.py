"""Cases worked through the API: drawing, analysing and comparing their marks."""

import pytest
from examining import OF_VALUE, Examiner, numbered
from lift_card import ANN, BOB, A, B, C, markup, roi
from serving import gauge, serving

pytest_plugins = ["office_fixtures"]
pytestmark = pytest.mark.sanitized


def test_marks_are_proposed_drawn_and_found_again(fresh):
    ana = fresh.ana
    case, image, _ = ana.open_case("2031/7", fresh.lab.card, [], title="Garage, Ølgod")
    assert ana.page(f"images/{image}/file") == fresh.lab.card.read_bytes()
    proposed = ana.get(f"images/{image}/proposals", fast="true")["marks"]
    made = [ana.post(f"images/{image}/marks", region=each["region"]) for each in proposed]
    assert [each["name"] for each in made] == ["M1", "M2", "M3"]
    assert "lies there" in ana.refused(f"images/{image}/marks", region=proposed[0]["region"])
    assert "off the image" in ana.refused("marks/1", 400, **markup(C, 900))
    assert "'M2' already" in ana.refused("marks/1", name="M2")
    assert ana.post("marks/1", name="thumb")["name"] == "thumb"
    ana.post("marks/3/analysis", analysis={}, version=0)
    assert "has saved an analysis" in fresh.ben.refused("marks/3/removal")
    ana.post("marks/3/removal")
    ruler = {"from": {"x": 0, "y": 0}, "to": {"x": 300, "y": 400}, "millimetres": 25}
    assert ana.post(f"images/{image}", ruler=ruler)["ppi"] == 508
    assert ana.get(f"images/{image}/picture")["ppi"] == 508
    assert "has marks" in ana.refused(f"images/{image}/removal")
    assert [each["name"] for each in ana.get("home")["unfinished"]] == ["M2", "thumb"]
    assert fresh.ben.get("home")["unfinished"] == []
    assert fresh.rows("latent list") == []

    fresh.rows("case add", "2031/8", "--owner", "Ben")
    assert "already" in ana.refused("cases", case="2031/8")
    for query, found in [
        ({}, ["2031/8", "2031/7"]),
        ({"text": "ølgod 2031-7"}, ["2031/7"]),
        ({"owner": "BEN"}, ["2031/8"]),
        ({"until": "1999"}, []),
        ({"limit": 1, "after": ana.get("cases", limit=1)["next"]}, ["2031/7"]),
    ]:
        assert [each["case"] for each in ana.get("cases", **query)["cases"]] == found
    assert "2031-05-17" in ana.get("cases", 400, since="31/12/2020")["error"]["message"]
    assert [each["mark"] for each in ana.get("marks", text="THUMB")["marks"]] == [1]
    fresh.rows("case update", "2031/7", "--state", "closed")
    assert [row["marks"] for row in fresh.rows("case list", "--state", "closed")] == ["2"]
    assert "closed" in ana.refused("marks/1/analysis", analysis={}, version=0)
    ana.post(f"cases/{case}", state="open")
    ana.post("marks/1/analysis", analysis={}, version=0)


def test_an_analysis_is_frozen_before_any_print_is_shown(fresh):
    ana = fresh.ana
    ana.open_case("7", fresh.lab.card, [A, B])
    found = ana.get("marks/1/features", fast="true")
    assert set("".join(found["clarity"]["rows"])) > {"0"}
    core = {"type": "core", "x": 150.25, "y": 140, "confidence": "low"}
    first = {"features": numbered([*found["features"], core])}
    for wrong, complaint in [
        ({"valeu": "none"}, "no member 'valeu'"),
        ({"features": [{"id": 1, "x": 5}]}, "feature 1: y: is needed"),
        ({"features": [core | {"id": 1}] * 2}, "two features"),
        ({"pattern": "swirl"}, "right_loop or whorl"),
        ({"adjustments": "blur"}, "blur"),
    ]:
        assert complaint in ana.refused("marks/1/analysis", 400, analysis=wrong, version=0)
    ana.post("marks/1/analysis", analysis=first, version=0)
    assert "version 1, not 0" in ana.refused("marks/1/analysis", analysis={}, version=0)
    assert "value" in ana.refused("marks/1/freeze", version=1)
    for route in "search", "registration":
        assert "freeze" in ana.refused(f"marks/1/{route}")
    for route in "comparison", "suggestions":
        ana.get(f"marks/1/{route}", 409, print=ANN)

    ana.post("marks/1/analysis", analysis=first | OF_VALUE, version=1)
    frozen = ana.post("marks/1/freeze", version=2, fast=True)
    assert [hit["id"] for hit in frozen["hits"]] == ["ann"]
    assert (
        fresh.ben.get("marks/1")["hits"] == fresh.ben.get("marks/1")["analysis"]["features"] == []
    )
    assert "on record" in ana.refused("marks/1", **markup(A, 5))
    later = frozen["analysis"]
    later["features"][0]["x"] += 2
    later["features"][1]["late"] = True
    later["features"].append({"id": 900, "x": 99, "y": 99, "late": False})
    after = ana.post("marks/1/analysis", analysis=later, version=2)
    assert [each["id"] for each in after["analysis"]["features"] if each["late"]] == [1, 900]
    assert after["frozen_analysis"] == frozen["frozen_analysis"] != after["analysis"]

    assert not ana.analyse(2, no_search=True, value="exclusion")["registered"]
    [best, *_] = ana.post("marks/search", marks=[1, 2], fast=True)["people"]
    assert [each["mark"] for each in best["prints"]] == [1, 2]
    assert "exclusion only" in ana.refused(
        "marks/2/conclusion", print=BOB, conclusion="identification"
    )
    assert "your own pairs" in ana.refused(
        "marks/1/conclusion", print=ANN, conclusion="identification"
    )
    unpaired = {"pairs": [{"mark": 1, "print": 1}]}
    assert "lacks" in ana.refused(
        "marks/1/comparison", 400, print=ANN, comparison=unpaired, version=0
    )
    assert [each["print"] for each in ana.get(f"prints/{ANN}/card")["prints"]] == [ANN]


def test_a_parked_mark_is_not_searched_and_a_registered_one_brings_its_hit_home(office):
    ana = office.ana
    ana.analyse(3)
    assert not ana.post("marks/3/registration", registered=False)["registered"]
    office.rows("enroll", office.lab.sources[C], "--id", "cat", "--fast")
    assert ana.get("home")["hits"] == []
    assert [row["state"] for row in office.rows("latent list")] == ["unsolved", "parked"]
    assert ana.post("marks/3/registration", fast=True)["latent_search"]["new_hits"] == 1
    assert [each["mark"] for each in ana.get("home")["hits"]] == [3]


def test_work_survives_a_restart_and_a_conclusion_keeps_its_pairs(office, concluded):
    ana = office.ana
    before = ana.get("marks/1")
    assert before["candidates"][0]["id"] == "ann"
    assert ana.get("marks/1/comparison", print=ANN)["comparison"]["note"] == "Draft-Secret"
    ana.pair(1, ANN, concluded.pairs[:2])
    [decision] = ana.get("marks/1")["decisions"]
    assert decision == before["decisions"][0]
    assert [(pair["print"]["x"], pair["mark"]["late"]) for pair in decision["basis"]["pairs"]] == [
        (pair["print"]["x"], True) for pair in concluded.pairs
    ]


def test_a_closed_case_takes_no_conclusion_by_any_way(fresh):
    ana, lab = fresh.ana, fresh.lab
    names = ["--case", 7, "--exhibit", "card", "--fast"]
    fresh.rows("latent add", lab.card, *roi(A), *names)
    ana.post("cases/1", state="closed")
    decision = {"probe": lab.sha256, "print": ANN, "conclusion": "exclusion"}
    for place in {"latent": 1}, {"markup": markup(A)}:
        assert "closed" in ana.refused("decisions", **decision, **place)
    for command, *words in [
        ("decision add", 1, ANN, "exclusion"),
        ("hits confirm", 1),
        ("latent solve", 1),
        ("latent reopen", 1),
        ("latent add", lab.card, *roi(B), "--id", "other", *names),
    ]:
        assert "closed" in fresh.whorl(*command.split(), lab.gallery, *words, status=1).err
    assert fresh.rows("decision list", 1) == []
    ana.post("cases/1", state="open")
    ana.post("decisions", **decision, latent=1)


def test_marks_are_searched_together_in_the_gallery_as_it_now_is(fresh):
    ana = fresh.ana
    ana.open_case("7", fresh.lab.card, [A, C])
    for mark in 1, 2:
        ana.analyse(mark, no_search=True)

    def best():
        return [each["id"] for each in ana.post("marks/search", marks=[1, 2], fast=True)["people"]]

    assert best() == ["ann", "bob"]
    fresh.rows("enroll", fresh.lab.sources[C], "--id", "cat", "--fast")
    fresh.rows("gallery remove", "ann")
    assert best() == ["cat", "bob"]
    fresh.server.token = ana.token
    assert [gauge(fresh.server, name) for name in ("searches_total", "index_loads_total")] == [2, 1]


def test_identifying_one_mark_of_a_whole_card_leaves_the_others_searched(whorl, empty, tmp_path):
    gallery = empty.copied_to(tmp_path).gallery

    def rows(command, *flags):
        return whorl(*command.split(), gallery, *flags, "--format", "csv").rows

    rows("latent add", empty.card, "--case", 7, "--exhibit", "card", "--fast")
    [hit] = [each["hit"] for each in rows("hits list") if each["id"] == "ann"]
    for examiner in "Ana", "Ben":
        rows("hits confirm", hit, "--actor", examiner)
    assert [each["id"] for each in rows("latent list")] == ["ann", "", ""]
    assert [each["id"] for each in rows("hits list")] == ["bob"]
    rows("enroll", empty.sources[C], "--id", "cat", "--fast")
    assert {each["id"]: each["latent"] for each in rows("hits list")} in [
        {"bob": "2", "cat": "3"},
        {"bob": "3", "cat": "2"},
    ]
    rows("latent reopen", 1)
    rows("latent solve", 1, "--id", "ann")
    assert len(rows("latent list")) == 3
    rows("gallery check")


@pytest.mark.parametrize("erased", ["cases/1/removal", "images/2/removal", "marks/1/erasure"])
def test_erasing_drops_the_pictures_held_in_memory(whorl, empty, tmp_path, erased):
    """Three cases hold one card, and so share its picture. Only the cache can show it once its file
    has been moved away."""
    lab, staff = empty.copied_to(tmp_path), tmp_path / "staff"
    token = whorl("token", "Eve", "--role", "admin", "--tokens", staff).out.strip()
    with serving(whorl, lab.gallery, "--tokens", staff) as server:
        eve = Examiner(server, token)
        for name, marks in {"first": [A], "second": [], "third": []}.items():
            eve.open_case(name, lab.card, marks)
        shown = eve.page("images/3/view")
        [stored] = lab.gallery.rglob(f"*{lab.sha256[-32:]}*")
        moved = stored.rename(tmp_path / "moved")
        assert eve.page("images/3/view") == shown
        eve.post(erased)
        assert server.get("images/3/view", token=token, status=None).status >= 400
        moved.rename(stored)
        assert eve.page("images/3/view") == shown
