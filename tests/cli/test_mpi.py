"""whorl-mpi must give what whorl gives, byte for byte, or fail."""

import contextlib
import os
import random
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import threading
from pathlib import Path

import pytest
from conftest import SANITIZERS, Whorl
from PIL import Image
from transactions import efs, pictured, transaction

RANKS = [1, 2, 3, 7]
NON_MATES = 12000  # enough for a weak probe's second round
PEOPLE = 120
TWINS = 260  # more than a short list holds, so it is cut among them
LAUNCH = ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
# Open MPI does not free all that it allocates. The rest keeps it to shared memory, and quick.
ENVIRONMENT = os.environ | SANITIZERS
ENVIRONMENT |= {"ASAN_OPTIONS": SANITIZERS["ASAN_OPTIONS"] + ":detect_leaks=0"}
ENVIRONMENT |= {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}
ENVIRONMENT |= {"OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_odls_base_sigkill_timeout": "0"}


@pytest.fixture(scope="module")
def program(whorl):
    path = whorl.path.with_name("whorl-mpi")
    if not path.is_file() or not shutil.which("mpirun"):
        pytest.skip("whorl-mpi is not built")
    return path


@pytest.fixture(scope="module")
def mpi(program):
    def run(ranks, *arguments, after=":", **options):
        """Each rank starts after a line of shell, which can set one apart."""
        start = ["sh", "-c", f'{after}; exec "$@"', "sh", program]
        mpirun = Whorl(Path("mpirun"))
        return mpirun(*LAUNCH, "-n", ranks, *start, *arguments, env=ENVIRONMENT, **options)

    return run


def write_minutiae(path, seed, count=34, mirrored=False):
    pick = random.Random(seed).randrange
    minutiae = [(pick(300), pick(300), pick(360)) for _ in range(count)]
    if mirrored:
        minutiae = [(300 - x, y, (180 - angle) % 360) for x, y, angle in minutiae]
    path.write_text("".join(f"{x} {y} {angle} 80\n" for x, y, angle in minutiae))


