"""What the caller says of a mark, which overrules its file."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from ._arrays import Array
from ._calls import MAX_INT, CData, choice, struct, whole
from ._errors import ArgumentError
from ._native import ffi, lib
from ._template import MINUTIA_TYPES, Minutia

Region: TypeAlias = Sequence[float] | Sequence[Sequence[float]] | Array
Resolution: TypeAlias = float | tuple[float, float] | Literal["auto"] | None
Mirrored: TypeAlias = bool | Literal["no", "yes", "maybe"]
Channel: TypeAlias = Literal["auto", "grey", "red", "green", "blue"]

REVERSALS = ("no", "yes", "maybe")
HALF_TURN, FULL_TURN = 180, 360
LEAST_CORNERS = 3


def _stated_ppi(ppi: float | str | None) -> float:
    """0 leaves it to the file."""
    if ppi is None or ppi == "auto":
        return 0
    if isinstance(ppi, str) or not lib.WHORL_MIN_PPI <= ppi <= lib.WHORL_MAX_PPI:
        raise ArgumentError(
            f"ppi must be {lib.WHORL_MIN_PPI} to {lib.WHORL_MAX_PPI}, or 'auto', not {ppi!r}"
        )
    return float(ppi)


def ppi_fields(ppi: Resolution) -> dict[str, float]:
    """Those of whorl_read_options."""
    across, down = map(_stated_ppi, ppi if isinstance(ppi, tuple) else (ppi, ppi))
    return {"ppi": across, "ppi_y": 0 if down == across else down}


def _corners(roi: Region) -> CData:
    complaint = ArgumentError(
        "roi is a box, (x, y, width, height), or three or more (x, y) corners"
    )
    try:
        numbers = np.asarray(roi, float)
    except ValueError:
        raise complaint from None
    if numbers.shape == (4,) and (numbers[2:] > 0).all():
        (left, top), (right, bottom) = numbers[:2], numbers[:2] + numbers[2:]
        numbers = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    if numbers.shape[1:] != (2,) or len(numbers) < LEAST_CORNERS or not np.isfinite(numbers).all():
        raise complaint
    return ffi.new("whorl_point[]", numbers.tolist())


def _reversal(mirrored: Mirrored) -> int:
    if isinstance(mirrored, bool | np.bool_):
        return int(lib.WHORL_REVERSED_YES if mirrored else lib.WHORL_REVERSED_NO)
    return choice("mirrored", mirrored, REVERSALS)


def to_region(roi: Region | None) -> CData:
    """A whorl_region, which has no corners if `roi` is None."""
    corners = None if roi is None else _corners(roi)
    return struct("whorl_region", corners=corners, corner_count=len(corners) if corners else 0)


def to_print_number(number: int | None) -> int:
    return 0 if number is None else whole("print_number", number, 1, MAX_INT)


def to_drawn(minutiae: Sequence[Minutia]) -> CData:
    """A whorl_print that is only markup."""
    if not all(isinstance(each, Minutia) for each in minutiae):
        raise TypeError("markup is a path, a file's bytes, a Template, or a sequence of Minutia")
    if not len(minutiae):
        raise ArgumentError("markup has no minutiae; give None to have them found")
    marked = [
        (each.x, each.y, each.angle, choice("a minutia's type", each.type, MINUTIA_TYPES))
        + (whole("a minutia's quality", each.quality, 0, 100),)
        for each in minutiae
    ]
    array = ffi.new("whorl_minutia[]", marked)
    return struct("whorl_print", minutiae=array, minutia_count=len(marked))


def pose_fields(
    orientation: float | None, mirrored: Mirrored | None, rotation: float | None
) -> dict[str, object]:
    """Fields of whorl_overrides."""
    if orientation is not None and not abs(orientation) <= FULL_TURN:
        raise ArgumentError(
            f"orientation must be -{FULL_TURN} to {FULL_TURN} degrees, not {orientation}"
        )
    if rotation is not None and not 0 <= rotation <= HALF_TURN:
        raise ArgumentError(f"rotation must be 0 to {HALF_TURN} degrees, not {rotation}")
    return {
        "orientation": (orientation is not None, orientation or 0, lib.WHORL_USUAL_UNCERTAINTY),
        "has_reversal": mirrored is not None,
        "reversal": None if mirrored is None else _reversal(mirrored),
        "has_rotation": rotation is not None,
        "rotation": rotation,
    }
