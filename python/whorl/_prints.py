"""From what the caller has of a print to its enhanced image or its template."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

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
from ._errors import FormatError, prefixing_errors, warn
from ._markup import Channel, Markup, Region, Resolution
from ._native import ffi, lib
from ._template import Template, template_of_probe

Source: TypeAlias = FilePath | FileBytes | Array | Template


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


@contextmanager
def open_probe(source: Source, overrides: CData) -> Iterator[CData]:
    """A whorl_probe_input, valid within the block."""
    name = name_of(source)
    content = content_of(source)
    file = struct(
        "whorl_named_bytes",
        name=to_path(name) if name else None,
        data=ffi.from_buffer(content),
        size=len(content),
    )
    with ffi.gc(ffi.new("whorl_probe_input *"), lib.whorl_probe_input_free) as probe:
        call(lib.whorl_probe_input_decode, file[0], overrides, probe)
        yield probe


def warn_of_notes(probe: CData) -> None:
    note = ffi.new("whorl_probe_note *")
    for number in itertools.count():
        if not lib.whorl_probe_input_note(probe, number, note):
            return
        if not note.routine:
            warn(from_text(note.file) if note.file else None, from_text(note.note.text))


def extract_probe(probe: CData, fast: bool, device: Device, threads: int | None) -> None:
    options = struct("whorl_extract_options", **front_end(fast, device, threads))
    call(lib.whorl_probe_input_extract, probe, options)
    warn_of_notes(probe)


def extract(
    source: Source,
    *,
    latent: bool = False,
    roi: Region | None = None,
    light_ridges: bool = False,
    channel: Channel = "auto",
    adjust: str | None = None,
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
        adjust: Steps that come before all else, such as "crop:0,0,900,700 pattern".
        channel: Of a colour image. "auto" takes a latent in the mix of channels that shows its
            ridges best, and warns if that is not plain grey.
        ppi: The resolution. By default it is what the file says, or else 500, unless the ridges
            show that to be wrong. "auto" goes by them even where they could be a child's.
        print_number: Which print of a file that holds several, from 1.
        fast: Use the adaptive filter, which is quicker than the network but worse on poor prints.
        device: Where to work. "cuda" fails without a usable GPU.
        threads: By default one for each core.

    Raises:
        PoorPrintError: The image is too small, or has too few minutiae.
    """
    markup = Markup(
        latent=latent, roi=roi, light_ridges=light_ridges, channel=channel, adjust=adjust
    )
    with open_probe(source, markup.overrides(ppi, print_number)) as probe:
        with prefixing_errors(name_of(source)):
            call(lib.whorl_print_check_reading, ffi.addressof(probe, "print"))
        extract_probe(probe, fast, device, threads)
        return template_of_probe(probe)


def enhance(
    source: FilePath | FileBytes | Array,
    *,
    latent: bool = False,
    channel: Channel = "auto",
    adjust: str | None = None,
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
    overrides = Markup(latent=latent, channel=channel, adjust=adjust).overrides(ppi, print_number)
    with open_probe(source, overrides) as probe, prefixing_errors(name_of(source)):
        if not probe.print.image:
            raise FormatError("holds minutiae, not an image")
        call(lib.whorl_enhance, probe.print.image, options, result, ffi.NULL)
        warn_of_notes(probe)
    with ffi.gc(result[0], lib.whorl_image_free) as image:
        pixels = np.empty((lib.whorl_image_height(image), lib.whorl_image_width(image)), np.uint8)
        ffi.memmove(pixels, lib.whorl_image_pixels(image), pixels.size)
    return pixels
