"""Signing in, and what a manager does."""

import json
import os
import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from openapi import checked
from serving import API, PASSWORD, add_user, multipart, serving

OTHER = "a caf\u00e9 by the delta"
WRONG = "not the password at all"


@pytest.fixture(scope="module")
def staffed(whorl, tmp_path_factory):
    path = tmp_path_factory.mktemp("accounts") / "g.whorl"
    whorl("synth", "gallery", path, "--count", 3)
    add_user(whorl, path, "Ola Berg", "manager")
    add_user(whorl, path, "Ana Ruiz", "examiner")
    return path


@pytest.fixture
def gallery(staffed, tmp_path):
    return shutil.copytree(staffed, tmp_path / "g.whorl")


@pytest.fixture
def server(whorl, gallery):
    with serving(whorl, gallery, token=None) as running:
        yield checked(running)


@pytest.fixture
def ola(server):
    """The server, as the manager calls it."""
    managed = checked(server)
    managed.token = server.sign_in("Ola Berg")
    return managed


def attempt(server, name, password, status):
    fields = {"name": name, "password": password}
    return server.post_json("sign-in", fields, token=None, status=status)


def set_back(gallery, table, column, by):
    """As if that much time had passed."""
    with closing(sqlite3.connect(gallery / "accounts.sqlite")) as database, database:
        earlier = f"strftime('%Y-%m-%dT%H:%M:%SZ', {column}, '-{by}')"
        database.execute(f"UPDATE {table} SET {column} = {earlier}")


@pytest.mark.sanitized
def test_a_session_survives_a_restart_but_not_a_backup(whorl, gallery, tmp_path):
    with serving(whorl, gallery, token=None) as server:
        secret = server.sign_in("ana.ruiz")
        server.process.terminate()
        assert "#token" not in server.process.stdout.read()
    whorl("gallery", "backup", gallery, tmp_path / "copy")
    whorl("gallery", "check", tmp_path / "copy")
    with serving(whorl, tmp_path / "copy", token=None) as server:
        server.get("session", token=secret, status=401)
        server.get("session", token=server.sign_in("Ana Ruiz"))
    with serving(whorl, gallery, token=None) as server:
        session = checked(server).get("session", token=secret).json
        assert (session["name"], session["kind"], session["named"]) == ("Ana Ruiz", "user", True)
        assert session["rights"] == ["people", "cases", "search", "examine"]
        server.get("users", token=secret, status=403)
        checked(server).post_json("sign-out", {}, token=secret)
        server.get("session", token=secret, status=401)
    for file in filter(lambda path: path.is_file(), gallery.rglob("*")):
        assert PASSWORD.encode() not in file.read_bytes()
        assert secret[-64:].encode() not in file.read_bytes()
    for folder in gallery, tmp_path / "copy":
        assert stat.S_IMODE((folder / "accounts.sqlite").stat().st_mode) == 0o600


def test_a_session_ends_when_idle_and_after_twelve_hours(server, gallery):
    secret = server.sign_in("Ana Ruiz")
    for _ in range(2):  # each use starts the hour anew
        set_back(gallery, "sessions", "last_used", "50 minutes")
        server.get("people", token=secret)
    set_back(gallery, "sessions", "last_used", "61 minutes")
    server.get("people", token=secret, status=401)
    secret = server.sign_in("Ana Ruiz")
    set_back(gallery, "sessions", "expires", "11 hours")
    server.get("people", token=secret)
    set_back(gallery, "sessions", "expires", "1 hour")
    server.get("people", token=secret, status=401)


def test_wrong_passwords_are_limited_alike_for_any_name(server, ola, gallery):
    def guess(name):
        return attempt(server, name, WRONG, None)

    refusals = set()
    for name in "Ana Ruiz", "Nobody":
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(guess, 8 * [name]))
        assert sorted(each.status for each in answers) == 5 * [401] + 3 * [429]
        refusals |= {each.body for each in answers if each.status == 401}
    assert len(refusals) == 1
    attempt(server, "no-body", WRONG, 429)
    assert 0 < int(attempt(server, "ANA RUIZ", PASSWORD, 429).headers["Retry-After"]) <= 30
    set_back(gallery, "failures", "locked_until", "30 seconds")
    attempt(server, "Ana Ruiz", WRONG, 401)
    assert int(attempt(server, "Ana Ruiz", PASSWORD, 429).headers["Retry-After"]) > 30

    ana = ola.get("users").json["users"][1]
    assert ana["locked_until"]
    assert ola.post_json(f"users/{ana['user']}", {"unlock": True}).json["locked_until"] is None
    server.sign_in("Ana Ruiz")
    refused = ola.get("audit", kind="sign_in_refused").json["entries"]
    assert [each["actor"] for each in refused] == 6 * ["Ana Ruiz"]


