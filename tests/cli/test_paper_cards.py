"""Scans of paper cards, and other images of several fingers."""

import io

import numpy as np
import pytest
from galleries import age, holdings, sql
from paper_cards import Card, Form, Scan
from PIL import Image, ImageChops, ImageDraw, ImageOps
from serving import serving

CSV = ("--format", "csv")
SMALL = Form(height=5.6, top=0.6)  # less paper is quicker


@pytest.fixture(scope="module")
def fingers(whorl, tmp_path_factory):
    """Ten synthetic fingers by position, each cut to an oval. The left hand mirrors the right."""
    folder = tmp_path_factory.mktemp("fingers") / "set"
    whorl("synth", "images", folder, "--fingers", 5, "--masters")
    oval = Image.new("L", (310, 420))
    ImageDraw.Draw(oval).ellipse((0, 0, *oval.size), fill=255)
    paper = Image.new("L", oval.size, 255)
    right = {
        position: Image.composite(
            ImageOps.fit(Image.open(path), (416, 512)).crop((53, 46, 363, 466)), paper, oval
        )
        for position, path in enumerate(sorted((folder / "masters").iterdir()), 1)
    }
    return right | {position + 5: ImageOps.mirror(image) for position, image in right.items()}


def some(fingers, *positions):
    return {position: fingers[position] for position in positions}


@pytest.fixture
def enrol(whorl, tmp_path):
    """Gives the notes, and the positions of the rolled, the plain and any other prints."""

    def run(image, *flags, ppi=500, **options):
        path = image
        if isinstance(image, Image.Image):
            path = tmp_path / "card.tif"
            image.save(path, **({"dpi": (ppi, ppi)} if ppi else {}), **options)
        said = whorl("enroll", tmp_path / "g", path, "--fast", "--replace", *flags).err
        rows = whorl("gallery", "list", tmp_path / "g", "--format", "json").json["results"]
        return said, *(
            [row["position"] for row in rows if row["impression"] == kind] for kind in (3, 2, 29)
        )

    return run


@pytest.mark.parametrize(
    ("form", "scan", "lying"),
    [
        (SMALL, Scan(degrees=184, lid=20), "card upside down"),
        (Form(8.3, 6, 0.6, 1.4, 0.4, 0.2, ink=170), Scan(degrees=-88, paper=210), "on its side"),
        (Form(8, 3.4, 0.2, plain_row=False, lettered=False), Scan(180, 1000), "upside down"),
    ],
)
def test_each_print_is_stored_upright_at_its_position(
    whorl, fingers, enrol, tmp_path, form, scan, lying
):
    rolled, plain = [1, 2, 4, 5, 6, 7, 8, 10], list(fingers) if form.plain_row else []
    card = Card(form, stray=0.5).roll(some(fingers, *rolled)).slap(some(fingers, *plain))
    said, *stored = enrol(card.scan(scan), ppi=None)
    assert stored == [rolled, plain, []]
    assert lying in said
    assert "no rolled print was found for position 3, 9" in said
    assert "swapped" not in said
    for position in (2, 10):
        fingers[position].save(tmp_path / "probe.png", dpi=(500, 500))
        flags = ("--fast", "--rotation", 25, "--position", position, *CSV)
        best = whorl("search", tmp_path / "g", tmp_path / "probe.png", *flags).rows[0]
        assert (best["decision"], int(best["position"])) == ("hit", position)


def test_swapped_fingers_are_reported_and_lose_their_positions(fingers, enrol):
    rolled = fingers | {2: fingers[3], 3: fingers[2]}
    said, *stored = enrol(Card(SMALL).roll(rolled).slap(fingers).scan())
    assert "position 2 (right index) matches the plain print at 3 (right middle)" in said
    assert "hands are swapped" not in said
    assert stored == [[1, 0, 0, *range(4, 11)], list(fingers), []]


def test_swapped_hands_are_reported(fingers, enrol):
    rolled = {box: fingers[(box + 4) % 10 + 1] for box in fingers}
    said, *stored = enrol(Card(SMALL).roll(rolled).slap(some(fingers, 2, 3, 4, 5)).scan())
    assert "the hands are swapped" in said
    assert stored == [[0] * 10, [2, 3, 4, 5], []]


@pytest.mark.sanitized
def test_a_card_that_could_be_either_way_up_gives_no_positions(probes, enrol):
    pad = Image.open(probes[0])
    card = Card(Form(5.7, 2.5, 0.1, 1.15, plain_row=False, lettered=False), stray=0, scribbles=0)
    half = card.roll({1: pad}).scan(Scan(noise=0))
    said, *stored = enrol(ImageChops.darker(half, half.rotate(180)))
    assert "2 fingers on a card that could be either way up" in said
    assert stored == [[], [], [0, 0]]


