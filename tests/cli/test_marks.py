"""A conclusion belongs to one mark, for the command, the server and the report alike."""

import shutil
from pathlib import Path

import pytest
from galleries import contents, sql
from lift_card import ANN, BOB, A, B, C, make_lab, markup, roi
from openapi import checked
from serving import serving
from test_reports import Report, read, sha256

pytestmark = pytest.mark.sanitized
IDENTIFIED = "identification, verified"
OLD = Path(__file__).resolve().parents[1] / "gallery/version-2-marks"


@pytest.fixture(scope="module")
def original(whorl, synthetic, tmp_path_factory):
    return make_lab(whorl, synthetic, tmp_path_factory.mktemp("lab"))


class Bench:
    def __init__(self, whorl, lab, server):
        self.whorl, self.lab, self.server = whorl, lab, server

    def post(self, who, route, **fields):
        return self.server.post(route, token=self.lab.tokens[who], **fields)

    def keep(self, who, mark, name, shift=0, **fields):
        names = {"case": "7", "exhibit": "card", "name": name, "markup": markup(mark, shift)}
        return self.post(who, "latents", file=self.lab.card, fast=True, **names, **fields)

    def decide(self, who, mark, print, conclusion, **fields):
        place = {"probe": self.lab.sha256, "markup": markup(mark), "print": print}
        return self.post(who, "decisions", **place | fields, conclusion=conclusion).json

    def identify(self, mark, print, **fields):
        for who in "Ana", "Ben":
            made = self.decide(who, mark, print, "identification", **fields)
        return made

    def report(self, mark, candidate, /, **fields):
        search = {"file": self.lab.card, "markup": markup(mark), "latent": True, "fast": True}
        return Report(self.post("Ana", "report", **search | fields, candidate=candidate).body).text

    def rows(self, command, *flags):
        return self.whorl(*command.split(), self.lab.gallery, *flags, "--format", "csv").rows

    def states(self):
        return [(row["name"], row["id"], row["standing"]) for row in self.rows("latent list")]


@pytest.fixture
def bench(whorl, original, tmp_path):
    lab = original.copied_to(tmp_path)
    with serving(whorl, lab.gallery, "--tokens", lab.staff, token=None) as server:
        server.token = lab.tokens["Ana"]
        yield Bench(whorl, lab, checked(server))
    whorl("gallery", "check", lab.gallery)


def opening(text):
    """What a report says before it describes the two prints."""
    return text[: text.index("SHA-256")]


def test_identifying_one_mark_leaves_the_others_alone(bench, tmp_path):
    kept = bench.keep("Ana", C, "3C").json["latent"]
    refused = bench.decide("Ana", A, ANN, "identification", latent=kept, status=409)
    assert "another region" in refused["error"]["message"]
    made = bench.identify(A, ANN)
    assert (made["standing"], made["superseded"], made["latent"]) == ("verified", False, None)
    assert bench.states() == [("3C", "", "")]

    text = bench.report(C, ANN)
    assert "conclusion: none recorded" in text
    assert "Decision 1" not in text
    bench.decide("Ana", C, ANN, "exclusion")
    assert "conclusion: exclusion, not verified" in bench.report(C, ANN)
    flags = ["--latent", "--fast", "--report", tmp_path / "r.html"]
    bench.rows("search", bench.lab.card, *roi(A), *flags)
    assert f"conclusion: {IDENTIFIED}" in read(tmp_path / "r.html").text
    bench.rows("search", bench.lab.card, *flags, "--candidate", ANN)
    assert IDENTIFIED not in read(tmp_path / "r.html").text

    bench.rows("enroll", bench.lab.sources[C], "--id", "cat", "--fast")
    assert [(hit["name"], hit["id"]) for hit in bench.rows("hits list")] == [("3C", "cat")]


