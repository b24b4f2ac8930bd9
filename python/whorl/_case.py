"""A case, and the images of its exhibits."""

import math
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ._arrays import Array
from ._calls import (
    MAX_INT,
    CData,
    Device,
    FileBytes,
    FilePath,
    call,
    fetch,
    fetch_bytes,
    struct,
    to_number,
    to_path,
    to_text,
    whole,
)
from ._case_views import CaseDetails, CaseState, ImageDetails, ProposedMark
from ._converting import positions_of, write_options
from ._errors import ArgumentError, FormatError, NotFoundError, prefixing_errors, warn
from ._latents import Latents
from ._mark import Mark
from ._markup import Region, to_print_number, to_region
from ._native import ffi, lib
from ._notebook import Report
from ._options import ProbeOptions, ReadOptions, TransactionOptions, Unpack, check_keywords
from ._pictures import case_picture
from ._probe import (
    Probe,
    Source,
    as_probe,
    content_of,
    extract_probe,
    name_of,
    open_probe,
    read_options,
)
from ._records import Point, fetch_json, from_json


def _record_source(content: bytes, path: str | None, read: object) -> dict[str, object]:
    name = to_path(os.path.basename(path)) if path else ffi.NULL
    return {"data": ffi.from_buffer(content), "size": len(content), "name": name, "read": read}


@dataclass(frozen=True, slots=True, repr=False)
class CaseImage:
    """An image of an exhibit, kept byte for byte. A notebook shows it."""

    _gallery: Latents
    number: int

    def __repr__(self) -> str:
        return f"<whorl.CaseImage {self.number}>"

    def describe(self) -> ImageDetails:
        with self._gallery._read() as gallery:
            view = fetch_json(lib.whorl_case_image_describe, gallery, self.number)
        return from_json(ImageDetails, view)

    def file(self) -> bytes:
        """The original. A blind verifier gets only its pixels, as a PNG."""
        with self._gallery._read() as gallery:
            source = ffi.new("whorl_image_source *")
            return fetch_bytes(lib.whorl_case_image_file, gallery, self.number, source)

    def picture(self, *, adjust: str | None = None, side: int | None = None) -> bytes:
        """A PNG of it in its own colour, at most `side` pixels long."""
        with self._gallery._read() as gallery:
            return case_picture(gallery, self.number, adjust, (), side)

    def _repr_png_(self) -> bytes | None:
        with suppress(FormatError):  # its file holds minutiae alone
            return self.picture(side=1200)
        return None

    def set_ppi(self, ppi: float) -> None:
        self._gallery._change(lib.whorl_case_image_calibrate, self.number, ppi, ffi.NULL)

    def set_ruler(self, start: Sequence[float], end: Sequence[float], millimetres: float) -> None:
        """Sets its resolution by two (x, y) points on a scale, and the distance between them."""
        ruler = ffi.new("whorl_ruler *", (Point(*start), Point(*end), millimetres))
        self._gallery._change(lib.whorl_case_image_calibrate, self.number, 0, ruler)

    def propose_marks(
        self, *, adjust: str | None = None, fast: bool = False, device: Device = "auto"
    ) -> list[ProposedMark]:
        """The marks that Whorl finds, or that the file has markup for. Nothing is stored."""
        how = to_text(adjust), self._gallery._extraction(fast, device)
        with self._gallery._write() as gallery:
            view = fetch_json(lib.whorl_case_image_propose, gallery, self.number, *how)
        for note in view["notes"]:
            warn(None, note)
        return [from_json(ProposedMark, each) for each in view["marks"]]

    def add_mark(self, roi: Region | None = None, *, name: str | None = None) -> Mark:
        """A mark in that box or polygon, or the whole image. Names are M1, M2... by default."""
        region = to_region(roi)
        with self._gallery._write() as gallery:
            made = fetch(lib.whorl_mark_add, gallery, self.number, to_text(name), region[0])
        return Mark(self._gallery, made[0])

    def remove(self) -> None:
        """Erases it, if it has no marks."""
        self._gallery._change(lib.whorl_case_image_remove, self.number)


