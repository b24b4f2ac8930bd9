"""whorl enhance with several files or a folder."""

import shutil

import pytest
from PIL import Image


@pytest.fixture
def cards(probes, tmp_path):
    (tmp_path / "cards/left").mkdir(parents=True)
    for probe, name in zip(probes, ["a.png", "b.v2.png", "left/a.png"], strict=False):
        shutil.copy(probe, tmp_path / "cards" / name)
    return tmp_path / "cards"


@pytest.mark.sanitized
def test_a_folder_gives_what_each_file_gives_alone(whorl, cards, tmp_path):
    rows = whorl("enhance", "cards", "-o", "out", "--format", "csv", cwd=tmp_path).rows
    assert [row["output"] for row in rows] == ["out/a.png", "out/b.v2.png", "out/left/a.png"]
    for row in rows:
        whorl("enhance", cards / row["output"].removeprefix("out/"), "-o", tmp_path / "alone.png")
        assert (tmp_path / row["output"]).read_bytes() == (tmp_path / "alone.png").read_bytes()


@pytest.mark.sanitized
def test_unusable_files_do_not_stop_the_rest(whorl, probes, unusable, tmp_path):
    flags = ("-o", tmp_path, "--to", "pgm", "--format", "json")
    report = whorl("enhance", *unusable, probes[0], *flags, status=3).json
    codes = [each.get("error", {}).get("code") for each in report["inputs"]]
    assert codes == [*unusable.values(), None]
    assert [path.name for path in tmp_path.iterdir()] == [f"{probes[0].stem}.pgm"]


def test_one_file_may_go_into_a_folder(whorl, cards, tmp_path):
    whorl("enhance", "cards/a.png", "-o", "new/", cwd=tmp_path)
    assert Image.open(tmp_path / "new/a.png").size == Image.open(cards / "a.png").size


def test_neither_an_input_nor_a_result_is_overwritten(whorl, cards, tmp_path):
    Image.open(cards / "b.v2.png").save(cards / "a.bmp")
    before = (cards / "a.png").read_bytes()
    assert "is an input" in whorl("enhance", cards, "-o", cards, status=1).err
    assert (cards / "a.png").read_bytes() == before
    result = whorl("enhance", "cards", "-o", "out", cwd=tmp_path, status=3)
    assert "cards/a.png: out/a.png is already the output for cards/a.bmp" in result.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-o out.png", "need a folder"),
        ("-o out --stages steps", "--stages is for one print"),
        ("-o out --to xyt", "image format"),
    ],
)
def test_flags_for_one_print_are_refused(whorl, cards, tmp_path, flags, cause):
    assert cause in whorl("enhance", cards, *flags.split(), cwd=tmp_path, status=2).err
    assert list(tmp_path.iterdir()) == [cards]
