"""Enrolling files, and telling what became of each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from ._calls import (
    CData,
    call,
    choice,
    exception_for,
    from_text,
    holding,
    struct,
    to_position,
    to_text,
)
from ._errors import Error, warn
from ._interrupts import Progress, callbacks
from ._markup import Resolution, stated_ppi
from ._native import ffi, lib

Outcome: TypeAlias = Literal["enrolled", "replaced", "already_there", "skipped"]
IfTaken: TypeAlias = Literal["refuse", "replace", "add"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Enrolment:
    """What became of one file."""

    path: str
    id: str
    outcome: Outcome
    prints: int
    quality: int | None
    """Of its poorest print, 0 to 100; None if nothing was stored."""
    error: Error | None
    """Why it was skipped."""


def _enrolment(file: CData) -> Enrolment:
    return Enrolment(
        path=from_text(file.path),
        id=from_text(file.id) if file.id else "",
        outcome=get_args(Outcome)[file.outcome],
        prints=file.print_count,
        quality=file.quality if file.quality >= 0 else None,
        error=exception_for(file.error) if file.error else None,
    )


def record_options(
    id: str | None,
    collection: str | None,
    position: int | None,
    metadata: Mapping[str, str] | None,
    update_metadata: bool,
    if_taken: IfTaken,
    keep_images: bool,
    ppi: Resolution,
) -> dict[str, object]:
    """Fields of whorl_ingest_options."""
    facts = [
        struct("whorl_metadata", key=to_text(key), value=to_text(value))
        for key, value in (metadata or {}).items()
    ]
    array = ffi.new("whorl_metadata[]", [fact[0] for fact in facts])
    return {
        "id": to_text(id),
        "collection": to_text(collection),
        "position": None if position is None else ffi.new("int *", to_position(position)),
        "metadata": holding(array, facts),
        "metadata_count": len(facts),
        "add": {
            "if_taken": choice("if_taken", if_taken, get_args(IfTaken)),
            "no_images": not keep_images,
            "update_metadata": bool(update_metadata),
        },
        "read": {"ppi": stated_ppi(ppi)},
        "auto_ppi": ppi == "auto",
    }


def ingest(
    function: CData, *arguments: object, options: dict[str, object], progress: Progress | None
) -> list[Enrolment]:
    """Runs whorl_ingest or whorl_ingest_bytes."""
    done: list[Enrolment] = []

    def report(_user: CData, file: CData) -> None:
        path = from_text(file.path)
        if file.stray:
            warn(path, "not a print; passed over")
            return
        done.append(_enrolment(file))
        for i in range(file.note_count):
            warn(path, from_text(file.notes[i]))
        resolution = ffi.addressof(file, "resolution")
        if not lib.whorl_resolution_is_routine(resolution):
            note = lib.whorl_resolution_note(resolution)
            warn(path, from_text(note.text))

    with callbacks(progress) as hooks:
        hears = hooks.wrap("void(void *, const whorl_ingested *)", report)
        settings = struct("whorl_ingest_options", report=hears, progress=hooks.progress, **options)
        call(function, *arguments, settings)
    return done
