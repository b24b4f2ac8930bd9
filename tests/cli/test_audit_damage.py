"""A log that is damaged, lost, replaced or shortened is a fault until acknowledged."""

import hashlib
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from galleries import contents
from test_audit import log_of, select
from test_versions import FIXTURE

pytestmark = pytest.mark.sanitized


@pytest.fixture
def gallery(whorl, tmp_path):
    whorl("synth", "gallery", tmp_path / "g", "--count", 24, "--minutiae", 20)
    return tmp_path / "g"


@pytest.fixture
def probe(write_print):
    return write_print("probe.xyt", 1)


def assert_reported(whorl, gallery, message):
    """By a check, by a backup, which is still made, and by a check of that."""
    copy = gallery.with_name("copy")
    assert message in whorl("gallery", "check", gallery, status=1).err
    assert message in whorl("gallery", "backup", gallery, copy, status=3).err
    assert "audit.sqlite" in whorl("gallery", "check", copy, status=1).err
    shutil.rmtree(copy)


def ruin_the_end(log, how, size):
    whole = log.read_bytes()
    log.write_bytes(whole[:-size] + bytes(size if how == "zeroed" else 0))


@pytest.mark.parametrize("how", ["cut", "zeroed"])
@pytest.mark.parametrize("size", [1, 100, 4096, 16384, 20000])
def test_a_ruined_end_is_reported_and_not_added_to(whorl, gallery, probe, how, size):
    log = gallery / "audit.sqlite"
    size += 8 * (how == "zeroed")  # one byte may be zero already
    ruin_the_end(log, how, size)
    assert_reported(whorl, gallery, "audit.sqlite")
    assert len(whorl("gallery", "log", gallery, "--format", "csv", status=1).rows) <= 24
    if how == "cut" or size > 4096:  # the zeros reach the last entry
        before = log.read_bytes()
        assert "not logged" in whorl("search", gallery, probe).err
        assert "audit.sqlite" in whorl("enroll", gallery, probe, status=1).err
        assert log.read_bytes() == before


@pytest.mark.parametrize("name", ["audit.sqlite", "gallery.sqlite"])
def test_no_hole_makes_a_command_loop_or_crash(whorl, tmp_path, name):
    original, gallery = tmp_path / "original", tmp_path / "g"
    whorl("synth", "gallery", original, "--count", 600, "--minutiae", 8)
    whole, pick = (original / name).read_bytes(), random.Random(3)
    for _ in range(12):
        shutil.copytree(original, gallery, dirs_exist_ok=True)
        end = len(whole) - pick.randrange(12) * 16384 % len(whole)
        size = pick.choice([512, 4096, 12288])
        (gallery / name).write_bytes(whole[: end - size] + bytes(size) + whole[end:])
        for command in ("check", "log", "list"):
            result = whorl("gallery", command, gallery, "--format", "csv", status=None)
            assert result.status in (0, 1)
            assert len(result.rows) <= 600


def lose(whorl, gallery, probe, how):
    log = gallery / "audit.sqlite"
    earlier = log.read_bytes()
    if how == "deleted":
        log.unlink()
    elif how == "emptied":
        log.write_bytes(b"")
    elif how == "rewritten":
        rewrite(gallery)
    else:
        later = {
            "search": ("search", gallery, probe),
            "removal": ("gallery", "remove", gallery, "synth-1-3"),
            "enrolment": ("enroll", gallery, probe, "--id", "cy"),
        }
        whorl(*later[how])
        log.write_bytes(earlier)


def rewrite(gallery):
    """With another actor throughout, and a chain that is whole."""
    [(identity,)] = select(gallery / "gallery.sqlite", "SELECT identity FROM gallery")
    head = hashlib.sha256(identity).digest()
    with closing(sqlite3.connect(gallery / "audit.sqlite")) as log, log:
        log.executescript("DROP TRIGGER no_update; UPDATE entries SET actor = 'nobody'")
        for *columns, _ in log.execute("SELECT * FROM entries").fetchall():
            texts = [str(column).encode() for column in columns]
            head = hashlib.sha256(head + b"".join(b"%d:%s," % (len(t), t) for t in texts)).digest()
            log.execute("UPDATE entries SET hash = ? WHERE number = ?", (head, columns[0]))


