"""Liveness, on simulated clips: a live "face" is a smooth texture, and an attack adds stripes."""

import csv
import shutil
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

SIDE = 96
BOX = ("--box", "8,8,80,80")
PEOPLE = ["ann", "bob", "cy"]
sanitized = pytest.mark.sanitized


def simulate(seed, attack=False, frames=24):
    """Full-range Y, Cb and Cr, as frames x 3 x SIDE x SIDE."""
    noise = np.random.default_rng(seed).normal(size=(frames, 3, SIDE, SIDE))
    texture = gaussian_filter(noise, (2, 0, 3, 3), mode="wrap")
    texture *= np.array([30, 8, 8])[:, None, None] / texture.std()
    if attack:
        texture += 6 * np.sin(np.arange(SIDE) + np.arange(frames)[:, None, None, None])
    return np.clip(128 + texture, 0, 255).astype(np.uint8)


def save(path, clip):
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = "444" if clip.shape[1] == 3 else "mono"
    header = f"YUV4MPEG2 W{clip.shape[3]} H{clip.shape[2]} F25:1 C{kind} XCOLORRANGE=FULL\n"
    path.write_bytes(header.encode() + b"".join(b"FRAME\n" + each.tobytes() for each in clip))
    return path


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)], check=True)


def classes(folder):
    return "--live", folder / "live", "--attack", folder / "attack"


def make_set(folder, name="{person}_1.y4m", people=PEOPLE, channels=3):
    for seed, person in enumerate(people):
        for attack, kind in enumerate(["live", "attack"]):
            clip = simulate(2 * seed + attack, attack)[:, :channels]
            save(folder / kind / name.format(person=person, seed=seed), clip)
    return folder


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    return make_set(tmp_path_factory.mktemp("clips"))


@pytest.fixture(scope="module")
def model(whorl, clips):
    whorl("liveness", "train", clips / "model", *classes(clips), *BOX)
    return clips / "model"


@pytest.fixture
def check(whorl, model):
    def run(*paths, model=model, box=BOX, **options):
        """Unless a status is given, it must be the one that the decisions call for."""
        words = ("liveness", "check", model, *box, "--format", "csv", *paths)
        result = whorl(*words, **{"status": None} | options)
        if "status" not in options:
            all_live = {row["decision"] for row in result.rows} == {"live"}
            assert result.status == (0 if all_live else 4), result.err
        return result

    return run


def evaluate(whorl, folder, *flags, **options):
    return whorl("liveness", "eval", *classes(folder), *BOX, "--format", "json", *flags, **options)


@sanitized
@pytest.mark.parametrize("recipe", ["motion", "ycbcr", "hsv", "colour", "motion+ycbcr", "all"])
def test_each_recipe_tells_new_clips_apart(whorl, clips, check, tmp_path, recipe):
    made = tmp_path / "model"
    trained = whorl("liveness", "train", made, *classes(clips), *BOX, "--recipe", recipe)
    assert (recipe in trained.out.split(), trained.err) == (True, "")
    save(tmp_path / "new/a.y4m", simulate(90))
    save(tmp_path / "new/b.y4m", simulate(91, attack=True))
    live, attack = check(tmp_path / "new", model=made).rows
    assert (live["decision"], attack["decision"]) == ("live", "attack")
    assert float(live["score"]) > 0 > float(attack["score"])


@sanitized
@pytest.mark.parametrize(
    ("change", "box", "reason"),
    [
        (lambda clip: clip[:14], BOX, "too few frames: 14"),
        (lambda clip: clip, ("--box", "0,0,47,80"), "face too small"),
        (lambda clip: clip * 0 + 128, (), "no face"),
        (lambda clip: clip * 0 + clip[:, :, :1, :1], BOX, "blank"),
        (lambda clip: clip[[0] * 24], BOX, "frozen"),
        (lambda clip: clip[[0] * 30 + [9] * 30 + [18] * 30], BOX, "frozen"),
        (lambda clip: clip[:, :1], BOX, "grey video"),
        (lambda clip: np.concatenate([clip[:, :1], clip[:, 1:] * 0 + 128], 1), BOX, "grey video"),
    ],
)
def test_what_cannot_be_judged_says_why(check, tmp_path, change, box, reason):
    (row,) = check(save(tmp_path / "a.y4m", change(simulate(90))), box=box).rows
    assert (row["decision"], row["score"]) == ("cannot-judge", "")
    assert reason in row["reason"]


def test_the_status_is_0_only_if_every_clip_is_live(check, tmp_path):
    live = save(tmp_path / "live.y4m", simulate(90))
    attack = save(tmp_path / "attack.y4m", simulate(91, attack=True))
    (tmp_path / "no-frames").mkdir()
    check(live, live, status=0)
    check(attack, live, status=4)
    check(live, save(tmp_path / "short.y4m", simulate(90)[:5]), status=4)
    check(attack, tmp_path / "absent.y4m", status=4)
    check(live, tmp_path / "absent.y4m", status=3)
    assert "holds no clips" in check(live, tmp_path / "no-frames", status=3).err


