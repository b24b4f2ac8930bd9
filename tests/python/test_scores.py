"""Tables of scores pass between the package and the command, and give the same rates."""

import shutil

import pytest

import whorl


def shown(cli, *words):
    return cli("eval", *words, "--format", "json").json


def test_a_search_test_is_saved_and_read_again(cli, enrolled, synthetic, unusable, tmp_path):
    gallery = whorl.Gallery(shutil.copytree(enrolled, tmp_path / "g"))
    marks = shutil.copytree(synthetic / "marks", tmp_path / "marks")
    shutil.copy(next(path for path in unusable if path.stem == "blank"), max(marks.iterdir()))
    truth, ours, theirs = synthetic / "truth.csv", tmp_path / "ours.csv", tmp_path / "theirs.csv"
    with pytest.warns(whorl.WhorlWarning, match="skipped"):
        rates = gallery.evaluate(marks, truth, latent=True, fast=True, top=2)
    rates.save_scores(ours)
    flags = "--truth", truth, "--top", 2, "--format", "json"
    cli(
        "eval",
        "identify",
        gallery.path,
        marks,
        "--latent",
        "--fast",
        "--scores",
        theirs,
        *flags,
        status=None,
    )

    assert rates.ranks[-1][1] is None and rates.cmc[0] > 0
    for table in ours, theirs:
        read = whorl.evaluate_scores(table, truth, top=2)
        assert (read.ranks, read.cmc, read.calibration) == (
            rates.ranks,
            rates.cmc,
            rates.calibration,
        )
    said = [cli("eval", "identify", "--from-scores", each, *flags).json for each in (ours, theirs)]
    assert said[0]["results"] == said[1]["results"]


def test_a_probe_that_another_matcher_left_out_is_a_miss(tmp_path):
    (tmp_path / "truth.csv").write_text("probe,mate\nx.png,=a\ny,b\n")
    (tmp_path / "far.csv").write_bytes("probe;id;score\nx;=a;1,5\nx;é;9\n".encode("cp1252"))
    for truth in tmp_path / "truth.csv", {"x": "=a", "y": "b"}:
        with pytest.warns(whorl.WhorlWarning, match="lack 1 of"):
            rates = whorl.evaluate_scores(
                tmp_path / "far.csv", truth, lower_is_better=True, encoding="windows-1252"
            )
        assert rates.ranks == (("x", 1), ("y", None))
    rates.save_scores(tmp_path / "again.csv")
    assert "x,'=a,-1.5" in (tmp_path / "again.csv").read_text()
    assert whorl.evaluate_scores(tmp_path / "again.csv", truth).ranks == rates.ranks


def test_pairs_are_saved_and_read_again(cli, synthetic, tmp_path):
    ours, theirs = tmp_path / "ours.csv", tmp_path / "theirs.csv"
    rates = whorl.evaluate_verification(synthetic / "probes", fast=True, rotation=5)
    rates.save_scores(ours)
    shown(cli, "verify", synthetic / "probes", "--fast", "--rotation", 5, "--scores", theirs)
    for table in ours, theirs:
        read = whorl.evaluate_pair_scores(table)
        assert (read.det.points, read.eer_interval) == (rates.det.points, rates.eer_interval)
    assert shown(cli, "verify", "--from-scores", ours)["eer_percent"] / 100 == pytest.approx(
        rates.det.eer, abs=1e-4
    )
    assert "<svg" in rates.plot_calibration()


def test_pairs_that_are_missing_or_given_twice_count_as_in_the_command(cli, tmp_path):
    table = tmp_path / "theirs.csv"
    table.write_text("probe,id,score\n1_2,1_1,1\n1_1,1_2,8\n1_1,2_1,3\n2_2,2_1,2\n2_1,2_1,9\n")
    with pytest.warns(whorl.WhorlWarning, match="lacks 3 pairs"):
        rates = whorl.evaluate_pair_scores(table)
    assert [each.threshold for each in rates.det.points][1:4] == [8, 3, 2]
    assert rates.det.eer == pytest.approx(
        shown(cli, "verify", "--from-scores", table)["eer_percent"] / 100, abs=1e-4
    )
    table.write_text("probe,id,score\na,b,1\n")
    with pytest.raises(whorl.FormatError, match="FINGER_IMPRESSION"):
        whorl.evaluate_pair_scores(table)
