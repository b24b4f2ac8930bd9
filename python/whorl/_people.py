"""What a gallery holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from ._calls import CData, call, fetch, from_text, struct, to_text
from ._interrupts import callbacks
from ._native import ffi, lib
from ._records import from_struct, paged, read_page, text_or_none


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPrint:
    """One print of a person."""

    number: int
    record: int
    """The encounter, such as a ten-print card, that it came with."""
    position: int
    impression: int
    minutia_count: int
    ppi: float
    enrolled: datetime
    source_name: str
    source_sha256: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Person:
    """Someone in a gallery, with their prints from the oldest on."""

    id: str
    collection: str
    metadata: dict[str, str] = field(hash=False)
    prints: tuple[StoredPrint, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class GalleryInfo:
    """The size of a gallery."""

    people: int
    records: int
    prints: int
    outdated_prints: int
    """Those made by an older extractor than this one."""
    source_files: int
    database_bytes: int
    source_bytes: int
    index_bytes: int


@dataclass(frozen=True, slots=True, kw_only=True)
class TouchedMark:
    """A mark that has to do with what would be erased."""

    mark: int
    case: str | None
    exhibit: str | None
    name: str | None
    identified: bool
    conclusions: int
    notes: int
    hits: int
    comparisons: int
    in_review: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class RemovalPreview:
    """Conclusions stay, without what they compared. The rest is erased."""

    person: bool
    """No record would be left, so the person would go too."""
    records: int
    prints: int
    conclusions: int
    notes: int
    hits: int
    reports: int
    marks: tuple[TouchedMark, ...]


def describe_gallery(gallery: CData) -> GalleryInfo:
    return from_struct(GalleryInfo, fetch(lib.whorl_gallery_describe, gallery))


def _person(person: CData) -> Person:
    facts = (person.metadata[i] for i in range(person.metadata_count))
    return Person(
        id=from_text(person.id),
        collection=from_text(person.collection),
        metadata={from_text(fact.key): from_text(fact.value) for fact in facts},
        prints=tuple(from_struct(StoredPrint, person.prints[i]) for i in range(person.print_count)),
    )


def list_page(gallery: CData, **filters: CData) -> list[Person]:
    """The first people who pass the filters of a whorl_gallery_listing."""

    def run(visit: CData) -> None:
        listing = struct("whorl_gallery_listing", visit=visit, **filters)
        call(lib.whorl_gallery_list, gallery, listing)

    return read_page("whorl_person", _person, run)


def list_people(
    open_gallery: Callable[[], CData], collection: str | None = None, words: str | None = None
) -> Iterator[Person]:
    def read(last: Person | None) -> list[Person]:
        with open_gallery() as gallery:
            after = to_text(last.id if last else None)
            return list_page(
                gallery, collection=to_text(collection), words=to_text(words), after=after
            )

    return paged(read)


def preview_removal(gallery: CData, id: CData, record: int) -> RemovalPreview:
    marks: list[TouchedMark] = []

    def visit(_user: CData, mark: CData) -> None:
        marks.append(from_struct(TouchedMark, mark, case=text_or_none(mark.case_id)))

    with callbacks() as hooks:
        visitor = hooks.wrap("void(void *, const whorl_touched_mark *)", visit)
        found = fetch(lib.whorl_gallery_preview_removal, gallery, id, record, visitor, ffi.NULL)
    counts = {name: getattr(found.removal, name) for name in ("person", "records", "prints")}
    return from_struct(RemovalPreview, found, marks=tuple(marks), **counts)
