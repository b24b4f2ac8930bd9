"""Searching templates that are kept elsewhere."""

import threading

from ._calls import (
    CData,
    call,
    create,
    fetch,
    from_text,
    struct,
    to_id,
    to_position,
    to_text,
    to_threads,
)
from ._errors import warn
from ._matching import Candidate
from ._native import ffi, lib
from ._searching import Search, Searchable
from ._template import Template

BATCH = 4096  # the library lays templates out, and scans them, fastest by the thousand


def _make_searcher(index: CData, device: int) -> CData:
    """The searcher holds on to its index, which must outlive it."""
    options = struct("whorl_searcher_options", device=device)

    def free(searcher: CData, _held: CData = index) -> None:
        lib.whorl_searcher_free(searcher)

    return create(lib.whorl_searcher_create, free, index, options)


class Index(Searchable):
    """Templates in memory, to be searched without a gallery. Its searches take turns.

    It keeps the templates themselves too, to give the paired minutiae.
    `threads` is for each search, and by default one for each core.
    """

    def __init__(self, *, threads: int | None = None) -> None:
        self._threads = to_threads(threads)
        self._lock = threading.Lock()
        self._searchers: dict[int, CData] = {}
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

    def _run(self, search: Search) -> list[Candidate]:
        with self._lock:
            if self._waiting:
                self._lay_out()
            if search.device not in self._searchers:
                self._searchers[search.device] = _make_searcher(self._index, search.device)
            searcher, free = self._searchers[search.device], lib.whorl_candidates_free
            made = fetch(lib.whorl_probe_input_query, search.probe)
            with (
                ffi.gc(made, lib.whorl_query_free) as query,
                create(lib.whorl_search_query, free, searcher, query, search.options) as found,
            ):
                why = lib.whorl_explain_empty_list(query, search.options)
                if from_text(why.text) and not lib.whorl_candidates_count(found):
                    warn(None, from_text(why.text))
                return search.candidates(found, lambda _, each: self._templates[each.key]._handle)
