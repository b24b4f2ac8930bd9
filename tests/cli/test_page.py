"""The examiner's page, in a real browser."""

import hashlib
import io
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from browsing import Viewer, chromium, desk_at
from conftest import ROOT
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from serving import TOKEN, make_tokens, serving, wait_until

# Were it ever parsed, it would change the text, add an element and break the policy.
HTML = "<img src=x onerror=alert(1)><b>&amp;'"
MARK_NAME = f"{HTML}.png"
ENLARGED, PPI = 1.2, 600
RULER = [(20, 12), (20 + 15 * PPI / 25.4, 12)]  # 15 mm
RIGHT_INDEX = 2


@dataclass
class Case:
    mark: Path
    mate: Path
    box: tuple  # left, top, right and bottom of the mark's ridges
    tip: int  # degrees counter-clockwise from up

    @property
    def region(self):
        left, top, right, bottom = np.multiply(self.box, ENLARGED)
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    def photograph(self):
        """The mark beside a ruler, enlarged, in a file that states no resolution."""
        mark = Image.open(self.mark)
        photo = mark.resize([round(side * ENLARGED) for side in mark.size], Image.BICUBIC)
        pen = ImageDraw.Draw(photo)
        pen.rectangle([0, 0, photo.width, 24], fill=255)
        for x in np.linspace(RULER[0][0], RULER[1][0], 4):
            pen.line([x, 0, x, 12], fill=0)
        file = io.BytesIO()
        photo.save(file, "png", compress_level=1)
        return file.getvalue()


@pytest.fixture(params=["synthetic", "real"])
def case(request, synthetic):
    if request.param == "real":
        folder = request.getfixturevalue("data") / "latent"
        return Case(folder / "latent.png", folder / "rolled.png", (225, 180, 565, 490), 0)
    mark = synthetic / "marks/finger-0001-mark.png"
    return Case(mark, synthetic / "gallery/finger-0001.png", (50, 110, 330, 380), 130)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def strangers(whorl, enrolled, tmp_path):
    gallery = shutil.copytree(enrolled, tmp_path / "city.whorl")
    whorl("gallery", "remove", gallery, "finger-0001")
    return gallery


def places(minutiae):
    return np.array([(each["x"], each["y"]) for each in minutiae])


def enrol_the_mate(desk, case):
    page = desk.page
    page.click("#gallery-tab")
    expect(page.locator(".person")).to_have_count(3)
    page.select_option("#id-from", "typed")
    page.fill("#enrol-id", HTML)
    page.select_option("#enrol-position", label="Right index")
    files = {"card.png": case.mate.read_bytes(), MARK_NAME: b"Dear examiner,\n"}
    page.set_input_files(
        "#picked-files",
        [{"name": name, "mimeType": "image/png", "buffer": files[name]} for name in files],
    )
    desk.shows("#enrol-summary", "Done: 1 skipped, 1 enrolled.")
    desk.shows("#enrol-failures", f"{MARK_NAME}: not in a format")
    assert page.locator("#enrol-progress").evaluate("bar => [bar.value, bar.max]") == [2, 2]
    desk.shows("#gallery-totals", "4 people, 4 prints")


def browse_to_the_mate(desk):
    page = desk.page
    page.fill("#prefix", "<img")
    expect(page.locator(".person h3")).to_have_text([HTML])
    page.click(".person .print")
    (stored,) = desk.server.get("people", id=HTML).json["people"][0]["prints"]
    assert stored["position"] == RIGHT_INDEX
    desk.shows("#stored-facts", f"500 ppi · {stored['minutiae']} minutiae")
    desk.press("Escape")


