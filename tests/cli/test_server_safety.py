"""The server's description, tokens, limits, TLS and stopping."""

import hashlib
import re
import signal
import ssl
import stat
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from conftest import ROOT
from openapi import DESCRIPTION, OPERATIONS, checked, resolved
from serving import API, RIGHTS, TOKEN, add_user, gauge, make_tokens, multipart, serving, wait_until

pytestmark = pytest.mark.sanitized
MEGABYTE = 1 << 20
EXPECT = {"Expect": "100-continue"}
SOURCES = ROOT / "apps/server"
GUARDED = {route: operation for route, operation in OPERATIONS.items() if "x-right" in operation}


@pytest.fixture(scope="module")
def tokens_file(tmp_path_factory):
    return tmp_path_factory.mktemp("safety") / "tokens"


@pytest.fixture(scope="module")
def tokens(whorl, tokens_file):
    return make_tokens(whorl, tokens_file, RIGHTS)


@pytest.fixture(scope="module")
def gallery(whorl, tokens_file):
    path = tokens_file.with_name("g.whorl")
    whorl("synth", "gallery", path, "--count", 3)
    return path


@pytest.fixture(scope="module")
def server(whorl, gallery, tokens, tokens_file):
    with serving(whorl, gallery, "--tokens", tokens_file, "--max-body", 1) as running:
        yield checked(running)


def with_numbers(path):
    return re.sub(r"{\w+}", "1", path)


def announce(server, length, token=TOKEN, expect=True):
    """A connection that has sent the head of a search, but none of its body."""
    connection = server.connect()
    headers = {"Authorization": f"Bearer {token}", "Content-Length": length}
    connection.request("POST", API + "search", None, headers | (EXPECT if expect else {}))
    return closing(connection)


def test_the_description_has_exactly_the_routes_of_the_code(server):
    in_code = re.findall(r'{"([A-Z]+)", "([^"]+)"', (SOURCES / "routes/routes.c").read_text())
    assert sorted(in_code) == sorted(OPERATIONS)
    unguarded = {("GET", "health"), ("GET", "openapi.json"), ("POST", "sign-in")}
    assert set(OPERATIONS) - set(GUARDED) == unguarded
    assert server.get("openapi.json", token=None).json == DESCRIPTION
    assert server.get("health", token=None).json == {"status": "ok"}


def test_the_description_has_exactly_the_fields_of_each_route(whorl, gallery, server):
    add_user(whorl, gallery, "Ola", "manager")
    manager = server.sign_in("Ola")
    for (method, path), operation in GUARDED.items():
        parameters = map(resolved, operation.get("parameters", []))
        described = {each["name"] for each in parameters if each["in"] == "query"}
        for body in operation.get("requestBody", {}).get("content", {}).values():
            described |= set(resolved(body["schema"])["properties"])
        token = manager if operation["x-right"] == "manage" else TOKEN
        asked = with_numbers(path) + "?no_such=1"
        refusal = server.send(method, asked, token=token, status=400).message
        taken = set(refusal.split("takes: ")[1].split(", ")) - {"none"}
        assert taken == {re.sub("^positions$", "position", name) for name in described}, path


def test_every_route_with_data_needs_a_token_and_its_role(server, tokens):
    for (method, path), operation in GUARDED.items():
        for token in [None, TOKEN[:-1], TOKEN + "x", hashlib.sha256(TOKEN.encode()).hexdigest()]:
            refusal = server.send(method, with_numbers(path), token=token, status=401)
            assert refusal.headers["WWW-Authenticate"] == "Bearer"
        for role, token in tokens.items():
            status = server.send(method, with_numbers(path), token=token, status=None).status
            assert (status == 403) == (operation["x-right"] not in RIGHTS[role]), path
            assert status not in (401, 500)


