"""Carrying a case to another gallery."""

import hashlib
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from examining import numbered
from galleries import sql
from lift_card import C, corners
from offices import copy_of, settle, working
from test_reports import Report

pytest_plugins = ["office_fixtures"]
pytestmark = pytest.mark.sanitized
OLD = Path(__file__).resolve().parents[1] / "gallery/version-2-marks/gallery"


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


@pytest.mark.parametrize("same", [True, False])
def test_a_mark_is_solved_as_the_same_person_only(whorl, empty, tmp_path, same):
    """It is solved by id, so that no decision or hit tells of the person's print."""
    first, other, archive = empty.copied_to(tmp_path).gallery, tmp_path / "g", tmp_path / "7.zip"
    mark = empty.sources[C], "--case", 7, "--exhibit", "door", "--fast", "--no-search"
    whorl("latent", "add", first, *mark)
    whorl("latent", "solve", first, 1, "--id", "ann")
    whorl("case", "export", first, 7, "-o", archive, "--fast")
    whorl("enroll", other, empty.sources[0 if same else 1], "--id", "ann", "--fast")
    whorl("case", "import", other, archive)
    assert sql(other, "SELECT solved IS NOT NULL, person FROM marks") == [(1, 1 if same else None)]
    whorl("gallery", "check", other)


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
