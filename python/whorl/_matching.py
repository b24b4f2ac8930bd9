"""Comparing two prints, and the results that a comparison and a search share."""

from dataclasses import dataclass, field
from typing import Any

from ._calls import CData, Device, create, from_text
from ._errors import ArgumentError, warn
from ._markup import Channel, Markup, Mirrored, Region, Resolution
from ._native import ffi, lib
from ._prints import Source, extract_probe, open_probe
from ._template import FoundMark, Minutia, marks_of, minutia_of

DEFAULT_FMR: float = lib.WHORL_DEFAULT_FMR


@dataclass(frozen=True, slots=True)
class Pair:
    """Two minutiae taken for the same, each in its own image."""

    probe: Minutia
    print: Minutia


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    """How well a probe agrees with a print."""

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
    probe: Source,
    known: Source,
    /,
    *,
    fmr: float = DEFAULT_FMR,
    latent: bool = False,
    roi: Region | None = None,
    light_ridges: bool = False,
    channel: Channel = "auto",
    adjust: str | None = None,
    orientation: float | None = None,
    mirrored: Mirrored | None = None,
    rotation: float | None = None,
    ppi: Resolution = None,
    print_number: int | None = None,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
) -> Verification:
    """Decides whether two prints are of one finger.

    They match if an unrelated print would score as high no more often than `fmr`. The options
    from `latent` to `rotation` describe the first print, as in a search. The others are those of
    `extract`, and apply to both.
    """
    check_rate("fmr", fmr)
    markup = Markup(
        latent=latent,
        roi=roi,
        light_ridges=light_ridges,
        channel=channel,
        adjust=adjust,
        orientation=orientation,
        mirrored=mirrored,
        rotation=rotation,
    )
    overrides = markup.overrides(ppi, print_number)
    overrides.one_of_two = True
    plain = ffi.new("whorl_overrides *", lib.whorl_overrides_for_second(overrides))
    with open_probe(probe, overrides) as first, open_probe(known, plain) as second:
        extract_probe(first, fast, device, threads)
        extract_probe(second, fast, device, threads)
        with create(lib.whorl_probe_input_compare, lib.whorl_match_free, first, second) as match:
            fields = match_fields(match, first, second.features)
            result = Verification(**fields, is_match=match.fmr <= fmr)
        doubt = lib.whorl_explain_no_match(first.features, second.features)
    if not result and from_text(doubt.text):
        warn(None, from_text(doubt.text))
    return result
