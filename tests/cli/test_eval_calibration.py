"""whorl eval's table and plot of claimed against observed false-match rates."""

from xml.etree import ElementTree

import pytest
from test_eval import read_csv, write_prints

pytestmark = pytest.mark.sanitized

JSON = ("--format", "json")
FINGERS = 12


def points_of(plot):
    return ElementTree.parse(plot).getroot().findall("{*}circle")


def recount(scores, claim):
    return sum(row["mated"] == "0" and float(row["fmr"]) <= claim for row in read_csv(scores))


def test_verify_counts_every_pair_of_non_mates(whorl, tmp_path):
    prints = {f"f{finger}_{take}": finger for finger in range(FINGERS) for take in (1, 2)}
    folder = write_prints(tmp_path / "set", **prints, twin_1=0, broken_1=None)
    scores, plot = tmp_path / "scores.csv", tmp_path / "claims.svg"
    flags = ("--scores", scores, "--calibration-plot", plot, *JSON)
    table = whorl("eval", "verify", folder, *flags, status=3).json["calibration"]

    assert [row["claimed_fmr"] for row in table] == [float(f"1e-{n}") for n in range(2, 10)]
    assert {row["comparisons"] for row in table} == {25 * 24 // 2 - FINGERS}
    assert (table[0]["expected"], table[-1]["observed"]) == (2.88, 2)
    assert table[0]["ratio"] == pytest.approx(table[0]["observed"] / 2.88, abs=0.006)
    assert all(row["low"] < row["ratio"] < row["high"] for row in table)
    assert len(points_of(plot)) == len(table)

    again = ("eval", "verify", "--from-scores", scores)
    assert whorl(*again, *JSON).json["calibration"] == table
    assert whorl(*again).out.splitlines()[-len(table) - 1].split() == list(table[0])
    assert len(whorl(*again, "--format", "csv").rows) == 1


def test_identify_counts_all_that_were_searched_and_owns_up_to_a_cut_list(whorl, tmp_path):
    gallery, truth = tmp_path / "test.whorl", tmp_path / "truth.csv"
    people = {f"p{number}": number for number in range(FINGERS)}
    whorl("enroll", gallery, write_prints(tmp_path / "known", **people, twin=0, triplet=0))
    probes = write_prints(tmp_path / "probes", **people)
    truth.write_text("probe,mate\n" + "".join(f"{name},{name}\n" for name in people))
    identify = ("eval", "identify", gallery, probes, "--truth", truth, "--overwrite")
    scores, plot = tmp_path / "scores.csv", tmp_path / "claims.svg"

    whole = whorl(*identify, "--scores", scores, *JSON).json["calibration"]
    assert not any(row["cut_short"] for row in whole)
    assert [row["observed"] for row in whole] == [recount(scores, r["claimed_fmr"]) for r in whole]
    assert whole[0]["comparisons"] == FINGERS * (FINGERS + 1)
    assert whorl(*identify, "--top", 8, *JSON).json["calibration"] == whole

    cut = whorl(*identify, "--top", 1, "--calibration-plot", plot, *JSON).json["calibration"]
    assert cut[0]["comparisons"] == whole[0]["comparisons"]
    assert {(row["cut_short"], row["ratio"], row["high"]) for row in cut} == {(True, None, None)}
    assert points_of(plot) == []
    assert "raise --top" in whorl(*identify, "--top", 1).out


@pytest.mark.parametrize(
    ("text", "observed"),
    [
        ("probe,id,score,fmr,searched\np,a,9,1e-9,1001\np,b,5,2.00E-03,1001\np,c,1,0.5,1001\n", 1),
        ("Probe;Id;Score;FMR;Searched\np;a;9;1E-09;1001\np;b;5;0,002;1001\np;c;1;0,5;1001\n", 1),
        ("probe,id,score,fmr\np,a,9,1e-9\np,b,5,0.002\n", None),
        ("probe,id,score,fmr,searched\np,a,9,1e-9,1001\np,b,5,27,1001\n", None),
        ("probe,id,score\np,a,9\np,b,5\n", None),
    ],
)
def test_a_score_file_needs_its_claims_and_its_count(whorl, tmp_path, text, observed):
    scores, truth = tmp_path / "scores.csv", tmp_path / "truth.csv"
    scores.write_text(text)
    truth.write_text("probe,mate\np,a\n")
    identify = ("eval", "identify", "--from-scores", scores, "--truth", truth)
    table = whorl(*identify, *JSON).json.get("calibration")
    if observed:
        counts = [(row["expected"], row["observed"]) for row in table]
        assert counts == [(10, observed), (1, 0)]
    else:
        assert table is None
        assert (
            "'searched'" in whorl(*identify, "--calibration-plot", tmp_path / "p.svg", status=1).err
        )
