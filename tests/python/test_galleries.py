"""Enrolling and searching, in a gallery and in memory."""

import hashlib
import shutil
from datetime import datetime, timezone

import pytest
from agreement import assert_same_candidates

import whorl
from whorl import _index, _records


@pytest.fixture
def gallery(tmp_path):
    with whorl.Gallery(tmp_path / "g.whorl", create=True, actor="ann") as made:
        yield made


@pytest.fixture
def staffed(gallery, write_print):
    """Six people: p0 to p3 known and the rest staff, each by finger 1 or 2."""
    for i in range(6):
        collection = "staff" if i > 3 else None
        gallery.enroll(write_print(f"p{i}.xyt", i), position=1 + i % 2, collection=collection)
    return gallery


def search_rows(cli, *arguments):
    return cli("search", *arguments, "--format", "json").json["results"]


def test_a_latent_search_is_the_commands_and_is_logged_alike(
    cli, enrolled, synthetic, mates, tmp_path
):
    path = shutil.copytree(enrolled, tmp_path / "copy.whorl")
    mark = min((synthetic / "marks").iterdir())
    rows = search_rows(cli, path, mark, "--latent", "--top", 3, "--actor", "ann")
    found = whorl.Gallery(path, actor="ann").search(mark, latent=True, top=3)
    assert_same_candidates(found, rows)
    assert found[0].id == mates[mark.stem]

    *_, theirs, ours = cli("gallery", "log", path, "--format", "csv").rows
    assert ours["probe"] == hashlib.sha256(mark.read_bytes()).hexdigest()
    assert {key for key in ours if ours[key] != theirs[key]} <= {"entry", "time", "hash"}


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"exhaustive": True}, ["--exhaustive"]),
        ({"positions": [2, 7]}, ["--position", "2,7"]),
        ({"collection": "staff", "fpir": 1}, ["--collection", "staff", "--fpir", 1]),
        ({"rotation": 10, "device": "cpu"}, ["--rotation", 10]),
        ({"orientation": 70, "mirrored": "maybe"}, ["--orientation", 70, "--mirrored", "maybe"]),
    ],
)
def test_options_of_a_search_are_the_commands(cli, staffed, tmp_path, options, flags):
    probe = tmp_path / "p1.xyt"
    rows = search_rows(cli, staffed.path, probe, *flags)
    assert_same_candidates(staffed.search(probe, **options), rows)

    index = whorl.Index()
    for person in staffed.people():
        [stored] = person.prints
        features = staffed.template(stored.number)
        index.add(person.id, features, position=stored.position, collection=person.collection)
    from_zero = [row | {"print": row["print"] - 1} for row in rows]
    assert_same_candidates(index.search(probe, **options), from_zero)


def test_a_real_latent_finds_its_mate(data, gallery):
    gallery.enroll_files([data / "latent/rolled.png", data / "gallery/a021_02.png"], fast=True)
    mark = data / "latent/latent.png"
    found = gallery.search(mark, latent=True)
    assert (found[0].id, found[0].is_hit) == ("rolled", True)


def test_a_files_markup_steers_the_search(cli, gallery, pixels, image, tmp_path):
    gallery.enroll(pixels[:, ::-1], id="reversed", fast=True)
    mark = tmp_path / "mark.lffs"
    cli("extract", image, "-o", mark, "--fast", "--latent", "--mirrored", "maybe")
    found = gallery.search(mark, fast=True)
    assert found[0].mirrored and found[0].is_hit
    assert_same_candidates(found, search_rows(cli, gallery.path, mark, "--fast"))
    assert not gallery.search(mark, fast=True, mirrored=False)[0].mirrored


def test_a_batch_goes_on_past_bad_files(cli, gallery, write_print, unusable, tmp_path):
    good = [write_print(f"cards/c{i}.xyt", i) for i in range(3)]
    with pytest.warns(whorl.WhorlWarning, match="skipped") as caught:
        done = gallery.enroll_files([*unusable, tmp_path / "cards"])
    assert [each.error.code for each in done[:-3]] == list(unusable.values())
    assert len(caught) == len(unusable)
    assert [(each.path, each.id, each.outcome) for each in done[-3:]] == [
        (str(path), path.stem, "enrolled") for path in good
    ]
    again = cli("enroll", gallery.path, tmp_path / "cards", "--format", "csv").rows
    assert {row["outcome"] for row in again} == {"already_there"}


def test_one_person_from_enrolment_to_erasure(cli, gallery, pixels, features, write_print):
    assert gallery.search(features) == []
    name = "Zoë/1.5"
    done = gallery.enroll(pixels, id=name, position=7, metadata={"born": "1970", "é": "'; --"})
    assert (done.id, done.outcome, done.quality) == (name, "enrolled", features.quality)
    assert gallery.enroll(pixels, id=name, position=7).outcome == "already_there"
    other = write_print("other.xyt", 1).read_bytes()
    with pytest.raises(whorl.ConflictError):
        gallery.enroll(other, id=name)
    gallery.enroll(whorl.Template.from_bytes(other), id=name, if_taken="add", keep_images=False)

    person = gallery.person(name)
    assert (person.collection, person.metadata) == ("known", {"born": "1970", "é": "'; --"})
    first, second = person.prints
    assert (first.position, first.minutia_count) == (7, len(features.minutiae))
    assert first.enrolled <= datetime.now(timezone.utc)
    assert gallery.template(first.number) == features
    assert gallery.search(features)[0].print == first.number
    info = gallery.info()
    assert (info.people, info.records, info.prints, info.source_files) == (1, 2, 2, 1)

    assert gallery.remove(name, record=first.record) == 1
    assert [each.print for each in gallery.search(other)] == [second.number]
    assert gallery.enroll(features, id=name, if_taken="replace").outcome == "replaced"
    with pytest.raises(whorl.ArgumentError, match="for good"):
        gallery.remove(name, reason=f"{name} asked")
    assert gallery.remove(name, reason="Order 88") == 1
    assert gallery.search(features) == []
    for call in (gallery.person, gallery.remove):
        with pytest.raises(whorl.NotFoundError):
            call(name)
    assert {
        row["actor"] for row in cli("gallery", "log", gallery.path, "--format", "csv").rows
    } == {"ann"}


