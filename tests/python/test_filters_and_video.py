"""Filters, LBP-TOP and liveness. The faces are simulated, as in the command's tests."""

import numpy as np
import pytest
from cli.test_liveness import make_set, save, simulate
from PIL import Image
from scipy.ndimage import convolve

import whorl

BOX = (8, 8, 80, 80)
COLOUR = np.random.default_rng(1).integers(0, 256, (21, 34, 3), np.uint8)
FRAMES = np.random.default_rng(2).integers(0, 256, (9, 20, 24), np.uint8)


def test_a_filter_is_the_commands(cli, tmp_path):
    source = tmp_path / "in.png"
    Image.fromarray(COLOUR).save(source)
    terms = "--term", "2:identity", "--term", "-1:gaussian:1.5"
    cli("filter", source, "-o", tmp_path / "out.png", *terms)
    for given in [source, source.read_bytes(), COLOUR, np.asfortranarray(COLOUR)]:
        result = whorl.filter(given, (2, "identity"), (-1, "gaussian:1.5"))
        assert result.dtype == np.uint8
        assert np.array_equal(result, Image.open(tmp_path / "out.png"))


@pytest.mark.parametrize("border", ["mirror", "reflect", "nearest", "wrap", "zero"])
def test_a_filter_is_scipys_convolution(border):
    image = COLOUR[::-1, :, 1].astype(np.int64) - 100
    kernel = np.arange(15).reshape(5, 3).T
    expected = convolve(image, kernel, mode=border.replace("zero", "constant"))
    assert whorl.filter(image, kernel, border=border) == pytest.approx(expected, abs=0.01)


def test_a_filter_changes_depth():
    deep = whorl.filter(COLOUR, "identity", dtype=np.uint16)
    assert np.array_equal(deep, COLOUR.astype(np.uint16) * 257)
    assert np.array_equal(whorl.filter(deep.astype(">u2"), "identity"), deep)


@pytest.mark.parametrize(
    ("arguments", "options", "complaint"),
    [
        ((COLOUR,), {}, "at least one"),
        ((COLOUR, "blurry"), {}, "blurry"),
        ((COLOUR, np.ones((2, 2))), {}, "odd"),
        ((COLOUR, np.ones((33, 1))), {}, "up to 31"),
        ((COLOUR, np.full((1, 1), np.nan)), {}, "finite|number"),
        ((COLOUR, "box"), {"dtype": float}, "float64"),
        ((COLOUR * np.nan, "box"), {}, "NaN"),
        ((COLOUR * 1e300, "box"), {}, "too large"),
        ((COLOUR[:0], "box"), {}, "empty"),
    ],
)
def test_a_filter_refuses(arguments, options, complaint):
    with pytest.raises(whorl.ArgumentError, match=complaint):
        whorl.filter(*arguments, **options)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        (
            {"codes": "uniform", "radius": (2, 3), "time_radius": 2},
            "--uniform --radius 2,3 --time-radius 2",
        ),
        (
            {"codes": "rotation-invariant", "points": (16, 8, 4), "sampling": "nearest"},
            "--rotation-invariant --points 16,8,4 --sampling nearest",
        ),
    ],
)
def test_lbptop_is_the_commands(cli, tmp_path, options, flags):
    path = save(tmp_path / "clip.y4m", FRAMES[:, None])
    lines = cli("lbptop", path, "--counts", *flags.split()).out.splitlines()
    expected = [list(map(int, line.split())) for line in lines]
    for clip in [path, path.read_bytes(), np.asfortranarray(FRAMES), np.stack([FRAMES] * 3, -1)]:
        result = whorl.lbptop(clip, **options)
        assert [plane.tolist() for plane in (result.xy, result.xt, result.yt)] == expected
    assert result.features == pytest.approx(np.concatenate(expected) / sum(expected[0]))


@pytest.mark.parametrize(
    ("clip", "options", "complaint"),
    [
        (FRAMES / 255, {}, "float64"),
        (FRAMES[0], {}, "shape"),
        (FRAMES[:0], {}, "empty"),
        (FRAMES[:2], {}, "frames"),
        (FRAMES, {"points": 5}, "points"),
        (FRAMES, {"radius": (1, 2, 3)}, "radius"),
        (b"YUV4MPEG2 W8 H8 Cmono\nFRAME\n", {}, "^[^/]*$"),
    ],
)
def test_lbptop_refuses(clip, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        whorl.lbptop(clip, **options)


def test_liveness_is_the_commands(cli, tmp_path):
    live, attack = make_set(tmp_path, people=["ann", "bob"]) / "live", tmp_path / "attack"
    box = "--box", ",".join(map(str, BOX))
    cli("liveness", "train", tmp_path / "theirs", "--live", live, "--attack", attack, *box)
    model = whorl.LivenessModel.train(live=live, attack=sorted(attack.iterdir()), box=BOX)
    model.save(tmp_path / "ours")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
    assert model.recipe == "motion+ycbcr"

    model = whorl.LivenessModel.load(tmp_path / "theirs")
    for is_attack in (False, True):
        clip = save(tmp_path / "new.y4m", simulate(9, is_attack))
        words = ("liveness", "check", tmp_path / "ours", clip, *box, "--format", "csv")
        [row] = cli(*words, status=4 if is_attack else 0).rows
        verdict = model.check(clip.read_bytes(), box=BOX)
        assert (verdict.decision, f"{verdict.score:.3f}") == (row["decision"], row["score"])
        assert bool(verdict) != is_attack

    model.save(tmp_path / "ours")
    with pytest.raises(whorl.ConflictError, match="not replaced"):
        model.save(clip)
    with pytest.raises(whorl.ConflictError, match="both"):
        whorl.LivenessModel.train(live=live, attack=live, box=BOX)


def test_liveness_of_arrays():
    live, attack = ([simulate(seed, kind)[:, 0] for seed in range(3)] for kind in (False, True))
    with pytest.warns(whorl.WhorlWarning, match=r"skipped live\[2\]"):
        model = whorl.LivenessModel.train(live=[*live[:2], FRAMES], attack=attack[:2], box=BOX)
    assert model.check(live[2], box=BOX).decision == "live"
    assert model.check(attack[2], box=BOX).decision == "attack"
    short = model.check(live[2][:5], box=BOX)
    assert (bool(short), short.decision, short.score) == (False, "cannot-judge", None)
    assert "frames" in short.reason
