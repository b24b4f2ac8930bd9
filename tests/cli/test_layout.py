"""scripts/check_includes.py, which make lint runs, on small made-up trees."""

import subprocess
import sys

import pytest
from conftest import ROOT

TABLE = "| `src/os/` | |\n| `src/image/`, `src/match/` | Needs `src/late/` |\n"
TABLE += "| `apps/common/`, `apps/server/`, `apps/cli/input/`, `apps/cli/` | |\n"


@pytest.mark.parametrize(
    ("file", "name", "complaint"),
    [
        ("src/os/a.c", "<unistd.h>", None),
        ("src/match/a.c", '"image/a.h"', None),
        ("src/match/a.c", "<sqlite3.h>", None),
        ("apps/cli/a.c", "<unistd.h>", "only src/os/"),
        ("apps/cli/a.c", '"os/a.h"', None),
        ("apps/cli/a.c", '"cli/input/a.h"', None),
        ("apps/server/routes/a.c", '"common/a.h"', None),
        ("apps/cli/input/a.c", '"cli/a.h"', "comes before"),
        ("apps/common/a.c", '"cli/a.h"', "comes before"),
        ("apps/server/a.c", '"cli/input/a.h"', "comes before"),
        ("apps/cli/a.c", '"server/a.h"', "only apps/server/"),
        ("apps/server/a.c", '"../cli/a.h"', "name it from"),
        ("apps/late/a.c", '"common/a.h"', "not in the table"),
        ("examples/a.c", '"os/a.h"', "public API"),
        ("src/match/a.c", "<unistd.h>", "only src/os/"),
        ("src/match/a.cu", "<sys/stat.h>", "only src/os/"),
        ("src/image/a.c", '"match/a.h"', "comes before"),
        ("src/image/a.c", '"image/../match/a.h"', "name it from"),
        ("src/late/a.c", "<math.h>", "not in the table"),
        ("apps/cli/a.c", '"image/a.h"', "public API"),
        ("examples/a.c", '"../src/image/a.h"', "public API"),
    ],
)
def test_an_include_is_judged_by_its_place(tmp_path, file, name, complaint):
    files = {
        "docs/internals/architecture.md": TABLE,
        "src/image/a.h": "",
        "src/os/a.h": "",
        file: f"#include {name}\n",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    command = [sys.executable, ROOT / "scripts/check_includes.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if complaint:
        assert done.returncode == 1 and f"{file}:1" in done.stderr and complaint in done.stderr
    else:
        assert (done.returncode, done.stderr) == (0, "")
