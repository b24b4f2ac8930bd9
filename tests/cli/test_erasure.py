"""What is removed is gone from every byte of the folder."""

import os
import random
import re
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from galleries import contents, sql
from serving import serving

PIECE = 32  # a long row lies in several pages, so it is looked for in pieces


def pieces(data):
    found = {data[at : at + PIECE] for at in range(PIECE, len(data) - PIECE, len(data) // 40)}
    return {piece for piece in found if len(set(piece)) > PIECE // 2}


@pytest.mark.parametrize("how", ["person", "record", "replace"])
def test_no_byte_is_left(whorl, probes, marked, tmp_path, how):
    gallery = tmp_path / "city.whorl"
    whorl("synth", "gallery", gallery, "--count", 50)
    whorl("enroll", gallery, probes[1], "--fast", "--id", "suspect-one", "--meta", "alias=The Fox")
    whorl("enroll", gallery, marked, "--id", "suspect-one", "--add")
    whorl("synth", "gallery", gallery, "--count", 50)
    whorl("search", gallery, marked)
    [(stored,)] = sql(gallery, "SELECT template FROM prints WHERE record = 51")
    [(digest,)] = sql(gallery, "SELECT sha256 FROM records WHERE number = 51")
    traces = {probes[1].name.encode(), digest, *pieces(stored), *pieces(probes[1].read_bytes())}
    if how == "person":
        traces |= {b"suspect-one", b"The Fox"}

    def found():
        everything = b"".join(contents(gallery).values())
        return {trace for trace in traces if trace in everything}

    assert found() == traces
    (gallery / "index/.whorl-1-0.tmp").write_bytes(stored)  # as a killed search leaves it
    if how == "replace":
        whorl("enroll", gallery, marked, "--id", "suspect-one", "--replace")
    else:
        whorl("gallery", "remove", gallery, "suspect-one", *(["--record", 51] * (how == "record")))
    assert found() == set()
    assert not list(gallery.rglob(digest.hex()))
    whorl("gallery", "check", gallery)


@pytest.fixture
def crowd(whorl, write_print, tmp_path):
    """Long ids in random order make SQLite rebalance its pages often."""
    pick = random.Random(1)
    names = [f"id{pick.getrandbits(64):016x}{'x' * pick.randrange(230)}" for _ in range(3000)]
    write_print("print.xyt", 1)
    rows = "".join(f"print.xyt,{name}\n" for name in names)
    (tmp_path / "list.csv").write_text("path,id\n" + rows)
    gallery = tmp_path / "city.whorl"
    whorl("enroll", gallery, "--manifest", tmp_path / "list.csv", "--no-images", "--threads", 32)
    return gallery


def copies_of_ids(gallery):
    """There should be two of each: the row, and its entry in the index of ids. A spare copy would
    outlive that person's removal."""
    return set(
        Counter(re.findall(rb"id[0-9a-f]{16}", (gallery / "gallery.sqlite").read_bytes())).values()
    )


def in_another_tool(gallery, script, name="gallery.sqlite"):
    with closing(sqlite3.connect(gallery / name)) as database:
        database.executescript(f"PRAGMA secure_delete = OFF; {script}")


def test_no_copy_is_left_where_sqlite_once_moved_a_row(whorl, crowd):
    assert copies_of_ids(crowd) == {2}
    whorl("gallery", "check", crowd)


@pytest.mark.sanitized
def test_the_copies_that_another_tool_leaves_go_with_the_next_change(whorl, crowd):
    in_another_tool(crowd, "PRAGMA auto_vacuum = full; VACUUM")
    assert max(copies_of_ids(crowd)) > 2
    [(name,)] = sql(crowd, "SELECT id FROM people LIMIT 1")
    whorl("gallery", "remove", crowd, name)
    assert copies_of_ids(crowd) == {2}
    whorl("gallery", "check", crowd)


@pytest.mark.parametrize("mode", ["full", "incremental"])
def test_auto_vacuum_corrupts_nothing(whorl, tmp_path, mode):
    """Small pages bring pointer maps that look like tree pages into a small file."""
    gallery, copy = tmp_path / "city.whorl", tmp_path / "copy"
    whorl("synth", "gallery", gallery, "--count", 1500, "--minutiae", 8)
    in_another_tool(gallery, f"PRAGMA page_size = 2048; PRAGMA auto_vacuum = {mode}; VACUUM")
    whorl("synth", "gallery", gallery, "--count", 1500, "--minutiae", 8)
    whorl("gallery", "remove", gallery, *(f"synth-1-{number}" for number in range(1000, 1060)))
    whorl("gallery", "backup", gallery, copy)
    for each in (gallery, copy):
        assert sql(each, "PRAGMA integrity_check") == [("ok",)]
        assert not re.search(rb"synth-1-10[0-5][0-9]known", b"".join(contents(each).values()))
        whorl("gallery", "check", each)


@pytest.mark.sanitized
@pytest.mark.parametrize("order", ["set before the server starts", "set while it runs"])
def test_a_write_ahead_log_keeps_nothing_erased(whorl, write_print, tmp_path, order):
    gallery, file = tmp_path / "city.whorl", write_print("print.xyt", 1)
    whorl("synth", "gallery", gallery, "--count", 20)

    def switch():
        for name in ("gallery.sqlite", "audit.sqlite"):
            in_another_tool(gallery, "PRAGMA journal_mode = WAL", name)

    if "before" in order:
        switch()
    with serving(whorl, gallery) as server:
        if "while" in order:
            switch()
        server.post("search", file=file)
        whorl("enroll", gallery, file, "--id", "suspect-one")
        assert server.post("search", file=file).json["candidates"][0]["id"] == "suspect-one"
        whorl("gallery", "remove", gallery, "suspect-one")
        assert (gallery / "gallery.sqlite-wal").exists()
        assert b"suspect-one" not in b"".join(contents(gallery).values())
        whorl("gallery", "check", gallery)
        whorl("gallery", "backup", gallery, tmp_path / "copy")
    whorl("enroll", gallery, file)
    for each in (gallery, tmp_path / "copy"):
        assert sql(each, "PRAGMA journal_mode") == [("delete",)]


def test_a_reason_that_names_any_of_those_to_be_erased_erases_nobody(whorl, write_print, tmp_path):
    gallery = tmp_path / "g"
    whorl("enroll", gallery, write_print("P-1.xyt", 1))
    whorl("enroll", gallery, write_print("P-2.xyt", 2), "--full-name", "Kari Nordmann")
    before = contents(gallery)
    remove = "gallery", "remove", gallery, "P-1", "nobody", "P-2", "--reason"
    for reason in "Order 77: Kari Nordmann", "Order 77, on P-2":
        assert "for good" in whorl(*remove, reason, status=2).err
    assert contents(gallery) == before
    whorl(*remove, "Order 77", status=3)
    assert sql(gallery, "SELECT id FROM people") == []


def test_a_source_file_is_overwritten(whorl, write_print, tmp_path):
    """An open file shows what its blocks hold after it is deleted."""
    whorl("enroll", tmp_path / "g", write_print("ann.xyt", 1))
    [source] = tmp_path.glob("g/sources/*/*")
    with source.open("rb") as deleted:
        whorl("gallery", "remove", tmp_path / "g", "ann")
        assert set(deleted.read()) == {0}


def test_a_source_file_with_another_name_is_not_overwritten(whorl, write_print, tmp_path):
    file = write_print("ann.xyt", 1)
    whorl("enroll", tmp_path / "g", file)
    os.link(*tmp_path.glob("g/sources/*/*"), tmp_path / "snapshot")
    whorl("gallery", "remove", tmp_path / "g", "ann")
    assert (tmp_path / "snapshot").read_bytes() == file.read_bytes()
