"""Comparing two prints, and the results that a comparison and a search share."""

from dataclasses import dataclass, field
from typing import Any

from ._calls import CData, Device, call, create, fetch, from_text
from ._errors import ArgumentError, warn
from ._markup import Markup, Mirrored, Region
from ._native import ffi, lib
from ._prints import Resolution, Source, extract_exhibit, open_print
from ._template import Minutia, Template, minutia_of

DEFAULT_FMR = 1e-4
HALF_TURN = 180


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
    """The chance that some stranger among the prints searched scores as high."""
    is_hit: bool
    """`fpir` is within the search's."""


def match_fields(match: CData, probe: Template, known: Template) -> dict[str, Any]:
    """The fields of a Match, from a whorl_match."""
    numbers = (match.pairs[i] for i in range(match.pair_count))
    return {
        "score": match.score,
        "fmr": match.fmr,
        "rotation": match.rotation,
        "mirrored": match.mirrored,
        "pairs": tuple(
            Pair(minutia_of(probe, n.probe), minutia_of(known, n.print)) for n in numbers
        ),
    }


def check_rate(name: str, rate: float) -> None:
    if not 0 < rate <= 1:
        raise ArgumentError(f"{name} must be above 0 and at most 1, not {rate}")


def check_rotation(rotation: float | None) -> None:
    if rotation is not None and not 0 <= rotation <= HALF_TURN:
        raise ArgumentError(f"rotation must be 0 to {HALF_TURN} degrees, not {rotation}")


def make_query(features: Template, steering: CData) -> CData:
    query = fetch(lib.whorl_query_create, features._handle, steering)
    return ffi.gc(query, lib.whorl_query_free)


def verify(
    probe: Source,
    known: Source,
    /,
    *,
    fmr: float = DEFAULT_FMR,
    latent: bool = False,
    roi: Region | None = None,
    light_ridges: bool = False,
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
    check_rotation(rotation)
    markup = Markup(
        latent=latent,
        roi=roi,
        light_ridges=light_ridges,
        orientation=orientation,
        mirrored=mirrored,
        rotation=rotation,
    )
    with open_print(probe, markup, ppi, print_number, one_of_two=True) as exhibit:
        first = extract_exhibit(exhibit, fast, device, threads)
    with open_print(known, Markup(), ppi, print_number, one_of_two=True) as other:
        call(lib.whorl_print_check_reading, other.print)
        second = extract_exhibit(other, fast, device, threads)
        steering = lib.whorl_probe_input_against(exhibit.opened, other.opened)
    with (
        make_query(first, ffi.addressof(steering)) as query,
        create(lib.whorl_compare_query, lib.whorl_match_free, query, second._handle) as match,
    ):
        result = Verification(**match_fields(match, first, second), is_match=match.fmr <= fmr)
    doubt = lib.whorl_explain_no_match(first._handle, second._handle)
    if not result and from_text(doubt.text):
        warn(None, from_text(doubt.text))
    return result
