"""From what the caller has of a print to its enhanced image or its template."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, to_netpbm
from ._calls import (
    CData,
    Device,
    FileBytes,
    FilePath,
    call,
    fetch_bytes,
    from_text,
    front_end,
    struct,
    to_path,
    whole,
)
from ._errors import ArgumentError, FormatError, blaming, warn
from ._markup import Markup, Region
from ._native import ffi, lib
from ._template import Template, make_template, read_bytes

Source: TypeAlias = FilePath | FileBytes | Array | Template
Resolution: TypeAlias = float | Literal["auto"] | None


def name_of(source: object) -> str | None:
    return os.fsdecode(source) if isinstance(source, str | os.PathLike) else None


def content_of(source: Source) -> bytes:
    """Every kind of source becomes a file's bytes, and so takes the way of the command's files."""
    if isinstance(source, str | os.PathLike):
        return fetch_bytes(lib.whorl_load_file, to_path(source))
    if isinstance(source, FileBytes):
        return bytes(source)
    if isinstance(source, np.ndarray):
        return to_netpbm(source)
    if isinstance(source, Template):
        return source.to_bytes()
    raise TypeError(
        f"a print is a path, a file's bytes, a NumPy array or a Template, "
        f"not {type(source).__name__}"
    )


def stated_ppi(ppi: Resolution) -> float:
    """For whorl_read_options, where 0 leaves it to the file."""
    if ppi is None or ppi == "auto":
        return 0
    if isinstance(ppi, str) or not lib.WHORL_MIN_PPI <= ppi <= lib.WHORL_MAX_PPI:
        raise ArgumentError(
            f"ppi must be {lib.WHORL_MIN_PPI} to {lib.WHORL_MAX_PPI}, or 'auto', not {ppi!r}"
        )
    return float(ppi)


def doubt_resolution(name: str | None, found: CData) -> None:
    """Warns of a whorl_resolution, unless it is as usual or as asked."""
    if not lib.whorl_resolution_is_routine(found):
        note = lib.whorl_resolution_note(found)
        warn(name, from_text(note.text))


@dataclass(frozen=True)
class Exhibit:
    """One print of a source, valid while that is open."""

    content: bytes
    number: int  # within the file, from 1
    opened: CData  # a whorl_probe_input, whose steering outlasts the source

    @property
    def print(self) -> CData:
        return ffi.addressof(self.opened, "print")


def _choose(count: int, print_number: int | None) -> int:
    if print_number is None and count > 1:
        raise ArgumentError(f"holds {count} prints; choose one with print_number")
    return 1 if print_number is None else whole("print_number", print_number, 1, count)


@contextmanager
def open_print(
    source: Source,
    markup: Markup,
    ppi: Resolution,
    print_number: int | None,
    one_of_two: bool = False,
) -> Iterator[Exhibit]:
    """Errors within the block are laid at the source's door."""
    name = name_of(source)
    as_it_is = markup.roi is None and ppi != "auto"
    options = struct("whorl_read_options", ppi=stated_ppi(ppi), extracted_whole=as_it_is)
    content = content_of(source)
    with blaming(name), read_bytes(content, options) as file:
        for note in range(lib.whorl_input_note_count(file)):
            warn(name, from_text(lib.whorl_input_note(file, note)))
        count = lib.whorl_input_count(file)
        number = _choose(count, None if one_of_two and count == 1 else print_number)
        overrides = markup.overrides(auto_ppi=ppi == "auto")
        opened = ffi.new("whorl_probe_input *")
        try:
            call(lib.whorl_probe_input_open, file, number - 1, overrides, opened)
            yield Exhibit(content, number, opened)
            doubt_resolution(name, ffi.addressof(opened, "resolution"))
        finally:
            lib.whorl_probe_input_free(opened)


def extract_exhibit(exhibit: Exhibit, fast: bool, device: Device, threads: int | None) -> Template:
    options = struct("whorl_extract_options", **front_end(fast, device, threads))
    return make_template(lib.whorl_probe_input_extract, exhibit.opened, options)


def extract(
    source: Source,
    *,
    latent: bool = False,
    roi: Region | None = None,
    light_ridges: bool = False,
    ppi: Resolution = None,
    print_number: int | None = None,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
) -> Template:
    """Makes the template of a print.

    Args:
        source: An image or minutiae in any format that Whorl reads, as a path or as the file's
            bytes; an array of grey or RGB pixels; or a template.
        latent: The image is a scene mark.
        roi: Only this part of it, in pixels: a box (x, y, width, height), or a polygon's (x, y)
            corners.
        light_ridges: The ridges are lighter than the valleys.
        ppi: The resolution. By default it is what the file says, or else 500, unless the ridges
            show that to be wrong. "auto" goes by them even where they could be a child's.
        print_number: Which print of a file that holds several, from 1.
        fast: Use the adaptive filter, which is quicker than the network but worse on poor prints.
        device: Where to work. "cuda" fails without a usable card.
        threads: By default one for each core.

    Raises:
        PoorPrintError: The image is too small, or has too few minutiae.
    """
    markup = Markup(latent=latent, roi=roi, light_ridges=light_ridges)
    with open_print(source, markup, ppi, print_number) as exhibit:
        call(lib.whorl_print_check_reading, exhibit.print)
        return extract_exhibit(exhibit, fast, device, threads)


def enhance(
    source: FilePath | FileBytes | Array,
    *,
    latent: bool = False,
    step: int | None = None,
    ppi: Resolution = None,
    print_number: int | None = None,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Returns the print as dark ridges on white, at the same size.

    The network enhances a `latent`, unless `fast` or a `step` is given, and the adaptive filter
    any other print. `step` is the number of pixels between that filter's analyses, 8 by default.
    The other options are those of `extract`.
    """
    options = struct(
        "whorl_enhance_options",
        latent=bool(latent),
        step=None if step is None else whole("step", step, 1, lib.WHORL_MAX_STEP),
        **front_end(fast, device, threads),
    )
    result = ffi.new("whorl_image **")
    with open_print(source, Markup(latent=latent), ppi, print_number) as exhibit:
        if not exhibit.print.image:
            raise FormatError("holds minutiae, not an image")
        call(lib.whorl_enhance, exhibit.print.image, options, result, ffi.NULL)
    with ffi.gc(result[0], lib.whorl_image_free) as image:
        pixels = np.empty((lib.whorl_image_height(image), lib.whorl_image_width(image)), np.uint8)
        ffi.memmove(pixels, lib.whorl_image_pixels(image), pixels.size)
    return pixels
