"""Logging a gallery's searches, as the command does."""

import hashlib
from pathlib import Path

from ._calls import CData, call, create, struct, to_path
from ._errors import Error, warn
from ._native import ffi, lib
from ._searching import Search


def warn_of_gap(gallery: CData, folder: Path) -> None:
    """Any other trouble with the log is left to the call that needs it."""
    found = ffi.new("bool *")
    if lib.whorl_audit_find_gap(gallery, found, ffi.NULL) == lib.WHORL_OK and found[0]:
        warn(
            str(folder), "the audit log was lost, cut short or replaced; see 'whorl gallery check'"
        )


def log_search(gallery: CData, path: Path | None, search: Search, found: CData) -> None:
    """Only a log that was asked for by name must work: a gallery may be on read-only media."""
    probe = struct(
        "whorl_audit_probe",
        file=struct("whorl_sha256", hex=hashlib.sha256(search.content).hexdigest().encode()),
        number=search.number,
        features=search.features._handle,
        steering=search.steering,
    )
    where = to_path(path) if path else ffi.NULL
    try:
        with create(
            lib.whorl_audit_open, lib.whorl_audit_close, gallery, where, lib.WHORL_AUDIT_APPEND
        ) as log:
            call(lib.whorl_audit_searches, log, probe, 1, search.options, [found])
    except Error as error:
        if path:
            raise
        warn(None, f"this search is not logged: {error}; audit_log= keeps a log elsewhere")
