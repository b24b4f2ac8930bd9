"""The case report, from the command and the server, and the routes for casework."""

import base64
import hashlib
import io
import math
import re
import shutil
from html.parser import HTMLParser

import pytest
from openapi import checked
from PIL import Image
from serving import make_tokens, serving

sanitized = pytest.mark.sanitized
HOSTILE = "<script>alert(1)<script> & \"é\" 'x' <!--"
WARNING = "A candidate is a lead for an examiner, not an identification."
PNG = "data:image/png;base64,"


class Report(HTMLParser):
    """Its text, its elements with their attributes, and the cells of its tables' rows."""

    def __init__(self, content):
        super().__init__()
        self.source = content.decode()
        self.text, self.elements, self.rows, self.in_cell = "", [], [], False
        self.feed(self.source[self.source.index("<title>") :])

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("th", "td"):
            self.rows[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag != "table"

    def handle_data(self, data):
        self.text += data
        if self.in_cell:
            self.rows[-1][-1] += data.strip("\n")

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]

    def facts(self, label):
        return [row[1] for row in self.rows if len(row) == 2 and row[0] == label]

    @property
    def pairs(self):
        """Each pair's x and y on the latent, and on the candidate."""
        rows = [row for row in self.rows if len(row) == 9 and row[3].endswith("°")]
        return [[int(row[i]) for i in (1, 2, 5, 6)] for row in rows]

    @property
    def timeless(self):
        return re.sub("<time>.*?</time>", "", self.source)


