"""packaging/wheel/licences.py, which make wheel runs, on a made-up conda prefix."""

import json
import subprocess
import sys

import pytest
from conftest import ROOT


def collect(folder, licence, file="libx.so.1", text="Its terms"):
    texts = folder / "package/info/licenses"
    texts.mkdir(parents=True)
    if text:
        (texts / "COPYING").write_text(text)
    record = {"name": "x", "license": licence, "files": ["lib/libx.so.1"]}
    record["extracted_package_dir"] = str(folder / "package")
    (folder / "conda-meta").mkdir()
    (folder / "conda-meta/x-1.0-0.json").write_text(json.dumps(record))
    script = ROOT / "packaging/wheel/licences.py"
    command = [sys.executable, script, folder / "out", file, "--prefix", folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("licence", "taken", "added"),
    [
        ("IJG AND Zlib", "IJG AND Zlib", []),
        ("GPL-2.0-or-later OR LGPL-3.0-or-later", "LGPL-3.0-or-later", ["GPL-3", "LGPL-3"]),
    ],
)
def test_an_accepted_licence_is_copied_and_listed(tmp_path, licence, taken, added):
    done = collect(tmp_path, licence)
    assert done.returncode == 0, done.stderr
    assert sorted(text.name for text in (tmp_path / "out/x").iterdir()) == ["COPYING", *added]
    assert f"| x | libx.so.1 | {taken} |" in (tmp_path / "out/README.md").read_text()


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"licence": "GPL-2.0-or-later"}, "not accepted"),
        ({"licence": "GPL-3.0-only"}, "not accepted"),
        ({"licence": "MIT AND GPL-2.0-only"}, "not accepted"),
        ({"licence": "GPL-2.0-only AND (Zlib OR MIT OR 0BSD)"}, "not accepted"),
        ({"licence": None}, "no stated licence"),
        ({"licence": "MIT", "text": None}, "without the text"),
        ({"licence": "MIT", "file": "libjbig.so.0"}, "libjbig.so.0: no known package"),
    ],
)
def test_any_other_library_stops_the_build(tmp_path, given, complaint):
    done = collect(tmp_path, **given)
    assert done.returncode == 1 and complaint in done.stderr
    assert not (tmp_path / "out").exists()
