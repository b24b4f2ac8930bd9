"""Several marks on one card, and several examiners, in the examiner's page."""

import re
from contextlib import ExitStack

import pytest
from browsing import Viewer, chromium, desk_at
from lift_card import A, B, C, corners, make_lab
from playwright.sync_api import expect
from serving import serving


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def original(whorl, synthetic, tmp_path_factory):
    return make_lab(whorl, synthetic, tmp_path_factory.mktemp("lab"))


@pytest.fixture
def lab(original, tmp_path):
    return original.copied_to(tmp_path)


@pytest.fixture
def sit(whorl, browser, lab):
    """Signs an examiner in, at a desk of their own."""
    with (
        serving(whorl, lab.gallery, "--tokens", lab.staff, "--threads", 1) as server,
        ExitStack() as desks,
    ):

        def sit_down(name):
            desk = desks.enter_context(desk_at(browser, server, lab.tokens[name]))
            desk.shows("#user-name", name)
            return desk

        yield sit_down


def open_file(desk, path):
    desk.drop(path.name, path.read_bytes())
    expect(desk.page.locator("#file-name")).to_have_text(path.name)


def open_kept(desk, number):
    desk.page.click("#unsolved-tab")
    desk.page.get_by_role("button", name=f"Open latent {number}").click()
    desk.shows("#file-facts", f"kept as latent {number}")


def outline(desk, mark):
    desk.page.click("#latent-tab")
    desk.page.click("#region-tool")
    viewer = Viewer(desk.page, "#latent-viewer")
    for corner in corners(mark):
        viewer.click(corner)
    desk.answer_to("extract", lambda: desk.press("Enter"))


def keep(desk, name=None):
    page = desk.page
    page.click("#keep")
    expect(page.locator("#keep-dialog")).to_be_visible()
    if name:
        for field, text in ("case", "7"), ("exhibit", "card"), ("name", name):
            page.fill(f"#keep-{field}", text)
    page.click("#keep-dialog .primary")


def search(desk, candidate=None):
    """The card of the candidate, which is then the one compared."""
    desk.page.click("#latent-tab")
    desk.answer_to("marks/lookup", lambda: desk.page.click("#search"))
    expect(desk.page.locator("#compare-screen")).to_be_visible()
    if candidate:
        card = desk.page.locator(".candidate", has=desk.page.get_by_title(candidate, exact=True))
        card.click()
        return card
    return None


def record(desk, conclusion, verb):
    desk.page.check(f"#decision-form [value={conclusion}]")
    expect(desk.page.locator("#record")).to_have_text(verb)
    desk.page.click("#record")


def report_of(desk):
    desk.page.click("#report")
    body = desk.page.frame_locator("#report-page iframe").locator("body")
    expect(body).to_contain_text("End of report")
    text = body.text_content()
    desk.page.click("#report-dialog [data-close]")
    return text


def chosen(desk, selector):
    return expect(desk.page.locator(f"{selector} option:checked"))


def test_each_mark_of_a_card_has_its_own_conclusions(sit, lab, tmp_path):
    ana = sit("Ana")
    open_file(ana, lab.card)
    outline(ana, C)
    keep(ana, "3C")
    chosen(ana, "#mark").to_have_text("3C, latent 1")
    outline(ana, A)
    chosen(ana, "#mark").to_have_text("A new mark")
    expect(ana.page.locator("#keep")).to_have_text("Keep unsolved")
    card = search(ana, "ann")
    record(ana, "identification", "Record")
    expect(card).to_contain_text("identification, unverified")

    ben = sit("Ben")
    open_file(ben, lab.card)
    ben.page.select_option("#mark", label="Mark 2, not kept")
    ben.shows("#region-summary", "4 corners")
    card = search(ben, "ann")
    record(ben, "identification", "Verify")
    expect(card).to_contain_text("identification, verified")

    outline(ana, C)
    card = search(ana, "ann")
    expect(card.locator(".tag")).to_have_count(0)
    assert "conclusion: none recorded" in report_of(ana)
    record(ana, "exclusion", "Record")
    expect(card).to_contain_text("exclusion, unverified")

    outline(ana, B)
    ana.page.click("#keep")
    expect(ana.page.locator("#keep-name")).to_have_value("card")
    expect(ana.page.locator("#keep-as")).to_be_hidden()
    ana.page.fill("#keep-name", "3C")
    ana.press("Enter")
    ana.shows("#keep-dialog .problem", "another name")
    ana.was_refused(409)
    ana.page.fill("#keep-name", "3B")
    ana.press("Enter")
    chosen(ana, "#mark").to_have_text("3B, latent 3")
    ana.page.click("#unsolved-tab")
    rows = [re.compile("3C.*unsolved"), re.compile("3B.*1 lead waiting")]
    expect(ana.page.locator("#latents tr")).to_have_text(rows)

    outline(ana, A)
    open_file(ana, ana.save_efs(tmp_path / "card.lffs"))
    expect(search(ana, "ann")).to_contain_text("identification, verified")


