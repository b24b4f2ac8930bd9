"""Enrolling loses no record and no fact, and keeps no image, unless it is told to."""

import pytest
from galleries import sql
from serving import serving

pytestmark = pytest.mark.sanitized


@pytest.fixture
def gallery(tmp_path):
    return tmp_path / "city.whorl"


def facts(gallery):
    return dict(sql(gallery, "SELECT key, value FROM metadata"))


def logged(whorl, gallery):
    entries = whorl("gallery", "log", gallery, "--format", "json").json["results"]
    return [(each["kind"], *(each["details"] or {}).values()) for each in entries]


def test_metadata_is_changed_only_when_asked_and_is_logged(whorl, enroll, gallery, write_print):
    first, second = ((write_print(f"{n}.xyt", n), "--id", "ann") for n in (1, 2))
    enroll(*first, "--meta", "name=Ann")
    assert enroll(*first, "--meta", "name=Typo", "--meta", "name=Ann") == ["already_there"]
    other = ("--meta", "born=1970", "--meta", "name=Other")
    for words in (first, (*second, "--add")):
        assert "'name'" in whorl("enroll", gallery, *words, *other, status=1).err
    assert enroll(*first, "--meta", "name=", status=1) == ["skipped"]
    assert (facts(gallery), logged(whorl, gallery)) == ({"name": "Ann"}, [("enroll",)])

    assert enroll(*second, "--add", "--meta", "height=170") == ["enrolled"]
    told = whorl("enroll", gallery, *first, *other, "--update-meta", "--format", "json").json
    assert told["results"][0]["outcome"] == "replaced"
    assert "'name' was changed" in told["inputs"][0]["notes"][0]
    assert sql(gallery, "SELECT count(*) FROM records") == [(2,)]
    assert enroll(*first, "--meta", "name=Third", "--replace") == ["replaced"]
    assert facts(gallery) == {"name": "Third", "born": "1970", "height": "170"}
    assert logged(whorl, gallery)[1:] == [
        ("enroll",),
        ("metadata", 1, 0),
        ("metadata", 1, 1),
        ("replace",),
        ("metadata", 0, 1),
    ]
    assert b"Other" not in (gallery / "audit.sqlite").read_bytes()
    whorl("gallery", "check", gallery)


def test_only_an_admin_changes_metadata_on_the_server(whorl, enroll, gallery, write_print):
    file, tokens = write_print("ann.xyt", 1), gallery.with_name("tokens")
    enroll(file, "--meta", "name=Ann")
    clerk, admin = (
        whorl("token", role, "--role", role, "--tokens", tokens).out.strip()
        for role in ("enroll", "admin")
    )
    fields = {"file": file, "meta": "name=Other"}
    with serving(whorl, gallery, "--tokens", tokens, token=None) as server:
        [result] = server.post("enroll", **fields, token=clerk).json["results"]
        assert result["error"]["code"] == "conflict"
        server.post("enroll", **fields, update_meta=True, token=clerk, status=403)
        assert facts(gallery) == {"name": "Ann"}
        server.post("enroll", **fields, update_meta=True, token=admin)
    assert facts(gallery) == {"name": "Other"}


def test_rows_that_differ_keep_the_last_value(whorl, enroll, gallery, write_print, tmp_path):
    """In a repeat and a retry too, so that neither is refused nor changes anything."""
    manifest, retry = tmp_path / "list.csv", tmp_path / "retry.csv"
    manifest.write_text("path,id,scanner\n0.xyt,ann,A\n1.xyt,ann,B\n2.xyt,ann,C\n3.xyt,ann,\n")
    for number in (1, 2, 3):
        write_print(f"{number}.xyt", number)
    said = whorl("enroll", gallery, "--manifest", manifest, "--skipped", retry, status=3).err
    assert "1.xyt: a later row of this id gives another 'scanner'" in said
    write_print("0.xyt", 0)
    assert enroll("--manifest", retry) == ["enrolled"]
    assert enroll("--manifest", manifest) == ["already_there"] * 4
    assert (facts(gallery), logged(whorl, gallery)) == ({"scanner": "C"}, [("enroll",)] * 4)


@pytest.mark.parametrize("between", [0, 40], ids=["one batch", "two batches"])
def test_replace_erases_no_file_of_its_own_run(enroll, gallery, write_print, tmp_path, between):
    enroll(write_print("old/1.xyt", 1))
    first, retry = write_print("new/a/1.xyt", 2), tmp_path / "retry.csv"
    write_print("new/b/1.xyt", 3)
    for number in range(between):
        write_print(f"new/a/other-{number}.xyt", 4)
    for outcome in ("replaced", "already_there"):
        flags = ("--replace", "--threads", 1, "--skipped", retry)
        outcomes = enroll(tmp_path / "new", *flags, status=3)
        assert (outcomes[0], outcomes[-1]) == (outcome, "skipped")
    assert "--id-from path" in retry.read_text()
    assert enroll("--manifest", retry, "--replace", status=1) == ["skipped"]
    assert enroll(first) == ["already_there"]


def test_a_retry_keeps_no_images_if_its_run_did_not(enroll, gallery, write_print, tmp_path):
    files = [tmp_path / f"{number}.xyt" for number in range(3)]
    write_print("0.xyt", 0)
    enroll(*files, "--no-images", "--skipped", tmp_path / "first.csv", status=3)
    write_print("1.xyt", 1)
    enroll("--manifest", tmp_path / "first.csv", "--skipped", tmp_path / "second.csv", status=3)
    write_print("2.xyt", 2)
    assert enroll("--manifest", tmp_path / "second.csv") == ["enrolled"]
    assert not list(gallery.glob("sources/*/*"))

    (tmp_path / "list.csv").write_text("path,No Images\n0.xyt,TRUE\n1.xyt,no\n2.xyt,perhaps\n")
    enroll("--manifest", tmp_path / "list.csv", "--no-images", status=3)
    assert not list(gallery.glob("sources/*/*"))
    enroll("--manifest", tmp_path / "list.csv", status=3)
    assert [each.read_bytes() for each in gallery.glob("sources/*/*")] == [files[1].read_bytes()]
