"""whorl synth gallery and whorl synth images."""

import csv

import pytest


def ids(whorl, gallery):
    return sorted(row["id"] for row in whorl("gallery", "list", gallery, "--format", "csv").rows)


def pictures(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("*/*.png")}


def test_another_run_goes_on_from_the_last_number(whorl, tmp_path):
    gallery = tmp_path / "made.whorl"
    for flags in (["--count", 3], ["--count", 2], ["--count", 1, "--seed", 9]):
        assert (
            whorl("synth", "gallery", gallery, *flags, "--format", "json").json["added"] == flags[1]
        )
    assert ids(whorl, gallery) == [*(f"synth-1-{n}" for n in range(1, 6)), "synth-9-1"]


@pytest.mark.sanitized
def test_the_full_count_is_added_after_a_removal(whorl, tmp_path):
    gallery = tmp_path / "made.whorl"
    whorl("synth", "gallery", gallery, "--count", 6)
    whorl("gallery", "remove", gallery, "synth-1-4")
    whorl("synth", "gallery", gallery, "--count", 3)
    assert len(ids(whorl, gallery)) == 8


@pytest.mark.sanitized
def test_images_are_laid_out_with_their_truth(whorl, tmp_path):
    folder = tmp_path / "new" / "set"
    whorl("synth", "images", folder, "--fingers", 1, "--impressions", 2, "--masters")
    assert sorted(pictures(folder)) == [
        "gallery/finger-0001.png",
        "marks/finger-0001-mark.png",
        "masters/finger-0001.png",
        "probes/finger-0001_2.png",
    ]
    assert list(csv.reader((folder / "truth.csv").read_text().splitlines())) == [
        ["probe", "mate"],
        ["finger-0001_2", "finger-0001"],
        ["finger-0001-mark", "finger-0001"],
    ]


@pytest.mark.parametrize(("seed", "same"), [(1, True), (2, False)])
def test_images_depend_on_the_seed_alone(whorl, synthetic, tmp_path, seed, same):
    flags = ("--fingers", 1, "--impressions", 1, "--seed", seed, "--threads", 1)
    whorl("synth", "images", tmp_path, *flags)
    usual = pictures(synthetic)
    assert [usual[name] == made for name, made in pictures(tmp_path).items()] == [same, same]


def test_a_folder_that_cannot_be_made_is_named(whorl, tmp_path):
    (tmp_path / "file").touch()
    result = whorl("synth", "images", tmp_path / "file", "--fingers", 1, status=1)
    assert str(tmp_path / "file") in result.err
