"""Saying what a file holds, and writing prints in other formats."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ._calls import CData, Device, create, fetch_bytes, from_text, holding, struct, to_text
from ._errors import ArgumentError, FormatError, prefixing_errors, warn
from ._markup import read_options
from ._native import ffi, lib
from ._probe import (
    Probe,
    Source,
    as_probe,
    content_of,
    extract_probe,
    name_of,
    open_probe,
    warn_of_notes,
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


def _read(probe: Probe) -> CData:
    """A whorl_input."""
    content = content_of(probe.source)
    given = read_options(probe.ppi, probe.format, probe.size, probe.encoding)
    options = struct("whorl_read_options", **given)
    return create(lib.whorl_read_bytes, lib.whorl_input_free, content, len(content), options)


def _prints_of(file: CData) -> list[CData]:
    return [lib.whorl_input_print(file, i) for i in range(lib.whorl_input_count(file))]


def _notes_of(file: CData) -> tuple[str, ...]:
    count = lib.whorl_input_note_count(file)
    return tuple(from_text(lib.whorl_input_note(file, i)) for i in range(count))


def inspect(source: Source | Probe) -> FileInfo:
    """What a file holds. Nothing is extracted."""
    probe = as_probe(source)
    with prefixing_errors(name_of(probe.source)), _read(probe) as file:
        return FileInfo(
            format=from_text(lib.whorl_input_format(file)),
            prints=tuple(map(_file_print, _prints_of(file))),
            notes=_notes_of(file),
        )


def write_options(
    agency: str | None,
    destination: str | None,
    captured: str | None,
    fields: Mapping[str, str] | None,
    keep_others: bool,
) -> CData:
    texts = [to_text(f"{tag}={text}") for tag, text in (fields or {}).items()]
    return struct(
        "whorl_write_options",
        agency=to_text(agency),
        destination=to_text(destination),
        captured=to_text(captured),
        fields=holding(ffi.new("char *[]", texts), texts),
        field_count=len(texts),
        keep_others=bool(keep_others),
    )


def _write(prints: list[CData], features: CData, format: CData, options: CData) -> bytes:
    kept = prints
    if not features and not lib.whorl_is_transaction_format(format):
        kept = [each for each in prints if each.minutiae]
    if not kept:
        raise FormatError("holds no minutiae; extract=True finds them")
    if len(kept) < len(prints):
        warn(None, f"{len(prints) - len(kept)} of the prints have no minutiae, and are left out")
    return fetch_bytes(lib.whorl_prints_to_bytes, kept, len(kept), features, format, options)


def convert(
    source: Source | Probe,
    format: str,
    *,
    extract: bool = False,
    agency: str | None = None,
    destination: str | None = None,
    captured: str | None = None,
    fields: Mapping[str, str] | None = None,
    keep_others: bool = False,
    fast: bool = False,
    device: Device = "auto",
) -> bytes:
    """A file's image or minutiae in another format, such as "png", "wsq", "iso" or "an2".

    Images become 8-bit grey. A format that holds several prints gets all of a plain source's, and
    the one print of a Probe. From "an2" to "an2" every record and field is kept.

    Args:
        extract: Write the template, and in "an2" the image and the Probe's markup with it.
        agency: The sender of a transaction. It, `destination` and the date `captured` are left as
            they are unless given.
        fields: Any other Type-1 or Type-2 fields, by tag, as {"2.010": "2031-114"}.
        keep_others: The transaction's other prints stay as they are.
    """
    probe, name = as_probe(source), to_text(format or "")
    is_image = lib.whorl_is_image_format(name)
    if not (is_image and not extract or lib.whorl_is_template_format(name)):
        kinds = "a template" if extract else "an image or a template"
        raise ArgumentError(f"{format!r} is no format of {kinds} that Whorl writes")
    options = write_options(agency, destination, captured, fields, keep_others)
    path = name_of(probe.source)
    with prefixing_errors(path):
        if probe is not source and not extract and lib.whorl_format_holds_several(name):
            with _read(probe) as file:
                for note in _notes_of(file):
                    warn(path, note)
                return _write([each[0] for each in _prints_of(file)], ffi.NULL, name, options)
        with open_probe(probe.source, probe._overrides(any_size=not extract)) as opened:
            if extract:
                extract_probe(opened, fast, device, None)
                return _write([opened.print], opened.features, name, options)
            warn_of_notes(opened)
            if not is_image:
                return _write([opened.whole], ffi.NULL, name, options)
            if not opened.print.image:
                raise FormatError("holds minutiae, not an image")
            return fetch_bytes(lib.whorl_image_to_bytes, opened.print.image, name)