def open_and_measure(desk, photograph):
    page = desk.page
    page.click("#latent-tab")
    desk.drop(MARK_NAME, photograph)
    expect(page.locator("#file-name")).to_have_text(MARK_NAME)
    desk.shows("#ppi-origin", "Assumed")
    desk.shows("#minutiae-summary", "automatic")
    viewer = Viewer(page, "#latent-viewer")
    page.click("#measure")
    viewer.drag(*RULER)
    page.fill("#ruler-length", "15")
    desk.press("Enter")
    desk.shows("#ppi-origin", "Set by the examiner")
    assert float(page.input_value("#ppi")) == pytest.approx(PPI, abs=3)
    return viewer


def move_the_view(desk, viewer):
    fitted, centre = viewer.survey(), viewer.centre
    desk.press("+")
    assert viewer.survey() == pytest.approx(1.25 * fitted, abs=0.01)
    viewer.drag(centre, centre + (30, -20))
    viewer.survey()
    assert viewer.centre == pytest.approx(centre - (30, -20), abs=1)
    desk.press("f", "m")
    assert viewer.survey() == pytest.approx(fitted * (-1, 1), abs=0.01)
    desk.press("m")
    desk.page.fill("#latent-screen [name=turn]", "90")
    viewer.element.focus()
    assert viewer.survey() == pytest.approx(fitted @ [[0, -1], [1, 0]], abs=0.01)
    desk.press("0")
    assert viewer.survey() == pytest.approx(fitted, abs=0.01)


def change_the_look(desk, viewer):
    desk.press("o")
    plain = viewer.greys()
    assert plain.std() > 5
    desk.press("i")
    wait_until(lambda: np.abs(255 - viewer.greys() - plain).mean() < 2)
    desk.press("i")
    desk.page.fill("#latent-screen [name=contrast]", "-50")
    wait_until(lambda: viewer.greys().std() == pytest.approx(plain.std() / 2, rel=0.1))
    desk.page.fill("#latent-screen [name=contrast]", "0")
    desk.press("h")
    desk.shows("#latent-warnings", "Enhanced: may show")
    wait_until(lambda: viewer.greys().std() > 1.3 * plain.std())
    desk.press("0")


def draw_the_region(desk, viewer, case):
    desk.press("r")
    for corner in case.region:
        viewer.click(corner)
    found = desk.answer_to("extract", lambda: desk.press("Enter"))["minutiae"]
    desk.shows("#region-summary", "4 corners")
    desk.shows("#minutiae-summary", f"{len(found)} minutiae, automatic")
    assert (places(found) > np.subtract(case.region[0], 2)).all()
    assert (places(found) < np.add(case.region[2], 2)).all()
    return found


def edit_the_minutiae(desk, viewer, case, found):
    """Deletes the first and adds one, which it returns."""

    def counts(count):
        expect(desk.page.locator("#minutiae-summary")).to_have_text(f"{count} minutiae, marked")

    def selected():
        text = desk.page.text_content("#selected-place")
        return np.array([int(n) for n in re.findall(r"\d+", text)])

    desk.press("n", "Delete")
    counts(len(found) - 1)
    desk.press("Control+z")
    desk.shows("#minutiae-summary", f"{len(found)} minutiae, automatic")
    desk.press("Control+y")
    counts(len(found) - 1)

    spot = np.add(case.region[0], 40)
    desk.press("e")
    viewer.drag(spot, spot + (0, -30))
    counts(len(found))
    assert selected() == pytest.approx([*spot, 90], abs=3)
    desk.press("v")
    before = selected()
    viewer.drag(spot, spot + (15, 10))
    assert selected() == pytest.approx(before + (15, 10, 0), abs=2)
    before = selected()
    desk.press("ArrowRight", "ArrowRight", "ArrowUp", ",", ",", "t")
    assert selected() == pytest.approx(before + (2, -1, 6))
    added = selected()

    desk.press("x")
    viewer.click(added[:2])
    counts(len(found) - 1)
    desk.page.click("#undo")
    counts(len(found))
    return added


