from surface import RELEASED, facts


def test_what_was_released_is_still_there():
    released, present = set(RELEASED.read_text().splitlines()), set(facts())
    assert released - present == set(), "programs that use these would break"
    assert present - released == set(), "add these with surface.py"
