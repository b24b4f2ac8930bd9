"""The examples in docs/guide/integrator/python.md run as they stand."""

import re
import shutil

from cli.conftest import ROOT
from cli.test_liveness import make_set, save, simulate


def test_the_examples(synthetic, mates, tmp_path, monkeypatch, capsys):
    mark = min((synthetic / "marks").iterdir())
    mate = synthetic / "gallery" / f"{mates[mark.stem]}.png"
    monkeypatch.chdir(make_set(tmp_path, people=["ann", "bob"]))
    save(tmp_path / "visitor.y4m", simulate(9))
    (tmp_path / "cards").mkdir()
    for source, target in [(mark, "mark.png"), (mate, "thumb.png"), (mate, "cards/ann.png")]:
        shutil.copy(source, target)

    manual = (ROOT / "docs/guide/integrator/python.md").read_text()
    exec("".join(re.findall(r"^```python\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)), {})
    said = capsys.readouterr().out.splitlines()
    assert said[0].startswith("ann ") and said[2].startswith("True ") and said[-1] == "live"
