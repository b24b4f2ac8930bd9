"""Several probes at once, markup, reports, evaluation, and what a notebook shows."""

import copy
import dataclasses
import gc
import io
import pickle
import re
import shutil

import numpy as np
import pytest
from agreement import assert_same_candidates
from PIL import Image

import whorl


@pytest.fixture
def gallery(enrolled, tmp_path):
    return whorl.Gallery(shutil.copytree(enrolled, tmp_path / "set.whorl"))


def results(cli, *words, status=0):
    return cli(*words, "--format", "json", status=status).json


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)))


def test_a_batch_is_the_commands_and_goes_on_past_bad_files(
    cli, gallery, probes, unusable, tmp_path
):
    several = tmp_path / "two.iso"
    one = whorl.extract(probes[0], fast=True).to_bytes("iso")
    several.write_bytes(with_two_views(one))
    files = [*probes[:2], *unusable, several]
    with pytest.warns(whorl.WhorlWarning, match="skipped"):
        lists = gallery.search_batch(files, top=2, fast=True)
    assert [each.error.code for each in lists if each.error] == list(unusable.values())
    assert [(each.probe, each.print_number) for each in lists[-2:]] == [
        (str(several), n) for n in (1, 2)
    ]
    shown = results(cli, "search", gallery.path, *files, "--top", 2, "--fast", status=3)["results"]
    assert_same_candidates([found for each in lists for found in each], shown)
    with pytest.raises(TypeError, match="several prints"):
        gallery.search_batch(one)
    with pytest.raises(ZeroDivisionError):
        gallery.search_batch([one] * 9, progress=lambda done, total: 1 / 0)


def with_two_views(iso):
    """The record's one view twice."""
    view = iso[24:]
    return iso[:8] + (24 + 2 * len(view)).to_bytes(4, "big") + iso[12:22] + b"\2\0" + view * 2


def test_probes_together_give_the_commands_people(cli, gallery, probes):
    people = gallery.search_together(probes[:2], fast=True)
    shown = results(cli, "search", gallery.path, *probes[:2], "--together", "--fast")["results"]
    assert [(each.id, each.score) for each in people] == [
        (row["id"], row["score"]) for row in shown
    ]
    assert people[0]._repr_html_().count("<img") == 2
    assert len([*gallery.audit_log(kind=next(gallery.audit_log()).kind)]) == 2

    index = whorl.Index()
    for person in gallery.people():
        index.add(person.id, gallery.template(person.prints[0].number), position=1)
    fingers = [whorl.Probe(probes[0], position=1), whorl.Probe(probes[1], position=2)]
    assert [each is None for each in index.search_together(fingers, fast=True)[0].best] == [
        False,
        True,
    ]
    with pytest.raises(whorl.ArgumentError, match="1 to 40"):
        index.search_together([])


def test_markup_is_searched_in_place_of_the_image(cli, gallery, image, features, tmp_path):
    marked = features.minutiae[:20]
    (tmp_path / "marked.xyt").write_bytes(features.to_bytes("xyt"))
    found = gallery.search(whorl.Probe(image, markup=tmp_path / "marked.xyt"), top=2, fast=True)
    flags = ["--markup", tmp_path / "marked.xyt", "--top", 2, "--fast"]
    assert_same_candidates(found, results(cli, "search", gallery.path, image, *flags)["results"])

    probe = whorl.Probe(image, markup=marked, latent=True, orientation=10)
    assert len(whorl.extract(probe, fast=True).minutiae) == 20
    efs = whorl.convert(probe, "an2", extract=True, fields={"2.010": "2031-114"}, fast=True)
    [held] = whorl.inspect(efs).prints
    assert (len(held.minutiae), held.has_image, held.orientation) == (20, True, 10)
    assert b"2031-114" in whorl.convert(efs, "an2")
    assert len(whorl.extract(whorl.Probe(efs, ignore_markup=True), fast=True).minutiae) > 20
    with pytest.raises(TypeError, match="Minutia"):
        whorl.extract(whorl.Probe(image, markup=[(1, 2, 3)]))


