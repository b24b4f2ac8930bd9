"""Adding people to a gallery."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ._calls import (
    CData,
    Device,
    FilePath,
    create,
    fetch,
    front_end,
    list_files,
    struct,
    to_path,
    to_text,
)
from ._enrolment import Enrolment, IfTaken, ingest, record_options
from ._errors import ArgumentError, NotFoundError, warn
from ._interrupts import Progress, callbacks
from ._latents import Latents
from ._markup import Resolution
from ._native import ffi, lib
from ._probe import Source, content_of, name_of, named_bytes
from ._records import from_struct


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    """What an enrolment would take, scaled up from a sample of its files."""

    files: int
    sampled: int
    already_there: int
    unusable: int
    prints: int
    source_bytes: int
    database_bytes: int
    index_bytes: int
    seconds: float


def one_file(source: Source, id: str | None) -> CData:
    name = name_of(source)
    if name and os.path.isdir(name):
        raise ArgumentError(f"{name}: is a folder; use enroll_files")
    content = content_of(source)
    if not (name := name or id):
        raise ArgumentError("only a path gives an id by itself; give id=")
    return named_bytes(name, content)


def _paths(paths: FilePath | Iterable[FilePath]) -> list[FilePath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _warn_of_skipped(done: list[Enrolment]) -> list[Enrolment]:
    for each in done:
        if each.error:
            warn(None, f"skipped {each.error}")
    return done


class Enrolling(Latents):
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
        id_from: str = "name",
        impression: int | None = None,
        format: str | None = None,
        size: tuple[int, int] | None = None,
        encoding: str | None = None,
        search: bool = True,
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
            id_from: Without an `id`: "name", "path" for the path below the folder given, or a
                transaction's Type-2 field, such as "2.015".
            impression: The ANSI/NIST-ITL impression type, instead of what the file says.
            format: It, `size` and `encoding` are as in a Probe.
            search: Search the unsolved latents now, and not just with the next `search_latents`.
        """
        self._check_open()
        options = record_options(
            id=id,
            collection=collection,
            position=position,
            metadata=metadata,
            update_metadata=update_metadata,
            if_taken=if_taken,
            keep_images=keep_images,
            ppi=ppi,
            id_from=id_from,
            impression=impression,
            format=format,
            size=size,
            encoding=encoding,
        )
        run = lib.whorl_ingest_bytes, (one_file(source, id), 1), options
        [done] = self._ingest(*run, search, fast, device, None)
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
        id_from: str = "name",
        impression: int | None = None,
        format: str | None = None,
        size: tuple[int, int] | None = None,
        encoding: str | None = None,
        search: bool = True,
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
            id=id,
            collection=collection,
            position=position,
            metadata=metadata,
            update_metadata=update_metadata,
            if_taken=if_taken,
            keep_images=keep_images,
            ppi=ppi,
            id_from=id_from,
            impression=impression,
            format=format,
            size=size,
            encoding=encoding,
        )
        given = _paths(paths)
        with list_files(given) as files:
            done = self._ingest(lib.whorl_ingest, (files,), options, search, fast, device, progress)
        if given and not done:
            raise NotFoundError(f"{os.fspath(given[0])}: no files to enrol")
        return _warn_of_skipped(done)

    def enroll_manifest(
        self,
        manifest: FilePath,
        *,
        collection: str | None = None,
        metadata: Mapping[str, str] | None = None,
        update_metadata: bool = False,
        if_taken: IfTaken = "refuse",
        keep_images: bool = True,
        ppi: Resolution = None,
        encoding: str | None = None,
        skipped: FilePath | None = None,
        search: bool = True,
        fast: bool = False,
        device: Device = "auto",
        progress: Progress | None = None,
    ) -> list[Enrolment]:
        """Enrols the rows of a table as `enroll_files` does files; the options are their defaults.

        The rows that are skipped are listed at the path `skipped`, as a manifest to retry.
        """
        self._check_open()
        options = record_options(
            collection=collection,
            metadata=metadata,
            update_metadata=update_metadata,
            if_taken=if_taken,
            keep_images=keep_images,
            ppi=ppi,
            encoding=encoding,
        )
        options["skipped"] = None if skipped is None else to_path(skipped)
        read, free = lib.whorl_manifest_read_as, lib.whorl_manifest_free
        with create(read, free, to_path(manifest), to_text(encoding)) as rows:
            run = lib.whorl_ingest_manifest, (rows,), options
            return _warn_of_skipped(self._ingest(*run, search, fast, device, progress))

    def estimate(
        self,
        paths: FilePath | Iterable[FilePath],
        *,
        keep_images: bool = True,
        fast: bool = False,
        device: Device = "auto",
    ) -> Estimate:
        """The time and the space that `enroll_files` would take. Nothing is written."""
        self._check_open()
        options = record_options(keep_images=keep_images) | self._how(fast, device)
        with list_files(_paths(paths)) as files, callbacks() as hooks:
            settings = struct("whorl_ingest_options", progress=hooks.progress, **options)
            found = fetch(lib.whorl_ingest_estimate, to_path(self._path), files, ffi.NULL, settings)
        return from_struct(Estimate, found)

    def _how(self, fast: bool, device: Device) -> dict[str, object]:
        return front_end(fast, device, self._threads or None, self._gpus) | {
            "actor": to_text(self._actor)
        }

    def _ingest(
        self,
        function: CData,
        files: tuple[object, ...],
        options: dict[str, object],
        search: bool,
        fast: bool,
        device: Device,
        progress: Progress | None,
    ) -> list[Enrolment]:
        options |= self._how(fast, device)
        done = ingest(function, to_path(self._path), *files, options=options, progress=progress)
        if search and any(not each.error for each in done):
            self._search_unsolved(device)
        return done
