"""Opening a gallery's folder: what all of a Gallery's methods stand on."""

import os
from collections.abc import Sequence
from pathlib import Path

from ._calls import (
    MAX_INT,
    CData,
    Device,
    FilePath,
    call,
    create,
    from_text,
    front_end,
    gpu_fields,
    holding,
    struct,
    to_device,
    to_gpus,
    to_path,
    to_text,
    to_threads,
    whole,
)
from ._errors import ArgumentError, warn
from ._interrupts import Callbacks
from ._matching import check_rate
from ._native import ffi, lib
from ._resident import Residents


class Store:
    def __init__(
        self,
        path: FilePath,
        *,
        create: bool = False,
        actor: str | None = None,
        audit_log: FilePath | None = None,
        threads: int | None = None,
        gpus: Sequence[int] | None = None,
        gpu_memory: int | None = None,
        withhold: bool = False,
    ) -> None:
        if not os.fspath(path):
            raise ArgumentError("the gallery's path is empty")
        named = to_path(audit_log) if audit_log else ffi.NULL
        log = lib.whorl_search_log_path(named)
        self._path = Path(path).absolute()
        self._log = to_path(Path(from_text(log)).absolute() if log else "")
        self._actor = actor
        self._withholds = withhold
        self._threads = to_threads(threads)
        self._gpus = to_gpus(gpus)
        megabytes = 0 if gpu_memory is None else whole("gpu_memory", gpu_memory, 1, MAX_INT)
        self._on_gpus = {"gpus": gpu_fields(self._gpus), "gpu_memory": megabytes << 20}
        self._residents: Residents | None = Residents(
            self._path, threads=self._threads, **self._on_gpus
        )
        with self._open(lib.WHORL_GALLERY_CREATE if create else lib.WHORL_GALLERY_READ) as gallery:
            # Any other trouble with the log is left to the call that needs it.
            gap = ffi.new("bool *")
            if lib.whorl_audit_find_gap(gallery, gap, ffi.NULL) == lib.WHORL_OK and gap[0]:
                lost = "the audit log was lost, cut short or replaced; see 'whorl gallery check'"
                warn(str(self._path), lost)

    def _check_open(self) -> Residents:
        if residents := self._residents:
            return residents
        raise ArgumentError(f"{self._path}: the gallery is closed")

    def _open(self, mode: int) -> CData:
        """A whorl_gallery serves one thread at a time, so each call opens its own."""
        path = to_path(self._path)
        gallery = create(lib.whorl_gallery_open, lib.whorl_gallery_close, path, mode)
        call(lib.whorl_gallery_set_actor, gallery, to_text(self._actor))
        if self._withholds:
            call(lib.whorl_gallery_withhold, gallery)
        return gallery

    def _read(self) -> CData:
        self._check_open()
        return self._open(lib.WHORL_GALLERY_READ)

    def _write(self) -> CData:
        self._check_open()
        return self._open(lib.WHORL_GALLERY_WRITE)

    def _scoring(self) -> CData:
        """For a search, which a blind verifier may not make."""
        gallery = self._read()
        call(lib.whorl_check_scores_allowed, gallery)
        return gallery

    def _change(self, function: CData, *arguments: object) -> None:
        with self._write() as gallery:
            call(function, gallery, *arguments)

    def _searching(self, search: CData, device: Device) -> CData:
        """A whorl_gallery_search_options, from a whorl_search_options."""
        resident = self._check_open().serving(to_device(device), search.progress)
        fields = {"search": search[0], "resident": resident, "audit_log": self._log}
        return holding(struct("whorl_gallery_search_options", **fields), search)

    def _open_log(self, gallery: CData, mode: int) -> CData:
        """A whorl_audit: the one that searches go into."""
        path = self._log if from_text(self._log) else ffi.NULL
        return create(lib.whorl_audit_open, lib.whorl_audit_close, gallery, path, mode)

    def _extraction(self, fast: bool, device: Device) -> CData:
        return struct(
            "whorl_extract_options", **front_end(fast, device, self._threads or None, self._gpus)
        )

    def _run_options(self, fpir: float | None, device: Device, hooks: Callbacks) -> CData:
        if fpir is not None:
            check_rate("fpir", fpir)
        return struct(
            "whorl_run_options",
            fpir=fpir,
            searcher={"device": to_device(device), **self._on_gpus},
            threads=self._threads,
            progress=hooks.progress,
        )
