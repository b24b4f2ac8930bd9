"""What the Debian package brings to run the server as a service. No systemd runs the units here."""

import os
import re
import shlex
import shutil
import subprocess
import time

import pytest
from conftest import ROOT, run

UNITS = ["whorl.service", "whorl-backup.service", "whorl-backup.timer"]


@pytest.mark.parametrize("unit", UNITS)
def test_systemd_accepts_the_unit_and_finds_it_confined(unit, tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed")
    for each in UNITS:  # their programs are not installed here
        text = (ROOT / "packaging/systemd" / each).read_text()
        (tmp_path / each).write_text(re.sub(r"ExecStart=\S+", "ExecStart=/bin/true", text))
    verify = ["systemd-analyze", "verify", "--man=no", tmp_path / unit]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert done.returncode == 0 and "whorl" not in done.stderr, done.stderr
    if unit.endswith(".service"):
        run("systemd-analyze", "security", "--offline=true", "--threshold=20", tmp_path / unit)


def test_the_servers_flags_in_the_packaging_exist(whorl):
    defaults = (ROOT / "packaging/debian/default").read_text()
    [options] = re.findall(r"^#WHORL_OPTIONS=(.*)", defaults, re.MULTILINE)
    [command] = re.findall(r"^CMD (.*)", (ROOT / "Containerfile").read_text(), re.MULTILINE)
    flags = set(re.findall(r"--[a-z-]+", shlex.split(options)[0] + command))
    assert flags and flags <= set(re.findall(r"--[a-z-]+", whorl("serve", "--help").out))


def test_old_backups_go_only_after_a_sound_new_one(whorl, write_print, tmp_path):
    gallery, folder = tmp_path / "gallery", tmp_path / "the backups"
    whorl("enroll", gallery, write_print("ann.xyt", 1))
    old = [f"200{year}-01-01T023000Z.whorl" for year in range(3)]
    for name in [*old, "before-upgrade.whorl"]:
        (folder / name).mkdir(parents=True)

    def back_up(keep):
        path = {"PATH": f"{whorl.path.parent}:{os.environ['PATH']}"}
        command = [ROOT / "packaging/backup", gallery, folder, keep]
        done = subprocess.run(command, env=os.environ | path, capture_output=True)
        return done.returncode, sorted(each.name for each in folder.iterdir())

    assert back_up("0") == back_up("") == (2, [*old, "before-upgrade.whorl"])
    status, (kept, new, other) = back_up("2")
    assert (status, kept, other) == (0, old[-1], "before-upgrade.whorl")
    whorl("gallery", "check", folder / new)

    next(each for each in (gallery / "sources").rglob("*") if each.is_file()).write_text("rot")
    time.sleep(1)  # for another name
    status, left = back_up("1")
    assert status == 3 and {kept, new} < set(left)
