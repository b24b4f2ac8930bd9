import hashlib
import os
import shutil
import signal
import subprocess

import pytest
from PIL import Image


@pytest.fixture
def gallery(tmp_path):
    return tmp_path / "city.whorl"


@pytest.fixture
def listed(whorl, gallery):
    """Gives some fields of each print."""

    def run(*fields):
        rows = whorl("gallery", "list", gallery, "--format", "json").json["results"]
        return [tuple(row[field] for field in fields) for row in rows]

    return run


def test_a_real_image_is_extracted_and_kept_byte_for_byte(enroll, listed, gallery, data):
    image = data / "latent/rolled.png"
    assert enroll(image) == ["enrolled"]
    digest = hashlib.sha256(image.read_bytes()).hexdigest()
    assert listed("id", "origin", "source_name", "source_sha256") == [
        ("rolled", "extracted", "rolled.png", digest)
    ]
    assert (gallery / "sources" / digest[:2] / digest).read_bytes() == image.read_bytes()


def test_a_file_of_several_prints_is_one_record(whorl, listed, gallery, synthetic, tmp_path):
    first, second = (Image.open(path) for path in sorted((synthetic / "gallery").iterdir())[:2])
    first.save(tmp_path / "card.tif", save_all=True, append_images=[second])
    first.save(tmp_path / "half.tif", save_all=True, append_images=[Image.new("L", (300, 300))])
    result = whorl("enroll", gallery, tmp_path / "card.tif", tmp_path / "half.tif")
    assert listed("id", "record", "print") == [("card", 1, 1), ("card", 1, 2), ("half", 2, 3)]
    assert "half.tif: print 2 of 2: passed over: no ridges" in result.err


def test_an_assumed_resolution_is_said_once(whorl, gallery, synthetic, tmp_path):
    image = Image.open(min((synthetic / "gallery").iterdir()))
    for name in "ab":
        image.save(tmp_path / f"{name}.pgm")
    result = whorl("enroll", gallery, tmp_path / "a.pgm", tmp_path / "b.pgm")
    assert result.err.count("assuming 500 ppi") == 1


def test_a_repeat_changes_nothing(enroll, write_print, gallery, tmp_path):
    for seed in range(3):
        write_print(f"in/{seed}.xyt", seed)
    assert enroll(tmp_path / "in", "--meta", "a=b") == ["enrolled"] * 3
    before = {path: path.stat().st_mtime_ns for path in gallery.rglob("*")}
    assert enroll(tmp_path / "in", "--meta", "a=b") == ["already_there"] * 3
    assert {path: path.stat().st_mtime_ns for path in gallery.rglob("*")} == before


def test_a_taken_id_needs_add_or_replace(whorl, enroll, listed, write_print, gallery):
    enroll(write_print("ann.xyt", 1))
    refused = whorl("enroll", gallery, write_print("ann.xyt", 2), "--format", "json", status=1)
    assert refused.json["inputs"][0]["error"]["code"] == "conflict"
    assert all(word in refused.err for word in ("ann.xyt", "--add", "--replace"))
    assert enroll(write_print("ann.xyt", 2), "--add") == ["enrolled"]
    assert listed("record") == [(1,), (2,)]
    assert enroll(write_print("ann.xyt", 3), "--replace") == ["replaced"]
    assert listed("record") == [(3,)]
    assert len(list(gallery.glob("sources/*/*"))) == 1


@pytest.mark.parametrize(
    ("field", "value"), [("ppi", 1000), ("position", 7), ("impression", 1), ("collection", "staff")]
)
def test_other_settings_need_replace(enroll, listed, write_print, field, value):
    file = write_print("ann.xyt", 1)
    enroll(file)
    assert enroll(file, f"--{field}", value, status=1) == ["skipped"]
    assert enroll(file, f"--{field}", value, "--replace") == ["replaced"]
    assert enroll(file, f"--{field}", value, "--replace") == ["already_there"]
    assert listed(field) == [(value,)]