def test_a_password_is_not_taken_from_an_address_or_another_site(server):
    assert "body" in server.send("POST", "sign-in?name=a&password=b", status=400).message
    body = json.dumps({"name": "Ana Ruiz", "password": PASSWORD})
    server.send("POST", "sign-in", body, {"Sec-Fetch-Site": "cross-site"}, status=403)
    answer = server.send("POST", "sign-in", body, {"Sec-Fetch-Site": "same-origin"})
    assert not {"Set-Cookie", "Access-Control-Allow-Origin"} & set(answer.headers)
    assert "too long" in attempt(server, "Ana Ruiz", 9000 * "x", 400).message


def test_a_password_from_a_manager_only_lets_one_choose_another(server, ola):
    ola.post_json("users", {"name": "Ben Okafor", "role": "reader", "password": PASSWORD})
    secret, elsewhere = server.sign_in("Ben Okafor"), server.sign_in("Ben Okafor")
    assert server.get("session", token=secret).json["must_change_password"]
    refusal = server.get("people", token=secret, status=403)
    assert refusal.json["error"]["code"] == "password_change_needed"

    def change(old, new, status):
        return server.post_json("password", {"password": old, "new_password": new}, secret, status)

    for poor in "too short", 20 * "ab", "ben  okafor!!", PASSWORD:
        change(PASSWORD, poor, 400)
    change(WRONG, OTHER, 403)
    assert not change(PASSWORD, OTHER, 200).json["must_change_password"]
    server.get("people", token=secret)
    server.get("session", token=elsewhere, status=401)
    attempt(server, "Ben Okafor", PASSWORD, 401)
    server.sign_in("Ben Okafor", OTHER.replace("\u00e9", "e\u0301"))


def test_a_manager_changes_users_at_once_and_one_always_remains(server, ola):
    secret = server.sign_in("Ana Ruiz")
    assert server.get("examiners", token=secret).json == {"examiners": ["Ana Ruiz"]}
    ola.post_json("users", {"name": "ana  RUIZ", "role": "reader", "password": OTHER}, status=409)
    ola.post_json("users", {"name": "Cy", "password": OTHER}, status=400)
    ola.post_json("users/2", {"role": "booking"})
    assert server.get("session", token=secret).json["role"] == "booking"
    assert ola.post_json("users/2", {"disabled": True}).json["disabled"]
    attempt(server, "Ana Ruiz", PASSWORD, 401)
    ola.post_json("users/2", {"disabled": False})
    server.get("session", token=secret, status=401)
    for change in {"disabled": True}, {"role": "examiner"}:
        assert "only manager" in ola.post_json("users/1", change, status=409).message
    ola.post_json("users/3", {"unlock": True}, status=404)
    ola.post_json("decisions", {}, status=403)


@pytest.mark.sanitized
def test_tokens_are_issued_expire_and_are_revoked(server, ola, gallery):
    ola.post_json("tokens", {"name": "Ana Ruiz", "role": "search"}, status=409)
    ola.post_json("tokens", {"name": "robot", "role": "manager"}, status=400)
    lasting = ola.post_json("tokens", {"name": "livescan", "role": "booking"}).json
    brief = ola.post_json("tokens", {"name": "trial", "role": "reader", "days": 2}).json
    session = server.get("session", token=lasting["secret"]).json
    assert (session["name"], session["kind"], session["expires"]) == ("livescan", "token", None)
    server.post_json("sign-out", {}, token=lasting["secret"], status=400)
    used, unused = ola.get("tokens").json["tokens"]
    assert used["last_used"] and not unused["last_used"] and "secret" not in used
    for status in 200, 401:
        set_back(gallery, "tokens", "expires", "1 day")
        server.get("people", token=brief["secret"], status=status)
    assert ola.post_json(f"tokens/{lasting['token']}/revoke", {}).json["revoked"]
    server.get("people", token=lasting["secret"], status=401)


