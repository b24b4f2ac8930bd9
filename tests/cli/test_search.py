"""whorl search"""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image


def best(result):
    return {row["probe"]: row["id"] for row in result.rows if row["rank"] == "1"}


@pytest.fixture
def search(whorl, enrolled):
    def run(*arguments, form="csv", **options):
        return whorl("search", enrolled, *arguments, "--format", form, **options)

    return run


def test_each_probe_finds_its_mate_in_name_order(search, synthetic, probes, mates):
    result = search(synthetic / "probes")
    assert result.out.startswith("probe,rank,id,position,score,fmr,pairs")
    assert list(best(result).items()) == [(probe.stem, mates[probe.stem]) for probe in probes]
    assert result.err == ""


@pytest.mark.sanitized
def test_the_three_formats_agree(search, marked):
    rows = search(marked).rows
    assert [int(row["rank"]) for row in rows] == list(range(1, len(rows) + 1))
    scores = [float(row["score"]) for row in rows]
    assert scores == sorted(scores, reverse=True)
    table = [line.split() for line in search(marked, form="table").out.splitlines()]
    assert table == [list(rows[0])] + [[cell or "-" for cell in row.values()] for row in rows]
    assert [each["score"] for each in search(marked, form="json").json["results"]] == scores


def test_top_cuts_the_list_and_exhaustive_agrees(search, marked):
    assert search(marked, "--top", 1).rows == search(marked, "--exhaustive").rows[:1]


def test_rotation_is_free_unless_narrowed(search, probes, mates, tmp_path):
    turned = tmp_path / probes[0].name
    Image.open(probes[0]).rotate(180).save(turned, dpi=(500, 500))
    free = search(turned).rows[0]
    assert free["id"] == mates[turned.stem]
    narrowed = search(turned, "--rotation", 30).rows
    assert all(float(row["score"]) < float(free["score"]) / 2 for row in narrowed)


def test_threads_do_not_change_results(search, synthetic):
    one, three = (search(synthetic / "probes", "--threads", n, form="json").out for n in (1, 3))
    assert one == three


def test_cuda_without_a_gpu_is_an_error(search, marked):
    no_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    report = search(marked, "--device", "cuda", form="json", env=no_gpu, status=1).json
    assert report["error"]["code"] == "device"
    assert "results" not in report


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--gpus 1,1", 1, "GPU 1: no CUDA device"),
        ("--gpus 0 --device cpu", 2, "--gpus cannot go with --device cpu"),
        ("--gpus 0,", 2, "--gpus takes a whole number"),
        ("--gpus " + ",".join("0" * 17), 2, "at most 16"),
    ],
)
def test_gpus_that_cannot_be_used_are_an_error(search, marked, flags, status, message):
    no_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    assert message in search(marked, *flags.split(), env=no_gpu, status=status).err


@pytest.mark.sanitized
def test_unusable_files_are_named_and_the_batch_goes_on(search, unusable, marked, mates):
    result = search(*unusable, marked, form="json", status=3)
    outcomes = {each["path"]: each for each in result.json["inputs"]}
    assert outcomes[str(marked)]["status"] == "ok"
    for path, code in unusable.items():
        assert outcomes[str(path)]["error"]["code"] == code
        assert re.search(rf"^whorl: {re.escape(str(path))}: \w+", result.err, re.MULTILINE)
    assert result.json["results"][0]["id"] == mates[marked.stem]


def test_nothing_usable_is_a_failure(search, unusable, tmp_path):
    assert search(*unusable, status=1).rows == []
    assert "holds no files" in search(tmp_path, status=1).err


def test_an_absent_or_empty_gallery_is_a_failure(whorl, marked, tmp_path):
    gallery = tmp_path / "g.whorl"
    assert str(gallery) in whorl("search", gallery, marked, status=1).err
    assert not gallery.exists()
    whorl("enroll", gallery, marked)
    whorl("gallery", "remove", gallery, marked.stem)
    assert "the gallery is empty" in whorl("search", gallery, marked, status=1).err


def test_filters_choose_collection_and_positions(whorl, marked, tmp_path):
    gallery = tmp_path / "g.whorl"
    for name, position, collection in [("a", 1, "known"), ("b", 2, "staff"), ("c", 3, "known")]:
        whorl("enroll", gallery, marked, "--id", name, "--position", position,
              "--collection", collection)  # fmt: skip

    def found(*filters):
        rows = whorl("search", gallery, marked, *filters, "--format", "csv").rows
        return [(row["id"], row["position"]) for row in rows]

    assert found("--collection", "staff") == [("b", "2")]
    assert found("--position", "3,1") == [("a", "1"), ("c", "3")]
    assert found("--position", 2, "--collection", "known") == []


def test_an_assumed_resolution_is_noted_once(search, probes, tmp_path):
    for probe in probes[:2]:
        Image.open(probe).save(tmp_path / f"{probe.stem}.pgm")
    assert search(tmp_path).err.count("assuming 500 ppi") == 1
    assert search(tmp_path, "--ppi", 500).err == ""


