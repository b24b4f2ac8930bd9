"""What is removed is gone from every byte of the folder."""

import random
import re
from collections import Counter

import pytest
from galleries import contents, sql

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


def test_no_copy_is_left_where_sqlite_once_moved_a_row(whorl, write_print, tmp_path):
    """Long ids in random order make it rebalance its pages often. Any spare copy of an id would
    outlive that person's removal."""
    pick = random.Random(1)
    names = [f"id{pick.getrandbits(64):016x}{'x' * pick.randrange(230)}" for _ in range(3000)]
    write_print("print.xyt", 1)
    rows = "".join(f"print.xyt,{name}\n" for name in names)
    (tmp_path / "list.csv").write_text("path,id\n" + rows)
    gallery = tmp_path / "city.whorl"
    whorl("enroll", gallery, "--manifest", tmp_path / "list.csv", "--no-images", "--threads", 32)
    copies = Counter(re.findall(rb"id[0-9a-f]{16}", (gallery / "gallery.sqlite").read_bytes()))
    assert set(copies.values()) == {2}  # the row, and its entry in the index of ids
    whorl("gallery", "check", gallery)
