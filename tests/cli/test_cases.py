"""Unsolved latents, their hits, and duplicates. Fingers here are random minutiae, for speed."""

import csv
import json
import math
import random
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

CASE = ("--case", "Case-Zebra", "--exhibit", "Exhibit-Glass")


def finger(seed):
    draw, points = random.Random(seed), []
    while len(points) < 45:
        x, y = draw.randrange(40, 360), draw.randrange(40, 400)
        if all(math.dist((x, y), other[:2]) > 14 for other in points):
            points.append((x, y, draw.randrange(360)))
    return points


class Office:
    def __init__(self, whorl, folder):
        self.whorl, self.folder, self.gallery = whorl, folder, folder / "g"

    def file(self, name, seed, keep=45, mirrored=False):
        """An impression of finger `seed` that no other name shares."""
        draw, path = random.Random(name), self.folder / f"{name}.xyt"
        points = sorted(finger(seed), key=lambda point: math.dist(point[:2], (200, 220)))[:keep]
        if mirrored:
            points = [(400 - x, y, (180 - angle) % 360) for x, y, angle in points]
        lines = (f"{x + draw.randint(-1, 1)} {y + draw.randint(-1, 1)} {t}\n" for x, y, t in points)
        path.write_text("".join(lines))
        return path

    def run(self, command, *rest, **options):
        return self.whorl(*command.split(), self.gallery, *rest, "--format", "json", **options)

    def enroll(self, name, seed, *flags):
        return self.run("enroll", self.file(name, seed), *flags).json

    def keep(self, name, seed, *flags, mirrored=False, status=0):
        mark = self.file(name, seed, 30, mirrored)
        return self.run("latent add", mark, *CASE, *flags, status=status)

    def agree(self, command, *rest):
        """Two examiners give the same verdict."""
        for actor in "Ann", "Bo":
            self.run(command, *rest, "--actor", actor)

    def rows(self, command, *flags):
        return self.run(command, *flags).json["results"]

    def hits(self, *flags):
        return [(hit["name"], hit["id"]) for hit in self.rows("hits list", *flags)]

    def bytes(self):
        return b"".join(path.read_bytes() for path in self.gallery.rglob("*") if path.is_file())


@pytest.fixture
def office(whorl, tmp_path):
    return Office(whorl, tmp_path)


def test_a_simulated_mark_waits_for_its_finger(whorl, synthetic, mates, tmp_path):
    gallery, mark = tmp_path / "g", min((synthetic / "marks").iterdir())
    whorl("latent", "add", gallery, mark, *CASE)
    assert whorl("gallery", "list", gallery, "--format", "csv").rows == []
    assert "hits waiting: 1" in whorl("enroll", gallery, synthetic / "gallery").err
    (hit,) = whorl("hits", "list", gallery, "--format", "csv").rows
    direct = whorl("search", gallery, mark, "--latent", "--format", "csv").rows[0]
    assert (hit["id"], hit["score"]) == (mates[mark.stem], direct["score"])
    assert mark.read_bytes() in [path.read_bytes() for path in gallery.glob("sources/*/*")]


def test_each_latent_meets_each_print_once(office):
    assert "latent_search" not in office.enroll("old", 1)
    office.keep("a", 1)
    office.keep("b", 2)
    assert office.hits() == [("a", "old")]
    assert office.enroll("stranger", 9)["latent_search"]["comparisons"] == 2
    office.enroll("new", 2, "--no-search")
    office.keep("c", 2, "--no-search")
    assert {latent["state"] for latent in office.rows("latent list")} == {"behind"}
    first, second = (office.run("latent search").json for _ in range(2))
    assert (first["comparisons"], first["new_hits"], first["waiting_hits"]) == (1 + 1 + 3, 2, 3)
    assert (second["comparisons"], second["new_hits"], second["waiting_hits"]) == (0, 0, 3)
    assert sorted(office.hits()) == [("a", "old"), ("b", "new"), ("c", "new")]


