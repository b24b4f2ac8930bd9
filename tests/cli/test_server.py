"""The server's routes: each answers as the command does, and as openapi.json says."""

import hashlib
import io
import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from openapi import checked
from PIL import Image
from serving import make_tokens, serving
from test_liveness import BOX, classes, ffmpeg, make_set, save, simulate

sanitized = pytest.mark.sanitized
HOSTILE = "<b>'; DROP TABLE people;-- é\\n{x=1}"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
CORNERS = [(40, 30), (416, 30), (416, 512), (40, 480)]
DRAWN = {
    "region": [{"x": x, "y": y} for x, y in CORNERS],
    "mirrored": "maybe",
    "orientation": {"degrees": 10, "uncertainty": 15},
}
DRAWN_FLAGS = ["--roi", ",".join(str(n) for corner in CORNERS for n in corner)]
DRAWN_FLAGS += ["--mirrored", "maybe", "--orientation", 10]


@pytest.fixture(scope="module")
def gallery(whorl, synthetic, tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "set.whorl"
    whorl("enroll", path, synthetic / "gallery", "--fast", "--meta", f"note={HOSTILE}")
    return path


@pytest.fixture(scope="module")
def server(whorl, gallery):
    """Its gallery stays as it is."""
    with serving(whorl, gallery) as running:
        yield checked(running)


@pytest.fixture
def empty(whorl, tmp_path):
    with serving(whorl, tmp_path / "new.whorl", "--create") as running:
        yield checked(running)


def assert_same(matches, rows):
    assert len(matches) == len(rows) > 0
    for match, row in zip(matches, rows, strict=True):
        assert match == {key: row[key] for key in match}
        assert row["mirrored"] in (True, False) and isinstance(row["rotation"], int)


def picture(answer):
    return Image.open(io.BytesIO(answer.body))


@pytest.mark.parametrize(
    ("fields", "flags"),
    [
        ({"latent": True, "top": 2}, ["--latent", "--top", 2]),
        pytest.param({"fast": True, "markup": DRAWN}, ["--fast", *DRAWN_FLAGS], marks=sanitized),
        (
            {"fast": True, "rotation": 5, "positions": "2,3", "exhaustive": True, "ppi": 520},
            ["--fast", "--rotation", 5, "--position", "2,3", "--exhaustive", "--ppi", 520],
        ),
    ],
)
def test_a_search_equals_the_commands(whorl, server, gallery, probes, fields, flags):
    found = server.post("search", file=probes[0], **fields).json
    rows = whorl("search", gallery, probes[0], *flags, "--format", "json").json["results"]
    assert_same(found["candidates"], rows)
    assert found["probe"]["sha256"] == hashlib.sha256(probes[0].read_bytes()).hexdigest()
    assert found["prints"] == server.get("gallery").json["prints"] == 4


@sanitized
def test_markup_is_followed_as_json_as_a_file_and_as_efs(whorl, server, gallery, probes, marked):
    probe = {"file": probes[0], "fast": True}
    flags = ["--fast", "--markup", marked, "--format", "json"]
    rows = whorl("search", gallery, probes[0], *flags).json["results"]
    assert_same(server.post("search", **probe, markup_file=marked).json["candidates"], rows)

    minutiae = [each["probe"] for each in rows[0]["paired_minutiae"]]
    markup = DRAWN | {"minutiae": minutiae, "positions": [2, 7], "light_ridges": False}
    drawn = server.post("search", **probe, markup=markup).json
    assert drawn["probe"]["minutiae"] == minutiae
    assert drawn["candidates"][0]["id"] == rows[0]["id"]

    efs = ("m.an2", server.post("convert", **probe, markup=markup, to="an2").body)
    reopened = server.post("inspect", file=efs).json["prints"][0]["markup"]
    for key in ["mirrored", "orientation", "positions"]:
        assert reopened[key] == markup[key]
    for key in ["region", "minutiae"]:
        for kept, given in zip(reopened[key], markup[key], strict=True):
            assert (kept["x"], kept["y"]) == pytest.approx((given["x"], given["y"]), abs=0.2)
    again = server.post("search", file=efs, fast=True, markup=reopened).json
    assert again["candidates"][0]["id"] == rows[0]["id"]
    plain = server.post("extract", **probe).json["minutiae"]
    assert server.post("extract", file=efs, fast=True, markup={}).json["minutiae"] == plain


@sanitized
def test_markup_without_minutiae_is_saved_but_an_empty_list_is_not_searched(server, probes):
    efs = server.post("convert", file=probes[0], markup=DRAWN, to="an2").body
    markup = server.post("inspect", file=("m.an2", efs)).json["prints"][0]["markup"]
    assert (markup["minutiae"], len(markup["region"])) == (None, len(CORNERS))
    server.post("search", file=probes[0], markup={"minutiae": []}, status=422)


@sanitized
def test_verify_equals_the_commands(whorl, server, probes, synthetic, mates):
    mate = synthetic / "gallery" / f"{mates[probes[0].stem]}.png"
    row = whorl("verify", probes[0], mate, "--fast", *DRAWN_FLAGS, "--format", "json").json
    probe = {"file": probes[0], "fast": True, "markup": DRAWN}
    number = server.get("people", id=mate.stem).json["people"][0]["prints"][0]["print"]
    by_file = server.post("verify", **probe, against=mate).json
    assert_same([by_file, server.post("verify", **probe, against_print=number).json], [row, row])
    assert by_file["decision"] == "match"
    server.post("verify", **probe, status=400)
    server.post("verify", **probe, against_print=99, status=404)


def test_files_equal_the_commands(whorl, server, probes, tmp_path):
    whorl("extract", probes[0], "--fast", "-o", tmp_path / "a.iso")
    whorl("enhance", probes[0], "-o", tmp_path / "b.png")
    whorl("convert", probes[0], tmp_path / "c.pgm")
    for name, answer in [
        ("a.iso", server.post("extract", file=probes[0], fast=True, to="iso")),
        ("b.png", server.post("enhance", file=probes[0])),
        ("c.pgm", server.post("convert", file=probes[0], to="pgm")),
    ]:
        assert answer.body == (tmp_path / name).read_bytes(), name


def test_a_doubtful_resolution_is_told(server, probes):
    (seen,) = server.post("inspect", file=probes[0], ppi=1000).json["prints"]
    assert (seen["ppi"], seen["suggested_ppi"]) == (1000, 500)
    (note,) = server.post("extract", file=probes[0], ppi=1000, fast=True).json["notes"]
    assert "suggests 500 ppi" in note and "--" not in note


@sanitized
def test_one_of_several_prints_must_be_chosen(server, probes):
    pages = io.BytesIO()
    first, second = Image.open(probes[0]), Image.open(probes[1])
    first.save(pages, "tiff", save_all=True, append_images=[second], dpi=(500, 500))
    file = ("two.tif", pages.getvalue())
    refusal = server.post("convert", file=file, to="png", status=400).message
    assert refusal == "two.tif: holds 2 prints; choose one with print"
    assert (
        picture(server.post("convert", file=file, to="png", print=2)).tobytes() == second.tobytes()
    )


@sanitized
def test_a_file_may_be_the_bare_body_whole_or_in_chunks(server, marked):
    expected = server.post("search", file=(HOSTILE.replace("\\", ""), marked.read_bytes()), top=1)
    path = "search?" + urlencode({"name": "C:\\marks\\a\r\nb.xyt", "top": 1})
    content = marked.read_bytes()
    for body in [content, iter([content[:7], content[7:]])]:
        found = server.send("POST", path, body).json
        assert found["candidates"] == expected.json["candidates"]
        assert found["probe"]["name"] == "a\r\nb.xyt"
    assert expected.json["probe"]["name"] == HOSTILE.replace("\\", "")


@sanitized
def test_unusable_files_are_named_with_their_cause(server, unusable):
    statuses = {"damaged": 422, "unknown_format": 415, "poor_print": 422}
    for path, code in unusable.items():
        if path.exists():
            error = server.post("search", file=path, fast=True, status=statuses[code]).json["error"]
            assert (error["code"], error["message"].split(":")[0]) == (code, path.name)
    server.post("search", file=("empty.png", b""), status=415)


@sanitized
@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"tpo": 3}, "unknown field 'tpo'"),
        ({"top": 0}, "top takes a whole number"),
        ({"top": 1001}, "from 1 to 1000"),
        ({"top": [1, 2]}, "given twice"),
        ({"latent": "perhaps"}, "true or false"),
        ({"collection": ("a", b"x\0y")}, "must be text"),
        ({"file": []}, "a file is needed"),
        ({"markup": "{"}, "not JSON"),
        ({"markup": {"regoin": []}}, "regoin"),
        ({"markup": {"region": [{"x": 1, "y": 1}]}}, "three corners"),
        ({"markup": {"region": [{"x": 1e300, "y": n} for n in range(3)]}}, "region"),
        ({"markup": {"minutiae": [{"x": 1, "y": 1}]}}, "minutia 1"),
        ({"markup": {"minutiae": [{"x": 900, "y": n, "angle": 0} for n in range(9)]}}, "minutia"),
        ({"markup": {"positions": [100]}}, "positions"),
        ({"markup": {"orientation": {"degrees": 1e9}}}, "orientation"),
        ({"markup": {"mirrored": "left"}}, "no, yes or maybe"),
    ],
)
def test_wrong_fields_are_explained(server, probes, fields, complaint):
    request = {"file": probes[0], "fast": True, "top": []} | fields
    assert complaint in server.post("search", **request, status=400).message


