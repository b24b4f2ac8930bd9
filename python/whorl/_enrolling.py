"""Adding people to a gallery."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, get_args

from ._calls import (
    MAX_INT,
    MAX_NUMBER,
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
    whole,
)
from ._enrolment import Enrolment, ingest, record_fields
from ._errors import ArgumentError, NotFoundError, warn
from ._interrupts import Progress, callbacks
from ._latents import DEFAULT_RUN_FPIR, Latents
from ._matching import check_rate
from ._native import ffi, lib
from ._options import RecordOptions, Unpack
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


def _read_manifest(path: FilePath, options: RecordOptions) -> CData:
    read, free = lib.whorl_manifest_read_as, lib.whorl_manifest_free
    return create(read, free, to_path(path), to_text(options.get("encoding")))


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
        search: bool = True,
        fpir: float = DEFAULT_RUN_FPIR,
        **options: Unpack[RecordOptions],
    ) -> Enrolment:
        """Stores one file, array or template as a record of a person, or raises why it cannot.

        Enrolling the same thing again changes nothing. The new prints are searched against the
        gallery's unsolved latents, unless `search` leaves that to the next `search_latents`.
        `fpir` is the accepted chance of any false hit in that search.
        """
        fields = self._ingest_fields(options)
        files = one_file(source, options.get("id")), 1
        [done] = self._ingest(lib.whorl_ingest_bytes, files, fields, search, fpir, None)
        if done.error:
            raise done.error
        return done

    def enroll_files(
        self,
        paths: FilePath | Iterable[FilePath],
        *,
        skipped: FilePath | None = None,
        search: bool = True,
        fpir: float = DEFAULT_RUN_FPIR,
        progress: Progress | None = None,
        **options: Unpack[RecordOptions],
    ) -> list[Enrolment]:
        """Enrols files, and folders of them, in parallel and with the options of `enroll`.

        A file that fails is skipped with a warning, and its Enrolment holds the error. Those are
        listed at the path `skipped`, as a manifest to retry. `progress` is called with the files
        done and their total, perhaps on another thread. An exception from it, or Ctrl-C, ends the
        run; what was stored is kept, and the same call enrols the rest.
        """
        fields, given = self._ingest_fields(options, skipped), _paths(paths)
        with list_files(given) as files:
            done = self._ingest(lib.whorl_ingest, (files,), fields, search, fpir, progress)
        if given and not done:
            raise NotFoundError(f"{os.fspath(given[0])}: no files to enrol")
        return _warn_of_skipped(done)

    def enroll_manifest(
        self,
        manifest: FilePath,
        *,
        skipped: FilePath | None = None,
        search: bool = True,
        fpir: float = DEFAULT_RUN_FPIR,
        progress: Progress | None = None,
        **options: Unpack[RecordOptions],
    ) -> list[Enrolment]:
        """Enrols a table's rows as `enroll_files` does files. The options are their defaults."""
        fields = self._ingest_fields(options, skipped)
        with _read_manifest(manifest, options) as rows:
            done = self._ingest(lib.whorl_ingest_manifest, (rows,), fields, search, fpir, progress)
        return _warn_of_skipped(done)

    def add_synthetic(
        self, count: int, *, seed: int = 1, minutiae: int = 100, progress: Progress | None = None
    ) -> None:
        """Adds `count` fingers of `synth_template`, to try a gallery of any size.

        Their ids are synth-SEED-NUMBER, and another call goes on from the last number.
        """
        terms = (
            whole("seed", seed, 0, MAX_NUMBER),
            whole("count", count, 1, MAX_NUMBER),
            whole("minutiae", minutiae, 1, MAX_INT),
        )
        with self._write() as gallery, callbacks(progress) as hooks:
            watch = ffi.new("whorl_progress *", hooks.progress)
            fetch(lib.whorl_synth_gallery, gallery, *terms, self._threads, watch)

    def estimate(
        self,
        paths: FilePath | Iterable[FilePath] | None = None,
        *,
        manifest: FilePath | None = None,
        **options: Unpack[RecordOptions],
    ) -> Estimate:
        """The time and space that enrolling either would take. Nothing is written."""
        fields = self._ingest_fields(options)
        if (paths is None) == (manifest is None):
            raise ArgumentError("give either paths or a manifest")
        files = ffi.NULL if paths is None else list_files(_paths(paths))
        rows = ffi.NULL if manifest is None else _read_manifest(manifest, options)
        with callbacks() as hooks:
            settings = struct("whorl_ingest_options", progress=hooks.progress, **fields)
            found = fetch(lib.whorl_ingest_estimate, to_path(self._path), files, rows, settings)
        return from_struct(Estimate, found)

    def _ingest_fields(
        self, options: RecordOptions, skipped: FilePath | None = None
    ) -> dict[str, Any]:
        """Those of whorl_ingest_options."""
        self._check_open()
        fast, device = options.get("fast", False), options.get("device", "auto")
        return {
            **record_fields(options),
            **front_end(fast, device, self._threads or None, self._gpus),
            "actor": to_text(self._actor),
            "skipped": None if skipped is None else to_path(skipped),
        }

    def _ingest(
        self,
        function: CData,
        files: tuple[object, ...],
        fields: dict[str, Any],
        search: bool,
        fpir: float,
        progress: Progress | None,
    ) -> list[Enrolment]:
        check_rate("fpir", fpir)
        done = ingest(function, to_path(self._path), *files, options=fields, progress=progress)
        if search and any(not each.error for each in done):
            self._search_unsolved(get_args(Device)[fields["device"]], fpir)
        return done
