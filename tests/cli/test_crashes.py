"""A gallery under kills, a full disk and several programs at once."""

import csv
import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from galleries import age, contents, holdings, sql

KILLS = 200
FILES = 70  # three batches on one thread


def timed(action):
    start = time.monotonic()
    action()
    return time.monotonic() - start


def killed(whorl, delay, *arguments):
    """The complete lines that the program wrote, or None if it ended before the delay."""
    program = subprocess.Popen(
        [whorl.path, *map(str, arguments)], stdout=subprocess.PIPE, text=True
    )
    time.sleep(delay)
    program.kill()
    out = program.communicate()[0]
    assert program.returncode in (0, -signal.SIGKILL)
    return out.split("\n")[:-1] if program.returncode else None


def ids(gallery):
    return {name for (name,) in sql(gallery, "SELECT id FROM people")}


def surviving_ids(whorl, gallery):
    """Whorl must be the first to open the gallery, and find it sound if it got as far as one."""
    check = whorl("gallery", "check", gallery, status=None)
    if "no such gallery" in check.err:
        return set()
    assert check.status == 0, check.err
    return ids(gallery)


@pytest.fixture
def prints(write_print, tmp_path):
    for number in range(FILES):
        write_print(f"prints/person-{number:03}.xyt", number)
    return tmp_path / "prints"


@pytest.fixture
def in_memory(tmp_path):
    """A folder that is quick to sync. A kill, unlike a power cut, leaves the system's cache."""
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else tmp_path
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)


def test_what_was_reported_survives_a_kill(whorl, prints, in_memory):
    def enrol(gallery):
        return ("enroll", gallery, prints, "--threads", 1, "--meta", "a=b", "--format", "csv")

    span = timed(lambda: whorl(*enrol(in_memory / "whole")))
    whole = holdings(in_memory / "whole")
    pick, gallery = random.Random(7), in_memory / "city.whorl"
    kills, sizes = 0, set()
    while kills < KILLS:
        stored = set()
        for _ in range(4):  # a rerun may be killed too
            lines = killed(whorl, pick.uniform(0, span), *enrol(gallery))
            if lines is None:
                span *= 0.98
                break
            kills += 1
            stored |= {row["id"] for row in csv.DictReader(lines)}
            present = surviving_ids(whorl, gallery)
            assert stored <= present
            sizes.add(len(present))

        present = surviving_ids(whorl, gallery)
        rows = whorl(*enrol(gallery)).rows
        assert {row["id"] for row in rows if row["outcome"] == "already_there"} == present
        assert sum(row["quality"] != "" for row in rows) == FILES - len(present)  # extractions
        assert holdings(gallery) == whole
        assert len(list(gallery.glob("sources/*/*"))) == FILES
        log = whorl("gallery", "log", gallery, "--format", "csv").rows
        assert [row["kind"] for row in log] == ["enroll"] * FILES
        shutil.rmtree(gallery)
    assert sizes - {0, FILES}, "no kill came in the middle"


def test_a_killed_removal_is_whole_or_nothing_and_is_finished(whorl, prints, tmp_path):
    gallery = tmp_path / "city.whorl"
    whorl("enroll", gallery, prints)
    span = timed(lambda: whorl("gallery", "remove", gallery, "person-069"))
    pick = random.Random(8)
    for number in range(20):
        name, others = f"person-{number:03}", ids(gallery)
        whorl("search", gallery, prints / f"{name}.xyt", "--top", 1)
        killed(whorl, pick.uniform(0, span), "gallery", "remove", gallery, name)
        left = surviving_ids(whorl, gallery)
        assert left in (others, others - {name})
        whorl("gallery", "remove", gallery, name, status=0 if name in left else 1)
        everything = b"".join(contents(gallery).values())
        assert name.encode() not in everything
        assert (prints / f"{name}.xyt").read_bytes() not in everything


def test_a_killed_reextraction_resumes(whorl, probes, tmp_path):
    gallery = tmp_path / "city.whorl"
    (tmp_path / "list.csv").write_text(
        "path,id\n" + "".join(f"{probes[0]},{n}\n" for n in range(20))
    )
    whorl("enroll", gallery, "--manifest", tmp_path / "list.csv", "--fast")
    current = holdings(gallery)
    again = ("gallery", "reextract", gallery, "--fast", "--threads", 1, "--format", "json")
    age(gallery)
    span = timed(lambda: whorl(*again))
    age(gallery)
    pick = random.Random(9)
    for _ in range(6):
        killed(whorl, pick.uniform(0, span * 0.6), *again)
        assert len(surviving_ids(whorl, gallery)) == 20
    left = whorl("gallery", "info", gallery, "--format", "json").json["outdated_prints"]
    assert whorl(*again).json["renewed"] == left
    assert holdings(gallery) == current