def read(path):
    return Report(path.read_bytes())


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def assert_marks_lie_on_their_minutiae(report, latent):
    """Takes each mark back through the picture's placing, to a pixel of the latent's file."""
    shown = report.all("image")[0]
    picture = Image.open(io.BytesIO(base64.b64decode(shown["href"].removeprefix(PNG))))
    assert picture.width == int(shown["width"])
    whole, strip = latent.tobytes(), picture.tobytes()[picture.height // 2 * picture.width :]
    top, left = divmod(whole.index(strip[: picture.width]), latent.width)
    top -= picture.height // 2
    a, b, c, d, e, f = map(float, shown["transform"][len("matrix(") : -1].split())
    marks = re.search("id='latent-paired'>(.*?)</g>", report.source, re.DOTALL)[1]
    centres = re.findall(r"cx='([\d.]+)' cy='([\d.]+)'", marks)
    assert len(centres) == len(report.pairs)
    for x, y in ((float(x) - e, float(y) - f) for x, y in centres):
        column, row = (d * x - c * y) / (a * d - b * c), (a * y - b * x) / (a * d - b * c)
        spot = (left + column - 0.5, top + row - 0.5)
        assert min(math.dist(spot, pair[:2]) for pair in report.pairs) < 1


@pytest.fixture(scope="module")
def known(synthetic):
    return sorted((synthetic / "gallery").iterdir())[:2]


@pytest.fixture(scope="module")
def original(whorl, known, tmp_path_factory):
    """Print 1 is the first probe's mate. Print 2 has no image, and a hostile id."""
    path = tmp_path_factory.mktemp("reported") / "set.whorl"
    whorl("enroll", path, known[0], "--fast")
    whorl("enroll", path, known[1], "--fast", "--no-images", "--id", HOSTILE)
    return path


@pytest.fixture
def gallery(original, tmp_path):
    return shutil.copytree(original, tmp_path / original.name)


@pytest.fixture
def server(whorl, gallery):
    with serving(whorl, gallery) as running:
        yield checked(running)


@sanitized
@pytest.mark.parametrize("ppi", [500, 1000])
def test_a_report_shows_the_search(whorl, gallery, known, probes, tmp_path, ppi):
    probe, path = tmp_path / "mark.png", tmp_path / "mark.html"
    image = Image.open(probes[0])
    image = image.resize([side * ppi // 500 for side in image.size])
    image.save(probe, dpi=(ppi, ppi), compress_level=1)
    flags = ["--fast", "--rotation", 40, "--position", "2,7", "--case", "2031-114"]
    rows = whorl("search", gallery, probe, *flags, "--report", path, "--format", "json").json
    best, second = rows["results"]
    assert best["report"] == str(path)
    assert "report" not in second

    report = read(path)
    version = whorl("--version").out.split()[1]
    for text in [WARNING, f"Whorl {version}", "2031-114", f"{best['score']:.2f}", "none recorded"]:
        assert text in report.text
    assert report.facts("SHA-256") == [sha256(probe), sha256(known[0])]
    assert report.facts("Size")[0] == f"{image.width} × {image.height} pixels at {ppi} ppi"
    assert report.facts("Positions") == ["right index (2), left index (7)"]
    assert report.facts("Rotation") == ["within 40° of 0°"]
    [searched] = report.facts("TemplateSHA-256")
    assert len(searched) == 64
    assert searched in whorl("gallery", "log", gallery, "--format", "csv").out
    assert len(report.pairs) == best["pairs"] > 24
    for shown, pair in zip(report.pairs, best["paired_minutiae"], strict=True):
        places = [pair[side][axis] for side in ("probe", "print") for axis in "xy"]
        assert shown == pytest.approx(places, abs=0.51)

    assert len(report.all("image")) == 3
    assert_marks_lie_on_their_minutiae(report, image)


@sanitized
def test_names_stay_text_and_prints_need_no_images(whorl, gallery, marked, tmp_path):
    probe, path = shutil.copy(marked, tmp_path / f"{HOSTILE}.xyt"), tmp_path / "r.html"
    names = [each for flag in ["--case", "--exhibit", "--actor"] for each in (flag, HOSTILE)]
    whorl("search", gallery, probe, "--report", path, "--candidate", 2, *names)
    report = read(path)
    assert report.facts("File")[0] == probe.name
    assert report.facts("Person") == [f"{HOSTILE}, in collection known"]
    assert f"Case{HOSTILE}Exhibit{HOSTILE}Prepared by{HOSTILE}" in report.text
    assert "Rank2 of 2" in report.text
    assert "no image is on file" in report.text
    assert report.all("script") == report.all("image") == []
    assert all(each.get("href", "#")[0] == "#" for _, each in report.elements)


def test_a_search_without_candidates_is_reported(whorl, gallery, marked, tmp_path):
    whorl("search", gallery, marked, "--collection", "staff", "--report", tmp_path / "r.html")
    report = read(tmp_path / "r.html")
    assert "The search gave no candidates. That does not exclude anyone." in report.text
    assert report.facts("SHA-256") == [sha256(marked)]
    assert report.facts("Collection") == ["staff"]


def test_a_lost_image_is_admitted(whorl, gallery, known, marked, tmp_path):
    [kept] = gallery.rglob(f"*{sha256(known[0])[-16:]}*")
    kept.unlink()
    flags = ["--report", tmp_path / "r.html", "--picture", tmp_path / "r.png"]
    assert "the file of print 1 is missing" in whorl("search", gallery, marked, *flags).err
    assert "its image is missing or damaged" in read(tmp_path / "r.html").text


def test_each_probe_gets_its_own_report(whorl, gallery, write_print, tmp_path):
    marks = [write_print("a/mark.xyt", 1), write_print("b/mark.xyt", 2)]
    whorl("search", gallery, *marks, tmp_path / "gone.xyt", "--report", tmp_path / "all", status=3)
    reported = [read(path).facts("SHA-256")[0] for path in (tmp_path / "all").iterdir()]
    assert sorted(reported) == sorted(map(sha256, marks))


@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        ("m.xyt --report gone/r.html", 1, "gone/r.html: cannot write"),
        ("m.xyt --report m.xyt", 1, "m.xyt: cannot make the folder"),
        ("m.html --report ./m.html", 2, "will not be overwritten"),
        ("m.xyt --markup m.html --report m.html", 2, "will not be overwritten"),
        ("m.xyt --audit-log log.html --report log.html", 2, "will not be overwritten"),
        ("m.xyt --audit-log log.png --picture log.png", 2, "will not be overwritten"),
        ("m.xyt m.html --report r.html", 2, "must name a folder for 2 probes"),
        ("m.xyt --report r.pdf", 2, "print that to get a PDF"),
        ("m.xyt --report r.html --together", 2, "cannot go with --together"),
        ("m.xyt --report r.html --candidate 9", 1, "print 9 is not a candidate"),
        ("m.xyt --case 7", 2, "need --report"),
    ],
)
def test_a_report_that_cannot_be_is_refused(whorl, gallery, marked, line, status, complaint):
    folder = gallery.parent
    inputs = [shutil.copy(marked, folder / name) for name in ["m.xyt", "m.html"]]
    assert complaint in whorl("search", gallery, *line.split(), status=status, cwd=folder).err
    assert {sha256(path) for path in inputs} == {sha256(marked)}
    assert not list(folder.glob("r.*"))


@sanitized
def test_the_servers_report_is_the_commands(whorl, server, gallery, probes, tmp_path):
    decided = {"probe": sha256(probes[0]), "print": 1, "conclusion": "identification"}
    server.post("decisions", **decided, examiner="Ann", note=f"{HOSTILE}\nsecond line")
    server.post("decisions/1/verifications", conclusion="inconclusive", examiner=HOSTILE)
    fields = {"file": probes[0], "fast": True, "rotation": 40, "case": "7", "exhibit": "glass"}
    answer = server.post("report", **fields)
    served = Report(answer.body)
    assert f"identification, disputed. Decision 1, by Ann; {HOSTILE} disagrees." in served.text
    assert ["", f"{HOSTILE}\nsecond line"] in served.rows
    assert "Ann (name not authenticated)" in served.text
    assert served.all("script") == []

    style = re.search("<style>(.*)</style>", served.source, re.DOTALL)[1]
    allowed = f"'sha256-{base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()}'"
    assert f"style-src {allowed};" in served.source
    assert allowed in answer.headers["Content-Security-Policy"]

    actor = re.search("Prepared by(.*?)Prepared on", served.text)[1]
    flags = ["--fast", "--rotation", 40, "--case", 7, "--exhibit", "glass", "--actor", actor]
    whorl("search", gallery, probes[0], *flags, "--report", tmp_path / "r.html")
    assert read(tmp_path / "r.html").timeless == served.timeless


@sanitized
def test_a_verified_identification_is_logged_and_solves(whorl, gallery, known, marked, tmp_path):
    tokens = make_tokens(whorl, tmp_path / "tokens")
    with serving(whorl, gallery, "--tokens", tmp_path / "tokens", token=None) as running:
        server = checked(running)
        server.token, second = tokens["search"], tokens["enroll"]
        kept = server.post("latents", file=marked, case="7", exhibit="glass").json
        assert kept["latent_search"]["new_hits"] == 1
        fields = {"probe": sha256(marked), "print": 1, "latent": kept["latent"], "note": HOSTILE}
        server.post("decisions", **fields, conclusion="exclusion", examiner="Bob", status=400)
        server.post("decisions", **fields, conclusion="inconclusive")
        made = server.post("decisions", **fields, conclusion="identification").json
        assert (made["examiner"], made["authenticated"]) == ("search desk", True)
        assert server.get("latents/1").json["solved"] is None

        agreed = {"conclusion": "identification"}
        server.post("decisions/2/verifications", **agreed, status=409)
        server.post("decisions/1/verifications", **agreed, token=second, status=409)
        verified = server.post("decisions/2/verifications", **agreed, token=second).json
        assert (verified["standing"], verified["note"]) == ("verified", HOSTILE)
        earlier, later = server.get("decisions", probe=sha256(marked)).json["decisions"]
        assert (earlier["superseded"], later) == (True, verified)
        assert server.get("latents/1").json["id"] == known[0].stem
        text = Report(server.post("report", file=marked).body).text
        assert "conclusion: identification, verified. Decision 2 on kept latent 1, by" in text

    log = whorl("gallery", "log", gallery, "--format", "csv")
    said = [(r["kind"], r["actor"]) for r in log.rows if r["kind"] in ("decision", "verification")]
    assert said == [*2 * [("decision", "search desk")], ("verification", "enroll desk")]
    assert not any(b"alert" in path.read_bytes() for path in gallery.glob("audit.sqlite*"))
    whorl("gallery", "check", gallery)


@sanitized
def test_a_kept_latent_opens_as_it_was_left(whorl, server, gallery, probes, marked):
    region = [{"x": x, "y": y} for x, y in [(40, 30), (400, 30), (400, 500), (40, 480)]]
    minutiae = server.post("extract", file=marked).json["minutiae"][10:30]
    markup = {"region": region, "minutiae": minutiae, "mirrored": "maybe", "positions": [2, 7]}
    filed = {"file": probes[0], "fast": True, "case": HOSTILE, "exhibit": "glass"}
    server.post("latents", **filed, markup=markup, rotation=25, ppi=510)
    opened = server.get("latents/1").json
    assert {key: opened["markup"][key] for key in markup} == markup
    assert (opened["case"], opened["name"]) == (HOSTILE, probes[0].stem)
    assert server.get("latents/1/file").body == probes[0].read_bytes()

    again = {key: opened[key] for key in ["markup", "rotation", "ppi"]}
    assert not server.post("latents", **filed, **again).json["changed"]
    assert server.post("latents", **filed, **again | {"rotation": 60}).json["revision"] == 2

    server.post("latents", file=marked, case="other", exhibit="door", no_search=True)
    first = server.get("latents", limit=1).json
    rest = server.get("latents", after=first["next"]).json
    assert [each["latent"] for each in first["latents"] + rest["latents"]] == [1, 2]
    assert rest == server.get("latents", case="other").json
    assert rest["next"] is None
    listed = whorl("latent", "list", gallery, "--format", "csv").rows
    assert [row["case"] for row in listed] == [HOSTILE, "other"]


@sanitized
def test_wrong_casework_is_refused_and_leaves_nothing(server, marked):
    good = {"probe": sha256(marked), "print": 1, "conclusion": "exclusion", "examiner": "Ann"}
    for change, status, complaint in [
        ({"probe": "abc"}, 400, "SHA-256"),
        ({"probe": "z" * 64}, 400, "SHA-256"),
        ({"print": 99}, 404, "print 99"),
        ({"print": None}, 400, "print"),
        ({"latent": 5}, 404, "latent 5"),
        ({"conclusion": "maybe"}, 400, "not 'maybe'"),
        ({"examiner": None}, 400, "examiner"),
        ({"note": "n" * 16385}, 413, "note"),
    ]:
        fields = {key: value for key, value in (good | change).items() if value is not None}
        assert complaint in server.post_json("decisions", fields, status=status).message, change
    server.post("decisions/1/verifications", conclusion="exclusion", examiner="Bob", status=404)
    server.post("latents", file=marked, case="7", status=400)
    server.post("report", file=marked, candidate=9, status=404)
    for path in ["latents/1", "latents/1/file"]:
        server.get(path, status=404)
    assert server.get("decisions", probe=good["probe"]).json == {"decisions": []}
    assert server.get("latents").json["latents"] == []