def test_whoever_may_not_remove_may_not_replace(server, tokens, write_print):
    (person,) = server.get("people", limit=1).json["people"]
    fields = {"file": write_print("a.xyt", 1), "id": person["id"], "if_taken": "replace"}
    assert "admin" in server.post("enroll", **fields, token=tokens["enroll"], status=403).message
    assert server.get("people", limit=1).json["people"] == [person]


def test_the_page_is_served_whole_under_a_strict_policy(server):
    page = SOURCES / "page"
    for file in set(page.rglob("*.*")) - {page / "tsconfig.json", page / "builtins.d.ts"}:
        path = "/" if file.name == "index.html" else f"/{file.relative_to(page)}"
        assert server.send("GET", path, token=None).body == file.read_bytes()
    for path, status in [("session", 200), ("/../openapi.json", 404), ("search", 405)]:
        headers = server.send("GET", path, status=status).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert (headers["X-Content-Type-Options"], headers["Cache-Control"]) == (
            "nosniff",
            "no-store",
        )
    assert headers["Allow"] == "POST"


def test_a_token_is_made_and_shown_if_there_is_none(whorl, tmp_path):
    with serving(whorl, tmp_path / "new.whorl", "--create", token=None) as server:
        link = server.process.stdout.readline().split()[-1]
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#token=[0-9a-f]{64}", link)
        server.get("session", token=" ", status=401)
        session = checked(server).get("session", token=link.split("=")[1]).json
        assert (session["role"], session["named"]) == ("admin", False)


def test_the_tokens_file_holds_no_token_and_is_followed_as_it_changes(whorl, gallery, tmp_path):
    file = tmp_path / "tokens"
    tokens = make_tokens(whorl, file)
    text = file.read_text()
    assert not any(token in text for token in tokens.values())
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with serving(whorl, gallery, "--tokens", file, token=None) as server:
        session = server.get("session", token=tokens["enroll"]).json
        assert (session["name"], session["role"], session["named"]) == (
            "enroll desk",
            "enroll",
            True,
        )
        file.write_text(re.sub("(?m)^enroll.*\n", "", text).replace("\n", " \r\n"), "utf-16")
        server.get("session", token=tokens["enroll"], status=401)
        assert server.get("session", token=tokens["admin"]).json["name"] == "admin desk"

        file.write_text(text.strip())
        late = whorl("token", "Zoë", "--tokens", file).out.strip()
        assert server.get("session", token=late).json["name"] == "Zoë"
        file.write_text(text + "oops\n")
        server.get("session", token=tokens["admin"], status=401)
        assert "line 5" in server.said


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("# nobody\n", "holds no tokens"),
        (f"root sha256:{'0' * 64} Ann", "line 1: it must start with search, enroll or admin"),
        ("\r\nadmin a-secret Ann", "line 2: the role must be followed by sha256:"),
        (f"manager sha256:{'0' * 64} Ann", "no token can have the role"),
        (f"admin sha256:{'0' * 64}", "needs a name"),
        (f"admin sha256:{'0' * 64} A\x1bnn", "control characters"),
        (f"admin sha256:{'0' * 64} Ann\nsearch sha256:{'0' * 64} Bo", "listed above, for Ann"),
    ],
)
def test_a_wrong_tokens_file_stops_the_start(whorl, gallery, tmp_path, text, complaint):
    whorl.need("server")
    (tmp_path / "tokens").write_text(text)
    said = whorl("serve", gallery, "--port", 0, "--tokens", tmp_path / "tokens", status=1).err
    assert complaint in said and "a-secret" not in said


def test_the_role_enrol_may_be_spelt_either_way(whorl, tmp_path):
    whorl("token", "desk", "--role", "enrol", "--tokens", tmp_path / "tokens")
    assert (tmp_path / "tokens").read_text().splitlines()[-1].startswith("enroll ")


def test_a_token_is_not_added_to_some_other_file(whorl, tmp_path):
    (tmp_path / "letter").write_text("Dear examiner,\n")
    assert whorl("token", "Ann", "--tokens", tmp_path / "letter", status=1).out == ""
    assert (tmp_path / "letter").read_text() == "Dear examiner,\n"


