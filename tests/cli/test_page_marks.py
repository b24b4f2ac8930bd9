"""Analysis and comparison at the workstation."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from workstation import (
    HEIGHT,
    HTML,
    RIGHT_MIDDLE,
    WIDTH,
    comparing,
    near,
    pair_by_hand,
    places,
)

pytest_plugins = ["page_fixtures"]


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