@pytest.mark.parametrize(
    "how", ["deleted", "emptied", "rewritten", "search", "removal", "enrolment"]
)
def test_a_loss_outlasts_later_entries_until_acknowledged(whorl, gallery, probe, how):
    lose(whorl, gallery, probe, how)
    assert_reported(whorl, gallery, "gallery acknowledge")
    assert "audit log was lost" in whorl("search", gallery, probe).err
    whorl("enroll", gallery, probe)
    assert_reported(whorl, gallery, "has lost entries")
    whorl("gallery", "export", gallery, gallery.with_name("export"), status=3)

    whorl("gallery", "acknowledge", gallery, "--actor", "Ann")
    whorl("enroll", gallery, probe, "--id", "bob")
    whorl("gallery", "check", gallery)
    entries = log_of(whorl, gallery)["results"][-5:]
    kinds = ["log_gap", "search", "enroll", "gap_acknowledged", "enroll"]
    assert [each["kind"] for each in entries] == kinds
    assert entries[0]["details"]["entries"] in (24, 25)
    assert entries[3]["actor"] == "Ann"

    (gallery / "audit.sqlite").unlink()
    whorl("search", gallery, probe)
    whorl("gallery", "check", gallery, status=1)


def test_a_log_that_is_put_back_in_time_has_lost_nothing(whorl, gallery, tmp_path):
    aside = (gallery / "audit.sqlite").rename(tmp_path / "aside")
    before = contents(gallery)
    assert_reported(whorl, gallery, "no such audit log")
    assert contents(gallery) == before
    aside.rename(gallery / "audit.sqlite")
    whorl("gallery", "check", gallery)


@pytest.mark.parametrize("how", ["deleted", "enrolment"])
def test_the_records_show_a_loss_without_the_noted_head(whorl, gallery, probe, how):
    lose(whorl, gallery, probe, how)
    (gallery / "audit.head").unlink()
    for later in (("search", gallery, probe), ("enroll", gallery, probe)):
        whorl(*later)
        assert_reported(whorl, gallery, "has lost entries")
    whorl("gallery", "acknowledge", gallery)
    whorl("gallery", "check", gallery)


def test_a_released_gallery_shows_a_loss_too(whorl, tmp_path):
    gallery = shutil.copytree(FIXTURE.with_name("version-2"), tmp_path / "old")
    (gallery / "audit.sqlite").unlink()
    assert "audit log was lost" in whorl("search", gallery, FIXTURE / "mark.xyt").err
    assert_reported(whorl, gallery, "has lost entries")


@pytest.mark.parametrize("change", ["enrolment", "removal", "latent"])
def test_a_database_older_than_its_log_is_a_fault(whorl, gallery, probe, change):
    earlier = (gallery / "gallery.sqlite").read_bytes()
    changes = {
        "enrolment": ("enroll", gallery, probe, "--no-images"),
        "removal": ("gallery", "remove", gallery, "synth-1-3"),
        "latent": ("latent", "add", gallery, probe, "--case", "c", "--exhibit", "e"),
    }
    whorl(*changes[change])
    (gallery / "gallery.sqlite").write_bytes(earlier)
    for _ in ("at once", "after the next enrolment"):
        assert_reported(whorl, gallery, "older than its log")
        whorl("enroll", gallery, probe, "--id", "later")


@pytest.mark.parametrize("noted", [b"", b"\0" * 68, b"24 f00d\n", b"9" * 500])
def test_a_head_that_a_power_cut_has_spoilt_is_noted_anew(whorl, gallery, probe, noted):
    (gallery / "audit.head").write_bytes(noted)
    whorl("gallery", "check", gallery)
    assert "lost" not in whorl("search", gallery, probe).err
    head = log_of(whorl, gallery, "--head")["head"]
    assert (gallery / "audit.head").read_text() == f"25 {head}\n"
