"""Manifests, duplicates, upkeep, the audit log and accounts."""

import sqlite3
from contextlib import closing

import pytest
from cli.test_liveness import BOX, make_set

import whorl


@pytest.fixture
def gallery(tmp_path, write_print):
    made = whorl.Gallery(tmp_path / "g.whorl", create=True, actor="Ola")
    details = {"name": "Ann Lee", "born": "1975-06-20"}
    made.enroll(write_print("ann.xyt", 1), metadata=details)
    return made


def test_a_manifest_is_enrolled_and_its_duplicates_found(gallery, write_print, tmp_path):
    twin, other = write_print("in/a.xyt", 1), write_print("in/b.xyt", 2)
    asked = gallery.intake(twin, id="new")
    assert [(each.id, each.name, each.fingers) for each in asked.duplicates] == [
        ("ann", "Ann Lee", 1)
    ]
    assert (asked.enrolment.outcome, asked.id_taken) == ("enrolled", False)
    assert gallery.intake(other, id="ann").own_fingers == 0
    assert gallery.estimate(tmp_path / "in").prints == 2
    assert gallery.info().people == 1

    table = tmp_path / "in/list.csv"
    table.write_bytes("path;id;position\na.xyt;Zoë;2\nb.xyt;bob;\nc.xyt;cy;\n".encode("cp1252"))
    with pytest.raises(whorl.FormatError):
        gallery.enroll_manifest(table)
    with pytest.warns(whorl.WhorlWarning, match="c.xyt"):
        done = gallery.enroll_manifest(table, encoding="cp1252", skipped=tmp_path / "retry.csv")
    assert [each.outcome for each in done] == ["enrolled", "enrolled", "skipped"]
    assert "cy" in (tmp_path / "retry.csv").read_text()
    [pair] = gallery.duplicates()
    assert (pair.later.id, pair.later.position, pair.earlier.id) == ("Zoë", 2, "ann")
    assert gallery.duplicates("bob") == []
    assert [each.id for each in gallery.people(find="lee 1975")] == ["ann"]

    write_print("tree/x/1.xyt", 3)
    [stored] = gallery.enroll_files(tmp_path / "tree", id_from="path", impression=1)
    assert gallery.person(stored.id).prints[0].impression == 1 and stored.id == "x/1"


def test_a_backup_and_an_export_hold_the_gallery_and_damage_is_found(gallery, tmp_path):
    pixels = whorl.synth_image(1)
    gallery.enroll(pixels, id="bob", fast=True)
    assert (gallery.image(2) == pixels).all()
    assert (
        gallery.backup(tmp_path / "copy").prints == gallery.export(tmp_path / "files").prints == 2
    )
    assert list(whorl.Gallery(tmp_path / "copy").people()) == list(gallery.people())
    again = whorl.Gallery(tmp_path / "again", create=True)
    again.enroll_manifest(tmp_path / "files/manifest.csv", fast=True)
    assert again.template(2) == gallery.template(2)
    assert gallery.reextract(fast=True).prints == 0
    assert gallery.reextract().prints == 1
    with pytest.raises(whorl.Error, match="copy"):
        gallery.backup(tmp_path / "copy")

    next(each for each in (gallery.path / "sources").rglob("*") if each.is_file()).unlink()
    with pytest.warns(whorl.WhorlWarning, match="faults: 1"):
        checked = gallery.check()
    assert not checked and checked.faults[0].kind == "source"


def test_the_audit_log_is_read_and_verified(gallery):
    gallery.search(gallery.template(1))
    search, *_ = gallery.audit_log(actor="Ola")
    assert (search.kind, search.candidates[0].id, len(search.probes[0])) == ("search", "ann", 64)
    assert gallery.verify_audit_log(expect=search.hash) == search.hash
    gallery.remove("ann", reason="court order")
    assert next(gallery.audit_log(kind="search")).candidates[0].id is None
    assert list(gallery.audit_log(until="2001")) == []
    with closing(sqlite3.connect(gallery.path / "audit.sqlite")) as log, log:
        for (name,) in log.execute(
            "SELECT name FROM sqlite_schema WHERE type = 'trigger'"
        ).fetchall():
            log.execute(f"DROP TRIGGER {name}")
        log.execute("UPDATE entries SET actor = 'Eve'")
    with pytest.raises(whorl.DamagedError):
        gallery.verify_audit_log()


def test_users_and_tokens_are_the_commands(cli, gallery):
    assert gallery.users() == gallery.tokens() == []
    gallery.add_user("Ana Ruiz", role="examiner", password="seven whorls and an arch")
    gallery.update_user("ana ruiz", role="reader", disabled=True)
    [user] = gallery.users()
    [row] = cli("user", "list", gallery.path, "--format", "csv").rows
    assert (user.name, user.role, user.disabled) == (row["name"], row["role"], True)
    with pytest.raises(whorl.ArgumentError):
        gallery.add_user("Ben", role="examiner", password="short")
    assert len(gallery.issue_token("livescan", role="booking", days=1)) >= 32
    gallery.revoke_token(gallery.tokens()[0].number)
    assert gallery.tokens()[0].revoked < gallery.tokens()[0].expires


def test_liveness_is_evaluated_as_by_the_command(cli, tmp_path):
    make_set(tmp_path)
    clips = {"live": {}, "attack": {}}
    for kind, people in clips.items():
        for path in sorted((tmp_path / kind).iterdir()):
            people.setdefault(path.stem.split("_")[0], []).append(path)
    rates = whorl.evaluate_liveness(**clips, box=tuple(map(int, BOX[1].split(","))))
    flags = ["--live", "live", "--attack", "attack", *BOX, "--format", "json"]
    shown = cli("liveness", "eval", *flags, cwd=tmp_path).json
    assert rates.people == shown["people"]
    assert len(rates.verdicts) == sum(
        len(each) for people in clips.values() for each in people.values()
    )
    with pytest.raises(whorl.Error, match="absent.xml"):
        whorl.LivenessModel.train(
            live=tmp_path / "live", attack=tmp_path / "attack", cascade="absent.xml"
        )
    assert rates.hter == pytest.approx(shown["hter"], abs=1e-4)


def test_doctor_finds_the_commands_parts(cli):
    found = {part.name: part.found for part in whorl.doctor()}
    assert found and all((name in cli.found) == present for name, present in found.items())
