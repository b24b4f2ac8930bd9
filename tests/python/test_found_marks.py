"""A latent that shows two people's marks, through the command, the server and Python."""

import pickle
import re
import shutil

import pytest
from agreement import assert_same_candidates, assert_same_match
from cli.lift_card import GAP, HEIGHT, WIDTH, corners
from cli.serving import serving
from PIL import Image

import whorl

FLAGS = ("--latent", "--fast", "--format", "json")
OPTIONS = {"latent": True, "fast": True}
PEOPLE = ("ann", "bob")
QUALITY_SLACK = 3


@pytest.fixture(scope="module")
def sources(synthetic):
    return dict(zip(PEOPLE, sorted((synthetic / "gallery").iterdir()), strict=False))


@pytest.fixture(scope="module")
def lifts(sources, tmp_path_factory):
    """Both marks side by side, and then each alone in the same place."""
    folder = tmp_path_factory.mktemp("lifts")
    for name, shown in {"both": PEOPLE, "ann": ["ann"], "bob": ["bob"]}.items():
        lift = Image.new("L", (2 * WIDTH + 6 * GAP, HEIGHT + 2 * GAP), 255)
        for person in shown:
            known, place = Image.open(sources[person]), PEOPLE.index(person)
            left, top = (known.width - WIDTH) // 2, (known.height - HEIGHT) // 2
            middle = known.crop((left, top, left + WIDTH, top + HEIGHT))
            lift.paste(middle, corners(place, shift=3 * GAP * place)[0])
        lift.save(folder / f"{name}.png", dpi=(500, 500))
    return folder


@pytest.fixture(scope="module")
def lift(lifts):
    return lifts / "both.png"


@pytest.fixture(scope="module")
def known(cli, sources, tmp_path_factory):
    gallery = tmp_path_factory.mktemp("known") / "known.whorl"
    for person, source in sources.items():
        cli("enroll", gallery, source, "--id", person, "--fast")
    return gallery


@pytest.fixture
def gallery(known, tmp_path):
    return shutil.copytree(known, tmp_path / "copy.whorl")


def as_json(marks):
    return [
        {
            "quality": mark.quality,
            "minutiae": mark.minutia_count,
            "outline": [{"x": x, "y": y} for x, y in mark.outline],
        }
        for mark in marks
    ]


def holds(outline, point):
    """A convex outline has it on the same side of every edge."""
    edges = zip(outline, outline[1:] + outline[:1], strict=True)
    sides = [(u - x) * (point.y - y) - (v - y) * (point.x - x) for (x, y), (u, v) in edges]
    return min(sides) >= 0 or max(sides) <= 0


def test_one_list_has_both_people_each_by_their_own_mark(cli, gallery, lift):
    printed = cli("search", gallery, lift, *FLAGS).json["results"]
    with serving(cli, gallery) as server:
        served = server.post("search", file=lift, **OPTIONS).json
    found = whorl.Gallery(gallery).search(lift, **OPTIONS)

    assert_same_candidates(found, printed)
    assert_same_candidates(found, served["candidates"])
    assert sorted((each.id, each.is_hit) for each in found) == [("ann", True), ("bob", True)]
    assert sorted(each.probe_mark for each in found) == [1, 2]
    best, other = marks = found[0].probe_marks
    assert as_json(marks) == printed[0]["probe_marks"] == served["probe"]["marks"]
    assert best.quality >= other.quality
    assert best.quality == found[0].probe_quality
    assert best.quality == printed[0]["probe_quality"] == served["probe"]["quality"]
    for each in found:
        outline = marks[each.probe_mark - 1].outline
        assert all(holds(outline, pair.probe) for pair in each.pairs)
        assert (outline[0][0] < WIDTH + 2 * GAP) == (each.id == "ann")

    log = cli("gallery", "log", gallery, "--kind", "search", "--format", "json").json["results"]
    assert [each["details"]["probes"][0]["separate_marks"] for each in log] == [True] * 3