@pytest.mark.sanitized
def test_the_audit_log_is_read_newest_first_and_verified(whorl, ola, gallery, tmp_path):
    for number in range(300):
        (tmp_path / f"{number}.xyt").write_text("".join(f"{9 * i} {i * i} 5\n" for i in range(20)))
    whorl("enroll", gallery, *tmp_path.glob("*.xyt"), "--from", "xyt", "--actor", "Desk")
    whole = whorl("gallery", "log", gallery, "--format", "json").json["results"]
    pages = [ola.get("audit", limit=280).json]
    pages.append(ola.get("audit", limit=280, before=pages[0]["next"]).json)
    assert pages[1]["next"] is None
    read = [(each["entry"], each["hash"]) for page in pages for each in page["entries"]]
    assert read == [(each["entry"], each["hash"]) for each in reversed(whole)]
    added = ola.get("audit", kind="user_add", limit=1).json["entries"]
    assert added[0]["details"] == {"user": "Ana Ruiz", "role": "examiner", "new_password": True}
    assert [each["kind"] for each in ola.get("audit", actor="Ola Berg").json["entries"]] == [
        "sign_in"
    ]
    assert ola.get("audit", until="2001").json["entries"] == []
    ola.get("audit", since="May", status=400)

    assert ola.post_json("audit/verify", {}).json["whole"]
    with closing(sqlite3.connect(gallery / "audit.sqlite")) as log, log:
        log.executescript("DROP TRIGGER no_update; UPDATE entries SET actor = 'x' WHERE number = 4")
    found = ola.post_json("audit/verify", {}).json
    assert (found["whole"], found["first_bad"]) == (False, 4)


def test_a_log_of_searches_takes_nothing_else(whorl, gallery, write_print, tmp_path):
    file, searches = write_print("a.xyt", 1), tmp_path / "searches"
    elsewhere = {"WHORL_AUDIT_LOG": str(searches)}
    whorl("user", "set", gallery, "Ana Ruiz", "--disable", env=os.environ | elsewhere)
    with serving(whorl, gallery, "--audit-log", searches) as server:
        manager = server.sign_in("Ola Berg")
        server.post("search", file=file)
        server.post("remove", id="synth-1-1")
        newest = server.get("audit", token=manager, limit=3).json["entries"]
        assert [each["kind"] for each in newest] == ["remove", "sign_in", "user_change"]
        assert server.post_json("audit/verify", {}, manager).json["head"] == newest[0]["hash"]
    apart = whorl("gallery", "log", gallery, "--audit-log", searches, "--format", "csv").rows
    assert {row["kind"] for row in apart} == {"search"}


@pytest.mark.sanitized
def test_revoking_a_token_stops_its_upload(server, ola, write_print):
    issued = ola.post_json("tokens", {"name": "livescan", "role": "booking"}).json
    body, headers = multipart({"file": write_print("late.xyt", 1)})
    headers |= {"Authorization": f"Bearer {issued['secret']}", "Expect": "100-continue"}
    with closing(server.connect()) as sender:
        sender.request("POST", f"{API}enroll", None, headers | {"Content-Length": len(body)})
        assert b" 100 " in sender.sock.recv(100)  # its head has been admitted
        ola.post_json(f"tokens/{issued['token']}/revoke", {})
        sender.send(body)
        assert sender.getresponse().status == 401
    assert len(ola.get("people").json["people"]) == 3


def test_no_token_is_made_when_every_user_is_disabled(whorl, tmp_path):
    whorl("synth", "gallery", tmp_path / "g", "--count", 1)
    add_user(whorl, tmp_path / "g", "Ana", "examiner")
    whorl("user", "set", tmp_path / "g", "Ana", "--disable")
    with serving(whorl, tmp_path / "g", token=None) as server:
        server.process.terminate()
        assert "#token" not in server.process.stdout.read()


