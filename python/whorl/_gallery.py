"""A gallery on disk."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ._accounts import Accounts
from ._batches import Probes, each_file
from ._calls import (
    MAX_INT,
    MAX_NUMBER,
    CData,
    call,
    create,
    fetch,
    fetch_bytes,
    from_text,
    holding,
    struct,
    to_id,
    to_number,
    to_path,
    to_text,
    whole,
)
from ._casework import Casework
from ._drawing import SeenProbe
from ._duplicates import Duplicates
from ._errors import Error, NotFoundError, warn
from ._identification import IdentificationRates, KnownSearch, identification_rates
from ._interrupts import Progress
from ._native import ffi, lib
from ._options import SearchOptions, Unpack
from ._people import (
    GalleryInfo,
    Person,
    RemovalPreview,
    describe_gallery,
    list_page,
    list_people,
    preview_removal,
)
from ._prints import pixels_of
from ._probe import name_of
from ._results import Candidates, FusedCandidate
from ._scores import Score
from ._searching import DEFAULT_TOP, Search, Searchable, fused_candidates
from ._template import Template, make_template
from ._truth import Mates, Truth
from ._upkeep import Upkeep


class Gallery(Searchable, Duplicates, Casework, Upkeep, Accounts):
    """People, their prints and cases, in a folder that other programs may use at the same time.

    The first search loads the gallery, which then stays loaded until it is closed. Every search
    sees all the changes made before it, and goes into the audit log.

    Args:
        path: The gallery's folder.
        create: Make it if there is none.
        actor: Who acts, for the audit log. By default WHORL_ACTOR, or else the login name.
        audit_log: A file in which to log searches, instead of the gallery's own. By default
            WHORL_AUDIT_LOG. If one is named, a search that cannot be logged fails; otherwise it
            only warns.
        threads: By default one for each core.
        gpus: The numbers of the GPUs to use, such as `[0, 1]`; by default all.
        gpu_memory: The most megabytes to take on each; by default whatever is free.
        withhold: Keep the actor fit to verify, as the server does: a case that waits for a blind
            review is withheld, and so are scores while they hold one. The audit log is not.
    """

    @property
    def path(self) -> Path:
        """The gallery's folder."""
        return self._path

    def close(self) -> None:
        """Unloads the gallery. Calls under way finish, and later ones raise ArgumentError."""
        self._residents = None

    def __enter__(self) -> Gallery:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<whorl.Gallery {str(self._path)!r}{'' if self._residents else ', closed'}>"

    def remove(self, id: str, *, record: int | None = None, reason: str | None = None) -> int:
        """Erases a person, or one of their records, and returns the number of prints erased.

        The audit log keeps the reason for good, so it cannot give the person's id or name.
        """
        number = lib.WHORL_ALL_RECORDS if record is None else to_number("record", record)
        with self._write() as gallery:
            removal = fetch(lib.whorl_gallery_expunge, gallery, to_id(id), number, to_text(reason))
            return int(removal.prints)

    def preview_removal(self, id: str, *, record: int | None = None) -> RemovalPreview:
        """What `remove` would erase, and the casework that it would touch."""
        number = lib.WHORL_ALL_RECORDS if record is None else to_number("record", record)
        with self._read() as gallery:
            return preview_removal(gallery, to_id(id), number)

    def people(self, *, collection: str | None = None, find: str | None = None) -> Iterator[Person]:
        """Yields everyone, or one collection, in the order of their ids and in constant memory.

        `find` gives words that must be in the id, the name or the date of birth.
        """
        return list_people(self._read, collection, find)

    def person(self, id: str) -> Person:
        """The person with this id, or NotFoundError."""
        with self._read() as gallery:
            found = list_page(gallery, id=to_id(id))
        if not found:
            raise NotFoundError(f"{self._path}: holds nobody with the id {id!r}")
        return found[0]

    def template(self, number: int) -> Template:
        """The template of a print, by the number that a Candidate or a StoredPrint gives."""
        with self._read() as gallery:
            key = whole("a print's number", number, 0, MAX_NUMBER)
            return make_template(lib.whorl_gallery_template, gallery, key)

    def info(self) -> GalleryInfo:
        """Counts what the gallery holds."""
        with self._read() as gallery:
            return describe_gallery(gallery)

    def image(self, number: int) -> NDArray[np.uint8]:
        """The grey image that a print was enrolled from, or NotFoundError if none was kept."""
        with self._read() as gallery, _image(gallery, to_number("print", number)) as image:
            return pixels_of(image)

    def evaluate(
        self,
        probes: Probes,
        truth: Truth,
        *,
        progress: Progress | None = None,
        **options: Unpack[SearchOptions],
    ) -> IdentificationRates:
        """Measures how often `search_batch` finds the mate. A probe that is refused is a miss.

        The probes must be files. `truth` gives the mate's id, or several, for each file's name
        without its extension; or it is a table with the columns probe and mate.
        """
        mates = Mates(truth, options.get("encoding"))
        files = each_file(probes)
        if not all(name_of(each.source) for each in files):
            raise TypeError("the truth knows probes by their files' names, so give paths")
        top = whole("top", options.get("top", DEFAULT_TOP), 1, MAX_INT - 1)
        options["top"] = top + 1
        listed = [each for each in files if mates.knows(_stem(name_of(each.source)))]
        lists = self.search_batch(listed, progress=progress, **options)
        with self._read() as gallery:

            def known(found: Candidates) -> KnownSearch:
                name = _stem(found.probe)
                scores = [
                    Score(name, each.id, each.score, each.fmr, each.position) for each in found
                ]
                enrolled = mates.any(name, lambda id: bool(list_page(gallery, id=to_text(id))))
                return KnownSearch(name, scores, found.searched, enrolled)

            return identification_rates(list(map(known, lists)), mates, top)

    def _run(self, search: Search) -> Candidates:
        options = self._searching(search.options, search.plan.device)
        result = ffi.gc(ffi.new("whorl_search_result *"), lib.whorl_search_result_free)
        with self._scoring() as gallery:
            call(lib.whorl_search_gallery, gallery, search.opened, options, result)
        _warn_if_unlogged(result.log_failure)
        if why := from_text(result.why_empty.text):
            warn(None, why)
        found = search.candidates(
            holding(result.candidates, result),
            lambda place, _: result.prints[place],
            self._pictured,
        )
        how = self._extraction(search.plan.fast, search.plan.device)
        found._reporter = partial(self._report, search.seen, search.options, how, result)
        return found

    def _run_together(self, searches: list[Search]) -> list[FusedCandidate]:
        inputs = [each.opened for each in searches]
        options = self._searching(searches[0].options, searches[0].plan.device)
        found, failure = ffi.new("whorl_fused_list **"), ffi.new("whorl_error *")
        with self._scoring() as gallery:
            run = lib.whorl_search_gallery_together
            call(run, gallery, inputs, len(inputs), options, found, failure)
            people = ffi.gc(found[0], lib.whorl_fused_list_free)
            _warn_if_unlogged(failure)
            read = partial(create, lib.whorl_candidate_template, lib.whorl_template_free, gallery)
            return fused_candidates(people, searches, read, self._pictured)

    def _report(
        self, probe: SeenProbe, options: CData, how: CData, result: CData, report: CData
    ) -> bytes:
        """`report` is a whorl_case_report, of which this fills in the search."""
        name = name_of(probe.source)
        file_name = to_path(os.path.basename(name)) if name else ffi.NULL
        with probe.reopen() as opened, self._scoring() as gallery:
            call(lib.whorl_probe_input_extract, opened, how)
            report.file_name, report.opened, report.front_end = file_name, opened, how.front_end
            report.probe = lib.whorl_probe_input_audit(opened)
            report.print = ffi.addressof(opened, "print")
            report.options, report.candidates = options, result.candidates
            report.gallery_prints = result.gallery_prints
            report.unlogged = bool(result.log_failure.status)
            return fetch_bytes(lib.whorl_report_case, gallery, report)

    @contextmanager
    def _pictured(self, key: int, features: CData) -> Iterator[CData]:
        """Without the image, if that was not kept or has been erased."""
        image = ffi.NULL
        with suppress(Error), self._open(lib.WHORL_GALLERY_READ) as gallery:
            image = _image(gallery, key)
        yield struct("whorl_pictured_print", image=image, features=features)


def _image(gallery: CData, number: int) -> CData:
    return create(lib.whorl_gallery_image, lib.whorl_image_free, gallery, number)


def _stem(path: str | None) -> str:
    return Path(path or "").stem


def _warn_if_unlogged(failure: CData) -> None:
    if failure.status:
        warn(None, f"{from_text(failure.message)}; audit_log= keeps a log elsewhere")
