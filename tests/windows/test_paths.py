"""Paths, wildcards and streams as Windows has them."""

import shutil

import pytest
from wine import on_windows


def enrolled_ids(windows, *arguments, **options):
    return [row["id"] for row in windows("enroll", *arguments, "--format", "csv", **options).rows]


@pytest.mark.parametrize("spelling", ["drive", "slashes", "extended", "drive's folder"])
def test_a_path_is_taken_in_any_spelling(windows, write_print, folder, spelling):
    write_print(folder / "cartes é/Zoë.xyt", 1)
    full = on_windows(folder) + "\\"
    start = {
        "drive": full,
        "slashes": full.replace("\\", "/"),
        "extended": "\\\\?\\" + full,
        "drive's folder": "E:",
    }[spelling]
    assert enrolled_ids(windows, start + "g", start + "cartes é\\", cwd=folder) == ["Zoë"]
    reports = start + "new\\deeper"
    windows("search", start + "g", start + "CARTES É\\zoë.xyt", "--report", reports, cwd=folder)
    assert [path.name for path in (folder / "new/deeper").glob("*.html")] == ["zoë.html"]
    windows("gallery", "backup", start + "g", start + "copy\\", cwd=folder)
    assert (
        "inside" in windows("gallery", "backup", "g", start + "G\\copy", status=2, cwd=folder).err
    )


def test_a_path_may_be_far_longer_than_260(windows, write_print, folder):
    deep = folder.joinpath(*["é" * 100] * 8)
    file = write_print(deep / "ann.xyt", 1)
    assert enrolled_ids(windows, deep / "g", file) == ["ann"]
    windows("gallery", "backup", deep / "g", deep / "copy")
    assert windows("search", deep / "copy", file, "--format", "csv").rows[0]["id"] == "ann"


def test_wildcards_are_expanded_in_paths_alone(windows, write_print, folder):
    for seed, name in enumerate(["b/É2.XYT", "b/é1.xyt", "a/é3.xyt", "a/é44.xyt", "a/é5.xytx"]):
        write_print(folder / name, seed)
    assert enrolled_ids(windows, "g", "*\\é?.xyt", cwd=folder) == ["é3", "É2", "é1"]
    assert "No such file" in windows("enroll", "g", "*.wsq", status=1, cwd=folder).err
    (folder / "é3").touch()
    windows("gallery", "remove", "g", "é?", status=1, cwd=folder)


def test_a_manifest_may_name_drives(windows, write_print, folder):
    files = [write_print(folder / f"x{name}.xyt", seed) for seed, name in enumerate(["é", "ab"])]
    rows = f"path,id\r\n{on_windows(files[0])},Zoë\r\n..\\{files[1].name},Łucja\r\n"
    (folder / "lists").mkdir()
    (folder / "lists/é.csv").write_bytes(rows.encode("utf-16"))
    manifest = ["--manifest", folder / "lists/é.csv"]
    assert enrolled_ids(windows, folder / "g", *manifest) == ["Zoë", "Łucja"]


def test_names_from_linux_that_windows_reserves_are_exported(whorl, windows, write_print, folder):
    names = ["aux.xyt", "what?.xyt", "12:30.xyt"]
    whorl("enroll", folder / "g", *(write_print(name, seed) for seed, name in enumerate(names)))
    windows("gallery", "export", folder / "g", folder / "files")
    assert [path.name for path in folder.glob("files/sources/*/*/*")] == ["source"] * len(names)
    refused = windows("convert", write_print("a.xyt", 1), folder / "12:30.json", status=1)
    assert "Windows allows no such name" in refused.err


def test_outputs_that_differ_in_case_alone_are_not_confused(windows, probes, folder):
    shutil.copy(probes[0], folder / "É.png")
    shutil.copy(probes[1], folder / "é.tif")
    result = windows("enhance", folder, "-o", folder.parent / "out", "--fast", status=3)
    assert "is already the output" in result.err


def test_the_standard_streams_pass_bytes_unchanged(whorl, windows, probes):
    arguments = ["convert", "/dev/stdin", "/dev/stdout", "--to", "pgm"]
    image = probes[0].read_bytes()
    assert b"\r\n\x1a" in image
    assert windows(*arguments, input=image).out == whorl(*arguments, input=image).out


def test_the_environment_is_read_in_unicode(windows, write_print, folder):
    windows("enroll", folder / "g", write_print("a.xyt", 1), env={"WHORL_ACTOR": "Łukasz 指"})
    [entry] = windows("gallery", "log", folder / "g", "--format", "csv").rows
    assert entry["actor"] == "Łukasz 指"


def test_only_whorls_own_image_is_overwritten(windows, probes, folder):
    for _ in range(2):
        windows("convert", probes[0], folder / "own.bmp")
    shutil.copy(probes[1], folder / "scan.png")
    assert "--overwrite" in windows("convert", probes[0], folder / "scan.png", status=1).err
