"""Tries an installed package: Python, the command and the server must find a mark's mate alike.

It writes in the current folder, and needs only what pip installed with the package.
"""

import contextlib
import csv
import importlib.metadata
import importlib.resources
import io
import json
import os
import re
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import whorl

COMMAND = Path(sys.executable).with_name("whorl")
GALLERY = "set.whorl"


def run(*arguments):
    return subprocess.check_output([COMMAND, *arguments], text=True)


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(run(*arguments, "--format", "csv"))))


@contextlib.contextmanager
def serving(*options, context=None):
    """Runs the server, and gives a function that fetches a path from it."""
    command = [COMMAND, "serve", GALLERY, "--port", "0", *options]
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            said = ""
            while not (link := re.search(r"^Open (\S+)#token=(\S+)", said, re.MULTILINE)):
                line = server.stdout.readline()
                assert line, said
                said += line
            headers = {"Authorization": f"Bearer {link[2]}", "Content-Type": "image/png"}

            def fetch(path, body=None):
                request = urllib.request.Request(link[1] + path, body, headers)
                with opener.open(request, timeout=120) as answer:
                    return answer.read().decode()

            yield fetch
        finally:
            server.terminate()
    assert server.returncode == 0, server.returncode


def search_in_python(mark):
    with whorl.Gallery(GALLERY, create=True) as gallery:
        gallery.enroll_files("set/gallery")
        best = gallery.search(mark, latent=True)[0]
    return best.id, round(best.score, 2)


def search_by_command(mark):
    (best,) = rows("search", GALLERY, mark, "--latent", "--top", "1")
    return best["id"], float(best["score"])


def search_over_http(fetch, mark):
    best = json.loads(fetch("api/v1/search?latent=true", mark.read_bytes()))["candidates"][0]
    return best["id"], best["score"]


def check_page(fetch):
    page = fetch("")
    assert "<title>Whorl</title>" in page
    parts = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert "main.js" in parts and all(fetch(part) for part in parts)


def check_broken_pipe():
    """The launcher must leave the program as quiet before `head` as it is by itself."""
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([COMMAND, "--help"], stdout=writer).returncode == -signal.SIGPIPE


def main():
    assert whorl.__version__ == importlib.metadata.version("whorl")
    assert importlib.resources.files(whorl).joinpath("py.typed").is_file()
    check_broken_pipe()

    run("synth", "images", "set", "--fingers", "3")
    mark = min(Path("set/marks").iterdir())
    mate = dict(row[:2] for row in csv.reader(Path("set/truth.csv").read_text().splitlines()))
    found = {"Python": search_in_python(mark), "the command": search_by_command(mark)}
    with serving() as fetch:
        check_page(fetch)
        found["the server"] = search_over_http(fetch, mark)
    print(f"The mate is {mate[mark.stem]}, and these were found: {found}")
    assert len(set(found.values())) == 1 and found["Python"][0] == mate[mark.stem]


if __name__ == "__main__":
    main()
