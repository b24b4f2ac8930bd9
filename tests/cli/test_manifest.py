"""enroll --manifest and --skipped."""

import csv
import os
import shutil

import pytest
from PIL import Image

pytestmark = pytest.mark.sanitized

CLEAN = """path,id,position,resolution,name
scans/a é.xyt,P1,1,500,"Müller, Zoë"
scans/b.xyt,P1,7,512.5,
scans/c.xyt,P2,10,1000,Roe
"""
STORED = [
    ("P1", 1, 500, {"name": "Müller, Zoë"}),
    ("P1", 7, 512.5, {"name": "Müller, Zoë"}),
    ("P2", 10, 1000, {"name": "Roe"}),
]
SEMICOLONS = """Prints taken in May;;;;
;;;;
 Path ;ID;Finger Position;Resolution (dpi);NAME
scans\\a é.xyt;P1;Right thumb;500 dpi;Müller, Zoë

scans\\b.xyt;P1;"index finger, left";512,5;
scans\\c.xyt ; P2 ;10,0;1000;Roe;;
"""
SAVED = {
    "clean": CLEAN.encode(),
    "crlf-bom": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "two-line-cell": CLEAN.replace(", Zoë", ",\r\nZoë").encode(),
    "decomposed-accent": CLEAN.replace("é", "e\u0301").encode(),
    "exponent": CLEAN.replace("512.5", "5.125E+02").encode(),
    "repeated-header": (CLEAN + CLEAN.splitlines()[0]).encode(),
    "semicolons": SEMICOLONS.encode(),
    "utf-16-tabs": SEMICOLONS.replace(";", "\t").encode("utf-16"),
}


@pytest.fixture
def gallery(tmp_path):
    return tmp_path / "city.whorl"


@pytest.fixture
def manifest(tmp_path, write_print):
    """Writes the manifest beside scans/, which holds three prints."""
    for seed, name in enumerate(["a é", "b", "c"]):
        write_print(f"in/scans/{name}.xyt", seed)

    def write(content):
        path = tmp_path / "in/list.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def stored(whorl, gallery):
    def read(*fields):
        rows = whorl("gallery", "list", gallery, "--format", "json").json["results"]
        fields = fields or ("id", "position", "ppi", "metadata")
        return [tuple(row[field] for field in fields) for row in rows]

    return read


def outcomes(whorl, *arguments, **options):
    return [row["outcome"] for row in whorl("enroll", *arguments, "--format=csv", **options).rows]


@pytest.mark.parametrize("form", SAVED)
def test_a_manifest_as_people_save_it(whorl, gallery, manifest, stored, form):
    path = manifest(SAVED[form])
    assert outcomes(whorl, gallery, "--manifest", path) == ["enrolled"] * 3
    assert stored() == [(*row[:2], round(row[2]), row[3]) for row in STORED]
    assert outcomes(whorl, gallery, "--manifest", manifest(CLEAN)) == ["already_there"] * 3


def test_flags_give_defaults(whorl, gallery, manifest, stored):
    path = manifest("path,position,unit,collection\nscans/b.xyt,3,north,staff\nscans/c.xyt,,,\n")
    whorl("enroll", gallery, "--manifest", path, "--position=2", "--meta=unit=south")
    assert stored("id", "position", "collection", "metadata") == [
        ("b", 3, "staff", {"unit": "north"}),
        ("c", 2, "known", {"unit": "south"}),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("scans/none.xyt,X,1,", "none.xyt"),
        (",X,1,", "the path is empty"),
        ("scans/b.xyt,,1,", "the id is empty"),
        ("scans/b.xyt,1.23457E+11,1,", "rounded"),
        ("scans/b.xyt,X,thumb,", "the position 'thumb'"),
        ("scans/b.xyt,X,1.5,", "the position '1.5'"),
        ("scans/b.xyt,X,1,1.000", "thousands separator"),
        ("scans/b.xyt,X,1,1,000", "more cells"),
        ('scans/b.xyt,"X,1,500', "never closed"),
        ("C:\\scans\\b.xyt,X,1,", "Windows drive"),
    ],
)
def test_a_bad_row_is_named_and_stays_bad(whorl, gallery, manifest, stored, tmp_path, row, cause):
    path = manifest(f'Title\npath,id,position,ppi\n\n{row}\n"scans/c.xyt",P2,2,\n')
    retry = tmp_path / "retry.csv"
    result = whorl("enroll", gallery, "--manifest", path, "--skipped", retry, status=3)
    assert f"{path}: line 4: " in result.err
    assert cause in result.err
    assert cause in retry.read_text()
    whorl("enroll", gallery, "--manifest", retry, status=1)
    assert stored("id") == [("P2",)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("scans/b.xyt,X\n", "no line names the columns"),
        ("path,id,ID\n", "line 1: columns 2 and 3 could both be the id"),
        ("path,ppi,dpi\n", "could both be the resolution"),
        ("path,name,Name\n", "two columns are called 'name'"),
        ("path,id\n", "no files to enrol"),
        ("path," + ",".join(f"c{i}" for i in range(256)), "limit of 256 columns"),
    ],
)
def test_a_bad_table_enrols_nothing(whorl, gallery, manifest, content, cause):
    assert cause in whorl("enroll", gallery, "--manifest", manifest(content), status=1).err
    assert not gallery.exists()


