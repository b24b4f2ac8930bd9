"""Cases worked by ACE-V through the API: analysis, comparison, blind review and the report."""

import hashlib
import io
import json
import re
import shutil
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from examining import OF_VALUE, Examiner, numbered
from galleries import contents, sql
from lift_card import ANN, BOB, A, B, C, corners, make_lab, markup, roi
from openapi import OPERATIONS, checked, resolved
from PIL import Image
from serving import serving
from test_reports import Report

pytestmark = pytest.mark.sanitized
OLD = Path(__file__).resolve().parents[1] / "gallery/version-2-marks/gallery"


class Office:
    def __init__(self, whorl, lab, server):
        self.whorl, self.lab, self.server = whorl, lab, checked(server)
        self.ana, self.ben, self.cy = (
            Examiner(self.server, lab.tokens[name]) for name in ("Ana", "Ben", "Cy")
        )

    def rows(self, command, *flags, status=0):
        words = [*command.split(), self.lab.gallery, *flags, "--format", "csv"]
        return self.whorl(*words, status=status).rows

    def logged(self):
        return [row["kind"] for row in self.rows("gallery log")]


@contextmanager
def working(whorl, lab):
    with serving(whorl, lab.gallery, "--tokens", lab.staff, token=None) as server:
        yield Office(whorl, lab, server)
    whorl("gallery", "check", lab.gallery)


@pytest.fixture(scope="module")
def empty(whorl, synthetic, tmp_path_factory):
    return make_lab(whorl, synthetic, tmp_path_factory.mktemp("lab"))


@pytest.fixture(scope="module")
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


def copy_of(lab, folder):
    fields = {name: vars(lab)[name] for name in lab.__dataclass_fields__}
    return type(lab)(**fields).copied_to(folder)


@pytest.fixture
def fresh(whorl, empty, tmp_path):
    with working(whorl, empty.copied_to(tmp_path)) as office:
        yield office


@pytest.fixture
def office(whorl, concluded, tmp_path):
    with working(whorl, copy_of(concluded, tmp_path)) as office:
        yield office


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


def every_request(lab):
    """Each described route, with its fields aimed at case 1, mark 1 and print 1."""
    values = {
        "file": lab.card,
        "markup": markup(A),
        "probe": lab.sha256,
        "case": "2031-114",
        "exhibit": "Lift 1",
        "name": "M1",
        "marks": "[1, 2]",
        "conclusion": "exclusion",
        "against_print": ANN,
        "print": ANN,
        "id": "ann",
        "to": "png",
        "fast": True,
    }
    for (method, path), operation in OPERATIONS.items():
        taken = {resolved(each)["name"] for each in operation.get("parameters", [])}
        taken -= set(re.findall(r"{(\w+)}", path))
        for body in operation.get("requestBody", {}).get("content", {}).values():
            taken |= set(resolved(body["schema"])["properties"])
        fields = {name: value for name, value in values.items() if name in taken}
        if path == "cases":
            fields = {"owner": "Ana"} if method == "GET" else fields
        yield method, re.sub(r"{\w+}", "1", path), fields


def told(office, token, spared):
    """What each route answers; an archive is unpacked."""
    answers = {}
    for method, path, fields in every_request(office.lab):
        if (method, path) in spared or path == "openapi.json":
            continue
        if method == "GET":
            fields = {name: json.dumps(value).strip('"') for name, value in fields.items()}
        send = office.server.get if method == "GET" else office.server.post
        answer = send(path, token=token, status=None, **fields)
        assert answer.status < 500, path
        kind, body = answer.headers.get_content_type(), answer.body
        if kind == "application/zip":
            body = zipfile.ZipFile(io.BytesIO(body)).read("case.json")
        if not kind.startswith("image/") and kind != "application/octet-stream":
            answers[method, path] = body.decode()
    return answers


