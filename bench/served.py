"""A `whorl serve` on loopback, its clients, and what the system says of it. Linux only."""

import http.client
import os
import secrets
import subprocess
from pathlib import Path
from urllib.parse import urlencode, urlsplit

TIMEOUT = 300  # seconds


class Fault(Exception):
    """The server or a command did something wrong."""


class Server:
    def __init__(self, whorl: Path, gallery: Path, flags: list[str]) -> None:
        self.token = secrets.token_hex(16)
        self.process = subprocess.Popen(
            [str(whorl), "serve", str(gallery), "--port", "0", *flags],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "WHORL_TOKEN": self.token},
        )
        assert self.process.stdout
        greeting = self.process.stdout.readline()
        if not greeting:
            raise Fault(f"the server did not start: status {self.process.wait()}")
        self.address = urlsplit(greeting.split()[-1]).netloc

    def cpu_seconds(self) -> float:
        after_name = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2]
        user, system = after_name.split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> tuple[float, float]:
        """Its own memory, and the files that it has mapped, which the system may drop."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        sizes = {line.split()[0]: int(line.split()[1]) for line in lines if line.startswith("Rss")}
        return (sizes["RssAnon:"] + sizes["RssShmem:"]) / 1024, sizes["RssFile:"] / 1024

    def stop(self) -> int:
        self.process.terminate()
        try:
            return self.process.wait(TIMEOUT)
        finally:
            self.process.kill()


class Client:
    """One connection, kept open."""

    def __init__(self, server: Server) -> None:
        self.connection = http.client.HTTPConnection(server.address, timeout=TIMEOUT)
        self.headers = {"Authorization": f"Bearer {server.token}"}

    def ask(self, route: str, file: Path | None = None, **fields: str) -> bytes:
        if file:
            url = f"/api/v1/{route}?{urlencode({'name': file.name, **fields})}"
            headers = {**self.headers, "Content-Type": "application/octet-stream"}
            self.connection.request("POST", url, file.read_bytes(), headers)
        else:
            self.connection.request("GET", f"/api/v1/{route}", headers=self.headers)
        response = self.connection.getresponse()
        body = response.read()
        if response.status != http.HTTPStatus.OK:
            raise Fault(f"{route}: {response.status} {body.decode(errors='replace')}")
        return body