@pytest.fixture(scope="module")
def city(whorl, program, tmp_path_factory):
    """city.whorl, of non-mates, people with three prints and people with the same; and marks/."""
    folder = tmp_path_factory.mktemp("city")
    rows = ["path,id,position,collection"]
    for number in range(3 * PEOPLE):
        person, position = number % PEOPLE, [2, 7, 2][number // PEOPLE]
        write_minutiae(folder / f"{number}.xyt", number)
        rows.append(f"{number}.xyt,p{person},{position},{'staff' if person % 5 == 0 else 'known'}")
    write_minutiae(folder / "twin.xyt", "twin")
    rows += [f"twin.xyt,t{n},2,known" for n in random.Random(1).sample(range(2000), TWINS)]
    (folder / "prints.csv").write_text("\n".join(rows) + "\n")
    whorl("synth", "gallery", folder / "city.whorl", "--count", NON_MATES, "--minutiae", 24)
    whorl("enroll", folder / "city.whorl", "--manifest", folder / "prints.csv")

    marks = folder / "marks"
    marks.mkdir()
    write_minutiae(marks / "decisive.xyt", 5, count=19)
    write_minutiae(marks / "other-finger.xyt", 5 + PEOPLE, count=22)
    write_minutiae(marks / "reversed.xyt", 9, mirrored=True)
    write_minutiae(marks / "rich-stranger.xyt", "rich")
    write_minutiae(marks / "twin.xyt", "twin")
    for number in range(4):
        write_minutiae(marks / f"weak-stranger-{'x' * number}.xyt", f"weak{number}", count=14)
    for number in range(10):  # with the rest, more than the ranks search in step
        write_minutiae(marks / f"known-{'x' * number}.xyt", 20 + number)
    return folder


SEARCHES = {
    "table": "marks/decisive.xyt marks/rich-stranger.xyt marks/twin.xyt",
    "json": "marks --format json --top 7 --mirrored maybe",
    "filters": "marks --format csv --collection staff --position 7",
    "exhaustive": "marks/weak-stranger-.xyt --format csv --exhaustive --top 300",
    "together": "marks/decisive.xyt marks/other-finger.xyt marks/twin.xyt --together"
    " --probe-positions 2,7,0 --format json",
}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_is_that_of_one_process(whorl, mpi, city, name):
    search = ["search", "city.whorl", *SEARCHES[name].split(), "--device", "cpu"]
    alone = whorl(*search, cwd=city)
    assert alone.out.count("\n") > 5
    for ranks in RANKS:
        assert mpi(ranks, *search, cwd=city).out == alone.out, f"{ranks} ranks"


def test_the_city_is_large_enough_for_cuts_to_show(whorl, city):
    search = ["search", "city.whorl", "marks/rich-stranger.xyt", "--format", "csv"]
    assert whorl(*search, cwd=city).out != whorl(*search, "--exhaustive", cwd=city).out


def test_images_pictures_reports_and_more_ranks_than_prints(
    whorl, mpi, enrolled, probes, unusable, tmp_path
):
    gallery = shutil.copytree(enrolled, tmp_path / "copy.whorl")
    search = ["search", gallery, *probes[:3], *unusable, "--format", "json"]
    search += ["--picture", "best", "--report", "best"]

    def take_pictures():
        pictures = {path.name: path.read_bytes() for path in (tmp_path / "best").iterdir()}
        shutil.rmtree(tmp_path / "best")
        return {name: re.sub(b"<time>.*?</time>", b"", each) for name, each in pictures.items()}

    alone = whorl(*search, "--device", "cpu", status=3, cwd=tmp_path)
    pictures = take_pictures()
    shared = mpi(7, *search, "--device", "cpu", status=3, cwd=tmp_path)
    assert shared.out == alone.out
    assert alone.err in shared.err
    assert len(pictures) == 6
    assert take_pictures() == pictures


@pytest.mark.sanitized
def test_a_probe_travels_with_its_region_markup_and_exact_resolution(
    whorl, mpi, enrolled, probes, marked, tmp_path
):
    gallery = shutil.copytree(enrolled, tmp_path / "copy.whorl")
    minutiae = ";".join(f"{400 + 90 * i}|{500 + i * i * 37 % 1100}|{23 * i}|E" for i in range(14))
    lift = tmp_path / "lift.lffs"
    lift.write_bytes(transaction(efs({331: minutiae}), pictured(13, Image.open(probes[1]))))
    search = ["search", gallery, probes[0], lift, marked, "--format", "json", "--fast"]
    search += ["--roi", "20,30,350,420", "--ppi", 500.00049, "--device", "cpu"]
    alone = whorl(*search, status=3)  # minutiae alone cannot have a region
    assert {row["probe"] for row in alone.json["results"]} == {probes[0].stem, "lift"}
    assert mpi(2, *search, status=3).out == alone.out


def contents(gallery):
    """Every person, record and print, but for the times and the checksums over them."""
    tables = {}
    with contextlib.closing(sqlite3.connect(gallery / "gallery.sqlite")) as database:
        database.row_factory = sqlite3.Row
        for table in ("people", "metadata", "records", "prints"):
            rows = database.execute(f"SELECT * FROM {table}")
            tables[table] = [dict(row) | {"enrolled": None, "checksum": None} for row in rows]
    return tables


def test_enrolment_is_that_of_one_process(whorl, mpi, synthetic, marked, unusable, tmp_path):
    flags = [synthetic / "gallery", marked, *unusable, "--position", 2, "--ppi", 500.00049]
    flags += ["--meta", "site=north", "--fast", "--add", "--format", "json"]
    alone = whorl("enroll", tmp_path / "alone", *flags, status=3)
    assert len(contents(tmp_path / "alone")["prints"]) == 5
    for ranks in RANKS:
        gallery = tmp_path / str(ranks)
        assert mpi(ranks, "enroll", gallery, *flags, status=3).out == alone.out
        assert contents(gallery) == contents(tmp_path / "alone")
    whorl("gallery", "check", gallery)
    again = mpi(3, "enroll", gallery, *flags, status=3)
    assert again.out == whorl("enroll", gallery, *flags, status=3).out


@pytest.fixture
def village(whorl, write_print, tmp_path):
    for number in range(6):
        write_print(f"prints/villager{number}.xyt", number)
    whorl("enroll", tmp_path / "village.whorl", tmp_path / "prints")
    return tmp_path / "village.whorl"


@pytest.mark.sanitized
def test_shards_are_kept_mended_and_erased(whorl, mpi, village, write_print):
    search = ["search", village, write_print("probe.xyt", 4), "--format", "csv"]
    mpi(3, *search)
    shards = sorted(village.glob("index-*-of-3/*"))
    assert [path.read_bytes().count(b"villager") for path in shards] == [2, 2, 2]

    shards[1].write_bytes(shards[1].read_bytes()[:200])
    whorl("enroll", village, write_print("newcomer.xyt", 4))
    assert mpi(3, *search).out == whorl(*search).out

    whorl("gallery", "remove", village, "villager4")
    assert not any(b"villager4" in p.read_bytes() for p in village.rglob("*") if p.is_file())
    assert mpi(3, *search).out == whorl(*search).out


def test_ranks_see_one_moment_while_prints_are_enrolled(whorl, mpi, village, write_print):
    done = threading.Event()

    def enrol():
        while not done.is_set():
            whorl("synth", "gallery", village, "--count", 3, "--minutiae", 12)

    writer = threading.Thread(target=enrol)
    writer.start()
    search = ["search", village, write_print("probe.xyt", 4), "--top", 10000, "--format", "csv"]
    try:
        lists = [mpi(7, *search).rows for _ in range(3)]
    finally:
        done.set()
        writer.join()
    assert len(lists[0]) < len(lists[-1])
    for rows in lists:
        assert sorted(int(row["print"]) for row in rows) == list(range(1, len(rows) + 1))


def test_a_rank_that_cannot_read_its_shard_fails_the_search(mpi, village, write_print):
    with contextlib.closing(sqlite3.connect(village / "gallery.sqlite")) as database, database:
        database.execute("UPDATE prints SET template = x'00' WHERE number = 2")
    result = mpi(3, "search", village, write_print("probe.xyt", 4), status=1)
    assert "whorl: rank 2 on " in result.err
    assert "villager" not in result.out


def test_ranks_with_other_galleries_or_flags_are_refused(whorl, mpi, village, write_print):
    search = ["search", village.name, write_print("probe.xyt", 4)]
    elsewhere = write_print("elsewhere/other.xyt", 1).parent
    whorl("enroll", elsewhere / village.name, elsewhere / "other.xyt")
    second = "test $OMPI_COMM_WORLD_RANK = 0 ||"
    moved = f"{second} cd {shlex.quote(str(elsewhere))}"
    result = mpi(2, *search, after=moved, status=1, cwd=village.parent)
    assert "the same gallery" in result.err
    assert not result.out
    result = mpi(2, *search, after=f'{second} set -- "$@" --top 3', status=1, cwd=village.parent)
    assert "not that of rank 0" in result.err
    assert not result.out


def test_a_killed_rank_fails_the_search(whorl, program, city, tmp_path):
    search = ["search", "city.whorl", *["marks"] * 100, "--format", "csv"]
    # Held results would not show that the search is under way.
    start = 'unset PRTE_LAUNCHED; echo $$ > "$0/$OMPI_COMM_WORLD_RANK"; exec "$@"'
    noting_pid = ["sh", "-c", start, tmp_path]
    with subprocess.Popen(
        ["mpirun", *LAUNCH, "-n", "3", *noting_pid, program, *search],
        cwd=city,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as job:
        header, first = job.stdout.readline(), job.stdout.readline()
        os.kill(int((tmp_path / "2").read_text()), signal.SIGKILL)
        shown = (header + first + job.stdout.read()).splitlines()
        assert job.wait(timeout=60) not in (0, 3)
        assert "rank 2" in job.stderr.read()
    right = whorl("search", "city.whorl", "marks", "--format", "csv", cwd=city).out.splitlines()
    assert len(shown) > 1
    assert set(shown) <= set(right)


def test_open_mpi_5_is_given_every_message_before_the_results(whorl, mpi, village, write_print):
    probes = [write_print("probe.xyt", 4), "absent.xyt"] * 40
    search = ["search", village, *probes, "--format", "json", "--device", "cpu"]
    alone = whorl(*search, status=3)
    assert mpi(2, *search, after="export PRTE_LAUNCHED=1", status=3).out == alone.out
    merged = mpi(2, *search, after="export PRTE_LAUNCHED=1; exec 1>&2", status=3)
    assert alone.err + alone.out in merged.err


def test_mistakes_are_told_once(mpi, village, marked):
    assert mpi(3, "search", "absent", marked, status=1).err.count("whorl: ") == 1
    assert mpi(3, "search", village, marked, "--tpo", status=2).err.count("whorl: ") == 1
    assert "use whorl for gallery list" in mpi(2, "gallery", "list", village, status=2).err
    assert mpi(3, "--version").out.count("whorl") == 1


def test_a_search_is_logged_once(whorl, mpi, village, marked):
    def count_entries():
        return len(whorl("gallery", "log", village, "--format", "csv").rows)

    before = count_entries()
    mpi(3, "search", village, marked)
    assert count_entries() == before + 1


def test_only_the_leader_logs_a_search(whorl, mpi, tmp_path):
    gallery, log = tmp_path / "g", ("--audit-log", tmp_path / "log")
    whorl("synth", "gallery", gallery, "--count", 30)
    write_minutiae(tmp_path / "mark.xyt", 1)
    search = ("search", gallery, tmp_path / "mark.xyt", *log)
    whorl(*search)
    mpi(2, *search)
    alone, shared = whorl("gallery", "log", gallery, *log, "--format", "json").json["results"]
    assert all(alone[field] == shared[field] for field in ("probe", "details", "candidates"))
