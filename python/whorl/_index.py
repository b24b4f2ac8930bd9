"""Searching templates that are kept elsewhere."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ._calls import (
    CData,
    Device,
    call,
    create,
    fetch,
    from_text,
    gpu_fields,
    struct,
    to_device,
    to_gpus,
    to_id,
    to_position,
    to_text,
    to_threads,
)
from ._errors import warn
from ._native import ffi, lib
from ._results import Candidates, FusedCandidate
from ._searching import Search, Searchable, fused_candidates
from ._template import Template

BATCH = 4096  # the library lays templates out, and scans them, fastest by the thousand


@contextmanager
def _pictured(_key: int, features: CData) -> Iterator[CData]:
    yield struct("whorl_pictured_print", features=features)


class Index(Searchable):
    """Templates in memory, to be searched without a gallery. Its searches take turns.

    It keeps the templates themselves too, to give the paired minutiae.
    `threads` is for each search, and by default one for each core. `gpus` is as for a Gallery.
    """

    def __init__(self, *, threads: int | None = None, gpus: Sequence[int] | None = None) -> None:
        self._threads = to_threads(threads)
        self._gpus = to_gpus(gpus)
        self._lock = threading.Lock()
        self._searchers: dict[Device, CData] = {}
        self._index = create(lib.whorl_index_create, lib.whorl_index_free)
        self._templates: list[Template] = []
        self._waiting: list[CData] = []

    def add(
        self, id: str, features: Template, /, *, position: int = 0, collection: str | None = None
    ) -> int:
        """Adds a print of the person `id`, and returns its number, which counts from 0."""
        if not isinstance(features, Template):
            raise TypeError(
                f"expected a Template from whorl.extract, not {type(features).__name__}"
            )
        entry = struct(
            "whorl_index_entry",
            id=to_id(id),
            collection=to_text(collection),
            position=to_position(position),
            features=features._handle,
        )
        with self._lock:
            if len(self._waiting) >= BATCH:
                self._lay_out()
            entry.key = len(self._templates)
            self._templates.append(features)
            self._waiting.append(entry)
        return int(entry.key)

    def __len__(self) -> int:
        return len(self._templates)

    def _lay_out(self) -> None:
        self._searchers.clear()
        entries = [entry[0] for entry in self._waiting]
        before = lib.whorl_index_count(self._index)
        try:
            call(lib.whorl_index_add, self._index, entries, len(entries), self._threads)
        finally:  # even if Ctrl-C comes as the call returns
            del self._waiting[: lib.whorl_index_count(self._index) - before]

    @contextmanager
    def _searcher(self, device: Device) -> Iterator[CData]:
        def free(searcher: CData, _outlives_it: CData = self._index) -> None:
            lib.whorl_searcher_free(searcher)

        with self._lock:
            if self._waiting:
                self._lay_out()
            if device not in self._searchers:
                where = {"device": to_device(device), "gpus": gpu_fields(self._gpus)}
                options = struct("whorl_searcher_options", **where)
                made = create(lib.whorl_searcher_create, free, self._index, options)
                self._searchers[device] = made
            yield self._searchers[device]

    def _template(self, candidate: CData) -> CData:
        return self._templates[candidate.key]._handle

    def _run(self, search: Search) -> Candidates:
        with (
            self._searcher(search.plan.device) as searcher,
            ffi.gc(
                fetch(lib.whorl_probe_input_query, search.opened), lib.whorl_query_free
            ) as query,
        ):
            run, free = lib.whorl_search_query, lib.whorl_candidates_free
            found = create(run, free, searcher, query, search.options)
            why = lib.whorl_explain_empty_list(query, search.options)
            if from_text(why.text) and not lib.whorl_candidates_count(found):
                warn(None, from_text(why.text))
            return search.candidates(found, lambda _, each: self._template(each), _pictured)

    def _run_together(self, searches: list[Search]) -> list[FusedCandidate]:
        inputs, first = [each.opened for each in searches], searches[0]
        run, free = lib.whorl_search_probes_together, lib.whorl_fused_list_free
        with self._searcher(first.plan.device) as searcher:
            people = create(run, free, searcher, inputs, len(inputs), first.options, ffi.NULL)
        return fused_candidates(people, searches, self._template, _pictured)