def test_what_keeps_it_from_starting_is_explained(whorl, server, gallery, tmp_path):
    absent = tmp_path / "absent"
    assert "--create" in whorl("serve", absent, "--port", 0, status=1).err
    assert "--port" in whorl("serve", gallery, "--port", urlsplit(server.url).port, status=1).err
    assert "go together" in whorl("serve", gallery, "--tls-cert", absent, status=2).err
    exposed = ("serve", absent, "--port", 0, "--host", "0.0.0.0")
    assert "--no-tls" in whorl(*exposed, status=2).err
    assert "16" in whorl(*exposed, "--no-tls", env={"WHORL_TOKEN": "short"}, status=2).err
    assert "--create" in whorl(*exposed, "--no-tls", status=1).err
    assert not absent.exists()


def test_tls(whorl, gallery, write_print, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    request += " -subj /CN=whorl -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    with serving(whorl, gallery, "--tls-cert", cert, "--tls-key", key) as server:
        assert server.url.startswith("https://")
        pytest.raises(OSError, server.get, "health")
        server.tls = ssl.create_default_context(cafile=cert)
        assert server.post("search", file=write_print("a.xyt", 1)).json["prints"] == 3
    swapped = whorl("serve", gallery, "--port", 0, "--tls-cert", key, "--tls-key", cert, status=1)
    assert "in PEM" in swapped.err


def test_a_body_is_refused_before_it_is_sent(server):
    for length, token, expect, status in [
        (MEGABYTE + 1, TOKEN, True, 413),
        (1 << 40, TOKEN, False, 413),
        (10, "wrong", True, 401),
        (1 << 30, "wrong", False, 401),
    ]:
        with announce(server, length, token, expect) as connection:
            assert connection.getresponse().status == status


def test_a_body_past_the_limit_is_refused_whole_or_in_chunks(server):
    server.send("POST", "search", bytes(MEGABYTE), status=415)
    for body in [bytes(MEGABYTE + 1), bytes(32 * MEGABYTE), iter([bytes(MEGABYTE // 2)] * 64)]:
        assert "1 MB" in server.send("POST", "search", body, status=413).message
    assert gauge(server, "body_bytes") == 0


def test_malformed_bodies_are_refused(server):
    body, headers = multipart({"file": ("a.xyt", b"1 2 3 4\n" * 9), "top": 1})
    for cut in [body[:-20], body[:60], body.replace(b"name=", b"nome="), b"\xff" * 99]:
        server.send("POST", "search", cut, headers, status=400)
    server.send("POST", "search", body, {"Content-Type": "multipart/form-data"}, status=400)
    for text in ['{"id": "a"', '{"id": "a", "id": "b"}', '{"id": "a\\u0000"}', "[]"]:
        server.send("POST", "remove", text, {"Content-Type": "application/json"}, status=400)
    server.send("POST", "enroll", *multipart({"file": [("a", b"1")] * 1200}), status=413)


def test_a_silent_upload_is_closed(whorl, gallery):
    with (
        serving(whorl, gallery, "--idle-timeout", 1) as server,
        announce(server, 10, expect=False) as idle,
    ):
        assert idle.sock.recv(1) == b""
        wait_until(lambda: gauge(server, "jobs") == 0)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_finishes_the_work_in_hand(whorl, gallery, write_print, stop):
    probe = write_print("a.xyt", 1).read_bytes()
    with (
        serving(whorl, gallery) as server,
        closing(server.connect()) as idle,
        announce(server, 10, "wrong", expect=False),
        announce(server, len(probe), expect=False) as searching,
    ):
        idle.connect()
        wait_until(lambda: gauge(server, "jobs") == 1)
        server.process.send_signal(stop)
        wait_until(lambda: "finishing" in server.said)
        idle.request("GET", API + "health")
        assert idle.getresponse().status == 503
        searching.send(probe)
        assert b'"candidates":[{' in searching.getresponse().read()
        assert server.process.wait(20) == 0
