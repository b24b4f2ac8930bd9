"""A resolution that Whorl knows to be wrong is never used."""

import pytest
from PIL import Image
from serving import serving
from transactions import pictured, transaction

JSON = ("--format", "json")


@pytest.fixture
def scan(probes, tmp_path):
    """The first probe at a true resolution, in a file that states another, or none."""

    def save(true, stated=None, exif=False, source=probes[0]):
        image, tags = Image.open(source), Image.Exif()
        image = image.resize([side * true // 500 for side in image.size], Image.Resampling.LANCZOS)
        image.info.clear()
        tags[282] = tags[283] = stated
        options = {"exif": tags} if exif else {"dpi": (stated, stated)} if stated else {}
        image.save(tmp_path / "scan.png", **options)
        return tmp_path / "scan.png"

    return save


@pytest.fixture(scope="module")
def mate(whorl, synthetic, mates, probes, tmp_path_factory):
    path = tmp_path_factory.mktemp("mate") / "mate.wht"
    whorl("extract", synthetic / f"gallery/{mates[probes[0].stem]}.png", "-o", path)
    return path


def notes(result):
    return " ".join(note for each in result.json["inputs"] for note in each.get("notes", []))


def used_ppi(whorl, path, *flags):
    out = path.with_suffix(".json")
    whorl("extract", path, "-o", out, "--fast", *flags)
    return whorl("inspect", out, *JSON).json["prints"][0]["ppi"]


@pytest.mark.parametrize(
    ("true", "stated", "exif"),
    [
        (1000, 72, True),
        (500, 300, True),
        (500, 1000, True),
        (500, 144, False),
        (1000, 500, False),
        (275, None, False),
        (760, None, False),
        (1850, 350, True),
    ],
)
def test_a_contradicted_resolution_gives_way(whorl, scan, mate, true, stated, exif):
    path = scan(true, stated, exif)
    for pair in (path, mate), (mate, path):
        result = whorl("verify", *pair, *JSON)
        assert result.json["score"] > 100
        assert "ridges lie" in notes(result) and "using" in notes(result)


@pytest.mark.parametrize("true", [335, 660])
def test_an_unlikely_assumption_is_searched_at_other_scales_too(whorl, scan, mate, true):
    assert whorl("verify", scan(true), mate, *JSON).json["score"] > 100


def test_the_rate_allows_for_the_scales_tried(whorl, scan, enrolled):
    """Strong matches meet the least rate that the matcher claims, which shows the factor."""
    given, measured = (
        whorl("search", enrolled, scan(1000), *more, *JSON).json["results"][0]["fmr"]
        for more in (["--ppi", 1000], [])
    )
    assert 4 <= measured / given <= 7


@pytest.mark.sanitized
def test_a_childs_print_and_a_given_resolution_are_kept(whorl, scan):
    child = scan(280, 500)
    assert used_ppi(whorl, child) == 500
    assert used_ppi(whorl, child, "--ppi", "auto") == pytest.approx(280, rel=0.15)
    assert used_ppi(whorl, scan(800), "--ppi", 500) == 500
    assert used_ppi(whorl, scan(300, 300, exif=True)) == 300


def test_a_childs_unlabelled_print_still_finds_its_record(
    whorl, synthetic, mates, probes, scan, tmp_path
):
    known = scan(280, 500, source=synthetic / f"gallery/{mates[probes[0].stem]}.png")
    whorl("enroll", tmp_path / "g", known)
    assert whorl("search", tmp_path / "g", scan(280), *JSON).json["results"][0]["decision"] == "hit"


def test_unlike_spacings_are_named_if_nothing_matches(whorl, scan, mate):
    result = whorl("verify", scan(340, 500), mate, *JSON)
    assert result.json["decision"] == "no-match"
    assert "spacings differ" in notes(result)


@pytest.mark.sanitized
def test_enroll_stores_a_sure_scale_and_remembers_it(whorl, scan, mate, tmp_path):
    path, gallery = scan(1000, 120), tmp_path / "g"
    assert "using 1000 ppi" in notes(whorl("enroll", gallery, path, "--fast", *JSON))
    assert whorl("search", gallery, mate, *JSON).json["results"][0]["decision"] == "hit"
    for flags in (), ("--ppi", "auto"), ("--ppi", 1000):
        again = whorl("enroll", gallery, path, *flags, "--format", "csv")
        assert again.rows[0]["outcome"] == "already_there"
    whorl("gallery", "export", gallery, tmp_path / "out")
    assert ",1000" in (tmp_path / "out/manifest.csv").read_text()


def test_enroll_refuses_an_estimate_unless_it_is_accepted(whorl, scan, tmp_path):
    enroll = ("enroll", tmp_path / "g", scan(1500), "--fast")
    assert "too unsure to enrol" in whorl(*enroll, status=1).err
    whorl(*enroll, "--ppi", "auto")


@pytest.mark.sanitized
@pytest.mark.parametrize(("second", "stored"), [(1000, [1000, 1000]), (500, [500])])
def test_a_card_gives_way_only_as_a_whole(whorl, scan, tmp_path, second, stored):
    prints = [
        pictured(14, Image.open(scan(ppi)), {13: 1 + n}) for n, ppi in enumerate((1000, second))
    ]
    (tmp_path / "card.an2").write_bytes(transaction(*prints))
    said = whorl("enroll", tmp_path / "g", tmp_path / "card.an2", "--fast").err
    rows = whorl("gallery", "list", tmp_path / "g", *JSON).json["results"]
    assert [row["ppi"] for row in rows] == stored
    assert ("passed over" in said) == (len(stored) == 1)


def test_a_kept_latent_and_a_saved_mark_keep_their_scales(whorl, scan, mate, tmp_path):
    path, saved = scan(760), tmp_path / "saved.lffs"
    added = whorl("latent", "add", tmp_path / "g", path, "--case", 1, "--exhibit", 1, *JSON)
    assert "using" in notes(added)
    assert "new hits: 1" in whorl("enroll", tmp_path / "g", mate).err
    whorl("extract", path, "--latent", "-o", saved)
    before, after = (whorl("verify", each, mate, "--latent", *JSON) for each in (path, saved))
    assert before.json["score"] == after.json["score"]


def test_the_note_reaches_the_report_and_the_server(whorl, scan, mate, tmp_path):
    path, gallery, note = scan(500, 300, exif=True), tmp_path / "g", "not the 300 stated; using 500"
    whorl("enroll", gallery, mate)
    found = whorl("search", gallery, path, "--report", tmp_path / "r.html", *JSON)
    assert note in notes(found) and note in (tmp_path / "r.html").read_text()
    with serving(whorl, gallery) as server:
        answer = server.post("search", file=path).json
        assert answer["candidates"][0]["score"] == found.json["results"][0]["score"]
        assert note in answer["probe"]["notes"][0]
        assert note in server.post("verify", file=mate, against=path).json["against_notes"][0]
        assert note in server.post("report", file=path).body.decode()
        assert note in server.post("enroll", file=path, fast=True).json["results"][0]["notes"][0]
        (seen,) = server.post("inspect", file=path).json["prints"]
    assert (seen["ppi"], seen["ppi_measured"]) == (500, True)


@pytest.mark.parametrize(
    ("true", "stated", "used"), [(1000, None, 1000), (500, None, 500), (500, 300, 500)]
)
def test_extraction_judges_a_mark_too_faint_to_measure(
    whorl, data, scan, tmp_path, true, stated, used
):
    path = scan(true, stated, exif=bool(stated), source=data / "marks/probes/bad-055.jpg")
    whorl("extract", path, "--latent", "-o", tmp_path / "a.json")
    assert whorl("inspect", tmp_path / "a.json", *JSON).json["prints"][0]["ppi"] == used