def test_a_compressed_still_is_frozen(check, tmp_path):
    ffmpeg("-i", save(tmp_path / "a.y4m", simulate(90)[[0] * 60]), "-g", 12, tmp_path / "a.mp4")
    assert "frozen" in check(tmp_path / "a.mp4").rows[0]["reason"]


def test_noise_is_not_live_whichever_way_the_bias_leans(whorl, clips, check, tmp_path):
    swapped = tmp_path / "swapped"
    whorl(
        "liveness", "train", swapped, "--live", clips / "attack", "--attack", clips / "live", *BOX
    )
    noise = np.random.default_rng(1).integers(256, size=(24, 3, SIDE, SIDE), dtype=np.uint8)
    path = save(tmp_path / "noise.y4m", noise)
    decisions = {check(path, model=each).rows[0]["decision"] for each in (clips / "model", swapped)}
    assert decisions == {"attack", "cannot-judge"}


@sanitized
def test_every_kind_of_input_gives_the_same_score(whorl, check, tmp_path):
    made = tmp_path / "model"
    grey = make_set(tmp_path, channels=1)
    trained = whorl("liveness", "train", made, *classes(grey), *BOX, "--format", "json")
    assert trained.json["recipe"] == "motion"
    clip = simulate(90)[:, :1]
    y4m = save(tmp_path / "in/a.y4m", clip)
    (tmp_path / "in/a.raw").write_bytes(clip.tobytes())
    (tmp_path / "in/frames").mkdir()
    for number, frame in enumerate(clip):
        Image.fromarray(frame[0]).save(tmp_path / f"in/frames/frame{number}.png")
    uneven = (
        "-vf",
        "setpts=N*N/TB/500+N/TB/100",
        "-fps_mode",
        "passthrough",
        "-enc_time_base",
        "1:1000",
    )
    ffmpeg("-i", y4m, *uneven, "-c:v", "ffv1", tmp_path / "in/uneven.mkv")
    rows = check(tmp_path / "in", "--size", f"{SIDE}x{SIDE}", model=made).rows
    rows += check("/dev/stdin", model=made, input=y4m.read_bytes()).rows
    assert len(rows) == 5
    assert {(row["score"], row["frames"]) for row in rows} == {(rows[0]["score"], "24")}


def test_rotation_flags_are_applied(check, tmp_path):
    clip = simulate(90)[:, :, :, :88]
    upright = save(tmp_path / "upright.y4m", clip)
    lossless = ("-pix_fmt", "yuvj444p", "-qp", 0)
    ffmpeg("-i", save(tmp_path / "a.y4m", np.rot90(clip, 1, (2, 3))), *lossless, tmp_path / "a.mp4")
    # The track header's matrix, as a phone held upright writes it.
    movie = bytearray((tmp_path / "a.mp4").read_bytes())
    start = movie.rindex(b"tkhd") + 44
    movie[start : start + 20] = np.array([0, 1 << 16, 0, -1 << 16, 0], ">i4").tobytes()
    (tmp_path / "a.mp4").write_bytes(movie)
    expected, turned = check(upright, tmp_path / "a.mp4").rows
    assert turned["score"] == expected["score"] != ""


@sanitized
def test_odd_names_stay_files_and_bad_clips_are_skipped(check, clips, tmp_path):
    ffmpeg("-i", clips / "live/ann_1.y4m", "-c:v", "ffv1", tmp_path / "a.mkv")
    whole = (tmp_path / "a.mkv").read_bytes()
    good = ["-i.mkv", "pipe:0", "concat:a|b", "it's $HOME; 100%d.mkv"]
    bad = {"cut.mkv": whole[: len(whole) * 9 // 10], "empty.mp4": b"", "letter.mp4": b"Dear Ann,"}
    for name, content in (bad | dict.fromkeys(good, whole)).items():
        (tmp_path / name).write_bytes(content)
    result = check("--", *bad, "absent.mp4", *good, cwd=tmp_path, status=3)
    assert [row["clip"].lstrip("'") for row in result.rows] == good
    assert {row["decision"] for row in result.rows} == {"live"}
    assert all(f"whorl: {name}: " in result.err for name in [*bad, "absent.mp4"])


@sanitized
def test_a_long_clip_is_judged_from_end_to_end(check, tmp_path):
    live, attack = simulate(90), simulate(91, attack=True)
    (row,) = check(save(tmp_path / "a.y4m", np.concatenate([live] * 17 + [attack] * 50))).rows
    assert (row["decision"], row["frames"]) == ("attack", "1608")
    assert 64 < int(row["windows"]) <= 128


@sanitized
def test_a_box_must_fit(check, clips):
    assert "does not fit" in check(clips / "live", box=("--box", "17,0,80,80"), status=1).err
    assert "X,Y,W,H" in check(clips / "live", box=("--box", "1,2,3"), status=2).err


def resealed(body):
    return body + zlib.crc32(body).to_bytes(4, "big")


@sanitized
@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda file: file[:-1], "damaged"),
        (lambda file: file[:99] + bytes([file[99] ^ 1]) + file[100:], "damaged"),
        (lambda file: resealed(file[:-6]), "damaged"),
        (lambda file: resealed(file[:22] + b"\x7f\xc0\0\0" + file[26:-4]), "damaged"),
        (lambda file: file[:9] + b"\2" + file[10:], "newer_version"),
        (lambda file: resealed(file[:10] + b"\x63" + file[11:-4]), "newer_version"),
        (lambda file: b"", "unknown_format"),
    ],
)
def test_a_spoilt_model_is_refused(whorl, model, clips, tmp_path, spoil, code):
    (tmp_path / "model").write_bytes(spoil(model.read_bytes()))
    words = ("liveness", "check", tmp_path / "model", clips / "live", "--format", "json")
    assert whorl(*words, status=1).json["error"]["code"] == code