def test_a_dispute_shows_until_it_is_settled(sit, lab):
    ana = sit("Ana")
    open_file(ana, lab.card)
    outline(ana, A)
    keep(ana, "A")
    ana.shows("#file-facts", "kept as latent 1")
    card = search(ana, "ann")
    record(ana, "identification", "Record")
    expect(card).to_contain_text("unverified")

    ben = sit("Ben")
    open_kept(ben, 1)
    search(ben, "ann")
    record(ben, "inconclusive", "Verify")
    ben.shows("#disputes", "Ana, identification; Ben, inconclusive")
    ben.page.click("#unsolved-tab")
    ben.shows("#latents", "in dispute")

    ana.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(card.locator(".tag")).to_have_text("disputed")
    expect(ana.page.locator("#decision-form")).to_have_attribute("inert", "")
    ana.page.click("#disputes button")
    ana.page.fill("#verifier-token", lab.tokens["Ana"])
    ana.page.check("#verify-dialog [value=identification]")
    ana.page.click("#verify-dialog .primary")
    ana.shows("#verify-dialog .problem", "Ana is a party to the dispute")
    ana.was_refused(409)

    cy = sit("Cy")
    open_kept(cy, 1)
    card = search(cy, "ann")
    cy.page.click("#disputes button")
    expect(cy.page.locator("#verifier-token")).to_be_hidden()
    cy.page.check("#verify-dialog [value=identification]")
    cy.page.click("#verify-dialog .primary")
    expect(card).to_contain_text("identification, verified")
    expect(cy.page.locator("#disputes")).to_be_empty()
    cy.shows("#decisions", re.compile("Settles decision 1.*Cy.*Ana.*Settled.*Ben.*Disagrees"))


def test_saving_over_a_colleagues_revision_is_a_conflict(sit, lab):
    ana, ben = sit("Ana"), sit("Ben")
    open_file(ana, lab.card)
    outline(ana, C)
    keep(ana, "C")
    ana.shows("#file-facts", "kept as latent 1")
    open_kept(ben, 1)
    ana.page.get_by_role("button", name="Right index").click()
    keep(ana)
    chosen(ana, "#revision").to_contain_text("2 · Ana")

    ben.page.get_by_role("button", name="Left thumb").click()
    keep(ben)
    ben.shows("#keep-dialog .problem", "Ana saved revision 2")
    ben.was_refused(409)
    assert ben.server.get("latents/1").json["markup"]["positions"] == [2]
    ben.page.check("#keep-over")
    ben.page.click("#keep-dialog .primary")
    chosen(ben, "#revision").to_contain_text("3 · Ben")
    ben.page.select_option("#revision", "2")
    ben.shows("#filters", "Only right index.")
    expect(ben.page.locator("#older-revision")).to_be_visible()


def test_a_new_search_shows_its_filters_and_its_first_candidate(whorl, sit, lab, write_print):
    staff = [write_print(f"staff/s{number}.xyt", number) for number in range(20)]
    whorl("enroll", lab.gallery, *staff, "--collection", "elimination")
    desk = sit("Ana")
    page = desk.page
    open_file(desk, staff[0])
    page.click("#search-options summary")
    page.fill("#collection", "nobody")
    search(desk)
    desk.shows("#no-candidates-reason", "no collection named 'nobody'")
    page.click("#latent-tab")
    page.fill("#collection", "elimination")
    page.click("#search-options summary")
    desk.shows("#filters", "Only the collection elimination.")
    search(desk)
    scope = "Searched 20 of 22 prints. Only the collection elimination."
    expect(page.locator("#scope")).to_have_text(scope)
    assert scope in report_of(desk)
    page.locator(".candidate").last.click()
    expect(page.locator(".candidate").first).not_to_be_in_viewport()

    open_file(desk, staff[1])
    desk.shows("#filters", "No filter.")
    search(desk)
    expect(page.locator("#scope")).to_have_text("Searched 22 of 22 prints. No filter.")
    expect(page.locator(".candidate").first).to_be_in_viewport(ratio=0.99)


def best_score(desk):
    desk.page.click("#latent-tab")
    found = desk.answer_to("search", lambda: desk.page.click("#search"))
    expect(desk.page.locator("#compare-screen")).to_be_visible()
    desk.page.click("#latent-tab")
    return found["candidates"][0]["score"]


@pytest.mark.parametrize("origin", ["automatic", "marked"])
def test_a_mark_that_is_saved_or_kept_scores_as_it_did(sit, lab, tmp_path, origin):
    desk = sit("Ana")
    open_file(desk, lab.card)
    outline(desk, A)
    desk.shows("#minutiae-summary", "automatic")
    if origin == "marked":
        desk.press("e", "n", "Delete")
        Viewer(desk.page, "#latent-viewer").drag((100, 100), (130, 100))
    before = best_score(desk)
    keep(desk, "A")
    desk.shows("#file-facts", "kept as latent 1")
    desk.page.click("#efs-options summary")
    desk.page.fill("#agency", "LAB1")
    desk.page.fill("#captured", "2019-07-04")
    saved = desk.save_efs(tmp_path / "first.lffs")

    open_file(desk, saved)
    desk.shows("#minutiae-summary", origin)
    assert best_score(desk) == before
    again = desk.save_efs(tmp_path / "second.lffs").read_bytes()
    assert all(field in again for field in (b"13.004:LAB1", b"13.005:20190704"))
    open_kept(desk, 1)
    desk.shows("#minutiae-summary", origin)
    assert best_score(desk) == before
