"""The audit log, checked against an independent reading of its documented encoding."""

import hashlib
import os
import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from conftest import SYNTHETIC_FINGERS as ENROLMENTS


def sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def select(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def log_of(whorl, gallery, *flags, **options):
    return whorl("gallery", "log", gallery, *flags, "--format", "json", **options).json


@pytest.fixture(scope="module")
def unsearched(whorl, synthetic, tmp_path_factory):
    """Other tests search the shared gallery. The log of this one has ENROLMENTS entries."""
    gallery = tmp_path_factory.mktemp("audit") / "g.whorl"
    whorl("enroll", gallery, synthetic / "gallery", "--actor", "first")
    return gallery


@pytest.fixture
def gallery(unsearched, tmp_path):
    return shutil.copytree(unsearched, tmp_path / "g.whorl")


def later_entries(whorl, gallery, *flags):
    return [
        each for each in log_of(whorl, gallery, *flags)["results"] if each["entry"] > ENROLMENTS
    ]


@pytest.fixture
def crowd(whorl, tmp_path):
    """More entries than a page."""
    whorl("synth", "gallery", tmp_path / "crowd", "--count", 600, "--minutiae", 20)
    return tmp_path / "crowd"


@pytest.mark.sanitized
def test_changes_and_searches_are_logged_and_erasure_leaves_no_name(whorl, marked, tmp_path):
    gallery, file = tmp_path / "g", shutil.copy(marked, tmp_path / "Secret-file.xyt")
    enroll = ("enroll", gallery, file, "--id", "Secret-id", "--meta", "name=Secret-name")
    whorl(*enroll, "--collection", "Secret-set", "--actor", "Ann O'Neil")
    whorl(*enroll)
    whorl(*enroll, "--position", 2, "--replace", env=os.environ | {"WHORL_ACTOR": "Bo"})
    search = ("search", gallery, file, "--collection", "Secret-set", "--rotation", 30, "--top", 3)
    (found,) = whorl(*search, "--format", "csv").rows

    first, second, third = log_of(whorl, gallery)["results"]
    assert (first["kind"], first["actor"], first["id"]) == ("enroll", "Ann O'Neil", "Secret-id")
    assert (second["kind"], second["actor"], second["record"]) == ("replace", "Bo", 2)
    assert third["actor"] == subprocess.getoutput("id -un")
    assert third["probe"] == hashlib.sha256(marked.read_bytes()).hexdigest()
    assert (third["details"]["top"], third["details"]["probes"][0]["rotation"]) == (3, 30)
    assert third["whorl_version"] == whorl("--version").out.split()[1]
    assert [(c["id"], c["score"]) for c in third["candidates"]] == [
        ("Secret-id", float(found["score"]))
    ]

    whorl("gallery", "remove", gallery, "Secret-id")
    after = whorl("gallery", "log", gallery, "--format", "csv").rows
    assert [row["id"] for row in after] == ["erased", "erased", "", "erased"]
    assert after[2]["candidates"] == f"erased {found['score']}"
    assert b"Secret" not in (gallery / "audit.sqlite").read_bytes()
    assert (gallery / "audit.sqlite").stat().st_mode & 0o777 == 0o600


def test_joint_searches_and_evaluations_are_logged(whorl, gallery, marked, synthetic, mates):
    whorl("search", gallery, marked, marked, "--together")
    whorl("eval", "identify", gallery, marked, "--truth", synthetic / "truth.csv")
    joint, single = later_entries(whorl, gallery)
    assert joint["probe"] == f"{single['probe']} {single['probe']}"
    assert joint["candidates"][0]["id"] == single["candidates"][0]["id"] == mates[marked.stem]


def test_the_chain_is_as_documented(whorl, crowd, marked):
    whorl("search", crowd, marked, "--actor", "Zoë, 3:x")
    head = hashlib.sha256(select(crowd / "gallery.sqlite", "SELECT identity FROM gallery")[0][0])
    for *columns, stored in select(crowd / "audit.sqlite", "SELECT * FROM entries"):
        texts = [str(column).encode() for column in columns]
        head = hashlib.sha256(head.digest() + b"".join(b"%d:%s," % (len(t), t) for t in texts))
        assert head.digest() == stored
    summary = log_of(whorl, crowd, "--head")
    assert (summary["entries"], summary["head"]) == (601, head.hexdigest())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE entries SET actor = 'x' WHERE number >= 257", "entry 257 has been altered"),
        ("UPDATE entries SET candidates = '[' WHERE number = 600", "entry 600 has been altered"),
        ("DELETE FROM entries WHERE number = 1", "entry 1 is missing"),
        ("DELETE FROM entries WHERE number = 300", "entry 300 is missing"),
        ("DELETE FROM entries WHERE number > 590", "cut short"),
        ("UPDATE entries SET number = -1 WHERE number = 5", "entry 1 has been altered"),
    ],
)
def test_tampering_is_refused_and_then_found(whorl, crowd, change, message):
    head = log_of(whorl, crowd, "--head")["head"]
    whorl("gallery", "log", crowd, "--head", "--expect", head.upper())
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(crowd / "audit.sqlite", change)
    for trigger in ("no_update", "no_delete", "only_at_the_end"):
        sql(crowd / "audit.sqlite", f"DROP TRIGGER {trigger}")
    sql(crowd / "audit.sqlite", change)
    assert message in whorl("gallery", "log", crowd, "--expect", head, status=1).err