@sanitized
def test_people_are_paged_and_prints_shown(server, synthetic):
    files = sorted((synthetic / "gallery").iterdir())
    ids = [path.stem for path in files]
    first = server.get("people", limit=3).json
    rest = server.get("people", limit=1, after=first["next"]).json
    assert [person["id"] for person in first["people"] + rest["people"]] == ids
    assert rest["next"] is None
    for query, expected in [
        ({"prefix": ids[1]}, ids[1:2]),
        ({"prefix": "finger", "after": ids[1]}, ids[2:]),
        ({"prefix": "%"}, []),
        ({"collection": "elimination"}, []),
    ]:
        assert [person["id"] for person in server.get("people", **query).json["people"]] == expected

    person = first["people"][0]
    assert person["metadata"] == {"note": HOSTILE}
    (stored,) = person["prints"]
    path = f"prints/{stored['print']}"
    assert len(server.get(path).json["minutiae"]) == stored["minutiae"]
    assert picture(server.get(f"{path}/image")).tobytes() == Image.open(files[0]).tobytes()
    assert picture(server.get(f"{path}/image", size=128)).size == (104, 128)
    server.get("prints/99/image", status=404)


@sanitized
def test_an_enrolment_is_found_at_once_and_a_removal_is_not(empty, write_print):
    one, other = write_print("one.xyt", 1), write_print("other.xyt", 2)

    def enrol(**fields):
        return [each["outcome"] for each in empty.post("enroll", **fields).json["results"]]

    def found(probe):
        hits = empty.post("search", file=probe).json["candidates"]
        return [each["id"] for each in hits if each["decision"] == "hit"]

    assert found(one) == []
    assert enrol(file=[one, ("junk.png", b"junk"), one]) == ["enrolled", "skipped", "already_there"]
    assert found(one) == ["one"]
    assert enrol(file=other, id="one") == ["skipped"]
    assert enrol(file=other, id="one", if_taken="replace") == ["replaced"]
    assert (found(one), found(other)) == ([], ["one"])
    assert enrol(file=[one, other], id=HOSTILE, position=2, meta="a=b") == ["enrolled"] * 2
    assert found(one) == [HOSTILE]
    (person,) = empty.get("people", id=HOSTILE).json["people"]
    assert [(each["position"], each["has_image"]) for each in person["prints"]] == [(2, False)] * 2

    removal = {"id": HOSTILE, "record": person["prints"][0]["record"]}
    assert empty.post_json("remove", removal).json == {
        "records": 1,
        "prints": 1,
        "removed": "record",
    }
    assert found(one) == []
    assert (
        empty.send("POST", "remove", urlencode({"id": HOSTILE}), FORM).json["removed"] == "person"
    )
    empty.post("remove", id=HOSTILE, status=404)
    empty.post("remove", id="\ufeffone", status=404)
    assert found(other) == ["one"]
    empty.post("enroll", file=one, id="a\nb", status=400)
    empty.post("enroll", file=one, if_taken="merge", status=400)


