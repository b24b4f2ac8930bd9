"""Starting `whorl serve` on a free port, and calling its API."""

import http.client
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from conftest import SANITIZERS

TOKEN = "the-tests-own-token"
API = "/api/v1/"
EXAMINING = {"none", "people", "cases", "search", "examine"}
RIGHTS = {
    "search": EXAMINING,
    "enroll": EXAMINING | {"enroll"},
    "admin": EXAMINING | {"enroll", "erase"},
    "reader": {"none", "people", "cases"},
    "booking": {"none", "people", "search", "enroll"},
    "examiner": EXAMINING,
}
PASSWORD = "seven whorls and an arch"
BOUNDARY = "3f9c1e7ab5d24c68"
PATIENCE = 120  # seconds


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def message(self):
        return self.json["error"]["message"]


def as_text(value):
    return value if isinstance(value, str) else json.dumps(value)


def multipart(fields):
    """A Path or a (name, bytes) pair is a file, and a list repeats its field."""
    body = b""
    for name, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            value = (value.name, value.read_bytes()) if isinstance(value, Path) else value
            file_name, content = value if isinstance(value, tuple) else (None, as_text(value))
            named = "" if file_name is None else f'; filename="{file_name}"'
            head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"{named}\r\n\r\n'
            body += os.fsencode(head) + os.fsencode(content) + b"\r\n"
    headers = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
    return body + f"--{BOUNDARY}--\r\n".encode(), headers


@dataclass
class Server:
    process: subprocess.Popen
    url: str  # ends with a slash
    token: str | None
    errors: object  # the file that takes its standard error
    tls: object = None  # an ssl.SSLContext, for HTTPS

    def connect(self):
        place = urlsplit(self.url)
        if self.tls:
            return http.client.HTTPSConnection(place.netloc, timeout=PATIENCE, context=self.tls)
        return http.client.HTTPConnection(place.netloc, timeout=PATIENCE)

    def send(self, method, path, body=None, headers=None, token=..., status=200):
        """`path` is below /api/v1/ unless it starts with a slash. Checks `status` unless None."""
        token = self.token if token is ... else token
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
        connection = self.connect()
        try:
            connection.request(method, path if path[0] == "/" else API + path, body, headers)
            response = connection.getresponse()
            answer = Answer(response.status, response.headers, response.read())
        finally:
            connection.close()
        assert status in (None, answer.status), f"status {answer.status}: {answer.body[:500]}"
        return answer

    def get(self, path, /, token=..., status=200, **query):
        """server.get("people", limit=2).json"""
        path += f"?{urlencode(query)}" if query else ""
        return self.send("GET", path, token=token, status=status)

    def post(self, path, /, token=..., status=200, **fields):
        """server.post("search", file=Path("mark.png"), latent=True, markup={...}).json"""
        return self.send("POST", path, *multipart(fields), token=token, status=status)

    def post_json(self, path, value, token=..., status=200):
        headers = {"Content-Type": "application/json"}
        return self.send("POST", path, json.dumps(value), headers, token, status)

    def sign_in(self, name, password=PASSWORD):
        """The secret of a new session, which serves as a token."""
        fields = {"name": name, "password": password}
        return self.post_json("sign-in", fields, token=None).json["secret"]

    @property
    def said(self):
        """Its standard error so far."""
        return os.pread(self.errors.fileno(), 1 << 20, 0).decode(errors="replace")


@contextmanager
def running(command, environment, token, stop, statuses=(0,)):
    """The signal `stop` ends it, and it must exit with one of `statuses`."""
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, env=environment, text=True
        ) as process,
    ):
        try:
            line = process.stdout.readline()
            server = Server(process, line.removeprefix("Listening on ").strip(), token, errors)
            assert line.startswith("Listening on "), server.said
            yield server
            if process.poll() is None:
                process.send_signal(stop)
            assert process.wait(PATIENCE) in statuses, server.said
        finally:
            process.kill()


@contextmanager
def serving(whorl, gallery, *flags, token=TOKEN, env=None, port=0):
    """A running server, which must stop cleanly: with serving(whorl, gallery) as server: ...

    Searches write to the gallery's audit log, so give it a copy of a shared gallery."""
    whorl.need("server")
    environment = SANITIZERS | os.environ | {"WHORL_TOKEN": token or ""} | (env or {})
    command = [whorl.path, "serve", gallery, "--port", str(port), *map(str, flags)]
    with running(command, environment, token, signal.SIGTERM) as server:
        yield server


def make_tokens(whorl, path, roles=("search", "enroll", "admin")):
    """Adds a token for each role to the file, named after it: {"search": "...", ...}"""
    return {
        role: whorl("token", f"{role} desk", "--role", role, "--tokens", path).out.strip()
        for role in roles
    }


def add_user(whorl, gallery, name, role):
    """Whose password is PASSWORD."""
    whorl("user", "add", gallery, name, "--role", role, input=f"{PASSWORD}\n".encode())


def gauge(server, name):
    return int(re.search(rf"^whorl_{name} (\d+)", server.get("metrics").body.decode(), re.M)[1])


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