def test_the_threshold_allows_for_every_comparison(office):
    office.whorl("synth", "gallery", office.gallery, "--count", 99, "--minutiae", 30)
    office.keep("a", 1)
    office.enroll("one", 1)
    office.keep("b", 1, "--no-search")
    office.keep("c", 1)
    found = office.rows("hits list")
    assert [round(hit["fpir"] / hit["fmr"], -1) for hit in found] == [100, 200, 200]


def test_steering_is_kept_and_a_revision_is_searched_afresh(office):
    office.keep("flipped", 1, "--mirrored", "maybe", mirrored=True)
    office.keep("turned", 1, "--orientation", 120)
    office.keep("thumb", 1, "--position", "1,6")
    office.enroll("p", 1, "--position", 2)
    assert office.hits() == [("flipped", "p")]
    outcomes = [office.keep("thumb", 1, "--position", 2).json["results"][0] for _ in range(2)]
    assert [(o["outcome"], o["revision"]) for o in outcomes] == [
        ("revised", 2),
        ("already_there", 2),
    ]
    assert office.hits() == [("flipped", "p"), ("thumb", "p")]
    with closing(sqlite3.connect(office.gallery / "gallery.sqlite")) as database:
        kept = database.execute("SELECT annotations FROM markups WHERE latent = 3").fetchall()
    assert [json.loads(text)["positions"] for (text,) in kept] == [[1, 6], [2]]
    assert "another name" in office.keep("thumb", 2, status=1).err


def test_an_exclusion_needs_verifying_and_concerns_one_print(office):
    office.keep("a", 1)
    office.enroll("p", 1)
    note = ("--note", "=deltas differ")
    assert office.rows("hits exclude", 1, *note, "--actor", "Ann")[0]["outcome"] == "unverified"
    assert office.rows("hits exclude", 1, "--actor", "ann")[0]["outcome"] == "unverified"
    (hit,) = office.rows("hits list")
    assert (hit["conclusion"], hit["standing"]) == ("exclusion", "unverified")
    assert office.rows("hits exclude", 1, "--actor", "Bo")[0]["outcome"] == "excluded"
    office.keep("a", 1, "--rotation", 90)
    assert office.run("latent search", "--again").json["new_hits"] == 0
    assert office.hits() == []
    (hit,) = office.rows("hits list", "--all")
    assert (hit["verdict"], hit["examiner"], hit["note"]) == ("excluded", "Ann", "=deltas differ")
    office.enroll("p2", 1, "--id", "p", "--add")
    assert [hit["print"] for hit in office.rows("hits list")] == [2]


@pytest.mark.parametrize("enrolled", ["before", "meanwhile", "after"])
def test_an_excluded_print_hides_no_other_of_its_finger(office, enrolled):
    """The other print is the poorer, so a search of both lists only the first."""

    def enroll_poorer(when):
        if when == enrolled:
            office.run("enroll", office.file("poorer", 1, 22), "--id", "p", "--add", "--no-search")

    office.enroll("p", 1)
    enroll_poorer("before")
    office.keep("a", 1)
    office.run("hits exclude", 1, "--actor", "Ann")
    enroll_poorer("meanwhile")
    office.run("latent search")
    office.run("hits exclude", 1, "--actor", "Bo")
    enroll_poorer("after")
    office.run("latent search", *["--again"] * (enrolled == "after"))
    hits = [(hit["print"], hit["verdict"]) for hit in office.rows("hits list", "--all")]
    assert hits == [(1, "excluded"), (2, "waiting")]


def test_a_hit_whose_print_is_erased_can_only_be_excluded(office):
    office.keep("a", 1)
    office.enroll("p", 1)
    office.enroll("other-finger", 2, "--id", "p", "--replace")
    assert "erased" in office.run("hits confirm", 1, status=1).err
    assert office.rows("hits exclude", 1)[0]["outcome"] == "excluded"