def test_a_second_mark_does_not_replace_the_first(bench):
    bench.keep("Ana", C, "card")
    assert "another name" in bench.keep("Ana", B, "card", status=409).message
    flags = ["--case", 7, "--exhibit", "card", "--fast", *roi(B)]
    refused = bench.whorl("latent", "add", bench.lab.gallery, bench.lab.card, *flags, status=1)
    assert "another region" in refused.err
    bench.rows("latent add", bench.lab.card, *flags, "--id", "B")
    assert bench.keep("Ana", C, "card", shift=-15).json["revision"] == 2

    found = bench.post("Ana", "marks/lookup", probe=bench.lab.sha256, markup=markup(B, 10)).json
    assert found["mark"] == 2
    assert [(each["name"], each["overlap"]) for each in found["marks"]] == [
        ("card", "none"),
        ("B", "same"),
    ]
    assert sql(bench.lab.gallery, "SELECT count(*) FROM images") == [(1,)]


def test_a_colleagues_revision_is_not_saved_over(bench):
    bench.keep("Ana", B, "B")
    bench.keep("Ana", B, "B", shift=5, revision=1)
    for stale in {"revision": 1}, {}:
        assert "revision 2, which Ana" in bench.keep("Ben", B, "B", **stale, status=409).message
    bench.keep("Ben", B, "B", revision=0, status=409)
    add = [bench.lab.card, "--case", 7, "--exhibit", "card", "--id", "B", "--fast", *roi(B)]
    bench.whorl("latent", "add", bench.lab.gallery, *add, "--actor", "Cy", status=1)
    bench.rows("latent add", *add, "--actor", "Cy", "--revision", 2)

    second = bench.server.get("latents/1", revision=2).json
    assert second["markup"]["region"] == markup(B, 5)["region"]
    assert [each["author"] for each in second["revisions"]] == ["Ana", "Ana", "Cy"]
    bench.server.get("latents/1", revision=4, status=404)


def test_a_dispute_stands_until_a_third_examiner_settles_it(bench):
    bench.keep("Ana", A, "A")
    bench.decide("Ana", A, ANN, "identification")
    assert bench.decide("Ben", A, ANN, "inconclusive")["in_dispute"]
    agreed = {"conclusion": "identification"}
    for who, status in ("Ana", 409), ("Ben", 409), ("Desk", 403):
        bench.decide(who, A, ANN, "identification", status=status)
        bench.post(who, "decisions/1/settlement", **agreed, status=status)
        bench.post(who, "decisions/1/verifications", **agreed, status=status)
    confirm = ("hits", "confirm", bench.lab.gallery, 1, "--actor", "ana")
    assert "party to the dispute" in bench.whorl(*confirm, status=1).err
    assert "in dispute" in bench.whorl("latent", "solve", bench.lab.gallery, 1, status=1).err
    assert bench.states() == [("A", "", "disputed")]
    for candidate in ANN, BOB:
        first = opening(bench.report(A, candidate))
        assert "In dispute. Decision 1" in first
        assert "Ana concluded identification; Ben concluded inconclusive" in first
    assert "dispute" not in opening(bench.report(B, BOB))

    settled = bench.post("Cy", "decisions/1/settlement", **agreed).json
    assert (settled["settles"], settled["standing"]) == (1, "verified")
    assert bench.states() == [("A", "ann", "verified")]
    first = opening(bench.report(A, ANN))
    assert f"{IDENTIFIED}. Decision 3 on kept latent 1, by Cy, who settled the dispute" in first
    assert "In dispute" not in first


def test_booking_staff_enrol_and_search(bench, write_print):
    assert bench.post("Desk", "enroll", file=write_print("new.xyt", 1)).json
    assert bench.post("Desk", "search", file=write_print("new.xyt", 1)).json["candidates"]
    bench.post("Desk", "remove", id="ann", status=403)