def test_a_comparison_names_the_mark(cli, gallery, lift, sources):
    named = set()
    with serving(cli, gallery) as server:
        for source in sources.values():
            result = whorl.verify(lift, source, **OPTIONS)
            printed = cli("verify", lift, source, *FLAGS).json
            for shown in printed, server.post("verify", file=lift, against=source, **OPTIONS).json:
                assert_same_match(result, shown)
                assert shown["probe_marks"] == as_json(result.probe_marks)
            assert printed["quality_a"] == result.probe_marks[0].quality
            named.add(result.probe_mark)
    assert named == {1, 2}


def test_a_second_mark_adds_no_quality(cli, gallery, lifts, lift, tmp_path):
    features = whorl.extract(lift, **OPTIONS)
    alone = [whorl.extract(lifts / f"{person}.png", **OPTIONS).quality for person in PEOPLE]
    assert abs(features.quality - max(alone)) <= QUALITY_SLACK

    with serving(cli, gallery) as server:
        served = server.post("extract", file=lift, **OPTIONS).json
    for shown in served, cli("extract", lift, "-o", tmp_path / "lift.wht", *FLAGS).json:
        assert (shown["quality"], shown["marks"]) == (features.quality, as_json(features.marks))
    copy = pickle.loads(pickle.dumps(features))
    assert (copy, copy.quality, copy.marks) == (features, features.quality, features.marks)

    truth, scores = tmp_path / "truth.csv", tmp_path / "scores.csv"
    truth.write_text("probe,mate\nboth,ann\n")
    cli("eval", "identify", gallery, lift, "--truth", truth, "--scores", scores, *FLAGS)
    header, row, _ = (line.split(",") for line in scores.read_text().splitlines())
    assert int(row[header.index("probe_quality")]) == features.quality


def test_an_outline_can_be_given_back_as_the_region(cli, gallery, lift, tmp_path):
    listed = cli("extract", lift, "-o", tmp_path / "lift.wht", "--latent", "--fast").out
    outlines = [line.split()[-1] for line in listed.splitlines()[-2:]]
    for each in whorl.Gallery(gallery).search(lift, **OPTIONS):
        roi = ("--roi", outlines[each.probe_mark - 1])
        rows = cli("search", gallery, lift, *roi, *FLAGS).json["results"]
        assert [row["id"] for row in rows if row["decision"] == "hit"] == [each.id]
        assert (rows[0]["probe_mark"], rows[0]["probe_marks"]) == (None, [])
        outline = each.probe_marks[each.probe_mark - 1].outline
        assert_same_candidates(whorl.Gallery(gallery).search(lift, roi=outline, **OPTIONS), rows)


def test_the_report_says_which_mark_each_candidate_matched(cli, gallery, lift, tmp_path):
    report = tmp_path / "report.html"
    rows = cli("search", gallery, lift, "--report", report, *FLAGS).json["results"]
    page = report.read_text()
    assert "2, each tried alone as well" in page
    assert f"{rows[0]['probe_quality']} of 100, for its best mark" in page
    listed = page.split("<th>Found mark")[1].split("</table>")[0]
    assert re.findall(r"<td>(\d+)\n", listed) == [str(row["probe_mark"]) for row in rows]


def test_a_kept_latent_is_searched_by_its_marks(cli, gallery, lift, sources, tmp_path):
    rows = cli("search", gallery, lift, *FLAGS).json["results"]
    later = tmp_path / "later.whorl"
    for kept in gallery, later:
        cli("latent", "add", kept, lift, "--case", "c", "--exhibit", "e", "--fast")
    for person, source in sources.items():
        cli("enroll", later, source, "--id", person, "--fast")
    for kept in gallery, later:
        hits = cli("hits", "list", kept, "--format", "json").json["results"]
        assert {hit["id"]: hit["score"] for hit in hits} == {r["id"]: r["score"] for r in rows}
