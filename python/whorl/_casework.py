"""Finding a gallery's cases, marks and reviews."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from . import _records
from ._calls import (
    CData,
    Device,
    FileBytes,
    FilePath,
    Time,
    fetch,
    from_text,
    struct,
    to_number,
    to_text,
    to_time,
)
from ._case import Case, case_details
from ._case_views import CaseState, CaseSummary, MarksCandidate, MarkState, MarkSummary, Review
from ._errors import ArgumentError, prefixing_errors, warn
from ._latents import Latents
from ._mark import Mark, mark_search_options
from ._native import ffi, lib
from ._options import FilterOptions, Unpack
from ._probe import content_of, name_of
from ._records import fetch_json, from_json

T = TypeVar("T")


def _filters(
    find: str | None, owner: str | None, state: str | None, since: Time | None, until: Time | None
) -> dict[str, CData]:
    texts = {"text": to_text(find), "owner": to_text(owner), "state": to_text(state)}
    return texts | {"since": to_time(since), "until": to_time(until)}


class Casework(Latents):
    def add_case(
        self,
        id: str,
        *,
        title: str | None = None,
        owner: str | None = None,
        note: str | None = None,
    ) -> Case:
        """Opens a case under the laboratory's own number. By default the actor owns it."""
        details = case_details(title=title, owner=owner, note=note)
        with self._write() as gallery:
            return Case(self, fetch(lib.whorl_case_add, gallery, to_text(id or ""), details)[0], id)

    def case(self, id: str) -> Case:
        """The case of this number, or NotFoundError."""
        with self._read() as gallery:
            return Case(self, fetch(lib.whorl_case_find, gallery, to_text(id or ""))[0], id)

    def cases(
        self,
        find: str | None = None,
        *,
        owner: str | None = None,
        state: CaseState | None = None,
        since: Time | None = None,
        until: Time | None = None,
    ) -> Iterator[CaseSummary]:
        """Yields those that have the words `find` and were opened in that time, newest first."""
        filters = _filters(find, owner, state, since, until)
        return self._listed(CaseSummary, lib.whorl_case_list, "cases", filters)

    def import_case(
        self, archive: FilePath | FileBytes, *, search: bool = True, device: Device = "auto"
    ) -> Case:
        """Adds what `Case.export` gave, whole or not at all, and searches its latents."""
        content = content_of(archive)
        given = struct("whorl_bytes", data=ffi.from_buffer("uint8_t[]", content), size=len(content))
        with self._write() as gallery, prefixing_errors(name_of(archive)):
            done = fetch(lib.whorl_case_import, gallery, given)
        if done.without_print:
            lacking = f"decisions on prints that this gallery lacks: {done.without_print}"
            warn(name_of(archive), lacking)
        if search:
            self._search_unsolved(device)
        return Case(self, done.number, from_text(done.id))

    def mark(self, number: int) -> Mark:
        """The mark or latent of this number, or NotFoundError."""
        found = Mark(self, to_number("mark", number))
        found.describe()
        return found

    def marks(
        self,
        find: str | None = None,
        *,
        owner: str | None = None,
        state: MarkState | None = None,
        since: Time | None = None,
        until: Time | None = None,
    ) -> Iterator[MarkSummary]:
        """Yields the marks of all cases, chosen as `cases` are, newest first."""
        filters = _filters(find, owner, state, since, until)
        return self._listed(MarkSummary, lib.whorl_mark_list, "marks", filters)

    def search_marks(
        self,
        marks: Iterable[Mark],
        *,
        fast: bool = False,
        device: Device = "auto",
        **options: Unpack[FilterOptions],
    ) -> list[MarksCandidate]:
        """Lists the people likeliest to have left all of these marks, by the actor's analyses."""
        numbers = [each.number for each in marks]
        with mark_search_options(self, options, fast, device) as how, self._write() as gallery:
            found = fetch_json(lib.whorl_marks_search_together, gallery, numbers, len(numbers), how)
        return [from_json(MarksCandidate, each) for each in found["people"]]

    def reviews(self) -> Iterator[Review]:
        """Yields the verifications and disputes that the actor holds or may take, oldest first."""
        return self._listed(Review, lib.whorl_review_list, "reviews", {})

    def take_review(self, number: int) -> Mark:
        """Gives its mark, to be examined as any other. It needs a Gallery with `withhold=True`."""
        if not self._withholds:
            raise ArgumentError("a reviewer opens the gallery with withhold=True")
        with self._write() as gallery:
            return Mark(self, fetch(lib.whorl_review_take, gallery, to_number("review", number))[0])

    def release_review(self, number: int) -> None:
        """Puts it back in the queue."""
        self._change(lib.whorl_review_release, to_number("review", number))

    @property
    def heading(self) -> str:
        """The laboratory's lines at the head of case reports. It can be set."""
        with self._read() as gallery:
            return str(fetch_json(lib.whorl_laboratory_describe, gallery)["heading"])

    @heading.setter
    def heading(self, lines: str) -> None:
        self._change(lib.whorl_laboratory_set_heading, to_text(lines or ""))

    def _listed(
        self, kind: type[T], function: CData, member: str, filters: dict[str, CData]
    ) -> Iterator[T]:
        after = 0
        while after is not None:
            chosen = struct("whorl_case_filter", after=after, limit=_records.PAGE, **filters)
            with self._read() as gallery:
                page = fetch_json(function, gallery, chosen)
            yield from (from_json(kind, each) for each in page[member])
            after = page["next"]