@pytest.mark.sanitized
def test_filters(whorl, gallery, marked):
    whorl("search", gallery, marked, "--actor", "a")
    whorl("enroll", gallery, marked, "--id", "new", "--actor", "b")
    first, last = (entry["time"] for entry in later_entries(whorl, gallery))

    def entries(*flags):
        return [entry["entry"] - ENROLMENTS for entry in later_entries(whorl, gallery, *flags)]

    assert entries("--actor", "a") == entries("--kind", "search") == [1]
    assert entries("--since", first, "--until", last[:10]) == [1, 2]
    assert entries("--since", first[:16].replace("T", " ")) == [1, 2]
    assert entries("--until", "2001") == entries("--since", "2999-01") == []
    for bad in ("yesterday", "2031-5-17", "2031-05-1", "17/05/2031", "2031-05-17T09:30+02:00"):
        assert "UTC" in whorl("gallery", "log", gallery, "--since", bad, status=2).err
    whorl("search", gallery, marked, "--actor", "two\nlines", status=2)


def test_a_change_is_logged_once_wherever_its_writer_stopped(whorl, gallery, marked):
    aside = (gallery / "audit.sqlite").rename(gallery.with_name("aside"))
    (gallery / "audit.sqlite").mkdir()
    whorl("enroll", gallery, marked, "--id", "new", "--actor", "a", status=1)
    (gallery / "audit.sqlite").rmdir()
    aside.rename(gallery / "audit.sqlite")
    before = (gallery / "gallery.sqlite").read_bytes()
    for _ in ("the log had not taken it", "the gallery had not forgotten it"):
        (gallery / "gallery.sqlite").write_bytes(before)
        assert [(e["id"], e["actor"]) for e in later_entries(whorl, gallery)] == [("new", "a")]


def test_every_stored_record_is_logged_after_kills(whorl, crowd):
    for seed in range(2, 8):
        flags = ["--count", "100000", "--minutiae", "20", "--seed", str(seed)]
        with subprocess.Popen([whorl.path, "synth", "gallery", crowd, *flags]) as writer:
            while not (crowd / "audit.sqlite-journal").exists() and writer.poll() is None:
                time.sleep(0.001)
            time.sleep(0.02 * (seed - 2))
            writer.kill()
        log_of(whorl, crowd, "--head")
    stored = select(crowd / "gallery.sqlite", "SELECT person, number FROM records")
    assert len(stored) > 600
    assert select(crowd / "audit.sqlite", "SELECT person, record FROM entries") == stored


def test_many_processes_append_at_once(whorl, gallery, marked):
    def work(i):
        whorl(*(("enroll", gallery, marked, "--id", i) if i % 2 else ("search", gallery, marked)))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(24)))
    kinds = sorted(entry["kind"] for entry in later_entries(whorl, gallery))
    assert kinds == ["enroll"] * 12 + ["search"] * 12


@pytest.mark.parametrize("how", ["alone", "together", "eval"])
def test_every_format_tells_whether_a_search_is_logged(whorl, gallery, marked, synthetic, how):
    words = {
        "alone": ("search", gallery, marked, "--report", gallery.with_name("r.html")),
        "together": ("search", gallery, marked, marked, "--together"),
        "eval": ("eval", "identify", gallery, marked, "--truth", synthetic / "truth.csv"),
    }[how]
    assert whorl(*words, "--format", "json").json["logged"] is True
    (gallery / "audit.sqlite").write_text("no log")
    told = whorl(*words, "--format", "json").json
    assert told["logged"] is False
    assert "audit.sqlite" in told["log_error"]["message"]
    assert {row["logged"] for row in whorl(*words, "--format", "csv").rows} == {"no"}
    if how == "alone":
        assert "not logged" in gallery.with_name("r.html").read_text()


def test_a_search_that_cannot_be_logged_says_so(whorl, gallery, crowd, marked, tmp_path):
    (gallery / "audit.sqlite").unlink()
    (gallery / "audit.sqlite").mkdir()  # unwritable even for root
    unlogged = whorl("search", gallery, marked)
    assert "not logged" in unlogged.err
    header, first = (line.split() for line in unlogged.out.splitlines()[:2])
    assert first[header.index("logged")] == "no"
    elsewhere = tmp_path / "elsewhere.sqlite"
    logged = whorl("search", gallery, marked, "--audit-log", elsewhere)
    assert "not logged" not in logged.err
    assert logged.out.replace(" yes ", " no  ") == unlogged.out
    whorl("search", gallery, marked, env=os.environ | {"WHORL_AUDIT_LOG": str(elsewhere)})
    assert log_of(whorl, gallery, "--audit-log", elsewhere)["entries"] == 2

    assert (
        "another gallery" in whorl("search", crowd, marked, "--audit-log", elsewhere, status=1).err
    )
    sql(elsewhere, "PRAGMA user_version = 2")
    for unfit in (elsewhere, marked, gallery / "gallery.sqlite"):
        before = unfit.read_bytes()
        assert whorl("search", gallery, marked, "--audit-log", unfit, status=1).out == ""
        assert unfit.read_bytes() == before
