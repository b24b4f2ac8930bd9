"""Floors under the accuracy on a quarter of the held-out people's fingers. Each is two probes below
what was measured when it was set; `make accuracy` gives the whole figures."""

import csv

import pytest

FIRST_HELD_OUT_PERSON = 21
# This scene's second finger is a mirrored a045_04, and its core resembles that person's other hand.
KNOWN_FALSE_HITS = {("ugly-131", "a045_09")}
EVERY = 4


def sample_of(data, name):
    """Each probe's path, with its mate's id."""
    with open(data / name / "truth.csv", newline="") as truth:
        mates = {row["probe"]: row["mate"] for row in csv.DictReader(truth)}
    held_out = sorted(mate for mate in mates.values() if int(mate[1:4]) >= FIRST_HELD_OUT_PERSON)
    paths = (data / name / "probes").iterdir()
    return {path: mates[path.stem] for path in paths if mates[path.stem] in held_out[::EVERY]}


@pytest.fixture(scope="module")
def gallery(whorl, data, tmp_path_factory):
    made = tmp_path_factory.mktemp("accuracy") / "real.whorl"
    mates = sample_of(data, "inked").values()
    whorl("enroll", made, *(data / "gallery" / f"{mate}.png" for mate in mates))
    return made


@pytest.mark.parametrize(
    ("name", "flags", "least_first", "least_hits"),
    [
        ("inked", "", 28, 28),
        ("markup", "", 27, 23),
        ("marks", "--latent", 28, 27),
        ("scenes", "--latent", 27, 24),
    ],
)
def test_mates_are_found_and_non_mates_are_no_hits(
    whorl, data, gallery, name, flags, least_first, least_hits
):
    sample = sample_of(data, name)
    assert len(sample) == 30
    mates = {path.stem: mate for path, mate in sample.items()}
    rows = whorl("search", gallery, *sample, *flags.split(), "--format", "csv", status=None).rows
    of_mates = [row for row in rows if row["id"] == mates[row["probe"]]]
    first = sum(row["rank"] == "1" for row in of_mates)
    hits = sum(row["decision"] == "hit" for row in of_mates)
    assert first >= least_first and hits >= least_hits, (first, hits)
    all_hits = {(row["probe"], row["id"]) for row in rows if row["decision"] == "hit"}
    assert all_hits - mates.items() <= KNOWN_FALSE_HITS


def test_bare_surfaces_are_refused(whorl, data, gallery):
    surfaces = sorted(data.glob("surfaces/test/*.jpg"))[::8]
    found = whorl("search", gallery, *surfaces, "--latent", "--format", "csv", status=None)
    assert found.err.count("no ridges") >= len(surfaces) - 2
    assert all(row["decision"] != "hit" for row in found.rows)


def test_the_real_latent_would_be_a_hit_among_ten_million(whorl, data):
    pair = (data / "latent/latent.png", data / "latent/rolled.png")
    assert whorl("verify", *pair, "--latent", "--format", "json").json["fmr"] <= 1e-9
