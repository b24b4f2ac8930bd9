"""The workstation, in a real browser."""

import io
import re
import shutil
import zipfile
from contextlib import ExitStack
from urllib.parse import quote, urlsplit

import numpy as np
import pytest
from browsing import browser_window, desk_at
from examining import Examiner
from PIL import Image, ImageDraw, ImageOps
from playwright.sync_api import expect
from serving import TOKEN, add_user, serving

# Were it ever parsed, it would change the text, add an element and break the policy.
HTML = "<img src=x onerror=alert(1)><b>&amp;'"
STAFF = dict.fromkeys(["Ana", "Ben", "Cy"], "examiner") | {
    "Dee": "booking",
    "Root": "administrator",
}
WIDTH, HEIGHT, GAP = 240, 280, 90
RULER = [(60, 400), (60 + 40 * 500 / 25.4, 400)]  # 40 mm
RIGHT_INDEX, RIGHT_MIDDLE = 2, 3


class Lift:
    """Purple marks of three fingers beside a ruler, in a file that states no resolution."""

    def __init__(self, synthetic):
        *self.sources, self.stranger = sorted((synthetic / "gallery").iterdir())[:4]
        card = Image.new("L", (GAP + 3 * (WIDTH + GAP), 440), 255)
        self.shifts = []
        for mark, source in enumerate(self.sources):
            known = Image.open(source)
            corner = np.subtract(known.size, (WIDTH, HEIGHT)) // 2
            card.paste(known.crop((*corner, *(corner + (WIDTH, HEIGHT)))), self.corner(mark))
            self.shifts.append(corner - self.corner(mark))
        for x in np.linspace(RULER[0][0], RULER[1][0], 5):
            ImageDraw.Draw(card).line([x, 390, x, 410], fill=0)
        file = io.BytesIO()
        ImageOps.colorize(card, (90, 20, 110), "white").save(file, "png", compress_level=1)
        self.photograph = file.getvalue()

    def corner(self, mark):
        return GAP + mark * (WIDTH + GAP), 50

    def on_mark(self, mark, x, y):
        return np.add(self.corner(mark), (x, y))

    def on_print(self, mark, x, y):
        return self.on_mark(mark, x, y) + self.shifts[mark]


@pytest.fixture(scope="module")
def lift(synthetic):
    return Lift(synthetic)


@pytest.fixture(scope="module")
def staffed(whorl, lift, tmp_path_factory):
    """It knows the sources of the first two marks, and another finger of the first."""
    gallery = tmp_path_factory.mktemp("staffed") / "lab.whorl"
    for source, person, name, position in [
        (lift.sources[0], "S1", "Ann Archer", RIGHT_INDEX),
        (lift.sources[1], "S2", "Bob Baker", RIGHT_INDEX),
        (lift.stranger, "S1", "Ann Archer", RIGHT_MIDDLE),
    ]:
        who = "--id", person, "--meta", f"name={name}", "--position", position
        whorl("enroll", gallery, source, *who, "--add")
    for name, role in STAFF.items():
        add_user(whorl, gallery, name, role)
    return gallery


@pytest.fixture(scope="module")
def window():
    with browser_window() as opened:
        yield opened


class Lab:
    def __init__(self, whorl, gallery, window, tabs, running):
        self.whorl, self.gallery, self.window = whorl, gallery, window
        self.tabs, self.running = tabs, running
        self.start(port=0)

    def start(self, port):
        self.server = self.running.enter_context(serving(self.whorl, self.gallery, port=port))

    def stop(self):
        self.running.close()
        return urlsplit(self.server.url).port

    def sit(self, name=None, token=None):
        desk = self.tabs.enter_context(desk_at(self.window, self.server.url, token))
        if name:
            desk.sign_in(name)
        return desk

    def api_of(self, desk):
        return Examiner(self.server, desk.page.evaluate("sessionStorage.getItem('whorl-token')"))


@pytest.fixture
def lab(whorl, staffed, window, tmp_path):
    gallery = shutil.copytree(staffed, tmp_path / "lab.whorl")
    with ExitStack() as running, ExitStack() as tabs:
        yield Lab(whorl, gallery, window, tabs, running)


