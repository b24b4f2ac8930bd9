"""Error rates, of searches and of one-to-one comparison. Rates run from 0 to 1."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ._batches import files_under, in_threads
from ._calls import (
    MAX_INT,
    CData,
    Device,
    FilePath,
    call,
    create,
    fetch,
    struct,
    to_threads,
    whole,
)
from ._errors import ArgumentError, ConflictError, DeviceError, Error, PoorPrintError, warn
from ._interrupts import Progress, callbacks
from ._native import ffi, lib
from ._prints import extract
from ._probe import Probe, Source
from ._records import items_of
from ._scratch import drawn
from ._template import Template
from ._truth import Mates, Truth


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


def _det(function: CData, items: CData) -> Det:
    made = Det.__new__(Det)
    made._handle = create(function, lib.whorl_det_free, items, len(items))
    return made


def _claims(groups: CData) -> tuple[Claim, ...]:
    calibration = lib.whorl_calibration_of(groups, len(groups))
    claims = items_of(calibration.claims, calibration.claim_count)
    return tuple(Claim(each.fmr, each.expected, each.observed, each.cut_short) for each in claims)


@dataclass(frozen=True, slots=True, kw_only=True)
class VerificationRates:
    """From comparing every pair of some prints. A notebook shows the curve."""

    det: Det
    eer_interval: tuple[float, float]
    """Of 95%, from drawing the fingers again."""
    refused: int
    """The prints without a template. They score lowest in all their pairs."""
    calibration: tuple[Claim, ...]

    def _repr_svg_(self) -> str:
        return self.det.plot()


@dataclass(frozen=True, slots=True, kw_only=True)
class IdentificationRates:
    """From searches whose mates are known. A notebook shows the CMC."""

    ranks: tuple[tuple[str, int | None], ...] = field(repr=False)
    """Each probe's name, and its mate's rank if that was listed. A mate loses every tie."""
    cmc: tuple[float, ...]
    """The share of the searches with a mate within rank 1, 2 and so on."""
    open_set: Det | None
    """Its `fmr` is the FPIR with mates left out, and `fnmr` the FNIR; None if none is enrolled."""
    calibration: tuple[Claim, ...]

    def plot(self) -> str:
        """The CMC, as SVG."""
        return drawn(lib.whorl_plot_cmc, self.cmc, len(self.cmc), len(self.ranks)).decode()

    _repr_svg_ = plot


@dataclass(frozen=True)
class KnownSearch:
    """Its candidates are best first, each a score, whether it is a mate, and its claimed FMR."""

    name: str
    candidates: Sequence[tuple[float, bool, float]]
    searched: int = 0
    mate_enrolled: bool = True


def identification_rates(searches: Sequence[KnownSearch], top: int) -> IdentificationRates:
    """A candidate past `top` serves to show a tie at the last rank."""
    if not searches:
        raise ArgumentError("none of the probes has a mate in the truth")
    judged = ffi.new("whorl_judged_search[]", len(searches))
    groups = ffi.new("whorl_non_mates[]", len(searches))
    for i, search in enumerate(searches):
        trials = [each[:2] for each in search.candidates[: top + 1]]
        judged[i] = lib.whorl_judge_search(trials, len(trials), len(trials) > top)
        judged[i].mate_enrolled = search.mate_enrolled
        for _, mated, fmr in search.candidates:
            if not mated:
                lib.whorl_count_non_mate(groups + i, fmr)
        if search.candidates and (unlisted := search.searched - len(search.candidates)) > 0:
            lib.whorl_count_unlisted(groups + i, unlisted, search.candidates[-1][2])
    rates = ffi.new("double[]", min(top, max(1, *(len(each.candidates) for each in searches))))
    lib.whorl_cmc(judged, len(judged), rates, len(rates))
    mated = any(each.mate_enrolled for each in searches)
    return IdentificationRates(
        ranks=tuple(
            (search.name, each.rank if 0 < each.rank <= top else None)
            for search, each in zip(searches, judged, strict=True)
        ),
        cmc=tuple(rates),
        open_set=_det(lib.whorl_open_set_create, judged) if mated else None,
        calibration=_claims(groups),
    )


def evaluate_scores(
    scores: Mapping[str, Iterable[tuple[str, float]]], truth: Truth, *, top: int = 20
) -> IdentificationRates:
    """Rates from any matcher's searches: for each probe's name, its (id, score) pairs.

    Higher scores are better. Give a probe whose search failed no pairs, and it is a miss. `truth`
    is as for `Gallery.evaluate`.
    """
    mates = Mates(truth)
    searches = []
    for name, found in scores.items():
        if mates.knows(name):
            trials = [(score, mates.are(name, id), math.nan) for id, score in found]
            if any(math.isnan(each[0]) for each in trials):
                raise ArgumentError(f"{name}: a score is NaN")
            searches.append(KnownSearch(name, sorted(trials, reverse=True)))
    return identification_rates(searches, whole("top", top, 1, MAX_INT))


def _fingers_under(folder: FilePath) -> dict[str, list[str]]:
    fingers: dict[str, list[str]] = {}
    for path, name in files_under([folder]):
        finger, _, impression = name.rpartition("_")
        if finger and impression:
            fingers.setdefault(finger, []).append(path)
        else:
            warn(None, f"skipped {path}: not named FINGER_IMPRESSION")
    for finger, paths in fingers.items():
        if len({os.path.dirname(each) for each in paths}) > 1:
            raise ConflictError(f"{finger} is in several folders; evaluate one set at a time")
    return fingers


def evaluate_verification(
    fingers: FilePath | Mapping[str, Iterable[Source | Probe]],
    *,
    seed: int = 1,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
) -> VerificationRates:
    """Compares every pair of prints.

    `fingers` gives each finger's impressions, or is a folder of files named like 101_1.png.
    `progress` counts the prints extracted, and then the comparisons.
    """

    def template(source: Source | Probe) -> Template | None:
        try:
            return extract(source, fast=fast, device=device, threads=1)
        except (ArgumentError, DeviceError):
            raise
        except Error as error:
            warn(None, f"refused {error}")
            return None

    grouped = fingers if isinstance(fingers, Mapping) else _fingers_under(fingers)
    impressions: list[list[Source | Probe]] = [list(each) for each in grouped.values()]
    impressions = [each for each in impressions if each]
    if len(impressions) < 2 or max(map(len, impressions)) < 2:
        raise ArgumentError("this needs at least two fingers, and two impressions of one of them")
    owners = [number for number, each in enumerate(impressions) for _ in each]
    sources = [source for each in impressions for source in each]
    templates = in_threads(template, sources, to_threads(threads), progress)

    refused = sum(each is None for each in templates)
    if (count := len(templates)) - refused < 2:
        raise PoorPrintError("there is no usable pair of prints")
    trials = ffi.new("whorl_trial[]", count * (count - 1) // 2)
    fmrs = ffi.new("double[]", len(trials))
    handles = [each._handle if each else ffi.NULL for each in templates]
    with callbacks(progress) as hooks:
        how = struct("whorl_probe_options"), to_threads(threads)
        watch = ffi.new("whorl_progress *", hooks.progress)
        call(lib.whorl_score_pairs, handles, count, *how, watch, trials, fmrs)
    groups = ffi.new("whorl_non_mates[]", len(impressions))
    pairs = ((owners[a], owners[b]) for b in range(count) for a in range(b))
    for i, (one, other) in enumerate(pairs):
        trials[i].mated = one == other
        if one != other:
            lib.whorl_count_non_mate(groups + one, fmrs[i])
    within = fetch(lib.whorl_det_bootstrap, trials, owners, count, whole("seed", seed, 0, MAX_INT))
    return VerificationRates(
        det=_det(lib.whorl_det_create, trials),
        eer_interval=(within.eer.low, within.eer.high),
        refused=refused,
        calibration=_claims(groups),
    )
