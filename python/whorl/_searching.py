"""The search that a gallery and an index share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ._calls import (
    MAX_INT,
    CData,
    Device,
    from_text,
    struct,
    to_device,
    to_position,
    to_text,
    whole,
)
from ._errors import ArgumentError
from ._interrupts import Progress, callbacks
from ._markup import Channel, Markup, Mirrored, Region, Resolution
from ._matching import Candidate, check_rate, match_fields
from ._native import ffi, lib
from ._prints import Source, extract_probe, open_probe

DEFAULT_TOP: int = lib.WHORL_DEFAULT_TOP
DEFAULT_FPIR: float = lib.WHORL_DEFAULT_FPIR


@dataclass(frozen=True)
class Search:
    probe: CData  # a whorl_probe_input, extracted
    options: CData
    device: int
    fpir: float

    def candidates(
        self, found: CData, template_of: Callable[[int, CData], CData]
    ) -> list[Candidate]:
        """From a whorl_candidates. `template_of` is given each one's place and whorl_candidate."""
        ranked = (
            lib.whorl_candidates_at(found, i) for i in range(lib.whorl_candidates_count(found))
        )
        return [
            Candidate(
                **match_fields(each.match, self.probe, template_of(place, each)),
                id=from_text(each.id),
                position=each.position,
                print=each.key,
                fpir=each.fpir,
                is_hit=each.fpir <= self.fpir,
            )
            for place, each in enumerate(ranked)
        ]


class Searchable(ABC):
    _threads: int  # 0 for every core

    @abstractmethod
    def _run(self, search: Search) -> list[Candidate]: ...

    def search(
        self,
        probe: Source,
        *,
        latent: bool = False,
        roi: Region | None = None,
        light_ridges: bool = False,
        channel: Channel = "auto",
        adjust: str | None = None,
        orientation: float | None = None,
        mirrored: Mirrored | None = None,
        top: int = DEFAULT_TOP,
        rotation: float | None = None,
        positions: Iterable[int] | None = None,
        collection: str | None = None,
        exhaustive: bool = False,
        fpir: float = DEFAULT_FPIR,
        ppi: Resolution = None,
        print_number: int | None = None,
        fast: bool = False,
        device: Device = "auto",
        progress: Progress | None = None,
    ) -> list[Candidate]:
        """Lists the likeliest sources of a print, best first: one for each person and finger.

        An examiner's markup in the probe's file steers the search, unless an option overrules it.
        The options that are not described here are those of `extract`.

        Args:
            orientation: The fingertip points so many degrees left of up. Unless `rotation` is
                given, 30 degrees either way of that are searched.
            mirrored: Whether the lift is reversed, or "maybe" to try it both ways.
            top: The most candidates to return.
            rotation: Allow only so many degrees either way, instead of any turn.
            positions: Search only the prints that show this skin, or whose position is unknown.
            collection: Search only this collection.
            exhaustive: Score every print, not just a short list.
            fpir: The accepted chance of a false hit in this search; it decides `is_hit`.
            progress: Called with the work done and its total during a long stage, perhaps on
                another thread. An exception from it cancels the search.
        """
        check_rate("fpir", fpir)
        fingers = [] if positions is None else [to_position(each) for each in positions]
        if positions is not None and not fingers:
            raise ArgumentError("positions is empty; give None to search every finger")
        markup = Markup(
            latent=latent,
            roi=roi,
            light_ridges=light_ridges,
            channel=channel,
            adjust=adjust,
            orientation=orientation,
            mirrored=mirrored,
            rotation=rotation,
            has_positions=bool(fingers),
        )
        with callbacks(progress) as hooks:
            options = struct(
                "whorl_search_options",
                top=whole("top", top, 1, MAX_INT),
                exhaustive=bool(exhaustive),
                threads=self._threads,
                collection=to_text(collection),
                positions=ffi.new("int[]", fingers) if fingers else None,
                position_count=len(fingers),
                progress=hooks.progress,
            )
            with open_probe(probe, markup.overrides(ppi, print_number)) as opened:
                extract_probe(opened, fast, device, self._threads or None)
                return self._run(Search(opened, options, to_device(device), fpir))
