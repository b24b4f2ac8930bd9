"""Comparing the package's results with the command's JSON, which rounds them."""

import pytest


def assert_same_match(match, row):
    assert match.score == pytest.approx(row["score"], abs=1e-9)
    assert match.fmr == pytest.approx(row["fmr"], rel=0.05)
    assert match.rotation == pytest.approx(row["rotation"], abs=0.51)
    assert match.mirrored is row["mirrored"]
    assert match.probe_mark == row["probe_mark"]
    for pair, shown in zip(match.pairs, row["paired_minutiae"], strict=True):
        for minutia, side in [(pair.probe, shown["probe"]), (pair.print, shown["print"])]:
            assert minutia.type == side["type"]
            assert (minutia.x, minutia.y) == pytest.approx((side["x"], side["y"]), abs=0.051)


def assert_same_candidates(candidates, rows):
    assert rows
    for found, row in zip(candidates, rows, strict=True):
        assert (found.id, found.position, found.print) == (row["id"], row["position"], row["print"])
        assert found.fpir == pytest.approx(row["fpir"], rel=0.05)
        assert found.is_hit == (row["decision"] == "hit")
        assert_same_match(found, row)
