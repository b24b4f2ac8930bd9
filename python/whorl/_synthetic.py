"""Synthetic prints, for demonstrations and tests."""

from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ._calls import MAX_INT, MAX_NUMBER, choice, create, whole
from ._native import lib
from ._prints import pixels_of
from ._template import Template, make_template

View: TypeAlias = Literal["master", "impression", "mark"]
Pattern: TypeAlias = Literal["arch", "tented_arch", "left_loop", "right_loop", "whorl"]


def _finger(seed: int, finger: int) -> tuple[int, int]:
    return whole("seed", seed, 0, MAX_NUMBER), whole("finger", finger, 0, MAX_NUMBER)


def synth_image(
    finger: int,
    view: View = "impression",
    number: int = 0,
    *,
    seed: int = 1,
    look_alike: Pattern | None = None,
) -> NDArray[np.uint8]:
    """A picture at 500 ppi of one finger of the population `seed`. Each `number` gives another.

    All the fingers of one `look_alike` pattern share their size and ridge flow.
    """
    seed, finger = _finger(seed, finger)
    shot = choice("view", view, get_args(View)), whole("number", number, 0, MAX_INT)
    free = lib.whorl_synth_finger_free
    if look_alike is None:
        grown = create(lib.whorl_synth_finger_create, free, seed, finger)
    else:
        pattern = choice("look_alike", look_alike, get_args(Pattern))
        grown = create(lib.whorl_synth_look_alike_create, free, seed, pattern, finger)
    with grown, create(lib.whorl_synth_image, lib.whorl_image_free, grown, *shot) as image:
        return pixels_of(image)


def synth_template(
    finger: int, *, seed: int = 1, minutiae: int = 100, kept: int | None = None
) -> Template:
    """A finger's minutiae, placed directly; or a distorted mark of `kept` of them.

    It is not the finger of `synth_image`.
    """
    terms = *_finger(seed, finger), whole("minutiae", minutiae, 1, MAX_INT)
    if kept is None:
        return make_template(lib.whorl_synth_template, *terms)
    return make_template(lib.whorl_synth_markup, *terms, whole("kept", kept, 1, MAX_INT))
