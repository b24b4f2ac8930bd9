"""Saying what a file holds."""

from dataclasses import dataclass, field

from ._calls import CData, call, create, from_text, struct
from ._errors import prefixing_errors
from ._native import lib
from ._options import ReadOptions, Unpack, check_keywords
from ._probe import (
    Probe,
    Source,
    as_probe,
    content_of,
    name_of,
    read_options,
)
from ._records import Point, from_struct, items_of
from ._template import MINUTIA_TYPES, Minutia


@dataclass(frozen=True, slots=True, kw_only=True)
class FilePrint:
    """One print, as its file has it."""

    width: int
    height: int
    ppi: float
    ppi_y: float
    ppi_assumed: bool
    position: int
    impression: int
    has_image: bool
    latent: bool
    light_ridges: bool
    orientation: float | None
    region: tuple[Point, ...] = field(repr=False)
    minutiae: tuple[Minutia, ...] = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class FileInfo:
    format: str
    prints: tuple[FilePrint, ...]
    notes: tuple[str, ...]
    """What was passed over in it, or is odd."""


def _file_print(found: CData) -> FilePrint:
    corners = items_of(found.region.corners, found.region.corner_count)
    return from_struct(
        FilePrint,
        found,
        ppi=found.ppi_x,
        has_image=bool(found.image),
        orientation=found.orientation.degrees if found.orientation.known else None,
        region=tuple(Point(each.x, each.y) for each in corners),
        minutiae=tuple(
            Minutia(each.x, each.y, each.angle, MINUTIA_TYPES[each.type], each.quality)
            for each in items_of(found.minutiae, found.minutia_count)
        ),
    )


def read_file(probe: Probe) -> CData:
    """A whorl_input."""
    content = content_of(probe.source)
    options = struct("whorl_read_options", **read_options(probe.options))
    file = create(lib.whorl_read_bytes, lib.whorl_input_free, content, len(content), options)
    call(lib.whorl_input_split_cards, file)
    return file


def prints_of(file: CData) -> list[CData]:
    return [lib.whorl_input_print(file, i) for i in range(lib.whorl_input_count(file))]


def notes_of(file: CData) -> tuple[str, ...]:
    count = lib.whorl_input_note_count(file)
    return tuple(from_text(lib.whorl_input_note(file, i)) for i in range(count))


def inspect(source: Source | Probe, **options: Unpack[ReadOptions]) -> FileInfo:
    """What a file holds. Nothing is extracted."""
    check_keywords(options, ReadOptions)
    probe = as_probe(source, **options)
    with prefixing_errors(name_of(probe.source)), read_file(probe) as file:
        return FileInfo(
            format=from_text(lib.whorl_input_format(file)),
            prints=tuple(map(_file_print, prints_of(file))),
            notes=notes_of(file),
        )
