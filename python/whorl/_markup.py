"""What the caller says of a mark, which overrules its file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ._arrays import Array
from ._calls import CData, choice, holding
from ._errors import ArgumentError
from ._native import ffi, lib

Region: TypeAlias = Sequence[float] | Sequence[Sequence[float]] | Array
Mirrored: TypeAlias = bool | Literal["no", "yes", "maybe"]

REVERSALS = ("no", "yes", "maybe")
FULL_TURN = 360
LEAST_CORNERS = 3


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


@dataclass(frozen=True, kw_only=True)
class Markup:
    latent: bool = False
    roi: Region | None = None
    light_ridges: bool = False
    orientation: float | None = None
    mirrored: Mirrored | None = None

    def laid_over(self, stored: CData) -> CData:
        """A copy of a whorl_print."""
        copy = ffi.new("whorl_print *", stored[0])
        copy.latent |= bool(self.latent)
        copy.light_ridges |= bool(self.light_ridges)
        if self.orientation is not None:
            if not abs(self.orientation) <= FULL_TURN:
                raise ArgumentError(
                    f"orientation must be -{FULL_TURN} to {FULL_TURN} degrees, "
                    f"not {self.orientation}"
                )
            copy.orientation = (True, self.orientation, lib.WHORL_USUAL_UNCERTAINTY)
        if self.mirrored is not None:
            copy.reversal = _reversal(self.mirrored)
        if self.roi is None:
            return copy
        corners = _corners(self.roi)
        copy.region = (corners, len(corners))
        return holding(copy, corners)
