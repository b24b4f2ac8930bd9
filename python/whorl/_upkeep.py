"""Looking after a gallery, and reading its audit log."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from ._calls import (
    CData,
    Device,
    FilePath,
    Time,
    call,
    exception_for,
    fetch,
    from_text,
    struct,
    to_path,
    to_text,
    to_time,
)
from ._errors import Error, warn
from ._interrupts import Progress, callbacks
from ._native import lib
from ._records import from_struct, items_of, paged, read_page, text_or_none
from ._store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Fault:
    """Something is wrong with one thing, and the work went on."""

    kind: str
    """Such as "database", "record", "source", "index" or "log"."""
    subject: str
    error: Error


@dataclass(frozen=True, slots=True, kw_only=True)
class UpkeepResult:
    """What was checked, copied or renewed. It is true if there was no fault."""

    people: int
    records: int
    prints: int
    source_files: int
    faults: tuple[Fault, ...]

    def __bool__(self) -> bool:
        return not self.faults


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditCandidate:
    person: int
    id: str | None
    print: int | None
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditEntry:
    """The log knows people by number. An `id` is the person's today, or None if they are erased."""

    number: int
    time: datetime
    actor: str
    kind: str
    version: str
    person: int | None
    id: str | None
    record: int | None
    latent: int | None
    probes: tuple[str, ...]
    """The SHA-256 of each file."""
    details: dict[str, Any] = field(hash=False)
    candidates: tuple[AuditCandidate, ...] = field(repr=False)
    hash: str


def _entry(entry: CData) -> AuditEntry:
    candidates = items_of(entry.candidates, entry.candidate_count)
    return from_struct(
        AuditEntry,
        entry,
        probes=tuple((text_or_none(entry.probe) or "").split()),
        details=json.loads(text_or_none(entry.details) or "{}"),
        candidates=tuple(from_struct(AuditCandidate, each) for each in candidates),
        hash=from_text(entry.hash.hex),
    )


class Upkeep(Store):
    def check(self, *, progress: Progress | None = None) -> UpkeepResult:
        """Verifies the database, the source files, the index and the log. It mends nothing."""
        with self._read() as gallery:
            return self._upkeep(progress, lib.whorl_gallery_check, gallery)

    def backup(self, folder: FilePath, *, progress: Progress | None = None) -> UpkeepResult:
        """Copies the gallery as it is at one moment to a new folder, which is itself a gallery."""
        with self._read() as gallery:
            return self._upkeep(progress, lib.whorl_gallery_backup, gallery, to_path(folder))

    def export(self, folder: FilePath, *, progress: Progress | None = None) -> UpkeepResult:
        """Writes its files, templates, tables and cases to a new folder, with a manifest."""
        with self._read() as gallery:
            return self._upkeep(progress, lib.whorl_gallery_export, gallery, to_path(folder))

    def reextract(
        self, *, fast: bool = False, device: Device = "auto", progress: Progress | None = None
    ) -> UpkeepResult:
        """Extracts again, from its kept image, each print that an older extractor made, or
        without `fast`, that lacks embeddings."""
        how = self._extraction(fast, device)
        with self._write() as gallery:
            return self._upkeep(progress, lib.whorl_gallery_reextract, gallery, how)

    def audit_log(
        self,
        *,
        since: Time | None = None,
        until: Time | None = None,
        actor: str | None = None,
        kind: str | None = None,
    ) -> Iterator[AuditEntry]:
        """Yields the entries, newest first, of the log that this Gallery's searches go into.

        A time may be cut short: "2031-05" is all of that month. Nothing is verified.
        """
        times = {"since": to_time(since), "until": to_time(until)}
        filters = times | {"actor": to_text(actor), "kind": to_text(kind)}

        def read(last: AuditEntry | None) -> list[AuditEntry]:
            def run(visit: CData) -> None:
                listing = struct("whorl_audit_listing", visit=visit, **filters)
                with self._read() as gallery, self._open_log(gallery, lib.WHORL_AUDIT_READ) as log:
                    call(lib.whorl_audit_read_back, log, listing, last.number if last else 0)

            return read_page("whorl_audit_entry", _entry, run)

        return paged(read)

    def verify_audit_log(
        self, *, expect: str | None = None, progress: Progress | None = None
    ) -> str:
        """Gives the last entry's hash, or raises DamagedError if the chain is broken.

        `expect` is a hash noted earlier, which the chain must pass through.
        """
        with (
            self._read() as gallery,
            self._open_log(gallery, lib.WHORL_AUDIT_READ) as log,
            callbacks(progress) as hooks,
        ):
            listing = struct(
                "whorl_audit_listing", expected=to_text(expect), progress=hooks.progress
            )
            summary = fetch(lib.whorl_audit_read, log, listing)
        return from_text(summary.head.hex)

    def acknowledge_gaps(self) -> None:
        """Logs that the audit log's gaps so far are known, after which they are no fault."""
        self._change(lib.whorl_audit_acknowledge)

    def _upkeep(
        self, progress: Progress | None, function: CData, *arguments: object
    ) -> UpkeepResult:
        faults: list[Fault] = []

        def report(_user: CData, fault: CData) -> None:
            faults.append(from_struct(Fault, fault, error=exception_for(fault.cause)))

        with callbacks(progress) as hooks:
            options = struct(
                "whorl_upkeep_options",
                threads=self._threads,
                progress=hooks.progress,
                report=hooks.wrap("void(void *, const whorl_fault *)", report),
            )
            totals = fetch(function, *arguments, options)
        if faults:
            warn(str(self._path), f"faults: {len(faults)}; the first is {faults[0].error}")
        return from_struct(UpkeepResult, totals, faults=tuple(faults))
