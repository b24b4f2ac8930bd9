"""Extracting, enhancing and verifying; templates; arrays; errors."""

import dataclasses
import io
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from agreement import assert_same_match
from PIL import Image

import whorl
from whorl._native import ffi, lib


@pytest.fixture(scope="module")
def patch(pixels):
    """Small, so that many of them are quick to enhance."""
    return pixels[120:250, 90:240].copy()


def as_png(array):
    file = io.BytesIO()
    Image.fromarray(array).save(file, "png")
    return file.getvalue()


def test_the_version_is_the_commands(cli):
    assert whorl.__version__ in cli("--version").out.split()


def test_every_source_gives_the_commands_template(cli, image, pixels, features, tmp_path):
    cli("extract", image, "-o", tmp_path / "a.wht")
    assert features.to_bytes() == (tmp_path / "a.wht").read_bytes()
    assert (features.shape, features.ppi) == (pixels.shape, 500)
    for source in [bytearray(image.read_bytes()), pixels, str(tmp_path / "a.wht"), features]:
        assert whorl.extract(source) == features


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"latent": True}, ["--latent"]),
        ({"fast": True, "ppi": 450}, ["--fast", "--ppi", 450]),
        ({"fast": True, "light_ridges": True}, ["--fast", "--light-ridges"]),
        ({"roi": (60, 80, 240, 300)}, ["--roi", "60,80,240,300"]),
        ({"roi": np.array([(9, 9), (400, 40), (200, 490)])}, ["--roi", "9,9,400,40,200,490"]),
    ],
)
def test_options_of_extraction_are_the_commands(cli, image, features, tmp_path, options, flags):
    cli("extract", image, "-o", tmp_path / "a.wht", *flags)
    made = whorl.extract(image, **options)
    assert made.to_bytes() == (tmp_path / "a.wht").read_bytes()
    assert made != features


@pytest.mark.parametrize(
    ("options", "flags"), [({}, []), ({"latent": True}, ["--latent"]), ({"step": 4}, ["--step", 4])]
)
def test_enhancement_is_the_commands(cli, patch, tmp_path, options, flags):
    (tmp_path / "in.png").write_bytes(as_png(patch))
    cli("enhance", tmp_path / "in.png", "-o", tmp_path / "out.png", *flags)
    assert np.array_equal(whorl.enhance(patch, **options), Image.open(tmp_path / "out.png"))


def test_a_wrong_resolution_is_mended_with_a_warning_at_the_callers_line(pixels, features):
    doubled = pixels.repeat(2, 0).repeat(2, 1)
    with pytest.warns(whorl.WhorlWarning, match="suggests 1000 ppi.*using 1000") as caught:
        assert whorl.extract(doubled, fast=True).ppi == 1000
    assert caught[0].filename == __file__
    assert whorl.extract(doubled, ppi="auto", fast=True).ppi == 1000
    with pytest.warns(whorl.WhorlWarning, match="using 1000"):
        assert whorl.verify(features, doubled, fast=True)
    with pytest.warns(whorl.WhorlWarning, match="not the 600 given"):
        assert whorl.extract(doubled, ppi=600, fast=True).ppi == 600


def test_verification_is_the_commands(cli, synthetic, mates, image, features, tmp_path):
    mate = synthetic / "gallery" / f"{mates[image.stem]}.png"
    shown = cli("verify", image, mate, "--fast", "--format", "json").json
    result = whorl.verify(image, mate, fast=True)
    assert_same_match(result, shown)
    assert result.is_match and result
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.score = 0


def test_verification_follows_its_limits(pixels, features, write_print):
    turned = whorl.extract(np.rot90(pixels), fast=True)
    free = whorl.verify(turned, features)
    assert free and abs(free.rotation) == pytest.approx(90, abs=5)
    assert not whorl.verify(turned, features, rotation=20)
    stranger = write_print("stranger.xyt", 1)
    assert not whorl.verify(stranger, features)
    assert whorl.verify(stranger, features, fmr=1)


