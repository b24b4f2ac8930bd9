"""No caller can shut out the others, by being slow or by asking for much."""

import random
import select
import signal
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from openapi import checked
from serving import API, PATIENCE, TOKEN, gauge, multipart, serving, wait_until

pytestmark = pytest.mark.sanitized
MEGABYTE = 1 << 20
NEVER_IDLE = ("--idle-timeout", 3600)
SMALL = ("--max-connections", 8, "--threads", 1, "--max-queue", 1, "--max-body", 1)


def head(length=MEGABYTE, token=TOKEN):
    lines = [f"POST {API}search HTTP/1.1", "Host: a", f"Authorization: Bearer {token}"]
    return "\r\n".join([*lines, f"Content-Length: {length}", "", ""]).encode()


STARTS = {
    "in the head": b"GET / HTTP/1.1\r\nX-Slow: ",
    "in the head, with a token": head()[:-2] + b"X-Slow: ",
    "in a refused body": head(token="wrong"),
    "in a body that is too large": head(2 * MEGABYTE),
    "in the body": head(),
    "in a chunk": head().replace(b"Content-Length: 1048576", b"Transfer-Encoding: chunked")
    + b"fffff\r\n",
    "after an answer": f"GET {API}health HTTP/1.1\r\nHost: a\r\n\r\nGET /".encode(),
}


@pytest.fixture
def gallery(whorl, tmp_path):
    whorl("synth", "gallery", tmp_path / "g.whorl", "--count", 3)
    return tmp_path / "g.whorl"


@pytest.fixture
def probe(write_print):
    return write_print("a.xyt", 1)


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), PATIENCE)


@contextmanager
def dripping(server, start, count):
    """Connections that send `start`, and then a byte now and then."""
    done = threading.Event()
    with ExitStack() as stack:
        sockets = [stack.enter_context(connect(server)) for _ in range(count)]

        def send_each(data):
            for each in sockets:
                with suppress(OSError):
                    each.sendall(data)

        def drip():
            while not done.wait(0.1):
                send_each(b"a")

        send_each(start)
        thread = threading.Thread(target=drip)
        thread.start()
        stack.callback(thread.join)
        stack.callback(done.set)
        yield sockets


def is_closed(connection):
    watch = select.poll()
    watch.register(connection, select.POLLRDHUP)
    return bool(watch.poll(0))


@pytest.mark.parametrize("place", STARTS)
def test_callers_that_drip_neither_shut_others_out_nor_delay_stopping(whorl, gallery, probe, place):
    with (
        serving(whorl, gallery, *SMALL, *NEVER_IDLE) as server,
        dripping(server, STARTS[place], 60) as slow,
    ):
        wait_until(lambda: sum(map(is_closed, slow)) >= 20)
        assert server.get("health").json == {"status": "ok"}
        assert server.post("search", file=probe).json["prints"] == 3
        assert not all(map(is_closed, slow))
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("place", ["in the head", "in a refused body", "after an answer"])
def test_a_request_without_a_token_has_a_deadline(whorl, gallery, place):
    with (
        serving(whorl, gallery, "--idle-timeout", 1) as server,
        dripping(server, STARTS[place], 1) as (slow,),
    ):
        wait_until(lambda: is_closed(slow))


def test_a_slow_upload_outlasts_a_crowd_without_tokens(whorl, gallery, probe):
    body = probe.read_bytes()
    with serving(whorl, gallery, *SMALL, *NEVER_IDLE) as server, connect(server) as upload:
        upload.sendall(head(len(body)))
        wait_until(lambda: gauge(server, "jobs") == 1)
        with dripping(server, STARTS["in the head"], 100) as slow:
            wait_until(lambda: sum(map(is_closed, slow)) >= 60)
            upload.sendall(body)
            assert upload.recv(12) == b"HTTP/1.1 200"


