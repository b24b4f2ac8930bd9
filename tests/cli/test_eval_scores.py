"""whorl eval on another matcher's score file, with figures worked out by hand."""

import pytest

pytestmark = pytest.mark.sanitized

# p1 wins with 9 over 6; p2 wins with 5 over 2; p3 ties; p4's mate has no score; p5 is absent.
SEARCHES = [
    ("p1", "a", 9),
    ("p1", "b", 6),
    ("p2", "b", 5),
    ("p2", "a", 2),
    ("p3", "c", 4),
    ("p3", "a", 4),
    ("p4", "a", 1),
]
# Mated: 9 and 3. Unmated: 5, 2, 1 and one missing. The reverse of a pair does not count.
PAIRS = [
    ("a_1", "a_2", 9),
    ("a_2", "a_1", 0),
    ("a_1", "a_1", 99),
    ("b_2", "b_1", 3),
    ("a_1", "b_1", 5),
    ("a_1", "b_2", 2),
    ("a_2", "b_1", 1),
]


@pytest.fixture
def evaluate(whorl, tmp_path):
    truth, scores = tmp_path / "truth.csv", tmp_path / "scores.csv"
    truth.write_text("probe,mate\np1,a\np2,b\np3,c\np4,d\np5,e\n")

    def run(kind, rows, *flags, status=0):
        scores.write_text("probe,id,score\n" + "".join(f"{p},{i},{s}\n" for p, i, s in rows))
        answers = ("--truth", truth) if kind == "identify" else ()
        return whorl("eval", kind, "--from-scores", scores, *answers, *flags, status=status)

    return run


def test_ties_and_missing_scores_are_misses(evaluate):
    result = evaluate("identify", SEARCHES, "--fpir", 0.2, "--format", "json")
    assert [row["found"] for row in result.json["results"]] == [2, 3]
    asked, loose = result.json["open_set"]
    assert (asked["resolved"], asked["threshold"]) == (True, 5)
    assert asked["fnir"] == {"count": 3, "of": 5, "percent": 60, "low": 23.07, "high": 88.24}
    assert (loose["fpir"], loose["resolved"], loose["fnir"]["count"]) == (0.1, False, 4)
    assert "decision" not in result.json
    assert "too few searches to resolve an FPIR of 0.1, which takes 10, not 5" in result.err
    assert "lacks 1 of the truth file's probes" in result.err


def test_the_table_says_the_fnir_and_csv_stays_one_table(evaluate):
    assert "60.00% (23.07 to 88.24), 3 of 5" in evaluate("identify", SEARCHES, "--fpir", 0.2).out
    assert len(evaluate("identify", SEARCHES, "--format", "csv").rows) == 2


def test_distances_give_the_same_curves(evaluate, tmp_path):
    curve = tmp_path / "curve.csv"
    distances = [(probe, id, 10 - score) for probe, id, score in SEARCHES]
    evaluate("identify", distances, "--lower-is-better", "--curve", curve)
    rows = [line.split(",") for line in curve.read_text().splitlines()]
    assert [float(row[2]) for row in rows if row[0] == "cmc"] == [0.4, 0.6]
    points = [tuple(map(float, row[3:])) for row in rows if row[0] == "det"]
    assert points[:4] == [(1, 0, 0.8), (4, 0.2, 0.8), (5, 0.2, 0.6), (6, 0.4, 0.6)]


def test_pairs_give_their_rates_and_curve(evaluate, tmp_path):
    result = evaluate("verify", PAIRS, "--curve", tmp_path / "det.csv", "--format", "json")
    assert (result.json["eer_percent"], result.json["zero_fmr_percent"]) == (25, 50)
    assert "lacks 0 mated and 1 unmated pairs" in result.err
    lines = (tmp_path / "det.csv").read_text().splitlines()[1:]
    points = [tuple(map(float, line.split(","))) for line in lines]
    assert points == [(9, 0, 0.5), (5, 0.25, 0.5), (3, 0.25, 0), (2, 0.5, 0), (1, 0.75, 0)]


def test_a_folder_shows_the_prints_that_a_matcher_dropped(evaluate, tmp_path):
    (tmp_path / "set").mkdir()
    for name in ("a_1", "a_2", "a_3", "b_1", "b_2"):
        (tmp_path / "set" / f"{name}.png").touch()
    figures = evaluate("verify", PAIRS, tmp_path / "set", "--format", "json").json
    assert (figures["refused"], figures["mated_pairs"], figures["zero_fmr_percent"]) == (1, 4, 75)


def test_names_without_an_answer_are_named(evaluate):
    assert "gives 'p9' no mate" in evaluate("identify", [*SEARCHES, ("p9", "a", 1)], status=3).err
    assert "none of its probes" in evaluate("identify", PAIRS, status=1).err
    assert "line 2: 'p1' is not named" in evaluate("verify", SEARCHES, status=1).err


def test_flags_that_cannot_apply_are_refused(whorl, evaluate, tmp_path):
    assert "--latent does not apply" in evaluate("identify", SEARCHES, "--latent", status=2).err
    assert "either" in evaluate("identify", SEARCHES, "gallery", "probes", status=2).err
    assert "--from-scores" in whorl("eval", "verify", tmp_path, "--lower-is-better", status=2).err
    assert "needs DIR" in whorl("eval", "verify", status=2).err
    evaluate("verify", PAIRS, "--curve", tmp_path / "scores.csv", status=2)
    assert (tmp_path / "scores.csv").read_text().startswith("probe,id,score")
