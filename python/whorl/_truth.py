"""Which ids are the mates of which probes."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from ._calls import CData, FilePath, create, from_text, to_path, to_text
from ._errors import warn
from ._interrupts import callbacks
from ._native import ffi, lib

Truth: TypeAlias = FilePath | Mapping[str, str | Iterable[str]]


class Mates:
    def __init__(self, truth: Truth) -> None:
        self._table: CData = None
        self._given: dict[str, set[str]] = {}
        if isinstance(truth, Mapping):
            self._given = {k: {v} if isinstance(v, str) else set(v) for k, v in truth.items()}
        else:
            self._table = create(lib.whorl_truth_read, lib.whorl_truth_free, to_path(truth))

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