def test_verification_follows_what_is_said_of_the_mark(pixels, features):
    turned = whorl.extract(np.rot90(pixels), fast=True)
    assert whorl.verify(turned, features, orientation=90)
    assert not whorl.verify(turned, features, orientation=-90)
    flipped = whorl.extract(pixels[:, ::-1], fast=True)
    assert not whorl.verify(flipped, features, mirrored=False)
    for mirrored in (True, "yes", "maybe"):
        result = whorl.verify(flipped, features, mirrored=mirrored)
        assert result and result.mirrored


@pytest.mark.parametrize(
    "options",
    [
        {"roi": (0, 0, 50)},
        {"roi": (60, 60, -50, 50)},
        {"roi": [(0, 0), (50, 50)]},
        {"roi": [(0, 0), (50, 50), (9,)]},
        {"roi": [(0, 0), (50, 50), (9, np.nan)]},
        {"roi": "0,0,50,50"},
        {"orientation": np.nan},
        {"orientation": 400},
        {"mirrored": "perhaps"},
    ],
    ids=str,
)
def test_bad_markup_is_named(patch, features, options):
    with pytest.raises(whorl.ArgumentError, match=next(iter(options))):
        whorl.verify(patch, features, **options)


def test_a_file_of_several_prints_needs_a_choice(patch, tmp_path):
    pages = [Image.fromarray(patch), Image.fromarray(patch.T)]
    pages[0].save(tmp_path / "two.tif", save_all=True, append_images=pages[1:])
    with pytest.raises(whorl.ArgumentError, match="two.tif: holds 2 prints"):
        whorl.enhance(tmp_path / "two.tif")
    with pytest.raises(whorl.ArgumentError, match="1 to 2, not 3"):
        whorl.enhance(tmp_path / "two.tif", print_number=3)
    second = whorl.enhance(tmp_path / "two.tif", print_number=2)
    assert np.array_equal(second, whorl.enhance(patch.T))


def test_templates_go_to_bytes_and_back(cli, features, image, tmp_path):
    assert whorl.Template.from_bytes(memoryview(features.to_bytes())) == features
    for protocol in range(2, pickle.HIGHEST_PROTOCOL + 1):
        assert {pickle.loads(pickle.dumps(features, protocol)), features} == {features}
    assert b"_template" not in pickle.dumps(features)

    (tmp_path / "a.wht").write_bytes(features.to_bytes())
    cli("convert", tmp_path / "a.wht", tmp_path / "a.iso")
    assert features.to_bytes("iso") == (tmp_path / "a.iso").read_bytes()
    for before, after in zip(
        features.minutiae, whorl.Template.from_bytes(features.to_bytes("iso")).minutiae, strict=True
    ):
        assert (after.x, after.y) == pytest.approx((before.x, before.y), abs=1)

    with pytest.raises(whorl.DamagedError):
        whorl.Template.from_bytes(features.to_bytes()[:-9])
    with pytest.raises(whorl.FormatError, match="holds an image"):
        whorl.Template.from_bytes(image.read_bytes())
    with pytest.raises(TypeError):
        whorl.Template()


SAME_PIXELS = {
    "fortran": np.asfortranarray,
    "strided": lambda a: a.repeat(2, 1)[:, ::2],
    "backwards": lambda a: a[::-1].copy()[::-1],
    "one channel": lambda a: a[..., None],
    "rgb": lambda a: np.dstack([a] * 3),
    "opaque": lambda a: np.dstack([a] * 3 + [np.full_like(a, 255)]),
    "int64": lambda a: a.astype(np.int64),
    "16 bits": lambda a: a.astype(np.uint16) * 257,
    "big-endian": lambda a: (a.astype(np.uint16) * 257).astype(">u2"),
    "floats to 1": lambda a: a / 255,
    "floats to 255": lambda a: a.astype(np.float32),
}


@pytest.mark.parametrize("change", SAME_PIXELS.values(), ids=SAME_PIXELS)
def test_any_layout_of_the_same_pixels_gives_the_same(patch, change):
    assert np.array_equal(whorl.enhance(change(patch)), whorl.enhance(patch))


