"""The error rates of one-to-one comparison."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ._batches import files_under, in_threads
from ._calls import (
    MAX_INT,
    Device,
    FilePath,
    call,
    fetch,
    to_threads,
    whole,
)
from ._errors import (
    ArgumentError,
    ConflictError,
    DeviceError,
    Error,
    FormatError,
    PoorPrintError,
    warn,
)
from ._interrupts import Progress, callbacks
from ._native import ffi, lib
from ._options import ProbeOptions, Unpack
from ._prints import extract
from ._probe import Probe, Source
from ._rates import Det, Rates, det_of
from ._scores import read_table, score_at
from ._template import Template


@dataclass(frozen=True, slots=True, kw_only=True)
class VerificationRates(Rates):
    """From comparing every pair of some prints. A notebook shows the curve."""

    det: Det
    eer_interval: tuple[float, float]
    """Of 95%, from drawing the fingers again."""
    refused: int
    """The prints without a score. They score lowest in all their pairs."""

    def _repr_svg_(self) -> str:
        return self.det.plot()


class _Pairs:
    """All pairs of prints named FINGER_IMPRESSION, in whorl_score_pairs' order. Each has failed."""

    def __init__(self, names: Sequence[str]) -> None:
        fingers: dict[str, int] = {}
        self.names = names
        self.owners = [fingers.setdefault(_finger_of(each), len(fingers)) for each in names]
        if not 2 <= len(fingers) < len(names):
            raise ArgumentError(
                "this needs at least two fingers, and two impressions of one of them"
            )
        count = len(names) * (len(names) - 1) // 2
        self.trials = ffi.new("whorl_trial[]", [(-math.inf, False)] * count)
        self.fmrs = ffi.new("double[]", [math.nan] * count)

    def _each(self) -> Iterator[tuple[int, int, int]]:
        pairs = ((a, b) for b in range(len(self.names)) for a in range(b))
        return ((place, a, b) for place, (a, b) in enumerate(pairs))

    def _rows(self) -> Iterator[Sequence[object]]:
        for place, a, b in self._each():
            yield self.names[a], self.names[b], self.trials[place].score, self.fmrs[place]

    def rates(self, seed: int) -> VerificationRates:
        groups = ffi.new("whorl_non_mates[]", max(self.owners) + 1)
        scored: set[int] = set()
        for place, a, b in self._each():
            trial = self.trials[place]
            trial.mated = self.owners[a] == self.owners[b]
            if not trial.mated:
                lib.whorl_count_non_mate(groups + self.owners[a], self.fmrs[place])
            if math.isfinite(trial.score):
                scored |= {a, b}
        if not scored:
            raise PoorPrintError("there is no usable pair of prints")
        drawing = self.owners, len(self.names), whole("seed", seed, 0, MAX_INT)
        within = fetch(lib.whorl_det_bootstrap, self.trials, *drawing)
        to_sort = ffi.new("whorl_trial[]", len(self.trials))
        ffi.memmove(to_sort, self.trials, ffi.sizeof(self.trials))
        return VerificationRates(
            det=det_of(lib.whorl_det_create, to_sort),
            eer_interval=(within.eer.low, within.eer.high),
            refused=len(self.names) - len(scored),
            _calibration=lib.whorl_calibration_of(groups, len(groups)),
            _columns=("probe", "id", "score", "fmr"),
            _rows=self._rows,
        )


def _finger_of(name: str) -> str:
    """Empty unless it is named FINGER_IMPRESSION."""
    finger, _, impression = name.rpartition("_")
    return finger if impression else ""


def _prints_under(folder: FilePath) -> list[tuple[str, Source | Probe]]:
    prints: list[tuple[str, Source | Probe]] = []
    folders: dict[str, str] = {}
    for path, name in files_under([folder]):
        if not (finger := _finger_of(name)):
            warn(None, f"skipped {path}: not named FINGER_IMPRESSION")
        elif folders.setdefault(finger, os.path.dirname(path)) != os.path.dirname(path):
            raise ConflictError(f"{finger} is in several folders; evaluate one set at a time")
        else:
            prints.append((name, path))
    return prints


def evaluate_verification(
    fingers: FilePath | Mapping[str, Iterable[Source | Probe]],
    *,
    seed: int = 1,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[ProbeOptions],
) -> VerificationRates:
    """Compares every pair of prints.

    `fingers` gives each finger's impressions, or is a folder of files named like 101_1.png.
    `progress` counts the prints extracted, and then the comparisons.
    """

    def template(source: Source | Probe) -> Template | None:
        try:
            return extract(source, fast=fast, device=device, threads=1, **options)
        except (ArgumentError, DeviceError):
            raise
        except Error as error:
            warn(None, f"refused {error}")
            return None

    if isinstance(fingers, Mapping):
        prints: list[tuple[str, Source | Probe]] = [
            (f"{finger}_{number}", source)
            for finger, impressions in fingers.items()
            for number, source in enumerate(impressions, 1)
        ]
    else:
        prints = _prints_under(fingers)
    pairs = _Pairs([name for name, _ in prints])
    steering = lib.whorl_overrides_steering(Probe(b"", **options)._overrides())
    templates = in_threads(template, [each for _, each in prints], to_threads(threads), progress)
    handles = [each._handle if each else ffi.NULL for each in templates]
    with callbacks(progress) as hooks:
        how = ffi.addressof(steering, "pose"), to_threads(threads)
        watch = ffi.new("whorl_progress *", hooks.progress)
        call(lib.whorl_score_pairs, handles, len(handles), *how, watch, pairs.trials, pairs.fmrs)
    return pairs.rates(seed)


def evaluate_pair_scores(
    scores: FilePath, *, lower_is_better: bool = False, encoding: str | None = None, seed: int = 1
) -> VerificationRates:
    """Rates from any matcher's table with the columns probe, id and score.

    Its prints are named like 101_1. A pair that it lacks has failed, and one that it has both ways
    round counts with the earlier name as its probe.
    """
    with read_table(scores, lower_is_better, encoding) as table:
        rows = [score_at(table, place) for place in range(table.count)]
    names = sorted({name for each in rows for name in (each.probe, each.id)})
    if wrong := [name for name in names if not _finger_of(name)]:
        raise FormatError(f"{os.fspath(scores)}: {wrong[0]!r} is not named FINGER_IMPRESSION")
    pairs, numbers = _Pairs(names), {name: number for number, name in enumerate(names)}
    given = set()
    for row in sorted(rows, key=lambda each: each.probe < each.id):
        a, b = sorted((numbers[row.probe], numbers[row.id]))
        if a != b:
            given.add(place := b * (b - 1) // 2 + a)
            pairs.trials[place].score, pairs.fmrs[place] = row.score, row.fmr
    if lacking := len(pairs.trials) - len(given):
        warn(os.fspath(scores), f"lacks {lacking} pairs; they count as failures, which never match")
    return pairs.rates(seed)