def test_metadata_is_changed_only_when_asked(tmp_path, write_print):
    gallery, file = whorl.Gallery(tmp_path / "g", create=True), write_print("ann.xyt", 1)
    gallery.enroll(file, metadata={"name": "Ann"})
    with pytest.raises(whorl.ConflictError, match="'name'"):
        gallery.enroll(file, metadata={"name": "Other"})
    assert gallery.person("ann").metadata == {"name": "Ann"}
    with pytest.warns(whorl.WhorlWarning, match="'name' was changed"):
        gallery.enroll(file, metadata={"name": "Other"}, update_metadata=True)
    assert gallery.person("ann").metadata == {"name": "Other"}


def test_a_lost_log_is_warned_of(tmp_path, write_print):
    whorl.Gallery(tmp_path / "g", create=True).enroll(write_print("ann.xyt", 1))
    (tmp_path / "g/audit.sqlite").unlink()
    with pytest.warns(whorl.WhorlWarning, match="audit log was lost"):
        whorl.Gallery(tmp_path / "g")


def test_people_come_in_pages(staffed, monkeypatch):
    monkeypatch.setattr(_records, "PAGE", 2)
    assert [person.id for person in staffed.people()] == [f"p{i}" for i in range(6)]
    assert [person.id for person in staffed.people(collection="staff")] == ["p4", "p5"]


def test_new_prints_meet_the_unsolved_latents(cli, gallery, write_print):
    mark = write_print("mark.xyt", 1)
    cli("latent", "add", gallery.path, mark, "--case", "c", "--exhibit", "e")
    with pytest.warns(whorl.WhorlWarning, match="new hits on unsolved latents: 1"):
        gallery.enroll(mark, id="suspect")
    assert cli("hits", "list", gallery.path, "--format", "csv").rows[0]["id"] == "suspect"


def test_only_a_named_log_must_work(staffed, tmp_path):
    probe = tmp_path / "p1.xyt"
    with pytest.raises(whorl.Error, match="absent"):
        whorl.Gallery(staffed.path, audit_log=tmp_path / "absent/log").search(probe)
    log = staffed.path / "audit.sqlite"
    log.write_bytes(b"not a database, " * 99)
    with pytest.warns(whorl.WhorlWarning, match="not logged"):
        assert staffed.search(probe)[0].id == "p1"


def test_mistakes(gallery, features, tmp_path):
    with pytest.raises(FileNotFoundError):
        whorl.Gallery(tmp_path / "absent.whorl")
    with pytest.raises(whorl.ArgumentError, match="give id="):
        gallery.enroll(features)
    with pytest.raises(whorl.ArgumentError, match="enroll_files"):
        gallery.enroll(tmp_path)
    with pytest.raises(whorl.FormatError):
        gallery.enroll(b"Dear examiner,", id="a")
    for options in [{"top": 0}, {"rotation": 181}, {"positions": []}, {"fpir": 0}]:
        with pytest.raises(whorl.ArgumentError, match=next(iter(options))):
            gallery.search(features, **options)
    with pytest.raises(whorl.ArgumentError, match="position"):
        whorl.Index().add("a", features, position=100)


def test_a_closed_gallery_refuses_everything(gallery, features):
    gallery.close()
    gallery.close()
    for call in [
        gallery.info,
        lambda: gallery.search(features),
        lambda: gallery.enroll(features, id="a"),
        lambda: gallery.enroll_files([]),
        lambda: gallery.remove("a"),
        lambda: gallery.template(1),
        lambda: next(gallery.people()),
    ]:
        with pytest.raises(ValueError, match="closed"):
            call()


def test_an_index_grows_between_searches(write_print, monkeypatch):
    monkeypatch.setattr(_index, "BATCH", 2)
    index = whorl.Index()
    prints = [whorl.extract(write_print(f"{i}.xyt", i)) for i in range(8)]
    assert index.search(prints[0]) == []
    for number, features in enumerate(prints):
        assert index.add(f"p{number}", features) == number
        if number in (4, 7):
            assert [index.search(each)[0].print for each in prints[: number + 1]] == list(
                range(len(index))
            )


def test_gpus_are_checked_at_once(tmp_path):
    with pytest.raises(whorl.DeviceError, match="GPU 99"):
        whorl.Gallery(tmp_path / "new", create=True, gpus=[99])
    for wrong in ([], [-1], [0] * 17):
        with pytest.raises(whorl.ArgumentError, match="must be"):
            whorl.Index(gpus=wrong)