def test_confirming_solves_and_reopening_misses_nothing(office):
    office.keep("a", 1)
    office.enroll("p", 1)
    office.enroll("twin", 1)
    assert office.rows("hits confirm", 1, "--actor", "Ann")[0]["outcome"] == "unverified"
    assert [row["state"] for row in office.rows("latent list")] == ["unsolved"]
    office.agree("hits confirm", 1)
    assert [(row["state"], row["id"]) for row in office.rows("latent list")] == [("solved", "p")]
    assert "someone else" in office.run("hits confirm", 2, status=1).err
    office.enroll("meanwhile", 1)
    assert office.hits() == []
    office.run("latent reopen", 1)
    office.run("latent search")
    assert office.hits() == [("a", "p"), ("a", "twin"), ("a", "meanwhile")]
    office.run("latent solve", 1, "--id", "nobody", status=1)
    assert "someone else" in office.run("latent solve", 1, "--id", "twin", status=1).err
    office.run("latent solve", 1, 99, status=3)
    office.run("latent solve", "a", status=2)
    kinds = {entry["kind"] for entry in office.rows("gallery log")}
    assert kinds >= {"latent_add", "latent_search", "hit", "hit_confirm", "latent_reopen"}


@pytest.mark.sanitized
def test_erasure(office):
    office.keep("Mark-Secret", 1)
    office.enroll("Person-Secret", 1)
    office.enroll("Other", 1)
    office.agree("hits confirm", 1, "--note", "Note-Secret")
    office.run("gallery remove", "Person-Secret")
    assert office.hits("--all") == [("Mark-Secret", "Other")]
    assert b"Person-Secret" not in office.bytes()
    assert b"Note-Secret" not in office.bytes()

    with closing(sqlite3.connect(office.gallery / "gallery.sqlite")) as database:
        (features,) = database.execute("SELECT template FROM markups").fetchone()
    source = (office.folder / "Mark-Secret.xyt").read_bytes()
    traces = [b"Secret", b"Case-Zebra", b"Exhibit-Glass", features[-200:], source]
    assert all(trace in office.bytes() for trace in traces)
    office.run("latent remove", 1)
    assert not any(trace in office.bytes() for trace in traces)
    assert office.hits("--all") == []
    office.run("gallery log")


def test_a_bad_mark_does_not_stop_the_rest(office):
    (office.folder / "bad.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    office.run("latent add", office.folder / "bad.png", *CASE, status=1)
    assert not office.gallery.exists()
    office.run("latent add", office.folder / "bad.png", office.file("a", 1), *CASE, status=3)
    assert len(office.rows("latent list", "--case", CASE[1])) == 1
    assert office.rows("latent list", "--case", "other") == []


def test_more_hits_than_a_list_holds(office):
    office.keep("a", 1)
    office.run("enroll", *(office.file(f"p{i}", 1) for i in range(70)))
    assert len(set(office.hits())) == 70


def test_kills_and_other_writers_lose_and_repeat_nothing(office):
    count, people = 70, 12  # more latents than one transaction takes
    office.run("enroll", office.file("first", 999))
    office.run("latent add", *(office.file(f"m{i}", i % people, 30) for i in range(count)), *CASE)
    office.run("enroll", *(office.file(f"p{i}", i) for i in range(people - 3)), "--no-search")
    search = [office.whorl.path, "latent", "search", office.gallery]
    with subprocess.Popen(search, stdout=subprocess.DEVNULL) as killed:
        while killed.poll() is None and not office.hits():
            time.sleep(0.01)
        killed.kill()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: office.enroll(f"p{i}", i), range(people - 3, people)))
    assert sorted(office.hits()) == sorted((f"m{i}", f"p{i % people}") for i in range(count))
    assert len(office.rows("gallery log", "--kind", "hit")) == count
    assert {row["state"] for row in office.rows("latent list")} == {"unsolved"}


