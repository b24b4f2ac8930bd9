import pytest

import whorl


def test_positions_are_skin_and_an_empty_search_warns(write_print):
    path = write_print("thumb.xyt", 1)
    index = whorl.Index()
    index.add("ann", whorl.extract(path), position=1)
    assert [each.id for each in index.search(path, positions=[11])] == ["ann"]
    with pytest.warns(whorl.WhorlWarning, match="no print may show the positions sought"):
        assert index.search(path, positions=[12]) == []
    with pytest.warns(whorl.WhorlWarning, match="no collection named 'staf'"):
        assert index.search(path, collection="staf") == []
