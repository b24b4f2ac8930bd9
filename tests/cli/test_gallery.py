import pytest
from galleries import contents, sql

NAME = 'Zoë, "the 2nd"'


@pytest.fixture
def gallery(whorl, write_print, tmp_path):
    """Suspect-one has two records, and the cleaner one."""
    path = tmp_path / "city.whorl"
    first, second = write_print("left-hand.xyt", 1), write_print("right-hand.xyt", 2)
    facts = ("--meta", f"name={NAME}", "--meta", "sum=1=1")
    whorl("enroll", path, first, second, "--id", "suspect-one", "--position", 2, *facts)
    whorl("enroll", path, write_print("cleaner.xyt", 3), "--collection", "elimination")
    return path


def test_list(whorl, gallery):
    def rows(*flags):
        return whorl("gallery", "list", gallery, "--format", "csv", *flags).rows

    assert [(row["id"], row["record"], row["position"], row["source_name"]) for row in rows()] == [
        ("cleaner", "3", "0", "cleaner.xyt"),
        ("suspect-one", "1", "2", "left-hand.xyt"),
        ("suspect-one", "2", "2", "right-hand.xyt"),
    ]
    assert [row["id"] for row in rows("--collection", "elimination")] == ["cleaner"]
    assert rows("--people", "--id", "suspect-one") == [
        {
            "id": "suspect-one",
            "collection": "known",
            "records": "2",
            "prints": "2",
            "metadata": f"name={NAME}; sum=1=1",
        }
    ]
    people = whorl("gallery", "list", gallery, "--people", "--format", "json").json["results"]
    assert [person["metadata"] for person in people] == [{}, {"name": NAME, "sum": "1=1"}]
    assert "nobody" in whorl("gallery", "list", gallery, "--id", "suspect", status=1).err


def test_info(whorl, gallery, tmp_path):
    info = whorl("gallery", "info", gallery, "--format", "json").json
    assert [info[name] for name in ("people", "records", "prints", "source_files")] == [2, 3, 3, 3]
    assert info["source_bytes"] == sum(path.stat().st_size for path in tmp_path.glob("*.xyt"))
    assert (info["index"], info["schema_version"]) == ("current", 3)


def test_removal_leaves_no_byte_behind(whorl, gallery, tmp_path):
    traces = [
        b"suspect-one",
        NAME.encode(),
        b"left-hand",
        (tmp_path / "left-hand.xyt").read_bytes(),
    ]
    traces += sql(gallery, "SELECT template, sha256 FROM prints, records WHERE record = 1")[0]

    def found():
        everything = b"".join(contents(gallery).values())
        return [trace for trace in traces if trace in everything]

    assert found() == traces
    whorl("gallery", "remove", gallery, "suspect-one")
    assert found() == []
    assert sql(gallery, "SELECT id FROM people") == [("cleaner",)]


def test_removing_a_record_or_nobody(whorl, gallery):
    whorl("gallery", "remove", gallery, "suspect-one", "--record", 3, status=1)
    whorl("gallery", "remove", gallery, "--id", "suspect-one", "--record", 1)
    result = whorl("gallery", "remove", gallery, "ghost", "cleaner", "--format", "csv", status=3)
    assert result.rows == [{"id": "cleaner", "removed": "person", "records": "1", "prints": "1"}]
    assert "'ghost'" in result.err
    assert sql(gallery, "SELECT number FROM records") == [(2,)]
    whorl("gallery", "remove", gallery, status=2)


def test_a_search_rebuilds_the_index_but_leaves_the_database(whorl, gallery, tmp_path):
    whorl("gallery", "remove", gallery, "suspect-one", "--record", 1)
    before = contents(gallery)
    rows = whorl("search", gallery, tmp_path / "right-hand.xyt", "--format", "csv").rows
    assert (rows[0]["id"], rows[0]["position"]) == ("suspect-one", "2")
    after = contents(gallery)
    assert after.pop(gallery / "index/000000")
    for name in ("audit.sqlite", "audit.head"):
        del before[gallery / name], after[gallery / name]
    assert after == before


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda gallery: sql(gallery, "PRAGMA user_version = 99"), "newer_version"),
        (lambda gallery: sql(gallery, "PRAGMA application_id = 7"), "unknown_format"),
        (lambda gallery: (gallery / "gallery.sqlite").unlink(), "unknown_format"),
        (lambda gallery: (gallery / "gallery.sqlite").write_text("rubbish" * 99), "damaged"),
    ],
)
def test_what_is_not_this_kind_of_gallery_is_left_untouched(whorl, gallery, tmp_path, spoil, code):
    spoil(gallery)
    before = contents(gallery)
    for command in [
        ("enroll", gallery, tmp_path / "left-hand.xyt"),
        ("enroll", gallery, tmp_path / "left-hand.xyt", "--dry-run"),
        ("search", gallery, tmp_path / "left-hand.xyt"),
        ("synth", "gallery", gallery, "--count", 1),
        *(("gallery", name, gallery) for name in ("list", "info", "check", "reextract")),
        *(("gallery", name, gallery, tmp_path / "copy") for name in ("backup", "export")),
        ("gallery", "remove", gallery, "cleaner"),
    ]:
        result = whorl(*command, "--format", "json", status=1)
        assert result.json["error"]["code"] == code
        assert str(gallery) in result.err
    assert contents(gallery) == before


def test_only_enroll_creates_a_gallery(whorl, write_print, tmp_path):
    file = write_print("ann.xyt", 1)
    assert "not a gallery" in whorl("enroll", file, file, status=1).err
    assert "no such gallery" in whorl("gallery", "info", tmp_path / "new", status=1).err
    (tmp_path / "new").mkdir()
    whorl("enroll", "file:odd?name", file, cwd=tmp_path)
    whorl("gallery", "info", tmp_path / "file:odd?name")
    whorl("enroll", tmp_path / "new", file)
    assert sql(tmp_path / "new", "SELECT id FROM people") == [("ann",)]