def leaks(answers):
    """The routes that give a name, a conclusion, a note, the first examiner's markup or a score."""
    secrets = r"\bAna\b|-Secret|identification|left_loop|levels:3|\"late\":true|\"score\"|Score"
    return {route for route, text in answers.items() if re.search(secrets, text)}


def test_no_route_gives_a_blind_verifier_what_is_withheld(office, whorl, concluded):
    """The verifier has the token that can do most. The same walk shows Ana all her secrets."""
    token = whorl("token", "Root", "--role", "admin", "--tokens", office.lab.staff).out.strip()
    root = Examiner(office.server, token)
    ending = {("POST", path) for path in ["reviews/1/release", "marks/1/conclusion", "remove"]}
    scoring = {("POST", path) for path in ["search", "verify", "report", "intake"]}

    [waiting] = root.get("reviews")["reviews"]
    assert (waiting["mark"], waiting["case"]) == (None, None)
    before = told(office, token, ending | {("POST", "reviews/1/take")})
    assert leaks(before) <= scoring  # of a file that they sent themselves
    assert "withheld" in before["POST", "report"]

    taken = root.post("reviews/1/take")
    assert (taken["blind"], taken["case"], taken["reviews"][0]["print"]) == (True, None, None)
    assert leaks(told(office, token, ending)) == set()
    assert root.analyse(1, value="exclusion", pattern="arch")["reviews"][0]["print"] == ANN
    held = told(office, token, ending)
    assert leaks(held) == set()
    assert all("withheld" in held[route] for route in scoring)
    elsewhere = {"file": concluded.card, "case": "mine", "exhibit": "copy", "fast": True}
    office.server.post("latents", token=token, status=409, **elsewhere)
    assert (
        Image.open(io.BytesIO(root.page("images/1/view"))).size == Image.open(concluded.card).size
    )
    assert "another print" in root.refused("marks/1/conclusion", print=BOB, conclusion="exclusion")

    changing = {(method, path) for method, path, _ in every_request(office.lab) if method == "POST"}
    shown = leaks(told(office, office.ana.token, changing - scoring - {("POST", "marks/lookup")}))
    assert {path for _, path in shown} >= {
        *["cases", "cases/1", "cases/1/report", "cases/1/export", "images/1", "marks", "marks/1"],
        *["decisions", "marks/lookup", "latents", "latents/1", "search", "verify", "report"],
    }
    assert root.conclude(1, ANN, "exclusion")["standing"] == "disputed"
    assert root.get("marks/1")["decisions"][0]["examiner"] == "Ana"


def test_a_review_is_for_one_examiner_who_has_not_worked_on_the_case(office, concluded):
    ana, ben, cy = office.ana, office.ben, office.cy
    assert ana.get("reviews")["reviews"] == []
    assert "not worked on" in ana.refused("reviews/1/take")
    assert "cannot be closed" in ana.refused("cases/1", state="closed")
    ben.post("reviews/1/take")
    assert "has taken" in cy.refused("reviews/1/take")
    assert "only its holder" in cy.refused("reviews/1/release")
    ana.post("cases/1", owner="Ben")
    assert ben.get("reviews")["reviews"] == []
    assert cy.review("identification", concluded.pairs[:4]) == {
        "decision": 1,
        "role": "verifier",
        "standing": "verified",
    }
    assert [row["state"] for row in office.rows("case show", "2031-114")][0] == "identified"
    assert [(row["id"], row["standing"]) for row in office.rows("latent list")] == [
        ("ann", "verified")
    ]

    ana.analyse(2)
    ana.conclude(2, ANN, "exclusion", blind=False)
    [waiting] = ben.get("reviews")["reviews"]
    assert (waiting["case"], waiting["mark"]) == ("2031-114", 2)
    ben.review("exclusion")
    assert not ben.get("marks/2")["decisions"][0]["verifications"][0]["blind"]


