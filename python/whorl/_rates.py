"""Error rates, which run from 0 to 1."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ._calls import (
    CData,
    FilePath,
    create,
)
from ._errors import (
    ArgumentError,
)
from ._native import ffi, lib
from ._records import items_of
from ._scores import write_table
from ._scratch import drawn


class DetPoint(NamedTuple):
    """The errors made by accepting scores of at least `threshold`."""

    threshold: float
    fmr: float
    fnmr: float


class Claim(NamedTuple):
    """The non-mates that were given a false-match rate of at most `fmr`."""

    fmr: float
    expected: float
    observed: int
    cut_short: bool
    """Some may have fallen off a list, so that `observed` is too low."""


def _point(point: CData) -> DetPoint:
    return DetPoint(point.threshold, point.fmr, point.fnmr)


class Det:
    """A detection error trade-off, from any matcher's scores. A notebook shows its curve.

    Higher scores are better, and a comparison that failed scores minus infinity.
    """

    __slots__ = ("_handle",)

    def __init__(self, mated: Iterable[float], unmated: Iterable[float]) -> None:
        trials = [(each, True) for each in mated] + [(each, False) for each in unmated]
        if any(math.isnan(score) for score, _ in trials):
            raise ArgumentError("a score is NaN; give minus infinity for a failure")
        self._handle = create(lib.whorl_det_create, lib.whorl_det_free, trials, len(trials))

    @property
    def eer(self) -> float:
        """The equal error rate."""
        return float(self._handle.eer)

    @property
    def points(self) -> list[DetPoint]:
        """From rejecting everything to accepting everything."""
        return list(map(_point, items_of(self._handle.points, self._handle.point_count)))

    def at(self, fmr: float) -> DetPoint:
        """The point of least FNMR whose FMR is at most `fmr`."""
        if not 0 <= fmr <= 1:
            raise ArgumentError(f"fmr must be 0 to 1, not {fmr}")
        return _point(lib.whorl_det_at(self._handle, fmr))

    def plot(self) -> str:
        """As SVG."""
        return drawn(lib.whorl_plot_det, self._handle).decode()

    _repr_svg_ = plot

    def __repr__(self) -> str:
        trials = f"{self._handle.mated} mated and {self._handle.unmated} unmated trials"
        return f"<whorl.Det of {trials}, EER {self.eer:.2%}>"


def det_of(function: CData, items: CData) -> Det:
    made = Det.__new__(Det)
    made._handle = create(function, lib.whorl_det_free, items, len(items))
    return made


@dataclass(frozen=True, slots=True, kw_only=True)
class Rates:
    _calibration: CData = field(repr=False)  # a whorl_calibration
    _columns: Sequence[str] = field(repr=False)
    _rows: Callable[[], Iterable[Sequence[object]]] = field(repr=False)

    @property
    def calibration(self) -> tuple[Claim, ...]:
        """The false matches that were claimed and observed, from a rate of 1% down."""
        claims = items_of(self._calibration.claims, self._calibration.claim_count)
        return tuple(Claim(*(getattr(each, name) for name in Claim._fields)) for each in claims)

    def plot_calibration(self) -> str:
        """As SVG."""
        return drawn(lib.whorl_plot_calibration, ffi.addressof(self._calibration)).decode()

    def save_scores(self, path: FilePath) -> None:
        """Writes every score as CSV, which can be evaluated again here or by `--from-scores`."""
        write_table(path, self._columns, self._rows())
