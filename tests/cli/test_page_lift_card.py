"""A whole case at the workstation, in a real browser."""

import re

from playwright.sync_api import expect
from workstation import (
    HTML,
    RULER,
    comparing,
    freeze,
    near,
    pair_by_hand,
    places,
)

pytest_plugins = ["page_fixtures"]


def conclude(desk, conclusion, outcome):
    desk.click(conclusion, "Conclude…")
    desk.answer("Record")
    desk.shows("#notices", outcome)


def review(desk, lift, mark, person, conclusion, outcome):
    """Takes the oldest in the queue, which must show nothing of anyone else's work."""
    desk.click("Verification")
    desk.click("Take")
    desk.shows(".heading", "Blind")
    desk.shows("#feature-counts", "0 minutiae marked")
    freeze(desk)
    desk.press("s", "w")
    pair_by_hand(desk, lift, mark, person)
    assert not re.search(r"Ana\b|2031|Score|Accept|Hit", desk.page.inner_text("#screen"))
    conclude(desk, conclusion, outcome)


def outline_the_lift(ana, lift):
    ana.click("New case…")
    ana.answer("Open the case", case="2031-114", title=HTML)
    ana.shows(".facts", HTML)
    ana.drop(f"{HTML}.png", lift.photograph)
    ana.answer("Add", exhibit="Lift 1")
    ana.shows("#scale", "not known")
    expect(ana.page.get_by_role("button", name="Find marks")).to_be_disabled()
    ana.viewer("Image").click(*RULER)
    ana.answer("Set the scale", length="4,0", unit="cm")
    ana.shows("#scale", re.compile(r"(499|500|501) ppi, measured on 40 mm"))
    expect(ana.page.locator(".proposal")).to_have_count(3)
    ana.click("Accept all")
    ana.shows(".outlines", "M3")


def test_a_lift_card_from_intake_to_an_issued_report(lab, lift):
    ana = lab.sit("Ana")
    outline_the_lift(ana, lift)

    # What is marked while the server is down is saved once it is back.
    ana.click("Analyse")
    mark = ana.viewer("Mark")
    port = lab.stop()
    ana.click("Ending")
    mark.drag(lift.on_mark(0, 100, 100), lift.on_mark(0, 100, 60))
    ana.shows(".banner", "Not saved")
    lab.start(port)
    ana.saved()
    ana.page.reload()
    ana.shows("#feature-counts", "1 minutia marked")
    expect(ana.page.get_by_role("link", name="Comparison")).to_have_count(0)

    freeze(ana)
    comparing(ana, "Ann Archer")
    expect(ana.page.locator(".score, #score, .offer button")).to_have_count(0)
    ana.press("w")
    ana.page.click(".offer button")
    ana.page.get_by_label("Note").fill(HTML)
    conclude(ana, "Identification", "waits for a verifier")
    ana.go("marks/2")
    freeze(ana)
    pair_by_hand(ana, lift, 1, "Bob Baker")
    conclude(ana, "Identification", "waits for a verifier")
    ana.go("marks/3")
    freeze(ana)
    ana.shows("#prints", "Search the prints on file")

    ben = lab.sit("Ben")
    ben.click("Cases")
    ben.shows("tbody", "Withheld")
    review(ben, lift, 0, "Ann Archer", "Identification", "now verified")
    review(ben, lift, 1, "Bob Baker", "Inconclusive", "a third examiner")
    ben.shows("#screen", "Nothing waits")
    ana.click("Home")
    ana.shows(".card:has-text('Your disputes')", "M2")
    review(lab.sit("Cy"), lift, 1, "Bob Baker", "Identification", "now verified")

    dee = lab.sit("Dee")
    dee.click("Intake")
    dee.fill(id="S3", full_name="Cat Cooper", born="1990-01-31")
    dee.drop("cooper.png", lift.sources[2].read_bytes())
    dee.shows("#notices", "1 new hit")
    ana.click("Home")
    ana.page.locator(".card:has-text('Hits on your marks')").get_by_text("M3").click()
    pair_by_hand(ana, lift, 2, "Cat Cooper")
    conclude(ana, "Identification", "waits for a verifier")
    review(ben, lift, 2, "Cat Cooper", "Identification", "now verified")

    ana.go("marks/2/conclusions")
    said = "Third examiner, blind: Cy.*Examiner: Ana.*Inconclusive.*Verifier, blind: Ben"
    ana.shows("aside", re.compile(said))
    disputed, _ = lab.api_of(ana).get("marks/2")["decisions"]
    for opinion in disputed, *disputed["verifications"]:
        pairs = opinion["basis"]["pairs"]
        assert places(each["mark"] for each in pairs)[0] == near(lift.on_mark(1, 70, 90))
        assert places(each["print"] for each in pairs)[1] == near(lift.on_print(1, 160, 190))

    ana.click("2031-114")
    expect(ana.page.locator(".image-entry .tag")).to_have_text(["Identified"] * 3)
    ana.click("Case report", "Issue…")
    ana.answer("Issue")
    ana.shows("dialog h2", "as issued")
    report = ana.report()
    for name, person in ("M1", "Ann Archer"), ("M2", "Bob Baker"), ("M3", "Cat Cooper"):
        assert re.search(rf"{name}\s+Identification, verified.*{person}", report)
    assert HTML in report and "Draft" not in report and re.search("(?i)inconclusive", report)
    ana.click("Close", "Reprint")
    assert ana.report() == report