@pytest.mark.sanitized
def test_duplicates_in_the_gallery_and_within_the_run(office):
    office.enroll("old", 1, "--position", 2)
    office.enroll("same-person", 5, "--id", "e")
    names = {"a": 1, "b": 2, "c": 3, "d": 2, "e": 5}
    files = [office.file(name, seed) for name, seed in names.items()]
    enroll = ("enroll", office.gallery, *files, "--position", 7, "--add", "--check-duplicates")
    report = office.whorl(*enroll, "--format", "json").json
    assert len(report["results"]) == len(files)
    pairs = [("a", "old"), ("d", "b")]
    assert [(row["id"], row["known_as"]) for row in report["duplicates"]] == pairs
    assert all(0 < row["fmr"] < row["fpir"] <= 0.01 for row in report["duplicates"])
    rows = office.whorl(*enroll, "--format", "csv").rows
    assert [(row["id"], row["known_as"]) for row in rows] == pairs
    assert rows[0]["score"] in office.whorl(*enroll).out


def test_duplicates_among_synthetic_images(whorl, synthetic, mates, probes, tmp_path):
    folders = (synthetic / "gallery", synthetic / "probes", "--fast")
    rows = whorl("enroll", tmp_path / "g", *folders, "--check-duplicates", "--format", "csv").rows
    pairs = {(row["id"], row["known_as"]) for row in rows}
    assert pairs >= {(probe.stem, mates[probe.stem]) for probe in probes}
    assert all(mates[later] == mates.get(earlier, earlier) for later, earlier in pairs)


def test_duplicates_among_real_prints(whorl, data, tmp_path):
    folder = data / "verify/fvc2002-db1"
    check = ("--check-duplicates", "--format", "csv")
    assert whorl("enroll", tmp_path / "g", *folder.glob("*_1.png"), *check).rows == []
    rows = whorl("enroll", tmp_path / "g", *folder.glob("*_2.png"), *check).rows
    assert all(row["id"].split("_")[0] == row["known_as"].split("_")[0] for row in rows)
    assert len(rows) == 10


@pytest.mark.sanitized
def test_check_backup_and_export_cover_latents_and_the_log(office):
    office.keep("a", 1)
    office.keep("a", 1, "--rotation", 90)
    office.enroll("p", 1)
    office.agree("hits exclude", 1, "--note", "a, b")
    office.run("gallery check")
    copy, files = office.folder / "copy", office.folder / "files"
    office.run("gallery backup", copy)
    for command in (("gallery", "log"), ("latent", "list"), ("hits", "list", "--all")):
        assert office.whorl(*command, copy).out == office.whorl(*command, office.gallery).out

    office.run("gallery export", files)
    assert (files / "latents/1/source/a.xyt").read_bytes() == (office.folder / "a.xyt").read_bytes()
    office.run("search", files / "latents/1/2.wht")
    office.run("gallery log", "--audit-log", files / "audit.sqlite")
    latents, hits = (
        list(csv.DictReader((files / name).read_text().splitlines()))
        for name in ("latents.csv", "hits.csv")
    )
    assert [json.loads(row["annotations"])["rotation"] for row in latents] == [0, 90]
    assert [(row["id"], row["verdict"], row["note"]) for row in hits] == [("p", "excluded", "a, b")]

    with closing(sqlite3.connect(copy / "gallery.sqlite")) as database:
        database.executescript("UPDATE markups SET author = 'x' WHERE revision = 2")
    with closing(sqlite3.connect(copy / "audit.sqlite")) as database:
        database.executescript("DROP TRIGGER no_delete; DELETE FROM entries WHERE number = 2")
    faults = office.whorl("gallery", "check", copy, status=1)
    assert "latent 1: revision 2" in faults.out + faults.err
    assert "entry 2 is missing" in faults.out + faults.err
    (copy / "audit.sqlite").unlink()
    faults = office.whorl("gallery", "check", copy, status=1)
    assert "no such audit log" in faults.out + faults.err
