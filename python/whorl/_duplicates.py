"""Asking whether a gallery knows a person under another id."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ._calls import (
    CData,
    Device,
    call,
    create,
    from_text,
    struct,
    to_id,
)
from ._enrolling import Enrolling, one_file
from ._enrolment import Enrolment, enrolment_of
from ._interrupts import Progress, callbacks
from ._latents import DEFAULT_RUN_FPIR
from ._matching import check_rate
from ._native import lib
from ._options import RecordOptions, Unpack
from ._people import list_people
from ._probe import Source
from ._records import from_struct, items_of


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownPrint:
    id: str
    number: int
    position: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Duplicate:
    """Two prints, of different ids, that seem to show one finger."""

    later: KnownPrint
    earlier: KnownPrint
    score: float
    fmr: float
    fpir: float


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownPerson:
    """Someone enrolled under another id, who may be the same person."""

    id: str
    name: str | None
    born: str | None
    same_details: bool
    fingers: int
    """How many of the file's prints hit theirs. The rest is of the best."""
    print: int | None
    score: float
    fpir: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Intake:
    """What enrolling a file would do, and whom it may duplicate."""

    enrolment: Enrolment
    fields: dict[str, str] = field(hash=False)
    """A transaction's Type-2 fields, by tag."""
    name: str | None
    born: str | None
    id_taken: bool
    own_fingers: int
    """Those that hit the prints of that id. None at all suggests that it is someone else's."""
    duplicates: tuple[KnownPerson, ...]


def _intake(found: CData) -> Intake:
    fields = items_of(found.fields, found.field_count)
    people = items_of(found.duplicates, found.duplicate_count)
    return from_struct(
        Intake,
        found,
        enrolment=enrolment_of(found.file),
        fields={from_text(each.key): from_text(each.value) for each in fields},
        duplicates=tuple(from_struct(KnownPerson, each) for each in people),
    )


def _duplicate(pair: CData) -> Duplicate:
    later, earlier = (from_struct(KnownPrint, each) for each in (pair.later, pair.earlier))
    return from_struct(Duplicate, pair, later=later, earlier=earlier)


class Duplicates(Enrolling):
    def intake(
        self,
        source: Source,
        *,
        fpir: float = DEFAULT_RUN_FPIR,
        **options: Unpack[RecordOptions],
    ) -> Intake:
        """Asks whether the person is enrolled already, by their prints, name and date of birth.

        It takes the options of `enroll` and stores nothing, but the searches are logged.
        """
        check_rate("fpir", fpir)
        fields = self._ingest_fields(options)
        file = one_file(source, options.get("id"))
        found: list[Intake] = []
        with (
            self._scoring() as gallery,
            self._open_log(gallery, lib.WHORL_AUDIT_APPEND) as log,
            callbacks() as hooks,
        ):
            enrolment = struct("whorl_ingest_options", **fields)
            settings = struct(
                "whorl_intake_options",
                enrolment=enrolment[0],
                fpir=fpir,
                resident=self._check_open().serving(enrolment.device, hooks.progress),
                report=hooks.wrap(
                    "void(void *, const whorl_intake *)",
                    lambda _, each: found.append(_intake(each)),
                ),
            )
            call(lib.whorl_intake_check, gallery, log, file, 1, settings)
        return found[0]

    def duplicates(
        self,
        ids: Iterable[str] | None = None,
        *,
        fpir: float = DEFAULT_RUN_FPIR,
        device: Device = "auto",
        progress: Progress | None = None,
    ) -> list[Duplicate]:
        """Searches every print of these people, or of everyone, against the whole gallery.

        `fpir` is the accepted chance of any false pair in the whole run.
        """
        if ids is None:
            ids = (person.id for person in list_people(self._read))
        people = [to_id(each) for each in ([ids] if isinstance(ids, str) else ids)]
        find, free = lib.whorl_duplicates_find, lib.whorl_duplicates_free
        with self._write() as gallery, callbacks(progress) as hooks:
            options = self._run_options(fpir, device, hooks)
            with create(find, free, gallery, people, len(people), options) as found:
                count = lib.whorl_duplicates_count(found)
                return [_duplicate(lib.whorl_duplicates_at(found, i)) for i in range(count)]
