"""What the caller says of a mark, which overrules its file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ._arrays import Array
from ._calls import MAX_INT, CData, choice, struct, to_text, whole
from ._errors import ArgumentError
from ._native import ffi, lib

Region: TypeAlias = Sequence[float] | Sequence[Sequence[float]] | Array
Resolution: TypeAlias = float | Literal["auto"] | None
Mirrored: TypeAlias = bool | Literal["no", "yes", "maybe"]
Channel: TypeAlias = Literal["auto", "grey", "red", "green", "blue"]

CHANNELS = ("auto", "grey", "red", "green", "blue")
REVERSALS = ("no", "yes", "maybe")
PRINT_OPTION = to_text("print_number")
HALF_TURN, FULL_TURN = 180, 360
LEAST_CORNERS = 3


def stated_ppi(ppi: Resolution) -> float:
    """For whorl_read_options, where 0 leaves it to the file."""
    if ppi is None or ppi == "auto":
        return 0
    if isinstance(ppi, str) or not lib.WHORL_MIN_PPI <= ppi <= lib.WHORL_MAX_PPI:
        raise ArgumentError(
            f"ppi must be {lib.WHORL_MIN_PPI} to {lib.WHORL_MAX_PPI}, or 'auto', not {ppi!r}"
        )
    return float(ppi)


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
    channel: Channel = "auto"
    adjust: str | None = None
    orientation: float | None = None
    mirrored: Mirrored | None = None
    rotation: float | None = None
    has_positions: bool = False

    def overrides(self, ppi: Resolution, print_number: int | None) -> CData:
        """A whorl_overrides."""
        if self.orientation is not None and not abs(self.orientation) <= FULL_TURN:
            raise ArgumentError(
                f"orientation must be -{FULL_TURN} to {FULL_TURN} degrees, not {self.orientation}"
            )
        if self.rotation is not None and not 0 <= self.rotation <= HALF_TURN:
            raise ArgumentError(f"rotation must be 0 to {HALF_TURN} degrees, not {self.rotation}")
        corners = None if self.roi is None else _corners(self.roi)
        lie = (self.orientation is not None, self.orientation or 0, lib.WHORL_USUAL_UNCERTAINTY)
        return struct(
            "whorl_overrides",
            latent=bool(self.latent),
            light_ridges=bool(self.light_ridges),
            channel=choice("channel", self.channel, CHANNELS),
            adjustments=None if self.adjust is None else to_text(self.adjust),
            region=None if corners is None else (corners, len(corners)),
            orientation=lie,
            has_reversal=self.mirrored is not None,
            reversal=None if self.mirrored is None else _reversal(self.mirrored),
            has_rotation=self.rotation is not None,
            rotation=self.rotation,
            has_positions=self.has_positions,
            read={"ppi": stated_ppi(ppi)},
            auto_ppi=ppi == "auto",
            print=None if print_number is None else whole("print_number", print_number, 1, MAX_INT),
            print_option=PRINT_OPTION,
        )
