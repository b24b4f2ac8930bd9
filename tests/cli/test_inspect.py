"""whorl inspect on files of several pages."""

import pytest
from PIL import Image


@pytest.mark.sanitized
def test_a_page_that_cannot_be_read_is_named(whorl, tmp_path):
    card, good, floating = tmp_path / "card.tif", Image.new("L", (64, 64)), Image.new("F", (64, 64))
    good.save(card, save_all=True, append_images=[floating, good])
    shown = whorl("inspect", card, "--format", "json")
    assert len(shown.json["prints"]) == 2
    assert "page 2 is passed over: " in shown.out + shown.err
    floating.save(card)
    assert "page 1" not in whorl("inspect", card, status=1).err