def places(features):
    return np.array([(each["x"], each["y"]) for each in features])


def near(wanted):
    return pytest.approx(np.array(wanted), abs=2)


def freeze(desk):
    desk.shows("[aria-current=step]", "Analysis")
    desk.click("Identification", "Freeze…")
    desk.answer("Freeze")
    desk.shows("[aria-current=step]", "Comparison")


def comparing(desk, person):
    desk.shows("section[aria-label=Print] .pane-title", person)
    return desk.viewer("Mark"), desk.viewer("Print")


def pair_by_hand(desk, lift, mark, person, spots=((70, 90), (160, 190))):
    on_mark, on_print = comparing(desk, person)
    desk.click("Pair")
    for spot in spots:
        on_mark.click(lift.on_mark(mark, *spot))
        on_print.click(lift.on_print(mark, *spot))
    desk.shows("#pair-count", f"{len(spots)} pairs")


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


def draw_a_mark(ana, lift):
    """The search for marks is held up, to be cancelled."""
    ana.page.route("**/proposals*", lambda held: None)
    ana.shows("h1", "Waiting for you")
    ana.drop("lift.png", lift.photograph)
    ana.answer("Add", case="2031-115", exhibit=HTML)
    ana.click("Type it…")
    ana.fill(ppi="1,000")
    ana.click("Set the scale")
    ana.shows("dialog .problem", "Write the number like")
    ana.answer("Set the scale", ppi="500 ppi")
    ana.shows(".task", "Finding marks")
    ana.click("Cancel", "Outline")
    image = ana.viewer("Image")
    corners = [lift.on_mark(0, x, y) for x, y in [(0, 0), (WIDTH, 0), (WIDTH, 200), (0, HEIGHT)]]
    image.click(*corners, corners[0])
    ana.shows(".outlines", "M1")
    ana.click("Select")
    image.click(lift.on_mark(0, 100, 100))
    with ana.page.expect_response("**/images/1"):
        image.drag(corners[2], lift.on_mark(0, WIDTH, HEIGHT))
    ana.click("Analyse")
    return ana.viewer("Mark")


