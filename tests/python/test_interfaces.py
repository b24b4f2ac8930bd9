"""The command, the server and Python give one answer."""

import shutil

import pytest
from agreement import assert_same_candidates, assert_same_match
from cli.colourings import deposit_of, photograph, red_on_green, save
from cli.serving import serving
from cli.transactions import efs, pictured, transaction
from PIL import Image

import whorl


@pytest.fixture
def gallery(enrolled, tmp_path):
    return shutil.copytree(enrolled, tmp_path / "copy.whorl")


@pytest.mark.parametrize(("orientation", "decision"), [(90, "match"), (-90, "no-match")])
@pytest.mark.parametrize(("kind", "fields"), [(13, {}), (14, {301: "0|10"})])
def test_a_given_orientation_holds_against_another_mark(
    cli, gallery, image, tmp_path, kind, fields, orientation, decision
):
    turned, other = tmp_path / "turned.png", tmp_path / "other.lffs"
    Image.open(image).rotate(90, expand=True).save(turned, dpi=(500, 500))
    other.write_bytes(transaction(efs(fields), pictured(kind, Image.open(image))))

    flags = ("--orientation", orientation, "--fast", "--format", "json")
    printed = cli("verify", turned, other, *flags).json
    with serving(cli, gallery) as server:
        # Markup stands for the file's own, so it takes `rotation` to insist on the limit.
        said = {
            "markup": {"orientation": {"degrees": orientation, "uncertainty": 15}},
            "rotation": 30,
        }
        served = server.post("verify", file=turned, against=other, fast=True, **said).json
    result = whorl.verify(turned, other, orientation=orientation, fast=True)

    assert (printed["decision"], served["decision"]) == (decision, decision)
    assert result.is_match == (decision == "match")
    assert_same_match(result, printed)
    assert_same_match(result, served)


def test_a_search_gives_one_list_one_note_and_one_audit_entry(cli, gallery, image, tmp_path):
    mark = tmp_path / "mark.png"  # twice the size, and it does not say so
    with Image.open(image) as print_:
        print_.resize((2 * print_.width, 2 * print_.height)).save(mark)

    flags = ("--rotation", 40, "--fast", "--format", "json")
    printed = cli("search", gallery, mark, *flags).json
    with serving(cli, gallery) as server:
        served = server.post("search", file=mark, rotation=40, fast=True).json
    with pytest.warns(whorl.WhorlWarning) as warned:
        found = whorl.Gallery(gallery).search(mark, rotation=40, fast=True)

    assert_same_candidates(found, printed["results"])
    assert_same_candidates(found, served["candidates"])
    [note] = served["probe"]["notes"]
    assert "1000 ppi" in note and printed["inputs"][0]["notes"] == [note]
    assert [str(each.message) for each in warned] == [f"{mark}: {note}"]
    log = cli("gallery", "log", gallery, "--kind", "search", "--format", "json").json["results"]
    first, *others = ((each["probe"], each["details"], each["candidates"]) for each in log[-3:])
    assert others == [first, first]


def test_adjustments_are_replayed_alike(cli, gallery, image, tmp_path):
    pixels = photograph(red_on_green(deposit_of(image)))
    steps = "crop:50,50,2000,2000 channel:green stretch"
    flags = ("--latent", "--fast", "--adjust", steps, "--format", "json")
    printed = cli("search", gallery, save(pixels, tmp_path / "mark.png"), *flags).json
    found = whorl.Gallery(gallery).search(pixels, ppi=500, latent=True, fast=True, adjust=steps)
    assert found[0].is_hit
    assert_same_candidates(found, printed["results"])


@pytest.mark.parametrize(("channel", "said"), [("auto", "mix of"), ("green", "green channel")])
def test_a_colour_mark_is_searched_alike(cli, gallery, image, tmp_path, channel, said):
    pixels = photograph(red_on_green(deposit_of(image)))
    mark = save(pixels, tmp_path / "mark.png")
    options = {"latent": True, "fast": True, "channel": channel}

    flags = ("--latent", "--fast", "--channel", channel, "--format", "json")
    printed = cli("search", gallery, mark, *flags).json
    with serving(cli, gallery) as server:
        served = server.post("search", file=mark, **options).json
    with pytest.warns(whorl.WhorlWarning) as warned:
        found = whorl.Gallery(gallery).search(pixels, ppi=500, **options)

    assert found[0].is_hit
    assert_same_candidates(found, printed["results"])
    assert_same_candidates(found, served["candidates"])
    [note] = served["probe"]["notes"]
    assert said in note and printed["inputs"][0]["notes"] == [note]
    assert [str(each.message) for each in warned] == [note]
