"""A mark of a case, and an examiner's work on it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._calls import CData, Device, call, fetch, struct, to_number, to_text, whole
from ._case_views import (
    Analysis,
    Comparison,
    Concluded,
    Conclusion,
    Feature,
    KeptCandidate,
    MarkDetails,
    SavedComparison,
    Suggestion,
)
from ._decisions import Decision, list_decisions, to_finding
from ._errors import FormatError, PoorPrintError, warn
from ._interrupts import callbacks
from ._latents import Latents
from ._markup import Region, to_region
from ._native import ffi, lib
from ._options import FilterOptions, Unpack, check_keywords
from ._pictures import case_picture
from ._records import fetch_json, from_json
from ._searching import Filters

MAX_VERSION = 2**31


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"an analysis or a comparison cannot hold a {type(value).__name__}")


def _document(value: object) -> CData:
    return to_text(json.dumps(value, default=_plain))


def _version(version: int) -> int:
    return whole("version", version, 0, MAX_VERSION)


@contextmanager
def mark_search_options(
    store: Latents, options: FilterOptions, fast: bool, device: Device
) -> Iterator[CData]:
    check_keywords(options, FilterOptions)
    with callbacks() as hooks:
        search = store._searching(Filters(options).options(store._threads, hooks), device)
        how = store._extraction(fast, device)
        yield struct("whorl_mark_search_options", extract=how[0], gallery=search[0])


@dataclass(frozen=True, slots=True, repr=False)
class Mark:
    """A mark in a gallery, on which that Gallery's actor works. A notebook shows its ridges.

    The steps of ACE-V are `save_analysis`, `freeze`, `search`, `save_comparison` and `conclude`.
    Whatever would show a known print is a ConflictError until the analysis is frozen.
    """

    _gallery: Latents
    number: int

    def __repr__(self) -> str:
        return f"<whorl.Mark {self.number}>"

    def describe(self) -> MarkDetails:
        """Where it is, how far it has come, and the actor's own work on it."""
        return from_json(MarkDetails, self._view(lib.whorl_mark_describe))

    def picture(self, *, side: int | None = None) -> bytes:
        """A PNG of the box round it, under the actor's adjustments, at most `side` pixels long."""
        now = self.describe()
        with self._gallery._read() as gallery:
            return case_picture(
                gallery, now.image, now.analysis.get("adjustments"), now.region, side
            )

    def _repr_png_(self) -> bytes | None:
        with suppress(FormatError):  # its file holds minutiae alone
            return self.picture(side=800)
        return None

    def update(self, *, name: str | None = None, roi: Region | None = None) -> None:
        """Renames or redraws it, until it is registered, frozen or concluded on."""
        region = ffi.NULL if roi is None else to_region(roi)
        self._gallery._change(lib.whorl_mark_update, self.number, to_text(name), region)

    def features(self, *, fast: bool = False, device: Device = "auto") -> list[Feature]:
        """The minutiae that Whorl finds, under the actor's saved adjustments."""
        how = self._gallery._extraction(fast, device)
        found: list[Feature] = self._work(lib.whorl_mark_features, how)["features"]
        return found

    def save_analysis(self, analysis: Analysis, *, version: int = 0) -> None:
        """`version` is the one that `describe` last gave; a later save makes it a ConflictError."""
        saved = _document(analysis), _version(version)
        self._gallery._change(lib.whorl_analysis_save, self.number, *saved)

    def freeze(
        self,
        *,
        version: int | None = None,
        register: bool = True,
        fast: bool = False,
        device: Device = "auto",
    ) -> None:
        """Keeps the saved analysis as it is, for good, and registers the mark if it is of value."""
        version = self.describe().version if version is None else _version(version)
        with self._gallery._write() as gallery:
            due = fetch(lib.whorl_analysis_freeze, gallery, self.number, version)[0]
        if due and register:
            try:
                self.register(fast=fast, device=device)
            except PoorPrintError as error:
                warn(None, f"the analysis is frozen, but the mark is not registered: {error}")

    def register(self, *, fast: bool = False, device: Device = "auto") -> None:
        """Makes the actor's analysis its newest revision as a latent, and searches that."""
        how = self._gallery._extraction(fast, device)
        self._gallery._change(lib.whorl_mark_register, self.number, how)
        self._gallery._search_unsolved(device)

    def park(self) -> None:
        """Stops searching it, until it is registered again."""
        self._gallery._change(lib.whorl_mark_park, self.number)

    def search(
        self, *, fast: bool = False, device: Device = "auto", **options: Unpack[FilterOptions]
    ) -> tuple[KeptCandidate, ...]:
        """Searches the actor's analysis, as `Gallery.search` does a probe, and keeps the list."""
        with mark_search_options(self._gallery, options, fast, device) as how:
            self._gallery._change(lib.whorl_mark_search, self.number, how)
        return self.describe().candidates

    def suggest(self, print: int, *, fast: bool = False, device: Device = "auto") -> Suggestion:
        """The matcher's pairs, turn and score with any enrolled print. It is logged."""
        how = self._gallery._extraction(fast, device)
        found = self._work(lib.whorl_comparison_suggest, to_number("print", print), how)
        return from_json(Suggestion, found)

    def comparison(self, print: int) -> SavedComparison:
        """The actor's own with that print; at first it is empty, and of version 0."""
        saved = self._view(lib.whorl_comparison_describe, to_number("print", print))
        return from_json(SavedComparison, saved)

    def save_comparison(self, print: int, comparison: Comparison, *, version: int = 0) -> None:
        """Its pairs name features of the saved analysis, so save that first."""
        saved = to_number("print", print), _document(comparison), _version(version)
        self._gallery._change(lib.whorl_comparison_save, self.number, *saved)

    def conclude(
        self, print: int, conclusion: Conclusion, *, note: str | None = None, blind: bool = True
    ) -> Concluded:
        """Records a conclusion on the saved analysis and pairs, to be verified `blind` or openly.

        A verifier or a third examiner ends their review with the same call.
        """
        how = lib.WHORL_VERIFY_BLIND if blind else lib.WHORL_VERIFY_OPENLY
        finding = to_number("print", print), to_finding(conclusion, note)
        return from_json(Concluded, self._work(lib.whorl_comparison_conclude, *finding, how))

    def decide(self, print: int, conclusion: Conclusion, *, note: str | None = None) -> Decision:
        """Records a conclusion without an analysis, and gives the decision then in force.

        It verifies or disputes another examiner's on that print, or settles their dispute.
        """
        with self._gallery._write() as gallery:
            source = self._source(gallery)
            compared = struct(
                "whorl_comparison",
                probe=source.sha256,
                print=to_number("print", print),
                mark=self.number,
            )
            made = fetch(lib.whorl_decision_record, gallery, compared, to_finding(conclusion, note))
            return list_decisions(gallery, number=made[0])[0]

    def decisions(self) -> list[Decision]:
        """Those on it, and on the marks that overlap it, oldest first."""
        with self._gallery._read() as gallery:
            source = self._source(gallery)
            place = struct(
                "whorl_mark_query",
                probe=ffi.addressof(source, "sha256"),
                probe_print=source.print,
                mark=self.number,
            )
            return list_decisions(gallery, place=place)

    def solve(self, id: str | None = None) -> None:
        """Stops searching it, as left by the person `id`. This verifies nothing."""
        self._gallery._change(lib.whorl_latent_solve, self.number, to_text(id))

    def reopen(self) -> None:
        """Makes it unsolved again."""
        self._gallery._change(lib.whorl_latent_reopen, self.number)

    def discard(self) -> None:
        """Takes it back, for as long as it could be updated and is in no issued report."""
        self._gallery._change(lib.whorl_mark_discard, self.number)

    def remove(self) -> None:
        """Erases it for good, with its markups, hits and notes."""
        self._gallery._change(lib.whorl_latent_remove, self.number)

    def _view(self, function: CData, *arguments: object) -> Any:
        with self._gallery._read() as gallery:
            return fetch_json(function, gallery, self.number, *arguments)

    def _work(self, function: CData, *arguments: object) -> Any:
        with self._gallery._write() as gallery:
            return fetch_json(function, gallery, self.number, *arguments)

    def _source(self, gallery: CData) -> CData:
        image = fetch_json(lib.whorl_mark_describe, gallery, self.number)["image"]
        source = ffi.new("whorl_image_source *")
        call(lib.whorl_case_image_file, gallery, image, source, ffi.NULL)
        return source
