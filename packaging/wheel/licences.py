"""Collects the licences of the libraries that the wheel carries, and refuses those it may not.

Each file is traced to the conda package that installed it. A file of unknown origin, or under a
licence that is not listed here, is an error.
"""

import argparse
import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

PERMISSIVE = {
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "HPND",
    "IJG",
    "MIT",
    "Zlib",
    "blessing",
    "bzip2-1.0.6",
    "zlib-acknowledgement",
    # NVIDIA lets programs carry the CUDA runtime.
    "LicenseRef-NVIDIA-End-User-License-Agreement",
}
# These leave Whorl's own licence alone. Their packages often lack the texts, so Debian's are added.
COPYLEFT = {
    "LGPL-2.0-or-later": ["LGPL-2.1"],
    "LGPL-2.1-or-later": ["LGPL-2.1"],
    "LGPL-3.0-only": ["LGPL-3", "GPL-3"],
    "LGPL-3.0-or-later": ["LGPL-3", "GPL-3"],
    "GPL-3.0-only WITH GCC-exception-3.1": ["GPL-3"],
}
COMMON_TEXTS = Path("/usr/share/common-licenses")
# What the library's own source says, where its package says otherwise.
CORRECTIONS = {"libidn2": "GPL-2.0-or-later OR LGPL-3.0-or-later"}

INDEX_HEAD = """\
# Libraries in this wheel

Each folder here has one library's licence. Where its authors offer a choice, the table shows the
one taken. The libraries are as their origin built them, but for their names and search paths.
The recipe inside a conda-forge package names its source archive and holds any patches.

| Folder | Files | Licence | Origin |
|---|---|---|---|
"""


@dataclass(frozen=True)
class Package:
    name: str
    origin: str
    licence: str  # an SPDX expression
    texts: tuple[Path, ...]


def conda_packages(prefix: Path) -> dict[str, Package]:
    """The packages installed in the prefix, by the names of their files."""
    owners: dict[str, Package] = {}
    for path in sorted(prefix.glob("conda-meta/*.json")):
        record = json.loads(path.read_text())
        texts = sorted(Path(record["extracted_package_dir"], "info/licenses").glob("*"))
        texts += [prefix / file for file in record["files"] if "share/licenses/" in file]
        licence = CORRECTIONS.get(record["name"]) or record.get("license") or "no stated licence"
        package = Package(record["name"], f"conda-forge's {path.stem}", licence, tuple(texts))
        owners |= {Path(file).name: package for file in record["files"]}
    return owners


def accepted_terms(expression: str) -> list[str]:
    """The licences of the first acceptable choice, or none."""
    if "(" in expression:  # left for a person to judge, in CORRECTIONS
        return []
    for choice in expression.split(" OR "):
        terms = choice.split(" AND ")
        if all(term in PERMISSIVE or term in COPYLEFT for term in terms):
            return terms
    return []


def objection(package: Package | None) -> str | None:
    if package is None:
        return "no known package has this file"
    terms = accepted_terms(package.licence)
    if not terms:
        return f"{package.name} is under {package.licence}, which is not accepted"
    if not package.texts and terms != ["blessing"]:  # SQLite is in the public domain
        return f"{package.name} comes without the text of its licence"
    return None


def write_licences(carried: dict[Package, list[str]], output: Path) -> None:
    output.mkdir(parents=True)
    index = INDEX_HEAD
    for package in sorted(carried, key=lambda package: package.name):
        terms = accepted_terms(package.licence)
        common = [COMMON_TEXTS / name for term in terms for name in COPYLEFT.get(term, [])]
        folder = output / package.name
        for text in [*package.texts, *common]:
            folder.mkdir(exist_ok=True)
            (shutil.copytree if text.is_dir() else shutil.copyfile)(text, folder / text.name)
        files = ", ".join(carried[package])
        index += f"| {package.name} | {files} | {' AND '.join(terms)} | {package.origin} |\n"
    (output / "README.md").write_text(index)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder to make")
    parser.add_argument("files", nargs="+", help="each library's file name, as it was installed")
    parser.add_argument("--prefix", type=Path, action="append", default=[], help="conda's folder")
    parser.add_argument(
        "--other",
        nargs=5,
        action="append",
        default=[],
        metavar=("FILE", "NAME", "ORIGIN", "LICENCE", "TEXT"),
        help="a library that is not from conda",
    )
    args = parser.parse_args()

    owners: dict[str, Package] = {}
    for prefix in reversed(args.prefix):
        owners |= conda_packages(prefix)
    for file, name, origin, licence, text in args.other:
        owners[file] = Package(name, origin, licence, (Path(text),))

    refusals = [f"{file}: {why}" for file in args.files if (why := objection(owners.get(file)))]
    if refusals:
        sys.exit("\n".join(refusals))
    carried: dict[Package, list[str]] = {}
    for file in args.files:
        carried.setdefault(owners[file], []).append(file)
    write_licences(carried, args.output)


if __name__ == "__main__":
    main()
