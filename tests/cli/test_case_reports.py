"""A case's report, and the erasing and checking of examiners' work."""

import re

import pytest
from examining import Examiner
from galleries import contents, sql
from lift_card import ANN, BOB, C, markup
from offices import copy_of, settle
from serving import add_user
from test_reports import Report

pytest_plugins = ["office_fixtures"]
pytestmark = pytest.mark.sanitized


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


def test_a_mark_in_an_issued_report_goes_only_by_the_right_to_erase(office, whorl):
    ana = office.ana
    ana.post("marks/3/removal")
    ana.post("cases/1/reports")
    later = ana.post("images/1/marks", **markup(C))["mark"]
    ana.post(f"marks/{later}/removal")
    assert "issued report" in ana.refused("marks/2/removal")
    ana.post("marks/2/erasure", 403)
    assert b"End of report" in ana.page("reports/1")
    add_user(whorl, office.lab.gallery, "Ola", "manager")
    Examiner(office.server, office.server.sign_in("Ola")).post("marks/2/erasure")
    for gone in "marks/2", "reports/1":
        ana.get(gone, 404)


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