def test_an_enrolment_equals_the_commands_and_meets_the_latents(whorl, empty, probes, tmp_path):
    served, direct = tmp_path / "new.whorl", tmp_path / "direct.whorl"
    whorl("latent", "add", served, probes[1], "--case", "C-1", "--exhibit", "cup", "--fast")
    whorl("enroll", direct, probes[0], "--fast", "--position", 3, "--ppi", "auto")
    answer = empty.post("enroll", file=probes[0], fast=True, position=3, ppi="auto").json
    assert answer["latent_search"]["new_hits"] == 1
    mine, theirs = (
        whorl("gallery", "list", path, "--format", "json").json["results"][0] | {"enrolled": None}
        for path in [served, direct]
    )
    assert mine == theirs


@sanitized
def test_clients_enrol_and_search_together(whorl, empty, write_print, tmp_path):
    def enrol_and_find(path):
        assert empty.post("enroll", file=path).json["results"][0]["outcome"] == "enrolled"
        return empty.post("search", file=path, top=1).json["candidates"][0]["id"]

    paths = [write_print(f"p{seed}.xyt", seed) for seed in range(16)]
    with ThreadPoolExecutor(len(paths)) as clients:
        assert list(clients.map(enrol_and_find, paths)) == [path.stem for path in paths]
    assert empty.get("gallery").json["people"] == len(paths)
    whorl("gallery", "check", tmp_path / "new.whorl")