def test_files_are_converted_and_adjusted_as_by_the_command(cli, image, pixels, tmp_path):
    cli("convert", image, tmp_path / "a.png", "--adjust", "invert")
    assert (
        whorl.convert(whorl.Probe(image, adjust="invert"), "png")
        == (tmp_path / "a.png").read_bytes()
    )
    assert (whorl.adjust(pixels, "crop:10,20,30,40 invert") == 255 - pixels[20:60, 10:40]).all()
    assert whorl.adjust(np.dstack([pixels, pixels, pixels // 2]), side=50).shape[2] == 3
    raw = whorl.Probe(pixels.tobytes(), size=pixels.shape[::-1])
    assert (pixels_of(whorl.convert(raw, "png")) == pixels).all()
    for format, error in [("iso", whorl.FormatError), ("docx", whorl.ArgumentError)]:
        with pytest.raises(error):
            whorl.convert(image, format)


def test_results_are_drawn_and_reported_as_by_the_command(cli, gallery, image, features, tmp_path):
    probe = shutil.copy(image, tmp_path / "door.png")
    found = gallery.search(probe, fast=True)
    outputs = ["--picture", tmp_path / "p.png", "--report", tmp_path / "r.html", "--case", "7"]
    cli("search", gallery.path, probe, "--fast", *outputs)
    assert found[0].picture() == (tmp_path / "p.png").read_bytes()
    ours, theirs = found.report(case="7").html, (tmp_path / "r.html").read_text()
    assert re.sub(r"\d\d:\d\d(:\d\d)?", "", ours) == re.sub(r"\d\d:\d\d(:\d\d)?", "", theirs)
    assert found.report(candidate=found[1]).html != found.report().html
    assert found._repr_html_().count("<tr>") == 1 + len(found)

    best, whole = found[0], found[0].picture()
    for duplicate in (pickle.loads(pickle.dumps(found)), copy.deepcopy(found)):
        assert (duplicate, duplicate.probe, duplicate[0]._repr_png_()) == (found, found.probe, None)
    assert "_evidence" not in dataclasses.asdict(best)
    Image.open(image).rotate(90).save(probe)
    with pytest.raises(whorl.ConflictError, match="changed"):
        found.report()
    gallery.remove(best.id)
    gallery.close()
    del found
    gc.collect()
    assert len(best.picture()) < len(whole) / 2

    assert pixels_of(whorl.verify(image, features, fast=True)._repr_png_()).ndim == 3
    assert whorl.overlay(features, image) != whorl.overlay(features) == features._repr_png_()


def test_an_id_cannot_put_markup_into_a_notebook(features):
    index = whorl.Index()
    index.add('<script>"', features)
    assert "<script>" not in index.search(features)._repr_html_()


def test_evaluation_gives_the_commands_figures(cli, gallery, synthetic, mates):
    marks, truth = synthetic / "marks", synthetic / "truth.csv"
    gallery.remove(min(mates.values()))
    rates = gallery.evaluate(marks, truth, latent=True, fast=True, top=2)
    flags = ["--truth", truth, "--latent", "--fast", "--top", 2]
    shown = results(cli, "eval", "identify", gallery.path, marks, *flags)
    assert rates.cmc == pytest.approx([row["percent"] / 100 for row in shown["results"]], abs=1e-4)
    assert rates.open_set.at(0.01).fnmr * 100 == pytest.approx(
        shown["open_set"][0]["fnir"]["percent"], abs=0.01
    )
    assert None in dict(rates.ranks).values() and "<svg" in rates._repr_svg_()

    rates = whorl.evaluate_verification(synthetic / "probes", fast=True)
    shown = results(cli, "eval", "verify", synthetic / "probes", "--fast")
    figures = [shown[f"eer_{name}"] / 100 for name in ("percent", "low", "high")]
    assert [rates.det.eer, *rates.eer_interval] == pytest.approx(figures, abs=1e-4)
    assert [each.observed for each in rates.calibration] == [
        row["observed"] for row in shown["calibration"]
    ]


def test_another_matchers_scores_are_evaluated():
    scores = {"x": [("b", 1), ("a", 9)], "y": [("a", 5), ("b", 5)], "z": [], "w": []}
    with pytest.warns(whorl.WhorlWarning, match="skipped w"):
        rates = whorl.evaluate_scores(scores, {"x": "a", "y": ["b"], "z": "a"})
    assert dict(rates.ranks) == {"x": 1, "y": 2, "z": None}
    assert rates.cmc == pytest.approx([1 / 3, 2 / 3])
    det = whorl.Det(mated=np.array([2.0, 4, 5, 6]), unmated=[0, 1, 1.5, 3])
    assert (det.eer, det.at(0)) == (0.25, (4, 0, 0.25)) and "<svg" in det.plot()
    for mated in ([], [float("nan")]):
        with pytest.raises(whorl.Error):
            whorl.Det(mated, [1])


def test_prints_that_are_all_refused_give_no_rates():
    with pytest.warns(whorl.WhorlWarning, match="refused"), pytest.raises(whorl.PoorPrintError):
        whorl.evaluate_verification({"a": [b"x", b"y"], "b": [b"z"]})
