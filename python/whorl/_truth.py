"""Which ids are the mates of which probes."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from ._calls import CData, FilePath, create, from_text, to_path, to_text
from ._errors import warn
from ._interrupts import callbacks
from ._native import ffi, lib

Truth: TypeAlias = FilePath | Mapping[str, str | Iterable[str]]


class Mates:
    def __init__(self, truth: Truth, encoding: str | None) -> None:
        self._table: CData = None
        self._given: dict[str, set[str]] = {}
        if isinstance(truth, Mapping):
            self._given = {k: {v} if isinstance(v, str) else set(v) for k, v in truth.items()}
        else:
            file = to_path(truth), to_text(encoding)
            self._table = create(lib.whorl_truth_read_as, lib.whorl_truth_free, *file)

    def knows(self, probe: str) -> bool:
        """It warns of a probe that has no mate."""
        if known := self.any(probe, lambda _: True):
            return known
        warn(None, f"skipped {probe}: the truth gives it no mate")
        return False

    def are(self, probe: str, id: str) -> bool:
        if self._table is None:
            return id in self._given[probe]
        return bool(lib.whorl_truth_is_mate(self._table, to_text(probe), to_text(id)))

    def any(self, probe: str, accepts: Callable[[str], bool]) -> bool:
        if self._table is None:
            return any(map(accepts, self._given.get(probe, ())))
        with callbacks() as hooks:
            test = hooks.wrap("bool(void *, const char *)", lambda _, id: accepts(from_text(id)))
            return bool(lib.whorl_truth_any_mate(self._table, to_text(probe), (test, ffi.NULL)))

    def others(self, probes: Iterable[str]) -> list[str]:
        """The probes that it knows besides these, which it must know too."""
        if self._table is None:
            return sorted({name for name, ids in self._given.items() if ids} - set(probes))
        places = {lib.whorl_truth_place(self._table, to_text(each)) for each in probes}
        cursor = ffi.new("size_t *")
        found: list[str] = []
        while True:
            place, probe = cursor[0], lib.whorl_truth_next_probe(self._table, cursor)
            if not probe:
                return found
            if place not in places:
                found.append(from_text(probe))
