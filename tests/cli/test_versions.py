"""A gallery that the first schema made, of synthetic prints. It is never made again."""

import shutil
from pathlib import Path

import pytest
from galleries import sql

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