def test_the_log_names_whose_token_it_was(whorl, write_print, tmp_path):
    tokens = make_tokens(whorl, tmp_path / "tokens")
    gallery, one = tmp_path / "g", write_print("one.xyt", 1)
    with serving(whorl, gallery, "--create", "--tokens", tmp_path / "tokens") as server:
        server.post("enroll", file=one, token=tokens["enroll"])
        server.post("search", file=one, token=tokens["search"])
        server.post("verify", file=one, against_print=1)
        server.post("remove", id="one", token=tokens["admin"])
    entries = whorl("gallery", "log", gallery, "--format", "csv").rows
    assert [(each["kind"], each["actor"]) for each in entries] == [
        ("enroll", "enroll desk"),
        ("search", "search desk"),
        ("comparison", "shared token"),
        ("remove", "admin desk"),
    ]


@sanitized
def test_searches_logged_together_keep_their_own_names(whorl, write_print, tmp_path):
    tokens = make_tokens(whorl, tmp_path / "tokens")
    gallery = tmp_path / "g"
    asked = [(role, write_print(f"{role}{n}.xyt", n)) for n in range(8) for role in tokens]
    whorl("enroll", gallery, asked[0][1])
    with (
        serving(whorl, gallery, "--tokens", tmp_path / "tokens") as server,
        ThreadPoolExecutor(len(asked)) as clients,
    ):

        def search(number):
            role, probe = asked[number]
            server.post("search", file=probe, top=number + 1, token=tokens[role])

        list(clients.map(search, range(len(asked))))
    entries = whorl("gallery", "log", gallery, "--format", "json").json["results"][1:]
    assert sorted((each["details"]["top"], each["actor"]) for each in entries) == [
        (number + 1, f"{role} desk") for number, (role, _) in enumerate(asked)
    ]
    whorl("gallery", "check", gallery)


def test_metrics_count_requests_without_users_text(empty, marked):
    empty.post("search", file=marked)
    empty.post("search", status=400)
    empty.send("GET", '/no"such', status=404)
    lines = empty.get("metrics").body.decode().splitlines()
    values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    assert values['whorl_requests_total{route="POST search",status="200"}'] == "1"
    assert values['whorl_requests_total{route="other",status="404"}'] == "1"
    assert values['whorl_request_duration_seconds_bucket{route="POST search",le="+Inf"}'] == "2"
    assert (values["whorl_jobs"], values["whorl_body_bytes"]) == ("0", "0")


def test_liveness_equals_the_commands_and_follows_no_playlist(whorl, server, gallery, tmp_path):
    model, scratch = tmp_path / "model", tmp_path / "scratch"
    whorl("liveness", "train", model, *classes(make_set(tmp_path, people=["a", "b"])), *BOX)
    video = tmp_path / "visitor.mkv"
    ffmpeg("-i", save(tmp_path / "a.y4m", simulate(90)), "-c:v", "ffv1", video)
    (row,) = whorl("liveness", "check", model, video, *BOX, "--format", "json").json["results"]
    assert "--model" in server.post("liveness", file=video, status=404).message

    scratch.mkdir()
    shutil.copy(video, scratch)
    with (
        serving(whorl, gallery, "--model", model, env={"TMPDIR": str(scratch)}) as running,
        socket.create_server(("127.0.0.1", 0)) as bait,
    ):
        verdict = checked(running).post("liveness", file=video, box=BOX[1]).json
        assert verdict | {"clip": row["clip"]} == row
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        for script in [
            f"ffconcat version 1.0\nfile {video.name}\n",
            playlist.format(video),
            playlist.format(f"http://127.0.0.1:{bait.getsockname()[1]}/a.ts"),
        ]:
            refusal = running.post("liveness", file=("a.mp4", script), box=BOX[1], status=415)
            assert refusal.message.startswith("a.mp4: ")
            assert str(scratch) not in json.dumps(refusal.json)
        bait.setblocking(False)
        pytest.raises(BlockingIOError, bait.accept)
    assert [path.name for path in scratch.iterdir()] == [video.name]