def settle(office, pairs):
    assert office.ben.review("inconclusive", note="Ben-Doubts")["standing"] == "disputed"
    for party in office.ana, office.ben:
        home = party.get("home")
        assert ([each["mark"] for each in home["disputes"]], home["reviews"]) == ([1], [])
    assert [each["kind"] for each in office.cy.get("home")["reviews"]] == ["dispute"]
    office.cy.get("marks/1", 409)
    settled = office.cy.review("identification", pairs[:5])
    assert (settled["role"], settled["standing"]) == ("third_examiner", "verified")


def test_a_report_has_the_dispute_names_no_candidate_and_is_kept(office, concluded, tmp_path):
    ana = office.ana
    settle(office, concluded.pairs)
    ana.analyse(3, value="none")
    ana.analyse(2)
    ana.post("marks/2/analysis", analysis={"value": "exclusion"}, version=1)
    ana.conclude(2, BOB, "exclusion", note="bob has a scar")
    office.rows("case heading", "City <Bureau>")
    assert "Draft, not issued" in Report(ana.page("cases/1/report")).text
    issued = ana.page(f"reports/{ana.post('cases/1/reports')['report']}")
    text = Report(issued).text
    for expected in [
        "City <Bureau>",
        "identification, verified, after a dispute: ann",
        "disputed, then settled",
        "Verifier, blind",
        "Ben-Doubts",
        "with the pairs of Ana",
        "with the pairs of Cy",
        "in comparison",
        "levels:3,97",
        "Of no value",
        "Compared with 1 candidate",
    ]:
        assert expected in text
    assert "bob" not in text
    assert re.findall("was frozen, to: (.{13})", text) == ["for exclusion"]

    ana.pair(2, BOB, [], named=True)
    ana.conclude(2, BOB, "exclusion")
    office.rows("case report", "2031-114", "--issue", "-o", tmp_path / "second.html")
    assert "exclusion, not verified: bob" in Report((tmp_path / "second.html").read_bytes()).text
    office.rows("case report", "2031-114", "--reprint", 1, "-o", tmp_path / "first.html")
    assert (tmp_path / "first.html").read_bytes() == issued
    [touched] = office.rows("gallery remove", "bob", "--dry-run")
    assert (touched["mark"], touched["comparisons"], touched["in_review"]) == ("2", "1", "yes")
    preview = office.whorl("gallery", "remove", office.lab.gallery, "bob", "--dry-run")
    assert "issued reports: 1" in preview.err
    office.rows("gallery remove", "bob")
    assert [each["erased"] for each in ana.get("cases/1")["reports"]] == [False, True]
    assert ana.page("reports/1") == issued
    assert {
        *["case_add", "image_add", "mark_add", "analysis_save", "analysis_freeze", "search"],
        *["comparison", "comparison_save", "decision", "review_take", "verification"],
        *["heading_set", "report_issue"],
    } <= set(office.logged())


@pytest.mark.parametrize(
    ("erasure", "gone"),
    [
        (["gallery remove", "ann"], rb"(Note|Draft)-Secret|\"named\"|Case report"),
        (["latent remove", 1], rb"(Note|Draft|Analysis)-Secret|\"named\"|Case report"),
        (["case remove", "2031-114"], rb"-Secret|2031-114|Lift 1|Case report"),
    ],
    ids=["person", "mark", "case"],
)
def test_erasure_covers_the_examiners_work(whorl, concluded, tmp_path, erasure, gone):
    gallery = copy_of(concluded, tmp_path).gallery
    whorl("case", "report", gallery, "2031-114", "--issue", "-o", tmp_path / "report.html")
    assert re.search(gone, contents(gallery)[gallery / "gallery.sqlite"])
    whorl(*erasure[0].split(), gallery, erasure[1])
    assert not any(re.search(gone, data) for data in contents(gallery).values())
    assert sql(gallery, "SELECT count(*) FROM reviews") == [(0,)]
    whorl("gallery", "check", gallery)


