"""Images in their own colour, under an examiner's adjustments."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array
from ._calls import (
    MAX_INT,
    CData,
    FileBytes,
    FilePath,
    create,
    fetch,
    fetch_bytes,
    to_text,
    whole,
)
from ._errors import prefixing_errors
from ._interrupts import callbacks
from ._markup import to_print_number
from ._native import ffi, lib
from ._probe import content_of, name_of
from ._records import Point


def _view(whole_one: CData, steps: str | None, box: Sequence[int], side: int | None) -> CData:
    """A whorl_raster of a whorl_picture."""
    longest = 0 if side is None else whole("side", side, 1, MAX_INT)
    with callbacks() as hooks:
        how = to_text(steps), ffi.new("whorl_progress *", hooks.progress)
        with create(lib.whorl_picture_adjust, lib.whorl_picture_free, whole_one, *how) as picture:
            view = fetch(lib.whorl_picture_view, picture, box, longest)
    return ffi.gc(view, lib.whorl_raster_free)


def adjust(
    source: FilePath | FileBytes | Array,
    steps: str | None = None,
    *,
    side: int | None = None,
    print_number: int | None = None,
) -> NDArray[np.uint8]:
    """The image, grey or RGB, after steps such as "crop:0,0,900,700 channel:green stretch".

    It is shrunk if it is longer than `side` pixels.
    """
    content, number = content_of(source), to_print_number(print_number)
    decode, free = lib.whorl_picture_decode, lib.whorl_picture_free
    with (
        prefixing_errors(name_of(source)),
        create(decode, free, content, len(content), ffi.NULL, number) as picture,
        _view(picture, steps, (0, 0, 0, 0), side) as view,
    ):
        rows = np.frombuffer(ffi.buffer(view.samples, view.stride * view.height), np.uint8)
        pixels = rows.reshape(view.height, -1)[:, : view.width * view.channels]
        colours = () if view.channels == 1 else (view.channels,)
        return pixels.reshape(view.height, view.width, *colours).copy()


def _box_round(corners: Sequence[Point]) -> tuple[int, ...]:
    if not corners:
        return (0, 0, 0, 0)
    left, top = (max(0, math.floor(min(each))) for each in zip(*corners, strict=True))
    right, bottom = (math.ceil(max(each)) for each in zip(*corners, strict=True))
    return (left, top, right - left, bottom - top)


def case_picture(
    gallery: CData, image: int, steps: str | None, region: Sequence[Point], side: int | None
) -> bytes:
    """A PNG of a case's image, or of the box round a region of it."""
    with (
        create(lib.whorl_case_image_picture, lib.whorl_picture_free, gallery, image) as picture,
        _view(picture, steps, _box_round(region), side) as view,
    ):
        return fetch_bytes(lib.whorl_raster_to_bytes, view, b"png")