def test_another_run_cannot_take_an_id(whorl, gallery, manifest, tmp_path):
    whorl("enroll", gallery, "--manifest", manifest("path,id\nscans/a é.xyt,P1\n"))
    path, retry = manifest("path,id\nscans/b.xyt,P1\nscans/c.xyt,P1\n"), tmp_path / "retry.csv"
    whorl("enroll", gallery, "--manifest", path, "--skipped", retry, status=1)
    whorl("enroll", gallery, "--manifest", retry, status=1)
    assert outcomes(whorl, gallery, "--manifest", retry, "--replace") == ["replaced", "enrolled"]


@pytest.mark.parametrize("flags", [[], ["--replace"]])
def test_a_retry_completes_a_person(whorl, gallery, manifest, stored, write_print, tmp_path, flags):
    manifest('path,id,note\nscans/b.xyt,=1+1,\nlate.xyt,=1+1,"-2; ""x"""\n')
    given = ["--meta", "Size='=9", "--position", 4, "--skipped", "retry.csv"]
    whorl("enroll", gallery, "--manifest", "in/list.csv", *given, cwd=tmp_path, status=3)
    retry = shutil.move(tmp_path / "retry.csv", tmp_path / "in/scans")
    with open(retry, newline="") as text:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(text) for cell in row)
    write_print("in/late.xyt", 9)
    whorl("enroll", gallery, "--manifest", retry, *flags)
    person = ("=1+1", 4, {"Size": "'=9", "note": '-2; "x"'})
    assert stored("id", "position", "metadata") == [person] * 2


def test_skipped_files_of_a_folder_are_retried(whorl, gallery, stored, write_print, tmp_path):
    names = ["Zoë, 1.XYT", os.fsdecode(b"caf\xe9.xyt"), "back\\slash.xyt"]
    for name in names:
        write_print(f"in/{name}", 0).write_text("?")
    retry = tmp_path / "retry.csv"
    whorl("enroll", gallery, tmp_path / "in", "--skipped", retry, "--ppi", 1000, status=1)
    for seed, name in enumerate(names):
        write_print(f"in/{name}", seed)
    whorl("enroll", gallery, "--manifest", retry)
    assert stored("ppi") == [(1000,)] * 3
    assert outcomes(whorl, gallery, tmp_path / "in", "--skipped", retry) == ["already_there"] * 3
    assert len(retry.read_text().splitlines()) == 1


def test_the_list_of_skipped_files_replaces_nothing_else(whorl, gallery, manifest):
    path = manifest(CLEAN)
    for target in (path, path.parent / "scans/b.xyt"):
        before = target.read_bytes()
        whorl("enroll", gallery, "--manifest", path, "--skipped", target, status=2)
        assert target.read_bytes() == before


def test_paperwork_in_a_folder_is_no_failure(whorl, gallery, manifest, stored, write_print):
    folder = manifest(CLEAN).parent
    for name in ("README", "scans/b.txt", "scans/Thumbs.db", "desktop.ini"):
        (folder / name).write_text("Taken in May.\n")
    write_print("in/scans/d.txt", 4)
    assert "README: not a print" in whorl("enroll", gallery, folder).err
    assert stored("id") == [("a é",), ("b",), ("c",), ("d",)]
    whorl("enroll", gallery, folder / "README", status=1)


def test_raw_pixels_can_be_read_again(whorl, gallery, manifest, probes, tmp_path):
    image = Image.open(probes[0])
    path = manifest(f"path,size,ppi\nfinger.bin,{image.width}x{image.height},500\n")
    (path.parent / "finger.bin").write_bytes(image.tobytes())
    whorl("enroll", gallery, "--manifest", path)
    result = whorl("search", gallery, probes[0], "--picture", tmp_path / "pair.png")
    assert "finger" in result.out
    assert "minutiae alone" not in result.err
