"""whorl doctor tells the truth about this machine."""

import os
import shutil
from dataclasses import replace

import pytest

pytestmark = pytest.mark.sanitized


def parts(whorl, **options):
    return {row["part"]: row for row in whorl("doctor", "--format", "csv", **options).rows}


def test_each_part_is_found_or_has_a_remedy(whorl):
    listed = parts(whorl)
    assert list(listed) == [
        "whorl",
        "vectors",
        "threads",
        "cuda",
        "opencl",
        "webp",
        "gif",
        "heif",
        "pdf",
        "ffmpeg",
        "faces",
        "server",
        "mpi",
    ]
    assert listed["whorl"]["detail"] == whorl("--version").out.split()[1]
    for row in listed.values():
        assert row["detail"]
        assert (row["state"], bool(row["remedy"])) in [("found", False), ("missing", True)]


def test_it_agrees_with_what_the_commands_do(whorl, write_print):
    listed = parts(whorl)
    print_ = write_print("a.xyt", 1)
    on_gpu = whorl("verify", print_, print_, "--device", "cuda", status=None)
    assert (listed["cuda"]["state"] == "found") == (on_gpu.status == 0)
    assert (listed["mpi"]["state"] == "found") == whorl.path.with_name("whorl-mpi").exists()
    assert (listed["ffmpeg"]["state"] == "found") == bool(shutil.which("ffmpeg"))


def test_it_knows_whether_there_is_a_server(whorl, tmp_path):
    said = whorl("serve", tmp_path / "absent", "--port", 0, status=1).err
    assert ("server" in whorl.found) == ("no server" not in said)


def test_it_knows_whether_opencl_runs(whorl, tmp_path):
    clip = tmp_path / "clip.y4m"
    clip.write_bytes(b"YUV4MPEG2 W8 H8 F25:1 Cmono\n" + 3 * (b"FRAME\n" + bytes(range(64))))
    ran = whorl("lbptop", clip, "--device", "opencl", status=None).status == 0
    assert ("opencl" in whorl.found) == ran


def test_a_program_installed_alone_has_no_mpi(whorl, tmp_path):
    alone = replace(whorl, path=shutil.copy(whorl.path, tmp_path))
    assert parts(alone)["mpi"]["state"] == "missing"


def test_it_says_how_to_get_what_is_missing(whorl, tmp_path):
    bare = {"PATH": str(tmp_path), "OCL_ICD_VENDORS": str(tmp_path), "OMP_NUM_THREADS": "7"}
    listed = parts(whorl, env=os.environ | bare)
    assert listed["threads"]["detail"] == "7"
    assert {listed[part]["state"] for part in ("ffmpeg", "heif", "pdf", "opencl")} == {"missing"}
    assert "to get it: apt-get install ffmpeg" in whorl("doctor", env=os.environ | bare).out
