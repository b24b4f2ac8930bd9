"""The latents that a gallery keeps, and the queue of their hits."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from ._calls import CData, Device, call, fetch, struct, to_number, to_text
from ._case_views import Conclusion, HitVerdict, Link, Standing
from ._decisions import conclusion_of
from ._errors import prefixing_errors, warn
from ._interrupts import Progress, callbacks
from ._native import lib
from ._records import fetch_json, from_json, from_struct, paged, read_page, text_or_none
from ._store import Store

DEFAULT_RUN_FPIR: float = lib.WHORL_DEFAULT_RUN_FPIR


@dataclass(frozen=True, slots=True, kw_only=True)
class Latent:
    """A mark that new prints are searched against. `Gallery.mark` takes its number."""

    number: int
    case: str
    exhibit: str
    name: str
    revision: int
    author: str | None
    added: datetime
    solved: datetime | None
    id: str | None
    """Of the person who left it."""
    standing: Standing
    waiting_hits: int
    behind: bool
    """It has prints still to meet."""
    parked: bool
    source_name: str | None
    source_sha256: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """A latent and a person's best print: a lead for an examiner."""

    number: int
    latent: int
    case: str
    exhibit: str
    name: str
    id: str
    position: int
    print: int | None
    """None if it has been erased."""
    score: float
    fmr: float
    fpir: float
    """Over all the comparisons of the run that found it."""
    found: datetime
    revision: int
    verdict: HitVerdict
    """It waits until its conclusion is verified."""
    conclusion: Conclusion | None
    standing: Standing | None
    decided: datetime | None
    examiner: str | None
    note: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class LatentRun:
    """What a search of the unsolved latents did."""

    latents: int
    comparisons: int
    new_hits: int
    waiting_hits: int


def _latent(latent: CData) -> Latent:
    standing = get_args(Standing)[latent.standing]
    return from_struct(Latent, latent, case=text_or_none(latent.case_id), standing=standing)


def _hit(hit: CData) -> Hit:
    return from_struct(
        Hit,
        hit,
        case=text_or_none(hit.case_id),
        verdict=get_args(HitVerdict)[hit.verdict],
        conclusion=conclusion_of(hit.conclusion) if hit.conclusion else None,
        standing=get_args(Standing)[hit.standing] if hit.conclusion else None,
    )


def _list_hits(gallery: CData, **filters: object) -> list[Hit]:
    def run(visit: CData) -> None:
        call(lib.whorl_hit_list, gallery, struct("whorl_hit_listing", visit=visit, **filters))

    return read_page("whorl_hit", _hit, run)


class Latents(Store):
    def latents(self, *, case: str | None = None) -> Iterator[Latent]:
        """Yields them all, or one case's, oldest first."""

        def read(last: Latent | None) -> list[Latent]:
            def run(visit: CData) -> None:
                filters = {"case_id": to_text(case), "after": last and last.number}
                with self._read() as gallery:
                    listing = struct("whorl_latent_listing", visit=visit, **filters)
                    call(lib.whorl_latent_list, gallery, listing)

            return read_page("whorl_stored_latent", _latent, run)

        return paged(read)

    def search_latents(
        self,
        *,
        again: bool = False,
        fpir: float = DEFAULT_RUN_FPIR,
        device: Device = "auto",
        progress: Progress | None = None,
    ) -> LatentRun:
        """Searches each unsolved latent against the prints that it has not met, or all `again`.

        Enrolling and adding a latent do this by themselves. `fpir` is the accepted chance of any
        false hit in the whole run.
        """
        with self._write() as gallery, callbacks(progress) as hooks:
            options = self._run_options(fpir, device, hooks)
            if again:
                call(lib.whorl_latents_rewind, gallery)
            return from_struct(LatentRun, fetch(lib.whorl_latents_search, gallery, options))

    def hits(self, *, case: str | None = None, all: bool = False) -> Iterator[Hit]:
        """Yields the waiting hits, oldest first; `all` adds the closed ones."""

        def read(last: Hit | None) -> list[Hit]:
            with self._read() as gallery:
                after = last and last.number
                return _list_hits(gallery, case_id=to_text(case), all=bool(all), after=after)

        return paged(read)

    def confirm_hit(self, number: int, *, note: str | None = None) -> Hit:
        """Records an identification. Once a second actor has too, the latent is solved."""
        return self._decide_hit(number, lib.WHORL_VERDICT_CONFIRMED, note)

    def exclude_hit(self, number: int, *, note: str | None = None) -> Hit:
        """Records an exclusion. Once a second actor has too, the hit is closed."""
        return self._decide_hit(number, lib.WHORL_VERDICT_EXCLUDED, note)

    def links(
        self,
        *,
        case: str | None = None,
        fpir: float = DEFAULT_RUN_FPIR,
        search: bool = True,
        device: Device = "auto",
        progress: Progress | None = None,
    ) -> list[Link]:
        """Latents of different cases that one finger may have left, best first.

        New and revised latents are searched first, unless `search` is false. `fpir` is the accepted
        chance of any false link among all the gallery's pairs.
        """
        with self._write() if search else self._read() as gallery, callbacks(progress) as hooks:
            options = self._run_options(fpir, device, hooks)
            number = None if case is None else fetch(lib.whorl_case_find, gallery, to_text(case))[0]
            if search:
                fetch(lib.whorl_links_search, gallery, options)
            chosen = struct("whorl_link_filter", fpir=fpir, case_number=number)
            links = fetch_json(lib.whorl_link_list, gallery, chosen)["links"]
        return [from_json(Link, each) for each in links]

    def _decide_hit(self, number: int, verdict: int, note: str | None) -> Hit:
        number = to_number("hit", number)
        with self._write() as gallery:
            call(lib.whorl_hit_decide, gallery, number, verdict, to_text(note))
            return _list_hits(gallery, all=True, number=number)[0]

    def _search_unsolved(self, device: Device, fpir: float | None = None) -> None:
        """What follows a change that may give hits, even if the gallery was closed meanwhile."""
        with (
            self._open(lib.WHORL_GALLERY_WRITE) as gallery,
            callbacks() as hooks,
            prefixing_errors("all is stored, but the latents are left to search_latents"),
        ):
            run = fetch(lib.whorl_latents_search, gallery, self._run_options(fpir, device, hooks))
        if run.new_hits:
            warn(str(self._path), f"new hits on unsolved latents: {run.new_hits}; see Gallery.hits")
