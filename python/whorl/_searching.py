"""The search that a gallery and an index share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from ._batches import Probes, each_file, each_print, in_threads
from ._calls import (
    MAX_INT,
    CData,
    Device,
    Gpus,
    create,
    from_text,
    gpu_fields,
    holding,
    means,
    struct,
    to_device,
    to_position,
    to_text,
    whole,
)
from ._drawing import Evidence, SeenProbe
from ._errors import ArgumentError, DeviceError, Error, prefixing_errors, warn
from ._interrupts import Callbacks, Progress, callbacks
from ._markup import Channel, Mirrored, Region, Resolution
from ._matching import Candidate, check_rate, match_fields, with_evidence
from ._native import ffi, lib
from ._probe import Probe, Source, as_probe, extract_probe, name_of, open_probe
from ._records import from_struct
from ._results import Candidates, FusedCandidate

# From a print's key and its whorl_template to a whorl_pictured_print.
Picturer: TypeAlias = Callable[[int, CData], AbstractContextManager[CData]]

DEFAULT_TOP: int = lib.WHORL_DEFAULT_TOP
DEFAULT_FPIR: float = lib.WHORL_DEFAULT_FPIR


class Filters:
    """Which prints are searched, and how many are listed."""

    def __init__(
        self, top: int, positions: Iterable[int] | None, collection: str | None, exhaustive: bool
    ) -> None:
        self.fingers = [] if positions is None else [to_position(each) for each in positions]
        if positions is not None and not self.fingers:
            raise ArgumentError("positions is empty; give None to search every finger")
        self._fields = {
            "top": whole("top", top, 1, MAX_INT),
            "exhaustive": bool(exhaustive),
            "collection": to_text(collection),
            "positions": ffi.new("int[]", self.fingers) if self.fingers else None,
            "position_count": len(self.fingers),
        }

    def options(self, threads: int, hooks: Callbacks) -> CData:
        """A whorl_search_options."""
        return struct(
            "whorl_search_options", threads=threads, progress=hooks.progress, **self._fields
        )


@dataclass(frozen=True)
class Search:
    opened: CData  # a whorl_probe_input, extracted
    seen: SeenProbe
    options: CData
    fast: bool
    device: int
    fpir: float

    def candidate(self, found: CData, owner: CData, known: CData, picturer: Picturer) -> Candidate:
        """From a whorl_candidate and its print's template, which `owner` keeps alive."""
        made = Candidate(
            **match_fields(found.match, self.opened, known),
            id=from_text(found.id),
            position=found.position,
            print=found.key,
            fpir=found.fpir,
            is_hit=found.fpir <= self.fpir,
        )
        match = holding(ffi.addressof(found, "match"), owner)
        pictured = partial(picturer, found.key, known)
        return with_evidence(made, Evidence(self.seen.pictured, pictured, match))

    def candidates(
        self, found: CData, template_of: Callable[[int, CData], CData], picturer: Picturer
    ) -> Candidates:
        """From a whorl_candidates. `template_of` is given each one's place and whorl_candidate."""
        ranked = (
            lib.whorl_candidates_at(found, i) for i in range(lib.whorl_candidates_count(found))
        )
        made = Candidates(
            self.candidate(each, found, template_of(place, each), picturer)
            for place, each in enumerate(ranked)
        )
        made.probe, made.print_number = name_of(self.seen.source), self.opened.number
        made.searched = lib.whorl_candidates_searched(found)
        return made


@dataclass(frozen=True)
class Corpus:
    """The prints of a gallery or an index, made ready for a search with several probes."""

    searcher: CData
    log: CData
    template: Callable[[CData], CData]  # of a whorl_candidate
    picturer: Picturer


def make_searcher(index: CData, device: int, gpus: Gpus) -> CData:
    """The searcher holds on to its index, which must outlive it."""
    options = struct("whorl_searcher_options", device=device, gpus=gpu_fields(gpus))

    def free(searcher: CData, _held: CData = index) -> None:
        lib.whorl_searcher_free(searcher)

    return create(lib.whorl_searcher_create, free, index, options)


def _open(
    stack: ExitStack,
    probe: Probe,
    filters: Filters,
    fast: bool,
    device: Device,
    threads: int,
    gpus: Gpus,
) -> tuple[CData, SeenProbe]:
    """An extracted whorl_probe_input, which lasts as long as the stack."""
    overrides = probe._overrides(
        has_positions=bool(filters.fingers or probe.position),
        **means(device, threads or None, gpus),
    )
    opened = stack.enter_context(open_probe(probe.source, overrides))
    opened.position = to_position(probe.position)
    extract_probe(opened, fast, device, threads or None, gpus)
    return opened, SeenProbe.of(probe.source, overrides, opened)


