"""Files in the first released formats, of synthetic prints and clips. They are never made again."""

import hashlib
import shutil
from pathlib import Path

import pytest
from galleries import sql
from serving import serving
from test_liveness import BOX, save, simulate

FIXTURE = Path(__file__).resolve().parents[1] / "gallery/version-1"
pytestmark = pytest.mark.sanitized


@pytest.fixture
def gallery(tmp_path):
    return shutil.copytree(FIXTURE / "gallery", tmp_path / "old.whorl")


def test_version_1_is_checked_searched_and_added_to(whorl, gallery, write_print):
    def rows(*command):
        return whorl(*command, "--format", "csv").rows

    [checked] = rows("gallery", "check", gallery)
    assert (checked["people"], checked["source_files"], checked["faults"]) == ("5", "2", "0")
    [ann] = rows("gallery", "list", gallery, "--id", "ann")
    assert (ann["position"], ann["metadata"]) == ("2", "name=Zoë Doe")
    assert [row["exhibit"] for row in rows("latent", "list", gallery)] == ["glass"]
    assert {"enroll", "remove"} <= {row["kind"] for row in rows("gallery", "log", gallery)}
    assert rows("search", gallery, FIXTURE / "mark.xyt")[0]["id"] == "ann"
    whorl("enroll", gallery, write_print("bob.xyt", 1))
    whorl("gallery", "check", gallery)


def test_once_written_to_it_has_the_schema_of_a_new_gallery(whorl, gallery, write_print, tmp_path):
    """So the tables cannot be changed without a migration."""
    schemas = []
    for path in (gallery, tmp_path / "new.whorl"):
        whorl("enroll", path, write_print("bob.xyt", 1))
        schemas.append(sql(path, "SELECT name, sql FROM sqlite_master ORDER BY name"))
    assert schemas[0] == schemas[1]


def test_version_2_keeps_its_decisions(whorl, tmp_path):
    gallery = shutil.copytree(FIXTURE.with_name("version-2"), tmp_path / "old.whorl")
    whorl("gallery", "check", gallery)
    mark = FIXTURE / "mark.xyt"
    assert whorl("search", gallery, mark, "--format", "csv").rows[0]["id"] == "ann"
    with serving(whorl, gallery) as server:
        probe = hashlib.sha256(mark.read_bytes()).hexdigest()
        [decision] = server.get("decisions", probe=probe).json["decisions"]
    assert (decision["id"], decision["standing"], decision["note"]) == ("ann", "verified", "deltas")


def test_a_template_of_version_1_is_read_whole(whorl, tmp_path):
    stored = FIXTURE.parents[1] / "template/version-1.wht"
    [held] = whorl("inspect", stored, "--format", "json").json["prints"]
    assert len(held["minutiae"]) == 66
    whorl("convert", stored, tmp_path / "again.wht")
    assert (tmp_path / "again.wht").read_bytes() == stored.read_bytes()


def test_a_liveness_model_of_version_1_still_judges(whorl, tmp_path):
    model = FIXTURE.parents[1] / "liveness/version-1.model"
    clips = [save(tmp_path / f"{attack}.y4m", simulate(50, attack)) for attack in (False, True)]
    judged = whorl("liveness", "check", model, *clips, *BOX, "--format", "csv", status=4).rows
    assert [row["decision"] for row in judged] == ["live", "attack"]
