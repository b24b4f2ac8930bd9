"""Images as they were taken, the examiner's adjustments to them, and the progress of slow work."""

import io
import shutil
from concurrent.futures import ThreadPoolExecutor

import colourings as made
import numpy as np
import pytest
from colourings import deposit_of, photograph, save
from openapi import checked
from PIL import Image
from serving import make_tokens, multipart, serving, wait_until
from test_colour import likeness
from test_reports import Report


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("adjustments")


@pytest.fixture(scope="module")
def gallery(enrolled, folder):
    return shutil.copytree(enrolled, folder / "copy.whorl")


@pytest.fixture(scope="module")
def tokens(whorl, folder):
    return make_tokens(whorl, folder / "tokens")


@pytest.fixture(scope="module")
def server(whorl, gallery, tokens, folder):
    with serving(whorl, gallery, "--tokens", folder / "tokens") as running:
        yield checked(running)


@pytest.fixture(scope="module")
def deposit(probes):
    return deposit_of(probes[0])


@pytest.fixture(scope="module")
def red(deposit, folder):
    return save(photograph(made.red_on_green(deposit)), folder / "red.png")


@pytest.fixture(scope="module")
def woven(deposit, folder):
    """A faint grey mark on a strong weave."""
    weave = 70 * made.stripes(deposit.shape) + 60 * made.chequers(deposit.shape)
    return save(photograph(80 + weave - 35 * deposit)[..., 0], folder / "woven.png")


def pixels_of(answer):
    return np.asarray(Image.open(io.BytesIO(answer.body)), int)


@pytest.fixture
def view(server):
    def of(file, adjust="", **fields):
        upload = server.post("uploads", file=file).json["upload"]
        return pixels_of(server.get(f"uploads/{upload}/view", adjust=adjust, to="png", **fields))

    return of


def deep_file(pixels):
    kind = b"P6" if pixels.ndim == 3 else b"P5"
    head = b"%s %d %d 65535\n" % (kind, *pixels.shape[1::-1])
    return ("deep.pnm", head + pixels.astype(">u2").tobytes())


@pytest.mark.sanitized
def test_a_view_is_the_original_and_a_tile_a_part_of_it(view, red):
    original = np.asarray(Image.open(red), int)
    assert np.array_equal(view(red), original)
    assert np.array_equal(view(red, box="30,50,100,9999"), original[50:, 30:130])
    assert np.array_equal(view(red, "crop:20,40,90,60", box="0,0,64,64"), original[40:64, 20:64])
    means = original[:300, :240].reshape(100, 3, 80, 3, 3).mean((1, 3))
    assert abs(view(red, box="0,0,240,300", side=100) - means).max() <= 0.51


@pytest.mark.parametrize(
    ("adjust", "expected"),
    [
        ("channel:green", lambda rgb: rgb[..., 1]),
        ("channel:grey", lambda rgb: rgb @ (0.299, 0.587, 0.114)),
        ("mix:-1,3,0", lambda rgb: (255 - rgb[..., 0] + 3 * rgb[..., 1]) / 4),
        ("invert", lambda rgb: 255 - rgb),
        ("levels:20,60,2", lambda rgb: 255 * np.clip((rgb - 51) / 102, 0, 1) ** 0.5),
        ("stretch:0", lambda rgb: 255 * (rgb - rgb.min()) / np.ptp(rgb)),
        (" Crop=5,6,70,80;\ninvert  channel:red ", lambda rgb: 255 - rgb[6:86, 5:75, 0]),
    ],
)
def test_a_step_does_what_it_says(view, red, adjust, expected):
    assert abs(view(red, adjust) - expected(np.asarray(Image.open(red), float))).max() <= 0.51


