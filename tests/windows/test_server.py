"""whorl serve under Wine."""

import os
import shutil
import signal
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from conftest import ROOT, run
from galleries import contents, sql
from serving import PASSWORD, PATIENCE, TOKEN, running
from serving import serving as serving_on_linux


def serving(windows, gallery, *flags):
    """Unless a test kills it, it must stop cleanly at Ctrl+C, which Wine makes of SIGINT."""
    command = windows.command("serve", gallery, "--port", 0, *flags)
    environment = os.environ | {"WHORL_TOKEN": TOKEN}
    return running(command, environment, TOKEN, signal.SIGINT, (0, -signal.SIGKILL))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def gallery(enrolled, folder):
    return shutil.copytree(enrolled, folder / "città.whorl")


def test_it_serves_the_page_and_linuxs_answers(whorl, windows, gallery, probes):
    with serving_on_linux(whorl, gallery) as server:
        expected = server.post("search", file=probes[0]).json["candidates"]
    windows("user", "add", gallery, "zoë", "--role", "examiner", input=f"{PASSWORD}\r\n".encode())
    with serving(windows, gallery) as server:
        page = ROOT / "apps/server/page"
        assert server.get("/").body == (page / "index.html").read_bytes()
        assert server.get("/cases/case.js").body == (page / "cases/case.js").read_bytes()
        session = server.sign_in("zoë")
        assert server.post("search", token=session, file=probes[0]).json["candidates"] == expected
        assert b"whorl_" in server.get("metrics").body
        taken = windows("serve", gallery, "--port", urlsplit(server.url).port, status=1)
        assert "choose another with --port" in taken.err


def test_many_callers_leave_no_threads_behind(windows, gallery, probes, marked):
    def search(number):
        fields = {"file": marked} if number % 4 else {"file": probes[0], "fast": True}
        return server.post("search", **fields).json["candidates"][0]["id"]

    with serving(windows, gallery) as server, ThreadPoolExecutor(8) as callers:
        threads = Path(f"/proc/{server.process.pid}/task")
        first, before = search(1), len(list(threads.iterdir()))
        assert set(callers.map(search, range(80))) == {first}
        wait_until(lambda: len(list(threads.iterdir())) <= before + os.cpu_count())


def test_tls(windows, gallery, marked, folder):
    cert, key = folder / "cert.pem", folder / "clé.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    request += " -subj /CN=whorl -addext subjectAltName=IP:127.0.0.1"
    run(*request.split(), "-out", cert, "-keyout", key)
    with serving(windows, gallery, "--tls-cert", cert, "--tls-key", key) as server:
        server.tls = ssl.create_default_context(cafile=cert)
        assert server.post("search", file=marked).json["candidates"]


@pytest.mark.parametrize("eraser", ["the command", "the server", "the command, and then a kill"])
def test_a_person_is_erased_while_the_index_is_mapped(windows, gallery, write_print, eraser):
    file = write_print("suspect.xyt", 1)
    windows("enroll", gallery, file, "--id", "suspect-one")
    [(stored,)] = sql(gallery, "SELECT template FROM prints ORDER BY number DESC LIMIT 1")
    traces = {b"suspect-one", stored[40:100], file.read_bytes()[:100]}

    def holders():
        try:
            files = contents(gallery).items()
        except FileNotFoundError:
            return holders()
        return {path.parent.name for path, data in files if any(each in data for each in traces)}

    def found():
        return [each["id"] for each in server.post("search", file=file).json["candidates"]]

    with serving(windows, gallery) as server:
        assert found()[0] == "suspect-one"
        assert "index/000000" in Path(f"/proc/{server.process.pid}/maps").read_text()
        assert "index" in holders()
        if eraser == "the server":
            server.post_json("remove", {"id": "suspect-one"})
        else:
            windows("gallery", "remove", gallery, "suspect-one")
        assert holders() <= {"index"}
        assert "suspect-one" not in found()
        if "kill" in eraser:
            server.process.kill()
            server.process.wait()
        wait_until(lambda: not holders())
    windows("gallery", "check", gallery)
