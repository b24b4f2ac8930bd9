"""The installed tree, used from outside the checkout."""

import os
import platform
import re
import shlex
import shutil
import subprocess

import pytest
from conftest import ROOT, run
from interface import RELEASED, facts
from outputs import STOPS


def assert_finds_the_mate(program, synthetic, mates, gallery, **options):
    mark = min((synthetic / "marks").iterdir())
    found = run(program, gallery, synthetic / "gallery", mark, **options)
    assert re.match(rf"{mates[mark.stem]} scores [\d.]+ with \d+ pairs\n", found)


def test_the_shared_library_exports_what_the_headers_declare_and_no_more(prefix, libraries):
    symbols = run("nm", "--dynamic", "--defined-only", libraries / "libwhorl.so")
    exported = {line.split()[-1].split("@")[0] for line in symbols.splitlines()} - {"WHORL_1"}
    code = run("cc", "-E", "-P", "-I", prefix / "include", prefix / "include/whorl/whorl.h")
    assert exported == set(re.findall(r"\b(whorl_\w+)\([^{;]*\);", code))
    assert "[libwhorl.so.1]" in run("readelf", "--dynamic", libraries / "libwhorl.so")


def test_what_was_released_is_still_there(build):
    if platform.architecture()[0] != "64bit":
        pytest.skip("the layouts on record are of 64-bit machines")
    released, present = set(RELEASED.read_text().splitlines()), set(facts(build))
    assert released - present == set(), "programs that use these would break"
    assert present - released == set(), "add these with interface.py"


def test_the_tour_of_outputs_has_every_command_with_a_format(whorl):
    commands = set(re.findall(r"^  (\w+(?: \w+)?)  ", whorl("--help").out, re.MULTILINE))
    assert commands - {form for form, _ in STOPS} == {"serve", "token"}


@pytest.mark.parametrize(("compiler", "language"), [("cc", "c"), ("c++", "c++")])
def test_each_header_stands_alone(prefix, compiler, language):
    headers = sorted((prefix / "include/whorl").iterdir())
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    run(compiler, *strict, "-I", prefix / "include", "-x", language, *headers)
    umbrella = (prefix / "include/whorl/whorl.h").read_text()
    assert [each.name for each in headers if f"whorl/{each.name}" not in umbrella] == ["whorl.h"]


def test_the_example_builds_with_pkg_config(prefix, libraries, synthetic, mates, tmp_path):
    paths = {"PKG_CONFIG_PATH": libraries / "pkgconfig", "LD_LIBRARY_PATH": libraries}
    options = {"env": os.environ | paths, "cwd": tmp_path}
    source = prefix / "share/doc/whorl/examples/search.c"
    flags = run("pkg-config", "--cflags", "--libs", "whorl", **options)
    run("cc", source, *shlex.split(flags), "-o", "shared", **options)
    assert "libwhorl.so.1" in run("readelf", "--dynamic", tmp_path / "shared")
    assert_finds_the_mate("./shared", synthetic, mates, "new.whorl", **options)

    flags = run("pkg-config", "--cflags", "--libs", "--static", "whorl", **options)
    run("cc", source, *shlex.split(flags.replace("-lwhorl", "-l:libwhorl.a")), **options)
    assert_finds_the_mate("./a.out", synthetic, mates, "new.whorl", cwd=tmp_path)


def test_the_example_builds_with_cmake(prefix, synthetic, mates, tmp_path):
    source = prefix / "share/doc/whorl/examples"
    run("cmake", "-S", source, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    for program in ("search", "search-static"):
        assert_finds_the_mate(tmp_path / program, synthetic, mates, tmp_path / "new.whorl")


def test_the_man_page_has_the_help(prefix, whorl):
    page = (prefix / "share/man/man1/whorl.1").read_text().replace("\\-", "-")
    section = page.split(".SS whorl search GALLERY PATH...\n")[1].split(".SS")[0]
    flags = set(re.findall(r"--[a-z-]+", whorl("search", "--help").out)) - {"--help"}
    assert flags == set(re.findall(r"--[a-z-]+", section))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        (["ga"], ["gallery"]),
        (["synth", ""], ["gallery", "images"]),
        (["search", "g", "--exha"], ["--exhaustive"]),
        (["gallery", "info", "--"], ["--format", "--help"]),
        (["search", "--format", ""], ["csv", "json", "table"]),
        (["search", "--format", "=", "c"], ["csv"]),
        (["search", "city"], []),
    ],
)
def test_completion(prefix, typed, offered):
    script = '. "$0"; COMP_WORDS=(whorl "$@") COMP_CWORD=$#; _whorl; echo "${COMPREPLY[@]}"'
    completion = prefix / "share/bash-completion/completions/whorl"
    assert sorted(run("bash", "-c", script, completion, *typed).split()) == offered


def test_the_debian_package_holds_a_working_program(build, whorl, tmp_path):
    if not (shutil.which("dpkg-shlibdeps") and shutil.which("file")):
        pytest.skip("dpkg-dev or file is not installed")
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path, cwd=ROOT)
    (package,) = tmp_path.glob("whorl_*.deb")
    assert "libsqlite3" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert run(tmp_path / "root/usr/bin/whorl", "--version") == whorl("--version").out
    assert list((tmp_path / "root/usr").rglob("libwhorl.so.1"))

    assert run("dpkg-deb", "--info", package, "conffiles") == "/etc/default/whorl\n"
    assert "useradd" in run("dpkg-deb", "--info", package, "postinst")
    defaults = (tmp_path / "root/etc/default/whorl").read_text()
    for name in ("whorl", "whorl-backup"):
        unit = (tmp_path / f"root/usr/lib/systemd/system/{name}.service").read_text()
        [(program, variable)] = re.findall(r"^ExecStart=/(\S+) .*\$\{?(\w+)", unit, re.MULTILINE)
        assert os.access(tmp_path / "root" / program, os.X_OK) and f"\n{variable}=" in defaults


def test_a_library_that_is_too_old_is_named_when_configuring(tmp_path):
    configure = ["cmake", "-S", ROOT, "-B", tmp_path / "build", "-DWHORL_CUDA=OFF"]
    environment = os.environ | {"PKG_CONFIG_PATH": str(tmp_path)}
    for module, version, complaint in [
        ("sqlite3", "3.34.1", "needs SQLite 3.37 or later, and found 3.34.1"),
        ("libtiff-4", "4.4.0", "needs libtiff 4.5 or later, and found 4.4.0"),
    ]:
        old = tmp_path / f"{module}.pc"
        old.write_text(f"Name: old\nDescription: old\nVersion: {version}\n")
        done = subprocess.run(configure, env=environment, capture_output=True, text=True)
        assert done.returncode != 0 and complaint in " ".join(done.stderr.split())
        old.unlink()
