"""Checking, backing up, exporting and re-extracting a gallery, and estimating an enrolment."""

import csv
import shutil

import pytest
from galleries import age, contents, flip, holdings, sql

ODD_IDS = ["../../escape", "/tmp/absolute", "..", "=1+1", 'Zoë, "the 2nd"; a\\b', "x" * 255]


@pytest.fixture(scope="module")
def original(whorl, probes, marked, tmp_path_factory):
    path = tmp_path_factory.mktemp("upkeep") / "city.whorl"
    facts = ("--meta", "Full Name=Doe, Jane", "--meta", "path=-1", "--meta", "born=1970")
    whorl("enroll", path, *probes[:2], "--fast", "--id", "ann", "--position", 2, *facts)
    said = ("--ppi", 512.5, "--impression", 1, "--collection", "staff")
    whorl("enroll", path, probes[2], "--fast", "--id", "bob", *said)
    for name in ODD_IDS:
        whorl("enroll", path, marked, "--id", name)
    return path


@pytest.fixture
def gallery(original, tmp_path):
    return shutil.copytree(original, tmp_path / "city.whorl")


def source_of(gallery, record):
    name = sql(gallery, "SELECT sha256 FROM records WHERE number = ?", record)[0][0].hex()
    return gallery / "sources" / name[:2] / name


def faults(whorl, gallery):
    before = contents(gallery)
    report = whorl("gallery", "check", gallery, "--format", "json", status=1).json
    assert contents(gallery) == before
    return "\n".join(fault["error"]["message"] for fault in report["inputs"])


def test_a_sound_gallery_passes(whorl, gallery):
    report = whorl("gallery", "check", gallery, "--format", "json").json
    names = ("people", "records", "prints", "source_files", "faults")
    assert [report[name] for name in names] == [8, 9, 9, 4, 0]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("UPDATE people SET id = 'anne' WHERE id = 'ann'", "anne: record 2 fails"),
        ("UPDATE people SET collection = 'known'", "bob: the id, collection or metadata"),
        ("UPDATE metadata SET value = '1971' WHERE key = 'born'", "ann: the id, collection"),
        ("UPDATE prints SET position = 3 WHERE number = 2", "ann: record 2 fails"),
        ("UPDATE prints SET template = (SELECT template FROM prints)", "bob: record 3 fails"),
        ("UPDATE records SET person = 2 WHERE number = 1", "bob: record 1 fails"),
        ("DELETE FROM prints WHERE number = 1", "ann: record 1 fails"),
        ("DELETE FROM people WHERE id = 'bob'", "row 3 of records belongs to no row of people"),
        ("DELETE FROM records WHERE number = 3", "bob: every record is gone"),
    ],
)
def test_check_finds_changed_rows(whorl, gallery, change, named):
    sql(gallery, change)
    assert named in faults(whorl, gallery)


def test_a_later_change_does_not_hide_damage(whorl, gallery, marked):
    sql(gallery, "UPDATE metadata SET value = '1971' WHERE key = 'born'")
    whorl("enroll", gallery, marked, "--id", "ann", "--add", "--meta", "height=170")
    assert "ann: the id" in faults(whorl, gallery)


def test_check_names_each_file_and_its_remedies_work(whorl, gallery, probes, marked):
    flip(source_of(gallery, 1), 99)
    source_of(gallery, 2).unlink()
    flip(gallery / "index/000000", -200)
    strays = [gallery / "notes.txt", source_of(gallery, 1).with_name("0" * 64), gallery / "index/7"]
    for stray in strays:
        stray.touch()
    found = faults(whorl, gallery).splitlines()
    expected = [source_of(gallery, 1), source_of(gallery, 2), gallery / "index/000000", *strays]
    assert sorted(line.split(": ")[0] for line in found) == sorted(map(str, expected))

    for stray in strays:
        stray.unlink()
    assert whorl("search", gallery, marked, "--format", "csv").rows
    whorl("enroll", gallery, *probes[:2], "--id", "ann")
    whorl("gallery", "check", gallery)