def test_a_backup_killed_at_any_time_is_whole_or_gone(whorl, prints, tmp_path):
    gallery = tmp_path / "city.whorl"
    whorl("enroll", gallery, prints)
    span = timed(lambda: whorl("gallery", "backup", gallery, tmp_path / "copy"))
    pick = random.Random(10)
    for number in range(10):
        killed(
            whorl, pick.uniform(0, span), "gallery", "backup", gallery, tmp_path / f"copy{number}"
        )
    for copy in tmp_path.glob("copy*"):
        if "unfinished" in copy.name:
            assert not any(copy.iterdir())
        else:
            assert len(surviving_ids(whorl, copy)) == FILES


@contextmanager
def half_done(whorl, command, gallery, copy):
    """A backup or an export that has copied source files, and waits for the locked audit log."""
    words = [whorl.path, "gallery", command, gallery, copy]
    with closing(sqlite3.connect(gallery / "audit.sqlite")) as log:
        log.execute("BEGIN EXCLUSIVE")
        with subprocess.Popen(words, stdout=subprocess.PIPE, start_new_session=True) as program:
            while not list(copy.parent.glob(f"{copy.name}.unfinished-*/*/sources/*/*")):
                assert program.poll() is None
                time.sleep(0.01)
            yield program
            program.kill()


@pytest.mark.parametrize("command", ["backup", "export"])
def test_a_killed_copy_leaves_nothing(whorl, prints, tmp_path, command):
    gallery, shelf = tmp_path / "city.whorl", tmp_path / "a 'shelf' $HOME"
    whorl("enroll", gallery, prints)
    shelf.mkdir()
    with half_done(whorl, command, gallery, shelf / "copy") as program:
        os.killpg(program.pid, signal.SIGKILL)
        program.communicate()
    assert not any(shelf.iterdir())


def test_the_next_copy_deletes_what_a_power_cut_left_and_no_more(whorl, prints, tmp_path):
    gallery, other, shelf = tmp_path / "city.whorl", tmp_path / "other.whorl", tmp_path / "shelf"
    whorl("enroll", gallery, prints)
    whorl("synth", "gallery", other, "--count", 1)
    (shelf / "notes.unfinished-drafts/copy").mkdir(parents=True)
    with half_done(whorl, "backup", gallery, shelf / "monday"):
        [running] = shelf.glob("monday*")
        shutil.copytree(running, shelf / "sunday.unfinished-a1B2c3", ignore=lambda *_: ["sources"])
        whorl("gallery", "backup", other, shelf / "tuesday")
        left = {each.name for each in shelf.iterdir()}
    assert left == {"notes.unfinished-drafts", running.name, "tuesday"}


@pytest.fixture
def mounted(tmp_path):
    """Mounts a tmpfs that only this test sees. Gives its path, and a way to change its options."""
    folder = tmp_path / "disk"
    folder.mkdir()
    script = 'mount -t tmpfs none "$0" && echo ready && while read -r options; do '
    script += 'mount -o "remount,$options" "$0" && echo ready || exit; done'
    if not shutil.which("unshare"):
        pytest.skip("no unshare")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script, folder], **pipes) as keeper:
        if not keeper.stdout.readline():
            pytest.skip("mounting is not permitted here")

        def remount(options):
            print(options, file=keeper.stdin, flush=True)
            assert keeper.stdout.readline()

        # SQLite resolves links in a path, so the programs must be inside the namespace too.
        inside = tmp_path / "inside"
        enter = f"nsenter --preserve-credentials -U -m -t {keeper.pid}"
        inside.write_text(f'#!/bin/sh\nexec {enter} "$PROGRAM" "$@"\n')
        inside.chmod(0o700)
        yield folder, remount, inside


@pytest.fixture
def confined(whorl, mounted, monkeypatch):
    """The program, run where the tmpfs is mounted."""
    monkeypatch.setenv("PROGRAM", str(whorl.path))
    return type(whorl)(mounted[2])


