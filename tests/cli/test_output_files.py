"""Whatever a command writes is private, and takes the place of no image of the user's."""

import io
import os
import shutil
import struct
import subprocess

import pytest
from PIL import Image
from test_liveness import BOX, make_set

EVAL = "eval identify g a.xyt --truth truth.csv"
# A command, and one file that it writes.
WRITERS = {
    "convert a.png out.tif": "out.tif",
    "convert a.xyt out.iso": "out.iso",
    "enhance a.png -o out.pgm": "out.pgm",
    "enhance a.png -o out/": "out/a.png",
    "enhance a.png -o other.png --stages out": "out/01-*.png",
    "extract a.png --fast -o out.lffs": "out.lffs",
    "extract a.png --fast -o other.wht --overlay out.png": "out.png",
    "filter a.png --term box -o out.pfm": "out.pfm",
    "verify a.xyt a.xyt --picture out.png": "out.png",
    "search g a.xyt --picture out.png": "out.png",
    "search g a.xyt --picture out": "out/a.png",
    "search g a.xyt --report out.html": "out.html",
    "synth images out --fingers 1 --impressions 1": "out/marks/*.png",
    f"{EVAL} --plot out.svg": "out.svg",
    f"{EVAL} --curve out.csv": "out.csv",
    f"{EVAL} --scores out.csv": "out.csv",
    "eval verify --from-scores scores.csv --plot out.svg": "out.svg",
    f"liveness eval --live live --attack attack {' '.join(BOX)} --recipe hsv --scores out": "out",
}


def photograph(kind="PNG"):
    made = io.BytesIO()
    Image.radial_gradient("L").save(made, kind)
    return made.getvalue()


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.fixture(scope="module")
def inputs(whorl, probes, marked, tmp_path_factory):
    folder = make_set(tmp_path_factory.mktemp("inputs"), people=["a", "b", "c"])
    shutil.copy(probes[0], folder / "a.png")
    shutil.copy(marked, folder / "a.xyt")
    (folder / "truth.csv").write_text("probe,mate\na,a\n")
    (folder / "scores.csv").write_text("probe,id,score\na_1,a_2,9\na_1,b_1,2\n")
    whorl("enroll", folder / "g", folder / "a.xyt")
    return folder


@pytest.fixture
def here(inputs, tmp_path, monkeypatch):
    for each in inputs.iterdir():
        (tmp_path / each.name).symlink_to(each)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("command", "written"), WRITERS.items())
def test_an_output_is_private_and_replaces_only_its_like(whorl, here, command, written):
    whorl(*command.split(), umask=0)
    assert [path for path in here.rglob("*") if mode(path) & 0o077 and not path.is_symlink()] == []
    [path] = here.glob(written)
    path.chmod(0o640)
    whorl(*command.split(), umask=0o077)
    assert mode(path) == 0o640

    path.write_bytes(photograph())  # in place, as an editor would
    refusal = whorl(*command.split(), status=1).err
    assert path.name in refusal
    assert "--overwrite" in refusal
    assert path.read_bytes() == photograph()
    whorl(*command.split(), "--overwrite")
    assert path.read_bytes() != photograph()


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("content", "kept"),
    [
        (photograph("JPEG"), True),
        (photograph("GIF"), True),
        (photograph()[:200], True),
        (b"P2 2 2 255 1 2 3 4\n", True),
        (b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj", True),
        (bytes(range(40, 256)) * 99, True),
        (b"SQLite format 3\0", True),
        (b"", False),
        (b"<p>An earlier report</p>", False),
        ("é".encode() * 300 + b"x" + "é".encode() * 999, False),
    ],
    ids=range(10),
)
def test_what_is_replaced_goes_by_content(whorl, here, content, kept):
    (here / "old").write_bytes(content)
    (here / "link.json").symlink_to("old")
    whorl("convert", "a.xyt", "link.json", status=1 if kept else 0)
    assert ((here / "old").read_bytes() == content) == kept


def test_a_template_is_replaced_whoever_wrote_it_and_an_input_never(whorl, here):
    whorl("convert", "a.xyt", "first.iso")
    shutil.copyfile("first.iso", "copy.iso")
    whorl("convert", "a.xyt", "copy.iso")
    whorl("convert", "a.png", "b.png")
    assert "is an input" in whorl("convert", "b.png", "b.png", "--overwrite", status=2).err


def test_a_new_file_behind_a_link_is_private_and_known_again(whorl, here):
    (here / "link.png").symlink_to("new.png")
    for _ in range(2):
        whorl("convert", "a.png", "link.png", umask=0)
    assert mode(here / "new.png") == 0o600


def test_a_replaced_file_is_shared_with_the_same_people(whorl, here):
    """Under an access list the group's bits are only a mask: alone, they would let the group in."""
    nobody, name = 2**32 - 1, "system.posix_acl_access"
    entries = [(1, 6, nobody), (2, 4, 4321), (4, 0, nobody), (16, 4, nobody), (32, 0, nobody)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *each) for each in entries)
    (here / "out.json").touch()
    try:
        os.setxattr("out.json", name, access)
        os.chown("out.json", 1234, 2345)
    except OSError:
        pytest.skip("access lists and owners cannot be set here")
    whorl("convert", "a.xyt", "out.json")
    about = (here / "out.json").stat()
    assert (about.st_uid, about.st_gid, os.getxattr("out.json", name)) == (1234, 2345, access)


def test_outputs_are_known_again_without_extended_attributes(whorl, here):
    script = """mkdir disk && mount -t ramfs none disk || exit 77
        "$0" convert a.png disk/b.png && "$0" enhance a.png -o disk/b.png && ls -A disk &&
        cat a.png > disk/b.png && ! "$0" enhance a.png -o disk/b.png"""
    if not shutil.which("unshare"):
        pytest.skip("no unshare")
    command = ["unshare", "-rm", "sh", "-c", script, whorl.path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 77 or done.stderr.startswith("unshare"):
        pytest.skip("mounting is not permitted here")
    assert done.returncode == 0, done.stderr
    assert ".b.png.whorl" in done.stdout
