"""The search that a gallery and an index share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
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
    from_text,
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
from ._matching import Candidate, check_rate, match_fields, with_evidence
from ._native import ffi, lib
from ._options import FilterOptions, ProbeOptions, SearchOptions, Unpack, check_keywords, only
from ._probe import Probe, Source, as_probe, extract_probe, name_of, open_probe
from ._records import from_struct
from ._results import Candidates, FusedCandidate

# From a print's key and its whorl_template to a whorl_pictured_print.
Picturer: TypeAlias = Callable[[int, CData], AbstractContextManager[CData]]

DEFAULT_TOP: int = lib.WHORL_DEFAULT_TOP
DEFAULT_FPIR: float = lib.WHORL_DEFAULT_FPIR


class Filters:
    """Which prints are searched, and how many are listed."""

    def __init__(self, options: FilterOptions) -> None:
        positions = options.get("positions")
        self.fingers = [] if positions is None else [to_position(each) for each in positions]
        if positions is not None and not self.fingers:
            raise ArgumentError("positions is empty; give None to search every finger")
        self._fields = {
            "top": whole("top", options.get("top", DEFAULT_TOP), 1, MAX_INT),
            "exhaustive": bool(options.get("exhaustive")),
            "collection": to_text(options.get("collection")),
            "positions": ffi.new("int[]", self.fingers) if self.fingers else None,
            "position_count": len(self.fingers),
        }

    def options(self, threads: int, hooks: Callbacks) -> CData:
        """A whorl_search_options."""
        return struct(
            "whorl_search_options", threads=threads, progress=hooks.progress, **self._fields
        )


class Plan:
    """SearchOptions, checked."""

    def __init__(self, options: SearchOptions) -> None:
        check_keywords(options, SearchOptions)
        self.probe: ProbeOptions = only(options, ProbeOptions)
        self.filters = Filters(options)
        self.fpir = options.get("fpir", DEFAULT_FPIR)
        self.fast = options.get("fast", False)
        self.device: Device = options.get("device", "auto")
        check_rate("fpir", self.fpir)
        to_device(self.device)


@dataclass(frozen=True)
class Search:
    opened: CData  # a whorl_probe_input, extracted
    seen: SeenProbe
    options: CData
    plan: Plan

    def candidate(self, found: CData, owner: CData, known: CData, picturer: Picturer) -> Candidate:
        """From a whorl_candidate and its print's template, which `owner` keeps alive."""
        made = Candidate(
            **match_fields(found.match, self.opened, known),
            id=from_text(found.id),
            position=found.position,
            print=found.key,
            fpir=found.fpir,
            is_hit=found.fpir <= self.plan.fpir,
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


def fused_candidates(
    people: CData, searches: list[Search], template_of: Callable[[CData], CData], picturer: Picturer
) -> list[FusedCandidate]:
    """From a whorl_fused_list. `template_of` is given each whorl_candidate."""

    def fused(person: CData) -> FusedCandidate:
        best = tuple(
            search.candidate(found, people, template_of(found), picturer) if found else None
            for search, found in zip(searches, person.best, strict=False)
        )
        is_hit = person.fpir <= searches[0].plan.fpir
        return from_struct(FusedCandidate, person, is_hit=is_hit, best=best)

    count = lib.whorl_fused_list_count(people)
    return [fused(lib.whorl_fused_list_at(people, i)) for i in range(count)]


class Searchable(ABC):
    _threads: int  # 0 for every core
    _gpus: Gpus

    @abstractmethod
    def _run(self, search: Search) -> Candidates: ...

    @abstractmethod
    def _run_together(self, searches: list[Search]) -> list[FusedCandidate]: ...

    def _prepare(
        self, stack: ExitStack, probe: Probe, plan: Plan, hooks: Callbacks, threads: int
    ) -> Search:
        """Its probe is extracted on so many threads, and lasts as long as the stack."""
        overrides = probe._overrides(
            has_positions=bool(plan.filters.fingers or probe.options.get("position")),
            **means(plan.device, threads or None, self._gpus),
        )
        opened = stack.enter_context(open_probe(probe.source, overrides))
        opened.position = overrides.position
        extract_probe(opened, plan.fast, plan.device, threads or None, self._gpus)
        seen = SeenProbe.of(probe.source, overrides, opened)
        return Search(opened, seen, plan.filters.options(self._threads, hooks), plan)

    def search(
        self,
        probe: Source | Probe,
        *,
        progress: Progress | None = None,
        **options: Unpack[SearchOptions],
    ) -> Candidates:
        """Lists the likeliest sources of a print, best first: one for each person and finger.

        `progress` is called with the work done and its total during a long stage, perhaps on
        another thread. An exception from it cancels the search.
        """
        plan = Plan(options)
        given = as_probe(probe, **plan.probe)
        with callbacks(progress) as hooks, ExitStack() as stack:
            return self._run(self._prepare(stack, given, plan, hooks, self._threads))

    def search_batch(
        self, probes: Probes, *, progress: Progress | None = None, **options: Unpack[SearchOptions]
    ) -> list[Candidates]:
        """Searches many probes on all cores, each as `search` would, and gives the lists in order.

        A folder stands for its files, and a file for all its prints. A probe that cannot be used is
        skipped with a warning: its list is empty, and has the `error`. `progress` counts files.
        """
        plan = Plan(options)

        def search(probe: Probe) -> Candidates:
            with callbacks() as hooks, ExitStack() as stack:
                try:
                    with prefixing_errors(name_of(probe.source)):
                        prepared = self._prepare(stack, probe, plan, hooks, 1)
                except DeviceError:
                    raise
                except Error as error:
                    skipped = Candidates()
                    skipped.probe, skipped.error = name_of(probe.source), error
                    skipped.print_number = probe.options.get("print_number") or 1
                    return skipped
                return self._run(prepared)

        files = each_file(probes, **plan.probe)
        lists = in_threads(
            lambda file: list(map(search, each_print(file))), files, self._threads, progress
        )
        results = [found for each in lists for found in each]
        for found in results:
            if found.error:
                warn(None, f"skipped {found.error}")
        return results

    def search_together(
        self, probes: Probes, *, progress: Progress | None = None, **options: Unpack[SearchOptions]
    ) -> list[FusedCandidate]:
        """Lists the people likeliest to have left all of these prints, of any fingers, best first.

        The probes are given as to `search_batch`, but one that cannot be used is an error.
        """
        plan = Plan(options)
        prints = [one for file in each_file(probes, **plan.probe) for one in each_print(file)]
        whole("the number of probes", len(prints), 1, lib.WHORL_MAX_TOGETHER)
        with callbacks(progress) as hooks, ExitStack() as stack:
            return self._run_together(
                [self._prepare(stack, each, plan, hooks, self._threads) for each in prints]
            )
