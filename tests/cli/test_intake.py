"""Taking a person in: their details, and whether they are enrolled already; and expunging them."""

import shutil

import pytest
from galleries import contents
from lift_card import ANN, BOB, A, B, make_lab
from openapi import checked
from PIL import Image
from serving import serving
from test_marks import Bench
from transactions import pictured, tagged, transaction


@pytest.fixture
def gallery(enrolled, tmp_path):
    return shutil.copytree(enrolled, tmp_path / "copy.whorl")


@pytest.fixture
def server(whorl, gallery):
    with serving(whorl, gallery) as running:
        yield checked(running)


@pytest.fixture(scope="module")
def card(probes, tmp_path_factory):
    """Two later impressions of one enrolled finger, under an id of their own."""
    image = Image.open(probes[0]).convert("L")
    text = tagged(2, {2: 0, 15: "SID-77", 18: "DOE, JANE Q", 22: "19750620"})
    fingers = [pictured(14, image, {2: number, 13: number}) for number in (1, 2)]
    path = tmp_path_factory.mktemp("intake") / "card.an2"
    path.write_bytes(transaction(text, *fingers))
    return path


@pytest.mark.sanitized
def test_a_duplicate_is_found_before_anything_is_stored(
    whorl, server, gallery, card, probes, mates
):
    before, mate = server.get("gallery").json["records"], mates[probes[0].stem]
    [found] = server.post("intake", file=card, id_from="2.015", fast=True).json["results"]
    assert (found["id"], found["outcome"], found["prints"]) == ("SID-77", "enrolled", 2)
    assert (found["full_name"], found["born"]) == ("DOE, JANE Q", "1975-06-20")
    assert found["fields"]["2.015"] == "SID-77" and not found["id_taken"]
    assert [(each["id"], each["fingers"]) for each in found["duplicates"]] == [(mate, 2)]
    assert server.get("gallery").json["records"] == before

    rows = whorl("intake", gallery, card, "--fast", "--format", "csv", status=4).rows
    assert [(row["known_as"], row["fingers"]) for row in rows] == [(mate, "2")]
    logged = whorl("gallery", "log", gallery, "--kind", "intake_search", "--format", "csv").rows
    assert [(mate in row["candidates"], row["probe"]) for row in logged] == 2 * [(True, "")]

    server.post("enroll", file=card, id_from="2.015", fast=True)
    assert server.get("people", id="SID-77").json["people"]
    server.post("intake", file=card, id_from="2.015", id="x", status=400)


def test_a_taken_id_is_checked_against_its_own_prints(whorl, server, gallery, probes, mates):
    mate = mates[probes[0].stem]
    other = next(each for each in mates.values() if each and each != mate)

    def check(id, **fields):
        files = [probes[0], ("broken.png", b"\x89PNG")]
        found, broken = server.post("intake", file=files, id=id, fast=True, **fields).json[
            "results"
        ]
        assert broken["error"] and found["id_taken"]
        return found["outcome"], found["own_fingers"], [each["id"] for each in found["duplicates"]]

    assert check(mate, if_taken="add") == ("enrolled", 1, [])
    assert check(other) == ("skipped", 0, [mate])
    whorl("intake", gallery, probes[0], "--id", mate, "--add", "--fast")


def test_people_are_found_and_suspected_by_name_and_date_of_birth(server, card, write_print):
    people = {
        "P-1": ("Jane Doe", "19750620"),
        "P-2": ("Jane Doe", "1975-06-21"),
        "P-3": ("John Doe", "1975-06-20"),
        "P-4": ("Seán O’Brien-Müller", "2000-02-29"),  # noqa: RUF001
    }
    for seed, (id, (name, born)) in enumerate(people.items()):
        server.post("enroll", file=write_print("a.xyt", seed), id=id, full_name=name, born=born)

    def find(words, **fields):
        return [each["id"] for each in server.get("people", q=words, **fields).json["people"]]

    assert find("doe, JAN") == ["P-1", "P-2"]
    assert find("doe 1975-06-20") == ["P-1", "P-3"]
    assert find("1975", limit=2, after="P-1") == ["P-2", "P-3"]
    assert find("sean o'brien MULLER") == find("p-4") == ["P-4"]
    assert find("jane müller") == []

    [found] = server.post("intake", file=card, fast=True).json["results"]
    assert [each["id"] for each in found["duplicates"] if each["same_details"]] == ["P-1"]
    new = {"file": write_print("new.xyt", 9), "full_name": "Doe John"}
    [found] = server.post("intake", **new, born="1975-06-20").json["results"]
    assert [(each["id"], each["best"]) for each in found["duplicates"]] == [("P-3", None)]
    for wrong in "06/07/1975", "06071975", "1975-02-29", "1975-13-01", "2999-01-01", "1975-6-2":
        server.post("enroll", **new, born=wrong, status=400)


def test_a_long_list_is_searched_to_its_end(whorl, tmp_path, write_print):
    gallery = tmp_path / "g.whorl"
    whorl("synth", "gallery", gallery, "--count", 9000)
    whorl("enroll", gallery, write_print("zz.xyt", 1), "--full-name", "Last One")
    with serving(whorl, gallery) as server:
        assert [each["id"] for each in server.get("people", q="last").json["people"]] == ["zz"]


@pytest.mark.sanitized
def test_expunging_says_what_it_touches_and_records_why(whorl, synthetic, tmp_path):
    lab = make_lab(whorl, synthetic, tmp_path)
    with serving(whorl, lab.gallery, "--tokens", lab.staff) as running:
        server = checked(running)
        bench = Bench(whorl, lab, server)
        for mark, name in (A, "A"), (B, "B"):
            bench.keep("Ana", mark, name)
        bench.identify(A, ANN, note="twelve points")
        bench.decide("Ana", B, ANN, "exclusion")
        bench.decide("Ana", B, BOB, "inconclusive", note="of someone else")
        before = contents(lab.gallery)
        touched = server.get("remove", id="ann").json
        assert (touched["removed"], touched["conclusions"], touched["notes"]) == ("person", 3, 2)
        assert [
            (each["case"], each["name"], each["identified"], each["conclusions"], each["hits"])
            for each in touched["marks"]
        ] == [("7", "A", True, 2, 1), ("7", "B", False, 1, 0)]
        rows = bench.rows("gallery remove", "ann", "--dry-run")
        assert [(row["name"], row["identified"]) for row in rows] == [("A", "yes"), ("B", "no")]
        assert "for good" in server.post("remove", id="ann", reason="Ann asked", status=400).message
        server.get("remove", id="nobody", status=404)
        assert contents(lab.gallery) == before

        server.post("remove", id="ann", reason="Annulled by order 2031/88")
    [entry] = bench.rows("gallery log", "--kind", "remove")
    assert entry["details"] == '{"reason":"Annulled by order 2031/88"}'