def test_memory_goes_by_what_is_sent_and_is_taken_from_stalled_uploads(whorl, gallery, probe):
    with serving(whorl, gallery, "--max-body", 1, *NEVER_IDLE) as server, ExitStack() as stack:
        stalled = [stack.enter_context(connect(server)) for _ in range(4)]
        for each in stalled:
            each.sendall(head() + b"a")
        wait_until(lambda: gauge(server, "body_bytes") == 4)
        server.post("search", file=probe)
        assert not any(map(is_closed, stalled))
        for each in stalled:
            each.sendall(bytes(MEGABYTE - 2))
        wait_until(lambda: gauge(server, "body_bytes") == 4 * MEGABYTE - 4)
        wait_until(lambda: server.post("search", file=probe, status=None).status == 200)
        wait_until(lambda: sum(map(is_closed, stalled)) == 1)


def test_a_caller_that_does_not_read_does_not_delay_stopping(whorl, gallery):
    image = b"P5 4000 4000 255\n" + bytes(4000 * 4000)
    with serving(whorl, gallery, *NEVER_IDLE) as server, connect(server) as deaf:
        deaf.sendall(head(len(image)).replace(b"search", b"convert?to=bmp&ppi=5000") + image)
        assert deaf.recv(12) == b"HTTP/1.1 200"
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(PATIENCE) == 0
        assert "in hand: 1" in server.said


@pytest.mark.parametrize(
    ("flags", "held", "complaint"),
    [
        (["--threads", 1, "--max-queue", 1], 2, "queue is full"),
        (["--max-body", 1], 4, "too much is being uploaded"),
        (["--max-connections", 2], 2, "too many connections"),
    ],
)
def test_a_server_that_is_full_of_work_says_so(whorl, gallery, probe, flags, held, complaint):
    body, headers = multipart({"file": probe})
    padded = body.ljust(MEGABYTE)
    with serving(whorl, gallery, *flags) as server, ThreadPoolExecutor(held) as pool:

        def search_until_admitted():
            wait_until(
                lambda: server.send("POST", "search", padded, headers, status=None).status == 200
            )

        # While the database is locked, no search ends.
        with closing(sqlite3.connect(gallery / "gallery.sqlite")) as database:
            database.execute("BEGIN EXCLUSIVE")
            calls = [pool.submit(search_until_admitted) for _ in range(held)]
            refusals = []

            def is_refused():
                refusals.append(checked(server).send("POST", "search?no_such=1", b"a", status=None))
                return refusals[-1].status == 503

            wait_until(is_refused)
        assert complaint in refusals[-1].message and refusals[-1].headers["Retry-After"]
        assert [call.result() for call in calls] == [None] * held
        server.post("search", file=probe)


@pytest.mark.parametrize(
    ("route", "fields"),
    [("enroll", {}), ("latents", {"case": "1", "exhibit": "door"}), ("remove", {"id": "a"})],
)
def test_a_change_that_waits_for_a_backup_holds_up_no_search(whorl, gallery, probe, route, fields):
    if route == "remove":
        whorl("enroll", gallery, probe)
    else:
        fields = fields | {"file": probe}
    with serving(whorl, gallery, "--threads", 1) as server, ThreadPoolExecutor(1) as pool:
        with closing(sqlite3.connect(gallery / "gallery.sqlite")) as database:
            database.execute("BEGIN IMMEDIATE")  # as a backup keeps writers out
            change = pool.submit(server.post, route, **fields)
            wait_until(lambda: gauge(server, "jobs") == 1)
            for _ in range(3):
                server.post("search", file=probe)
            assert not change.done()
        assert change.result().status == 200


def test_a_long_search_holds_up_no_other_and_ends_with_its_caller(whorl, probe, tmp_path):
    gallery = tmp_path / "large.whorl"
    whorl("synth", "gallery", gallery, "--count", 2000)
    pick = random.Random(1).randrange
    huge = "".join(f"{pick(3000)} {pick(3000)} {pick(360)} 80\n" for _ in range(4000)).encode()
    with serving(whorl, gallery, "--threads", 1) as server:
        with connect(server) as patient:
            patient.sendall(head(len(huge)).replace(b"search", b"search?exhaustive=true") + huge)
            wait_until(lambda: gauge(server, "search_batches_total") == 1)
            assert server.post("search", file=probe, top=1).json["prints"] == 2000
            assert gauge(server, "jobs") == 1
        wait_until(lambda: gauge(server, "jobs") == 0)
        assert gauge(server, "searches_total") == 1
        assert b'route="POST search",status="499"} 1' in server.get("metrics").body