def test_ids_from_a_flag_or_the_path(enroll, listed, write_print, tmp_path):
    files = [write_print("in/a/1.xyt", 1), write_print("in/b/1.xyt", 2)]
    assert enroll(tmp_path / "in", status=3) == ["enrolled", "skipped"]
    enroll(tmp_path / "in", "--id-from", "path")
    enroll(*files, "--id", "ann")
    assert listed("id") == [("1",), ("a/1",), ("ann",), ("ann",), ("b/1",)]


def test_the_files_of_one_id_are_limited(whorl, write_print, gallery):
    files = [write_print("ann.xyt", 1)] * 1000
    whorl("enroll", gallery, *files, "--id", "ann")
    assert "limit" in whorl("enroll", gallery, *files, files[0], "--id", "ann", status=1).err


def test_images_left_out_can_be_supplied_later(enroll, listed, write_print, gallery):
    file = write_print("ann.xyt", 1)
    enroll(file, "--no-images")
    assert not (gallery / "sources").exists()
    assert enroll(file) == ["already_there"]
    assert listed("source_kept") == [(True,)]
    assert [path.read_bytes() for path in gallery.glob("sources/*/*")] == [file.read_bytes()]


def test_bad_files_are_named_and_the_rest_goes_on(whorl, listed, write_print, gallery, tmp_path):
    Image.new("L", (300, 300), 255).save(tmp_path / "blank.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "blank.png").read_bytes()[:60])
    bad = [tmp_path / name for name in ("blank.png", "cut.png", "absent.png")]
    whorl("enroll", gallery, *bad, status=1)
    assert not gallery.exists()

    files = [*bad, write_print("a\nb.xyt", 1), write_print("good.xyt", 2)]
    result = whorl("enroll", gallery, *files, "--format", "json", status=3)
    codes = [row["error"] for row in result.json["results"]]
    assert codes == ["poor_print", "damaged", "not_found", "bad_argument", None]
    assert all(str(path) in result.err for path in bad)
    assert listed("id") == [("good",)]


@pytest.mark.parametrize(
    "flags",
    [
        ("--add", "--replace"),
        ("--id", "a", "--id-from", "path"),
        ("--id", "a\tb"),
        ("--id-from", "nowhere"),
        ("--meta", "key"),
        ("--meta", "=value"),
        ("--position", "1,2"),
    ],
)
def test_wrong_usage(enroll, write_print, gallery, flags):
    enroll(write_print("ann.xyt", 1), *flags, status=2)
    assert not gallery.exists()


def test_a_gallery_inside_the_folder_is_not_enrolled(enroll, write_print, tmp_path):
    write_print("ann.xyt", 1)
    enroll(tmp_path)
    assert enroll(tmp_path) == ["already_there"]


def test_only_the_owner_can_read_it(whorl, write_print, gallery):
    whorl("enroll", gallery, write_print("ann.xyt", 1), umask=0)
    assert {path.stat().st_mode & 0o77 for path in [gallery, *gallery.rglob("*")]} == {0}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_what_was_reported_survives(whorl, enroll, listed, write_print, gallery, tmp_path, stop):
    last = [write_print(f"in/{seed:03}.xyt", seed) for seed in range(100)][-1]
    content = last.read_bytes()
    pipe = tmp_path / "pipe"  # holds the run back until the signal has been sent
    os.mkfifo(pipe)
    command = [whorl.path, "enroll", gallery, tmp_path / "in", pipe, "--threads=1", "--format=csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        with pipe.open("wb", buffering=0) as writer:
            writer.write(content)
            process.send_signal(stop)
        reported = process.stdout.read().count(",enrolled,")
    assert process.returncode == (1 if stop == signal.SIGINT else -stop)
    assert 0 < reported == len(listed("id")) < 100
    assert enroll(tmp_path / "in") == ["already_there"] * reported + ["enrolled"] * (100 - reported)


def test_two_writers_at_once(whorl, listed, write_print, gallery, tmp_path):
    for seed in range(80):
        write_print(f"in/{seed:02}.xyt", seed)
    shutil.copytree(tmp_path / "in", tmp_path / "again")
    writers = [
        subprocess.Popen([whorl.path, "enroll", gallery, tmp_path / folder, "--threads=1"])
        for folder in ("in", "again")
    ]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert listed("id") == [(f"{seed:02}",) for seed in range(80)]