@pytest.mark.parametrize(
    "change",
    [
        lambda a: np.dstack([a, a // 2, 255 - a // 3]),
        lambda a: a.astype(np.uint16) * 16 + 5,
        lambda a: a > 128,
    ],
    ids=["colour", "12 bits", "bool"],
)
def test_an_array_is_read_as_its_file_would_be(patch, change):
    assert np.array_equal(whorl.enhance(change(patch)), whorl.enhance(as_png(change(patch))))


@pytest.mark.parametrize(
    ("array", "complaint"),
    [
        (np.zeros((0, 9), np.uint8), "empty"),
        (np.zeros(9, np.uint8), r"not \(9,\)"),
        (np.zeros((3, 9, 9), np.uint8), r"not \(3, 9, 9\)"),
        (np.zeros((9, 9, 4), np.uint8), "transparent"),
        (np.full((9, 9), np.nan), "NaN"),
        (np.full((9, 9), -1), "0 to 255"),
        (np.full((9, 9), 256.0), "0 to 255"),
        (np.zeros((9, 9), complex), "complex"),
        (np.zeros((9, 9), object), "object"),
        (np.broadcast_to(np.uint8(0), (10**6, 10**6)), "limit"),
        (np.zeros((9, 9), np.uint8), "small"),
    ],
)
def test_an_unusable_array_says_why(array, complaint):
    with pytest.raises(ValueError, match=complaint) as caught:
        whorl.extract(array)
    assert isinstance(caught.value, whorl.Error)


@pytest.mark.parametrize(
    "options",
    [
        {"ppi": 0},
        {"ppi": np.nan},
        {"ppi": "high"},
        {"threads": 0},
        {"device": "tpu"},
        {"step": 2**40},
    ],
    ids=str,
)
def test_a_bad_option_is_named(patch, options):
    with pytest.raises(whorl.ArgumentError, match=next(iter(options))):
        whorl.enhance(patch, **options)


def test_errors_name_the_file_and_have_the_commands_codes(unusable):
    for path, code in unusable.items():
        with pytest.raises(whorl.Error) as caught:
            whorl.extract(path)
        error = pickle.loads(pickle.dumps(caught.value))
        assert error.code == code
        assert str(error).startswith(f"{path}: ") and str(error).count(str(path)) == 1
        assert isinstance(error, FileNotFoundError if code == "not_found" else ValueError)


def test_other_mistakes(patch, features):
    with pytest.raises(TypeError, match="not list"):
        whorl.extract([[0]])
    with pytest.raises(whorl.ArgumentError, match="null character"):
        whorl.extract("a.png\0b")
    with pytest.raises(whorl.DeviceError):
        whorl.extract(patch, device="opencl")
    with pytest.raises(whorl.FormatError, match="not an image"):
        whorl.enhance(features.to_bytes())


def test_every_status_has_an_exception():
    statuses = set(ffi.typeof("whorl_status").elements) - {lib.WHORL_OK, lib.WHORL_ERR_CANCELLED}
    codes = {ffi.string(lib.whorl_status_code(status)).decode() for status in statuses}
    public = {getattr(whorl, name).code for name in whorl.__all__ if name.endswith("Error")}
    assert public == codes | {"unknown"}


def test_every_c_name_in_use_exists():
    """mypy cannot see into the extension module."""
    source = "".join(path.read_text() for path in Path(whorl.__file__).parent.glob("*.py"))
    used = set(re.findall(r"\blib\.(\w+)", source))
    assert "whorl_probe_input_extract" in used and used <= set(dir(lib))


def test_a_huge_image_is_refused_from_its_header():
    header = b"P5 9000 9000 255\n"
    with pytest.raises(whorl.LimitError, match="64 megapixels"):
        whorl.extract(header)
    with pytest.raises(whorl.DamagedError):
        whorl.extract(header, roi=(0, 0, 500, 500))
