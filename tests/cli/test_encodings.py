"""Text that is not UTF-8: declared, or else refused, and never guessed at."""

import os

import pytest
from transactions import efs, tagged, transaction

pytestmark = pytest.mark.sanitized

NAME = "Wałęsa"
REMEDY = "save the file as UTF-8, or name its encoding"


def people(whorl, gallery):
    rows = whorl("gallery", "list", gallery, "--format", "json").json["results"]
    return [(row["id"], row["metadata"]) for row in rows]


def test_a_manifest_and_its_retry_keep_their_letters(whorl, write_print, tmp_path):
    gallery, manifest, retry = tmp_path / "g", tmp_path / "list.csv", tmp_path / "retry.csv"
    write_print("a.xyt", 1)
    manifest.write_text(f"path,id,name\na.xyt,A,\n{NAME}.xyt,B,{NAME}\n", "cp1250")
    enrol = ("enroll", gallery, "--skipped", retry, "--manifest", manifest)
    assert f"{manifest}: line 3 is not UTF-8 text; {REMEDY}" in whorl(*enrol, status=1).err
    assert not gallery.exists()
    assert "--encoding: there is no" in whorl(*enrol, "--encoding=polish", status=2).err
    for _ in range(2):  # the second list replaces the first
        whorl(*enrol, "--encoding=windows-1250", status=3)
    write_print(f"{NAME}.xyt", 2)
    whorl("enroll", gallery, "--manifest", retry, "--encoding=windows-1250")
    assert people(whorl, gallery) == [("A", {}), ("B", {"name": NAME})]


def test_a_retry_finds_a_file_whose_name_is_not_utf8(whorl, write_print, tmp_path):
    gallery, retry, name = tmp_path / "g", tmp_path / "retry.csv", os.fsdecode(b"caf\xe9.xyt")
    (tmp_path / name).write_text("1 2 3\nbroken\n")
    whorl("enroll", gallery, tmp_path / name, "--id=A", "--skipped", retry, status=1)
    write_print(name, 1)
    whorl("enroll", gallery, "--manifest", retry)
    assert people(whorl, gallery) == [("A", {})]


def test_tables_of_truth_and_scores(whorl, tmp_path):
    truth, scores = tmp_path / "truth.csv", tmp_path / "scores.csv"
    truth.write_text(f"probe,mate\np,{NAME}\n", "cp1250")
    scores.write_text(f"probe,id,score\np,{NAME},9\np,other,1\n", "utf-16")
    words = ("eval", "identify", "--truth", truth, "--from-scores", scores, "--format=json")
    assert f"{truth}: line 2 is not UTF-8 text; {REMEDY}" in whorl(*words, status=1).err
    assert whorl(*words, "--encoding=cp1250").json["results"][0]["found"] == 1


@pytest.mark.parametrize(
    ("text", "header", "flags", "expected"),
    [
        (NAME.encode(), {}, (), NAME),
        (NAME.encode("cp1250"), {}, ("--encoding=cp1250",), NAME),
        (NAME.encode("cp1250"), {}, (), None),
        (NAME.encode(), {15: "3|UTF-8"}, ("--encoding=cp1250",), NAME),
        ("Müller".encode("latin1"), {15: "001|ASCII"}, (), "Müller"),
    ],
)
def test_a_transactions_text(whorl, enrolled, tmp_path, text, header, flags, expected):
    minutiae = ";".join(f"{300 + 70 * n}|{300 + n * n * 37 % 900}|{n * 29}|E" for n in range(12))
    path = tmp_path / "mark.an2"
    records = tagged(2, {2: 0, 18: text}), efs({331: minutiae})
    path.write_bytes(transaction(*records, header=header))
    search = ("search", enrolled, path, "--format=csv", *flags)
    assert whorl(*search).rows[0]["probe"] == "mark"
    result = whorl(*search, "--id-from=2.018", status=0 if expected else 1)
    if expected:
        assert result.rows[0]["probe"] == expected
    else:
        assert f"{path}: field 2.018, 'Wa\\xb3\\xeasa', is not valid text; name its" in result.err


def test_new_metadata_must_be_utf8(whorl, write_print, tmp_path):
    meta = os.fsdecode(b"name=caf\xe9")
    result = whorl("enroll", tmp_path / "g", write_print("a.xyt", 1), "--meta", meta, status=2)
    assert "a metadata value is not UTF-8" in result.err


@pytest.mark.parametrize("name", [b"caf\xe9.xyt", b"a\\b.xyt"])
def test_an_export_gives_back_a_file_of_any_name(whorl, write_print, tmp_path, name):
    whorl("enroll", tmp_path / "g", write_print(os.fsdecode(name), 1), "--id=A")
    whorl("gallery", "export", tmp_path / "g", tmp_path / "export")
    whorl("enroll", tmp_path / "again", "--manifest", tmp_path / "export/manifest.csv")
    assert people(whorl, tmp_path / "again") == [("A", {})]
