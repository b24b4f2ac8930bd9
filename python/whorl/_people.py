"""What a gallery holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from datetime import datetime

from ._calls import CData, call, fetch, from_text, struct, to_text
from ._interrupts import callbacks
from ._native import lib

PAGE = 1000  # people listed at a time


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


def describe_gallery(gallery: CData) -> GalleryInfo:
    info = fetch(lib.whorl_gallery_describe, gallery)
    return GalleryInfo(**{each.name: getattr(info, each.name) for each in fields(GalleryInfo)})


def _stored_print(stored: CData) -> StoredPrint:
    return StoredPrint(
        number=stored.number,
        record=stored.record,
        position=stored.position,
        impression=stored.impression,
        minutia_count=stored.minutia_count,
        ppi=stored.ppi,
        enrolled=datetime.fromisoformat(from_text(stored.enrolled).replace("Z", "+00:00")),
        source_name=from_text(stored.source_name),
        source_sha256=from_text(stored.source_sha256),
    )


def _person(person: CData) -> Person:
    facts = (person.metadata[i] for i in range(person.metadata_count))
    return Person(
        id=from_text(person.id),
        collection=from_text(person.collection),
        metadata={from_text(fact.key): from_text(fact.value) for fact in facts},
        prints=tuple(_stored_print(person.prints[i]) for i in range(person.print_count)),
    )


def list_page(gallery: CData, **filters: CData) -> list[Person]:
    """The first people who pass the filters of a whorl_gallery_listing."""
    page: list[Person] = []

    def visit(_user: CData, person: CData) -> bool:
        page.append(_person(person))
        return len(page) < PAGE

    with callbacks() as hooks:
        listing = struct(
            "whorl_gallery_listing",
            visit=hooks.wrap("bool(void *, const whorl_person *)", visit),
            **filters,
        )
        call(lib.whorl_gallery_list, gallery, listing)
    return page


def list_people(open_gallery: Callable[[], CData], collection: str | None) -> Iterator[Person]:
    """The gallery is open only while a page is read, and not while the caller works on it."""
    after = None
    while True:
        with open_gallery() as gallery:
            page = list_page(gallery, collection=to_text(collection), after=to_text(after))
        yield from page
        if len(page) < PAGE:
            return
        after = page[-1].id
