"""Latents of different cases that one finger may have left."""

import json

import pytest
from lift_card import A, B, C, roi
from PIL import Image

pytest_plugins = ["office_fixtures"]
pytestmark = pytest.mark.sanitized


def test_links_join_marks_of_one_finger_in_different_cases_once(whorl, empty, tmp_path):
    gallery = empty.copied_to(tmp_path).gallery

    def keep(case, name, file, *flags):
        names = ["--case", case, "--exhibit", "x", "--id", name, "--no-search", "--fast"]
        whorl("latent", "add", gallery, file, *names, *flags)

    def links(*flags):
        return whorl("latent", "links", gallery, *flags, "--format", "json").json

    def pairs(*flags):
        return sorted((each["name"], each["other_name"]) for each in links(*flags)["results"])

    turned = tmp_path / "turned.png"
    Image.open(empty.sources[A]).rotate(90, expand=True).save(turned, dpi=(500, 500))
    keep("1", "a", empty.card, *roi(A), "--orientation", 0)
    keep("1", "b", empty.card, *roi(B))
    keep("1", "b again", empty.sources[B])
    assert pairs() == []
    keep("2", "a turned", turned)
    keep("2", "c", empty.sources[C])
    assert pairs("--no-search") == []
    found = links()
    [link] = found["results"]
    assert (link["case"], link["other_case"], found["comparisons"]) == ("1", "2", 2 * 3 * 2)
    assert link["fpir"] == pytest.approx(12 * link["fmr"], rel=0.02)
    keep("3", "c too", empty.card, *roi(C))
    assert pairs() == [("a", "a turned"), ("c", "c too")]
    assert pairs("--case", "3") == [("c", "c too")]
    searches = whorl("gallery", "log", gallery, "--kind", "link_search", "--format", "csv").rows
    assert [len(json.loads(each["details"])["latents"]) for each in searches] == [5, 1]
    whorl("latent", "remove", gallery, 1)
    assert pairs() == [("c", "c too")]