def test_analysis_is_saved_as_it_is_marked(lab, lift):
    ana = lab.sit("Ana")
    api, mark = lab.api_of(ana), draw_a_mark(ana, lift)

    def stored():
        ana.saved()
        return api.get("marks/1")["analysis"]

    def at(x, y):
        return lift.on_mark(0, x, y)

    assert places(api.get("marks/1")["region"])[2] == near(at(WIDTH, HEIGHT))
    ana.click("Bifurcation")
    mark.drag(at(60, 60), at(60, 20))
    ana.press("y", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", ",", "c")
    mark.click(at(120, 140))
    ana.press("d")
    mark.click(at(200, 240))
    ana.press("x")
    mark.click(at(120, 140), at(200, 240))
    ana.press("Control+z", "Control+z", "Control+y", "u")
    mark.drag(at(100, 200), at(20, 120))
    ana.press("q")
    mark.click(at(20, 20), at(100, 20), at(60, 100))
    ana.press("Enter", "Escape")
    ana.click("Right index (2)")
    ana.fill(pattern="whorl", note=HTML)
    analysis = stored()
    bifurcation, delta = analysis["features"]
    assert places([bifurcation, delta]) == near([at(64, 60), at(200, 240)])
    assert (bifurcation["angle"], bifurcation["confidence"]) == (near(93), "medium")
    assert (bifurcation["type"], delta["type"]) == ("bifurcation", "delta")
    assert analysis["orientation"]["degrees"] == near(45)
    assert (analysis["pattern"], analysis["note"], analysis["positions"]) == ("whorl", HTML, [2])
    assert places(analysis["clarity"][0]["region"])[2] == near(at(60, 100))

    # The original is in colour. Adjustments are undone like any edit.
    assert np.ptp(mark.colours(), axis=2).mean() > 20
    ana.click("Adjust")
    ana.fill(channel="channel:green")
    ana.shows(".history", "green")
    ana.click("Local contrast")
    ana.shows(".warnings", "2 adjustments")
    ana.click("Undo", "Adjust")
    ana.shows(".warnings", "1 adjustment")
    assert np.median(np.ptp(mark.colours(), axis=2)) < 2
    assert stored()["adjustments"] == "channel:green"

    # Another window's save is never replaced unasked.
    now = api.get("marks/1")
    api.post("marks/1/analysis", analysis=analysis | {"note": "theirs"}, version=now["version"])
    ana.fill(substrate="glass")
    ana.shows(".banner", "saved from elsewhere")
    assert api.get("marks/1")["analysis"]["note"] == "theirs"
    ana.click("Keep mine")
    assert stored()["note"] == HTML
    ana.click("Whorl’s minutiae", "Accept all")
    assert {each["origin"] for each in stored()["features"][2:]} == {"automatic"}

    ana.fill(searched="marked")
    ana.click("Save EFS…")
    efs = ana.download(lambda: ana.answer("Save", agency="LAB000001"))
    [read] = lab.server.post("inspect", file=efs).json["prints"]
    assert len(read["markup"]["minutiae"]) == len(stored()["features"]) - 1  # but the delta
    assert b"LAB000001" in efs.read_bytes()
    ana.click("Ridges are light")
    ana.shows(".warnings", "View inverted")


def test_comparing_with_candidates_and_named_people(lab, lift):
    ana = lab.sit("Ana")
    api = lab.api_of(ana)
    draw_a_mark(ana, lift)
    ana.click("Exclusion only", "Freeze…", "Search every print, now and in future, against it")
    ana.answer("Freeze")
    ana.click("Person…")
    ana.fill(q="baker")
    expect(ana.page.locator("dialog tbody tr")).to_have_count(1)
    ana.click("Show card")
    ana.page.click("button.tile")
    comparing(ana, "Bob Baker")
    ana.saved()
    assert api.get("marks/1/comparison", print=2)["comparison"]["named"]
    assert not api.get("marks/1")["registered"]

    # A filter is shown, and is not carried over to the next search.
    ana.click("Options…")
    ana.answer("Search", collection="known")
    ana.shows("#scope", "Only collection known")
    ana.click("Search")
    expect(ana.page.locator("#scope")).to_have_text(re.compile(r"Searched 3 of 3 prints\.\s*$"))
    ana.shows("#prints [aria-current=true]", "Ann Archer")
    ana.press("s")
    ana.shows("#prints .rate >> nth=0", "under 1 in 1,000 searches")
    ana.shows("#score", "Score")

    # The aligned views move together.
    on_mark, on_print = comparing(ana, "Right index")
    before = on_mark.steps
    ana.press("+")
    assert on_mark.survey().steps == pytest.approx(before * 1.25, abs=0.05)
    assert on_print.survey().centre == near(on_mark.centre + lift.shifts[0])
    ana.press("f")
    pair_by_hand(ana, lift, 0, "Ann Archer", [(70, 90), (160, 190), (120, 60)])
    ana.press("n", "u")
    ana.shows("#pair-count", "2 pairs")

    # Each print has its own pairs and its own unrecorded choice.
    ana.click("Identification")
    ana.press(str(RIGHT_MIDDLE))
    comparing(ana, "Right middle")
    ana.shows("#pair-count", "0 pairs")
    expect(ana.page.locator(".evaluation :checked")).to_have_count(0)
    ana.press("Shift+C")
    ana.page.click("button.tile >> nth=0")
    ana.shows("#pair-count", "2 pairs")
    ana.page.reload()
    ana.click("Pairs")
    expect(ana.page.locator(".pair-list .tag")).to_have_text(["late"] * 2)
    ana.click("Identification", "Conclude…", "Record")
    ana.shows("dialog .problem", "exclusion only")
    ana.click("Cancel", "Prints", "Search report")
    assert "S1" in ana.report()
    assert b"S1" in ana.download(lambda: ana.click("Save as HTML")).read_bytes()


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