@pytest.mark.sanitized
def test_check_goes_on_past_a_ruined_page(whorl, gallery):
    [(page,)] = sql(gallery, "SELECT rootpage FROM sqlite_master WHERE name = 'metadata'")
    [(size,)] = sql(gallery, "PRAGMA page_size")
    flip(gallery / "gallery.sqlite", (page - 1) * size)
    (gallery / "notes.txt").touch()
    found = faults(whorl, gallery)
    assert "gallery.sqlite" in found
    assert "notes.txt" in found


def test_a_backup_reports_the_damage_that_it_copies(whorl, gallery, tmp_path):
    [(page,)] = sql(gallery, "SELECT rootpage FROM sqlite_master WHERE name = 'metadata'")
    [(size,)] = sql(gallery, "PRAGMA page_size")
    flip(gallery / "gallery.sqlite", (page - 1) * size)
    said = whorl("gallery", "backup", gallery, tmp_path / "copy", status=3).err
    assert str(gallery / "gallery.sqlite") in said


def test_a_search_names_the_remedy_for_a_damaged_template(whorl, gallery, marked):
    sql(gallery, "UPDATE prints SET template = zeroblob(99) WHERE number = 2")
    refusal = whorl("search", gallery, marked, status=1).err
    assert "'gallery remove --record 2' for the id 'ann'" in refusal
    whorl("gallery", "remove", gallery, "ann", "--record", 2)
    whorl("search", gallery, marked)
    whorl("gallery", "check", gallery)


@pytest.mark.sanitized
def test_a_backup_is_an_equal_gallery(whorl, gallery, marked, tmp_path):
    whorl("gallery", "backup", gallery, f"{tmp_path}/copy/")
    assert holdings(tmp_path / "copy") == holdings(gallery)
    assert (
        whorl("gallery", "check", tmp_path / "copy").out == whorl("gallery", "check", gallery).out
    )
    assert whorl("search", tmp_path / "copy", marked).out == whorl("search", gallery, marked).out


@pytest.mark.parametrize("command", ["backup", "export"])
def test_a_copy_needs_a_new_folder_outside(whorl, gallery, tmp_path, command):
    before = sorted(tmp_path.rglob("*"))
    assert "exists" in whorl("gallery", command, gallery, tmp_path, status=1).err
    assert "inside" in whorl("gallery", command, gallery, gallery / "copy", status=2).err
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("command", ["backup", "export"])
def test_a_damaged_source_is_named_and_the_rest_is_copied(whorl, gallery, tmp_path, command):
    flip(source_of(gallery, 1), 99)
    result = whorl("gallery", command, gallery, tmp_path / "copy", "--format", "json", status=3)
    assert str(source_of(gallery, 1)) in result.err
    assert (result.json["prints"], result.json["faults"]) == (9, 1)


@pytest.mark.sanitized
def test_an_export_enrols_into_an_equal_gallery(whorl, gallery, probes, tmp_path):
    export = tmp_path / "deep/down/export"
    export.parent.mkdir(parents=True)
    before = contents(tmp_path)
    whorl("gallery", "export", gallery, export)
    assert all(export in path.parents for path in contents(tmp_path).keys() - before.keys())

    with open(export / "prints.csv", newline="") as table:
        first = next(csv.DictReader(table))
    assert (export / first["source"]).read_bytes() == probes[0].read_bytes()
    assert (export / first["wht"]).read_bytes() == sql(gallery, "SELECT template FROM prints")[0][0]
    assert (export / first["standard"]).read_bytes().startswith(b"FMR\0")

    whorl("enroll", tmp_path / "again", "--manifest", export / "manifest.csv", "--fast")
    assert holdings(tmp_path / "again") == holdings(gallery)