def save_and_reopen(desk, case, found, added, path):
    page = desk.page
    expect(page.locator("#unsaved")).to_be_visible()
    desk.download(lambda: desk.press("Control+s"), path)
    expect(page.locator("#unsaved")).to_be_hidden()

    (saved,) = desk.server.post("inspect", file=path).json["prints"]
    *kept, last = saved["markup"]["minutiae"]
    assert saved["has_image"]
    assert saved["ppi"] == pytest.approx(float(page.input_value("#ppi")), abs=0.5)
    assert places(saved["markup"]["region"]) == pytest.approx(np.array(case.region), abs=2)
    assert places(kept) == pytest.approx(places(found[1:]), abs=1)
    assert [last["x"], last["y"], last["angle"]] == pytest.approx(added, abs=1)
    assert last["type"] == "bifurcation"

    page.set_input_files("#latent-file", path)
    expect(page.locator("#file-name")).to_have_text(path.name)
    desk.shows("#minutiae-summary", f"{len(found)} minutiae, marked")
    desk.shows("#region-summary", "4 corners")
    expect(page.locator("#ppi")).to_have_value(f"{saved['ppi']:g}")


def search_for_hits(desk):
    page = desk.page
    found = desk.answer_to("search", lambda: desk.press("Control+Enter"))["candidates"]
    expect(page.locator("#compare-screen")).to_be_visible()
    expect(page.locator(".candidate .id")).to_have_text([each["id"] for each in found])
    return [each for each in found if each["decision"] == "hit"]


def search_within_limits(desk, viewer, case):
    desk.page.get_by_role("button", name="Right index").click()
    desk.press("u")
    viewer.survey()
    turn = np.radians(case.tip)
    viewer.drag(viewer.centre, viewer.centre - 100 * np.array([np.sin(turn), np.cos(turn)]))
    assert float(desk.page.input_value("#tip")) == pytest.approx(case.tip, abs=2)
    (hit,) = search_for_hits(desk)
    assert (hit["rank"], hit["id"], hit["position"]) == (1, HTML, RIGHT_INDEX)
    return hit


def compare(desk, hit):
    page, pairs = desk.page, hit["paired_minutiae"]
    card = page.locator(".candidate").first
    expect(card).to_contain_text(f"Right index · {len(pairs)} pairs")
    expect(card).to_contain_text(re.compile("By chance: (under|about) 1 in"))
    assert float(card.locator(".score").text_content()) == pytest.approx(hit["score"], abs=0.06)
    wait_until(lambda: card.locator("img").evaluate("image => image.naturalWidth"))
    expect(page.locator("#print-title")).to_have_text(HTML)
    desk.shows("#print-facts", "500 ppi")

    left, right = Viewer(page, "#probe-viewer"), Viewer(page, "#print-viewer")
    marked, inked = (places(pair[side] for pair in pairs) for side in ("probe", "print"))

    def misalignment():
        """In the print's pixels, of which nine make a ridge."""
        apart = np.linalg.norm(left.offset(marked) - right.offset(inked), axis=1)
        return np.median(apart) / right.steps[0, 0]

    assert misalignment() < 9
    for viewer in left, right:
        wait_until(lambda drawn=viewer.numbers: len(drawn()) > 0.8 * len(pairs))
        assert viewer.numbers() <= set(range(1, len(pairs) + 1))
    left.hover(marked[2])
    desk.shows("#hint", "Pair 3:")

    zoom, before = page.locator("#compare-screen output"), right.steps
    fitted = zoom.text_content()
    page.mouse.wheel(0, -300)
    expect(zoom).not_to_have_text(fitted)
    left.survey()
    assert right.survey()[0, 0] > 1.3 * before[0, 0]
    assert misalignment() < 9


def keep_unsolved(desk):
    page = desk.page
    page.click("#latent-tab")
    page.click("#keep")
    page.fill("#keep-case", HTML)
    page.fill("#keep-exhibit", "Bottle")
    desk.press("Enter")
    desk.shows("#file-facts", "kept as latent 1")
    page.click("#unsolved-tab")
    desk.shows("#latents tr", f"1{HTML}Bottle")
    desk.shows("#latents tr", "1 lead waiting")


