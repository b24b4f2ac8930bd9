"""whorl eval identify and whorl eval verify, on templates whose outcome is plain."""

import csv
import random
from xml.etree import ElementTree

import pytest


def write_prints(folder, **fingers):
    """Files of one finger are identical; finger None is an unreadable file."""
    folder.mkdir(exist_ok=True)
    for name, finger in fingers.items():
        draw = random.Random(finger).randrange
        minutiae = "".join(f"{draw(250)} {draw(300)} {draw(360)} 80\n" for _ in range(35))
        (folder / f"{name}.xyt").write_text("" if finger is None else minutiae)
    return folder


def read_csv(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def read_plot(path):
    """The plot's words, and the points of its curve."""
    root = ElementTree.parse(path).getroot()
    return "".join(root.itertext()), root.find("{*}polyline").get("points").split()


@pytest.fixture
def identify(whorl, tmp_path):
    gallery = tmp_path / "test.whorl"
    whorl("enroll", gallery, write_prints(tmp_path / "known", ann=1, bob=2, twin=2, cy=3))
    probes = write_prints(tmp_path / "probes", clear=1, tied=2, either=3, broken=None, stray=1)
    truth = tmp_path / "truth.csv"
    truth.write_text("probe,mate\nclear,ann\ntied,bob\neither,ann\neither,cy\nbroken,ann\n")

    def run(*flags, status=3):
        return whorl("eval", "identify", gallery, probes, "--truth", truth, *flags, status=status)

    return run


def test_ties_and_refusals_are_misses(identify):
    result = identify("--format", "json")
    ranks = {each["probe"]: each["rank"] for each in result.json["probes"]}
    assert ranks == {"clear": 1, "tied": 2, "either": 1, "broken": None}
    assert [row["percent"] for row in result.json["results"]] == [50, 75, 75, 75]
    assert "stray.xyt: the truth file gives it no mate" in result.err
    assert "broken.xyt" in result.err


def test_a_mate_that_is_not_enrolled_is_named(identify, tmp_path):
    (tmp_path / "truth.csv").write_text("probe,mate\nclear,Ann\neither,known/cy.xyt\n")
    result = identify("--format", "csv")
    assert result.rows[0]["percent"] == "50.00"
    assert result.err.count("no mate of it is enrolled") == 1
    assert "clear.xyt: no mate of it" in result.err


def test_such_a_probe_can_only_give_a_false_hit(identify, tmp_path):
    (tmp_path / "truth.csv").write_text("probe,mate\nclear,nobody\neither,cy\nbroken,ann\n")
    decision = identify("--fpir", 1e-6, "--format", "json").json["decision"]
    assert (decision["missed"]["count"], decision["missed"]["of"]) == (1, 2)
    assert (decision["false_hits"]["count"], decision["false_hits"]["of"]) == (1, 3)


@pytest.mark.parametrize("top", [1, 20])
@pytest.mark.sanitized
def test_our_searches_read_back_to_the_same_figures(whorl, identify, tmp_path, top):
    truth, scores = tmp_path / "truth.csv", tmp_path / "scores.csv"
    truth.write_text(truth.read_text() + "stray,nobody\nunsearched,ann\n")
    flags = ("--top", top, "--fpir", 0.4, "--format", "json")
    live = identify("--scores", scores, *flags).json
    read = whorl("eval", "identify", "--from-scores", scores, "--truth", truth, *flags).json
    for name in ("results", "open_set", "decision", "calibration"):
        assert read[name] == live[name]


def test_a_tie_just_past_the_list_is_seen(identify):
    rows = identify("--top", 1, "--format", "csv").rows
    assert [list(row.values()) for row in rows] == [["1", "2", "4", "50.00", "15.00", "85.00"]]


@pytest.mark.sanitized
def test_identify_writes_its_scores_and_curve(identify, tmp_path):
    identify("--scores", tmp_path / "scores.csv", "--plot", tmp_path / "cmc.svg")
    tied = [row for row in read_csv(tmp_path / "scores.csv") if row["probe"] == "tied"]
    assert [(row["id"], row["mated"]) for row in tied[:2]] == [("bob", "1"), ("twin", "0")]
    assert tied[0]["score"] == tied[1]["score"]
    words, points = read_plot(tmp_path / "cmc.svg")
    assert "50.0% at rank 1; 4 probes" in words
    assert len(points) == 4


@pytest.mark.parametrize("flag", ["--scores", "--plot", "--calibration-plot", "--curve"])
@pytest.mark.parametrize("name", ["truth.csv", "probes/clear.xyt", "probes/stray.xyt"])
def test_inputs_are_never_overwritten(identify, tmp_path, flag, name):
    before = (tmp_path / name).read_bytes()
    identify(flag, tmp_path / name, status=2)
    assert (tmp_path / name).read_bytes() == before


def test_a_synthetic_mark_finds_its_mate(whorl, synthetic, enrolled, tmp_path):
    mark, scores = min((synthetic / "marks").iterdir()), tmp_path / "scores.csv"
    flags = ("--latent", "--truth", synthetic / "truth.csv", "--scores", scores, "--format", "csv")
    assert whorl("eval", "identify", enrolled, mark, *flags).rows[0]["found"] == "1"
    best, *_, worst = read_csv(scores)
    assert float(best["fmr"]) < float(worst["fmr"])
    assert 0 < int(best["probe_quality"]) <= 100


@pytest.mark.sanitized
def test_a_refused_file_scores_lowest(whorl, tmp_path):
    folder = write_prints(tmp_path / "set", a_x_1=1, a_x_2=1, a_y_1=2, a_y_2=None, notes=3)
    scores, plot = tmp_path / "scores.csv", tmp_path / "det.svg"
    flags = ("--scores", scores, "--plot", plot, "--format", "json")
    result = whorl("eval", "verify", folder, *flags, status=3)
    expected = {"files": 4, "refused": 1, "mated_pairs": 2, "unmated_pairs": 4}
    expected |= {"eer_percent": 50, "zero_fmr_percent": 50}
    assert {name: result.json[name] for name in expected} == expected
    assert "notes.xyt: not named FINGER_IMPRESSION" in result.err
    assert [row["mated"] for row in read_csv(scores)] == list("100001")
    assert [row["id"] for row in read_csv(scores) if not row["score"]] == ["a_y_2"] * 3
    assert "EER 50.00%" in read_plot(plot)[0]

    read = whorl("eval", "verify", "--from-scores", scores, "--format", "json").json
    assert read | {"inputs": None} == result.json | {"inputs": None}


def test_synthetic_impressions_are_told_apart(whorl, probes, tmp_path):
    for probe in probes[:3]:
        (tmp_path / probe.name).symlink_to(probe)
    result = whorl("eval", "verify", tmp_path, "--format", "json").json
    assert (result["mated_pairs"], result["unmated_pairs"], result["eer_percent"]) == (1, 2, 0)


@pytest.mark.parametrize(
    ("fingers", "cause"),
    [
        ({"a_1": 1, "a_2": 1}, "needs at least two fingers"),
        ({"a_1": 1, "b_1": 2}, "two impressions"),
        ({"a_1": None, "a_2": None, "b_1": None}, "no usable pair"),
        ({"notes": 1}, "no file is left"),
    ],
)
def test_a_set_without_an_answer_is_refused(whorl, tmp_path, fingers, cause):
    assert cause in whorl("eval", "verify", write_prints(tmp_path, **fingers), status=1).err


def test_two_sets_are_not_pooled(whorl, tmp_path):
    for name in ("first", "second"):
        write_prints(tmp_path / name, a_1=1, a_2=1, b_1=2)
    assert "one set at a time" in whorl("eval", "verify", tmp_path, status=1).err