@pytest.mark.parametrize("drawn", [markup(A), {}], ids=["region", "whole"])
def test_decisions_follow_the_image_into_an_efs_file(bench, tmp_path, drawn):
    card, saved = bench.lab.card, tmp_path / "saved.lffs"
    probe = {"file": card, "markup": drawn, "latent": True, "fast": True}
    [image] = bench.post("Ana", "inspect", file=card).json["prints"]
    found = bench.post("Ana", "extract", **probe).json["minutiae"]
    bench.identify(A, ANN, markup=drawn, minutiae=[found], image_sha256=image["image_sha256"])
    saved.write_bytes(bench.post("Ana", "extract", **probe, to="an2").body)
    bench.rows("search", saved, "--fast", "--report", tmp_path / "r.html", "--candidate", ANN)
    assert f"conclusion: {IDENTIFIED}" in read(tmp_path / "r.html").text
    assert IDENTIFIED not in bench.report(C, ANN, file=saved)


def test_one_mark_in_two_cases_is_told_apart(bench):
    bench.keep("Ana", A, "A")
    fields = {"file": bench.lab.card, "markup": markup(A), "fast": True}
    bench.post("Ana", "latents", **fields, case="8", exhibit="card")
    bench.decide("Ana", A, ANN, "identification", status=409)
    bench.identify(A, ANN, latent=2)
    asked = [{}, {"case": "7"}, {"case": "8"}, {"mark": 1}, {"mark": 2}]
    shown = [IDENTIFIED in bench.report(A, ANN, **each) for each in asked]
    assert shown == [False, False, True, False, True]


def test_erasing_a_latent_leaves_no_note_on_its_file(bench):
    bench.keep("Ana", A, "A")
    whole_file = {"probe": bench.lab.sha256, "print": ANN, "conclusion": "inconclusive"}
    for who in "Ana", "Ben":
        bench.post(who, "decisions", **whole_file, note="Note-Secret")
    bench.rows("latent remove", 1)
    assert not any(b"Note-Secret" in data for data in contents(bench.lab.gallery).values())
    [listed] = bench.server.get("decisions", probe=bench.lab.sha256).json["decisions"]
    assert (listed["note_erased"], listed["standing"]) == (True, "verified")


# What version 1.0 did to this gallery, with Ana deciding and Ben verifying:
#   1 C          was kept, and solved as ann by decision 1, made after a search of mark A
#   2 B          was kept, searched, and rightly solved by decision 3
#   -            decision 5 excluded dan from mark C, and named no latent
#   3 moved      was mark A, was solved by decision 6, and was then revised to mark C
#   4 washed     had decision 8 disputed, and was solved by Ana's decision 10
#   -            decision 12 on loose.xyt was disputed, and named no latent
#   5 barred     had a hit excluded, which kept eve's later print from the queue
#   6 confirmed  was solved by `hits confirm` alone
#   7            was removed
@pytest.fixture
def old(tmp_path):
    return shutil.copytree(OLD / "gallery", tmp_path / "old.whorl")


def old_report(whorl, gallery, left, candidate):
    path = gallery.with_name("r.html")
    flags = ["--roi", f"{left},10,260,280", "--latent", "--fast", "--candidate", candidate]
    whorl("search", gallery, OLD / "card.png", *flags, "--report", path)
    return read(path).text


def casework_of(whorl, gallery):
    with serving(whorl, gallery) as server:
        files = [OLD / name for name in ("card.png", "washed.xyt", "loose.xyt")]
        lists = [checked(server).get("decisions", probe=sha256(each)).json for each in files]
    return (
        whorl("latent", "list", gallery, "--format", "csv").rows,
        whorl("hits", "list", gallery, "--all", "--format", "csv").rows,
        {each["decision"]: each for listed in lists for each in listed["decisions"]},
    )


def upgrade(whorl, gallery):
    whorl("latent", "reopen", gallery, 5)
    assert sql(gallery, "PRAGMA user_version") == [(3,)]


