"""The zip needs nothing but Windows."""

import re

from conftest import ROOT, run
from wine import Program

SYSTEM = {
    "advapi32",
    "bcrypt",
    "crypt32",
    "kernel32",
    "msvcrt",
    "ncrypt",
    "shell32",
    "user32",
    "winmm",
    "ws2_32",
}
# These round, and so could give other bits on Windows than under Wine.
INEXACT = re.compile(r"_?(a?(sin|cos|tan)h?|atan2|exp|log|log10|pow|hypot|cabs)f?")


def headers(path):
    return run("x86_64-w64-mingw32-objdump", "-p", path)


def imports(path):
    """Each DLL that it needs, and the functions that it takes."""
    tables = re.findall(r"DLL Name: (\S+)\.dll\n.*\n((?:\t.+\n)+)", headers(path), re.IGNORECASE)
    return {name.lower(): set(re.findall(r"\d  (\w+)", rows)) for name, rows in tables}


def test_only_the_systems_own_dlls_are_needed(unzipped):
    programs = {
        path.name: imports(path) for path in unzipped.iterdir() if path.suffix in (".exe", ".dll")
    }
    assert {name: set(needed) - SYSTEM for name, needed in programs.items()} == {
        "whorl.exe": {"libmicrohttpd-12"},
        "whorl.dll": set(),
        "libmicrohttpd-12.dll": set(),
    }
    for name in ("whorl.exe", "whorl.dll"):
        assert "malloc" in programs[name]["msvcrt"]
        assert not list(filter(INEXACT.fullmatch, programs[name]["msvcrt"]))


def test_everything_inside_has_its_licence(unzipped):
    listed = (ROOT / "packaging/windows/sources.txt").read_text()
    parts = set(re.findall(r"^(\w\S+)", listed, re.MULTILINE)) - {"cmocka"} | {"gcc", "mingw-w64"}
    summary = (unzipped / "licences/README.txt").read_text()
    terms = dict(re.findall(r"^  (\S+) +(.*)", summary, re.MULTILINE))
    assert set(terms) == parts
    for part in parts:
        assert (
            "copyright" in (unzipped / f"licences/{part}.txt").read_text(errors="replace").lower()
        )
        assert not re.search(r"\bA?GPL", terms[part])
    assert (unzipped / "LICENSE").exists() and (unzipped / "NOTICE").exists()


def test_the_dll_exports_what_linuxs_library_does(unzipped, build):
    linux = re.findall(r" T (\w+)", run("nm", "-D", build / "libwhorl.so"))
    table = (
        headers(unzipped / "whorl.dll").split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    )
    assert "whorl_version" in linux
    assert sorted(re.findall(r"(\w+)$", table, re.MULTILINE)) == sorted(linux)


def test_the_example_runs_on_the_dll(whorl, unzipped, synthetic, folder):
    """With the stack that Microsoft's linker gives, an eighth of Linux's."""
    example, source = unzipped / "search.exe", unzipped / "examples/search.c"
    flags = ["-I", unzipped / "include", unzipped / "lib/whorl.lib", "-Wl,--stack,0x100000"]
    run("x86_64-w64-mingw32-gcc-posix", source, "-o", example, *flags)
    mark = min((synthetic / "marks").iterdir())
    lines = Program(example)("city.whorl", synthetic / "gallery", mark, cwd=folder).out.splitlines()
    example.unlink()
    best = whorl("search", folder / "city.whorl", mark, "--latent", "--format", "csv").rows[0]
    assert lines[0].startswith(f"{best['id']} scores {float(best['score']):.2f} ")


def test_the_doctor_finds_what_is_inside(windows):
    rows = windows("doctor", "--format", "csv").rows
    assert {"webp", "gif", "faces", "server"} <= {row["part"] for row in rows if not row["remedy"]}
    assert not any("apt-get" in row["remedy"] for row in rows)