def test_erasing_a_record_erases_just_the_reports_that_show_it(
    whorl, concluded, synthetic, tmp_path
):
    gallery = copy_of(concluded, tmp_path).gallery
    for other in sorted((synthetic / "probes").iterdir())[:2]:
        whorl("enroll", gallery, other, "--id", "ann", "--add", "--fast")
    whorl("case", "report", gallery, "2031-114", "--issue", "-o", tmp_path / "report.html")
    ((shown,),) = sql(gallery, f"SELECT record FROM prints WHERE number = {ANN}")
    ((unshown,),) = sql(gallery, "SELECT max(number) FROM records")
    for record, kept in ((unshown, True), (shown, False)):
        whorl("gallery", "remove", gallery, "ann", "--record", record)
        assert any(b"Case report" in data for data in contents(gallery).values()) == kept
    whorl("gallery", "check", gallery)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("UPDATE analyses SET frozen_document = document", "analysis 1"),
        ("UPDATE decisions SET basis = replace(basis, 'high', 'low')", "decision 1"),
        ("UPDATE reports SET html = x'00'", "report 1"),
    ],
)
def test_check_finds_altered_work_in_a_backup(whorl, concluded, tmp_path, change, complaint):
    gallery = tmp_path / "backup"
    whorl("gallery", "backup", concluded.gallery, gallery)
    whorl("case", "report", gallery, "2031-114", "--issue", "-o", tmp_path / "report.html")
    sql(gallery, change)
    assert f"{complaint} is not as entry" in whorl("gallery", "check", gallery, status=None).err


def tables(archive):
    return json.loads(zipfile.ZipFile(archive).read("case.json"))


def test_a_case_is_carried_whole_to_another_gallery(office, concluded, empty, whorl, tmp_path):
    settle(office, concluded.pairs)
    minutiae = [{"x": 400 + n, "y": 20 * n} for n in range(2, 8)]
    points = [{"type": "core", "x": 450, "y": 100}, {"type": "delta", "x": 500, "y": 200}]
    office.ana.analyse(2, features=numbered(minutiae + points), pattern="tented_arch")
    (x, y), _, (right, bottom), _ = corners(C)
    freehand = [(x + n, y) for n in range(150)] + [(right, y), (right, bottom), (x, bottom)]
    office.ana.post("marks/3", region=[{"x": x, "y": y} for x, y in freehand])
    issued = office.ana.page(f"reports/{office.ana.post('cases/1/reports')['report']}")
    office.server.post(
        "cases/1/images", file=concluded.card, exhibit="Lift 2", token=office.ana.token
    )
    archive, again = tmp_path / "case.zip", tmp_path / "again.zip"
    office.rows("case export", "2031-114", "-o", archive, "--fast")
    assert "case_export" in office.logged()
    unpacked = zipfile.ZipFile(archive)
    assert unpacked.read(f"files/{concluded.sha256}") == concluded.card.read_bytes()
    efs = [unpacked.extract(f"marks/{mark}.lffs", tmp_path) for mark in (1, 2, 3)]
    assert b"2.010:2031-114" in Path(efs[0]).read_bytes()
    assert office.rows("search", efs[0], "--fast")[0]["id"] == "ann"
    assert whorl("inspect", efs[1], "--format", "csv").rows[0]["minutiae"] == "6"
    fields = dict(re.findall(rb"\x1d9\.(3\d\d):([^\x1c\x1d]*)", Path(efs[1]).read_bytes()))
    assert fields[b"307"] == b"AU\x1fTA"
    left, top = map(int, fields[b"300"].split(b"\x1f")[2:4])
    for field, point in zip([b"320", b"321"], points, strict=True):
        x, y = map(int, fields[field].split(b"\x1f"))
        assert [round(n * 500 / 2540) for n in (left + x, top + y)] == [point["x"], point["y"]]

    polygon = re.search(rb"9\.300:[^\x1d]*\x1f([^\x1d]*)", Path(efs[2]).read_bytes())[1].split(b"-")
    assert len(polygon) == 99
    assert sum(not corner.endswith(b",0") for corner in polygon) == 2
    assert not any(each.external_attr for each in unpacked.infolist())

    other = empty.copied_to(tmp_path / "other")
    [row] = whorl("case", "import", other.gallery, archive, "--format", "csv").rows
    assert (row["marks"], row["decisions"], row["without_print"]) == ("3", "2", "0")
    assert "already" in whorl("case", "import", other.gallery, archive, status=1).err
    whorl("case", "export", other.gallery, "2031-114", "-o", again, "--fast")
    assert tables(again) == tables(archive)
    assert (
        sql(other.gallery, "SELECT source_size FROM images")
        == [(concluded.card.stat().st_size,)] * 2
    )
    whorl("gallery", "check", other.gallery)

    bare = tmp_path / "bare.whorl"
    assert whorl("case", "import", bare, archive, "--format", "csv").rows[0]["without_print"] == "2"
    whorl("case", "report", bare, "2031-114", "--reprint", 1, "-o", tmp_path / "1.html")
    assert (tmp_path / "1.html").read_bytes() == issued
    whorl("case", "report", bare, "2031-114", "-o", tmp_path / "2.html")
    text = Report((tmp_path / "2.html").read_bytes()).text
    assert "after a dispute: ann" in text
    assert "not authenticated" in text
    whorl("gallery", "check", bare)


