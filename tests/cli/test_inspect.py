"""whorl inspect on files of several pages."""

import pytest
from PIL import Image


@pytest.mark.sanitized
def test_a_page_that_cannot_be_read_is_named(whorl, tmp_path):
    card, good, floating = tmp_path / "card.tif", Image.new("L", (64, 64)), Image.new("F", (64, 64))
    good.save(card, save_all=True, append_images=[floating, good])
    assert "card.tif: page 2: " in whorl("inspect", card, status=1).err
    floating.save(card)
    assert "page 1" not in whorl("inspect", card, status=1).err
