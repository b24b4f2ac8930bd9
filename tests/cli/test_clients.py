"""The Java and .NET clients, built and run against a server."""

import http.server
import os
import shutil
import subprocess
import threading

import pytest
from conftest import ROOT, run
from serving import PASSWORD, TOKEN, add_user, serving

ID = 'Zoë "Z" \\ & + 😀'
PEOPLE = 120  # more than a page
ENVIRONMENT = os.environ | {
    "WHORL_TOKEN": TOKEN,
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}


def build_java(folder):
    sources = [*(ROOT / "clients/java").rglob("*.java"), ROOT / "tests/clients/Tour.java"]
    strict = ["--release", "17", "-encoding", "UTF-8", "-Xlint:all", "-Werror"]
    run("javac", "-J-XX:TieredStopAtLevel=1", *strict, "-d", folder, *sources)
    return lambda name: ["java", "-XX:TieredStopAtLevel=1", "-cp", folder, name]


def build_dotnet(folder):
    """The only source of packages is an empty folder, so none can be needed."""
    flags = ["--artifacts-path", folder, "--source", folder, "--disable-build-servers"]
    for project in ("clients/dotnet/Example", "tests/clients/dotnet"):
        run("dotnet", "build", ROOT / project, *flags, "-warnaserror", env=ENVIRONMENT)
    return lambda name: ["dotnet", folder / f"bin/{name}/debug/{name}.dll"]


@pytest.fixture(scope="module", params=["javac", "dotnet"])
def program(request, tmp_path_factory):
    """The command that runs "Example" or "Tour"."""
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    build = build_java if request.param == "javac" else build_dotnet
    return build(tmp_path_factory.mktemp(request.param))


class BusyProxy(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(503)
        self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(b"<h1>Down for maintenance</h1>")


@pytest.fixture
def proxy():
    with http.server.HTTPServer(("127.0.0.1", 0), BusyProxy) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def check_example(example, server, synthetic, mates, unusable):
    mark = min((synthetic / "marks").iterdir())
    command = [*example, server.url, "P-1", synthetic / "gallery" / f"{mates[mark.stem]}.png"]
    said = run(*command, mark, env=ENVIRONMENT).splitlines()
    assert (said[:2], len(said)) == (["P-1: enrolled", "1 P-1 hit"], 4)
    cut = next(path for path, code in unusable.items() if code == "damaged")
    done = subprocess.run([*command, cut], env=ENVIRONMENT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "P-1: already_there\n")
    assert done.stderr.startswith("damaged: truncated.png: ")


def check_tour(tour, server, proxy, known):
    said = run(*tour, server.url, proxy, known, PASSWORD, env=ENVIRONMENT, encoding="utf-8")
    server.post("enroll", file=known, id="again", position=2)
    best = server.post("search", file=known, orientation=0.5).json["candidates"][0]
    assert [line.removesuffix("|") for line in said.splitlines()] == [
        f"{ID}|enrolled|1",
        f"b=c|1975-06-20|{PEOPLE + 2}",
        f"{ID}|hit|{round(100 * best['score'])}|{best['pairs']}",
        "match|match",
        "FMR",
        "named",
        "1",
        f"2031/114 ü|{ID}|tür|0",
        "0",
        "403|forbidden|0",
        "200|unknown_format|0",
        "400|bad_argument|0",
        "503|http|7",
        "1",
    ]


def test_the_example_and_every_call(
    program, whorl, synthetic, mates, unusable, proxy, write_print, tmp_path
):
    gallery = tmp_path / "city.whorl"
    whorl("synth", "gallery", gallery, "--count", PEOPLE, "--minutiae", 20)
    add_user(whorl, gallery, "Ola", "reader")
    with serving(whorl, gallery) as server:
        check_example(program("Example"), server, synthetic, mates, unusable)
        check_tour(program("Tour"), server, proxy, write_print("known.xyt", 1))
        assert server.get("people").json["next"]