@sanitized
def test_training_skips_bad_clips_and_replaces_only_models(whorl, model, tmp_path):
    make_set(tmp_path)
    short = save(tmp_path / "live/short.y4m", simulate(9, frames=5))
    train = ("liveness", "train", *classes(tmp_path), *BOX)
    assert "short.y4m: too few frames" in whorl(*train, tmp_path / "model", status=3).err
    assert (tmp_path / "model").read_bytes() == model.read_bytes()
    assert "not replaced" in whorl(*train, short, status=1).err
    assert "both as live" in whorl(*train, "--live", tmp_path, tmp_path / "m", status=1).err


@sanitized
def test_evaluation_counts_each_outcome(whorl, tmp_path):
    make_set(tmp_path, people=[f"p{number}" for number in range(12)])
    save(tmp_path / "attack/P0_good.y4m", simulate(90))
    save(tmp_path / "live/p1_short.y4m", simulate(91, frames=5))
    result = evaluate(whorl, tmp_path).json
    outcomes = ["attacks_judged", "attacks_accepted", "live_judged", "live_rejected"]
    assert [result[name] for name in outcomes] == [13, 1, 12, 0]
    assert (result["live_cannot_judge"], result["people"], result["folds"]) == (1, 12, 10)
    rates = [result["apcer"], result["bpcer"], result["hter"]]
    assert rates == pytest.approx([1 / 13, 0, 1 / 26], abs=1e-4)


def test_a_person_is_scored_by_a_model_that_never_saw_them(whorl, clips, check, tmp_path):
    evaluate(whorl, clips, "--scores", tmp_path / "scores.csv")
    with open(tmp_path / "scores.csv", newline="") as file:
        scores = {
            row["clip"]: row["score"] for row in csv.DictReader(file) if row["person"] == "bob"
        }
    shutil.copytree(clips, tmp_path / "rest", ignore=shutil.ignore_patterns("bob*"))
    whorl("liveness", "train", tmp_path / "model", *classes(tmp_path / "rest"), *BOX)
    assert len(scores) == 2
    assert {
        row["clip"]: row["score"] for row in check(*scores, model=tmp_path / "model").rows
    } == scores


@sanitized
def test_people_come_from_folders_or_a_manifest(whorl, tmp_path):
    nested = evaluate(whorl, make_set(tmp_path / "nested", "{person}/take_1.y4m")).json
    assert (nested["person_from"], nested["people"]) == ("folder", 3)

    flat = make_set(tmp_path / "flat", "{seed}.y4m")
    assert "cannot keep people apart" in evaluate(whorl, flat, status=1).err
    rows = [f"{who};{kind}\\{n}.y4m" for kind in ("live", "attack") for n, who in enumerate("aab")]
    (flat / "people.csv").write_text("\r\n".join(["Person;Clip", *rows]))
    listed = evaluate(whorl, flat, "--manifest", flat / "people.csv").json
    assert (listed["person_from"], listed["people"]) == ("manifest", 2)
    (flat / "people.csv").write_text("\r\n".join(["Person;Clip", *rows, "c;live/0.y4m"]))
    assert (
        "both 'a' and 'c'" in evaluate(whorl, flat, "--manifest", flat / "people.csv", status=1).err
    )


@sanitized
def test_one_name_written_in_several_ways_is_one_person(whorl, tmp_path):
    make_set(tmp_path, people=["Jos\u00e9 Lee", "JOSE\u0301\u00a0LEE", "jos\u00e9lee ", "bob"])
    assert evaluate(whorl, tmp_path).json["people"] == 2


@sanitized
def test_evaluation_refuses_when_people_would_mix(whorl, tmp_path):
    one = make_set(tmp_path / "one", "ann_{seed}.y4m")
    assert "every live clip is of 'ann'" in evaluate(whorl, one, status=1).err
    copied = make_set(tmp_path / "copied")
    shutil.copy(copied / "live/ann_1.y4m", copied / "live/dee_1.y4m")
    assert "are the same video" in evaluate(whorl, copied, status=1).err


def test_real_videos_beat_chance_with_one_person_left_out(whorl, data):
    result = whorl("liveness", "eval", *classes(data / "face"), "--format", "json").json
    assert (result["live_judged"], result["attacks_judged"], result["folds"]) == (7, 4, 8)
    assert result["hter"] < 0.5
