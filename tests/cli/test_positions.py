"""A position stands for skin, and a filter that leaves nothing says so."""

import pytest
from PIL import Image
from serving import serving
from transactions import pictured, transaction

FILED = (0, 1, 2, 7, 11, 13, 21, 25, 27, 32, 40, 46)


@pytest.fixture(scope="module")
def filed(whorl, marked, tmp_path_factory):
    """One print under many positions, each as a person named after it."""
    gallery = tmp_path_factory.mktemp("filed") / "g.whorl"
    for position in FILED:
        whorl("enroll", gallery, marked, "--id", position, "--position", position)
    return gallery


@pytest.mark.parametrize(
    ("sought", "found"),
    [
        (11, {1, 11, 21, 25}),
        (15, {1, 11, 21, 25, 27}),
        (3, {13, 21, 40}),
        (14, {7, 46}),
        (41, {13, 21, 40}),
        (20, {21, 25, 27, 32}),
        (21, {21, 25, 32}),
        (33, {21, 25}),
        (23, {27}),
        (18, set(FILED)),
    ],
)
def test_a_position_finds_every_print_of_its_skin(whorl, filed, marked, sought, found):
    rows = whorl("search", filed, marked, "--position", sought, "--format", "csv").rows
    assert {int(row["id"]) for row in rows} == found | {0}


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        (("--position", 7), "no print may show the positions sought"),
        (("--collection", "staf"), "there is no collection named 'staf'"),
        (("--collection", "known", "--position", 7), "no collection named 'known' has a print"),
    ],
)
def test_a_filter_that_leaves_nothing_says_so(whorl, marked, tmp_path, filters, cause):
    whorl("enroll", tmp_path / "g", marked, "--position", 2)
    search = ("search", tmp_path / "g", marked, *filters, "--format", "json")
    alone, together = whorl(*search), whorl(*search, "--together")
    assert cause in alone.err
    assert cause in alone.json["inputs"][0]["notes"][0]
    assert cause in together.json["notes"][0]


def test_the_server_filters_alike(whorl, filed, marked):
    with serving(whorl, filed) as server:
        palms = server.post("search", file=marked, position=21).json
        none = server.post("search", file=marked, collection="staf").json
    assert {int(each["id"]) for each in palms["candidates"]} == {0, 21, 25, 32}
    assert (palms["searched"], none["searched"]) == (4, 0)
    assert "no collection named 'staf'" in none["probe"]["notes"][0]


def test_two_fingers_are_split_by_their_boxes(whorl, synthetic, tmp_path):
    paths = sorted((synthetic / "gallery").iterdir())[:2]
    first, second = (Image.open(path) for path in paths)
    width, height = first.size
    both = Image.new("L", (2 * width, height))
    both.paste(first)
    both.paste(second, (width, 0))
    boxes = f"2|0|{width}|0|{height};3|{width}|{2 * width}|0|{height}"
    (tmp_path / "two.an2").write_bytes(transaction(pictured(14, both, {13: 40, 21: boxes})))
    whorl("enroll", tmp_path / "g", tmp_path / "two.an2", "--fast")
    for position, path in zip("23", paths, strict=True):
        flags = ("--position", position, "--fast", "--format", "csv")
        (row,) = whorl("search", tmp_path / "g", path, *flags).rows
        assert (row["position"], row["decision"]) == (position, "hit")
