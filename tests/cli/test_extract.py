"""whorl extract and enhance, and convert and inspect, which show what they wrote."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image


def only_print(whorl, path):
    (found,) = whorl("inspect", path, "--format", "json").json["prints"]
    return found


@pytest.mark.sanitized
def test_extract_writes_template_overlay_and_stages(whorl, probes, tmp_path):
    pictures = ["--overlay", tmp_path / "overlay.png", "--stages", tmp_path / "new/stages"]
    result = whorl("extract", probes[0], "-o", tmp_path / "t.json", *pictures, "--format", "csv")
    found = only_print(whorl, tmp_path / "t.json")
    width, height = Image.open(probes[0]).size
    assert (found["width"], found["height"], found["ppi"]) == (width, height, 500)
    assert len(found["minutiae"]) == int(result.rows[0]["minutiae"]) > 10
    for minutia in found["minutiae"]:
        assert 0 <= minutia["x"] < width and 0 <= minutia["y"] < height
        assert 0 <= minutia["angle"] < 360 and 1 <= minutia["quality"] <= 100
        assert minutia["type"] in ("ending", "bifurcation")
    assert Image.open(tmp_path / "overlay.png").format == "PNG"
    assert len(list((tmp_path / "new/stages").glob("[0-9][0-9]-*.png"))) > 3


@pytest.mark.parametrize(
    ("line", "learned"),
    [
        ("extract -o t.xyt", True),
        ("extract -o t.xyt --fast", False),
        ("extract -o t.xyt --step 8", False),
        ("enhance -o e.png", False),
        ("enhance -o e.png --latent", True),
        ("enhance -o e.png --latent --fast", False),
    ],
)
def test_flags_choose_the_front_end(whorl, probes, tmp_path, line, learned):
    whorl(*line.split(), probes[0], "--stages", ".", cwd=tmp_path)
    shown = {path.stem[3:] for path in tmp_path.glob("[0-9][0-9]-*.png")}
    assert shown & {"heat", "smqt"} == {"heat" if learned else "smqt"}


def test_fast_reaches_enroll_search_and_verify(whorl, probes, tmp_path):
    fast, gallery = tmp_path / "fast.wht", tmp_path / "g.whorl"
    whorl("extract", probes[0], "-o", fast, "--fast")
    whorl("enroll", gallery, probes[0], "--fast")

    def score(*line):
        return whorl(*line, "--format", "csv").rows[0]["score"]

    itself = score("verify", fast, fast)
    assert score("verify", probes[0], fast, "--fast") == itself
    assert score("search", gallery, probes[0], "--fast") == itself
    assert score("verify", probes[0], fast) != itself


def test_a_template_on_standard_output_stands_alone(whorl, probes, marked):
    assert whorl("extract", probes[0], "-o", "/dev/stdout", "--to", "xyt").out == marked.read_text()


@pytest.mark.sanitized
@pytest.mark.parametrize(("command", "name"), [("extract", "out.xyt"), ("enhance", "out.png")])
def test_unusable_files_leave_no_output(whorl, unusable, tmp_path, command, name):
    for path in unusable:
        assert f"whorl: {path}: " in whorl(command, path, "-o", tmp_path / name, status=1).err
    assert list(tmp_path.iterdir()) == []


def test_an_input_is_never_overwritten(whorl, probes, tmp_path):
    shutil.copy(probes[0], tmp_path / "in.png")
    (tmp_path / "link.png").symlink_to("in.png")
    for line in [
        "enhance in.png -o ./in.png",
        "convert in.png link.png",
        "extract in.png -o in.png --to xyt",
        "extract in.png -o out.xyt --overlay link.png",
    ]:
        assert "is an input" in whorl(*line.split(), cwd=tmp_path, status=2).err
    assert (tmp_path / "in.png").read_bytes() == probes[0].read_bytes()


def test_stages_that_cannot_be_written_are_a_failure(whorl, probes, marked, tmp_path):
    result = whorl("enhance", probes[0], "-o", tmp_path / "e.png", "--stages", marked, status=1)
    assert "cannot make the folder" in result.err


@pytest.mark.sanitized
def test_enhance_recovers_dark_ridges_from_noise(whorl, tmp_path):
    period = 9
    y, x = np.mgrid[:240, :200]
    ridges = np.cos(2 * np.pi * np.hypot(x + 50, y + 50) / period)
    noisy = 128 + 40 * ridges + np.random.default_rng(1).normal(0, 25, ridges.shape)
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(tmp_path / "in.png", dpi=(500, 500))
    report = whorl("enhance", "in.png", "-o", "out.png", "--format", "json", cwd=tmp_path).json
    assert report["period"] == pytest.approx(period, abs=1)
    enhanced = np.asarray(Image.open(tmp_path / "out.png"))
    inner = np.s_[30:-30, 30:-30]
    assert np.corrcoef(enhanced[inner].ravel(), ridges[inner].ravel())[0, 1] > 0.85


@pytest.mark.parametrize("extension", ["tif", "bmp", "pgm"])
def test_convert_keeps_every_pixel(whorl, probes, tmp_path, extension):
    whorl("convert", probes[0], tmp_path / f"out.{extension}")
    assert np.array_equal(Image.open(tmp_path / f"out.{extension}"), Image.open(probes[0]))


@pytest.mark.sanitized
def test_convert_keeps_minutiae_and_does_not_cross_kinds(whorl, probes, marked, tmp_path):
    whorl("convert", marked, tmp_path / "t.json")
    converted = only_print(whorl, tmp_path / "t.json")
    assert converted["minutiae"] == only_print(whorl, marked)["minutiae"]
    assert "not an image" in whorl("convert", marked, tmp_path / "t.png", status=1).err
    assert "whorl extract" in whorl("convert", probes[0], tmp_path / "t.xyt", status=1).err


def test_one_of_several_prints_must_be_chosen(whorl, probes, tmp_path):
    first, second = (Image.open(probe) for probe in probes[:2])
    card, out = tmp_path / "card.tif", tmp_path / "out.png"
    first.save(card, save_all=True, append_images=[second], dpi=(500, 500))
    assert [row["print"] for row in whorl("inspect", card, "--format", "csv").rows] == ["1", "2"]
    assert "holds 2 prints" in whorl("convert", card, out, status=2).err
    whorl("convert", card, out, "--print", 3, status=2)
    whorl("convert", probes[0], out, "--print", 2, status=2)
    whorl("convert", card, out, "--print", 2)
    assert np.array_equal(Image.open(out), second)


@pytest.mark.parametrize(("stated", "taken"), [(1000, 1000), (72, 500), (96, 500)])
def test_inspect_gives_the_resolution_and_finds_no_minutiae(whorl, probes, tmp_path, stated, taken):
    Image.open(probes[0]).save(tmp_path / "in.png", dpi=(stated, stated))
    found = only_print(whorl, tmp_path / "in.png")
    assert (found["ppi"], found["ppi_assumed"], found["minutiae"]) == (taken, stated != taken, [])


@pytest.mark.parametrize("flags", [(), ("--latent",)])
@pytest.mark.parametrize(("grey", "noise"), [(255, 0), (240, 2), (10, 2)])
def test_no_minutia_lies_in_a_punch_hole(whorl, data, tmp_path, grey, noise, flags):
    pixels = np.array(Image.open(data / "gallery/a021_02.png"), float)
    centre, radius = np.array(pixels.shape) // 2, 62
    rows, columns = np.indices(pixels.shape)
    hole = np.hypot(rows - centre[0], columns - centre[1]) < radius
    pixels[hole] = np.random.default_rng(1).normal(grey, noise, hole.sum())
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(tmp_path / "a.png", dpi=(500, 500))
    whorl("extract", tmp_path / "a.png", "-o", tmp_path / "a.json", *flags)
    minutiae = json.loads((tmp_path / "a.json").read_text())["minutiae"]
    distances = [np.hypot(each["y"] - centre[0], each["x"] - centre[1]) for each in minutiae]
    ridge_period = 9
    assert len(distances) > 15 and min(distances) > radius - ridge_period
