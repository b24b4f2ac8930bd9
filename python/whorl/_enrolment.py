"""Enrolling files, and telling what became of each."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from ._calls import (
    MAX_INT,
    CData,
    call,
    choice,
    exception_for,
    fetch,
    from_text,
    holding,
    struct,
    to_position,
    to_text,
    whole,
)
from ._errors import Error, warn
from ._interrupts import Progress, callbacks
from ._native import ffi, lib
from ._options import IfTaken, RecordOptions, check_keywords
from ._probe import read_options

Outcome: TypeAlias = Literal["enrolled", "replaced", "already_there", "skipped"]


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


def enrolment_of(file: CData) -> Enrolment:
    return Enrolment(
        path=from_text(file.path),
        id=from_text(file.id) if file.id else "",
        outcome=get_args(Outcome)[file.outcome],
        prints=file.print_count,
        quality=file.quality if file.quality >= 0 else None,
        error=exception_for(file.error) if file.error else None,
    )


def _metadata(options: RecordOptions) -> dict[str, str]:
    facts = dict(options.get("metadata") or {})
    if (name := options.get("full_name")) is not None:
        facts["name"] = name
    if (born := options.get("born")) is not None:
        date = fetch(lib.whorl_birth_date, to_text(born))
        facts["born"] = from_text(date.text)
    return facts


def record_fields(options: RecordOptions) -> dict[str, object]:
    """Fields of whorl_ingest_options."""
    check_keywords(options, RecordOptions)
    facts = [
        struct("whorl_metadata", key=to_text(key), value=to_text(value))
        for key, value in _metadata(options).items()
    ]
    array = ffi.new("whorl_metadata[]", [fact[0] for fact in facts])
    id_from = options.get("id_from", "name")
    position, impression = options.get("position"), options.get("impression")
    kind = None if impression is None else whole("impression", impression, 0, MAX_INT)
    return {
        "id": to_text(options.get("id")),
        "id_from": lib.WHORL_ID_FROM_PATH if id_from == "path" else lib.WHORL_ID_FROM_NAME,
        "id_field": None if id_from in ("name", "path") else to_text(id_from),
        "impression": None if kind is None else ffi.new("int *", kind),
        "collection": to_text(options.get("collection")),
        "position": None if position is None else ffi.new("int *", to_position(position)),
        "metadata": holding(array, facts),
        "metadata_count": len(facts),
        "add": {
            "if_taken": choice("if_taken", options.get("if_taken", "refuse"), get_args(IfTaken)),
            "no_images": not options.get("keep_images", True),
            "update_metadata": bool(options.get("update_metadata")),
        },
        "read": read_options(options),
        "auto_ppi": options.get("ppi") == "auto",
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
        done.append(enrolment_of(file))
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
