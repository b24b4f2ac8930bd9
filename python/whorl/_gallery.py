"""A gallery on disk."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ._calls import (
    CData,
    Device,
    FilePath,
    call,
    create,
    fetch,
    from_text,
    front_end,
    list_files,
    struct,
    to_device,
    to_id,
    to_path,
    to_text,
    to_threads,
    whole,
)
from ._enrolment import Enrolment, IfTaken, ingest, record_options
from ._errors import ArgumentError, NotFoundError, prefixing_errors, warn
from ._interrupts import Progress, callbacks
from ._markup import Resolution
from ._matching import Candidate
from ._native import ffi, lib
from ._people import GalleryInfo, Person, describe_gallery, list_page, list_people
from ._prints import Source, content_of, name_of
from ._resident import Residents
from ._searching import Search, Searchable
from ._template import Template, make_template

MAX_NUMBER = 2**63 - 1


class Gallery(Searchable):
    """People and their prints, in a folder that other programs may use at the same time.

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
    """

    def __init__(
        self,
        path: FilePath,
        *,
        create: bool = False,
        actor: str | None = None,
        audit_log: FilePath | None = None,
        threads: int | None = None,
    ) -> None:
        if not os.fspath(path):
            raise ArgumentError("the gallery's path is empty")
        named = to_path(audit_log) if audit_log else ffi.NULL
        log = lib.whorl_search_log_path(named)
        self._path = Path(path).absolute()
        self._log = to_path(Path(from_text(log)).absolute() if log else "")
        self._actor = actor
        self._threads = to_threads(threads)
        self._residents: Residents | None = Residents(self._path, self._threads)
        with self._open(lib.WHORL_GALLERY_CREATE if create else lib.WHORL_GALLERY_READ) as gallery:
            # Any other trouble with the log is left to the call that needs it.
            gap = ffi.new("bool *")
            if lib.whorl_audit_find_gap(gallery, gap, ffi.NULL) == lib.WHORL_OK and gap[0]:
                lost = "the audit log was lost, cut short or replaced; see 'whorl gallery check'"
                warn(str(self._path), lost)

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

    def enroll(
        self,
        source: Source,
        *,
        id: str | None = None,
        collection: str | None = None,
        position: int | None = None,
        metadata: Mapping[str, str] | None = None,
        update_metadata: bool = False,
        if_taken: IfTaken = "refuse",
        keep_images: bool = True,
        ppi: Resolution = None,
        fast: bool = False,
        device: Device = "auto",
    ) -> Enrolment:
        """Stores one file, array or template as a record of a person, or raises why it cannot.

        Enrolling the same thing again changes nothing. The new prints are searched against the
        gallery's unsolved latents. `ppi`, `fast` and `device` are as for `extract`.

        Args:
            id: The person. For a path it is by default the file's name without its extension.
            collection: By default the person's own, or "known" for a new one.
            position: The ANSI/NIST-ITL finger position, instead of what the file says.
            metadata: Keys to set for the person.
            update_metadata: Change the values that the person has, instead of raising
                ConflictError. So does `if_taken="replace"`.
            if_taken: If the id has other records: raise ConflictError, replace them, or add.
            keep_images: Keep the file in the gallery, and not just its checksum.
        """
        self._check_open()
        name = name_of(source)
        if name and os.path.isdir(name):
            raise ArgumentError(f"{name}: is a folder; use enroll_files")
        options = record_options(
            id, collection, position, metadata, update_metadata, if_taken, keep_images, ppi
        )
        content = content_of(source)
        if not (name := name or id):
            raise ArgumentError("only a path gives an id by itself; give id=")
        data = ffi.from_buffer(content)
        file = struct("whorl_named_bytes", name=to_path(name), data=data, size=len(content))
        [done] = self._ingest(lib.whorl_ingest_bytes, (file, 1), options, fast, device, None)
        if done.error:
            raise done.error
        return done

    def enroll_files(
        self,
        paths: FilePath | Iterable[FilePath],
        *,
        id: str | None = None,
        collection: str | None = None,
        position: int | None = None,
        metadata: Mapping[str, str] | None = None,
        update_metadata: bool = False,
        if_taken: IfTaken = "refuse",
        keep_images: bool = True,
        ppi: Resolution = None,
        fast: bool = False,
        device: Device = "auto",
        progress: Progress | None = None,
    ) -> list[Enrolment]:
        """Enrols files, and folders of them, in parallel and with the options of `enroll`.

        A file that fails is skipped with a warning, and its Enrolment holds the error. `progress`
        is called with the files done and their total, perhaps on another thread. An exception from
        it, or Ctrl-C, ends the run; what was stored is kept, and the same call enrols the rest.
        """
        self._check_open()
        options = record_options(
            id, collection, position, metadata, update_metadata, if_taken, keep_images, ppi
        )
        given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        with list_files(given) as files:
            done = self._ingest(lib.whorl_ingest, (files,), options, fast, device, progress)
        if given and not done:
            raise NotFoundError(f"{os.fspath(given[0])}: no files to enrol")
        for each in done:
            if each.error:
                warn(None, f"skipped {each.error}")
        return done

    def remove(self, id: str, *, record: int | None = None, reason: str | None = None) -> int:
        """Erases a person, or one of their records, and returns the number of prints erased.

        The audit log keeps the reason for good, so it cannot give the person's id or name.
        """
        self._check_open()
        number = lib.WHORL_ALL_RECORDS if record is None else whole("record", record, 1, MAX_NUMBER)
        with self._open(lib.WHORL_GALLERY_WRITE) as gallery:
            removal = fetch(lib.whorl_gallery_expunge, gallery, to_id(id), number, to_text(reason))
            return int(removal.prints)

    def people(self, *, collection: str | None = None) -> Iterator[Person]:
        """Yields everyone, or one collection, in the order of their ids and in constant memory."""
        return list_people(self._read, collection)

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

    def _check_open(self) -> Residents:
        if residents := self._residents:
            return residents
        raise ArgumentError(f"{self._path}: the gallery is closed")

    def _open(self, mode: int) -> CData:
        """A whorl_gallery serves one thread at a time, so each call opens its own."""
        path = to_path(self._path)
        gallery = create(lib.whorl_gallery_open, lib.whorl_gallery_close, path, mode)
        call(lib.whorl_gallery_set_actor, gallery, to_text(self._actor))
        return gallery

    def _read(self) -> CData:
        self._check_open()
        return self._open(lib.WHORL_GALLERY_READ)

    def _ingest(
        self,
        function: CData,
        files: tuple[object, ...],
        options: dict[str, object],
        fast: bool,
        device: Device,
        progress: Progress | None,
    ) -> list[Enrolment]:
        options |= front_end(fast, device, self._threads or None) | {"actor": to_text(self._actor)}
        done = ingest(function, to_path(self._path), *files, options=options, progress=progress)
        if any(not each.error for each in done):
            self._search_unsolved(to_device(device))
        return done

    def _search_unsolved(self, device: int) -> None:
        with self._open(lib.WHORL_GALLERY_WRITE) as gallery, callbacks() as hooks:
            options = struct(
                "whorl_run_options",
                searcher={"device": device},
                threads=self._threads,
                progress=hooks.progress,
            )
            with prefixing_errors(
                "all is stored, but the latents are left to 'whorl latent search'"
            ):
                run = fetch(lib.whorl_latents_search, gallery, options)
        if run.new_hits:
            warn(str(self._path), f"new hits on unsolved latents: {run.new_hits}; see 'whorl hits'")

    def _run(self, search: Search) -> list[Candidate]:
        resident = self._check_open().serving(search)
        options = struct(
            "whorl_gallery_search_options",
            search=search.options[0],
            resident=resident,
            audit_log=self._log,
        )
        with (
            self._open(lib.WHORL_GALLERY_READ) as gallery,
            ffi.gc(ffi.new("whorl_search_result *"), lib.whorl_search_result_free) as result,
        ):
            call(lib.whorl_search_gallery, gallery, search.probe, options, result)
            if result.log_failure.status:
                unlogged = from_text(result.log_failure.message)
                warn(None, f"{unlogged}; audit_log= keeps a log elsewhere")
            if why := from_text(result.why_empty.text):
                warn(None, why)
            return search.candidates(result.candidates, lambda place, _: result.prints[place])