@pytest.mark.parametrize(("white", "levels"), [(65535, "50,50.4"), (4095, "50,56")])
def test_levels_open_up_what_8_bits_would_lose(server, view, white, levels):
    ramp = deep_file(np.tile(np.arange(240) + white // 2 + 2, (40, 1)))
    assert server.post("uploads", file=ramp).json["bits"] == 16
    assert len(np.unique(view(ramp))) <= 16 and abs(view(ramp)[0, 0] - 128) <= 1
    for adjust in f"levels:{levels}", "stretch:0":
        assert len(np.unique(view(ramp, adjust))) > 220


@pytest.mark.sanitized
def test_local_steps_even_out_a_mark_in_shadow(view, deposit, tmp_path):
    light = np.linspace(30, 230, deposit.shape[1])[:, None]
    mark = save(photograph(light - 14 * deposit, noise=0.5)[..., 0], tmp_path / "mark.png")
    assert likeness(view(mark), deposit) < 0.2
    assert likeness(view(mark, "flatten:8"), deposit) > 0.6
    middle = np.s_[200:260, 200:260]
    flat = view(mark, "flatten")[middle].std()
    assert 2 * flat < view(mark, "flatten contrast:32,8")[middle].std()
    assert view(mark, "flatten smooth:3")[middle].std() < flat / 2
    assert view(mark, "flatten sharpen:3,2")[middle].std() > 2 * flat


@pytest.mark.sanitized
def test_a_periodic_background_goes_and_ridges_stay(view, woven, deposit, probes):
    assert likeness(view(woven), deposit) < 0.35
    cleaned = view(woven, "pattern")
    assert likeness(cleaned, deposit) > 0.85
    assert cleaned[:12].std() < view(woven)[:12].std() / 4  # at the very edge too
    assert np.corrcoef(view(probes[0], "pattern").ravel(), view(probes[0]).ravel())[0, 1] > 0.99


def test_adjustments_feed_a_search_and_its_report(whorl, server, gallery, woven, probes, mates):
    before = woven.read_bytes()
    steps = "crop:40,40,2000,2000 pattern stretch"
    flags = ("--latent", "--fast", "--format", "json")
    plain = whorl("verify", woven, probes[0], *flags, status=None).json
    assert plain.get("decision") != "match"
    best = whorl("search", gallery, woven, *flags, "--adjust", steps).json["results"][0]
    assert (best["id"], best["decision"]) == (mates[probes[0].stem], "hit")
    assert woven.read_bytes() == before

    upload = server.post("uploads", file=woven).json["upload"]
    search = {"upload": upload, "latent": True, "fast": True, "adjust": steps}
    assert server.post("search", **search).json["candidates"][0]["score"] == best["score"]
    sentences = server.get(f"uploads/{upload}/picture", adjust=steps).json["adjustments"]
    text = Report(server.post("report", **search).body).text
    assert len(sentences) == 3 and all(each in text for each in sentences)


@pytest.mark.sanitized
def test_what_is_searched_is_what_is_shown_where_it_was(whorl, server, view, red, tmp_path):
    steps = "crop:100,120,200,220 channel:green contrast sharpen"
    searched = pixels_of(server.post("convert", file=red, to="png", adjust=steps))
    whorl("convert", red, tmp_path / "replayed.png", "--adjust", steps)
    assert np.array_equal(Image.open(tmp_path / "replayed.png"), searched)
    whorl("convert", red, tmp_path / "replayed.an2", "--adjust", steps, status=2)
    assert abs(searched[120:340, 100:300] - view(red, steps)).max() <= 1
    found = server.post("extract", file=red, adjust=steps, latent=True, fast=True).json
    assert all(99 <= each["x"] <= 300 and 119 <= each["y"] <= 340 for each in found["minutiae"])


def test_the_best_mix_is_offered_as_steps_and_follows_a_crop(server, view, red, deposit, woven):
    def best_mix(file, **fields):
        upload = server.post("uploads", file=file).json["upload"]
        return server.get(f"uploads/{upload}/best_mix", **fields).json["adjust"]

    assert likeness(view(red, best_mix(red)), deposit) > 0.9
    assert best_mix(woven) is None
    crop = "crop:100,120,200,220"
    mixed = view(red, f"{crop} {best_mix(red, adjust=crop, roi='90,130,180,180')}")
    searched = pixels_of(server.post("convert", file=red, to="png", adjust=crop, latent=True))
    for grey in mixed, searched[120:340, 100:300]:
        assert likeness(grey, deposit[120:340, 100:300]) > 0.9


@pytest.mark.parametrize("bits", [8, 16])
def test_a_transaction_holds_the_original(whorl, view, deposit, tmp_path, bits):
    pixels = photograph(made.red_on_green(deposit), dtype=f"uint{bits}")
    mark, first, second = tmp_path / "mark.ppm", tmp_path / "first.an2", tmp_path / "second.an2"
    mark.write_bytes(deep_file(pixels)[1]) if bits == 16 else save(pixels, mark)
    whorl("extract", mark, "--latent", "--fast", "--ppi", 500, "-o", first, "--field", "2.010=C-7")
    assert "mix of channels" in whorl("extract", first, "--fast", "-o", second).err
    assert b"C-7" in second.read_bytes()
    for saved in first, second:
        assert np.array_equal(view(saved, "levels:23,24"), view(mark, "levels:23,24"))


@pytest.mark.parametrize(
    ("adjust", "complaint"),
    [
        ("blur", "the steps are crop"),
        ("levels:10, 80", "WHITE is a number"),
        ("levels:10,80,1,5", "write levels:BLACK,WHITE"),
        ("levels:80,10", "below WHITE"),
        ("crop:1,2,3", "write crop:X,Y,W,H"),
        ("crop:9000,0,10,10", "lies off the picture"),
        ("crop:0,0,200,31 pattern", "at least 32 pixels each way, and is given 200 x 31"),
        ("contrast:nan", "SIZE is a whole number"),
        ("mix:0,0,0", "cannot all be 0"),
        ("channel:cyan", "red, green, blue or grey"),
        (33 * "invert ", "over 32"),
        (1025 * " ", "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_step_is_named(server, red, adjust, complaint):
    assert complaint in server.post("extract", file=red, adjust=adjust, status=400).message


@pytest.mark.sanitized
def test_every_step_takes_its_smallest_picture_and_a_blank(view, tmp_path):
    blank = save(np.full((70, 90, 3), 77, np.uint8), tmp_path / "blank.png")
    steps = "stretch contrast flatten:1000 smooth:100 sharpen channel:red"
    for first in "crop:0,0,1,1", "crop:0,0,32,32 pattern", "pattern":
        assert set(view(blank, f"{first} {steps}").ravel()) == {77}


@pytest.mark.sanitized
def test_an_upload_tells_whether_its_scale_is_known_and_is_its_senders(
    server, tokens, red, tmp_path
):
    facts = server.post("uploads", file=red, token=tokens["search"]).json
    assert (facts["ppi"], facts["scale_known"], facts["channels"]) == (500, True, 3)
    assert facts["histogram"][2] == Image.open(red).histogram()[512:]
    server.get(f"uploads/{facts['upload']}/view", token=tokens["search"])
    server.get(f"uploads/{facts['upload']}/view", status=404)
    server.post("search", upload=facts["upload"], status=404)
    camera = save(np.asarray(Image.open(red)), tmp_path / "camera.jpg", dpi=(72, 72))
    assert not server.post("uploads", file=camera).json["scale_known"]
    server.post("uploads", file=("notes.txt", b"no image"), status=415)


def test_a_print_is_shown_until_it_is_erased(whorl, server, gallery, probes):
    server.post("enroll", file=probes[1], id="shown", fast=True)
    number = server.get("people", id="shown").json["people"][0]["prints"][0]["print"]
    shown = server.get(f"prints/{number}/view", to="png", adjust="invert", box="finger")
    assert np.array_equal(pixels_of(shown), 255 - np.asarray(Image.open(probes[1])))
    whorl("gallery", "remove", gallery, "shown")
    server.get(f"prints/{number}/view", to="png", adjust="invert", status=404)


def test_the_orientation_can_be_given(server, probes, mates):
    def first(**fields):
        found = server.post("search", file=probes[0], fast=True, **fields).json["candidates"]
        return [each["id"] for each in found if each["decision"] == "hit"]

    turn = server.post("search", file=probes[0], fast=True).json["candidates"][0]["rotation"]
    assert first(orientation=-turn) == [mates[probes[0].stem]]
    assert first(orientation=180 - turn) == []


@pytest.mark.parametrize(
    ("stage", "fields"), [("adjusting", {"adjust": 30 * "pattern "}), ("extracting", {})]
)
def test_slow_work_tells_its_progress_and_is_cancelled(server, tokens, deposit, stage, fields):
    large = deep_file(np.tile(65535 - 50000 * deposit[..., 0], (9, 9)))
    body, headers = multipart({"file": large, "ppi": 500, "latent": True} | fields)

    def has_advanced():
        task = server.get("tasks/77", status=None).json
        return task.get("stage") == stage and 0 < task["done"] < task["total"]

    with ThreadPoolExecutor(1) as pool:
        headers["Whorl-Task"] = "77"
        running = pool.submit(server.send, "POST", "extract", body, headers, status=499)
        wait_until(lambda: has_advanced() or running.done())
        server.post_json("tasks/77/cancel", {}, token=tokens["admin"], status=404)
        assert server.post_json("tasks/77/cancel", {}).json["cancelled"]
        assert running.result().json["error"]["code"] == "cancelled"
    server.get("tasks/77", status=404)
