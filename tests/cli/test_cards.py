"""Ten-print cards, and slaps split into fingers."""

import sqlite3
from contextlib import closing

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps
from transactions import pictured, transaction

DROPS = [130, 0, 60, 270]  # of the index, middle, ring and little finger's tips, in pixels
RIGHT, LEFT, THUMBS = 13, 14, 15


@pytest.fixture(scope="module")
def pads(whorl, tmp_path_factory):
    """Four synthetic fingers, each cut to an oval, and a gallery of them by number."""
    folder = tmp_path_factory.mktemp("pads")
    whorl("synth", "images", folder / "set", "--fingers", 4, "--masters")
    oval = Image.new("L", (320, 440))
    ImageDraw.Draw(oval).ellipse((0, 0, *oval.size), fill=255)
    images = []
    for number, path in enumerate(sorted((folder / "set/masters").iterdir())):
        middle = ImageOps.fit(Image.open(path), (416, 512)).crop((48, 36, 368, 476))
        images.append(Image.composite(middle, Image.new("L", oval.size, 255), oval))
        images[-1].save(folder / f"{number}.png", dpi=(500, 500))
    return images, [folder / f"{number}.png" for number in range(4)]


def simulated_slap(images, path, order=(0, 1, 2, 3), pitch=370, tilt=0, ppi=500, rim=0):
    """Fingertips with lower phalanges, on a card with a frame and a caption."""
    hand = Image.new("L", (2000, 1700), 255)
    for place, number in enumerate(order):
        if number is not None:
            layer = Image.new("L", hand.size, 255)
            x, y = 840 + round((place - 1.5) * pitch), 350 + DROPS[number]
            layer.paste(images[number], (x, y))
            layer.paste(
                images[number].crop((40, 280, 280, 400)).resize((240, 200)), (x + 40, y + 490)
            )
            hand = ImageChops.darker(hand, layer)
    card = hand.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=255)
    card.paste(images[0], (rim - images[0].width, 700))  # of a print in the next box
    draw = ImageDraw.Draw(card)
    draw.rectangle((20, 20, 1980, 1680), outline=0, width=6)
    draw.text((200, 40), "FOUR FINGERS TAKEN SIMULTANEOUSLY", fill=0, font_size=48)
    card.resize((card.width * ppi // 500, card.height * ppi // 500)).save(path, dpi=(ppi, ppi))
    return path


def positions(whorl, gallery):
    rows = whorl("gallery", "list", gallery, "--format", "json").json["results"]
    return [row["position"] for row in rows]


def found_at(whorl, gallery, *probes, fpir=0.01):
    rows = whorl("search", gallery, *probes, "--top", 1, "--fpir", fpir, "--format", "csv").rows
    assert all(row["decision"] == "hit" for row in rows)
    return [int(row["position"]) for row in rows]


@pytest.mark.parametrize(
    ("position", "shape", "expected"),
    [
        (RIGHT, {"rim": 170}, [2, 3, 4, 5]),
        (RIGHT, {"tilt": 30}, [2, 3, 4, 5]),
        (RIGHT, {"tilt": -12, "pitch": 305, "ppi": 1000}, [2, 3, 4, 5]),
        (LEFT, {"tilt": -35, "order": (3, 2, 1, 0)}, [7, 8, 9, 10]),
        (THUMBS, {"order": (None, 2, 1)}, [1, 6]),
        (40, {"order": (None, 1, 2), "pitch": 310}, [2, 3]),
        (45, {"order": (None, 2, 1), "tilt": 15}, [9, 10]),
        (46, {"order": (None, 2, 1)}, [2, 7]),
        (48, {"order": (None, 1, 2, 3)}, [3, 4, 5]),
    ],
)
def test_a_simulated_slap_is_split(whorl, pads, tmp_path, position, shape, expected):
    images, paths = pads
    shown = sorted(n for n in shape.get("order", range(4)) if n is not None)
    slap, gallery = simulated_slap(images, tmp_path / "slap.png", **shape), tmp_path / "g"
    whorl("enroll", gallery, slap, "--position", position)
    assert sorted(positions(whorl, gallery)) == expected
    assert found_at(whorl, gallery, *(paths[n] for n in shown)) == expected
    again = whorl("enroll", gallery, slap, "--position", position, "--format", "csv")
    assert again.rows[0]["outcome"] == "already_there"


@pytest.mark.parametrize(
    ("position", "shape", "count", "doubt"),
    [
        (RIGHT, {"order": (0, 1, None, 3)}, 3, "too few fingers"),
        (LEFT, {}, 4, "other hand"),
        (THUMBS, {}, 4, "more fingers"),
        (RIGHT, {"tilt": 180}, 4, "upside down"),
    ],
)
def test_a_doubtful_slap_gives_no_positions(whorl, pads, tmp_path, position, shape, count, doubt):
    slap = simulated_slap(pads[0], tmp_path / "slap.png", **shape)
    assert doubt in whorl("enroll", tmp_path / "g", slap, "--position", position, "--fast").err
    assert positions(whorl, tmp_path / "g") == [0] * count


@pytest.mark.sanitized
def test_a_finger_keeps_its_place_in_the_slap(whorl, pads, tmp_path):
    slap, gallery = simulated_slap(pads[0], tmp_path / "slap.png"), tmp_path / "g"
    whorl("enroll", gallery, slap, "--position", RIGHT, "--fast")
    with closing(sqlite3.connect(gallery / "gallery.sqlite")) as database:
        (outline,) = database.execute("SELECT outline FROM prints WHERE position = 5").fetchone()
        (stored,) = database.execute("SELECT template FROM prints WHERE position = 5").fetchone()
    assert min(map(int, outline.split(",")[::2])) > 1300
    whorl("extract", slap, "--roi", outline, "--fast", "-o", tmp_path / "again.wht")
    assert (tmp_path / "again.wht").read_bytes() == stored


def test_a_card_is_one_record_and_its_slaps_match_its_rolled_fingers(whorl, data, tmp_path):
    samples = data / "formats/ansi-nist"
    card = samples / "type-4-tpcard.an2"
    whorl("enroll", tmp_path / "card", card, "--fast")
    assert sorted(positions(whorl, tmp_path / "card")) == sorted([*range(1, 11)] * 2)
    info = whorl("gallery", "info", tmp_path / "card", "--format", "json").json
    assert (info["people"], info["records"]) == (1, 1)

    rolled = [tmp_path / f"{number}.wht" for number in range(1, 11)]
    for number, path in enumerate(rolled, 1):
        whorl("extract", card, "--print", number, "-o", path)
    for name, absent in [("type-4-14-slaps", 0), ("type-14-amp-nqm-utf8", 9)]:
        whorl("enroll", tmp_path / name, samples / f"{name}.an2")
        present = [number for number in range(1, 11) if number != absent]
        assert sorted(positions(whorl, tmp_path / name)) == present
        sure = [number for number in present if number != 5]
        assert found_at(whorl, tmp_path / name, *(rolled[n - 1] for n in sure)) == sure
        # Only the tip of this little finger touched, and it shares 13 minutiae with the rolled one.
        assert found_at(whorl, tmp_path / name, rolled[4], fpir=0.02) == [5]


def test_a_latent_is_passed_over_and_sparse_markup_costs_nothing(whorl, data, tmp_path):
    samples, gallery = data / "formats/ansi-nist", tmp_path / "g"
    result = whorl("enroll", gallery, samples / "type-9-13-9-14-m1.an2", "--format", "json")
    notes = " ".join(result.json["inputs"][0]["notes"])
    assert "passed over: it is a latent" in notes
    assert "enrolled from its image" in notes
    (stored,) = whorl("gallery", "list", gallery, "--format", "json").json["results"]
    assert stored["origin"] == "extracted"
    assert stored["minutiae"] > 48
    assert "latent" in whorl("enroll", gallery, samples / "type-9-13-std.an2", status=1).err


def test_the_id_comes_from_a_field(whorl, data, tmp_path):
    sample, gallery = data / "formats/ansi-nist/type-9-14-std.an2", tmp_path / "g"
    retry = tmp_path / "retry.csv"
    result = whorl("enroll", gallery, sample, "--id-from=2.018", "--skipped", retry, status=1)
    assert "field 2.018, which is to give the id or name, is absent" in result.err
    retry.write_text(retry.read_text().replace(",2.018,", ",2.003,"))
    result = whorl("enroll", gallery, "--manifest", retry, "--format", "csv")
    assert result.rows[0]["id"] == "domain defined text place holder"
    whorl("enroll", gallery, sample, "--id-from", "surname", status=2)


def test_a_probes_name_comes_from_a_field(whorl, data, enrolled, probes, tmp_path):
    sample = data / "formats/ansi-nist/type-9-14-std.an2"
    flags = (sample, probes[0], "--id-from", "2.003", "--fast", "--format", "csv")
    found = whorl("search", enrolled, *flags, status=3)
    kept = whorl("latent", "add", tmp_path / "g", *flags, "--case=1", "--exhibit=A", status=3)
    for result, column in (found, "probe"), (kept, "name"):
        assert {row[column] for row in result.rows} == {"domain defined text place holder"}
        assert f"{probes[0]}: field 2.003, which is to give the id or name, is absent" in result.err


def test_a_transaction_out_of_sequence_is_reported_but_believed(whorl, pads, tmp_path):
    first, second = pads[0][:2]
    records = [(first, 1, 1), (second, 1, 6), (second, 0, 11), (first, 0, 12)]
    prints = [pictured(14, image, {2: n, 3: kind, 13: n}) for image, kind, n in records]
    (tmp_path / "a.an2").write_bytes(transaction(*prints))
    said = whorl("enroll", tmp_path / "g", tmp_path / "a.an2", "--fast").err
    assert "position 1 (right thumb) matches the plain print at 6 (left thumb)" in said
    assert positions(whorl, tmp_path / "g") == [1, 6, 1, 6]
