"""The examples in docs/guide/integrator/python.md run as they stand."""

import re
import shutil

import pytest
from cli.conftest import ROOT
from cli.test_liveness import make_set, save, simulate

from whorl import WhorlWarning


def test_the_examples(synthetic, mates, tmp_path, monkeypatch, capsys):
    mark = min((synthetic / "marks").iterdir())
    mate = synthetic / "gallery" / f"{mates[mark.stem]}.png"
    monkeypatch.chdir(make_set(tmp_path, people=["ann", "bob"]))
    save(tmp_path / "visitor.y4m", simulate(9))
    (tmp_path / "cards").mkdir()
    for source, target in [(mark, "mark.png"), (mate, "thumb.png"), (mate, "cards/ann.png")]:
        shutil.copy(source, target)

    manual = (ROOT / "docs/guide/integrator/python.md").read_text()
    with pytest.warns(WhorlWarning, match="new hits"):
        exec("".join(re.findall(r"^```python\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)), {})
    said = capsys.readouterr().out.splitlines()
    assert said[0].startswith("ann ") and said[-1] == "live"
    assert "identified verified" in said and any(line.startswith("True ") for line in said)
