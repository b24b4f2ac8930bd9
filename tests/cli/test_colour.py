"""A colour latent is searched in the mix of channels that shows its ridges best."""

import io
import shutil

import colourings as made
import numpy as np
import pytest
from colourings import deposit_of, photograph, save
from openapi import checked
from PIL import Image
from serving import serving
from test_reports import Report

MIXED = "using the mix of channels"
COLOURINGS = [
    made.red_on_green,
    made.green_on_red,
    made.orange_on_blue,
    made.ninhydrin_on_print,
    made.on_stripes,
    made.on_chequers,
]
JPEG = {"quality": 90, "subsampling": "4:2:0"}


@pytest.fixture(scope="module")
def deposit(probes):
    return deposit_of(probes[0])


@pytest.fixture(scope="module")
def red(deposit, tmp_path_factory):
    return save(photograph(made.red_on_green(deposit)), tmp_path_factory.mktemp("red") / "red.png")


@pytest.fixture(scope="module")
def gallery(enrolled, tmp_path_factory):
    return shutil.copytree(enrolled, tmp_path_factory.mktemp("colour") / "copy.whorl")


@pytest.fixture(scope="module")
def server(whorl, gallery):
    with serving(whorl, gallery) as running:
        yield checked(running)


@pytest.fixture
def shown(server):
    """The grey image that would be searched."""

    def convert(path, latent=True, **fields):
        answer = server.post("convert", file=path, to="png", latent=latent, **fields)
        return np.asarray(Image.open(io.BytesIO(answer.body)))

    return convert


def likeness(grey, deposit):
    """1 if the image is the deposit alone, with dark ridges."""
    return -np.corrcoef(grey.ravel(), deposit.ravel())[0, 1]


@pytest.mark.parametrize("colouring", COLOURINGS)
def test_a_coloured_mark_hits_unprepared(
    whorl, gallery, probes, mates, deposit, tmp_path, colouring
):
    mark = save(photograph(colouring(deposit)), tmp_path / "mark.jpg", **JPEG)
    found = whorl("search", gallery, mark, "--latent", "--format", "json").json
    best = found["results"][0]
    assert (best["id"], best["decision"]) == (mates[probes[0].stem], "hit")
    assert MIXED in found["inputs"][0]["notes"][0]


@pytest.mark.parametrize("colouring", COLOURINGS)
def test_the_mix_leaves_dark_ridges_without_the_background(shown, deposit, tmp_path, colouring):
    mark = save(photograph(colouring(deposit)), tmp_path / "mark.png")
    assert likeness(shown(mark), deposit) > 0.9 > likeness(shown(mark, channel="grey"), deposit)


def test_ridges_that_are_said_to_be_light_are_left_light(shown, deposit, tmp_path):
    glowing = made.blend((20, 90, 230), (200, 66, 20), deposit)
    mark = save(photograph(glowing, noise=12), tmp_path / "mark.png")
    assert likeness(shown(mark), deposit) > 0.9
    assert likeness(shown(mark, markup={"light_ridges": True}), deposit) < -0.9


def test_a_mark_within_one_of_256_levels_is_found_in_16_bits(shown, deposit, tmp_path):
    faint = made.blend((60, 140, 60), (60.6, 139.7, 60), deposit)
    pixels = photograph(faint, noise=0.03, dtype=np.uint16)
    mark = tmp_path / "mark.ppm"
    mark.write_bytes(b"P6 %d %d 65535\n" % pixels.shape[1::-1] + pixels.astype(">u2").tobytes())
    assert likeness(shown(mark), deposit) > 0.9


def test_a_photograph_of_unknown_scale_is_measured_in_the_mix(server, red, tmp_path):
    with Image.open(red) as small:
        large = small.resize((2 * small.width, 2 * small.height), Image.BICUBIC)
    mark = save(np.asarray(large), tmp_path / "mark.png", dpi=(72, 72))
    found = server.post("extract", file=mark, latent=True, fast=True).json
    assert MIXED in found["notes"][0] and found["ppi"] == 1000


def test_each_region_has_its_own_mix(shown, deposit, tmp_path):
    both = np.hstack([made.red_on_green(deposit), made.green_on_red(deposit)])
    card = save(photograph(both), tmp_path / "card.png")
    height, width, _ = deposit.shape
    for left in 0, width:
        corners = [(left, 0), (left + width, 0), (left + width, height), (left, height)]
        grey = shown(card, markup={"region": [{"x": x, "y": y} for x, y in corners]})
        assert likeness(grey[:, left : left + width], deposit) > 0.9


@pytest.mark.parametrize(("name", "options"), [("mark.png", {}), ("mark.jpg", JPEG)])
@pytest.mark.parametrize("noise", [0, 3, 30])
def test_a_nearly_grey_photograph_stays_grey(shown, deposit, tmp_path, name, options, noise):
    mark = save(photograph(made.powder_on_cream(deposit), noise), tmp_path / name, **options)
    assert np.array_equal(shown(mark), shown(mark, latent=False))


@pytest.mark.parametrize("colouring", [made.on_stripes, made.ninhydrin_on_print, made.red_on_green])
def test_a_bare_surface_stays_grey(shown, deposit, tmp_path, colouring):
    bare = save(photograph(colouring(0 * deposit)), tmp_path / "bare.png")
    assert np.array_equal(shown(bare), shown(bare, latent=False))


def test_a_known_print_stays_grey(shown, red):
    luma = np.asarray(Image.open(red), int) @ (299, 587, 114)
    assert np.array_equal(shown(red, latent=False), (luma + 500) // 1000)


def test_the_examiner_chooses_a_channel(whorl, shown, red, tmp_path):
    for number, channel in enumerate(["red", "green", "blue"]):
        assert np.array_equal(shown(red, channel=channel), np.asarray(Image.open(red))[..., number])
    assert np.array_equal(shown(red, channel="grey"), shown(red, latent=False))
    flags = ("--latent", "--fast", "--channel", "green", "-o", tmp_path / "mark.wht")
    assert "using its green channel" in whorl("extract", red, *flags).err


def test_a_kept_latent_remembers_its_channel_and_stays_one_mark(whorl, gallery, server, red):
    names = ("--case", "7", "--exhibit", "can", "--fast", "--no-search")
    whorl("latent", "add", gallery, red, *names, "--channel", "green")
    [kept] = server.get("latents").json["latents"]
    assert server.get(f"latents/{kept['latent']}").json["channel"] == "green"
    whorl("latent", "add", gallery, red, *names)
    assert server.get(f"latents/{kept['latent']}").json["channel"] == "auto"
    assert server.get(f"latents/{kept['latent']}", revision=1).json["channel"] == "green"

    [stated] = server.post("inspect", file=red).json["prints"]
    other_file = {"probe": 64 * "0", "image_sha256": stated["image_sha256"]}
    [mark] = server.post("marks/lookup", **other_file).json["marks"]
    assert mark["name"] == "red"


def test_a_report_names_the_mix(server, red):
    search = {"file": red, "latent": True, "fast": True}
    found = server.post("search", **search).json
    report = server.post("report", **search, candidate=found["candidates"][0]["print"])
    [note] = found["probe"]["notes"]
    assert MIXED in note and note in Report(report.body).text