def repacked(archive, path, change):
    """As another program would save it, deflated, after `change` has had its members."""
    old = zipfile.ZipFile(archive)
    members = {name: old.read(name) for name in old.namelist()} | {"case.json": tables(archive)}
    change(members)
    members["case.json"] = json.dumps(members["case.json"])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in members.items():
            new.writestr(name, content)
    return path


def test_a_damaged_archive_adds_nothing(whorl, concluded, tmp_path):
    whorl("gallery", "export", concluded.gallery, tmp_path / "out")
    archive, gallery = tmp_path / "out/cases/1.zip", tmp_path / "new.whorl"
    source = f"files/{concluded.sha256}"
    changes = {
        "has been changed": lambda members: members.update({source: b"another image"}),
        "has no files/": lambda members: members.pop(source),
        "upgrade Whorl": lambda members: members["case.json"].update(version=2),
        "marks 1: image": lambda members: members["case.json"]["marks"][0].update(image=9),
        "marks 1 is incomplete": lambda members: members["case.json"].update(markups=[]),
        "conclusion": lambda members: members["case.json"]["decisions"][0].update(conclusion=9),
        "verifies": lambda members: members["case.json"]["decisions"][0].update(verifies=9),
        "100 times its size": lambda members: members.update({source: bytes(20 << 20)}),
    }
    bad = {
        complaint: repacked(archive, tmp_path / f"{number}.zip", change)
        for number, (complaint, change) in enumerate(changes.items())
    }
    (tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:-40])
    card = concluded.card.read_bytes()
    (tmp_path / "bit.zip").write_bytes(archive.read_bytes().replace(card, card[::-1]))
    bad |= {"damaged in the archive": tmp_path / "bit.zip"}
    bad |= {"cut short": tmp_path / "cut.zip", "not a ZIP": concluded.card}
    said = whorl("case", "import", gallery, *bad.values(), status=1).err.splitlines()
    for (complaint, path), line in zip(bad.items(), said, strict=False):
        assert complaint in line
        assert path.name in line
    assert len(said) >= len(bad)
    assert sql(gallery, "SELECT count(*) FROM cases") == [(0,)]
    assert not list(gallery.glob("sources/*/*"))
    whorl("case", "import", gallery, repacked(archive, tmp_path / "same.zip", lambda _: None))


