"""The manual's examples run against the installed tree, and its links lead somewhere."""

import os
import re
import shutil
import socket
import sys

import pytest
from conftest import ROOT, run
from PIL import Image
from test_liveness import make_set, save, simulate

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"(<!-- Not run by the tests: .* -->\n)?```(sh|c|python)\n((?s:.*?))```")
USUAL_PORT = "8470"

# The server goes to the background, to be called by the lines that follow. The simulated faces
# need a box, and the file that a manifest missed turns up in time for the retry.
PRELUDE = """
set -eo pipefail
trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
whorl() {
    case $* in
    serve*)
        coproc { exec whorl "$@" --port $PORT 2>&1; }
        read -r greeting <&"${COPROC[0]}" && [[ $greeting == Listening* ]] ;;
    liveness*) command whorl "$@" --box 8,8,80,80 ;;
    *--skipped*) command whorl "$@" || (($? == 3)) && cp a.png late.png ;;
    *) command whorl "$@" ;;
    esac
}
curl() { command curl --fail --noproxy '*' "$@"; }
mpirun() { command mpirun --allow-run-as-root --oversubscribe "$@"; }
"""
PROGRAM = """#include <stdio.h>
#include <whorl/whorl.h>
int main(void) {{
    whorl_error error = {{0}};
    {}
    fputs(error.message, stderr);
    return error.status;
}}
"""
# What an example needs, by a word that it has, and the part that whorl doctor must have found.
NEEDS = {"cuda": "cuda", "opencl": "opencl", "mpirun": "mpi", "serve": "server", "api": "server"}


def examples_of(page):
    if page.name == "python.md":  # tests/python runs those
        return []
    return [found[1:] for found in EXAMPLE.findall(page.read_text()) if not found[0]]


def stock_prints(whorl, synthetic, mates, folder):
    mark = min((synthetic / "marks").iterdir())
    mate = synthetic / "gallery" / f"{mates[mark.stem]}.png"
    other, third, *_ = (each for each in sorted(mate.parent.iterdir()) if each != mate)
    copies = {
        mark: ["mark.png", "marks/door.png", "lifts/lift.png"],
        mate: ["a.png", "b.png", "card.png", "finger.png", "scan.png", "cards/P-1041.png"],
        other: ["scans/0042-rt.png"],
    }
    copies[mark] += [f"glass/{number}.png" for number in range(3)]
    for source, names in copies.items():
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(source, folder / name)
    lift = Image.new("L", (520, 440), 255)
    lift.paste(Image.open(mate), (160, 0))
    lift.save(folder / "lift.png", dpi=(500, 500))
    Image.open(third).save(folder / "scans/0042.tif", dpi=(500, 500))
    shutil.copy(other, folder / "cards/P-1042.png")
    whorl("enroll", "city.whorl", "cards/P-1042.png", cwd=folder)
    whorl("extract", "finger.png", "-o", "case.lffs", cwd=folder)
    whorl("extract", "finger.png", "-o", "vendor.fmr", "--to", "iso", cwd=folder)


def stock_tables(folder):
    tables = {
        "prints.csv": "path,id\nscans/0042-rt.png,P-1043\nlate.png,P-1044\n",
        "truth.csv": "probe,mate\nx,a\n",
        "theirs.csv": "probe,id,score\nx,a,9\nx,b,1\n",
        "distances.csv": "probe,id,score\n1_1,1_2,1\n1_1,2_1,9\n",
        "a.txt": "1 2 3\n4 5 6\n7 8 9\n",
        "k1.txt": "1\n",
        "k2.txt": "0 1 0\n",
    }
    for name, text in tables.items():
        (folder / name).write_text(text)


def stock_videos(folder):
    clip = save(folder / "face.y4m", simulate(9)[:5, :, :24, :24])
    run("ffmpeg", "-nostdin", "-i", clip, "face.mp4", cwd=folder)
    run("ffmpeg", "-nostdin", "-i", save(folder / "9.y4m", simulate(9)), "visitor.mp4", cwd=folder)
    (folder / "face.gray").write_bytes(bytes(512 * 344 * 5))
    make_set(folder)


@pytest.fixture(scope="module")
def stock(whorl, synthetic, mates, tmp_path_factory):
    """Small stand-ins for the files that the examples name."""
    folder = tmp_path_factory.mktemp("stock")
    stock_prints(whorl, synthetic, mates, folder)
    stock_tables(folder)
    stock_videos(folder)
    shutil.copy(ROOT / "examples/search.c", folder)
    return folder


@pytest.fixture
def environment(prefix, libraries):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    return os.environ | {
        "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
        "LD_LIBRARY_PATH": str(libraries),
        "WHORL_TOKEN": "the-manual's-own-token",
        "PORT": str(port),
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "self,vader",
    }


def as_commands(language, code, folder, name):
    """A C example is compiled by the first command, and run by the second."""
    if language == "sh":
        return code.replace("\\\n", "").replace(USUAL_PORT, "$PORT").splitlines()
    if language == "python":
        (folder / f"{name}.py").write_text(code)
        return [f"{sys.executable} {name}.py"]
    (folder / f"{name}.c").write_text(PROGRAM.format(code))
    return [f"cc -Wall -Werror {name}.c $(pkg-config --cflags --libs whorl)", f"./a.out # {code!r}"]


@pytest.mark.parametrize("page", [*filter(examples_of, PAGES)], ids=lambda page: page.name)
def test_the_examples_run(page, whorl, stock, environment, tmp_path):
    folder = shutil.copytree(stock, tmp_path / "work")
    script, lacking = PRELUDE, set()
    for number, (language, code) in enumerate(examples_of(page)):
        for command in as_commands(language, code, folder, f"example{number}"):
            absent = {part for word, part in NEEDS.items() if word in command.lower()} - whorl.found
            script += "" if absent else command + "\n"
            lacking |= absent
    run("bash", "-xc", script, cwd=folder, env=environment, timeout=300)
    if lacking:
        pytest.skip(f"the lines of {page.name} that need {', '.join(sorted(lacking))}")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    paths = [page.relative_to(index.parent) for page in PAGES[1:] if page != index]
    assert [path for path in paths if f"]({path})" not in index.read_text()] == []


def test_the_c_reference_has_every_call_and_type(prefix):
    reference = (prefix / "share/doc/whorl/docs/reference/c-api.md").read_text()
    code = run("cc", "-E", "-P", "-I", prefix / "include", prefix / "include/whorl/whorl.h")
    calls = set(re.findall(r"\b(whorl_\w+)\([^{;]*\);", code))
    types = set(re.findall(r"typedef \w+ (whorl_\w+)", code))
    headings = "".join(re.findall(r"^### .*", reference, re.MULTILINE))
    assert calls and calls - set(re.findall(r"`(\w+)`", headings)) == set()
    assert types and types - set(re.findall(r"typedef \w+ (\w+)", reference)) == set()


def test_the_table_of_positions_has_every_code():
    named = re.findall(r'\[(\d+)\] = {"', (ROOT / "src/template/position.c").read_text())
    page = (ROOT / "docs/reference/positions.md").read_text()
    listed = set(re.findall(r"\| (\d+) (?=\|)", page))
    assert listed == set(named) - {"0"}