def decide_and_verify(desk, tokens):
    page = desk.page
    page.click("#compare-tab")
    page.check("#decision-form [value=identification]")
    page.fill("#note", HTML)
    page.click("#record")
    expect(page.locator("#decisions p")).to_have_text(HTML)

    page.click("#decisions button")
    page.check("#verify-dialog [value=identification]")
    page.fill("#verifier-token", tokens["enroll"])
    desk.press("Enter")
    expect(page.locator("#verify-dialog .problem")).not_to_be_empty()
    desk.was_refused(409)  # nobody verifies their own work
    page.fill("#verifier-token", tokens["search"])
    desk.press("Enter")
    desk.shows("#decisions", re.compile("enroll desk.*search desk.*Verified"))


def print_the_report(desk, efs, path):
    page = desk.page
    page.click("#report")
    report = page.frame_locator("#report-page iframe").locator("body")
    for text in HTML, "not an identification", "search desk", "Bottle":
        expect(report).to_contain_text(text)
    expect(report).to_contain_text(hashlib.sha256(efs.read_bytes()).hexdigest())
    assert report.evaluate("() => document.styleSheets.length") == 1
    assert report.locator("svg image").count() >= 2

    report.evaluate("body => { window.print = () => body.dataset.printed = 'yes'; }")
    page.click("#print-report")
    expect(report).to_have_attribute("data-printed", "yes")
    saved = desk.download(lambda: page.click("#save-report"), path).read_text()
    assert "not an identification" in saved
    assert HTML not in saved
    desk.press("Escape")


def reopen_the_kept_latent(desk, count):
    page = desk.page
    page.reload()
    page.click("#unsolved-tab")
    desk.shows("#latents tr", f"solved {HTML}")
    page.click("#latents button")
    desk.shows("#file-facts", "kept as latent 1")
    desk.shows("#minutiae-summary", f"{count} minutiae, marked")
    desk.shows("#positions-summary", "1 chosen")
    expect(page.locator("#limit-rotation")).to_be_checked()


def test_an_examiners_whole_path(whorl, case, browser, strangers, tmp_path):
    tokens, efs = make_tokens(whorl, tmp_path / "staff"), tmp_path / "lift.lffs"
    with (
        serving(whorl, strangers, "--tokens", tmp_path / "staff", "--threads", 1) as server,
        desk_at(browser, server, tokens["enroll"]) as desk,
    ):
        desk.shows("#user-name", "enroll desk")
        assert tokens["enroll"] not in desk.page.evaluate("location.href")
        enrol_the_mate(desk, case)
        browse_to_the_mate(desk)
        viewer = open_and_measure(desk, case.photograph())
        move_the_view(desk, viewer)
        found = draw_the_region(desk, viewer, case)
        change_the_look(desk, viewer)
        added = edit_the_minutiae(desk, viewer, case, found)
        save_and_reopen(desk, case, found, added, efs)
        hit = search_within_limits(desk, viewer, case)
        compare(desk, hit)
        keep_unsolved(desk)
        decide_and_verify(desk, tokens)
        print_the_report(desk, efs, tmp_path / "report.html")
        reopen_the_kept_latent(desk, len(found))

    log = whorl("gallery", "log", strangers, "--format", "csv").rows
    acts = {(entry["kind"], entry["actor"]) for entry in log}
    assert {(kind, "enroll desk") for kind in ("enroll", "search", "latent_add", "decision")} < acts
    assert ("verification", "search desk") in acts


def sign_in_at_the_second_try(desk):
    desk.page.fill("#token", "a-wrong-token")
    desk.press("Enter")
    desk.shows("#sign-in .problem", "does not know that token")
    desk.was_refused(401)
    desk.page.fill("#token", TOKEN)
    desk.press("Enter")
    desk.shows("#user-name", "Shared token")