def test_a_case_whose_image_is_missing_is_a_fault_of_the_export(whorl, concluded, tmp_path):
    gallery = copy_of(concluded, tmp_path).gallery
    [image] = gallery.glob(f"sources/*/{concluded.sha256}")
    image.unlink()
    assert "cases/1.zip" in whorl("gallery", "export", gallery, tmp_path / "out", status=3).err


def test_old_casework_joins_the_cases_and_is_exported_whole(whorl, empty, tmp_path):
    old, new = shutil.copytree(OLD, tmp_path / "old"), tmp_path / "new"
    digest = hashlib.sha256((old / "gallery.sqlite").read_bytes()).digest()

    def states(gallery):
        cases = whorl("case", "list", gallery, "--format", "csv").rows
        shown = [whorl("case", "show", gallery, row["case"], "--format", "csv") for row in cases]
        marks = [(row["name"], row["state"]) for each in shown for row in each.rows]
        return [(row["case"], row["owner"], row["reviews"]) for row in cases], marks

    unread = states(old)
    assert ("washed", "dispute") in unread[1]
    whorl("gallery", "export", old, tmp_path / "out")
    assert hashlib.sha256((old / "gallery.sqlite").read_bytes()).digest() == digest
    whorl("latent", "search", old)
    assert states(old) == unread

    whorl("enroll", new, "--manifest", tmp_path / "out/manifest.csv", "--add", "--fast")
    rows = whorl("case", "import", new, tmp_path / "out/cases", "--format", "csv").rows
    assert {row["without_print"] for row in rows} == {"0"}
    assert states(new) == unread
    said = "SELECT time, examiner, conclusion, note, id FROM decisions, people"
    said += " WHERE person = people.number ORDER BY 1, 2, 3, 4, 5"
    assert sql(new, said) == sql(old, said)
    whorl("case", "import", new, tmp_path / "out/cases", status=1)

    with working(whorl, type(empty)(**vars(empty) | {"gallery": old})) as office:
        assert office.cy.review("exclusion")["role"] == "third_examiner"
        for case in office.cy.get("cases")["cases"]:
            assert b"End of report" in office.cy.page(f"cases/{case['number']}/report")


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


def test_links_join_marks_of_one_finger_in_different_cases_once(whorl, empty, tmp_path):
    gallery = empty.copied_to(tmp_path).gallery

    def keep(case, name, file, *flags):
        names = ["--case", case, "--exhibit", "x", "--id", name, "--no-search", "--fast"]
        whorl("latent", "add", gallery, file, *names, *flags)

    def links(*flags):
        return whorl("latent", "links", gallery, *flags, "--format", "json").json

    def pairs(*flags):
        return sorted((each["name"], each["other_name"]) for each in links(*flags)["results"])

    turned = tmp_path / "turned.png"
    Image.open(empty.sources[A]).rotate(90, expand=True).save(turned, dpi=(500, 500))
    keep("1", "a", empty.card, *roi(A), "--orientation", 0)
    keep("1", "b", empty.card, *roi(B))
    keep("1", "b again", empty.sources[B])
    assert pairs() == []
    keep("2", "a turned", turned)
    keep("2", "c", empty.sources[C])
    assert pairs("--no-search") == []
    found = links()
    [link] = found["results"]
    assert (link["case"], link["other_case"], found["comparisons"]) == ("1", "2", 2 * 3 * 2)
    assert link["fpir"] == pytest.approx(12 * link["fmr"], rel=0.02)
    keep("3", "c too", empty.card, *roi(C))
    assert pairs() == [("a", "a turned"), ("c", "c too")]
    assert pairs("--case", "3") == [("c", "c too")]
    searches = whorl("gallery", "log", gallery, "--kind", "link_search", "--format", "csv").rows
    assert [len(json.loads(each["details"])["latents"]) for each in searches] == [5, 1]
    whorl("latent", "remove", gallery, 1)
    assert pairs() == [("c", "c too")]
