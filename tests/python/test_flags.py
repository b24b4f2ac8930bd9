"""The command's rarer flags have keywords that give the same results."""

import io
import warnings

import numpy as np
import pytest
from cli.test_liveness import SIDE, save, simulate
from PIL import Image

import whorl


@pytest.mark.parametrize(("command", "output"), [("extract", "a.wht"), ("enhance", "a.png")])
def test_stages(cli, image, tmp_path, command, output):
    cli(command, image, "-o", tmp_path / output, "--step", 16, "--stages", tmp_path / "stages")
    seen = []
    getattr(whorl, command)(image, step=16, stages=lambda *stage: seen.append(stage))
    files = sorted((tmp_path / "stages").iterdir())
    assert len(seen) > 2
    for (name, pixels), file in zip(seen, files, strict=True):
        assert name == file.stem[3:] and np.array_equal(pixels, Image.open(file))
    with pytest.raises(ZeroDivisionError):
        getattr(whorl, command)(image, fast=True, stages=lambda *_: 1 / 0)


def converted(*arguments, **options):
    """The bytes, and the notes without their file's name."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        content = whorl.convert(*arguments, **options)
    return content, [str(each.message).split(": ", 1)[1] for each in caught]


def test_converting_gives_the_commands_notes(cli, image, pixels, features, tmp_path):
    colour, template, out = tmp_path / "colour.png", tmp_path / "a.wht", tmp_path / "out"
    Image.fromarray(np.dstack([pixels, pixels, pixels // 2])).save(colour, dpi=(500, 500))
    template.write_bytes(features.to_bytes())
    for source, format, lost in (colour, "wsq", "colour"), (template, "xyt", "ridge maps"):
        said = cli("convert", source, out, "--to", format, "--format", "json").json
        assert converted(source, format) == (out.read_bytes(), said["inputs"][0]["notes"])
        assert lost in said["inputs"][0]["notes"][0]
    assert converted(image, "png")[1] == []

    posed = whorl.Probe(image, orientation=10)
    flags = "--to", "iso", "--orientation", 10, "--position", 7, "--fast", "--format", "json"
    said = cli("extract", image, "-o", out, *flags).json
    content, notes = converted(posed, "iso", extract=True, positions=[7], fast=True)
    assert (content, notes) == (out.read_bytes(), said["inputs"][0]["notes"])


def test_several_fingers_are_one_image_only_to_enhance(image, pixels):
    sheet = np.full((pixels.shape[0] + 200, 2 * pixels.shape[1] + 500), 255, np.uint8)
    for left in 100, pixels.shape[1] + 400:
        sheet[100:-100, left : left + pixels.shape[1]] = pixels
    with pytest.raises(whorl.ArgumentError, match="holds 2 prints; choose one with print_number"):
        whorl.extract(sheet, ppi=500, fast=True)
    assert whorl.enhance(sheet, ppi=500).shape == sheet.shape


def test_reading_and_enrolling(image, pixels, write_print, tmp_path):
    [raw] = whorl.inspect(pixels.tobytes(), size=pixels.shape[::-1], ppi=(500, 600)).prints
    assert (raw.ppi, raw.ppi_y) == (500, 600)
    gallery = whorl.Gallery(tmp_path / "g", create=True, gpu_memory=64)
    gallery.enroll(write_print("a.xyt", 1), full_name="Ann Archer", born="19750620")
    assert gallery.person("a").metadata == {"name": "Ann Archer", "born": "1975-06-20"}
    with pytest.raises(whorl.ArgumentError):
        gallery.enroll(write_print("b.xyt", 2), born="20/06/1975")
    (tmp_path / "all.csv").write_text("path,id\na.xyt,a\nb.xyt,b\n")
    estimate = gallery.estimate(manifest=tmp_path / "all.csv")
    assert (estimate.files, estimate.already_there) == (2, 1)
    for call in gallery.search, gallery.enroll, whorl.extract, whorl.inspect, whorl.Probe:
        with pytest.raises(TypeError, match="'latnet'"):
            call(image, latnet=True)


def test_changes_of_accounts_go_into_the_gallerys_own_log(tmp_path):
    gallery = whorl.Gallery(tmp_path / "g", create=True, audit_log=tmp_path / "elsewhere")
    gallery.issue_token("livescan")
    assert [each.kind for each in whorl.Gallery(gallery.path).audit_log()] == ["token_issue"]
    assert not (tmp_path / "elsewhere").exists()


def test_a_kernel_and_a_table_of_codes_come_from_files(cli, pixels, tmp_path):
    (tmp_path / "k.txt").write_text("0 0 1\n")
    pages = io.BytesIO()
    Image.new("L", (9, 9)).save(
        pages, "tiff", save_all=True, append_images=[Image.fromarray(pixels)]
    )
    filtered = whorl.filter(pages.getvalue(), tmp_path / "k.txt", print_number=2)
    assert np.array_equal(filtered, whorl.filter(pixels, np.array([[0, 0, 1]])))

    clip = save(tmp_path / "clip.y4m", simulate(9)[:7, :, :24, :24])
    (tmp_path / "odd.txt").write_text("".join(f"{code % 2}\n" for code in range(16)))
    counts = whorl.lbptop(clip, points=4, margin=3, time_margin=2, table=tmp_path / "odd.txt")
    plain = whorl.lbptop(clip, points=4, margin=3, time_margin=2)
    assert list(counts.xt) == [plain.xt[0::2].sum(), plain.xt[1::2].sum()]
    assert counts.xy.sum() == 18 * 18 * 3


def test_raw_video_is_read_at_a_given_size(tmp_path):
    wide = simulate(9)[:5, 0, :20, :30]
    (tmp_path / "clip.raw").write_bytes(wide.tobytes())
    counts = whorl.lbptop(tmp_path / "clip.raw", size=(30, 20))
    assert np.array_equal(counts.features, whorl.lbptop(wide).features)
    with pytest.raises(whorl.ArgumentError, match="width, height"):
        whorl.lbptop(wide.tobytes(), size=(5, 20, 30))

    live, attack = ([simulate(seed, kind)[:, 0] for seed in range(3)] for kind in (False, True))
    raw_live, raw_attack = ([clip.tobytes() for clip in clips] for clips in (live, attack))
    box = 8, 8, 80, 80
    raw = {"box": box, "size": (SIDE, SIDE)}
    expected = whorl.LivenessModel.train(live=live, attack=attack, box=box).check(live[0], box=box)
    model = whorl.LivenessModel.train(live=raw_live, attack=raw_attack, **raw)
    assert expected and model.check(raw_live[0], **raw) == expected
    people = [{str(n): [clip] for n, clip in enumerate(clips)} for clips in (raw_live, raw_attack)]
    rates = whorl.evaluate_liveness(live=people[0], attack=people[1], **raw)
    assert (len(rates.verdicts), rates.unjudged) == (6, 0)


def test_synthetic_fingers_go_on_from_the_commands(cli, tmp_path):
    cli("synth", "gallery", tmp_path / "g", "--count", 2, "--seed", 7, "--minutiae", 40)
    gallery, told = whorl.Gallery(tmp_path / "g"), []
    gallery.add_synthetic(3, seed=7, minutiae=40, progress=lambda *step: told.append(step))
    assert [each.id for each in gallery.people()] == [f"synth-7-{n}" for n in range(1, 6)]
    assert told[-1] == (3, 3)
    for finger in 2, 5:
        best = gallery.search(whorl.synth_template(finger, seed=7, minutiae=40))[0]
        assert (best.id, best.is_hit) == (f"synth-7-{finger}", True)
    with pytest.raises(whorl.ArgumentError, match="minutiae, not 1"):
        gallery.add_synthetic(1, minutiae=1)


@pytest.mark.parametrize("call", ["enroll", "enroll_files", "enroll_manifest"])
def test_enrolling_searches_the_latents_at_the_given_rate(tmp_path, call):
    (tmp_path / "a.wht").write_bytes(whorl.synth_template(1).to_bytes())
    (tmp_path / "all.csv").write_text("path,id\na.wht,a\n")
    source = tmp_path / ("all.csv" if call == "enroll_manifest" else "a.wht")

    def with_a_latent(name):
        gallery = whorl.Gallery(tmp_path / name, create=True)
        gallery.add_case("1").add_latent(whorl.synth_template(1, kept=20), exhibit="lift", name="m")
        return gallery, getattr(gallery, call)

    gallery, enroll = with_a_latent("usual")
    with pytest.raises(whorl.ArgumentError, match="fpir"):
        enroll(source, fpir=2)
    assert list(gallery.people()) == []
    with pytest.warns(whorl.WhorlWarning, match="new hits"):
        enroll(source)
    [hit] = gallery.hits()
    gallery, enroll = with_a_latent("strict")
    enroll(source, fpir=hit.fmr / 10)
    assert (len(list(gallery.people())), list(gallery.hits())) == (1, [])