class Searchable(ABC):
    _threads: int  # 0 for every core
    _gpus: Gpus

    @abstractmethod
    def _run(self, search: Search) -> Candidates: ...

    @abstractmethod
    def _corpus(self, device: int) -> AbstractContextManager[Corpus]: ...

    def search(
        self,
        probe: Source | Probe,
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
    ) -> Candidates:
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
        filters = Filters(top, positions, collection, exhaustive)
        given = as_probe(
            probe,
            latent=latent,
            roi=roi,
            light_ridges=light_ridges,
            channel=channel,
            adjust=adjust,
            orientation=orientation,
            mirrored=mirrored,
            rotation=rotation,
            ppi=ppi,
            print_number=print_number,
        )
        with callbacks(progress) as hooks, ExitStack() as stack:
            options = filters.options(self._threads, hooks)
            opened = _open(stack, given, filters, fast, device, self._threads, self._gpus)
            return self._run(Search(*opened, options, fast, to_device(device), fpir))

    def search_batch(
        self,
        probes: Probes,
        *,
        latent: bool = False,
        top: int = DEFAULT_TOP,
        positions: Iterable[int] | None = None,
        collection: str | None = None,
        exhaustive: bool = False,
        fpir: float = DEFAULT_FPIR,
        fast: bool = False,
        device: Device = "auto",
        progress: Progress | None = None,
    ) -> list[Candidates]:
        """Searches many probes on all cores, each as `search` would, and gives the lists in order.

        A folder stands for its files, and a file for all its prints. Other options go into a Probe,
        whose source may be a folder too. A probe that cannot be used is skipped with a warning: its
        list is empty, and has the `error`. `progress` counts files.
        """
        check_rate("fpir", fpir)
        filters = Filters(top, positions, collection, exhaustive)

        def search(probe: Probe) -> Candidates:
            with callbacks() as hooks, ExitStack() as stack:
                try:
                    with prefixing_errors(name_of(probe.source)):
                        opened = _open(stack, probe, filters, fast, device, 1, self._gpus)
                except DeviceError:
                    raise
                except Error as error:
                    skipped = Candidates()
                    skipped.probe, skipped.error = name_of(probe.source), error
                    skipped.print_number = probe.print_number or 1
                    return skipped
                options = filters.options(self._threads, hooks)
                return self._run(Search(*opened, options, fast, to_device(device), fpir))

        to_device(device)
        files = each_file(probes, latent=latent)
        lists = in_threads(
            lambda file: list(map(search, each_print(file))), files, self._threads, progress
        )
        results = [found for each in lists for found in each]
        for found in results:
            if found.error:
                warn(None, f"skipped {found.error}")
        return results

    def search_together(
        self,
        probes: Probes,
        *,
        latent: bool = False,
        top: int = DEFAULT_TOP,
        positions: Iterable[int] | None = None,
        collection: str | None = None,
        exhaustive: bool = False,
        fpir: float = DEFAULT_FPIR,
        fast: bool = False,
        device: Device = "auto",
        progress: Progress | None = None,
    ) -> list[FusedCandidate]:
        """Lists the people likeliest to have left all of these prints, of any fingers, best first.

        The probes are given as to `search_batch`, but one that cannot be used is an error.
        """
        check_rate("fpir", fpir)
        filters = Filters(top, positions, collection, exhaustive)
        prints = [one for file in each_file(probes, latent=latent) for one in each_print(file)]
        whole("the number of probes", len(prints), 1, lib.WHORL_MAX_TOGETHER)
        with callbacks(progress) as hooks, ExitStack() as stack:
            options = filters.options(self._threads, hooks)
            searches = []
            for each in prints:
                opened, seen = _open(stack, each, filters, fast, device, self._threads, self._gpus)
                searches.append(Search(opened, seen, options, fast, to_device(device), fpir))
            corpus = stack.enter_context(self._corpus(to_device(device)))
            inputs = [each.opened for each in searches]
            run, free = lib.whorl_search_probes_together, lib.whorl_fused_list_free
            people = create(run, free, corpus.searcher, inputs, len(inputs), options, corpus.log)

            def fused(person: CData) -> FusedCandidate:
                best = tuple(
                    search.candidate(found, people, corpus.template(found), corpus.picturer)
                    if found
                    else None
                    for search, found in zip(searches, person.best, strict=False)
                )
                return from_struct(FusedCandidate, person, is_hit=person.fpir <= fpir, best=best)

            count = lib.whorl_fused_list_count(people)
            return [fused(lib.whorl_fused_list_at(people, i)) for i in range(count)]