def test_a_manager_cannot_give_away_the_shared_tokens_name(whorl, gallery):
    with serving(whorl, gallery, "--actor", "livescan") as server:
        manager, fields = server.sign_in("Ola Berg"), {"name": "Live-Scan", "role": "booking"}
        for route, more in ("tokens", {}), ("users", {"password": OTHER}):
            assert "shared token" in server.post_json(route, fields | more, manager, 409).message
        server.get("session")


def test_the_shared_token_cannot_act_as_a_user_and_refusing_that_keeps_no_file_open(whorl, gallery):
    with serving(whorl, gallery) as server:
        fields = {"probe": 64 * "0", "print": 1, "conclusion": "exclusion"}
        assert (
            "sign in" in server.post("decisions", examiner="ana ruiz", status=400, **fields).message
        )
        server.post("decisions", examiner="Cy", **fields)
        server.send("GET", "home", headers={"Whorl-Examiner": "Ana Ruiz"}, status=400)
        held = Path(f"/proc/{server.process.pid}/fd").iterdir()
        assert "accounts.sqlite" not in [Path(os.path.realpath(each)).name for each in held]


@pytest.mark.sanitized
def test_the_shared_token_takes_no_tokens_name_unless_the_log_says_so(whorl, gallery, tmp_path):
    whorl("token", "Cy Park", "--tokens", tmp_path / "staff")
    with serving(whorl, gallery, "--tokens", tmp_path / "staff") as server:
        manager = server.sign_in("Ola Berg")
        server.post_json("tokens", {"name": "livescan", "role": "booking"}, token=manager)
        for name in "cy.park", "LiveScan":
            refused = server.send("GET", "home", headers={"Whorl-Examiner": name}, status=400)
            assert "has a token" in refused.message
        server.send("GET", "home", headers={"Whorl-Examiner": "Di"})
        fields = {"probe": 64 * "0", "print": 1, "conclusion": "exclusion"}
        server.post("decisions", examiner="livescan", status=400, **fields)
        server.post("decisions", examiner="Cy Park", **fields)  # as 1.0.0 allows
    log = whorl("gallery", "log", gallery, "--actor", "Cy Park", "--format", "json").json
    assert [each["details"]["authenticated"] for each in log["results"]] == [False]


@pytest.mark.sanitized
def test_the_servers_own_tokens_cannot_bear_a_users_name(whorl, gallery, tmp_path):
    staff = tmp_path / "staff"
    ana, cy = (whorl("token", name, "--tokens", staff).out.strip() for name in ("ana ruiz", "Cy"))
    with serving(whorl, gallery, "--tokens", staff, "--actor", "Cy") as server:
        assert "cannot tell the shared token from the token Cy" in server.said
        assert "sign in" in checked(server).get("people", token=ana, status=403).message
        for token in cy, server.token:
            assert server.get("session", token=token).json["name"] == "Cy"
        add_user(whorl, gallery, "Cy", "reader")
        for token in cy, server.token:
            server.get("session", token=token, status=403)
    refused = pytest.raises(AssertionError, match="cannot be named Cy, as a user is")
    with refused, serving(whorl, gallery, "--actor", "Cy"):
        pass


def test_a_name_in_another_encoding_is_nobody(whorl, gallery):
    add_user(whorl, gallery, "M\u00f6ller", "reader")
    latin = os.fsdecode("M\u00fcller".encode("latin-1"))
    assert "no user" in whorl("user", "set", gallery, latin, "--disable", status=1).err


def test_the_commands_manage_users(whorl, server, gallery):
    def set_ana(*flags, **options):
        return whorl("user", "set", gallery, "ana ruiz", *flags, **options)

    secret = server.sign_in("Ana Ruiz")
    set_ana("--new-password", input=f"\ufeff{OTHER}\r\n".encode())
    server.get("session", token=secret, status=401)
    server.get("people", token=server.sign_in("Ana Ruiz", OTHER))
    assert "UTF-8" in set_ana("--new-password", input=OTHER.encode("utf-16"), status=2).err
    set_ana("--disable", "--role", "reader")
    listed = whorl("user", "list", gallery, "--format", "csv").rows
    assert [(row["name"], row["role"], row["disabled"]) for row in listed] == [
        ("Ola Berg", "manager", "no"),
        ("Ana Ruiz", "reader", "yes"),
    ]
    assert "no user" in whorl("user", "set", gallery, "Cy", "--enable", status=1).err