def test_every_interface_sees_the_same_prints(whorl, fingers, enrol, tmp_path):
    card = Card(SMALL).roll(some(fingers, 2, 3, 5)).slap(some(fingers, 2, 5))
    back = Card(Form(height=5.6, top=5, ruled=False)).scan()
    said, *stored = enrol(card.scan(Scan(90)), save_all=True, append_images=[back])
    assert stored == [[2, 3, 5], [2, 5], []]  # a slap of two takes its positions from the rolled
    assert "image 2 shows what seems to be the back of a card" in said

    path, gallery = tmp_path / "card.tif", tmp_path / "g"
    listed = whorl("inspect", path, *CSV).rows
    assert [row["position"] for row in listed[:3]] == ["2", "3", "5"]
    whorl("extract", path, "--print", 2, "--fast", "-o", tmp_path / "3.wht")
    ((number, template),) = sql(gallery, "SELECT number, template FROM prints WHERE position = 3")
    assert (tmp_path / "3.wht").read_bytes() == template

    before = holdings(gallery)
    age(gallery)
    whorl("gallery", "reextract", gallery, "--fast")
    assert holdings(gallery) == before

    whorl.need("server")
    whorl("convert", path, "--print", 2, tmp_path / "3.png")
    with serving(whorl, gallery) as server:
        shown = Image.open(io.BytesIO(server.get(f"prints/{number}/image").body))
    assert np.array_equal(shown, Image.open(tmp_path / "3.png"))


def test_a_card_is_searched_finger_by_finger(whorl, fingers, enrol, tmp_path):
    enrol(Card(Form(8, 3.4, 0.2)).roll(some(fingers, 1, 7, 9)).scan())
    path = tmp_path / "card.tif"
    rows = whorl("search", tmp_path / "g", path, "--fast", "--top", 1, *CSV).rows
    assert [(row["position"], row["decision"]) for row in rows] == [(n, "hit") for n in "179"]
    assert "holds 3 prints" in whorl("extract", path, "-o", tmp_path / "one.wht", status=2).err
    assert "holds 3 prints" in whorl("verify", path, path, status=2).err
    whorl("convert", path, tmp_path / "card.an2")
    assert [row["position"] for row in whorl("inspect", tmp_path / "card.an2", *CSV).rows] == [
        *"179"
    ]
    whorl("convert", path, tmp_path / "whole.png")
    assert Image.open(tmp_path / "whole.png").size == (4000, 1700)


@pytest.mark.parametrize("flags", [(), ("--position", 2)], ids=str)
def test_several_fingers_are_never_one_print(fingers, enrol, flags):
    sheet = Card(Form(5, 3.2, 0.1, ruled=False, lettered=False), scribbles=2)
    said, *stored = enrol(sheet.roll(some(fingers, 1, 2, 4, 8, 10)).scan(), *flags)
    assert "5 fingers in an unknown layout" in said
    assert stored == [[], [], [0] * 5]


def test_one_of_several_fingers_must_be_chosen(whorl, fingers, tmp_path):
    sheet, one = tmp_path / "sheet.png", tmp_path / "one.png"
    Card(Form(5, 3.2, 0.1, ruled=False, lettered=False), scribbles=0).roll(
        some(fingers, 1, 2)
    ).scan().save(sheet, dpi=(500, 500))
    fingers[2].save(one, dpi=(500, 500))
    extract = "extract", sheet, "--fast", "-o", tmp_path / "one.wht"
    assert "holds 2 prints" in whorl(*extract, status=2).err
    assert "holds 2 prints" in whorl("verify", one, sheet, status=2).err
    said = [whorl("verify", one, sheet, "--print", n, "--fast", *CSV).rows[0] for n in (1, 2)]
    assert [row["decision"] for row in said] == ["no-match", "match"]
    whorl(*extract, "--adjust", "crop:0,0,900,900")
    whorl("enhance", sheet, "-o", tmp_path / "whole.png")
    assert Image.open(tmp_path / "whole.png").size == Image.open(sheet).size


def test_other_grids_give_no_positions(whorl, fingers, enrol, tmp_path):
    card = Card(Form(8, 4.9, 0.2, plain_row=False, lettered=False), scribbles=0)
    card.scan().save(tmp_path / "blank.tif", dpi=(500, 500))
    refusal = whorl("enroll", tmp_path / "g", tmp_path / "blank.tif", status=1).err
    assert "card on which no print was found" in refusal
    card.line(0, 4.7, 8, 4.7)
    for x in (1.6, 3.2, 4.8, 6.4):
        card.line(x, 3.2, x, 4.7)
    assert enrol(card.roll(some(fingers, 2, 8, 9)).scan())[1:] == ([], [], [0] * 3)


def test_the_sample_card_and_thumbs(whorl, data, unread, enrol, tmp_path):
    positions = [2, 3, 4, 5, 7, 8, 9, 10]
    assert enrol(unread / "card.jpg", "--id", "a")[1:] == (positions, [], [])
    mates = [data / f"inked/probes/b001_{position:02}.png" for position in positions]
    rows = whorl("search", tmp_path / "g", *mates, "--fast", "--top", 1, *CSV).rows
    assert [int(row["position"]) for row in rows] == positions
    assert enrol(unread / "thumbs.png", "--id", "a", "--position", 15)[1:] == ([], [], [6, 1])


def test_a_real_card_put_together_from_its_boxes(whorl, data, enrol, tmp_path):
    """Its prints touch and cross their lines, among handwriting and punched holes."""
    places = [(x, y) for y in (0, 752) for x in (0, 804, 1608, 2412, 3188)]
    places += [(x, 1500) for x in (0, 1608, 2020, 2412)]
    card = Image.new("L", (4000, 2600), 240)
    for number, (x, y) in enumerate(places, 1):
        box = tmp_path / f"{number}.pgm"
        whorl("convert", data / "formats/ansi-nist/type-4-tpcard.an2", "--print", number, box)
        card.paste(Image.open(box), (x, y + 100))
    said, *stored = enrol(card.rotate(177, Image.Resampling.BILINEAR, True, fillcolor=255))
    assert stored == [list(range(1, 11))] * 2 + [[]]
    assert "swapped" not in said