def open_raw_pixels(desk, image):
    desk.drop(MARK_NAME, image.tobytes())
    desk.shows("#format-problem", f"{MARK_NAME}: not in a format")
    desk.was_refused(415)
    desk.page.fill("#format-size", f"{image.width} x {image.height}")
    found = desk.answer_to("extract", lambda: desk.press("Enter"))
    assert (found["width"], found["height"]) == image.size


def miss_outside_the_limits(desk):
    page = desk.page
    page.get_by_role("button", name="Left index").click()
    assert search_for_hits(desk) == []
    page.click("#latent-tab")
    page.get_by_role("button", name="Right index").click()
    desk.shows("#candidate-count", "out of date")
    page.check("#limit-rotation")
    page.fill("#tip", "90")
    assert search_for_hits(desk) == []
    page.click("#latent-tab")
    page.fill("#rotation", "100")


def disagree_under_typed_names(desk):
    page = desk.page
    page.fill("#examiner", HTML)
    for conclusion in "inconclusive", "exclusion":
        page.check(f"#decision-form [value={conclusion}]")
        page.click("#record")
        desk.shows(".candidate >> nth=0", conclusion)
    page.click("#decisions button")
    page.fill("#verifier", "Bo")
    page.check("#verify-dialog [value=identification]")
    desk.press("Enter")
    desk.shows("#decisions", re.compile(f"{re.escape(HTML)}.*Bo.*Disagrees.*Superseded"))
    desk.press("j")
    expect(page.locator("#no-decisions")).to_be_visible()


def remove_the_last_person(desk):
    page = desk.page
    page.click("#gallery-tab")
    page.click("#gallery-pager [name=next]")
    expect(page.locator(".person h3")).to_have_text(["p24"])
    page.get_by_role("button", name="Remove p24").click()
    page.click("#confirm-verb")
    expect(page.locator(".person")).to_have_count(24)
    assert desk.server.get("people", id="p24").json["people"] == []


def reopen_with_two_resolutions(desk, mark):
    desk.server.post("latents", file=mark, case="1", exhibit="Cup", ppi="500x520")
    desk.page.click("#unsolved-tab")
    desk.page.click("#latents button")
    desk.page.get_by_role("button", name="Discard").click()
    desk.shows("#ppi-origin", "520 down")
    searched = desk.answer_to("search", lambda: desk.press("Control+Enter"))["candidates"]
    assert searched == desk.server.post("search", file=mark, ppi="500x520").json["candidates"]


def test_a_shared_token_and_prints_without_images(whorl, browser, probes, write_print, tmp_path):
    people = [write_print(f"people/p{number:02}.xyt", number) for number in range(25)]
    whorl("enroll", tmp_path / "g.whorl", *people, "--position", RIGHT_INDEX)
    with (
        serving(whorl, tmp_path / "g.whorl", "--threads", 1) as server,
        desk_at(browser, server) as desk,
    ):
        sign_in_at_the_second_try(desk)
        open_raw_pixels(desk, Image.open(probes[0]).crop((100, 150, 300, 330)))
        desk.drop("mark.xyt", people[7].read_bytes())
        desk.shows("#minutiae-summary", "30 minutiae, marked")

        miss_outside_the_limits(desk)
        assert [hit["id"] for hit in search_for_hits(desk)] == ["p07"]
        desk.shows("#print-warnings", "minutiae only")
        desk.shows(".candidate >> nth=0", "No image")
        disagree_under_typed_names(desk)
        remove_the_last_person(desk)
        reopen_with_two_resolutions(desk, people[3])

        keys = desk.page.locator("#shortcuts kbd").all_text_contents()
        manual = (ROOT / "docs/guide/examiner/workstation.md").read_text()
        assert keys
        assert [key for key in keys if f"`{key}`" not in manual] == []
