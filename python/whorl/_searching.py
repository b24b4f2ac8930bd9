"""The search that a gallery and an index share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ._calls import (
    MAX_INT,
    CData,
    Device,
    create,
    from_text,
    struct,
    to_device,
    to_position,
    to_text,
    whole,
)
from ._errors import ArgumentError, warn
from ._interrupts import Progress, callbacks
from ._markup import Markup, Mirrored, Region
from ._matching import Candidate, check_rate, check_rotation, make_query, match_fields
from ._native import ffi, lib
from ._prints import Resolution, Source, extract_exhibit, open_print
from ._template import Template

DEFAULT_TOP: int = lib.WHORL_DEFAULT_TOP
DEFAULT_FPIR = 0.01


@dataclass(frozen=True)
class Search:
    """A probe, ready to be searched and logged."""

    content: bytes
    number: int
    features: Template
    steering: CData
    query: CData
    options: CData
    device: int
    fpir: float

    def run_on(self, searcher: CData) -> CData:
        free = lib.whorl_candidates_free
        return create(lib.whorl_search_query, free, searcher, self.query, self.options)

    def candidates(
        self, found: CData, template_of: Callable[[int], Template | None]
    ) -> list[Candidate]:
        """From a whorl_candidates, less the prints that have been erased since."""
        why = lib.whorl_explain_empty_list(self.query, self.options)
        if from_text(why.text) and not lib.whorl_candidates_count(found):
            warn(None, from_text(why.text))
        ranked = (
            lib.whorl_candidates_at(found, i) for i in range(lib.whorl_candidates_count(found))
        )
        return [
            Candidate(
                **match_fields(each.match, self.features, known),
                id=from_text(each.id),
                position=each.position,
                print=each.key,
                fpir=each.fpir,
                is_hit=each.fpir <= self.fpir,
            )
            for each in ranked
            if (known := template_of(each.key))
        ]


def make_searcher(index: CData, device: int) -> CData:
    """The searcher holds on to its index, which must outlive it."""
    options = struct("whorl_searcher_options", device=device)

    def free(searcher: CData, _held: CData = index) -> None:
        lib.whorl_searcher_free(searcher)

    return create(lib.whorl_searcher_create, free, index, options)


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
        check_rotation(rotation)
        fingers = [] if positions is None else [to_position(each) for each in positions]
        if positions is not None and not fingers:
            raise ArgumentError("positions is empty; give None to search every finger")
        markup = Markup(
            latent=latent,
            roi=roi,
            light_ridges=light_ridges,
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
            with open_print(probe, markup, ppi, print_number) as exhibit:
                features = extract_exhibit(exhibit, fast, device, self._threads or None)
            steering = ffi.new("whorl_steering *", exhibit.opened.steering)
            search = Search(
                content=exhibit.content,
                number=exhibit.number,
                features=features,
                steering=steering,
                query=make_query(features, steering),
                options=options,
                device=to_device(device),
                fpir=fpir,
            )
            return self._run(search)
