"""Intake, accounts, links and exchange at the workstation."""

import re
import zipfile
from urllib.parse import quote

from browsing import desk_at
from playwright.sync_api import expect
from serving import TOKEN, serving
from workstation import HTML, comparing, freeze

pytest_plugins = ["page_fixtures"]


def test_intake_expunging_and_accounts(lab, lift):
    root = lab.sit("Root")
    root.click("Users", "New user…")
    root.answer("Add", name=HTML, role="booking", password="a first long password")
    root.shows("tbody", HTML)
    clerk = lab.sit()
    clerk.fill(name=HTML, password="not the password")
    clerk.click("Sign in")
    expect(clerk.page.locator("dialog .problem")).not_to_be_empty()
    clerk.sign_in(HTML, "a first long password")
    fresh = dict.fromkeys(["fresh", "again"], "a password of my own")
    clerk.answer("Change password", password="a first long password", **fresh)
    expect(clerk.page.locator("#sections a")).to_have_text(["People", "Intake", "Quick search"])

    clerk.click("Intake")
    clerk.fill(id="S9")
    clerk.drop("notes.txt", b"no print")
    clerk.shows(".outcomes", "Skipped")
    clerk.drop("again.png", lift.sources[1].read_bytes())
    clerk.shows(".held", "May already be on file as Bob Baker (S2)")
    assert lab.server.get("gallery").json["people"] == 2
    clerk.click("Enrol as S9")
    clerk.shows(".plain", "Enrolled")

    fields = {"file": lift.sources[1], "latent": True, "case": "2031-116", "exhibit": "cup"}
    lab.server.post("latents", name="M1", fast=True, **fields)
    root.click("People")
    root.fill(q="bob")
    expect(root.page.locator("tbody tr")).to_have_count(1)
    root.click("S2", "Expunge…")
    root.shows("dialog", re.compile("2031-116 / cup / M1.*Erased: 1 hit"))
    root.answer("Erase for good", reason="Order 17 of 2031")
    root.shows("h1", "People")
    root.click("Audit log")
    root.shows("tbody", "Order 17 of 2031")
    root.click("Check the chain")
    root.shows("dialog", "intact")

    root.click("Close", "Tokens", "New token…")
    root.answer("Issue", name="feed", role="reader")
    secret = root.page.inner_text(".secret")
    lab.server.get("people", token=secret)
    root.click("Close", "Revoke…")
    root.answer("Revoke")
    lab.server.get("people", token=secret, status=401)
    session = lab.api_of(root)
    root.click("Sign out")
    root.shows("dialog", "Sign in")
    session.get("session", status=401)


def test_a_shared_token_templates_links_and_exchange(whorl, lab, lift, tmp_path):
    template = tmp_path / "mark.fmr"
    template.write_bytes(lab.server.post("extract", file=lift.sources[0], to="iso").body)
    lab.server.post("enroll", file=template, id="T1")
    lab.server.post("latents", file=template, case="2031-117", exhibit="cup", name="M1")
    zoe = lab.sit(token=TOKEN)
    zoe.fill(name="ana")
    zoe.click("Continue")
    zoe.shows("dialog .problem", "must sign in")
    zoe.answer("Continue", name="Zoë")
    assert TOKEN not in zoe.page.url
    lab.server.send(
        "GET", "home", None, {"Whorl-Examiner": quote("Zoë")}, lab.server.sign_in("Ana"), 400
    )

    zoe.click("Quick search")
    zoe.shows("h1", "Drop")
    zoe.drop(template.name, template.read_bytes())
    zoe.click("Search")
    zoe.page.click(".print-row:has-text('T1')")
    expect(zoe.page.locator(".warnings")).to_have_text(["No image: minutiae only"] * 2)
    zoe.click("Add to a case…")
    zoe.answer("Add", case="2031-118", exhibit="door")
    zoe.click("Accept", "Analyse")
    freeze(zoe)
    zoe.page.click(".print-row:has-text('T1')")
    comparing(zoe, "T1")
    zoe.click("Inconclusive", "Conclude…", "Have it verified blind")
    zoe.answer("Record")
    zoe.click("Conclusions")
    zoe.shows(".decision", "Zoë (name taken on trust)")

    zoe.click("Links", "Search now")
    zoe.shows("tbody", re.compile("2031-11[78].*2031-11[78]"))
    zoe.click("2031-118", "Export…")
    archive = zoe.download(lambda: zoe.answer("Export"))
    assert any(name.endswith(".lffs") for name in zipfile.ZipFile(archive).namelist())
    whorl("enroll", tmp_path / "county.whorl", template)
    with (
        serving(whorl, tmp_path / "county.whorl") as county,
        desk_at(lab.window, county.url) as there,
    ):
        there.click("Use a token")
        there.answer("Sign in", token=TOKEN)
        there.answer("Continue", name="Zoë")
        there.click("Cases")
        with there.page.expect_file_chooser() as picking:
            there.click("Import…")
        picking.value.set_files(archive)
        there.shows(".image-entry", "M1")
        there.click("Cases")
        there.fill(text="no such case")
        there.shows("#screen", "No case fits")
