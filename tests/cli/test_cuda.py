"""--device cuda gives the results of --device cpu."""

import csv

import pytest
from galleries import holdings
from PIL import Image

REAL_PRINTS = 24
REAL_PROBES = 4


@pytest.fixture(scope="module", autouse=True)
def gpu(whorl):
    whorl.need("cuda")


def search_on_both(whorl, gallery, *arguments):
    line = ["search", gallery, *arguments, "--format", "json", "--device"]
    on_cpu = whorl(*line, "cpu")
    assert '"score"' in on_cpu.out
    assert whorl(*line, "cuda").json | {"device": "cpu"} == on_cpu.json
    return on_cpu


def test_synthetic_probes(whorl, enrolled, synthetic):
    search_on_both(whorl, enrolled, synthetic / "probes")


def test_a_template(whorl, probes, tmp_path):
    for device in ("cpu", "cuda"):
        whorl(
            "extract", probes[0], "--latent", "-o", tmp_path / f"{device}.wht", "--device", device
        )
    assert (tmp_path / "cuda.wht").read_bytes() == (tmp_path / "cpu.wht").read_bytes()


@pytest.mark.parametrize("flags", ["", "--fast"])
def test_one_gpu_named_twice_enrols_the_same(whorl, synthetic, tmp_path, flags):
    def enrol(name, *where):
        files = synthetic / "gallery", synthetic / "probes"
        whorl("enroll", tmp_path / name, *files, *flags.split(), *where)
        return holdings(tmp_path / name)

    twice = enrol("twice", "--device", "cuda", "--gpus", "0,0", "--threads", 4)
    assert len(twice[0]) > 4
    assert twice == enrol("once", "--device", "cuda", "--gpus", 0)
    if not flags:
        assert twice == enrol("none", "--device", "cpu")


def test_a_gpu_that_is_not_there_is_an_error(whorl, probes):
    assert "there is no GPU 99" in whorl("verify", *probes[:2], "--gpus", "0,99", status=1).err


def first_of(data, name, count):
    """The paths of a set's first probes, each with its mate's."""
    with open(data / name / "truth.csv", newline="") as truth:
        rows = list(csv.DictReader(truth))[:count]
    paths = {path.stem: path for path in (data / name / "probes").iterdir()}
    return {paths[row["probe"]]: data / "gallery" / f"{row['mate']}.png" for row in rows}


@pytest.fixture(scope="module")
def real(whorl, data, tmp_path_factory):
    """Real prints with their maps, and a few again as minutiae alone."""
    folder = tmp_path_factory.mktemp("real")
    prints = list(first_of(data, "inked", REAL_PRINTS).values())
    bare = [folder / f"bare-{path.stem}.xyt" for path in prints[:2]]
    for path, minutiae in zip(prints, bare, strict=False):
        whorl("extract", path, "-o", minutiae)
    whorl("enroll", folder / "real.whorl", *prints, *bare, "--device", "cuda")
    return folder / "real.whorl"


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("inked", ""),
        ("marks", "--latent"),
        ("markup", "--exhaustive"),
        ("markup", "--mirrored maybe --rotation 60"),
        ("markup", "--together"),
        ("markup", "--gpu-memory 20"),
    ],
)
def test_real_probes(whorl, data, real, name, flags):
    search_on_both(whorl, real, *first_of(data, name, REAL_PROBES), *flags.split())


def test_a_rescaled_probe_that_states_no_resolution(whorl, data, real, tmp_path):
    with Image.open(next(iter(first_of(data, "inked", 1)))) as scan:
        scan.resize((scan.width * 7 // 5, scan.height * 7 // 5)).save(tmp_path / "photo.png")
    assert "ppi" in search_on_both(whorl, real, tmp_path / "photo.png").err