def test_a_full_disk_loses_nothing(confined, mounted, prints):
    disk, remount, _ = mounted
    gallery = disk / "city.whorl"
    enrol = ("enroll", gallery, prints, "--threads", 1, "--format", "csv")
    reported, failures = set(), 0
    for kilobytes in range(64, 8000, 64):
        remount(f"size={kilobytes}k")
        result = confined(*enrol, status=None)
        reported |= {row["id"] for row in result.rows}
        if reported:
            confined("gallery", "check", gallery)
            listed = confined("gallery", "list", gallery, "--format", "csv").rows
            assert reported <= {row["id"] for row in listed}
        if result.status == 0:
            break
        assert result.status == 1
        assert re.search("disk is full|No space left", result.err), result.err
        failures += bool(reported)
    assert failures > 0
    assert len(listed) == FILES

    for command in ("backup", "export"):
        confined("gallery", command, gallery, disk / "copy", status=1)
        assert "no such gallery" in confined("gallery", "info", disk / "copy", status=1).err


def test_a_limit_on_file_size_loses_nothing(whorl, prints, tmp_path):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    gallery = tmp_path / "city.whorl"
    whorl("enroll", gallery, *sorted(prints.iterdir())[:9])
    bulky = ("--meta", "note=" + "x" * 900)
    size = (gallery / "gallery.sqlite").stat().st_size
    result = whorl("enroll", gallery, prints, *bulky, "--format", "csv", status=1, preexec_fn=limit)
    assert {row["id"] for row in result.rows} <= surviving_ids(whorl, gallery)
    whorl("enroll", gallery, prints)
    assert len(surviving_ids(whorl, gallery)) == FILES


def test_a_read_only_gallery_is_searched_without_its_index(confined, mounted, prints, tmp_path):
    disk, remount, _ = mounted
    confined("enroll", disk / "city.whorl", prints)
    confined("gallery", "backup", disk / "city.whorl", disk / "unindexed")
    remount("ro")
    probe = (prints / "person-007.xyt", "--audit-log", tmp_path / "log", "--format", "csv")
    for gallery in (disk / "city.whorl", disk / "unindexed"):
        assert confined("search", gallery, *probe).rows[0]["id"] == "person-007"
        confined("gallery", "check", gallery)
        confined("gallery", "backup", gallery, tmp_path / gallery.name)
        assert "read-only" in confined("gallery", "remove", gallery, "person-007", status=1).err


def test_searches_and_backups_see_one_moment_among_writers(whorl, write_print, prints, tmp_path):
    """One writer keeps replacing a person, who moves from one part of the index to the other."""
    gallery = tmp_path / "city.whorl"
    probe = write_print("probe.xyt", 999)
    twin = tmp_path / "twin.xyt"
    twin.write_text(probe.read_text() + "\n")
    whorl("enroll", gallery, probe, "--id", "mover", "--position", 1)
    whorl("synth", "gallery", gallery, "--count", 4100, "--minutiae", 8)
    done = threading.Event()

    def move():
        for turn in range(8):
            file, position = [(twin, 2), (probe, 1)][turn % 2]
            whorl("enroll", gallery, file, "--id", "mover", "--position", position, "--replace")

    def come_and_go():
        for _ in range(2):
            whorl("enroll", gallery, prints, "--threads", 1)
            whorl("gallery", "remove", gallery, *(f"person-{number:03}" for number in range(25)))

    def search():
        rows = whorl("search", gallery, probe, "--threads", 1, "--format", "csv").rows
        assert [row["id"] for row in rows].count("mover") == 1

    def back_up():
        copy = tmp_path / f"copy-{os.urandom(4).hex()}"
        whorl("gallery", "backup", gallery, copy)
        assert "mover" in surviving_ids(whorl, copy)
        whorl("gallery", "check", gallery)

    def repeat(action):
        action()
        while not done.is_set():
            action()

    with ThreadPoolExecutor(6) as pool:
        readers = [pool.submit(repeat, action) for action in (search, search, search, back_up)]
        try:
            for writer in [pool.submit(move), pool.submit(come_and_go)]:
                writer.result()
        finally:
            done.set()
        for reader in readers:
            reader.result()
    assert len(surviving_ids(whorl, gallery)) == 1 + 4100 + FILES - 25
