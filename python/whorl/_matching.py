"""Comparing two prints, and the results that a comparison and a search share."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from ._calls import CData, Device, create, from_text, holding
from ._drawing import Evidence, SeenProbe
from ._errors import ArgumentError, warn
from ._native import ffi, lib
from ._options import ProbeOptions, Unpack
from ._probe import Probe, Source, as_probe, extract_probe, open_probe
from ._template import FoundMark, Minutia, marks_of, minutia_of

DEFAULT_FMR: float = lib.WHORL_DEFAULT_FMR


@dataclass(frozen=True, slots=True)
class Pair:
    """Two minutiae taken for the same, each in its own image."""

    probe: Minutia
    print: Minutia


class Drawable:
    """Its evidence is no field, so it is left out of comparisons, copies and pickles."""

    __slots__ = ("_evidence",)
    _evidence: Evidence

    def picture(self) -> bytes:
        """A PNG of probe and print side by side, at one scale and turn, with their pairs numbered.

        The images are read again for it. One that is gone or has changed is left blank.
        """
        if (png := self._repr_png_()) is None:
            raise ArgumentError("a copy of a result has no picture")
        return png

    def _repr_png_(self) -> bytes | None:
        return self._evidence.draw() if hasattr(self, "_evidence") else None


D = TypeVar("D", bound=Drawable)


def with_evidence(result: D, evidence: Evidence) -> D:
    object.__setattr__(result, "_evidence", evidence)
    return result


@dataclass(frozen=True, slots=True, kw_only=True)
class Match(Drawable):
    """How well a probe agrees with a print. A notebook shows its picture."""

    score: float
    """Higher is better."""
    fmr: float
    """The estimated chance that one unrelated print scores as high."""
    rotation: float
    """Degrees by which the probe must turn to lie on the print."""
    mirrored: bool
    """The probe was flipped left to right, as `mirrored` or its file's markup asked."""
    pairs: tuple[Pair, ...] = field(repr=False)
    probe_mark: int | None = None
    """Which of `probe_marks` has most of the pairs, from 1."""
    probe_marks: tuple[FoundMark, ...] = field(default=(), repr=False)
    """The separate marks of a latent without a region, best first."""
    probe_quality: int = 0
    """That of its best mark, or else of the whole probe."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification(Match):
    """A match with its decision, which is also its truth value."""

    is_match: bool

    def __bool__(self) -> bool:
        return self.is_match


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate(Match):
    """The best print of one person and finger: a lead for an examiner, not an identification."""

    id: str
    position: int
    """The ANSI/NIST-ITL finger position; 0 is unknown."""
    print: int
    """The print's number in its gallery or index."""
    fpir: float
    """The chance that some non-mate among the prints searched scores as high."""
    is_hit: bool
    """`fpir` is within the search's."""


def match_fields(match: CData, probe: CData, known: CData) -> dict[str, Any]:
    """The fields of a Match, from a whorl_match, its whorl_probe_input and a whorl_template."""
    numbers = (match.pairs[i] for i in range(match.pair_count))
    return {
        "score": match.score,
        "fmr": match.fmr,
        "rotation": match.rotation,
        "mirrored": match.mirrored,
        "pairs": tuple(
            Pair(minutia_of(probe.features, n.probe), minutia_of(known, n.print)) for n in numbers
        ),
        "probe_mark": match.mark or None,
        "probe_marks": marks_of(probe),
        "probe_quality": probe.quality,
    }


def check_rate(name: str, rate: float) -> None:
    if not 0 < rate <= 1:
        raise ArgumentError(f"{name} must be above 0 and at most 1, not {rate}")


def verify(
    probe: Source | Probe,
    known: Source | Probe,
    /,
    *,
    fmr: float = DEFAULT_FMR,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
    **options: Unpack[ProbeOptions],
) -> Verification:
    """Decides whether two prints are of one finger.

    They match if an unrelated print would score as high no more often than `fmr`. The options are
    those of `extract`, and describe the first print. The ReadOptions, `print_number` and
    `ignore_markup` apply to the second too, unless it is a Probe.
    """
    check_rate("fmr", fmr)
    mark = as_probe(probe, **options)
    overrides = mark._overrides(one_of_two=True)
    if isinstance(known, Probe):
        others, known = known._overrides(), known.source
    else:
        plain = ffi.new("whorl_overrides *", lib.whorl_overrides_for_second(overrides))
        others = holding(plain, overrides)
    with open_probe(mark.source, overrides) as first, open_probe(known, others) as second:
        extract_probe(first, fast, device, threads)
        extract_probe(second, fast, device, threads)
        match = create(lib.whorl_probe_input_compare, lib.whorl_match_free, first, second)
        fields = match_fields(match, first, second.features)
        seen = SeenProbe.of(mark.source, overrides, first), SeenProbe.of(known, others, second)
        evidence = Evidence(seen[0].pictured, seen[1].pictured, match)
        result = with_evidence(Verification(**fields, is_match=match.fmr <= fmr), evidence)
        doubt = lib.whorl_explain_no_match(first.features, second.features)
    if not result and from_text(doubt.text):
        warn(None, from_text(doubt.text))
    return result