def test_an_old_gallery_reads_as_it_will_once_upgraded(whorl, old, tmp_path):
    stored = (old / "gallery.sqlite").read_bytes()
    before = casework_of(whorl, old)
    whorl("gallery", "check", old)
    whorl("gallery", "export", old, tmp_path / "before")
    assert (old / "gallery.sqlite").read_bytes() == stored
    kept = ["markups", "latents", "decisions"]
    columns = dict.fromkeys(kept, "*") | {
        "latents": "number, case_number, exhibit, name, added, sha256, source_name, source_print",
        "decisions": "number, verifies, time, examiner, probe, person, print, conclusion, note",
    }
    rows = [sql(old, f"SELECT {columns[table]} FROM {table}") for table in kept]

    upgrade(whorl, old)
    assert casework_of(whorl, old) == before
    assert [sql(old, f"SELECT {columns[table]} FROM {table}") for table in kept] == rows
    whorl("gallery", "check", old)
    whorl("gallery", "export", old, tmp_path / "after")
    for name in "latents.csv", "hits.csv", "decisions.csv":
        assert (tmp_path / "before" / name).read_text() == (tmp_path / "after" / name).read_text()
    log = whorl("gallery", "log", old, "--kind", "latent_reopen", "--format", "csv").rows
    assert [row["latent"] for row in log] == ["1", "3", "4"]


@pytest.mark.parametrize("upgraded", [False, True])
def test_an_old_decision_is_never_attached_by_guess(whorl, old, upgraded):
    if upgraded:
        upgrade(whorl, old)
    latents, _, decisions = casework_of(whorl, old)
    assert [(row["name"], row["id"], row["standing"]) for row in latents] == [
        ("C", "", ""),
        ("B", "bob", "verified"),
        ("moved", "", ""),
        ("washed", "", "disputed"),
        ("barred", "", ""),
        ("confirmed", "fay", "unverified"),
    ]
    facts = ["mark", "filed_under", "standing", "superseded"]
    assert {number: [each[key] for key in facts] for number, each in decisions.items()} == {
        1: [None, 1, "verified", False],
        3: [2, None, "verified", False],
        5: [None, None, "unverified", False],
        6: [None, 3, "verified", False],
        8: [4, None, "disputed", False],
        10: [4, None, "disputed", False],
        12: [None, None, "disputed", False],
    }
    text = old_report(whorl, old, 570, ANN)
    assert "conclusion: none recorded" in text
    assert "Decision 1 (its mark was not recorded)" in text
    assert "made on A" in text[text.index("Not known to be on this mark") :]
    assert f"conclusion: {IDENTIFIED}. Decision 3" in old_report(whorl, old, 290, BOB)


def test_work_goes_on_in_an_old_gallery(whorl, old, write_print):
    whorl("enroll", old, OLD / "cat.xyt")
    hits = whorl("hits", "list", old, "--format", "csv").rows
    waiting = {(hit["name"], hit["id"], hit["print"]) for hit in hits}
    assert waiting >= {("C", "cat", "8"), ("barred", "eve", "7")}
    assert "another region" in whorl("hits", "confirm", old, 2, status=1).err

    whorl("hits", "confirm", old, 3, "--actor", "Booking desk", status=1)
    settled = whorl("hits", "confirm", old, 3, "--actor", "Cy", "--format", "csv").rows
    assert settled[0]["outcome"] == "confirmed"
    with serving(whorl, old) as server:
        made = server.post("decisions/12/settlement", conclusion="exclusion", examiner="Cy").json
    assert (made["standing"], made["mark"], made["region"]) == ("verified", None, None)
    add = [write_print("new.xyt", 1), "--case", 8, "--exhibit", "cup", "--format", "csv"]
    assert whorl("latent", "add", old, *add).rows[0]["latent"] == "8"
    whorl("gallery", "check", old)


def test_an_old_gallery_without_its_log_is_upgraded(whorl, old):
    (old / "audit.sqlite").unlink()
    upgrade(whorl, old)
    assert sql(old, "SELECT mark FROM decisions WHERE number = 3") == [(2,)]


def test_the_upgrade_leaves_no_copy_behind_to_outlast_an_erasure(whorl, old):
    [(features,)] = sql(old, "SELECT template FROM markups WHERE latent = 2")
    traces = [b"made on A", b"made on B", b"made on C", b"card.png", b"smudged", features[-200:]]

    def left():
        return [trace for trace in traces if any(trace in data for data in contents(old).values())]

    assert left() == traces
    whorl("latent", "remove", old, 1, 2, 3, 5)
    assert left() == []
    whorl("gallery", "check", old)