def test_each_print_of_a_file_is_searched(search, probes, mates, tmp_path):
    card = tmp_path / "card.tif"
    first, second = (Image.open(probe) for probe in (probes[0], probes[-1]))
    pages = [Image.new("L", first.size, 255), second]
    first.save(card, save_all=True, append_images=pages, dpi=(500, 500))
    result = search(card, "--top", 1, "--picture", tmp_path / "best.png", status=3)
    found = [(row["probe"], row["probe_print"], row["id"]) for row in result.rows]
    assert found == [
        ("card#1", "1", mates[probes[0].stem]),
        ("card#3", "3", mates[probes[-1].stem]),
    ]
    assert "card.tif: print 2: " in result.err
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["best-2.png", "best.png"]


def test_pairs_are_in_each_images_own_pixels(search, synthetic, tmp_path):
    image = Image.open(min((synthetic / "gallery").iterdir()))
    doubled = tmp_path / "doubled.png"
    image.resize((2 * image.width, 2 * image.height)).save(doubled, dpi=(1000, 1000))
    candidate = search(doubled, form="json").json["results"][0]
    pairs = candidate["paired_minutiae"]
    assert len(pairs) == candidate["pairs"] > 10
    gaps = [abs(pair["probe"][axis] - 2 * pair["print"][axis]) for pair in pairs for axis in "xy"]
    assert np.median(gaps) <= 2


@pytest.mark.sanitized
def test_names_stay_text(search, marked, tmp_path):
    name = os.fsdecode(b'=1+1,"\x1b[2J\xff\xc3\xa9')
    shutil.copy(marked, tmp_path / f"{name}.xyt")
    assert search(tmp_path).rows[0]["probe"] == "'" + name
    assert search(tmp_path, form="json").json["results"][0]["probe"] == '=1+1,"\x1b[2J\\xffé'
    harmless = '=1+1,"\\x1b[2J\\xffé'
    assert harmless in search(tmp_path, form="table").out
    assert harmless in search(tmp_path / name, status=1).err


def test_probes_can_be_named(search, marked, tmp_path):
    (tmp_path / "scene").mkdir()
    shutil.copy(marked, tmp_path / "scene/door.xyt")
    assert list(best(search(tmp_path, "--id-from", "path"))) == ["scene/door"]
    assert list(best(search(marked, "--id", "exhibit 4"))) == ["exhibit 4"]
    search(marked, tmp_path, "--id", "both", status=2)


@pytest.mark.sanitized
def test_pictures_replace_neither_inputs_nor_each_other(search, probes, marked, tmp_path):
    inputs = [tmp_path / "a.png", tmp_path / "a.xyt"]
    shutil.copy(probes[0], inputs[0])
    shutil.copy(marked, inputs[1])
    assert "is an input" in search(inputs[0], "--picture", inputs[0], status=2).err
    assert "folder" in search(*inputs, "--picture", tmp_path / "one.png", status=2).err

    results = search(*inputs, "--top", 1, "--picture", tmp_path, form="json").json["results"]
    pictures = {each["picture"] for each in results}
    assert len(pictures) == 2
    assert all(Image.open(path).format == "PNG" for path in pictures)
    assert inputs[0].read_bytes() == probes[0].read_bytes()


@pytest.mark.parametrize("asked", ["--picture=out", "--report=out", "--together"])
def test_a_candidate_erased_meanwhile_stops_nothing(whorl, write_print, tmp_path, asked):
    ann, ben = write_print("ann.xyt", 1), write_print("ben.xyt", 2)
    whorl("enroll", "g.whorl", ann, ben, cwd=tmp_path)
    os.mkfifo(tmp_path / "pipe")  # is opened once the gallery has been loaded
    command = [whorl.path, "search", "g.whorl", "pipe", ben, asked, "--format=json"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **streams) as process:
        with (tmp_path / "pipe").open("wb") as writer:
            whorl("gallery", "remove", "g.whorl", "ann", cwd=tmp_path)
            writer.write(ann.read_bytes())
        out, err = process.communicate()
    assert process.returncode == 0, err
    assert "print 1 was erased or changed during the search" in err
    rows = [each for row in json.loads(out)["results"] for each in row.get("probes", [row])]
    mates = {(row["probe"], row["id"]): row for row in rows}
    assert mates["pipe", "ann"]["paired_minutiae"] == []
    assert len(mates["ben", "ben"]["paired_minutiae"]) == mates["ben", "ben"]["pairs"] > 0
    if asked != "--together":
        assert [path.stem for path in (tmp_path / "out").iterdir()] == ["ben"]


def test_fingers_searched_together_claim_no_less_than_the_least_fmr(whorl, data, tmp_path):
    fingers = ("021_02", "021_03")
    cards = [data / f"gallery/a{finger}.png" for finger in fingers]
    whorl("enroll", tmp_path / "g", *cards, "--id", "ann")
    probes = [data / f"inked/probes/b{finger}.png" for finger in fingers]
    best = whorl("search", tmp_path / "g", *probes, "--together", "--format", "csv").rows[0]
    assert float(best["score"]) > 150 and float(best["fmr"]) == 1e-15