def test_prints_without_a_kept_file_come_back_from_their_templates(whorl, probes, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    whorl("synth", "gallery", first, "--count", 3)
    whorl("synth", "gallery", first, "--count", 1, "--minutiae", 900)
    whorl("enroll", first, probes[0], "--fast", "--no-images", "--position", 7)
    whorl("gallery", "export", first, tmp_path / "export")
    assert len(list(tmp_path.glob("export/templates/*/*"))) == 10
    whorl("enroll", second, "--manifest", tmp_path / "export/manifest.csv")
    before, after = ([(row[0], *row[6:]) for row in holdings(one)[0]] for one in (first, second))
    assert before == after


def test_text_that_a_manifest_would_change_is_named(whorl, gallery, marked, tmp_path):
    whorl("enroll", gallery, marked, "--id", "cy ", "--meta", "note=")
    result = whorl("gallery", "export", gallery, tmp_path / "export", status=3)
    assert "'id' exactly" in result.err
    assert "'note' exactly" in result.err
    assert "cy ,note,\n" in (tmp_path / "export/metadata.csv").read_text()


def test_reextract_renews_extracted_prints_only(whorl, gallery, original):
    age(gallery)
    assert holdings(gallery) != holdings(original)
    again = ("gallery", "reextract", gallery, "--fast", "--device", "cpu", "--format", "json")
    assert whorl(*again).json["renewed"] == 3
    assert holdings(gallery) == holdings(original)
    assert whorl(*again).json["renewed"] == 0
    assert whorl("gallery", "info", gallery, "--format", "json").json["index"] == "current"
    whorl("gallery", "check", gallery)


def test_reextract_gives_embeddings_to_fast_prints(whorl, gallery, probes, tmp_path):
    def best(searched):
        return whorl("search", searched, probes[2], "--format", "csv").rows[0]["score"]

    whorl("enroll", tmp_path / "learned", probes[2], "--ppi", 512.5)
    assert best(gallery) != best(tmp_path / "learned")
    whorl("enroll", gallery, probes[3], "--fast", "--no-images", "--id", "cy")
    again = ("gallery", "reextract", gallery, "--format", "json")
    assert whorl(*again).json["renewed"] == 3
    assert best(gallery) == best(tmp_path / "learned")
    assert whorl(*again).json["renewed"] == 0
    assert whorl(*again, "--fast").json["renewed"] == 0


@pytest.mark.sanitized
def test_reextract_names_what_it_must_leave(whorl, gallery, probes):
    whorl("enroll", gallery, probes[3], "--fast", "--no-images", "--id", "cy")
    age(gallery)
    sql(gallery, "UPDATE prints SET position = 3 WHERE number = 2")
    result = whorl("gallery", "reextract", gallery, "--fast", "--format", "json", status=3)
    assert (result.json["renewed"], result.json["skipped"]) == (2, 2)
    assert "no image was kept" in result.err
    assert "record 2 fails" in faults(whorl, gallery)


def test_a_dry_run_estimates_and_writes_nothing(whorl, write_print, tmp_path):
    for number in range(600):
        write_print(f"prints/{number}.xyt", number)
    gallery = tmp_path / "city.whorl"
    enrol = ("enroll", gallery, tmp_path / "prints", "--threads", 2, "--format", "json")
    estimate = whorl(*enrol, "--dry-run", "--skipped", tmp_path / "retry.csv").json
    assert [path.name for path in tmp_path.iterdir()] == ["prints"]
    assert (estimate["files"], estimate["sampled"], estimate["prints"]) == (600, 40, 600)

    whorl(*enrol)
    info = whorl("gallery", "info", gallery, "--format", "json").json
    for name in ("source_bytes", "index_bytes"):
        assert estimate[name] == pytest.approx(info[name], rel=0.1)
    before = contents(gallery)
    again = whorl(*enrol, "--dry-run").json
    assert (again["already_there"], again["prints"], again["source_bytes"]) == (600, 0, 0)
    assert contents(gallery) == before


def test_everything_is_private_whatever_the_umask(whorl, marked, tmp_path):
    gallery = tmp_path / "city.whorl"
    gallery.mkdir(mode=0o755)
    whorl("enroll", gallery, marked, umask=0)
    whorl("search", gallery, marked, umask=0)
    for command in ("backup", "export"):
        whorl("gallery", command, gallery, tmp_path / command, umask=0)
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []
