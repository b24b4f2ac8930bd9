"""A gallery on both systems, and under kills."""

import csv
import random
import shutil
import subprocess
import time

import pytest
from galleries import holdings, sql
from PIL import Image

KILLS = 6
FILES = 70  # three batches on one thread


def searched(program, gallery, *arguments):
    results = program("search", gallery, *arguments, "--format", "json").json["results"]
    return [result | {"path": None} for result in results]


def enrol_on_both(whorl, windows, folder, *arguments):
    whorl("enroll", folder / "linux", *arguments, "--device", "cpu")
    windows("enroll", folder / "windows", *arguments)
    expected, found = holdings(folder / "linux")[0], holdings(folder / "windows")[0]
    assert len(found) == len(expected) > 0
    assert [row[0] for row, other in zip(found, expected, strict=True) if row != other] == []


@pytest.mark.parametrize("flags", [[], ["--fast"]], ids=["learned", "fast"])
def test_real_prints_give_the_same_templates(whorl, windows, data, folder, flags):
    enrol_on_both(whorl, windows, folder, *sorted((data / "gallery").iterdir())[::20], *flags)


def test_every_codec_gives_the_same_template(whorl, windows, probes, folder):
    image, saved = Image.open(probes[0]).convert("RGB"), folder / "saved"
    saved.mkdir()
    for kind in ("jpg", "jp2", "webp", "gif", "bmp"):
        image.save(saved / f"{kind}.{kind}")
    for compression in ("tiff_lzw", "tiff_adobe_deflate", "jpeg"):
        image.save(saved / f"{compression}.tif", compression=compression)
    enrol_on_both(whorl, windows, folder, saved, "--ppi", 500, "--fast")


@pytest.mark.parametrize("index", ["carried over", "rebuilt"])
def test_a_gallery_moves_both_ways(whorl, windows, enrolled, synthetic, marked, folder, index):
    gallery = shutil.copytree(enrolled, folder / "g")
    mark = min((synthetic / "marks").iterdir())
    for writer, reader in ((whorl, windows), (windows, whorl)):
        writer("synth", "gallery", gallery, "--count", 700)  # more than a short list
        writer("enroll", gallery, marked, "--id", f"Zoë {writer is whorl}")
        expected = searched(writer, gallery, mark, "--latent")
        parts = {path: path.stat().st_ino for path in (gallery / "index").iterdir()}
        if index == "rebuilt":
            shutil.rmtree(gallery / "index")
        assert len(expected) == 20
        assert searched(reader, gallery, mark, "--latent") == expected
        assert index == "rebuilt" or parts == {path: path.stat().st_ino for path in parts}
        reader("gallery", "check", gallery)


def lines_until_killed(command, lines, delay):
    """What it had printed when it was killed, a while after so many lines."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        said = "".join(program.stdout.readline() for _ in range(lines))
        time.sleep(delay)
        program.kill()
        return (said + program.stdout.read()).split("\n")[:-1]


def test_what_was_reported_survives_a_kill(whorl, windows, write_print, folder):
    for number in range(FILES):
        write_print(folder / f"prints/person-{number:03}.xyt", number)

    def enrol(gallery):
        return "enroll", gallery, folder / "prints", "--threads", 1, "--format", "csv"

    start = time.monotonic()
    windows(*enrol(folder / "whole"))
    batch = (time.monotonic() - start) / 3
    pick, sizes = random.Random(7), set()
    for kill in range(KILLS):
        gallery = folder / f"killed {kill}"
        lines = lines_until_killed(windows.command(*enrol(gallery)), 2, pick.uniform(0, batch))
        windows("gallery", "check", gallery)
        present = {name for (name,) in sql(gallery, "SELECT id FROM people")}
        assert {row["id"] for row in csv.DictReader(lines)} <= present
        sizes.add(len(present))

        rows = windows(*enrol(gallery)).rows
        assert {row["id"] for row in rows if row["outcome"] == "already_there"} == present
        assert holdings(gallery) == holdings(folder / "whole")
        assert len(list(gallery.glob("sources/*/[!.]*"))) == FILES
        assert len(whorl("gallery", "log", gallery, "--format", "csv").rows) == FILES
    assert sizes - {FILES}, "no kill came in the middle"