@dataclass(frozen=True, slots=True, repr=False)
class Case:
    """A case in a gallery, on which that Gallery's actor works. A notebook shows its report."""

    _gallery: Latents
    _number: int
    id: str
    """The laboratory's own number for it."""

    def __repr__(self) -> str:
        return f"<whorl.Case {self.id!r}>"

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()

    def describe(self) -> CaseDetails:
        """Its exhibits, their images and marks, and its issued reports."""
        with self._gallery._read() as gallery:
            view = fetch_json(lib.whorl_case_describe, gallery, self._number)
        return from_json(CaseDetails, view)

    def images(self) -> list[CaseImage]:
        return [CaseImage(self._gallery, each.image) for each in self._images()]

    def marks(self) -> list[Mark]:
        return [Mark(self._gallery, mark.mark) for each in self._images() for mark in each.marks]

    def update(
        self,
        *,
        title: str | None = None,
        owner: str | None = None,
        note: str | None = None,
        state: CaseState | None = None,
    ) -> None:
        """Changes what is given. The latents of a closed case are still searched."""
        details = case_details(title=title, owner=owner, note=note, state=state)
        self._gallery._change(lib.whorl_case_update, self._number, details)

    def save_exhibit(self, name: str, description: str | None = None) -> None:
        """Adds an exhibit, or describes one anew."""
        texts = to_text(name), to_text(description)
        self._gallery._change(lib.whorl_exhibit_save, self._number, *texts)

    def add_image(
        self,
        source: FilePath | FileBytes | Array,
        *,
        exhibit: str,
        print_number: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> CaseImage:
        """Keeps an image, for marks to be drawn on. The exhibit is added if need be."""
        check_keywords(options, ReadOptions)
        name, read = name_of(source), read_options(options)
        image = struct(
            "whorl_case_image",
            exhibit=to_text(exhibit),
            source=_record_source(content_of(source), name, read),
            print=to_print_number(print_number),
        )
        with self._gallery._write() as gallery, prefixing_errors(name):
            made = fetch(lib.whorl_case_image_add, gallery, self._number, image)
        return CaseImage(self._gallery, made[0])

    def add_latent(
        self,
        probe: Source | Probe,
        *,
        exhibit: str,
        name: str | None = None,
        positions: Iterable[int] = (),
        revises: int | None = None,
        search: bool = True,
        fast: bool = False,
        device: Device = "auto",
        **options: Unpack[ProbeOptions],
    ) -> Mark:
        """Keeps a mark with its markup, without an analysis, to be searched against every print.

        The same mark with other markup becomes a revision.

        Args:
            name: For a path it is by default the file's name without its extension.
            positions: The fingers that may have left it.
            revises: The revision that this markup was made from. It is needed if the newest is a
                colleague's, and is a ConflictError if there is a later one.
            search: Search it now, instead of with the next enrolment or `search_latents`.
        """
        options["latent"] = True
        mark = as_probe(probe, **options)
        fingers = positions_of(mark, positions)
        path, content = name_of(mark.source), content_of(mark.source)
        if not (name := name or (path and Path(path).stem)):
            raise ArgumentError("only a path gives a name by itself; give name=")
        overrides = mark._overrides(has_positions=bool(fingers))
        with open_probe(mark.source, overrides, content) as opened:
            extract_probe(opened, fast, device, self._gallery._threads or None, self._gallery._gpus)
            latent = struct(
                "whorl_latent",
                case_id=to_text(self.id),
                exhibit=to_text(exhibit),
                name=to_text(name),
                source=_record_source(content, path, opened.overrides.read),
                source_print=opened.number - 1,
                markup=lib.whorl_probe_input_markup(opened),
                image=opened.grey,
                revises=None if revises is None else whole("revises", revises, 1, MAX_INT),
            )
            if fingers:
                latent.markup.steering.sources = (fingers, len(fingers))
            if mark.options.get("ppi") == "auto":  # the resolution chosen is what must be kept
                across, down = opened.print.ppi_x, opened.print.ppi_y
                latent.source.read.ppi = across
                latent.source.read.ppi_y = 0 if math.isclose(across, down) else down
            with self._gallery._write() as gallery, prefixing_errors(path):
                kept = fetch(lib.whorl_latent_add, gallery, latent)
        if search:
            self._gallery._search_unsolved(device)
        return Mark(self._gallery, kept.number)

    def report(self, number: int | None = None) -> Report:
        """A draft of the report on all its marks, or the issued one of that number."""
        if number is not None and number not in [each.report for each in self.describe().reports]:
            raise NotFoundError(f"case {self.id} has no report {number}")
        with self._gallery._read() as gallery:
            if number is None:
                page = fetch_bytes(lib.whorl_case_report_draft, gallery, self._number)
            else:
                page = fetch_bytes(
                    lib.whorl_case_report_reprint, gallery, to_number("report", number)
                )
        return Report(page.decode(), number)

    def issue_report(self) -> Report:
        """Stores the report as it stands, so that `report` gives it again byte for byte."""
        with self._gallery._write() as gallery:
            number = fetch(lib.whorl_case_report_issue, gallery, self._number)[0]
        return self.report(number)

    def export(self, *, fast: bool = False, **options: Unpack[TransactionOptions]) -> bytes:
        """A ZIP archive for `Gallery.import_case`, which also has each mark as an EFS file."""
        efs, how = write_options(options), self._gallery._extraction(fast, "auto")
        settings = struct("whorl_case_export_options", efs=efs[0], extract=how[0])
        with self._gallery._read() as gallery:
            return fetch_bytes(lib.whorl_case_export, gallery, self._number, settings)

    def remove(self) -> None:
        """Erases its images, marks, work and reports. Conclusions and examiners' names stay."""
        with self._gallery._write() as gallery:
            call(lib.whorl_case_remove, gallery, self._number)

    def _images(self) -> list[ImageDetails]:
        return [image for exhibit in self.describe().exhibits for image in exhibit.images]


def case_details(**texts: str | None) -> CData:
    return struct("whorl_case_details", **{name: to_text(text) for name, text in texts.items()})
