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


def test_a_tie_just_past_the_list_is_seen(identify):
    rows = identify("--top", 1, "--format", "csv").rows
    assert rows == [{"rank": "1", "found": "2", "of": "4", "percent": "50.00"}]


def test_identify_writes_its_scores_and_curve(identify, tmp_path):
    identify("--scores", tmp_path / "scores.csv", "--plot", tmp_path / "cmc.svg")
    tied = [row for row in read_csv(tmp_path / "scores.csv") if row["probe"] == "tied"]
    assert [(row["id"], row["mated"]) for row in tied[:2]] == [("bob", "1"), ("twin", "0")]
    assert tied[0]["score"] == tied[1]["score"]
    words, points = read_plot(tmp_path / "cmc.svg")
    assert "50.0% at rank 1; 4 probes" in words
    assert len(points) == 4


@pytest.mark.parametrize("flag", ["--scores", "--plot"])
@pytest.mark.parametrize("name", ["truth.csv", "probes/clear.xyt", "probes/stray.xyt"])
def test_inputs_are_never_overwritten(identify, tmp_path, flag, name):
    before = (tmp_path / name).read_bytes()
    identify(flag, tmp_path / name, status=2)
    assert (tmp_path / name).read_bytes() == before


def test_synthetic_marks_find_their_mates(whorl, synthetic, enrolled):
    flags = ("--latent", "--truth", synthetic / "truth.csv", "--format", "csv")
    assert whorl("eval", "identify", enrolled, synthetic / "marks", *flags).rows[0]["found"] == "4"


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
    assert [row["print"] for row in read_csv(scores) if not row["score"]] == ["a_y_2"] * 3
    assert "EER 50.00%" in read_plot(plot)[0]


def test_synthetic_impressions_are_told_apart(whorl, synthetic):
    result = whorl("eval", "verify", synthetic / "probes", "--format", "json").json
    assert (result["mated_pairs"], result["eer_percent"]) == (4, 0)


@pytest.mark.parametrize(
    ("fingers", "cause"),
    [
        ({"a_1": 1, "a_2": 1}, "needs at least two fingers"),
        ({"a_1": 1, "b_1": 2}, "two impressions"),
        ({"a_1": None, "a_2": None, "b_1": None}, "no usable print"),
        ({"notes": 1}, "no file is left"),
    ],
)
def test_a_set_without_an_answer_is_refused(whorl, tmp_path, fingers, cause):
    assert cause in whorl("eval", "verify", write_prints(tmp_path, **fingers), status=1).err


def test_two_sets_are_not_pooled(whorl, tmp_path):
    for name in ("first", "second"):
        write_prints(tmp_path / name, a_1=1, a_2=1, b_1=2)
    assert "one set at a time" in whorl("eval", "verify", tmp_path, status=1).err
